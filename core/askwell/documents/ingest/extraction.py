"""Reading many files, so that one that hangs or crashes its reader costs only itself."""

import faulthandler
import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from askwell.documents import limits
from askwell.documents.decoding import SURROGATE, Unreadable, read_bytes
from askwell.documents.ingest import secrets
from askwell.documents.ingest.language_detection import is_foreign
from askwell.documents.model import Document
from askwell.documents.readers import FileFormat
from askwell.documents.readers.outline import check_length
from askwell.documents.readers.source import Locked, Loss, Source
from askwell.wording import some_of
from askwell.workers import Workers, cores, prefetched, result_of

FILES_AHEAD = 32
LARGE_BYTES = limits.MEGABYTE


@dataclass(frozen=True)
class ReadJob:
    path: str
    format: FileFormat
    seconds: float
    known_digest: str = ""
    password: str = ""
    size: int = 0
    named: bool = True
    """If the user did not name it, it is left unread when it holds a key."""

    @property
    def is_isolated(self) -> bool:
        """A large text would hold the interpreter, and with it the window, and could take all the memory."""
        return self.format.isolated or self.size * (10 if self.path.lower().endswith(".gz") else 1) > LARGE_BYTES


@dataclass(frozen=True)
class ReadResult:
    """What came of one file. If its digest is the known one, it was not read."""

    digest: str = ""
    documents: tuple[Document, ...] = ()
    losses: tuple[Loss, ...] = ()
    """Parts that could not be read; with no documents, why the whole file could not."""
    locked: bool = False
    foreign: bool = False
    is_secret: bool = False

    @property
    def may_hide_records(self) -> bool:
        return any(loss.may_hide_records for loss in self.losses)

    @property
    def problem(self) -> str:
        return some_of([loss.cause for loss in self.losses], "; ")


def digest_of(path: str) -> str:
    """Empty for a file that cannot be read."""
    try:
        return hashlib.sha256(read_bytes(Path(path))).hexdigest()
    except Unreadable:
        return ""


def read_file(job: ReadJob, still_working: Callable[[], None] = lambda: None) -> ReadResult:
    path = Path(job.path)
    try:
        data = read_bytes(path)
        if not job.named and secrets.holds_secret(data):
            return ReadResult(is_secret=True)
        digest = hashlib.sha256(data).hexdigest()
        if digest == job.known_digest:
            return ReadResult(digest)
        contents = job.format.read(Source(path, data, job.password, seconds=job.seconds, still_working=still_working))
        documents = tuple(_storable(found) for found in contents if isinstance(found, Document))
    except Unreadable as error:
        return ReadResult(losses=(Loss(_whole(str(error))),), locked=isinstance(error, Locked))
    losses = tuple(replace(found, cause=_whole(found.cause)) for found in contents if isinstance(found, Loss))
    if all(document.name == job.path and not document.text.strip() for document in documents):
        return ReadResult(losses=losses or (Loss("it has no text"),))
    return ReadResult(digest, documents, losses, foreign=is_foreign(documents))


def _read_under_watch(job: ReadJob) -> ReadResult:
    """Read in a worker, which ends if the reader stalls. This watchdog works even while C code holds the GIL."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # There is a lower limit already.
            _, highest = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (limits.reading_memory(job.size), highest))
    with Path(os.devnull).open("w") as nowhere:
        still_working = partial(faulthandler.dump_traceback_later, job.seconds, file=nowhere, exit=True)
        still_working()
        try:
            return read_file(job, still_working)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _storable(document: Document) -> Document:
    """JSON and PDF can spell half a surrogate pair, which is no character; it becomes U+FFFD, in place."""
    check_length(len(document.text))
    name, text, title, fields = map(_whole, (document.name, document.text, document.title, document.fields))
    return replace(document, name=name, text=text, title=title, fields=fields)


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {_whole(key): _whole(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return SURROGATE.sub("\ufffd", value) if isinstance(value, str) and not value.isascii() else value


class Extractor:
    """Each worker process is a pool of its own, so that killing it disturbs no other file."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(cores())
        self._idle: list[Workers] = []
        self._started: list[Workers] = []
        self._starting = threading.Lock()
        self._closed = False

    def read(self, jobs: Iterable[ReadJob], waiting: Callable[[], None]) -> Iterator[tuple[ReadJob, ReadResult]]:
        """Each file's reading, in order. `waiting` is called now and then during a slow one, and may raise."""
        started = ((job, self._threads.submit(self._read_apart, job) if job.is_isolated else None) for job in jobs)
        for job, future in prefetched(started, FILES_AHEAD):
            yield job, result_of(future, waiting) if future else read_file(job)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for workers in self._started:
            workers.kill()

    def _read_apart(self, job: ReadJob) -> ReadResult:
        with self._starting:
            if self._closed:
                return ReadResult()
            if not self._idle:
                self._started.append(Workers(1))
                self._idle.append(self._started[-1])
            workers = self._idle.pop()
            started, future = time.monotonic(), workers.submit(_read_under_watch, job)
        try:
            reading = future.result()
        except BrokenExecutor:
            stalled = time.monotonic() - started > job.seconds
            fate = f"stalled on it for {job.seconds:.0f} seconds" if stalled else "crashed on it"
            return ReadResult(losses=(Loss(f"the {job.format.name} reader {fate}, so it is probably damaged"),))
        self._idle.append(workers)
        return reading
