"""Keeps the graph in step with the documents and with a person's verdicts, in the background."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from askwell_desktop.session.jobs import Job
from askwell_desktop.session.runner import Runner

_TITLE = "Mining facts"
PAUSE_MS = 3000
"""A run of verdicts is learned from once, when it pauses."""


class MiningJobs(QObject):
    mined = Signal()
    is_automatic = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner = runner
        self._job: Job | None = None
        self.pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.pause.timeout.connect(self.start)

    @property
    def is_running(self) -> bool:
        return self._job in self._runner.jobs.active and not self._job.cancelled

    def follow(self) -> None:
        """Call it when the documents have changed and are annotated."""
        if self.is_automatic:
            self.start()

    def start(self) -> None:
        """A run under way is left to finish, and one more follows it."""
        self.pause.stop()
        if self._job is None or self._job.started or self._job.cancelled:
            self._job = self._runner.run(
                self._runner.project.keep_mined, lambda _: self.mined.emit(), title=_TITLE, lane="mining", pausable=True
            )

    def stop(self) -> None:
        self.pause.stop()
        for job in self._runner.jobs.active:
            if job.title == _TITLE:
                job.cancel()

    def edit(self, change: Callable[[], object], done: Callable[[], object] | None = None) -> None:
        """Save a change to the graph, even if the window closes, and learn from it soon."""

        def saved(_: object) -> None:
            self.pause.start()
            if done:
                done()

        self._runner.edit(change, saved)
