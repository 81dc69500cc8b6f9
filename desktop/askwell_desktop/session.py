"""An open project as the pages see it: background work on it, and word of what changed."""

import gc
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from askwell.documents.intake import AddReport
from askwell.errors import AskwellError
from askwell.labels.versions import Version
from askwell.language import downloads
from askwell.progress import Progress
from askwell.project import Project, default_path
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.jobs import EDITS, Job, Jobs

ANNOTATING = "annotating"
"""The key of that job."""
RESCAN_MS = 60_000
RETRAIN_DELAY_MS = 30
"""A run of corrections is learned from once, when it pauses."""

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Session(QObject):
    documents_changed = Signal()
    documents_added = Signal(object)
    """Carries the `AddReport`."""
    labels_changed = Signal()
    models_changed = Signal()
    notified = Signal(str)
    """Emit it to say something briefly in the status bar."""
    warned = Signal(str)
    """Emit it to show a message above the page until it is dismissed."""
    crashed = Signal(object)
    files_requested = Signal()
    folder_requested = Signal()
    sample_requested = Signal()
    """A page emits these three for what the File menu does."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.name = "My documents" if project.path == default_path() else project.path.stem
        self.is_sample = project.path == preferences.sample_project()
        self.jobs = Jobs(self)
        self._warm = False
        self._revisions: tuple[int, int] | None = None
        self._intake: Job | None = None
        self._training: Job | None = None
        self._version: Version | None = None
        self._watch = QTimer(self, interval=RESCAN_MS)
        self._watch.timeout.connect(self.rescan)
        self._retraining = QTimer(self, singleShot=True, interval=RETRAIN_DELAY_MS)
        self._retraining.timeout.connect(self.retrain)
        self.labels_changed.connect(self._retraining.start)

    @property
    def is_idle(self) -> bool:
        """Whether it has started, and has no work under way or about to begin."""
        return self._watch.isActive() and not self.jobs.active and not self._retraining.isActive()

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        title: str = "",
        key: str = "",
        lane: str = "",
        failed: Callable[[AskwellError], object] | None = None,
    ) -> Job:
        """Call `work(progress)` off the UI thread, then `done(result)` on it.

        A job with a `title` is shown in the status bar, with its progress and a way to stop it. A job cancels earlier
        ones with its `key`. Jobs of one `lane` run in order. An `AskwellError` goes to `failed`, or else to the banner.
        """
        job = Job(title, key)
        self.jobs.start(job, work, done, lambda error: self._report(error, failed), lane)
        return job

    def edit(self, change: Callable[[], Result], done: Callable[[Result], object] | None = None) -> None:
        """Save a change to the labels. Changes are made in order, and all of them, even if the window closes."""

        def saved(result: Result) -> None:
            if done:
                done(result)
            self.labels_changed.emit()

        self.jobs.start(Job(), lambda _: change(), saved, self._report, EDITS)

    def undo(self) -> None:
        self.edit(
            self.project.labels.undo, lambda step: self.notified.emit(f"Undone: {step}" if step else "Nothing to undo")
        )

    def redo(self) -> None:
        self.edit(
            self.project.labels.redo, lambda step: self.notified.emit(f"Redone: {step}" if step else "Nothing to redo")
        )

    def start(self) -> None:
        """Take up the work that was left: changed files, loading the models, annotating and learning."""
        self._watch.start()
        self.rescan()
        self._get_ready()

    def add_documents(self, paths: Sequence[Path], passwords: Mapping[str, str] | None = None) -> None:
        self._take_in(
            lambda progress: self.project.add(paths, wait=False, passwords=passwords, progress=progress),
            "Adding documents",
            self.documents_added.emit,
        )

    def rescan(self, *, asked: bool = False) -> None:
        """Follow the watched folders. After the person stops an intake, it waits until they have `asked`."""

        def tell_news(report: AddReport) -> None:
            if asked or report.changed or report.problems:
                self.documents_added.emit(report)

        last = self._intake
        if asked or last is None or not (last.cancelled or last in self.jobs.active):
            self._take_in(self.project.rescan, "Looking for changed files", tell_news)

    def remove_documents(self, names: Sequence[str]) -> None:
        def removed(count: int) -> None:
            self.documents_changed.emit()
            self.notified.emit(f"Removed {counted(count, 'document')}")

        self.run(lambda _: self.project.remove(names), removed, title="Removing documents", lane="documents")

    def annotate(self) -> None:
        self.run(self.project.annotate, title="Annotating", key=ANNOTATING, lane="upkeep")

    def retrain(self) -> None:
        """A training under way is left to finish, or steady labelling would never see one through."""
        self._retraining.stop()
        if self._training is None or self._training.started or self._training.cancelled:
            self._training = self.run(self.project.train, self._trained, title="Learning", lane="train")

    def _trained(self, version: Version) -> None:
        if version != self._version:
            self._version = version
            self.models_changed.emit()

    def _take_in(self, work: Callable[[Progress], AddReport], title: str, done: Callable[[AddReport], object]) -> None:
        def take_in(progress: Progress) -> AddReport:
            before = self.project.library.revision
            try:
                return work(progress)
            finally:  # Stopping halfway keeps what went in.
                if self.project.library.revision != before:
                    self.jobs.post(self.documents_changed.emit)

        def taken(report: AddReport) -> None:
            done(report)
            if report.changed:
                self._get_ready()

        self._intake = self.run(take_in, taken, title=title, lane="documents")

    def _get_ready(self) -> None:
        """Nothing is downloaded or loaded until there is something to use it on."""
        reader = preferences.uses_reader()

        def load(progress: Progress) -> bool:
            if not self._warm and len(self.project.library):
                self.project.warm_up(progress, reader=reader)
                gc.freeze()  # Or every full collection would walk the models' objects while the window waits.
                self._warm = True
            return bool(self.project.labels.journal.revision)

        def loaded(taught: bool) -> None:
            if self._warm:
                self.annotate()
            if taught and self._training is None:
                self.run(self.project.models.warm_up, title="Going over your labels", lane="train")
                self.retrain()

        def failed(error: AskwellError) -> None:
            self.warned.emit(str(error))
            if downloads.is_fetched("spacy"):
                self.annotate()

        self.run(load, loaded, title="Getting ready", lane="upkeep", failed=failed)

    def look_for_changes(self, *, announce: bool) -> None:
        """Look on leaving the window and again on coming back, to `announce` what the command line did between."""

        def compare(revisions: tuple[int, int]) -> None:
            before, self._revisions = self._revisions or revisions, revisions
            for signal, old, new in zip((self.documents_changed, self.labels_changed), before, revisions, strict=True):
                if announce and old != new:
                    signal.emit()

        self.run(lambda _: (self.project.library.revision, self.project.labels.journal.revision), compare)
        if announce and self._watch.isActive():
            self.rescan()

    def close(self) -> threading.Thread:
        """Stop the background work. The thread returned ends when all is saved and the project is closed."""
        self._retraining.stop()
        self._watch.stop()
        return self.jobs.stop(self.project.close)

    def _report(self, error: Exception, failed: Callable[[AskwellError], object] | None = None) -> None:
        if not isinstance(error, AskwellError):
            log.error("A background job failed", exc_info=error)
            self.crashed.emit(error)
        elif failed:
            failed(error)
        else:
            log.warning("%s", error)
            self.warned.emit(str(error))
