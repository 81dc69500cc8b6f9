"""Starts Qt, keeps one project's window open, and turns a crash into a message."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from askwell.errors import AskwellError, ProjectDamaged
from askwell.project import Project, default_path
from askwell_desktop import icons, preferences, theme
from askwell_desktop.session.session import Session
from askwell_desktop.shell import log_file, single_instance
from askwell_desktop.shell.window import MainWindow
from askwell_desktop.widgets import dialogs, maintenance

SECONDS_TO_QUIT = 8
"""How long a job that does not report progress, such as a stalled download, may keep the process alive."""
NOT_OPENED = "The project could not be opened"

log = logging.getLogger(__name__)


class Desktop(QObject):
    """Opening another project replaces the window."""

    def __init__(self) -> None:
        super().__init__()
        self.window: MainWindow | None = None
        QApplication.setApplicationName("Askwell")
        QApplication.setDesktopFileName("askwell")
        QApplication.setStyle("Fusion")
        QApplication.setWindowIcon(icons.application_icon())
        theme.apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def open(self, path: Path | None, adding: Sequence[Path] = ()) -> MainWindow | None:
        """Show a project, or else the default one. Gives None if another process shows it, or it cannot be opened."""
        path, old = path or default_path(), self.window
        if old and not old.closing and old.session.project.path.resolve() == path.resolve():
            old.come_forward()
        elif not adding and single_instance.summon(path):
            return None
        else:
            try:
                self._show(Project(path))
            except AskwellError as error:
                self._refuse(path, error)
                return None
        if self.window and adding:
            self.window.session.documents.add(adding)
        return self.window

    def recover(self, damaged: Path) -> None:
        path = self.window and dialogs.new_project(self.window, f"{damaged.stem} recovered")
        if window := path and self.open(path):
            maintenance.recover(window.session, window, damaged)

    def report_crash(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error", exc_info=(kind, error, trace))
        if self.window:
            self.window.session.crashed.emit(error)
        else:
            dialogs.tell_of_crash(None, error)

    def _show(self, project: Project) -> None:
        old = self.window
        if old:
            old.remember_layout()
        self.window = MainWindow(Session(project))
        self.window.session.project_requested.connect(self.open)
        self.window.recovery_requested.connect(partial(self.recover, project.path))
        self.window.show()
        if old:
            old.close()
            old.deleteLater()

    def _refuse(self, path: Path, error: AskwellError) -> None:
        """At the start another project is opened behind the message, so that the File menu is there to go on with."""
        log.warning("%s", error)
        if self.window is None and path != preferences.sample_project():
            with suppress(AskwellError):
                self._show(Project(preferences.sample_project() if path == default_path() else None))
        if self.window and isinstance(error, ProjectDamaged):
            dialogs.confirm(self.window, NOT_OPENED, str(error), maintenance.RECOVER, partial(self.recover, path))
        else:
            dialogs.tell(self.window, NOT_OPENED, str(error))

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
    log_file.start()
    favour_the_ui_thread()
    application = _Application(sys.argv[:1])
    log_file.include_qt()
    application.desktop = desktop = Desktop()
    sys.excepthook = desktop.report_crash
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    heartbeat = QTimer(interval=250)  # Python handles signals only while it is running some of its own code.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    if single_instance.summon(project or default_path()):
        return 0
    desktop.open(project)
    if desktop.window is None:
        return 1
    status = application.exec()
    deadline = threading.Timer(SECONDS_TO_QUIT, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    return status


def favour_the_ui_thread() -> None:
    """It waits this long for the interpreter at every call back into Python, which is many times a frame."""
    sys.setswitchinterval(0.0005)
