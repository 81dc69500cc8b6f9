"""Messages and file choices. No message blocks: background work goes on reporting behind it."""

import re
import shutil
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLineEdit, QMessageBox, QWidget

from askwell.subprocess_env import outside_environment
from askwell_desktop import preferences
from askwell_desktop.widgets.basics import tooltip

PROJECT_FILES = "Askwell projects (*.askwell)"


def tell(parent: QWidget | None, title: str, text: str, details: str = "") -> QMessageBox:
    box = _message(parent, title, text)
    box.setDetailedText(details)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
    box.open() if parent else box.exec()
    return box


def confirm(
    parent: QWidget, title: str, text: str, verb: str, confirmed: Callable[[], object], *, is_final: bool = False
) -> None:
    """If it `is_final`, Enter keeps things as they are."""
    box = _message(parent, title, text)
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    if is_final:
        cancel.setText("Keep")
    go_ahead = box.addButton(
        verb, QMessageBox.ButtonRole.DestructiveRole if is_final else QMessageBox.ButtonRole.AcceptRole
    )
    go_ahead.setAutoDefault(not is_final)  # Else it takes Enter whenever it has the focus, as after a change of theme.
    box.finished.connect(lambda: box.clickedButton() is go_ahead and confirmed())
    box.setDefaultButton(cancel if is_final else go_ahead)
    box.open()


def ask_password(parent: QWidget, text: str, given: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Askwell")
    dialog.setLabelText(tooltip(text))
    dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
    dialog.setOkButtonText("Unlock")
    dialog.setCancelButtonText("Later")
    dialog.textValueSelected.connect(given)
    dialog.open()


def tell_of_crash(parent: QWidget | None, error: BaseException) -> QMessageBox:
    return tell(
        parent,
        "Something went wrong",
        "Askwell met a fault of its own and could not finish that. Your documents and saved labels are unharmed, "
        f"and you can carry on.\n\nThe details are in {preferences.log_file()}.",
        "".join(traceback.format_exception(error)),
    )


def files_to_open(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    """`kinds` is a filter such as "Tables (*.csv)"."""
    return [_noted(name) for name in QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0]]


def file_to_open(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0]
    return _noted(name) if name else None


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return _noted(name) if name else None


def file_to_save(parent: QWidget, title: str, suggested: str, kinds: str = "") -> Path | None:
    """A name typed without an ending gets that of the kind chosen, or else of `suggested`."""
    dialog = QFileDialog(parent, title, _last_folder(), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggested).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(re.sub(r".*?\*\.(\w+).*", r"\1", kind)))
    dialog.selectFile(suggested)
    return _noted(dialog.selectedFiles()[0]) if dialog.exec() else None


def new_project(parent: QWidget, suggested: str) -> Path | None:
    path = file_to_save(parent, "New project", f"{suggested}.askwell", PROJECT_FILES)
    if path and path.exists():
        tell(
            parent, f"{path.name} already exists", "Askwell never replaces a project. Open it, or choose another name."
        )
        return None
    return path


def open_outside(path: Path) -> bool:
    """Hand a file or folder to the program that the system has for it."""
    if not path.exists():
        return False
    if sys.platform == "linux" and getattr(sys, "frozen", False) and shutil.which("xdg-open"):
        subprocess.Popen(["xdg-open", path], env=outside_environment(), start_new_session=True)
        return True
    return QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _message(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("Askwell")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(title)
    box.setInformativeText(text)
    return box


def _last_folder() -> str:
    return preferences.text("folder", str(Path.home()))


def _noted(name: str) -> Path:
    preferences.save("folder", str(Path(name).parent))
    return Path(name)
