"""What is going on: the status bar's line about background work, and the banner for what went wrong."""

import math
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from askwell_desktop.jobs import Job
from askwell_desktop.session import Session
from askwell_desktop.widgets.basics import Button, Label, Panel, column, row

REFRESH_MS = 200
MESSAGE_MS = 6000
QUIET_SECONDS = 0.3
"""A job that ends sooner is never shown, so nothing flickers."""
BAR_STEPS = 1000


def describe(job: Job) -> str:
    activity, done, total = job.state
    parts = [activity or job.title]
    if total:
        parts.append(f"{100 * done // total}%")
    if (seconds := job.seconds_left) is not None:
        parts.append(f"{math.ceil(seconds / 5) * 5} s left" if seconds < 55 else f"{math.ceil(seconds / 60)} min left")
    return " · ".join(parts)


class ActivityBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = session.jobs
        self._shown: Job | None = None
        self.text = Label(role="small")
        self.stop = Button("", self._stop, "quiet", icon="close", tip="Stop this work (Ctrl+.)")
        self.stop.setStyleSheet("padding: 0 3px")
        self._bar = QProgressBar(accessibleName="Progress of background work")
        self._bar.setFixedWidth(130)
        self._work = Panel(row(self.text, self._bar, self.stop, spacing=10, margins=(0, 0, 6, 0)))
        self.addPermanentWidget(self._work)
        self.setMinimumHeight(self.sizeHint().height())
        self._work.hide()
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        session.jobs.changed.connect(self._refresh)
        session.notified.connect(lambda text: self.showMessage(f"  {text}", MESSAGE_MS))

    def _refresh(self) -> None:
        titled = [job for job in self._jobs.active if job.title and not job.cancelled]
        if not titled:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        running = [job for job in titled if job.started and time.monotonic() - job.started > QUIET_SECONDS]
        # The newest is what the person is waiting for, unless only an older one can say how far along it is.
        self._shown = job = max(reversed(running), key=lambda job: bool(job.state[2]), default=None)
        self._work.setVisible(job is not None)
        if job:
            _, done, total = job.state
            self.text.setText(describe(job) + (f"  (and {len(running) - 1} more)" if len(running) > 1 else ""))
            self._bar.setMaximum(BAR_STEPS if total else 0)
            self._bar.setValue(BAR_STEPS * done // total if total else 0)

    def _stop(self) -> None:
        if self._shown:
            self._shown.cancel()
            self.showMessage(f"  Stopped: {self._shown.title}", MESSAGE_MS)
            self._refresh()


class Banner(Panel):
    def __init__(self) -> None:
        self.message = Label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = Button("Dismiss", lambda: self.hide(), "quiet")
        notice = Panel(row(self.message, dismiss, margins=(14, 6, 6, 6), grow=self.message), "warning")
        super().__init__(column(notice, margins=(20, 12, 20, 0)))
        self.hide()

    def say(self, message: str) -> None:
        self.message.setText(message)
        self.show()
