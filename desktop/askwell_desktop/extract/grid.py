"""A sheet's cells. A sign and a tint show which are confirmed and which are in doubt."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from askwell.answers import Cell, Column, FilledSheet, Row
from askwell.safe_csv import inert
from askwell_desktop import theme
from askwell_desktop.widgets.basics import configured, tooltip
from askwell_desktop.widgets.painting import draw_box, draw_text, percent
from askwell_desktop.widgets.rows import DISPLAY, NO_PARENT, Index

NARROWEST, WIDEST, ROWS_MEASURED = 11, 26, 60
"""A column's width in characters, and how many rows decide it."""
Role = Qt.ItemDataRole


def state_of(cell: Cell) -> str:
    if cell.warning:
        return f"Confirmed. {cell.warning}"
    if cell.is_confirmed or cell.confidence is None:
        return "Confirmed" if cell.is_confirmed else "Not read yet"
    return f"{percent(cell.confidence)} sure" + ("" if cell.text else " it has none")


class SheetModel(QAbstractTableModel):
    """Its first column names the documents."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: tuple[Column, ...] = ()
        self.rows: list[Row] = []

    def cell(self, index: Index) -> Cell | None:
        return self.rows[index.row()].cells[index.column() - 1] if index.isValid() and index.column() else None

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 1 + len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and section <= len(self.columns):
            column = self.columns[section - 1] if section else Column("Document", "")
            return column.name if role == DISPLAY else tooltip(column.question) if role == Role.ToolTipRole else None
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row, cell = self.rows[index.row()], self.cell(index)
        if role == DISPLAY:
            return cell.text if cell else row.title
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            said = f"{cell.text or 'Empty'}\n{state_of(cell)}" if cell else row.document.name
            return tooltip(said) if role == Role.ToolTipRole else said
        return None


class SheetGrid(QTableView):
    moved = Signal()
    """Another cell is the current one."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The sheet")
        self.sheet = SheetModel()
        self.names = configured(QTableView(self), focusPolicy=Qt.FocusPolicy.NoFocus, autoScroll=False)
        """The first column again, which stays in sight over the others as they scroll."""
        self._sorted_by: tuple[int, bool] = 0, False
        self._is_fitted = False
        for view in (self, self.names):
            configured(view, showGrid=False, wordWrap=False, tabKeyNavigation=False)
            view.setModel(self.sheet)
            view.setItemDelegate(_CellPainter(self))
            view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
            view.verticalHeader().hide()
            header = configured(view.horizontalHeader(), highlightSections=False, stretchLastSection=True)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
            header.sectionPressed.disconnect()  # Or a click would select the column as well.
            header.sectionClicked.connect(self.sort)
        self._tie_names()
        self.selectionModel().currentChanged.connect(self.moved)

    @property
    def current(self) -> Cell | None:
        return self.sheet.cell(self.currentIndex())

    @property
    def current_row(self) -> Row | None:
        return self.sheet.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def selected(self) -> list[Cell]:
        """A document's name stands for its whole row."""
        places = self.selectedIndexes() or [self.currentIndex()]
        cells = [
            [one] if (one := self.sheet.cell(at)) else self.sheet.rows[at.row()].cells for at in places if at.isValid()
        ]
        return list({id(cell): cell for some in cells for cell in some}.values())

    def show_sheet(self, filled: FilledSheet) -> None:
        """Rows stay where they are until it is sorted again, so that a correction moves nothing under the reader."""
        columns = filled.sheet.columns
        is_same_sheet = [one.id for one in columns] == [one.id for one in self.sheet.columns]
        places = {row.document.name: place for place, row in enumerate(self.sheet.rows)} if is_same_sheet else {}
        rows = sorted(filled.rows, key=lambda row: places.get(row.document.name, len(places)))
        if is_same_sheet and [row.document.name for row in rows] == list(places):
            self.sheet.columns, self.sheet.rows = columns, rows
            self.sheet.dataChanged.emit(self.sheet.index(0, 0), self.sheet.index(len(rows) - 1, len(columns)))
            self.sheet.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns))
        else:
            self._replace(columns, rows)
        if not is_same_sheet:
            self._sorted_by, self._is_fitted = (0, False), False
            self.horizontalHeader().setSortIndicatorShown(False)
        if not self._is_fitted:
            self._fit()

    def sort(self, column: int) -> None:
        """Sorting by it again turns the order round. Empty cells come last either way."""
        descending = self._sorted_by == (column, False)
        self._sorted_by = column, descending
        if column:
            rows = sorted(self.sheet.rows, key=lambda row: row.cells[column - 1].order, reverse=descending)
            rows.sort(key=lambda row: row.cells[column - 1].order[0])
        else:
            rows = sorted(self.sheet.rows, key=lambda row: row.title.casefold(), reverse=descending)
        self._replace(self.sheet.columns, rows)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicator(column, Qt.SortOrder(int(descending)))

    def go_to(self, document: str, column: int) -> None:
        place = next((place for place, row in enumerate(self.sheet.rows) if row.document.name == document), 0)
        self.setCurrentIndex(self.sheet.index(place, min(column, len(self.sheet.columns))))

    def select_rows(self, documents: Collection[str], column: int) -> None:
        places = [place for place, row in enumerate(self.sheet.rows) if row.document.name in documents]
        selection = QItemSelection()
        for place in places:
            selection.select(self.sheet.index(place, 0), self.sheet.index(place, len(self.sheet.columns)))
        if places:
            self.setCurrentIndex(self.sheet.index(places[0], column))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def as_text(self) -> str:
        """The selection, as a spreadsheet takes it from the clipboard."""
        lines: dict[int, list[str]] = {}
        for index in sorted(self.selectedIndexes(), key=lambda index: (index.row(), index.column())):
            lines.setdefault(index.row(), []).append(inert(index.data()))
        return "\n".join(map("\t".join, lines.values()))

    def scrollTo(self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        super().scrollTo(index, hint)
        if index.column() > 0 and (covered := self.names.width() - self.visualRect(index).left()) > 0:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - covered)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        area = self.viewport().geometry().united(self.horizontalHeader().geometry())
        area.setWidth(min(self.columnWidth(0), area.width() // 2))
        self.names.setGeometry(area)
        self.names.setColumnWidth(0, area.width())

    def _tie_names(self) -> None:
        names, off = self.names, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        configured(names, horizontalScrollBarPolicy=off, verticalScrollBarPolicy=off).hide()
        names.setProperty("role", "frozen")
        names.setSelectionModel(self.selectionModel())
        names.verticalScrollBar().actionTriggered.connect(
            lambda: self.verticalScrollBar().setValue(names.verticalScrollBar().sliderPosition())
        )
        self.verticalScrollBar().valueChanged.connect(self._align_names)
        names.verticalScrollBar().rangeChanged.connect(self._align_names)
        self.horizontalScrollBar().valueChanged.connect(self._align_names)

    def _align_names(self) -> None:
        self.names.setVisible(self.horizontalScrollBar().value() > 0)
        self.names.verticalScrollBar().setValue(self.verticalScrollBar().value())

    def _replace(self, columns: tuple[Column, ...], rows: list[Row]) -> None:
        before, column = self.current_row, self.currentIndex().column()
        with QSignalBlocker(self):
            self.sheet.beginResetModel()
            self.sheet.columns, self.sheet.rows = columns, rows
            self.sheet.endResetModel()
            self.go_to(before.document.name if before else "", column if before else 1)

    def _fit(self) -> None:
        """Until the first rows have been read. After that the widths are the person's."""
        rows, letter = self.sheet.rows[:ROWS_MEASURED], self.fontMetrics().horizontalAdvance("n")
        self._is_fitted = bool(rows) and not any(cell.is_waiting for row in rows for cell in row.cells)
        for place, name in enumerate(["Document", *(column.name for column in self.sheet.columns)]):
            texts = [name, *(row.cells[place - 1].text if place else row.title for row in rows)]
            width = max(self.fontMetrics().horizontalAdvance(text[:WIDEST]) for text in texts) + 5 * letter
            self.setColumnWidth(place, min(max(width, NARROWEST * letter), WIDEST * letter))


class _CellPainter(QStyledItemDelegate):
    def __init__(self, grid: SheetGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, colours, box = self._grid.sheet.cell(index), theme.colours(), QRect(option.rect)
        mark = cell.mark if cell else ""
        tint = {"?": colours.warning_soft, "!": colours.bad_soft}.get(mark, "")
        tint = colours.accent_soft if option.state & QStyle.StateFlag.State_Selected else tint
        painter.save()
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(colours.hover))
        is_current = index == self._grid.currentIndex()
        if tint or is_current:
            outline = (colours.accent if self._grid.hasFocus() else colours.faint) if is_current else ""
            draw_box(painter, box.adjusted(1, 1, -1, -2), tint or colours.surface, outline, 4)
        area, right = box.adjusted(9, 0, -7, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        ink = {"✓": colours.good, "!": colours.bad}.get(mark, colours.warning)
        area.adjust(0, 0, -draw_text(painter, area, mark, theme.font(), ink, right) - 3, 0)
        words = index.data() or ("…" if cell and cell.is_waiting else "–")
        draw_text(painter, area, words, theme.font(), colours.text if cell and cell.text else colours.muted)
        painter.restore()
