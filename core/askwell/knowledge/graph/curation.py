"""What people say about the graph. Mining never overrules it, and it can be undone.

Verdicts and corrections are made in the graph, then copied in words to the journal's tables. After an undo or a
restoration, `apply` copies them back.
"""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlite_utils import Database

from askwell.documents.ingest.scanning import absolute, storable
from askwell.errors import AskwellError
from askwell.knowledge.extraction.entity_resolution import changes
from askwell.knowledge.graph.exchange import checked
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.graph.names import SPLIT_OFF
from askwell.knowledge.graph.sql import CLAIMS, INSERT_CLAIM, THE_FACT
from askwell.knowledge.model import FactIds, Origin
from askwell.language.text.names import name_key
from askwell.store.database import Store
from askwell.store.journal import Journal, quoted

_IS_VERDICT = f"origin < {Origin.IMPORTED:d}"
_IN_THE_GRAPH = {
    "fact_verdicts": f"""SELECT h.text, r.text, t.text, origin FROM {CLAIMS} JOIN relations r ON r.id = relation
        WHERE {_IS_VERDICT}""",
    "entity_corrections": """SELECT n.text, iif(n.placed, e.text, NULL), n.placed, n.label
        FROM names n LEFT JOIN names e ON e.id = n.entity WHERE n.placed OR n.label IS NOT NULL""",
}


