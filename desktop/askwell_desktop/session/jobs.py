"""Work on background threads, reported back on the UI thread."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from askwell.errors import Cancelled
from askwell.progress import Pace, Progress

EDITS = "edits"
"""The lane of changes to labels."""
SHARED_THREADS = 4


@dataclass(eq=False)
class Job:
    title: str = ""
    key: str = ""
    pausable: bool = False
    """Its work keeps what it has finished, so it can be stopped and called again."""
    cancelled: bool = False
    started: float | None = None
    pace: Pace = field(default_factory=Pace)

    def cancel(self) -> None:
        """Stop at the next report of progress. The result is dropped."""
        self.cancelled = True


class Jobs(QObject):
    changed = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.active: list[Job] = []
        self.paused = False
        self._held: list[Callable[[], object]] = []
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._stopped = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        job: Job,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[Exception], object],
        lane: str = "",
    ) -> None:
        """Jobs of a named lane run one at a time, in order. A job cancels earlier ones with its key."""
        if self._stopped:
            return
        if job.key:
            self.cancel(job.key)
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1 if lane else SHARED_THREADS, f"askwell-{lane}")

        def report(activity: str, done: int, total: int) -> None:
            if job.cancelled or (job.pausable and self.paused):
                raise Cancelled
            job.pace(activity, done, total)

        def run() -> None:
            try:
                report(job.title, 0, 0)
                job.started = time.monotonic()
                self.post(self._finish, job, done, work(report))
            except Cancelled:
                self.post(self._interrupt, job, partial(self._lanes[lane].submit, run))
            except Exception as error:
                self.post(self._finish, job, failed, error)

        self.active.append(job)
        self._lanes[lane].submit(run)
        self.changed.emit()

    def is_running(self, key: str) -> bool:
        return any(job.key == key and not job.cancelled for job in self.active)

    def cancel(self, key: str) -> None:
        for job in self.active:
            if job.key == key:
                job.cancel()

    def pause(self) -> None:
        """Pausable jobs, and any that start meanwhile, stay active but let go of their threads, workers and locks."""
        self.paused = True
        self.changed.emit()

    def resume(self) -> None:
        self.paused = False
        while self._held:
            self._held.pop(0)()
        self.changed.emit()

    def post(self, call: Callable[..., object], *arguments: object) -> None:
        """From any thread, have the UI thread make a call."""
        if not self._stopped:
            self._posted.emit(partial(call, *arguments))

    def stop(self, then: Callable[[], None]) -> threading.Thread:
        """Finish the edits and cancel the rest. The thread returned waits for every job to end, then calls `then`."""
        self._stopped = True
        if edits := self._lanes.get(EDITS):
            edits.shutdown()
        for job in self.active:
            job.cancel()

        def wind_down() -> None:
            for lane in self._lanes.values():
                lane.shutdown()
            then()

        thread = threading.Thread(target=wind_down, name="askwell-closing")
        thread.start()
        return thread

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._stopped:
            call()

    def _interrupt(self, job: Job, run_again: Callable[[], object]) -> None:
        if job.cancelled or not job.pausable:
            self._finish(job, None, None)
            return
        job.started = None
        self._held.append(run_again)
        if not self.paused:  # It was resumed before it had wound down.
            self.resume()

    def _finish(self, job: Job, receiver: Callable[[Any], object] | None, outcome: object) -> None:
        self.active.remove(job)
        try:
            if receiver and not job.cancelled:
                receiver(outcome)
        finally:
            self.changed.emit()
