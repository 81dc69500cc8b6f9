"""Keeps a project's documents up to date in the background: read, indexed, annotated, with the models loaded."""

import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from askwell.documents import AddReport
from askwell.errors import AskwellError
from askwell.language import fetch_all
from askwell.progress import Progress
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.session import download_jobs
from askwell_desktop.session.jobs import Job
from askwell_desktop.session.mining_jobs import MiningJobs
from askwell_desktop.session.runner import Runner

ANNOTATING = "annotating"
"""The key of that job."""
RESCAN_MS = 60_000


class DocumentJobs(QObject):
    reported = Signal(object)
    """Carries the `AddReport` of an intake that was asked for, or that has news."""
    passwords_needed = Signal(object)
    """Carries the paths of the locked files among those that the person has just added."""
    went_missing = Signal(str)
    """Carries a watched folder that was there at the last rescan, or of which nothing has been said yet."""
    not_found = Signal(str, object)
    """Carries a missing folder, and why the place that the person gave is not its new one."""
    removed = Signal(object)
    """Carries the names that were taken out."""
    ready = Signal()
    """The models that are here are loaded, if there are documents to use them on. It comes again with the rest."""

    def __init__(self, runner: Runner, mining: MiningJobs) -> None:
        super().__init__(runner)
        self._runner, self._mining, self.project = runner, mining, runner.project
        self.watch = QTimer(self, interval=RESCAN_MS)
        self.watch.timeout.connect(self.rescan)
        self.watch.timeout.connect(lambda: runner.run(lambda _: self.project.backups.take_if_due(), key="backup"))
        self._warm: set[bool] = set()
        """Whether it is with the reader, without, or both that the models have been loaded."""
        self._intake: Job | None = None
        self._missing: tuple[str, ...] = ()

    @property
    def is_annotating(self) -> bool:
        return self._runner.jobs.is_running(ANNOTATING)

    def start(self) -> None:
        self.watch.start()
        self.rescan()
        self.get_ready()

    def add(self, paths: Sequence[Path], passwords: Mapping[str, str] | None = None) -> None:
        def added(report: AddReport) -> None:
            self.reported.emit(report)
            if report.locked:
                self.passwords_needed.emit(report.locked)

        self._runner.jobs.resume()
        self._take_in(
            lambda progress: self.project.add(paths, wait=False, passwords=passwords, progress=progress),
            "Adding documents",
            added,
        )

    def rescan(self, *, asked: bool = False) -> None:
        """Follow the watched folders. After the person stops an intake, it waits until they have `asked`."""

        def tell_news(report: AddReport) -> None:
            before, self._missing = self._missing, report.missing
            if asked or report.changed or report.problems or before != report.missing:
                self.reported.emit(report)
            for folder in [folder for folder in report.missing if asked or folder not in before][:1]:
                self.went_missing.emit(folder)

        last = self._intake
        if asked:
            self._runner.jobs.resume()
        if asked or last is None or not (last.cancelled or last in self._runner.jobs.active):
            self._take_in(self.project.rescan, "Looking for changed files", tell_news)

    def relocate(self, old: str, new: Path) -> None:
        self._runner.jobs.resume()
        work, failed = partial(self.project.relocate, old, new), partial(self.not_found.emit, old)
        self._take_in(work, "Following the folder", self.reported.emit, failed)

    def remove(self, names: Sequence[str]) -> None:
        def removed(count: int) -> None:
            self._runner.documents_changed.emit()
            self._runner.notified.emit(f"Removed {counted(count, 'document')}")
            self._mining.follow()
            self.removed.emit(names)

        self._mining.stop()  # Wiping their names waits for mining.
        self._runner.jobs.resume()  # Or a paused intake would bring these back when it carried on.
        self._runner.run(partial(self.project.remove, names), removed, title="Removing documents", lane="documents")

    def annotate(self) -> None:
        self._runner.run(
            self.project.annotate,
            lambda _: self._mining.follow(),
            title="Annotating",
            key=ANNOTATING,
            lane="models",
            pausable=True,
        )

    def get_ready(self) -> None:
        """Nothing is downloaded or loaded until there is something to use it on."""
        reader = preferences.uses_reader()

        def load(progress: Progress) -> bool:
            """Says whether more models are to follow."""
            if reader in self._warm or not self.project.count_documents():
                return False
            fetch_all(download_jobs.FIRST if reader else (), progress)
            with_reader = reader and self.project.has_reader
            if with_reader not in self._warm:
                self.project.warm_up(progress, reader=with_reader)
                gc.freeze()  # Or every full collection would walk the models' objects while the window waits.
                self._warm.add(with_reader)
            return with_reader != reader

        def loaded(lacks_models: bool) -> None:
            if self._warm:
                self.annotate()
            if lacks_models and preferences.uses_reader():
                download_jobs.fetch_later_models(self._runner, self.get_ready)
            self.ready.emit()

        def failed(error: AskwellError) -> None:
            self._runner.failed.emit(error)
            if self.project.can_annotate:
                self.annotate()

        if not reader:
            self._runner.jobs.cancel(download_jobs.KEY)
        if reader not in self._warm:
            self._runner.jobs.cancel(ANNOTATING)  # It could keep the lane for hours, and `loaded` takes it up again.
        self._runner.run(load, loaded, title="Getting ready", lane="models", failed=failed, pausable=True)

    def _take_in(
        self,
        work: Callable[[Progress], AddReport],
        title: str,
        done: Callable[[AddReport], object],
        failed: Callable[[AskwellError], object] | None = None,
    ) -> None:
        """Work with a `failed` of its own answers a question put to the person, and is not paused."""
        changed = False

        def take_in(progress: Progress) -> AddReport:
            nonlocal changed
            before = self.project.revisions.documents
            try:
                return work(progress)
            finally:  # Stopping or pausing halfway keeps what went in.
                if self.project.revisions.documents != before:
                    changed = True
                    self._runner.jobs.post(self._runner.documents_changed.emit)

        def taken(report: AddReport) -> None:
            done(report)
            if changed:
                self.get_ready()

        self._intake = self._runner.run(
            take_in, taken, title=title, lane="documents", failed=failed, pausable=not failed
        )
