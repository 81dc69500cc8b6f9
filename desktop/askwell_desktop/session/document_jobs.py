"""Keeps a project's documents up to date in the background: read, indexed, annotated, with the models loaded."""

import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from askwell.documents.ingest.intake import AddReport
from askwell.errors import AskwellError
from askwell.language.models import downloads
from askwell.progress import Progress
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.session.jobs import Job

if TYPE_CHECKING:
    from askwell_desktop.session.session import Session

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
    removed = Signal(object)
    """Carries the names that were taken out."""
    ready = Signal()
    """The models are loaded, if there are documents to use them on."""

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.session, self.project = session, session.project
        self.watch = QTimer(self, interval=RESCAN_MS)
        self.watch.timeout.connect(self.rescan)
        self.watch.timeout.connect(lambda: session.run(lambda _: self.project.backups.take_if_due(), key="backup"))
        self._warm: set[bool] = set()
        """Whether it is with the reader, without, or both that the models have been loaded."""
        self._intake: Job | None = None
        self._missing: tuple[str, ...] = ()

    @property
    def is_annotating(self) -> bool:
        return self.session.jobs.is_running(ANNOTATING)

    def start(self) -> None:
        self.watch.start()
        self.rescan()
        self.get_ready()

    def add(self, paths: Sequence[Path], passwords: Mapping[str, str] | None = None) -> None:
        def added(report: AddReport) -> None:
            self.reported.emit(report)
            if report.locked:
                self.passwords_needed.emit(report.locked)

        self.session.jobs.resume()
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
            self.session.jobs.resume()
        if asked or last is None or not (last.cancelled or last in self.session.jobs.active):
            self._take_in(self.project.rescan, "Looking for changed files", tell_news)

    def relocate(self, old: str, new: Path) -> None:
        self.session.jobs.resume()
        self._take_in(
            partial(self.project.relocate, old, new), "Following the folder", self.reported.emit, pausable=False
        )

    def remove(self, names: Sequence[str]) -> None:
        def removed(count: int) -> None:
            self.session.documents_changed.emit()
            self.session.notified.emit(f"Removed {counted(count, 'document')}")
            self.session.mining.follow()
            self.removed.emit(names)

        self.session.mining.stop()  # Wiping their names waits for mining.
        self.session.jobs.resume()  # Or a paused intake would bring these back when it carried on.
        self.session.run(partial(self.project.remove, names), removed, title="Removing documents", lane="documents")

    def annotate(self) -> None:
        self.session.run(
            self.project.annotate,
            lambda _: self.session.mining.follow(),
            title="Annotating",
            key=ANNOTATING,
            lane="models",
            pausable=True,
        )

    def get_ready(self) -> None:
        """Nothing is downloaded or loaded until there is something to use it on."""
        reader = preferences.uses_reader()

        def load(progress: Progress) -> None:
            if reader not in self._warm and len(self.project.library):
                self.project.warm_up(progress, reader=reader)
                gc.freeze()  # Or every full collection would walk the models' objects while the window waits.
                self._warm.add(reader)

        def loaded(_: None) -> None:
            if self._warm:
                self.annotate()
            self.ready.emit()

        def failed(error: AskwellError) -> None:
            self.session.failed.emit(error)
            if downloads.is_fetched("spacy"):
                self.annotate()

        if reader not in self._warm:
            self.session.jobs.cancel(ANNOTATING)  # It could keep the lane for hours, and `loaded` takes it up again.
        self.session.run(load, loaded, title="Getting ready", lane="models", failed=failed, pausable=True)

    def _take_in(
        self,
        work: Callable[[Progress], AddReport],
        title: str,
        done: Callable[[AddReport], object],
        *,
        pausable: bool = True,
    ) -> None:
        library, changed = self.project.library, False

        def take_in(progress: Progress) -> AddReport:
            nonlocal changed
            before = library.revision
            try:
                return work(progress)
            finally:  # Stopping or pausing halfway keeps what went in.
                if library.revision != before:
                    changed = True
                    self.session.jobs.post(self.session.documents_changed.emit)

        def taken(report: AddReport) -> None:
            done(report)
            if changed:
                self.get_ready()

        self._intake = self.session.run(take_in, taken, title=title, lane="documents", pausable=pausable)
