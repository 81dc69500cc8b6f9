"""A process's connections to a project, kept safe whatever else happens to its files.

SQLite's own locks can be lost at any moment (see `locks`), so each that matters is doubled by one that cannot. The
bytes are those of https://sqlite.org/walformat.html and of the lock-byte page. There is one writer at a time, and only
the writer checkpoints, which also rules out the race between the two that SQLite had before 3.51.3.
"""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from askwell.errors import AskwellError
from askwell.store import failures, side_files
from askwell.store.locks import BUSY_SECONDS, ByteMutex, OpenFile, SharedLock
from askwell.store.schema import APPLICATION_ID
from askwell.store.side_files import LOG, beside

# Each span is SQLite's, and one byte more that tells an Askwell from another program.
_KEEPS_LOG = range(0x4000_0002, 0x4000_0201)
_KEEPS_LOG_INDEX = range(128, 130)
_KEEPS_PAGES = range(123, 124)
"""Nothing is checkpointed while this is held, so the pages under a reader stay as they are."""
_WRITING, _OPENING = 0x4000_0201, 0x4000_0202

CHECKPOINT_WAIT_MS = 50
CHECKPOINT_RETRY_SECONDS = 0.25
_TRASH = re.compile(r"/(\.Trash(es|-\d+)?|Trash/files)/")


class Connections:
    """A pool, as large as the most threads that were ever busy at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[Database] = []
        self._log: dict[str, OpenFile] = {}
        self._retry: threading.Timer | None = None
        self._closed = False
        self._file = OpenFile(path)
        self._writing, self._opening = ByteMutex(self._file, _WRITING), ByteMutex(self._file, _OPENING)
        try:
            with self._opening.held():
                self._open()
        except BaseException:
            self.close()
            raise

    @property
    def home(self) -> list[str | int]:
        return [str(self.path), self._file.status.st_ino]

    @contextmanager
    def reading(self) -> Iterator[Database]:
        db = self._take()
        try:
            with self._pages:
                yield db
        finally:
            self._give_back(db)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        with self._writing.held():
            if not self.follow():
                raise failures.gone(self.path)
            db = self._take()
            try:
                yield db
            finally:
                self._give_back(db)

    def checkpoint(self, db: Database, wait_ms: int = CHECKPOINT_WAIT_MS) -> bool:
        """While `writing`, empty the log into the file. If a long read is in the way, it is done when that ends."""
        db.conn.execute(f"PRAGMA busy_timeout = {0 if self._retry and wait_ms <= CHECKPOINT_WAIT_MS else wait_ms}")
        try:
            is_done = not db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.OperationalError:  # The disk is full, but the log has it all.
            is_done = False
        db.conn.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")
        if not (is_done or self._retry):
            self._retry = threading.Timer(CHECKPOINT_RETRY_SECONDS, self._checkpoint_again)
            self._retry.daemon = True
            self._retry.start()
        return is_done

    def follow(self) -> bool:
        """Go by the project's new name if it has one, with its side files. False if it is nowhere to be found."""
        if self._is_in_place():
            return True
        with self._opening.held():
            return self._follow()

    def close(self) -> None:
        """The last to close moves the log into the file, and deletes it."""
        with ExitStack() as stack:
            stack.callback(self._file.close)
            with suppress(TimeoutError):
                stack.enter_context(self._opening.held())
            self._closed = True
            is_in_place = bool(self._log) and self._follow()
            self._file.unshare(_KEEPS_LOG)
            for file in self._log.values():
                file.close()
            while self._idle:
                self._idle.pop().close()
            # Connections made under a former name leave the log alone.
            if is_in_place and self.path != self._first_path:
                with suppress(sqlite3.Error):
                    self._connect().close()

    def _open(self) -> None:
        self._first_path = self.path
        side_files.fetch_left_behind(self.path)
        is_log_in_use = False
        with suppress(FileNotFoundError), closing(OpenFile(beside(self.path, "shm"))) as index:
            is_log_in_use = index.is_shared(_KEEPS_LOG_INDEX[-1])
        if is_log_in_use != self._file.is_shared(_KEEPS_LOG[-1]):
            raise failures.open_elsewhere(self.path)
        self.had_log = beside(self.path, "wal").exists()
        self._idle.append(db := self._connect())
        if db.table_names() and db.conn.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise failures.foreign(self.path)
        db.conn.execute("PRAGMA journal_mode = WAL")
        db.table_names()  # Reading makes the log's files.
        self._log = {ending: OpenFile(beside(self.path, ending)) for ending in LOG}
        self._file.share(_KEEPS_LOG)
        self._log["shm"].share(_KEEPS_LOG_INDEX)
        self._pages = SharedLock(self._log["shm"], _KEEPS_PAGES)

    def _connect(self) -> Database:
        connection = sqlite3.connect(
            side_files.uri(self.path, "mode=rw"),
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        try:
            # `fullfsync` is what reaches the disk on macOS. `secure_delete` overwrites what is removed.
            for switch in ("foreign_keys", "fullfsync", "secure_delete"):
                connection.execute(f"PRAGMA {switch} = ON")
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()  # It opens the log by name, now.
        except BaseException:
            connection.close()
            raise
        return Database(connection, execute_plugins=False)

    def _take(self) -> Database:
        with suppress(IndexError):
            return self._idle.pop()
        with self._opening.held():
            while self._follow():
                try:
                    return self._connect()
                except sqlite3.OperationalError:
                    if self._file.is_at(self.path):  # Or else it was renamed this very moment.
                        raise
            raise failures.gone(self.path)

    def _give_back(self, db: Database) -> None:
        db.close() if self._closed else self._idle.append(db)

    def _checkpoint_again(self) -> None:
        with suppress(OSError, sqlite3.Error, AskwellError), ExitStack() as stack:
            db = None if self._closed else stack.enter_context(self.writing())
            self._retry = None
            if db:
                self.checkpoint(db, 0)

    def _is_in_place(self) -> bool:
        files = [(self._file, self.path), *((file, beside(self.path, end)) for end, file in self._log.items())]
        return all(file.is_at(path) for file, path in files)

    def _follow(self) -> bool:
        """Open files keep working when they are renamed, in every process, and new connections then find the same."""
        path = self.path if self._file.is_at(self.path) else self._file.path()
        if path is None or (path != self.path and _TRASH.search(str(path))):
            return False
        for ending, file in self._log.items():
            if not file.is_at(wanted := beside(path, ending)):
                if (place := file.path()) is None:
                    return False
                place.replace(wanted)
                side_files.move_folders(place.with_name(place.name.removesuffix(f"-{ending}")), path)
        self.path = path
        return True
