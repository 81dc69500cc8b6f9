"""Running work on a project off the UI thread, and telling what came of it."""

import logging
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from askwell.errors import AskwellError
from askwell.progress import Progress
from askwell.project import Project
from askwell_desktop.session.jobs import EDITS, Job, Jobs

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Runner(QObject):
    documents_changed = Signal()
    labels_changed = Signal()
    notified = Signal(str)
    """Emit it to say something briefly in the status bar."""
    warned = Signal(str)
    """Emit it to show a message above the page until it is dismissed."""
    failed = Signal(object)
    """Carries an `AskwellError`, to be shown there with the way out."""
    crashed = Signal(object)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.jobs = Jobs(self)

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        title: str = "",
        key: str = "",
        lane: str = "",
        failed: Callable[[AskwellError], object] | None = None,
        pausable: bool = False,
    ) -> Job:
        """Call `work(progress)` off the UI thread, then `done(result)` on it.

        A job with a `title` is shown in the status bar, with its progress and a way to stop it. A job cancels earlier
        ones with its `key`. Jobs of one `lane` run in order. An `AskwellError` goes to `failed`, or else to the banner.
        Work that is `pausable` must keep what it has finished: a pause stops it, and resuming calls it again.
        """
        job = Job(title, key, pausable)
        self.jobs.start(job, work, done, lambda error: self._report(error, failed), lane)
        return job

    def edit(self, change: Callable[[], Result], done: Callable[[Result], object] | None = None) -> None:
        """Save a change to the labels. Changes are made in order, and all of them, even if the window closes."""

        def saved(result: Result) -> None:
            if done:
                done(result)
            self.labels_changed.emit()

        self.jobs.start(Job(), lambda _: change(), saved, self._report, EDITS)

    def _report(self, error: Exception, failed: Callable[[AskwellError], object] | None = None) -> None:
        if isinstance(error, OSError):  # A full disk or a locked file is no bug, and its message says what to do.
            error = AskwellError(f"That could not be done: {error}.")
        if not isinstance(error, AskwellError):
            log.error("A background job failed", exc_info=error)
            self.crashed.emit(error)
        elif failed:
            failed(error)
        else:
            log.warning("%s", error)
            self.failed.emit(error)
