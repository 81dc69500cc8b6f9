"""Keeps a project's sheets filled in the background, whichever page is shown."""

import time

from PySide6.QtCore import QObject, Signal

from askwell.progress import Progress
from askwell_desktop import preferences
from askwell_desktop.session.runner import Runner

FILLING = "filling"
"""The key of that job."""
SECONDS_BETWEEN_NEWS = 0.5


class SheetJobs(QObject):
    advanced = Signal()
    """More rows have been read."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner = runner
        self.first = ""
        """The name of the sheet that is in sight."""

    @property
    def is_filling(self) -> bool:
        return self._runner.jobs.is_running(FILLING)

    def fill(self) -> None:
        first, reader, told_at = self.first, None if preferences.uses_reader() else False, 0.0

        def tell() -> None:
            nonlocal told_at
            if time.monotonic() - told_at > SECONDS_BETWEEN_NEWS:
                told_at = time.monotonic()
                self._runner.jobs.post(self.advanced.emit)

        def work(progress: Progress) -> None:
            try:
                self._runner.project.sheets.fill_all(first, reader=reader, on_row=tell, progress=progress)
            finally:
                if told_at:
                    self._runner.jobs.post(self.advanced.emit)

        self._runner.run(work, title="Filling the sheet", key=FILLING, lane=FILLING, pausable=True)
