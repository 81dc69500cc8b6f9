"""Connections and transactions on the one SQLite file."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from sqlite_utils import Database

from askwell.errors import AskwellError, ProjectDamaged
from askwell.store import troubles
from askwell.store.schema import MIGRATION_SETS

APPLICATION_ID = 0x41534B57  # "ASKW"
BUSY_SECONDS = 30
ALWAYS_CHECKED_BYTES = 5_000_000
"""A larger file is checked on opening only if something else has touched it since Askwell closed it."""


class Store:
    """A project file, created if missing. Any thread may use it: each gets a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        self._damage: ProjectDamaged | None = None
        try:
            self._prepare()
        except BaseException as error:
            self._disconnect()
            if isinstance(error, sqlite3.Error | OSError):
                self._raise_explained(error)
            raise

    @property
    def cache_folder(self) -> Path:
        """Where derived data lives. It may be missing, or deleted at any time the project is closed."""
        return beside(self.path, "cache")

    @property
    def is_open(self) -> bool:
        return bool(self._connections)

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._connections.append(connection)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")  # A removed document must not travel with the file.
            self._local.db = Database(connection, execute_plugins=False)
        return self._local.db

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        try:
            return self.db.conn.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            self._raise_explained(error)

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[Database]:
        """Write as one step; inner blocks roll back alone. `durable` work survives a power cut."""
        if self._damage:
            raise self._damage
        try:
            db = self.db
            if db.conn.in_transaction:
                with db.atomic():
                    yield db
                return
            db.conn.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            # Waiting for the lock now, not at the first write, is what lets the busy timeout work.
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                yield db
        except sqlite3.Error as error:
            self._raise_explained(error)

    @contextmanager
    def exclusive(self, job: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Be the only one at a job, among threads and processes alike. `waiting` is called meanwhile, and may raise."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.cache_folder / f"{job}.lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2, poll_interval=0.01)
            except Timeout:
                waiting()
            except OSError as error:
                self._raise_explained(error)
        try:
            yield
        finally:
            lock.release()

    def setting(self, key: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE key = ?", [key])
        return json.loads(found[0][0]) if found else default

    def set_setting(self, key: str, value: Any) -> None:
        with self.transaction(durable=True) as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])

    def give_up(self, damage: ProjectDamaged) -> NoReturn:
        """Refuse from now on to write."""
        self._damage = damage
        with suppress(OSError):
            self._seal.unlink()
        raise damage

    def close(self) -> None:
        """The last to close moves the write-ahead log into the file, which then holds everything."""
        was_sound = self.is_open and not self._damage
        self._disconnect()
        with suppress(OSError):
            if was_sound and self.path.stat().st_size > ALWAYS_CHECKED_BYTES and not self._is_in_use():
                self.cache_folder.mkdir(exist_ok=True)
                self._seal.write_bytes(self._stamp())

    def _disconnect(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    def _raise_explained(self, error: sqlite3.Error | OSError) -> NoReturn:
        trouble = troubles.explained(error, self.path)
        if isinstance(trouble, ProjectDamaged):
            self.give_up(trouble)
        if trouble:
            raise trouble from error
        raise error

    def _prepare(self) -> None:
        if self.path.is_dir():
            raise AskwellError(f"{self.path} is a folder. A project is one file, such as Papers.askwell.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not all(os.access(place, os.W_OK) for place in (self.path, self.path.parent) if place.exists()):
            raise troubles.read_only(self.path)
        trusted = self._is_sealed() or self._is_in_use()
        tables = self.db.table_names()
        if tables and self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise AskwellError(f"{self.path} is another program's database, not an Askwell project.")
        known = {(group.name, step.name) for group in MIGRATION_SETS for step in group._migrations}
        applied = set(self.rows("SELECT migration_set, name FROM _sqlite_migrations") if tables else [])
        if applied - known:
            raise AskwellError(f"A newer Askwell wrote the project {self.path}. Upgrade Askwell to open it.")
        if not trusted and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise troubles.damaged(self.path)
        if known - applied:
            self._migrate()

    def _migrate(self) -> None:
        while self.db.journal_mode != "wal":
            try:
                self.db.enable_wal()
                break
            except sqlite3.OperationalError as error:  # Of two who create one project, SQLite turns one away.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
        with self.transaction(durable=True) as db:
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            for group in MIGRATION_SETS:
                group.apply(db)

    @property
    def _seal(self) -> Path:
        return self.cache_folder / "closed"

    def _stamp(self) -> bytes:
        status = self.path.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()

    def _is_sealed(self) -> bool:
        with suppress(OSError):
            return self._seal.read_bytes() == self._stamp()
        return False

    def _is_in_use(self) -> bool:
        return beside(self.path, "wal").exists()


def beside(project: Path, ending: str) -> Path:
    """The project's `cache` or `backups` folder, or SQLite's `wal`."""
    return project.with_name(f"{project.name}-{ending}")
