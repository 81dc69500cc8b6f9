"""Keeps the graph in step with the documents and with a person's verdicts, in the background."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from askwell.progress import Progress
from askwell_desktop.session.jobs import Job

if TYPE_CHECKING:
    from askwell_desktop.session.session import Session

_TITLE = "Mining facts"
PAUSE_MS = 3000
"""A run of verdicts is learned from once, when it pauses."""


class MiningJobs(QObject):
    mined = Signal()
    is_automatic = True

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.session = session
        self._job: Job | None = None
        self.pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.pause.timeout.connect(self.start)

    @property
    def is_running(self) -> bool:
        return self._job in self.session.jobs.active and not self._job.cancelled

    def follow(self) -> None:
        """Call it when the documents have changed and are annotated."""
        if self.is_automatic:
            self.start()

    def start(self) -> None:
        """A run under way is left to finish, and one more follows it."""
        self.pause.stop()
        if self._job is None or self._job.started or self._job.cancelled:
            self._job = self.session.run(
                self._mine, lambda _: self.mined.emit(), title=_TITLE, lane="mining", pausable=True
            )

    def stop(self) -> None:
        self.pause.stop()
        for job in self.session.jobs.active:
            if job.title == _TITLE:
                job.cancel()

    def edit(self, change: Callable[[], object], done: Callable[[], object] | None = None) -> None:
        """Save a change to the graph, even if the window closes, and learn from it soon."""

        def saved(_: object) -> None:
            self.pause.start()
            if done:
                done()

        self.session.edit(change, saved)

    def _mine(self, progress: Progress) -> None:
        if self.session.project.annotations.enabled or not self.session.project.knowledge.is_empty:
            self.session.project.knowledge.mine(progress)
