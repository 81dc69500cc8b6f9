"""Connections and transactions on the one SQLite file."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from askwell.errors import AskwellError
from askwell.store.schema import MIGRATION_SETS

APPLICATION_ID = 0x41534B57  # "ASKW"
BUSY_SECONDS = 30


class Store:
    """A project file, created if missing. Any thread may use it: each gets a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._prepare()
        except (OSError, sqlite3.Error, AskwellError) as error:
            self.close()
            raise AskwellError(f"Cannot open the project {path}: {error}.") from error

    @property
    def cache_folder(self) -> Path:
        """Where derived data lives. It may be missing, or deleted at any time the project is closed."""
        return self.path.with_name(self.path.name + "-cache")

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._connections.append(connection)
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.db = Database(connection, execute_plugins=False)
        return self._local.db

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self.db.conn.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[Database]:
        """Write as one step; inner blocks roll back alone. `durable` work survives a power cut."""
        db = self.db
        if db.conn.in_transaction:
            with db.atomic():
                yield db
            return
        try:
            db.conn.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            # Waiting for the lock now, not at the first write, is what lets the busy timeout work.
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                yield db
        except sqlite3.OperationalError as error:
            raise AskwellError(f"Cannot write to the project {self.path}: {error}.") from error

    def setting(self, key: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE key = ?", [key])
        return json.loads(found[0][0]) if found else default

    def set_setting(self, key: str, value: Any) -> None:
        with self.transaction(durable=True) as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    def _prepare(self) -> None:
        db = self.db
        if db.table_names() and self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise AskwellError("it is another program's database")
        known = {(group.name, step.name) for group in MIGRATION_SETS for step in group._migrations}
        applied = set(self.rows("SELECT migration_set, name FROM _sqlite_migrations") if db.table_names() else [])
        if applied - known:
            raise AskwellError("a newer Askwell wrote it; upgrade to open it")
        if known - applied:
            db.enable_wal()
            with self.transaction(durable=True):
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                for group in MIGRATION_SETS:
                    group.apply(db)
