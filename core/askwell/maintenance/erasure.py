"""Leaving nothing of a removed document, in the project or beside it.

What is derived goes with the document. What people said about it stays until they have it erased.
"""

import json
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from askwell.atomic_write import replacing
from askwell.documents.ingest.scanning import absolute, is_within
from askwell.documents.ingest.writer import UNSWEPT
from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.mining import drop_derived
from askwell.language.text.names import name_key
from askwell.maintenance.backups import Backups, note_counts
from askwell.progress import Progress
from askwell.search.index.index import Index
from askwell.store.database import Store, among, listed
from askwell.store.journal import GRAPH_TABLES, Journal
from askwell.store.side_files import read_only
from askwell.wording import counted

ACTIVITY = "Wiping what was removed"
ERASED = "Erased change"
"""What is left of a step's name, which may have quoted the document."""
_QUOTING = ("verdicts", "findings", "sheet_cells", "table_queries", *GRAPH_TABLES)
_NAMES = ("head", "tail", "name", "entity")
_SHORTEST_ECHO = 4
"""An answer at least so long, found in a later question, was put there by resolving a follow-up."""
_CORRECTED = """SELECT document FROM table_headers UNION SELECT json_extract(coalesce(after, before), '$.document')
    FROM step_changes WHERE table_name = 'table_headers'"""


@dataclass(frozen=True)
class Remnants:
    """What people said that quotes removed documents, counting what only the undo history or a backup still has."""

    answers: int = 0
    facts: int = 0
    findings: int = 0
    cells: int = 0

    def __bool__(self) -> bool:
        return bool(self.answers or self.facts or self.findings or self.cells)

    def __str__(self) -> str:
        parts = {
            counted(self.answers, "judged answer"): self.answers,
            counted(self.facts, "correction") + " of the graph": self.facts,
            counted(self.findings, "finding"): self.findings,
            counted(self.cells, "confirmed cell"): self.cells,
        }
        return " and ".join(text for text, number in parts.items() if number) or "nothing"


@dataclass(frozen=True)
class _Said:
    """A row of one of the journal's tables, as it is now or, with a `change`, as the history remembers it."""

    table: str
    row: dict[str, Any]
    change: int | None = None

    @property
    def names(self) -> list[str]:
        return [name for column in _NAMES if (name := self.row.get(column))]


@dataclass(frozen=True)
class _Traces:
    identities: Collection[str]
    keys: Collection[str]
    """Of the names that only those documents had."""

    def __contains__(self, said: _Said) -> bool:
        return said.row.get("document") in self.identities or any(name_key(name) in self.keys for name in said.names)


