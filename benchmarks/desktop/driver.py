"""The real window, driven from a script."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from askwell import sample
from askwell.language.models import downloads
from askwell_desktop import preferences, theme
from askwell_desktop.shell.application import Desktop


class WindowDriver:
    """A window with settings of its own. A `project` that does not exist yet is filled with the sample."""

    def __init__(self, project: Path | None = None, size: tuple[int, int] = (1280, 720), settled: bool = True) -> None:
        self._home = tempfile.TemporaryDirectory()
        os.environ |= {"ASKWELL_MODELS": str(downloads.models_folder()), "XDG_DATA_HOME": self._home.name}
        self.application = QApplication.instance() or QApplication([])
        self.desktop = Desktop()
        project = project or preferences.sample_project()
        self.window = self.desktop.open(project, [] if project.exists() else [sample.FOLDER])
        self.window.resize(*size)
        self.window.activateWindow()
        if settled:
            self.settle()

    def __enter__(self) -> "WindowDriver":
        return self

    def __exit__(self, *_: object) -> None:
        self.window.close()
        self.window.closing.join()
        self._home.cleanup()

    def settle(self) -> None:
        wait(100)
        while not self.window.session.is_idle:
            wait(50)
        wait(100)

    def shoot(self, stem: Path, appearances: tuple[str, ...] = ("light", "dark")) -> None:
        """Writes STEM-light.png and STEM-dark.png."""
        stem.parent.mkdir(parents=True, exist_ok=True)
        for appearance in appearances:
            if appearance != theme.appearance():
                theme.set_appearance(appearance)
            self.settle()
            self.window.statusBar().clearMessage()
            self.window.grab().save(f"{stem}-{appearance}.png")


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
