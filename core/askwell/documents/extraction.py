"""Reading many files, so that one that hangs or crashes its reader costs only itself."""

import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any

from askwell.documents import limits
from askwell.documents.decoding import Unreadable, read_bytes
from askwell.documents.english import is_foreign
from askwell.documents.model import Document
from askwell.documents.readers import Format
from askwell.documents.readers.outline import check_length
from askwell.documents.readers.source import Locked, Loss, Source
from askwell.workers import Workers, cores

FILES_AHEAD = 32
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Job:
    path: str
    format: Format
    size: int
    known_digest: str = ""
    password: str = ""


@dataclass(frozen=True)
class Reading:
    """What came of one file. If its digest is the known one, it was not read."""

    digest: str = ""
    documents: tuple[Document, ...] = ()
    losses: tuple[str, ...] = ()
    """Parts that could not be read; with no documents, why the whole file could not."""
    locked: bool = False
    foreign: bool = False


def read_file(job: Job) -> Reading:
    try:
        data = read_bytes(Path(job.path))
        digest = hashlib.sha256(data).hexdigest()
        if digest == job.known_digest:
            return Reading(digest)
        findings = list(job.format.read(Source(Path(job.path), data, job.password))) if data else []
        documents = tuple(_storable(found) for found in findings if isinstance(found, Document))
    except Unreadable as error:
        return Reading(losses=(str(error),), locked=isinstance(error, Locked))
    except MemoryError:
        return Reading(losses=("reading it takes more memory than there is",))
    except Exception as error:  # Each format's library has its own ways to fail on a damaged file.
        return Reading(losses=(f"it is not a readable {job.format.name} file ({error or type(error).__name__})",))
    losses = tuple(found.cause for found in findings if isinstance(found, Loss))
    if all(document.name == job.path and not document.text.strip() for document in documents):
        return Reading(losses=losses or ("it has no text",))
    return Reading(digest, documents, losses, foreign=is_foreign(documents))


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
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) and not value.isascii() else value


class Extractor:
    """Each worker process is a pool of its own, so that killing it disturbs no other file."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(cores())
        self._idle: LifoQueue[Workers] = LifoQueue()
        self._started: list[Workers] = []

    def read(self, jobs: Iterable[Job], waiting: Callable[[], None]) -> Iterator[tuple[Job, Reading]]:
        """Each file's reading, in order. `waiting` is called now and then during a slow one, and may raise."""
        ahead: deque[tuple[Job, Future[Reading] | None]] = deque()
        for job in jobs:
            ahead.append((job, self._threads.submit(self._read_apart, job) if job.format.isolated else None))
            if len(ahead) >= FILES_AHEAD:
                yield self._finish(*ahead.popleft(), waiting)
        while ahead:
            yield self._finish(*ahead.popleft(), waiting)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for workers in self._started:
            workers.kill()

    @staticmethod
    def _finish(job: Job, future: Future[Reading] | None, waiting: Callable[[], None]) -> tuple[Job, Reading]:
        if future is None:
            return job, read_file(job)
        while not wait([future], timeout=0.2).done:
            waiting()
        return job, future.result()

    def _read_apart(self, job: Job) -> Reading:
        workers = self._idle_workers()
        seconds = limits.READING_SECONDS + limits.READING_SECONDS_PER_MEGABYTE * job.size / limits.MEGABYTE
        try:
            reading = workers.submit(read_file, job).result(seconds)
        except TimeoutError:
            workers.kill()
            return Reading(losses=(f"reading it took longer than the limit of {seconds:.0f} seconds",))
        except BrokenExecutor:
            return Reading(losses=(f"it crashed the {job.format.name} reader, so it is probably damaged",))
        self._idle.put(workers)
        return reading

    def _idle_workers(self) -> Workers:
        try:
            return self._idle.get_nowait()
        except Empty:
            self._started.append(workers := Workers(1))
            return workers
