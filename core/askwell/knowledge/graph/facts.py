"""Reading claims back as facts about entities, with their verdicts. They always come surest first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from askwell.knowledge.graph.sql import CLAIMS, THE_FACT, GraphPart, origin_in
from askwell.knowledge.model import Fact, FactIds, Origin
from askwell.knowledge.relations import IS_A
from askwell.store.database import among, listed

_FACTS = f"""
    SELECT {{}}, r.text, c.confidence, c.origin,
        total(c.origin = {Origin.ACCEPTED:d}), total(c.origin = {Origin.REJECTED:d}),
        max(c.confidence + 2 * (c.origin = {Origin.IMPORTED:d}) - 2 * (c.origin < {Origin.IMPORTED:d})) AS strength,
        h.entity, c.relation, t.entity
    FROM {CLAIMS} JOIN relations r ON r.id = c.relation
    WHERE {{}} GROUP BY h.entity, c.relation, t.entity
    ORDER BY total(c.origin = {Origin.ACCEPTED:d}) DESC, strength DESC, count(*) DESC LIMIT ?"""
_LEADING_NAMES = "(SELECT text FROM names WHERE id = h.entity), (SELECT text FROM names WHERE id = t.entity)"
_ORIGINS = tuple(Origin)


class Facts(GraphPart):
    def get(self, ids: FactIds) -> Fact | None:
        return next(self._where(THE_FACT, ids), None)

    def all(self) -> Iterator[Fact]:
        """All but the wordings. An entity goes by the name that the surest claim uses, not by its leading one."""
        return self._where(f"+c.origin != {Origin.WORDING:d}", names="h.text, t.text")

    def around(
        self,
        entity: int,
        backward: bool,
        limit: int,
        *,
        relations: Iterable[int] | None = None,
        least_confidence: float = 0,
        to_dates: bool = True,
    ) -> Iterator[Fact]:
        """Those that have an entity as their head or, `backward`, as their tail. A rejected one is never too unsure."""
        start, end = "th" if backward else "ht"
        conditions: dict[str, object] = {f"{start}.entity = ?": entity}
        if relations is not None:
            conditions[among("c.relation")] = listed(relations)
        if least_confidence:
            conditions[f"(c.confidence >= ? OR +c.origin = {Origin.REJECTED:d})"] = least_confidence
        if not to_dates:
            conditions[f"{end}.kind != ?"] = "date"
        return self._where(" AND ".join(conditions), list(conditions.values()), limit)

    def of_relation(
        self, relation: int, heads: Collection[int] | None, tails: Collection[int] | None
    ) -> Iterator[Fact]:
        """None stands for any entity."""
        ends = {among(f"{end}.entity"): listed(ids) for end, ids in (("h", heads), ("t", tails)) if ids is not None}
        return self._where(" AND ".join([*ends, "c.relation = ?"]), [*ends.values(), relation])

    def steps(
        self, starts: Iterable[int], relation: int, backward: bool, goal: int | None, limit: int
    ) -> Iterator[Fact]:
        """Those, not inferred, that lead from some entities to the goal, or with no goal to anywhere."""
        start, end = ("t.entity", "h.entity") if backward else ("h.entity", "t.entity")
        condition = f"""{among(start)} AND c.relation = ? AND +c.origin != {Origin.INFERRED:d}
            AND +{end} = coalesce(?, {end})"""
        return self._where(condition, [listed(starts), relation, goal], limit)

    def proposed(self, relations: Iterable[int] | None, limit: int) -> list[Fact]:
        """The mined and inferred ones that nobody has judged or imported."""
        chosen = {} if relations is None else {f"AND {among('relation')}": listed(relations)}
        given = f"SELECT h.entity, relation, t.entity FROM {CLAIMS} WHERE origin <= {Origin.IMPORTED:d}"
        # With NOT IN, SQLite would scan all the given facts for a NULL at every claim that is not among them.
        rows = self._store.rows(
            f"""SELECT h.entity, relation, t.entity FROM {CLAIMS}
                WHERE +{origin_in([Origin.MODEL, Origin.PATTERN, Origin.INFERRED])} {"".join(chosen)}
                AND h.entity != t.entity AND ((h.entity, relation, t.entity) IN ({given})) IS NOT TRUE
                ORDER BY confidence DESC LIMIT ?""",
            [*chosen.values(), 4 * limit],
        )
        return list(filter(None, map(self.get, list(dict.fromkeys(rows))[:limit])))

    def _where(
        self, condition: str, parameters: Sequence[Any] = (), limit: int = -1, names: str = _LEADING_NAMES
    ) -> Iterator[Fact]:
        """The facts that the claims `c` of a head `h` and a tail `t` add up to."""
        for head, tail, relation, *row in self._store.stream(_FACTS.format(names, condition), [*parameters, limit]):
            confidence, origin, accepted, rejected, _, *ids = row
            verdict = False if rejected else True if accepted else None
            confidence = confidence if verdict is None else float(verdict)
            if origin == Origin.PATTERN and relation == IS_A and tail.istitle():
                tail = tail.lower()  # It is a common noun here, though some text has it for a name.
            yield Fact(head, relation, tail, confidence, _ORIGINS[origin], verdict, (ids[0], ids[1], ids[2]))
