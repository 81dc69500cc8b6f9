"""Named steps that can be undone and redone, across restarts.

Triggers copy each row that a step changes, before and after, so any SQL inside a step is undoable.
"""

import getpass
import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from askwell.errors import AskwellError
from askwell.store.database import Store

LABEL_TABLES = ("questions", "question_sources", "labels", "verdicts", "assignments", "answer_types")
GRAPH_TABLES = ("fact_verdicts", "entity_corrections")
SHEET_TABLES = ("sheets", "sheet_columns", "sheet_cells")
TABLES = (*LABEL_TABLES, *GRAPH_TABLES, *SHEET_TABLES, "saved_searches", "table_headers", "findings", "table_queries")
"""All that people have said. These are undone, and backed up."""
_TO_UNDO, _TO_REDO = "undone = 0 ORDER BY id DESC", "undone = 1 ORDER BY id"
_LAST_STEP = "(SELECT max(id) FROM steps WHERE undone = 0)"


@dataclass(frozen=True)
class Step:
    name: str
    person: str
    at: str
    undone: bool


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def quoted(text: str) -> str:
    """For the name of a step."""
    line = " ".join(text.split())
    return f"“{line if len(line) <= 50 else line[:49] + '…'}”"


class Journal:
    def __init__(self, store: Store, rewritten: Callable[[Collection[str]], None] = lambda tables: None) -> None:
        """`rewritten` is told, inside the transaction, which tables an undo, a redo or a restoration has changed."""
        self.store, self.rewritten = store, rewritten

    @property
    def person(self) -> str:
        """Who is at work. The name is kept for each login, so a copy of the project does not pass it on."""
        return self.store.setting(f"person:{_login()}", _login())

    @person.setter
    def person(self, name: str) -> None:
        if not name.strip():
            raise AskwellError("A person needs a name.")
        self.store.set_setting(f"person:{_login()}", name.strip())

    @property
    def revision(self) -> int:
        """Names the present state of the labels. Undoing a step brings back the revision before it."""
        return self.store.rows(f"SELECT coalesce(max(id), 0) FROM step_changes WHERE step = {_LAST_STEP}")[0][0]

    @contextmanager
    def step(self, name: str, *, extends: int | None = None) -> Iterator[sqlite3.Connection]:
        """Make durable, undoable changes. A step inside another is part of it; one that changes nothing is no step.

        Long work goes in short transactions, each of which `extends` the revision that the one before it left.
        They are one step, unless someone else took a step in between.
        """
        with self.store.transaction(durable=True) as db:
            connection = self._with_triggers(db.conn)
            if connection.execute("SELECT 1 FROM temp.open_step").fetchone():
                yield connection
                return
            if extends != self.revision:
                connection.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, 0)", [name, self.person, now()])
            connection.execute(f"INSERT INTO temp.open_step VALUES ({_LAST_STEP})")
            yield connection
            connection.execute("DELETE FROM temp.open_step")
            connection.execute(f"DELETE FROM steps WHERE {'undone = 1' if self.revision else f'id = {_LAST_STEP}'}")

    def undo(self) -> str | None:
        return self._replay(_TO_UNDO, "before", "DESC")

    def redo(self) -> str | None:
        return self._replay(_TO_REDO, "after", "ASC")

    def steps(self, limit: int = 50) -> list[Step]:
        """Newest first."""
        rows = self.store.rows("SELECT name, person, at, undone FROM steps ORDER BY id DESC LIMIT ?", [limit])
        return [Step(name, person, at, bool(undone)) for name, person, at, undone in rows]

    def next_steps(self) -> tuple[str | None, str | None]:
        """The names of the steps that `undo` and `redo` would take."""
        names = ", ".join(f"(SELECT name FROM steps WHERE {next_step} LIMIT 1)" for next_step in (_TO_UNDO, _TO_REDO))
        return self.store.rows(f"SELECT {names}")[0]

    def undone_question(self) -> str | None:
        """The question that the step undone last had labelled or judged, if it was about just one."""
        found = self.store.rows(
            f"""SELECT DISTINCT text FROM step_changes
                JOIN questions q ON q.id = json_extract(coalesce(after, before), '$.question')
                WHERE step = (SELECT id FROM steps WHERE {_TO_REDO}) AND table_name IN ('labels', 'verdicts') LIMIT 2"""
        )
        return found[0][0] if len(found) == 1 else None

    def _replay(self, next_step: str, image: str, order: str) -> str | None:
        with self.store.transaction(durable=True) as db:
            found = self.store.rows(f"SELECT id, name FROM steps WHERE {next_step} LIMIT 1")
            if not found:
                return None
            id, name = found[0]
            changes = self.store.rows(
                f"SELECT table_name, row, {image} FROM step_changes WHERE step = ? ORDER BY id {order}", [id]
            )
            for (table, gone), run in groupby(changes, lambda change: (change[0], change[2] is None)):
                if table not in TABLES:
                    raise AskwellError(f"The project's history is damaged: it names the table {table!r}.")
                if gone:
                    db.conn.executemany(f"DELETE FROM {table} WHERE id = ?", ([row] for _, row, _ in run))
                else:
                    values = ", ".join(f":{column}" for column in self._columns(table))
                    rows = (json.loads(row) for _, _, row in run)
                    db.conn.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({values})", rows)
            db.execute("UPDATE steps SET undone = NOT undone WHERE id = ?", [id])
            self.rewritten({table for table, *_ in changes})
        return name

    def _columns(self, table: str) -> list[str]:
        return [name for (name,) in self.store.rows("SELECT name FROM pragma_table_info(?)", [table])]

    def _with_triggers(self, connection: sqlite3.Connection) -> sqlite3.Connection:
        """They are temporary, so the file itself holds only tables."""
        if connection.execute("SELECT 1 FROM temp.sqlite_master WHERE name = 'open_step'").fetchone():
            return connection
        connection.execute("CREATE TEMP TABLE open_step (id INTEGER)")
        for table in TABLES:
            old, new = (
                "json_object(" + ", ".join(f"'{column}', {row}.{column}" for column in self._columns(table)) + ")"
                for row in ("old", "new")
            )
            images = {
                "INSERT": f"new.id, NULL, {new}",
                "UPDATE": f"old.id, {old}, {new}",
                "DELETE": f"old.id, {old}, NULL",
            }
            for event, image in images.items():
                connection.execute(f"""
                    CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON main.{table} BEGIN
                        INSERT INTO step_changes SELECT NULL, id, '{table}', {image} FROM open_step;
                    END""")
        return connection


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a user id that has no name.
        return "me"
