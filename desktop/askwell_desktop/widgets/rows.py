"""A read-only table over a list, of any length."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from askwell_desktop.widgets.basics import configured

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
COLUMN_CHARACTERS = 19
DISPLAY = Qt.ItemDataRole.DisplayRole


class RowsModel(QAbstractTableModel, Generic[Row]):
    def __init__(self, columns: Mapping[str, Callable[[Row], str]]) -> None:
        """`columns` gives each title the way to write a row's cell."""
        super().__init__()
        self.rows: Sequence[Row] = ()
        self._titles, self._cells = list(columns), list(columns.values())

    def show(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return self._titles[section] if role == DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        return self._cells[index.column()](self.rows[index.row()]) if role == DISPLAY else None


def rows_view(model: QAbstractTableModel, name: str) -> QTableView:
    """The first column takes the room left over."""
    table = configured(QTableView(), accessibleName=name, showGrid=False, wordWrap=False, tabKeyNavigation=False)
    table.setModel(model)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setHighlightSections(False)
    header.setDefaultSectionSize(table.fontMetrics().horizontalAdvance("n") * COLUMN_CHARACTERS)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table
