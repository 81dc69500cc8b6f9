"""A table with the rows and cells that a query used marked. Only the rows in sight are ever read."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from askwell.answers import Computation
from askwell.documents import Cell, Table
from askwell.wording import one_line
from askwell_desktop import theme
from askwell_desktop.widgets.basics import add_action, configured, tooltip
from askwell_desktop.widgets.painting import draw_text
from askwell_desktop.widgets.rows import DISPLAY, NO_PARENT, Index

ROWS_MEASURED, COLUMNS_MEASURED, WIDEST_CHARACTERS = 20, 60, 30
PADDING = 8


class UsedRowsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: Table | None = None
        self.rows: Sequence[int] = ()
        """The table's own numbers for those that are listed."""
        self.used: Sequence[int] = ()
        self.used_cells: frozenset[tuple[int, int]] = frozenset()
        self.cells = lru_cache(256)(self._cells)

    def show(self, computation: Computation, *, only_used: bool) -> None:
        self.beginResetModel()
        self.table = table = computation.table.table
        self.used, self.used_cells = computation.rows, frozenset(computation.cells)
        self.rows = self.used if only_used and self.used else range(table.header_rows, len(table))
        self.cells.cache_clear()
        self.endResetModel()

    def is_used(self, line: int) -> bool:
        return bisect_left(self.used, self.rows[line]) < bisect_right(self.used, self.rows[line])

    def text(self, line: int, column: int) -> str:
        """A cell that is merged sideways is written once."""
        cell = self.cells(self.rows[line])[column]
        return cell.text if cell.column == column else ""

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return self.table.width if self.table and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if not self.table or role not in (DISPLAY, Qt.ItemDataRole.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            text = one_line(" ".join(cell.text for cell in self.table.column_headers(section)))
        else:
            text = f"{'✓  ' * self.is_used(section)}{self.rows[section] + 1}"
        return text if role == DISPLAY else tooltip(text)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return self.text(index.row(), index.column())
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(self.text(index.row(), index.column()))
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return "In a row that was used" if self.is_used(index.row()) else None
        return None

    def _cells(self, row: int) -> list[Cell]:
        assert self.table
        return self.table.cells(row)


class UsedRows(QTableView):
    opened = Signal(object)
    """Carries a `Cell`, to be shown in its document."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="The table, with the rows used ticked", wordWrap=False, tabKeyNavigation=False)
        self.setProperty("role", "bare")
        self.listed = UsedRowsModel()
        self.setModel(self.listed)
        self.setItemDelegate(_Marks(self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        middle = Qt.AlignmentFlag.AlignVCenter
        for header, side in ((self.horizontalHeader(), "AlignLeft"), (self.verticalHeader(), "AlignRight")):
            configured(header, sectionsClickable=False, defaultAlignment=Qt.AlignmentFlag[side] | middle)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setProperty("role", "numbers")
        self.doubleClicked.connect(self._open)
        key = partial(add_action, self, focused=True)
        key("Rows: the next one used", "N", partial(self.step, 1))
        key("Rows: the previous one used", "P", partial(self.step, -1))
        key("Rows: show the cell in its document", ["Return", "Enter"], self._open)

    def show_computation(self, computation: Computation, *, only_used: bool) -> None:
        """Scrolled to the first cell that was used."""
        is_new = computation.table.table is not self.listed.table
        widths = [] if is_new else list(map(self.columnWidth, range(self.listed.columnCount())))
        self.listed.show(computation, only_used=only_used)
        self._fit(widths)
        row, column = computation.cells[0] if computation.cells else (0, 0)
        self._go_to(row, column)

    def step(self, by: int) -> None:
        """To the next row that was used, round the end."""
        listed, index = self.listed, self.currentIndex()
        if used := listed.used:
            row = listed.rows[max(index.row(), 0)]
            place = bisect_right(used, row) if by > 0 else bisect_left(used, row) - 1
            self._go_to(used[place % len(used)], max(index.column(), 0))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model():
            self._fit([])

    def _go_to(self, row: int, column: int) -> None:
        index = self.listed.index(bisect_left(self.listed.rows, row), column)
        self.setCurrentIndex(index)
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self.horizontalScrollBar().setValue(0)  # The rows' names stay in sight if there is room for both.
        self.scrollTo(index)

    def _fit(self, widths: list[int]) -> None:
        """To rows from all over the table, unless it has `widths` already."""
        listed, metrics = self.listed, QFontMetrics(theme.font("body", QFont.Weight.DemiBold))
        self.verticalHeader().setDefaultSectionSize(metrics.height() + PADDING)
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance(f"✓  {len(listed.table or ())}") + 2 * PADDING)
        count = listed.rowCount()
        lines = [*range(min(count, ROWS_MEASURED)), *range(count - 1, ROWS_MEASURED - 1, -1 - count // ROWS_MEASURED)]
        for column in range(len(widths), min(listed.columnCount(), COLUMNS_MEASURED)):
            texts = [listed.text(line, column) for line in lines]
            texts.append(listed.headerData(column, Qt.Orientation.Horizontal))
            widths.append(max(metrics.horizontalAdvance(text[:WIDEST_CHARACTERS]) for text in texts) + 3 * PADDING)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def _open(self) -> None:
        if (index := self.currentIndex()).isValid():
            self.opened.emit(self.listed.cells(self.listed.rows[index.row()])[index.column()])


class _Marks(QStyledItemDelegate):
    """A row that was used is tinted, and the cell taken from it is bold on yellow."""

    def __init__(self, view: UsedRows) -> None:
        super().__init__(view)
        self._listed = view.listed

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        listed, colours, line = self._listed, theme.colours(), index.row()
        is_used, is_taken = listed.is_used(line), (listed.rows[line], index.column()) in listed.used_cells
        text = listed.text(line, index.column())[:200]
        painter.save()
        if is_used:
            painter.fillRect(option.rect, QColor(colours.answer_soft if is_taken else colours.context_soft))
        font = theme.font("body", QFont.Weight.DemiBold if is_taken else QFont.Weight.Normal)
        is_figure = any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
        side = Qt.AlignmentFlag.AlignRight if is_figure else Qt.AlignmentFlag.AlignLeft
        colour = colours.text if is_used or not listed.used else colours.muted
        box = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        draw_text(painter, box, text, font, colour, side | Qt.AlignmentFlag.AlignVCenter)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours.accent))
            painter.drawRect(QRectF(option.rect).adjusted(0, 0, -1, -1))
        painter.restore()
