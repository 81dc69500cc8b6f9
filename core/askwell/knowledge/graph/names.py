"""Names, and the entities that they are grouped into. An entity's id is that of its leading name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from askwell.errors import AskwellError
from askwell.knowledge.graph.sql import GraphPart
from askwell.knowledge.model import CONCEPT, EntitySummary, Origin
from askwell.language.text.names import name_key
from askwell.store.database import among, listed

SPLIT_OFF = 2
"""The `placed` of a name that a person made an entity of its own."""
# Until the next mining, the names of a removed document are still in the table.
_ENTITY_IN_USE = """EXISTS (SELECT 1 FROM names a WHERE a.entity = e.id AND (
    EXISTS (SELECT 1 FROM mentions WHERE name = a.id) OR EXISTS (SELECT 1 FROM claims WHERE head = a.id)
    OR EXISTS (SELECT 1 FROM claims WHERE tail = a.id)))"""


class StoredName(NamedTuple):
    id: int
    key: str
    text: str
    kind: str
    entity: int
    label: str | None
    """The type that a person gave."""
    spread: str | None
    """The type that came to it through the graph."""
    spread_confidence: float


class Names(GraphPart):
    def find(self, name: str) -> int | None:
        """The id of the entity that has a name."""
        found = self._store.rows("SELECT entity FROM names WHERE key = ?", [name_key(name)])
        return found[0][0] if found else None

    def entity(self, name: str) -> int:
        """Like `find`, but an unknown name is an error."""
        if (id := self.find(name)) is None:
            fuller = " or ".join(map(self.text, self.candidates(name, 3)))
            raise AskwellError(f"The graph has nothing named {name}." + (f" Did you mean {fuller}?" if fuller else ""))
        return id

    def text(self, id: int) -> str:
        return self._store.rows("SELECT text FROM names WHERE id = ?", [id])[0][0]

    def with_ids(self, ids: Iterable[int]) -> list[StoredName]:
        return self._where(among("id"), [listed(ids)])

    def with_keys(self, keys: Iterable[str]) -> list[StoredName]:
        return self._where(among("key"), [listed(keys)])

    def of_entity(self, entity: int) -> list[StoredName]:
        """The leading name first."""
        return self._where("entity = ?1 ORDER BY id != ?1", [entity])

    def typed(self) -> list[StoredName]:
        """Those with a label or a spread type."""
        return self._where("coalesce(label, spread) IS NOT NULL")

    def split_off_keys(self) -> set[str]:
        return set(self._column(f"SELECT key FROM names WHERE placed = {SPLIT_OFF} AND entity = id"))

    def entities_by_key(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT key, entity FROM names"))

    def grouping(self) -> list[tuple[int, str, str, str, int, int, int]]:
        """Each name's id, key, text, kind and entity, whether a person placed it, and its entity's mentions."""
        return self._store.rows("SELECT id, key, text, kind, entity, placed, mentions FROM names")

    def search(self, words: str, limit: int) -> list[EntitySummary]:
        """The entities with the words in a name, or as their type: an exact name first, then the most mentioned."""
        rows = self._store.rows(
            f"""SELECT e.id, e.text, coalesce(e.label, e.kind), e.mentions FROM names n JOIN names e ON e.id = n.entity
                WHERE iif(?1 = '', e.kind NOT IN ('date', 'nationality', '{CONCEPT}') AND n.id = e.id,
                          instr(n.key, ?1) OR coalesce(n.label, n.spread) = ?1)
                GROUP BY e.id HAVING {_ENTITY_IN_USE} ORDER BY max(n.key = ?1) DESC, e.mentions DESC, e.id LIMIT ?2""",
            [name_key(words), limit],
        )
        return [EntitySummary(*row) for row in rows]

    def candidates(self, name: str, limit: int) -> list[int]:
        """The entity of that name, and the best known of those whose names begin or end with it."""
        return self._column(
            f"""SELECT entity FROM names WHERE key = ?1 OR kind != '{CONCEPT}' AND instr(key, ?1)
                    AND (substr(key, -length(?1) - 1) = ' ' || ?1 OR instr(key, ?1 || ' ') = 1)
                GROUP BY entity ORDER BY max(key = ?1) DESC, max(mentions) DESC LIMIT ?2""",
            [name_key(name), limit],
        )

    def count_entities(self) -> int:
        """Dates and common nouns do not count."""
        counted = f"id = entity AND kind NOT IN ('date', '{CONCEPT}') AND {_ENTITY_IN_USE}"
        return self._column(f"SELECT count(*) FROM names e WHERE {counted}")[0]

    def add(self, kinds: Mapping[str, str]) -> dict[str, int]:
        """The id of each name, which is added with its kind if it is new. A proper name takes over a common noun."""
        keys = {text: name_key(text) for text in kinds}
        self._write(
            f"""INSERT INTO names (key, text, kind) VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE
                SET kind = excluded.kind, text = iif(kind = '{CONCEPT}', excluded.text, text)
                WHERE kind IN ('', 'thing', '{CONCEPT}') AND excluded.kind NOT IN (kind, '', '{CONCEPT}')""",
            ((keys[text], text, kind) for text, kind in kinds.items()),
            then="UPDATE names SET entity = id WHERE entity IS NULL",
        )
        ids = dict(self._store.rows(f"SELECT key, id FROM names WHERE {among('key')}", [listed(keys.values())]))
        return {text: ids[key] for text, key in keys.items()}

    def regroup(self, changes: Iterable[tuple[int, int, int]]) -> None:
        """Take rows of entity, count of mentions and name. A name that a person placed stays in its entity."""
        self._write("UPDATE names SET entity = iif(placed, entity, ?), mentions = ? WHERE id = ?", changes)

    def drop_unused(self) -> None:
        """Nothing of a removed document stays behind, unless a person has had a say on it."""
        unused = f"""NOT placed AND label IS NULL AND NOT EXISTS (SELECT 1 FROM mentions WHERE name = names.id)
            AND NOT EXISTS (SELECT 1 FROM claims WHERE head = names.id AND origin != {Origin.INFERRED:d})
            AND NOT EXISTS (SELECT 1 FROM claims WHERE tail = names.id AND origin != {Origin.INFERRED:d})
            AND NOT EXISTS (SELECT 1 FROM names alias WHERE alias.entity = names.id AND alias.placed)"""
        ids = self._store.rows(f"SELECT id FROM names WHERE {unused} EXCEPT SELECT written FROM mentions")
        self._write("UPDATE names SET entity = id WHERE entity = ?", ids)
        self._write(f"DELETE FROM names WHERE id = ? AND {unused}", ids)

    def _where(self, condition: str, parameters: Sequence[Any] = ()) -> list[StoredName]:
        rows = self._store.rows(f"SELECT {', '.join(StoredName._fields)} FROM names WHERE {condition}", parameters)
        return list(map(StoredName._make, rows))
