"""An open project as the pages see it: background work on it, and word of what changed."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from askwell.labels import Version
from askwell.project import Project, default_path
from askwell_desktop import preferences
from askwell_desktop.session.document_jobs import DocumentJobs
from askwell_desktop.session.jobs import Job
from askwell_desktop.session.mining_jobs import MiningJobs
from askwell_desktop.session.runner import Result, Runner
from askwell_desktop.session.sheet_jobs import SheetJobs

RETRAIN_DELAY_MS = 30
"""A run of corrections is learned from once, when it pauses."""


class Session(Runner):
    models_changed = Signal()
    rewritten = Signal()
    """An undo, a redo, a restoration or an erasure may have changed anything that a person said."""
    history_cleared = Signal()
    moved = Signal()
    """The project's file was renamed or moved."""
    question_requested = Signal(str)
    """A page emits it to have a question put on the Ask page."""
    sheet_requested = Signal(str, object)
    """Likewise, to have a new sheet begun with a question and the places to look in."""
    project_requested = Signal(object, object)
    """The project to show instead (None for the default one), and the files to add to it."""
    files_requested = Signal()
    folder_requested = Signal()
    sample_requested = Signal()
    """A page emits these three for what the File menu does."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._path = project.path
        self.is_sample = project.path == preferences.sample_project()
        self.mining = MiningJobs(self)
        self.documents = DocumentJobs(self, self.mining)
        self.sheets = SheetJobs(self)
        self._revisions: tuple[int, int] | None = None
        self._training: Job | None = None
        self._version: Version | None = None
        self._retraining = QTimer(self, singleShot=True, interval=RETRAIN_DELAY_MS)
        self._retraining.timeout.connect(self.retrain)
        self.labels_changed.connect(self._retraining.start)
        self.jobs.changed.connect(self._notice_move)
        self.documents.ready.connect(self._take_up_training)
        for signal in (self.documents.ready, self.documents_changed, self.rewritten):
            signal.connect(self.sheets.fill)

    @property
    def name(self) -> str:
        return "My documents" if self.project.path == default_path() else self.project.path.stem

    @property
    def is_idle(self) -> bool:
        """Whether it has started, and has no work under way or about to begin."""
        waiting = self._retraining.isActive() or self.mining.pause.isActive()
        return self.documents.watch.isActive() and not self.jobs.active and not waiting

    def add_documents(self, paths: Sequence[Path]) -> None:
        """A person's own documents never go into the sample, but into their default project."""
        if paths and self.is_sample:
            self.project_requested.emit(None, paths)
        elif paths:
            self.documents.add(paths)

    def rewrite(self, change: Callable[[], Result], told: Callable[[Result], str]) -> None:
        """An `edit` that may reach the graph and tables' headers too. `told` words its result for the status bar."""

        def work() -> tuple[Result, bool]:
            before = self.project.revisions.documents
            return change(), self.project.revisions.documents != before

        def done(outcome: tuple[Result, bool]) -> None:
            result, changed_documents = outcome
            self.notified.emit(told(result))
            self.rewritten.emit()
            if changed_documents:
                self.documents_changed.emit()
                self.documents.annotate()  # Other headers give a table's rows another meaning.
            self.mining.follow()

        self.edit(work, done)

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
        def take_up(revision: int) -> None:
            if revision and self._training is None:
                self.run(self.project.models.warm_up, title="Going over your labels", lane="warm-up", pausable=True)
                self.retrain()

        self.run(lambda _: self.project.revisions.labels, take_up)

    def look_for_changes(self, *, announce: bool) -> None:
        """Look on leaving the window and again on coming back, to `announce` what the command line did between."""

        def compare(revisions: tuple[int, int]) -> None:
            before, self._revisions = self._revisions or revisions, revisions
            for signal, old, new in zip((self.documents_changed, self.labels_changed), before, revisions, strict=True):
                if announce and old != new:
                    signal.emit()

        self.run(lambda _: self.project.revisions, compare)
        if announce and self.documents.watch.isActive():
            self.documents.rescan()

    def close(self) -> threading.Thread:
        """Stop the background work. The thread returned ends when all is saved and the project is closed."""
        for timer in (self._retraining, self.documents.watch, self.mining.pause):
            timer.stop()
        return self.jobs.stop(self.project.close)
