"""The project's files as a table that can be narrowed and sorted."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from askwell.documents import FileState
from askwell_desktop import icons, theme
from askwell_desktop.widgets.basics import tooltip
from askwell_desktop.widgets.rows import DISPLAY, Index, RowsModel

NAME, FOLDER, STATE = range(3)


def needs_attention(file: FileState) -> bool:
    return not file.is_left_out and (file.state != "added" or bool(file.problem) or file.is_missing)


def state_of(file: FileState) -> str:
    if file.is_missing:
        return "Missing"
    if file.state == "added":
        return "Partly read" if file.problem else f"{file.documents:,} records" if file.documents > 1 else "Ready"
    return "Not yet read" if file.state == "waiting" else file.state.title()


COLUMNS: dict[str, Callable[[FileState], str]] = {
    "File": lambda file: PurePath(file.path).name,
    "Folder": lambda file: PurePath(file.path).parent.name,
    "State": state_of,
}
GROUPS: dict[str, Callable[[FileState], bool]] = {
    "All": lambda file: True,
    "Need attention": needs_attention,
    "Skipped": lambda file: file.is_left_out,
}


def arranged(files: Sequence[FileState], group: str, typed: str, column: int, descending: bool) -> list[FileState]:
    """With no column to sort by, the files that need attention come first."""
    kept = [file for file in files if GROUPS[group](file) and typed.casefold() in file.path.casefold()]
    if column < 0:
        return sorted(kept, key=lambda file: (not needs_attention(file), file.is_left_out, file.path.casefold()))
    cell = list(COLUMNS.values())[column]
    return sorted(kept, key=lambda file: cell(file).casefold(), reverse=descending)


class FilesModel(RowsModel[FileState]):
    def __init__(self) -> None:
        super().__init__(COLUMNS)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        file, column = self.rows[index.row()], index.column()
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(filter(None, [file.path, file.problem, file.note])))
        if role == Qt.ItemDataRole.ForegroundRole and column != NAME:
            return QColor(_look(file)[1] if column == STATE and needs_attention(file) else theme.colours().muted)
        if role == Qt.ItemDataRole.DecorationRole and column == STATE:
            return icons.icon(*_look(file))
        return super().data(index, role)


def _look(file: FileState) -> tuple[str, str]:
    colours = theme.colours()
    if needs_attention(file):
        return "warning", colours.bad if file.state == "failed" else colours.warning
    return ("info", colours.muted) if file.is_left_out or file.note else ("check", colours.good)
