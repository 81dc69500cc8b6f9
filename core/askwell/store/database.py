"""Reading and writing the one SQLite file."""

import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from sqlite_utils import Database

from askwell.errors import AskwellError, ProjectDamaged
from askwell.store import failures, side_files
from askwell.store.connections import Connections
from askwell.store.locks import BUSY_SECONDS
from askwell.store.schema import APPLICATION_ID, MIGRATION_SETS
from askwell.store.side_files import HOME, PRIVATE_FILE, PRIVATE_FOLDER, beside

OLDEST_SQLITE = (3, 35)
ALWAYS_CHECKED_BYTES = 5_000_000
"""A larger file is checked on opening only if something else has touched it since Askwell closed it."""


class _Thread(threading.local):
    writer: Database | None = None


class Store:
    """A project file. Any thread may use it, and it is followed if it is renamed or moved meanwhile."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._path = Path(os.path.realpath(path))
        self._thread = _Thread()
        self._connections: Connections | None = None
        self._damage: ProjectDamaged | None = None
        self._home: list[str | int] | None = None
        if path.is_symlink():
            side_files.move_folders(path, self._path)
        self._open(create)

    @property
    def path(self) -> Path:
        return self._connections.path if self._connections else self._path

    @property
    def cache_folder(self) -> Path:
        """Where derived data lives. It may be missing, or deleted at any time the project is closed."""
        return beside(self.path, "cache")

    @property
    def is_open(self) -> bool:
        return self._connections is not None

    @property
    def mode(self) -> int:
        """The permissions for what is kept beside the project: its own, which start as its owner's alone."""
        with suppress(OSError):
            return self.path.stat().st_mode & 0o666 | PRIVATE_FILE
        return PRIVATE_FILE

    def make_folder(self, folder: Path) -> Path:
        """Make the cache or backups folder, or one inside the cache."""
        if folder.parent == self.cache_folder:
            self.make_folder(folder.parent)
        folder.mkdir(self.mode | (self.mode & 0o444) >> 2, exist_ok=True)
        return folder

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        with self.reading() as db:
            return db.conn.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Sequence[Any] = ()) -> Iterator[tuple[Any, ...]]:
        """`rows`, one at a time."""
        with self.reading() as db, closing(db.conn.execute(sql, parameters)) as cursor:
            yield from cursor

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A connection to read with. Inside a transaction it is the transaction's."""
        try:
            if self._thread.writer:
                yield self._thread.writer
            else:
                with self._pool().reading() as db:
                    yield db
        except sqlite3.Error as error:
            self._raise_explained(error)

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[Database]:
        """Write as one step; inner blocks roll back alone.

        `durable` work survives a power cut, and goes on from the log into the file, so that it is there wherever the
        file is moved.
        """
        if self._thread.writer:
            with self.reading() as db, db.atomic():
                yield db
            return
        with self._writing() as (pool, db):
            has_moved = pool.home != self._home
            db.conn.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            # Waiting for the lock now, not at the first write, is what lets the busy timeout work.
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                yield db
                if has_moved:
                    self.set_setting(HOME, home := pool.home)
            if has_moved:
                self._home = home
            if durable or has_moved:
                pool.checkpoint(db)

    def checkpoint(self) -> bool:
        """Empty the log into the file. False if the disk is full, or another program goes on reading."""
        with self._writing() as (pool, db):
            return pool.checkpoint(db, 1000 * BUSY_SECONDS // 3)

    def compact(self) -> bool:
        """Rewrite the file, since deleting can leave stray copies in it. Gives what `checkpoint` does."""
        with self._writing() as (_, db):
            db.conn.execute("VACUUM")
        return self.checkpoint()

    @contextmanager
    def exclusive(self, job: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Be the only one at a job, among threads and processes alike. `waiting` is called meanwhile, and may raise."""
        from filelock import FileLock, Timeout

        while True:
            try:
                self.follow()
                lock = FileLock(self.make_folder(self.cache_folder) / f"{job}.lock", mode=self.mode)
                lock.acquire(timeout=0.2, poll_interval=0.01)
                break
            except Timeout:
                waiting()
            except OSError as error:
                self._raise_explained(error)
        try:
            yield
        finally:
            lock.release()

    def follow(self) -> Path:
        """The project's path, after looking whether it has moved."""
        self._pool().follow()
        return self.path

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
        was_sound = self.is_open and not self._damage
        self._disconnect()
        with suppress(OSError):
            if was_sound and self.path.stat().st_size > ALWAYS_CHECKED_BYTES and not beside(self.path, "wal").exists():
                self.make_folder(self.cache_folder)
                self._seal.touch(self.mode)
                self._seal.write_bytes(self._stamp())

    def _pool(self) -> Connections:
        """Results that are read lazily may outlive the `with` block of their project."""
        return self._connections or self._open(create=False)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connections, Database]]:
        if self._damage:
            raise self._damage
        try:
            with (pool := self._pool()).writing() as db:
                self._thread.writer = db
                try:
                    yield pool, db
                finally:
                    self._thread.writer = None
        except (sqlite3.Error, TimeoutError) as error:
            self._raise_explained(error)

    def _disconnect(self) -> None:
        if pool := self._connections:
            self._closer()
            self._path, self._connections = pool.path, None

    def _raise_explained(self, error: sqlite3.Error | OSError) -> NoReturn:
        trouble = failures.explained(error, self.path)
        if isinstance(trouble, ProjectDamaged):
            self.give_up(trouble)
        if trouble:
            raise trouble from error
        raise error

    def _open(self, create: bool) -> Connections:
        is_new = False
        try:
            is_new = self._look_over(create)
            self._connections = pool = Connections(self.path)
            self._closer = weakref.finalize(self, pool.close)
            self._prepare(pool)
        except BaseException as error:
            self._disconnect()
            if is_new and not self.path.stat().st_size:
                self.path.unlink()
            if isinstance(error, sqlite3.Error | OSError):
                self._raise_explained(error)
            raise
        return pool

    def _look_over(self, create: bool) -> bool:
        """Refuse what cannot be a project, or create the file and say so."""
        path = self.path
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise failures.old_sqlite(OLDEST_SQLITE)
        if path.is_dir():
            raise AskwellError(f"{path} is a folder. A project is one file, such as Papers.askwell.")
        if create:
            path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        if not all(os.access(place, os.W_OK) for place in (path, path.parent) if place.exists()):
            raise failures.read_only(path)
        if create:
            with suppress(FileExistsError):
                path.touch(PRIVATE_FILE, exist_ok=False)
                return True
        if not path.stat().st_size and any(beside(path, "backups").glob("*.askwell")):
            raise failures.damaged(path, "is damaged: the file is empty, though it has backups")
        return False

    def _prepare(self, pool: Connections) -> None:
        has_tables = self.rows("SELECT 1 FROM sqlite_master LIMIT 1")
        known = {(group.name, step.name) for group in MIGRATION_SETS for step in group._migrations}
        applied = set(self.rows("SELECT migration_set, name FROM _sqlite_migrations") if has_tables else [])
        if applied - known:
            raise AskwellError(f"A newer Askwell wrote the project {self.path}. Upgrade Askwell to open it.")
        if not (pool.had_log or self._is_sealed()) and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise failures.damaged(self.path)
        self._home = self.setting(HOME) if has_tables else None
        if known - applied or self._home != pool.home:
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


def among(column: str) -> str:
    """A condition whose parameter is what `listed` gives."""
    return f"{column} IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    """Any number of values as one parameter, for `among`."""
    return json.dumps(list(values))
