"""Starts Qt, keeps one project's window open, and turns a crash into a message."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from askwell.errors import AskwellError
from askwell.project import Project, default_path
from askwell_desktop import dialogs, icons, preferences, theme
from askwell_desktop.session import Session
from askwell_desktop.window import Window

LOG_BYTES = 1_000_000
SECONDS_TO_QUIT = 8
"""How long a job that does not report progress, such as a stalled download, may keep the process alive."""

log = logging.getLogger(__name__)


class Desktop(QObject):
    """Opening another project replaces the window."""

    def __init__(self) -> None:
        super().__init__()
        self.window: Window | None = None
        QApplication.setApplicationName("Askwell")
        QApplication.setDesktopFileName("askwell")
        QApplication.setStyle("Fusion")
        QApplication.setWindowIcon(icons.application_icon())
        theme.apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def open(self, path: Path | None, adding: Sequence[Path] = ()) -> Window | None:
        """Show a project, or else the default one. If it cannot be opened, say why and leave all as it was."""
        old = self.window
        if old and not old.closing and old.session.project.path.resolve() == (path or default_path()).resolve():
            if adding:
                old.session.add_documents(adding)
            return old
        try:
            project = Project(path)
        except AskwellError as error:
            dialogs.tell(old, "The project could not be opened", str(error))
            return None
        if old:
            old.remember_layout()
        self.window = Window(Session(project))
        self.window.project_requested.connect(self.open)
        self.window.show()
        if adding:
            self.window.session.add_documents(adding)
        if old:
            old.close()
            old.deleteLater()
        return self.window

    def report_crash(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error", exc_info=(kind, error, trace))
        if self.window and threading.current_thread() is threading.main_thread():
            self.window.session.crashed.emit(error)

    def _follow_system(self) -> None:
        theme.apply()


class _Application(QApplication):
    desktop: Desktop

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file().endswith(".askwell"):  # A double-click on macOS.
            self.desktop.open(Path(event.file()))
        return super().event(event)


def run(project: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print(
            "askwell: there is no display to open the window on. `askwell --help` lists the commands.", file=sys.stderr
        )
        return 1
    _start_log()
    favour_the_ui_thread()
    application = _Application(sys.argv[:1])
    application.desktop = desktop = Desktop()
    sys.excepthook = desktop.report_crash
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    heartbeat = QTimer(interval=250)  # Python handles signals only while it is running some of its own code.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    if not desktop.open(project):
        return 1
    status = application.exec()
    deadline = threading.Timer(SECONDS_TO_QUIT, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    return status


def favour_the_ui_thread() -> None:
    """It waits this long for the interpreter at every call back into Python, which is many times a frame."""
    sys.setswitchinterval(0.0005)


def _start_log() -> None:
    try:
        preferences.log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(preferences.log_file(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:  # A read-only home is no reason not to start; errors then go to standard error.
        return
    logging.basicConfig(handlers=[handler], level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.captureWarnings(True)
