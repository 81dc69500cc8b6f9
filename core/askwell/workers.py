"""Worker processes for work that would hold the interpreter, hang or crash."""

import multiprocessing.context
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from types import ModuleType, TracebackType
from typing import TypeVar

from askwell.errors import AskwellError

Item = TypeVar("Item")
Result = TypeVar("Result")
_BELOW_NORMAL_PRIORITY = 0x4000  # Windows' name for it.
_MOST_WORKERS = 61  # Windows can wait for no more.
_starting = threading.Lock()


def cores() -> int:
    """How many cores Askwell may keep busy: those it may run on, up to `ASKWELL_THREADS` or else 8."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    wanted = os.environ.get("ASKWELL_THREADS", "").strip() or "8"
    if not wanted.isdecimal() or float(wanted) < 1:
        raise AskwellError(f"ASKWELL_THREADS is “{wanted}”. Set it to a whole number of 1 or more, or unset it.")
    return int(min(float(wanted), allowed, _MOST_WORKERS))


def batches(items: Iterable[Item], size_of: Callable[[Item], int], size: int) -> Iterator[list[Item]]:
    """Consecutive items, cut wherever their sizes reach `size`."""
    batch, filled = [], 0
    for item in items:
        batch.append(item)
        filled += size_of(item)
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def prefetched(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, with `count` of them drawn before the first of those is given."""
    ahead: deque[Item] = deque()
    for item in items:
        ahead.append(item)
        if len(ahead) >= count:
            yield ahead.popleft()
    while ahead:
        yield ahead.popleft()


def result_of(future: Future[Result], waiting: Callable[[], None]) -> Result:
    """`waiting` is called at once and then five times a second, and may raise."""
    while True:
        waiting()
        if wait([future], timeout=0.2).done:
            return future.result()


class Workers(ProcessPoolExecutor):
    """A pool at low priority that ends with its parent, and at once when its block is left by an exception."""

    def __init__(self, count: int | None = None) -> None:
        super().__init__(count or cores(), _Context(), _settle_in)

    def in_order(
        self, work: Callable[[Item], Result], tasks: Iterable[Item], waiting: Callable[[], None]
    ) -> Iterator[tuple[Item, Result]]:
        """Each task with its result. Only two tasks for each core are drawn ahead, which bounds the memory."""
        started = ((task, self.submit(work, task)) for task in tasks)
        return ((task, result_of(future, waiting)) for task, future in prefetched(started, 2 * cores()))

    def kill(self) -> None:
        for process in list((self._processes or {}).values()):
            process.kill()
        self.shutdown(cancel_futures=True)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error:
            self.kill()
        self.shutdown()
        if isinstance(error, BrokenExecutor):
            raise AskwellError(
                "A background process was ended, perhaps for lack of memory. What it finished is kept; try again."
            ) from error


class _Process(multiprocessing.context.SpawnProcess):
    def start(self) -> None:
        # A spawned child runs the parent's main script again, which would repeat a user's `project.add(...)`.
        with _starting, _interruptions_held():
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


@contextmanager
def _interruptions_held() -> Iterator[None]:
    """A child inherits this, so Ctrl+C cannot reach it while it starts, before `_settle_in`."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Context(multiprocessing.context.SpawnContext):
    Process = _Process


def _settle_in() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ASKWELL_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY)  # -1 is this process.
    else:
        os.nice(10)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
