"""Byte locks that last until their own descriptor lets go.

SQLite takes POSIX locks, and a process loses all of those on a file as soon as any part of it closes that file, as a
file dialog does with each file that it shows. Open file description locks are seen by the same programs, and stay.
Windows' locks never had the fault, so there only `ByteMutex` does anything.
"""

import os
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

BUSY_SECONDS = 30
_POLL_SECONDS = 0.001
_TEST, _SET, _SET_WAITING = (92, 90, 91) if sys.platform == "darwin" else (36, 37, 38)  # F_OFD_GETLK and so on.


class OpenFile:
    """A file, whatever it comes to be called."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDWR)
        self.status = os.fstat(self._descriptor)
        self._seeking = threading.Lock()

    def close(self) -> None:
        os.close(self._descriptor)

    def is_at(self, path: Path) -> bool:
        with suppress(OSError):
            return os.path.samestat(self.status, path.stat())
        return False

    def path(self) -> Path | None:
        """Where it is now. None if it was deleted, or moved to another disk."""
        with suppress(OSError):
            if sys.platform == "darwin":
                path = Path(os.fsdecode(fcntl.fcntl(self._descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))
            else:
                path = Path(f"/proc/self/fd/{self._descriptor}").readlink()
            return path if self.is_at(path) else None
        return None

    def share(self, span: range) -> None:
        """Take a shared lock, waiting for it if need be."""
        if sys.platform != "win32":
            self._ask(_SET_WAITING, fcntl.F_RDLCK, span)

    def unshare(self, span: range) -> None:
        if sys.platform != "win32":
            self._ask(_SET, fcntl.F_UNLCK, span)

    def is_shared(self, byte: int) -> bool:
        """Whether another descriptor has a lock on a byte."""
        return sys.platform != "win32" and self._ask(_TEST, fcntl.F_WRLCK, range(byte, byte + 1)) != fcntl.F_UNLCK

    def set_exclusive(self, byte: int, held: bool) -> bool:
        """Take or give up an exclusive lock. False if another descriptor has it."""
        try:
            if sys.platform == "win32":
                with self._seeking:
                    os.lseek(self._descriptor, byte, os.SEEK_SET)
                    msvcrt.locking(self._descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
            else:
                self._ask(_SET, fcntl.F_WRLCK if held else fcntl.F_UNLCK, range(byte, byte + 1))
        except (BlockingIOError, PermissionError):
            return False
        return True

    if sys.platform != "win32":

        def _ask(self, command: int, kind: int, span: range) -> int:
            """The two systems order `struct flock` differently. Gives the kind of lock in the reply."""
            if sys.platform == "darwin":
                request = struct.pack("qqihh", span.start, len(span), 0, kind, os.SEEK_SET)
                return struct.unpack("qqihh", fcntl.fcntl(self._descriptor, command, request))[3]
            request = struct.pack("hhqqi4x", kind, os.SEEK_SET, span.start, len(span), 0)
            return struct.unpack("hhqqi4x", fcntl.fcntl(self._descriptor, command, request))[0]


class ByteMutex:
    """One holder at a time, among threads and processes alike. Entering it may raise `TimeoutError`."""

    def __init__(self, file: OpenFile, byte: int) -> None:
        self._file, self._byte = file, byte
        self._threads = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        deadline = time.monotonic() + BUSY_SECONDS
        if not self._threads.acquire(timeout=BUSY_SECONDS):
            raise TimeoutError
        try:
            while not self._file.set_exclusive(self._byte, True):
                if time.monotonic() > deadline:
                    raise TimeoutError
                time.sleep(_POLL_SECONDS)
            try:
                yield
            finally:
                self._file.set_exclusive(self._byte, False)
        finally:
            self._threads.release()


class SharedLock:
    """Held while any thread is inside it."""

    def __init__(self, file: OpenFile, span: range) -> None:
        self._file, self._span = file, span
        self._holders, self._counting = 0, threading.RLock()

    def __enter__(self) -> None:
        with self._counting:
            if not self._holders:
                self._file.share(self._span)
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._counting:
            self._holders -= 1
            if not self._holders:
                self._file.unshare(self._span)