class Erasure:
    def __init__(self, index: Index, journal: Journal, backups: Backups) -> None:
        self._index, self._journal, self._backups = index, journal, backups
        self._store, self._library = index.store, index.library
        self._graph = Graph(self._store)
        self._names_said = lru_cache(1)(self._read_names_said)

    def trace(self, names: Sequence[str]) -> None:
        """Before documents go, note what came from them and does not say so itself."""
        going = set(map(self._library.id_of, names))
        ids = listed(going)
        leaving = f"documents d JOIN identities i ON i.name = d.name AND i.state = 'present' WHERE {among('d.id')}"
        found = []
        for name in self._names_said(self._journal.revision):
            if (mentioning := self._graph.mentions.documents(name)) - going:
                continue
            holders = self._store.rows(f"SELECT identity FROM {leaving}", [listed(mentioning)])
            holders = holders or self._store.rows(f"SELECT identity FROM {leaving} AND instr(text, ?)", [ids, name])
            found += [(identity, name) for (identity,) in holders]
        answers = self._store.rows(
            f"""SELECT (SELECT identity FROM {leaving} AND instr(text, answer)), question FROM asked
                WHERE document IS NULL AND answer != ''""",
            [ids],
        )
        with self._store.transaction() as db:
            db.conn.executemany("INSERT OR IGNORE INTO removed_names VALUES (?, ?)", found)
            db.conn.executemany("UPDATE asked SET document = ? WHERE question = ?", answers)

    def sweep(self, progress: Progress) -> None:
        """Wipe all that was derived from the documents that are no longer there. A stop leaves it for next time."""
        progress(ACTIVITY, 0, 0)
        self._forget_history()
        drop_derived(self._graph, progress)
        self._index.sync(progress, wipe=True)
        corrected = {identity for (identity,) in self._store.rows(_CORRECTED)}
        judged = listed({said.row.get("document", "") for said in self._everything_said()} | corrected)
        with self._store.transaction() as db:
            db.execute(f"DELETE FROM judged_documents WHERE NOT {among('identity')}", [judged])
            db.execute(
                f"""DELETE FROM identities WHERE (state = 'gone' OR (state = 'removed' AND path NOT IN
                    (SELECT path FROM files))) AND NOT {among("identity")}
                    AND identity NOT IN (SELECT document FROM removed_names)""",
                [judged],
            )
        progress(ACTIVITY, 0, 0)
        if self._store.compact():
            self._store.set_setting(UNSWEPT, False)

    def remnants(self, places: Sequence[str]) -> Remnants:
        return self._count(self._traces(places))

    def _count(self, traces: _Traces) -> Remnants:
        found = [said for said in self._everything_said() if said in traces]
        answers = {(said.row["question"], said.row["text"]) for said in found if said.table == "verdicts"}
        facts = {(*said.names, said.row.get("relation")) for said in found if said.names}
        findings = {(said.row["id"], said.row["at"]) for said in found if said.table == "findings"}
        answers |= {(said.row["question"], None) for said in found if said.table == "table_queries"}
        cells = {(said.row["sheet_column"], said.row["document"]) for said in found if said.table == "sheet_cells"}
        return Remnants(len(answers), len(facts), len(findings), len(cells))

    def erase(self, places: Sequence[str], progress: Progress) -> Remnants:
        traces = self._traces(places)
        remnants = self._count(traces)
        self._store.set_setting(UNSWEPT, True)
        with self._store.exclusive("backing-up", lambda: progress(ACTIVITY, 0, 0)):
            with self._journal.step(ERASED) as connection:
                _delete(connection, traces)
                if changes := [said.change for said in _said(connection) if said in traces]:
                    _blank_history(connection, changes)
                    self._journal.rewritten(GRAPH_TABLES)
            for backup in self._backups.all():
                progress(ACTIVITY, 0, 0)
                with read_only(backup.path) as connection:
                    if not any(said in traces for said in _said(connection)):
                        continue
                with replacing(backup.path, self._store.mode) as scratch:
                    shutil.copyfile(backup.path, scratch)
                    with closing(Store(scratch)) as copy:
                        with copy.transaction() as db:
                            _delete(db.conn, traces)
                            if backup.facts is not None:
                                note_counts(copy)
                        if not copy.compact():
                            raise AskwellError(f"The backup {backup.path} could not be rewritten. Is the disk full?")
        with self._store.transaction() as db:
            db.execute(f"DELETE FROM removed_names WHERE {among('document')}", [listed(traces.identities)])
        self.sweep(progress)
        return remnants

    def _traces(self, places: Sequence[str]) -> _Traces:
        """Of the documents that are no longer there and had these names, files or folders; with none given, of all."""
        paths = list(map(absolute, places))
        identities = {
            one.identity
            for one in self._library.identities.departed()
            if not places
            or one.name in (*places, *paths)
            or one.name.startswith(tuple(f"{path}:" for path in paths))
            or any(is_within(one.path, path) for path in paths)
        }
        names = self._store.rows(f"SELECT name FROM removed_names WHERE {among('document')}", [listed(identities)])
        keys = {name_key(name) for (name,) in names if not self._graph.mentions.documents(name)}
        return _Traces(identities, keys)

    def _read_names_said(self, revision: int) -> set[str]:
        with self._store.reading() as db:
            return {name for said in _said(db.conn) for name in said.names}

    def _everything_said(self) -> Iterator[_Said]:
        with self._store.reading() as db:
            yield from _said(db.conn)
        for backup in self._backups.all():
            with read_only(backup.path) as connection:
                yield from _said(connection)

    def _forget_history(self) -> None:
        departed = "document NOT IN (SELECT identity FROM identities WHERE state = 'present') AND document IS NOT NULL"
        with self._store.transaction() as db:
            db.execute(
                f"""DELETE FROM asked WHERE {departed} OR EXISTS (SELECT 1 FROM (SELECT answer FROM asked
                    WHERE {departed} AND length(answer) >= {_SHORTEST_ECHO}) gone WHERE instr(question, gone.answer))"""
            )


def _said(connection: sqlite3.Connection) -> Iterator[_Said]:
    for table in _QUOTING:
        with suppress(sqlite3.OperationalError):  # A backup of an earlier format lacks some.
            rows = connection.execute(f"SELECT * FROM {table}")
            columns = [column for column, *_ in rows.description]
            yield from (_Said(table, dict(zip(columns, row, strict=True))) for row in rows.fetchall())
    history = f"SELECT id, table_name, before, after FROM step_changes WHERE {among('table_name')}"
    for change, table, *images in connection.execute(history, [listed(_QUOTING)]).fetchall():
        yield from (_Said(table, json.loads(image), change) for image in images if image)


def _delete(connection: sqlite3.Connection, traces: _Traces) -> None:
    for said in list(_said(connection)):
        if said.change is None and said in traces:
            connection.execute(f"DELETE FROM {said.table} WHERE id = ?", [said.row["id"]])


def _blank_history(connection: sqlite3.Connection, changes: Sequence[int | None]) -> None:
    """The changes stay, empty, so that the journal's revision still moves on."""
    chosen = among("id"), [listed(changes)]
    connection.execute(
        f"UPDATE steps SET name = '{ERASED}' WHERE id IN (SELECT step FROM step_changes WHERE {chosen[0]})", chosen[1]
    )
    connection.execute(f"UPDATE step_changes SET row = 0, before = NULL, after = NULL WHERE {chosen[0]}", chosen[1])