class Curation:
    def __init__(self, graph: Graph, store: Store) -> None:
        self.graph, self.store = graph, store
        self._journal = Journal(store)

    def judge(self, head: str, relation: str, tail: str, verdict: bool | None) -> None:
        """Accept a fact, reject it, or take the verdict back. To accept one that nobody proposed is to add it."""
        try:
            triple = checked([head, relation, tail])
        except AskwellError as error:
            raise AskwellError(f"The fact {error}.") from None
        verb = {True: "Accept", False: "Reject", None: "Unmark"}[verdict]
        with self._step(f"{verb} {quoted(' '.join(triple))}", "fact_verdicts") as db:
            # A verdict on "born in" is one on the "place of birth" that was proposed.
            if (meant := self.graph.fact_named(*triple)) and meant.origin is not Origin.WORDING:
                triple = meant.head, meant.relation, meant.tail
            (ids,) = self.graph.ids_of([triple])
            entities = self.graph.names.entity(triple[0]), ids[1], self.graph.names.entity(triple[2])
            earlier = f"SELECT c.id FROM {CLAIMS} WHERE {THE_FACT} AND +{_IS_VERDICT}"
            db.execute(f"DELETE FROM claims WHERE id IN ({earlier})", entities)
            if verdict is not None:
                _put_verdict(db, ids, verdict)

    def forget(self, file: str | os.PathLike[str]) -> int:
        """Take out the facts that only this file gave, and say how many. The next mining infers anew."""
        claims, imported = self.graph.claims, self._imported_file(os.fspath(file))
        with self.graph.edit():
            before = claims.count_distinct(Origin.IMPORTED)
            claims.delete_imported(imported)
            self.graph.inference_stamp = None
            removed = before - claims.count_distinct(Origin.IMPORTED)
        claims.delete_inferred()
        return removed

    def merge(self, name: str, into: str) -> None:
        """Make one entity of two. It goes by the second one's name."""
        with self._step(f"Merge {quoted(name)} into {quoted(into)}") as db:
            ids = self.graph.names.entity(name), self.graph.names.entity(into)
            if ids[0] == ids[1]:
                raise AskwellError(f"{name} and {into} are one entity already.")
            db.execute(
                """UPDATE names SET placed = max(placed, entity = ?1 OR id = ?2 OR key = ?3), entity = ?2,
                   mentions = (SELECT sum(mentions) FROM names WHERE id IN (?1, ?2)) WHERE entity IN (?1, ?2)""",
                [*ids, name_key(into)],
            )

    def split(self, alias: str) -> None:
        """Make an alias an entity of its own. The documents that use it are read again at the next mining."""
        with self._step(f"Split off {quoted(alias)}") as db:
            entity = self.graph.names.entity(alias)
            id = self.graph.names.with_keys([name_key(alias)])[0].id
            others = [name.id for name in self.graph.names.of_entity(entity) if name.id != id]
            if not (_reclaim_mentions(db, id) or others):
                raise AskwellError(f"{alias} is not an alias of anything else.")
            if others and entity == id:
                db.execute("UPDATE names SET entity = ? WHERE entity = ?", [min(others), id])
            db.table("names").update(id, {"entity": id, "placed": SPLIT_OFF})

    def label(self, name: str, type: str | None) -> None:
        """Give an entity a type, or none. The next mining spreads it to entities like it."""
        with self._step(f"Set the type of {quoted(name)}") as db:
            db.execute(
                "UPDATE names SET label = iif(id = ?1, ?2, NULL) WHERE entity = ?1",
                [self.graph.names.entity(name), " ".join((type or "").lower().split()) or None],
            )

    def apply(self) -> None:
        """Make the graph's verdicts and corrections those of the journal's tables."""
        with self.graph.edit() as db:
            if any(self._differences("fact_verdicts")):
                db.table("claims").delete_where(_IS_VERDICT)
                rows = self.store.rows("SELECT head, relation, tail, accepted FROM fact_verdicts ORDER BY id")
                for ids, row in zip(self.graph.ids_of([row[:3] for row in rows]), rows, strict=True):
                    _put_verdict(db, ids, row[3])
            if any(self._differences("entity_corrections")):
                self._apply_corrections(db)

    def _apply_corrections(self, db: Database) -> None:
        rows = self.store.rows("SELECT name, entity, placed, label FROM entity_corrections")
        ids = self.graph.names.add({text: "" for row in rows for text in row[:2] if text})
        placings = "SELECT id, entity, placed FROM names WHERE placed"
        before = set(self.store.rows(placings))
        db.execute("UPDATE names SET placed = 0, label = NULL WHERE placed OR label IS NOT NULL")
        db.conn.executemany(
            "UPDATE names SET entity = coalesce(?, entity), placed = ?, label = ? WHERE id = ?",
            [(ids.get(entity), placed, label, ids[name]) for name, entity, placed, label in rows],
        )
        after = set(self.store.rows(placings))
        for id, _, placed in before ^ after:
            if placed == SPLIT_OFF:  # Whether it still is or not, its documents were read the other way.
                db.execute(
                    "DELETE FROM mined WHERE document IN (SELECT document FROM mentions WHERE written = ?)", [id]
                )
        if before != after:
            self.graph.names.regroup(changes(self.graph))

    @contextmanager
    def _step(self, name: str, table: str = "entity_corrections") -> Iterator[Database]:
        with self._journal.step(name), self.graph.edit() as db:
            yield db
            stale, missing = self._differences(table)
            db.conn.executemany(f"DELETE FROM {table} WHERE id = ?", zip(stale))
            db.conn.executemany(f"INSERT INTO {table} VALUES (NULL, ?, ?, ?, ?)", missing)

    def _differences(self, table: str) -> tuple[list[int], list[tuple[Any, ...]]]:
        """The ids of a table's rows that the graph does not have, and the rows that only the graph has."""
        stale, missing = [], Counter(self.store.rows(_IN_THE_GRAPH[table]))
        for row in self.store.rows(f"SELECT * FROM {table}"):
            missing[row[1:]] -= 1
            stale += [row[0]] * (missing[row[1:]] < 0)
        return stale, list(missing.elements())

    def _imported_file(self, given: str) -> str:
        """By its path, or by its name alone where that leaves no doubt."""
        files, path = self.graph.claims.imported_files(), storable(absolute(given))
        named = [file for file in files if file == path] or [file for file in files if file == given]
        named = named or [file for file in files if os.path.basename(file) == given]  # noqa: PTH119
        if len(named) != 1:
            choice = f" Name one of these: {', '.join(named or files)}." * bool(files)
            raise AskwellError(f"{'Several files' if named else 'No facts'} were imported as {given}.{choice}")
        return named[0]


def _put_verdict(db: Database, ids: FactIds, accepted: bool) -> None:
    db.execute(INSERT_CLAIM, [*ids, accepted, None, Origin.ACCEPTED if accepted else Origin.REJECTED])


def _reclaim_mentions(db: Database, id: int) -> bool:
    """Give a name the places where it was taken to stand for another, and say whether there were any."""
    borrowed = "FROM mentions WHERE written = ?1 AND name != ?1"
    db.execute(f"DELETE FROM mined WHERE document IN (SELECT document {borrowed})", [id])
    return bool(db.execute("UPDATE mentions SET name = ?1 WHERE written = ?1 AND name != ?1", [id]).rowcount)
