"""The graph's tables: writing names and claims, and reading claims back as facts about entities."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from askwell.errors import AskwellError
from askwell.knowledge.model import CONCEPT, Fact, Origin
from askwell.knowledge.relations import IS_A, meanings, relation_key, wording_key
from askwell.language.text.names import name_key
from askwell.spans import Span
from askwell.store.database import Store

ROWS_AT_ONCE = 1000
"""So many rows take a few milliseconds to write, which is as long as a saved label should wait."""
BELIEVED = 0.5
"""From this confidence on, a mined fact counts as a premise."""

CLAIMS = "claims c JOIN names h ON h.id = c.head JOIN names t ON t.id = c.tail"
THE_FACT = "h.entity = ? AND c.relation = ? AND t.entity = ?"
_FACTS = f"""
    SELECT {{}}, r.text, c.confidence, c.origin,
        total(c.origin = {Origin.ACCEPTED:d}), total(c.origin = {Origin.REJECTED:d}),
        max(c.confidence + 2 * (c.origin = {Origin.IMPORTED:d}) - 2 * (c.origin < {Origin.IMPORTED:d})) AS strength,
        h.entity, c.relation, t.entity
    FROM {CLAIMS} JOIN relations r ON r.id = c.relation
    WHERE {{}} GROUP BY h.entity, c.relation, t.entity
    ORDER BY total(c.origin = {Origin.ACCEPTED:d}) DESC, strength DESC, count(*) DESC LIMIT ?"""
_ORIGINS = tuple(Origin)


def among(column: str) -> str:
    """A condition whose parameter is what `listed` gives."""
    return f"{column} IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


class Graph:
    def __init__(self, store: Store) -> None:
        self.store = store

    def state(self) -> list[int]:
        """Changes whenever the documents do, or a person changes the graph."""
        return [self.store.setting(f"{part}_revision", 0) for part in ("documents", "knowledge")]

    @contextmanager
    def edit(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """A person's change, made as one step."""
        with self.store.transaction(durable=durable) as db:
            yield db.conn
            self.store.set_setting("knowledge_revision", self.state()[1] + 1)

    def find(self, name: str) -> int | None:
        """The id of the entity that has a name."""
        found = self.store.rows("SELECT entity FROM names WHERE key = ?", [name_key(name)])
        return found[0][0] if found else None

    def entity(self, name: str) -> int:
        if (id := self.find(name)) is None:
            raise AskwellError(f"The graph has nothing named {name}.")
        return id

    def relations(self, name: str) -> list[tuple[int, bool]]:
        """The ids of the relations that a name may stand for, its own first, each with whether it runs backward."""
        keys = dict([*meanings(name), (wording_key(relation_key(name)), False)])
        ids = dict(self.store.rows(f"SELECT key, id FROM relations WHERE {among('key')}", [listed(keys)]))
        return [(ids[key], backward) for key, backward in keys.items() if key in ids]

    def text(self, name: int) -> str:
        return self.store.rows("SELECT text FROM names WHERE id = ?", [name])[0][0]

    def facts(
        self, condition: str, parameters: Sequence[Any] = (), limit: int = -1, *, by_name: bool = False
    ) -> Iterator[Fact]:
        """Surest first, the facts that the claims `c` of a head `h` and a tail `t` add up to, with their verdicts.

        An entity goes by its leading name or, `by_name`, by the one that the surest claim uses.
        """
        names = (
            "h.text, t.text"
            if by_name
            else ", ".join(f"(SELECT text FROM names WHERE id = {end}.entity)" for end in "ht")
        )
        for head, tail, relation, *row in self.store.stream(_FACTS.format(names, condition), [*parameters, limit]):
            confidence, origin, accepted, rejected, _, *ids = row
            verdict = False if rejected else True if accepted else None
            confidence = confidence if verdict is None else float(verdict)
            if origin == Origin.PATTERN and relation == IS_A and tail.istitle():
                tail = tail.lower()  # It is a common noun here, though some text has it for a name.
            yield Fact(head, relation, tail, confidence, _ORIGINS[origin], verdict, (ids[0], ids[1], ids[2]))

    def fact(self, ids: tuple[int, int, int]) -> Fact | None:
        return next(self.facts(THE_FACT, ids), None)

    def fact_named(self, head: str, relation: str, tail: str) -> Fact | None:
        """By any names of its ends, and any wording of its relation."""
        one, other = self.find(head), self.find(tail)
        if one is None or other is None:
            return None
        ids = ((other, id, one) if backward else (one, id, other) for id, backward in self.relations(relation))
        return next(filter(None, map(self.fact, ids)), None)

    def notes(self, ids: tuple[int, int, int], origin: Origin) -> list[str]:
        rows = self.store.rows(f"SELECT note FROM {CLAIMS} WHERE {THE_FACT} AND +origin = ?", [*ids, origin])
        return [note for (note,) in rows]

    def places(self, ids: tuple[int, int, int], limit: int) -> list[tuple[int, Span, Span]]:
        """Surest first, each document that states a fact, with where its head and its tail stand."""
        rows = self.store.rows(
            f"""SELECT document, head_start, head_end, tail_start, tail_end FROM {CLAIMS}
                WHERE {THE_FACT} AND +document IS NOT NULL ORDER BY confidence DESC LIMIT ?""",
            [*ids, limit],
        )
        return [(document, Span(a, b), Span(c, d)) for document, a, b, c, d in rows]

    def referents(self, document: int, span: Span) -> list[tuple[Span, str]]:
        rows = self.store.rows(
            """SELECT start, end, text FROM mentions CROSS JOIN names ON id = name
               WHERE document = ? AND start >= ? AND start < ? AND written IS NULL ORDER BY start""",
            [document, span.start, span.end],
        )
        return [(Span(start, end), name) for start, end, name in rows]

    def nearest_name(self, document: int, entity: int, span: Span) -> Span:
        """A mention itself or, for a pronoun, the last place before it where the entity is named."""
        found = self.store.rows(
            """SELECT start, end FROM mentions CROSS JOIN names ON id = name
               WHERE document = ? AND start <= ? AND entity = ? AND written ORDER BY start DESC LIMIT 1""",
            [document, span.start, entity],
        )
        return Span(*found[0]) if found else span

    def around(self, entity: int, backward: bool, relations: Iterable[int], limit: int) -> Iterator[Fact]:
        """The facts of some relations that have an entity as their head or, `backward`, as their tail."""
        condition = f"{'t' if backward else 'h'}.entity = ? AND {among('c.relation')}"
        return self.facts(condition, [entity, listed(relations)], limit)

    def name_ids(self, kinds: Mapping[str, str]) -> dict[str, int]:
        """The id of each name, which is added with its kind if it is new. A proper name takes over a common noun."""
        self.write(
            f"""INSERT INTO names (key, text, kind) VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE
                SET kind = excluded.kind, text = iif(kind = '{CONCEPT}', excluded.text, text)
                WHERE kind IN ('', 'thing', '{CONCEPT}') AND excluded.kind NOT IN (kind, '', '{CONCEPT}')""",
            ((name_key(text), text, kind) for text, kind in kinds.items()),
            then="UPDATE names SET entity = id WHERE entity IS NULL",
        )
        return self._ids("names", {text: name_key(text) for text in kinds})

    def relation_ids(self, keys: Mapping[str, str]) -> dict[str, int]:
        """The id of each relation, given its key, which is added if it is new."""
        self.write("INSERT OR IGNORE INTO relations (text, key) VALUES (?, ?)", keys.items())
        return self._ids("relations", keys)

    def ids_of(self, triples: Sequence[tuple[str, str, str]]) -> list[tuple[int, int, int]]:
        """For facts that a person gives, whose first spelling then replaces the documents' and the shipped model's."""
        names = self.name_ids({name: "" for head, _, tail in triples for name in (head, tail)})
        relations = self.relation_ids({name: relation_key(name) for name in dict.fromkeys(t[1] for t in triples)})
        for table, ids, use in (("names", names, "head = ?2 OR tail = ?2"), ("relations", relations, "relation = ?2")):
            given = f"SELECT 1 FROM claims WHERE ({use}) AND origin IN (0, 1, 2)"
            self.write(
                f"UPDATE {table} SET text = ?1 WHERE id = ?2 AND text != ?1 AND NOT EXISTS ({given})",
                reversed(ids.items()),
            )
        return [(names[head], relations[relation], names[tail]) for head, relation, tail in triples]

    def write(self, sql: str, rows: Iterable[Sequence[Any]], then: str = "") -> int:
        """Run a statement for each row, in short transactions. Gives the number of rows changed."""
        changed, waiting = 0, iter(rows)
        while some := list(islice(waiting, ROWS_AT_ONCE)):
            with self.store.transaction() as db:
                changed += db.conn.executemany(sql, some).rowcount
                db.conn.execute(then)
        return changed

    def forget(self, condition: str, parameters: Sequence[Any] = ()) -> int:
        """Delete the claims that meet a condition."""
        doomed = self.store.rows(f"SELECT id FROM claims WHERE {condition}", parameters)
        return self.write("DELETE FROM claims WHERE id = ?", doomed)

    def imported_files(self) -> dict[str, int]:
        """How many facts each imported file gave."""
        return dict(self.store.rows("SELECT note, count(*) FROM claims WHERE origin = ? GROUP BY 1", [Origin.IMPORTED]))

    def count_imported(self) -> int:
        """A fact that several files state counts once."""
        facts = f"SELECT DISTINCT head, relation, tail FROM claims WHERE origin = {Origin.IMPORTED:d}"
        return self.store.rows(f"SELECT count(*) FROM ({facts})")[0][0]

    def regroup(self, changes: Iterable[tuple[int, int, int]]) -> None:
        """Give names the entity and the count of mentions that resolution found. One that a person placed stays."""
        self.write("UPDATE names SET entity = iif(placed, entity, ?), mentions = ? WHERE id = ?", changes)

    def drop_unused_names(self) -> None:
        """Nothing of a removed document stays behind, unless a person has had a say on it."""
        unused = f"""NOT placed AND label IS NULL AND NOT EXISTS (SELECT 1 FROM mentions WHERE name = names.id)
            AND NOT EXISTS (SELECT 1 FROM claims WHERE head = names.id AND origin != {Origin.INFERRED:d})
            AND NOT EXISTS (SELECT 1 FROM claims WHERE tail = names.id AND origin != {Origin.INFERRED:d})
            AND NOT EXISTS (SELECT 1 FROM names alias WHERE alias.entity = names.id AND alias.placed)"""
        ids = self.store.rows(f"SELECT id FROM names WHERE {unused} EXCEPT SELECT written FROM mentions")
        self.write("UPDATE names SET entity = id WHERE entity = ?", ids)
        self.write(f"DELETE FROM names WHERE id = ? AND {unused}", ids)

    def _ids(self, table: str, keys: Mapping[str, str]) -> dict[str, int]:
        ids = dict(self.store.rows(f"SELECT key, id FROM {table} WHERE {among('key')}", [listed(keys.values())]))
        return {text: ids[key] for text, key in keys.items()}
