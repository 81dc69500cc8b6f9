"""What the project remembers of each file and watched folder."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from askwell.documents.scanning import is_within
from askwell.store.database import Store

State = Literal["added", "failed", "locked", "skipped", "removed", "waiting"]


@dataclass(frozen=True)
class Entry:
    """A row of the `files` table."""

    path: str
    state: State
    stamp: str = ""
    digest: str = ""
    device: str = ""
    problem: str = ""
    note: str = ""


@dataclass(frozen=True)
class FileState:
    path: str
    state: State
    """A `locked` file needs its password. A `waiting` one was cut short, and is read at the next rescan."""
    documents: int
    """A file that failed keeps the documents of its last good reading."""
    problem: str
    """Why it failed or was skipped; for an added file, the parts that could not be read."""
    note: str


def _within(path: str) -> tuple[str, list[str]]:
    """An SQL condition, with its values, for a path and all below it."""
    folder = path.rstrip(os.sep)
    return "(path = ? OR (path >= ? AND path < ?))", [path, folder + os.sep, folder + chr(ord(os.sep) + 1)]


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def entries(self) -> dict[str, Entry]:
        return {row[0]: Entry(*row) for row in self._store.rows("SELECT * FROM files")}

    def states(self) -> list[FileState]:
        rows = self._store.rows("""
            SELECT path, state, (SELECT count(*) FROM documents WHERE documents.path = files.path), problem, note
            FROM files WHERE state != 'removed' ORDER BY path""")
        return [FileState(*row) for row in rows]

    def save(self, entry: Entry) -> None:
        # Not INSERT OR REPLACE, which would take the file's removed records with the old row.
        self._write(
            """INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO
               UPDATE SET state = ?2, stamp = ?3, digest = ?4, device = ?5, problem = ?6, note = ?7""",
            vars(entry).values(),
        )

    def mark_waiting(self, path: str) -> None:
        """Have the files at or under a path read again."""
        condition, values = _within(path)
        self._write(
            f"UPDATE files SET state = 'waiting' WHERE {condition} AND state NOT IN ('removed', 'skipped')", values
        )

    def forget(self, path: str) -> None:
        self._write("DELETE FROM files WHERE path = ?", [path])

    def knows(self, path: str) -> bool:
        """Whether there is a file or watched folder at or under a path."""
        condition, values = _within(path)
        queries = (f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1" for table in ("files", "folders", "documents"))
        return any(self._store.rows(query, values) for query in queries)

    def names_in(self, file: str) -> list[str]:
        return [name for (name,) in self._store.rows("SELECT name FROM documents WHERE path = ?", [file])]

    def names_within(self, path: str) -> list[str]:
        """The documents of a file, or of all the files under a folder."""
        condition, values = _within(path)
        return [name for (name,) in self._store.rows(f"SELECT name FROM documents WHERE {condition}", values)]

    def document_counts(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT path, count(*) FROM documents GROUP BY path"))

    def file_of(self, name: str) -> str | None:
        found = self._store.rows("SELECT path FROM documents WHERE name = ?", [name])
        return found[0][0] if found else None

    def folders(self, *, watched: bool = True) -> list[str]:
        rows = self._store.rows("SELECT path FROM folders WHERE watched = ? ORDER BY path", [watched])
        return [path for (path,) in rows]

    def removed_records(self, path: str) -> set[str]:
        return {name for (name,) in self._store.rows("SELECT name FROM removed_records WHERE path = ?", [path])}

    def keep_out_record(self, path: str, name: str) -> None:
        self._write("INSERT OR IGNORE INTO removed_records SELECT path, ? FROM files WHERE path = ?", [name, path])

    def keep_out(self, path: str) -> None:
        """Stop following a file or folder."""
        condition, values = _within(path)
        with self._store.transaction():
            watched = any(is_within(path, folder) for folder in self.folders() if folder != path)
            if watched and self._write("UPDATE files SET state = 'removed' WHERE path = ?", [path]):
                return
            self._write(f"DELETE FROM files WHERE {condition}", values)
            self._write(f"DELETE FROM folders WHERE {condition}", values)
            if watched:
                self._write("INSERT INTO folders VALUES (?, FALSE)", [path])

    def let_in(self, path: str, *, watch: bool) -> None:
        """Undo every removal at or under a path, and `watch` it if it is a folder."""
        condition, values = _within(path)
        with self._store.transaction():
            self._write(
                f"""UPDATE files SET state = 'waiting'
                    WHERE {condition} AND (state = 'removed' OR path IN (SELECT path FROM removed_records))""",
                values,
            )
            self._write(f"DELETE FROM removed_records WHERE {condition}", values)
            self._write(f"DELETE FROM folders WHERE {condition} AND NOT watched", values)
            if watch:
                self._write("INSERT OR REPLACE INTO folders VALUES (?, TRUE)", [path])

    def _write(self, sql: str, values: Iterable[str]) -> int:
        with self._store.transaction() as db:
            return db.conn.execute(sql, list(values)).rowcount
