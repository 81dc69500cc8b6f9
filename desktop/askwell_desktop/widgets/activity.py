"""What is going on: the status bar's line about background work, and the banner for what went wrong."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from askwell_desktop.session.jobs import Job
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import Button, Panel, Text, column, configured, row, tooltip

REFRESH_MS = 200
MESSAGE_MS, MS_PER_CHARACTER = 6000, 80
QUIET_SECONDS = 0.3
"""A job that ends sooner is never shown, so nothing flickers."""
BAR_STEPS = 1000


class ActivityBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = session.jobs
        self._shown: Job | None = None
        self.text = Text(role="small")
        self.pause = Button("Pause", self.pause_or_resume, "status", tip="Ctrl+Shift+P")
        self.stop = Button("", self._stop, "status", icon="close", tip="Stop this work (Ctrl+.)")
        self._bar = configured(QProgressBar(), accessibleName="Progress of background work")
        self._bar.setFixedWidth(130)
        self._work = Panel(row(self.text, self._bar, self.stop, spacing=10))
        self.read_all = Button("Read all", self.show_in_full, "status", tip="Ctrl+Shift+I")
        controls = Panel(row(self.read_all, self._work, self.pause, spacing=4, margins=(0, 0, 6, 0)))
        # A message is cut off where these start, so they take no more room than they need.
        controls.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.addPermanentWidget(controls)
        self.message = ""
        """The last one, which can still be read after it has left the bar."""
        self._fading = QTimer(self, singleShot=True)
        self._fading.timeout.connect(self.clearMessage)
        self.messageChanged.connect(lambda shown: None if shown else self.read_all.hide())
        self.read_all.hide()
        self.setMinimumHeight(self.sizeHint().height())
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        self._refresh()
        session.jobs.changed.connect(self._refresh)
        session.notified.connect(self.say)

    def say(self, message: str) -> None:
        self.message = message
        self.setToolTip(tooltip(message))
        self._fading.start(max(MESSAGE_MS, MS_PER_CHARACTER * len(message)))
        self._fit_message()

    def show_in_full(self) -> None:
        dialogs.tell(self.window(), "The last status message", self.message or "There has been none yet.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.currentMessage():
            self._fit_message()

    def pause_or_resume(self) -> None:
        self._jobs.resume() if self._jobs.paused else self._jobs.pause()

    def _fit_message(self) -> None:
        line, metrics = "  " + " ".join(self.message.split()), self.fontMetrics()
        room = self.width() - sum(part.sizeHint().width() for part in (self._work, self.pause) if part.isVisible()) - 40
        is_cut = metrics.horizontalAdvance(line) > room
        self.read_all.setVisible(is_cut)
        room -= self.read_all.sizeHint().width()
        self.showMessage(metrics.elidedText(line, Qt.TextElideMode.ElideRight, max(room, 40)) if is_cut else line)

    def _refresh(self) -> None:
        paused = self._jobs.paused
        titled = [job for job in self._jobs.active if job.title and not job.cancelled and not (paused and job.pausable)]
        if not titled:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        running = [job for job in titled if job.started and time.monotonic() - job.started > QUIET_SECONDS]
        # The newest is what the person is waiting for, unless only an older one can say how far along it is.
        self._shown = job = max(reversed(running), key=lambda job: bool(job.pace.state[2]), default=None)
        self._work.setVisible(job is not None)
        self.pause.setText("Background work is paused · Resume" if paused else "Pause")
        self.pause.setVisible(paused or any(job.pausable for job in running))
        if job:
            _, done, total = job.pace.state
            self.text.setText(str(job.pace) + (f"  (and {len(running) - 1} more)" if len(running) > 1 else ""))
            self._bar.setMaximum(BAR_STEPS if total else 0)
            self._bar.setValue(BAR_STEPS * done // total if total else 0)
        if self.currentMessage():
            self._fit_message()

    def _stop(self) -> None:
        if self._shown:
            self._shown.cancel()
            self.say(f"Stopped: {self._shown.title}")
            self._refresh()


class Banner(Panel):
    def __init__(self) -> None:
        self.message = Text(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.way_out = Button("Show", self._take_way_out)
        self._action: Callable[[], object] | None = None
        dismiss = Button("Dismiss", lambda: self.hide(), "quiet")
        notice = Panel(row(self.message, self.way_out, dismiss, margins=(14, 6, 6, 6), grow=self.message), "warning")
        super().__init__(column(notice, margins=(20, 12, 20, 0)))
        self.hide()

    def say(self, message: str, verb: str = "", action: Callable[[], object] | None = None) -> None:
        """An `action` is offered on a button that reads `verb`."""
        self.message.setText(message)
        self._action = action
        self.way_out.setText(verb)
        self.way_out.setVisible(action is not None)
        self.show()

    def _take_way_out(self) -> None:
        self.hide()
        if self._action:
            self._action()
