"""What the window remembers between runs, and where it keeps its own files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtWidgets import QSplitter

from askwell.project import default_path

RECENT_PROJECTS = 8


def data_folder() -> Path:
    return default_path().parent


def log_file() -> Path:
    return data_folder() / "askwell.log"


def sample_project() -> Path:
    return data_folder() / "Sample.askwell"


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def text(key: str, default: str = "") -> str:
    return str(settings().value(key, default))


def flag(key: str, default: bool) -> bool:
    return bool(settings().value(key, default, bool))


def state(key: str) -> QByteArray:
    saved = settings().value(key)
    return saved if isinstance(saved, QByteArray) else QByteArray()


def save(key: str, value: object) -> None:
    settings().setValue(key, value)


def uses_reader() -> bool:
    return flag("reader", True)


def exports_full_paths() -> bool:
    return flag("full paths", False)


def remember_sizes(splitter: QSplitter, key: str) -> None:
    splitter.restoreState(state(key))
    at_rest = QTimer(splitter, singleShot=True, interval=300)  # Each save waits for the disk.
    at_rest.timeout.connect(lambda: save(key, splitter.saveState()))
    splitter.splitterMoved.connect(lambda: at_rest.start())


def recent_projects() -> list[Path]:
    """Newest first."""
    return [Path(path) for path in text("recent").split("\n") if path]


def note_project(path: Path) -> None:
    recent = dict.fromkeys([path.absolute(), *recent_projects()])
    save("recent", "\n".join(map(str, list(recent)[:RECENT_PROJECTS])))
