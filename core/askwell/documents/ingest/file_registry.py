"""What the project remembers of each file and watched folder."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from askwell.documents.ingest.scanning import ScannedFile, is_within, moved_path
from askwell.documents.readers import EDITION
from askwell.store.database import Store

State = Literal["added", "failed", "locked", "skipped", "removed", "waiting"]
UNREAD = ("skipped", "removed")
"""The states of files that are left unread on purpose."""


@dataclass(frozen=True)
class FileEntry:
    """A row of the `files` table."""

    path: str
    state: State
    stamp: str = ""
    digest: str = ""
    device: str = ""
    problem: str = ""
    note: str = ""
    named: bool = False
    """It was added on its own, so it is read even where a walk through its folder would skip it."""
    gone: bool = False
    """It was deleted, and is remembered so that verdicts and removals hold if it turns up again."""
    inode: str = ""
    edition: int = EDITION
    """Of the readers that last read it."""

    @property
    def is_outdated(self) -> bool:
        """Whether today's readers might make more of it."""
        return self.edition < EDITION and self.state in ("added", "failed")

    def seen_as(self, file: ScannedFile) -> "FileEntry":
        return replace(self, stamp=file.stamp, device=file.device, named=file.named, inode=file.inode)


@dataclass(frozen=True)
class FileState:
    path: str
    state: State
    """A `locked` file needs its password. A `waiting` one was cut short, and is read at the next rescan.

    A `removed` one is listed only once it has changed, since it may then be another file under the same name.
    """
    documents: int
    """A file that failed keeps the documents of its last good reading."""
    problem: str
    """Why it failed or was skipped; for an added file, the parts that could not be read."""
    note: str
    is_missing: bool = False
    """Its watched folder is not there."""

    @property
    def is_left_out(self) -> bool:
        return self.state in UNREAD


def _within(path: str) -> tuple[str, list[str]]:
    """An SQL condition, with its values, for a path and all below it."""
    folder = path.rstrip(os.sep)
    return "(path = ? OR (path >= ? AND path < ?))", [path, folder + os.sep, folder + chr(ord(os.sep) + 1)]


class FileRegistry:
    def __init__(self, store: Store) -> None:
        self._store = store

    def entries(self, within: str | None = None) -> dict[str, FileEntry]:
        condition, values = _within(within) if within else ("TRUE", [])
        return {row[0]: FileEntry(*row) for row in self._store.rows(f"SELECT * FROM files WHERE {condition}", values)}

    def states(self) -> list[FileState]:
        rows = self._store.rows("""
            SELECT path, state, (SELECT count(*) FROM documents WHERE documents.path = files.path), problem, note
            FROM files WHERE (state != 'removed' OR problem != '') AND NOT gone ORDER BY path""")
        return [FileState(*row) for row in rows]

    def outdated(self) -> list[str]:
        rows = self._store.rows("SELECT * FROM files WHERE edition < ? AND NOT gone", [EDITION])
        return [row[0] for row in rows if FileEntry(*row).is_outdated]

    def save(self, entry: FileEntry) -> None:
        self._write("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", vars(entry).values())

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

    def names_below(self, record: str) -> list[str]:
        rows = self._store.rows("SELECT name FROM documents WHERE name > ?1 || ':' AND name < ?1 || ';'", [record])
        return [name for (name,) in rows]

    def has_links(self, file: str) -> bool:
        return bool(self._store.rows("SELECT 1 FROM documents WHERE path = ? AND links != '[]' LIMIT 1", [file]))

    def document_counts(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT path, count(*) FROM documents GROUP BY path"))

    def file_of(self, name: str) -> str | None:
        found = self._store.rows("SELECT path FROM documents WHERE name = ?", [name])
        return found[0][0] if found else None

    def folders(self, *, watched: bool = True) -> list[str]:
        rows = self._store.rows("SELECT path FROM folders WHERE watched = ? ORDER BY path", [watched])
        return [path for (path,) in rows]

    def move_folders(self, old: str, new: str) -> None:
        condition, values = _within(old)
        with self._store.transaction():
            for path, watched in self._store.rows(f"SELECT path, watched FROM folders WHERE {condition}", values):
                self._write("DELETE FROM folders WHERE path = ?", [path])
                self._write("INSERT OR IGNORE INTO folders VALUES (?, ?)", [moved_path(path, old, new), watched])

    def keep_out(self, path: str) -> None:
        """Stop following a file or folder. In a watched folder its files are remembered, to be known if they move."""
        condition, values = _within(path)
        with self._store.transaction():
            self._write(f"DELETE FROM folders WHERE {condition}", values)
            if not any(is_within(path, folder) for folder in self.folders()):
                self._write(f"DELETE FROM files WHERE {condition}", values)
                return
            if path not in self.entries(path):
                self._write("INSERT INTO folders VALUES (?, FALSE)", [path])
            self._write(f"UPDATE files SET state = 'removed', problem = '', note = '' WHERE {condition}", values)

    def let_in(self, path: str, *, watch: bool) -> None:
        """Undo every removal at or under a path, and `watch` it if it is a folder."""
        condition, values = _within(path)
        removed = f"{condition} AND state = 'removed'"
        with self._store.transaction():
            self._write(
                f"""UPDATE files SET state = 'waiting' WHERE {condition}
                    AND (state = 'removed' OR path IN (SELECT path FROM identities WHERE {removed}))""",
                values * 2,
            )
            self._write(f"UPDATE identities SET state = 'gone' WHERE {removed}", values)
            self._write(f"DELETE FROM folders WHERE {condition} AND NOT watched", values)
            if watch:
                self._write("INSERT OR REPLACE INTO folders VALUES (?, TRUE)", [path])

    def _write(self, sql: str, values: Iterable[object]) -> int:
        with self._store.transaction() as db:
            return db.conn.execute(sql, list(values)).rowcount
