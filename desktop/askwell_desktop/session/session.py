"""An open project as the pages see it: background work on it, and word of what changed."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from askwell.errors import AskwellError
from askwell.labels.training.versions import Version
from askwell.progress import Progress
from askwell.project import Project, default_path
from askwell_desktop import preferences
from askwell_desktop.session.document_jobs import DocumentJobs
from askwell_desktop.session.jobs import EDITS, Job, Jobs
from askwell_desktop.session.mining_jobs import MiningJobs

RETRAIN_DELAY_MS = 30
"""A run of corrections is learned from once, when it pauses."""

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Session(QObject):
    documents_changed = Signal()
    labels_changed = Signal()
    models_changed = Signal()
    rewritten = Signal()
    """An undo, a redo, a restoration or an erasure may have changed anything that a person said."""
    history_cleared = Signal()
    moved = Signal()
    """The project's file was renamed or moved."""
    notified = Signal(str)
    """Emit it to say something briefly in the status bar."""
    warned = Signal(str)
    """Emit it to show a message above the page until it is dismissed."""
    failed = Signal(object)
    """Carries an `AskwellError`, to be shown there with the way out."""
    crashed = Signal(object)
    question_requested = Signal(str)
    """A page emits it to have a question put on the Ask page."""
    files_requested = Signal()
    folder_requested = Signal()
    sample_requested = Signal()
    """A page emits these three for what the File menu does."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self._path = project.path
        self.is_sample = project.path == preferences.sample_project()
        self.jobs = Jobs(self)
        self.documents, self.mining = DocumentJobs(self), MiningJobs(self)
        self._revisions: tuple[int, int] | None = None
        self._training: Job | None = None
        self._version: Version | None = None
        self._retraining = QTimer(self, singleShot=True, interval=RETRAIN_DELAY_MS)
        self._retraining.timeout.connect(self.retrain)
        self.labels_changed.connect(self._retraining.start)
        self.jobs.changed.connect(self._notice_move)
        self.documents.ready.connect(self._take_up_training)

    @property
    def name(self) -> str:
        return "My documents" if self.project.path == default_path() else self.project.path.stem

    @property
    def is_idle(self) -> bool:
        """Whether it has started, and has no work under way or about to begin."""
        waiting = self._retraining.isActive() or self.mining.pause.isActive()
        return self.documents.watch.isActive() and not self.jobs.active and not waiting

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

    def rewrite(self, change: Callable[[], Result], told: Callable[[Result], str]) -> None:
        """An `edit` that may reach the graph too. `told` words its result for the status bar."""

        def done(result: Result) -> None:
            self.notified.emit(told(result))
            self.rewritten.emit()
            self.mining.follow()

        self.edit(change, done)

    def undo(self) -> None:
        self.rewrite(self.project.labels.undo, lambda step: f"Undone: {step}" if step else "Nothing to undo")

    def redo(self) -> None:
        self.rewrite(self.project.labels.redo, lambda step: f"Redone: {step}" if step else "Nothing to redo")

    def retrain(self) -> None:
        """A training under way is left to finish, or steady labelling would never see one through."""
        self._retraining.stop()
        if self._training is None or self._training.started or self._training.cancelled:
            self._training = self.run(self.project.train, self._trained, title="Learning", lane="train")

    def _notice_move(self) -> None:
        if self._path != self.project.path:
            self._path = self.project.path
            self.moved.emit()

    def _trained(self, version: Version) -> None:
        if version != self._version:
            self._version = version
            self.models_changed.emit()

    def _take_up_training(self) -> None:
        def take_up(taught: int) -> None:
            if taught and self._training is None:
                self.run(self.project.models.warm_up, title="Going over your labels", lane="lessons", pausable=True)
                self.retrain()

        self.run(lambda _: self.project.labels.journal.revision, take_up)

    def look_for_changes(self, *, announce: bool) -> None:
        """Look on leaving the window and again on coming back, to `announce` what the command line did between."""

        def compare(revisions: tuple[int, int]) -> None:
            before, self._revisions = self._revisions or revisions, revisions
            for signal, old, new in zip((self.documents_changed, self.labels_changed), before, revisions, strict=True):
                if announce and old != new:
                    signal.emit()

        self.run(lambda _: (self.project.library.revision, self.project.labels.journal.revision), compare)
        if announce and self.documents.watch.isActive():
            self.documents.rescan()

    def close(self) -> threading.Thread:
        """Stop the background work. The thread returned ends when all is saved and the project is closed."""
        for timer in (self._retraining, self.documents.watch, self.mining.pause):
            timer.stop()
        return self.jobs.stop(self.project.close)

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
