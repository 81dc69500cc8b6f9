"""What each entity is: by "is a" claims, by people's labels, and by the types spread from those."""

from collections.abc import Iterable

from askwell.knowledge.graph.sql import GraphPart, origin_in
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import IS_A, IS_A_KEYS
from askwell.store.database import among, listed


class EntityTypes(GraphPart):
    def of_keys(self, keys: Iterable[str]) -> list[tuple[str, str, float]]:
        """Each key of a name with each type of its entity that was not rejected, and the confidence."""
        rows = self._store.rows(
            f"""SELECT n.key, t.text, c.confidence, c.origin FROM names n CROSS JOIN names h ON h.entity = n.entity
                CROSS JOIN claims c ON c.head = h.id AND c.relation = (SELECT id FROM relations WHERE key = '{IS_A}')
                CROSS JOIN names t ON t.id = c.tail WHERE {among("n.key")}
                UNION SELECT n.key, coalesce(h.label, h.spread), iif(h.label IS NULL, h.spread_confidence, 1), 1
                FROM names n CROSS JOIN names h ON h.entity = n.entity
                WHERE {among("n.key")} AND coalesce(h.label, h.spread) IS NOT NULL""",
            [listed(keys)] * 2,
        )
        rejected = {(key, type) for key, type, _, origin in rows if origin == Origin.REJECTED}
        return [(key, type, confidence) for key, type, confidence, _ in rows if (key, type) not in rejected]

    def labelled_and_stated(self, least_confidence: float) -> list[tuple[str, str, str]]:
        """Each name's key and text with each type of its entity: the labels, and then the surest first."""
        labelled = self._store.rows(
            """SELECT a.key, a.text, h.label FROM names h CROSS JOIN names a ON a.entity = h.entity
               WHERE h.label NOT NULL"""
        )
        relations = self._column(f"SELECT id FROM relations WHERE {among('key')}", [listed(IS_A_KEYS)])
        stated = self._store.rows(
            f"""SELECT a.key, a.text, iif(min(origin) = {Origin.PATTERN:d}, lower(t.text), t.text)
                FROM claims c CROSS JOIN names h ON h.id = c.head
                    CROSS JOIN names t ON t.id = c.tail CROSS JOIN names a ON a.entity = h.entity
                WHERE {origin_in(set(Origin) - {Origin.WORDING, Origin.INFERRED})} AND {among("relation")}
                GROUP BY a.id, t.entity HAVING min(origin) != {Origin.REJECTED:d} AND max(confidence) >= ?
                ORDER BY max(confidence) DESC""",
            [listed(relations), least_confidence],
        )
        return labelled + stated

    def set_spread(self, types: Iterable[tuple[str | None, float | None, int]]) -> None:
        """Take rows of type, confidence and entity."""
        self._write("UPDATE names SET spread = ?, spread_confidence = ? WHERE id = ?", types)
