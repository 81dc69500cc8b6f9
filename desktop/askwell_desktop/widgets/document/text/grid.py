"""A table as a grid. Its rows are set one at a time, and of those only the cells in sight."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QLinearGradient, QPainter

from askwell.documents import Cell, Table
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.document.text.columns import PADDING, Columns, Ruler
from askwell_desktop.widgets.document.text.typeset import Look, Typeset
from askwell_desktop.widgets.marks import CellMark
from askwell_desktop.widgets.painting import draw_cell_frame

ABOVE = 4
"""The padding over and under a cell's text."""
MOST_FROZEN = 0.5
"""Of the pane's width. Wider header columns scroll with the rest."""
MERGED_ROWS = 30
"""A merged cell's text and frame reach no further than this from the row being painted."""
ROWS_KEPT = 200
SHADE = 14


class Grid:
    def __init__(
        self,
        text: str,
        table: Table,
        looks: Callable[[Span], Sequence[Look]],
        marked: Mapping[int, CellMark],
        room: int,
    ) -> None:
        """`marked` is by the start of the cell."""
        self.text, self.table, self.looks, self.marked, self.room = text, table, looks, marked, room
        self.plain, self.bold = Ruler(theme.font()), Ruler(theme.font("body", QFont.Weight.Bold))
        columns = Columns(table, self.plain, self.bold, room)
        self.edges, self.hold_figures = columns.edges, columns.hold_figures
        self._narrowest = columns.narrowest
        self.overflow = 0
        self.frozen = 0
        """How many columns stay where they are."""
        self.shift = 0
        """How far the others are scrolled sideways."""
        self.fit(room)
        self.row = lru_cache(ROWS_KEPT)(lambda number: GridRow(self, number))

    def suits(self, room: int) -> bool:
        """Whether its rows would be set as they are in a pane of another width."""
        spans_pane = self.table.grid.merges or self.table.grid.sections
        return max(room, self.room) < self._narrowest and not spans_pane

    def fit(self, room: int) -> None:
        self.room, self.overflow = room, max(self.edges[-1] + 1 - room, 0)
        self.frozen = min(self.table.header_columns, bisect_right(self.edges, room * MOST_FROZEN) - 1)
        self.scroll_to(self.shift)

    def scroll_to(self, shift: float) -> None:
        self.shift = min(max(round(shift), 0), self.overflow)

    def reveal(self, position: int) -> None:
        """Scroll sideways until a character's cell is in sight."""
        cell = self.table.cell_at(position)
        if cell.column >= self.frozen:
            self.scroll_to(max(self.shift, self.edges[cell.column + cell.columns] + SHADE - self.room))
            self.scroll_to(min(self.shift, self.edges[cell.column] - self.edges[self.frozen]))

    def column_at(self, x: float) -> int:
        x += self.shift if x >= self.edges[self.frozen] else 0
        return min(max(bisect_right(self.edges, x) - 1, 0), len(self.edges) - 2)

    def sides(self, cell: Cell) -> tuple[int, int]:
        left, right = self.edges[cell.column], self.edges[cell.column + cell.columns]
        if cell.column >= self.frozen:
            return left - self.shift, right - self.shift
        return left, min(right, max(right - self.shift, self.edges[self.frozen]))


class GridRow:
    def __init__(self, grid: Grid, number: int) -> None:
        self.grid, self.number = grid, number
        self.span, self.kind = grid.table.row_span(number), grid.table.kind(number)
        self.cells = grid.table.cells(number)
        if self.kind == "section" and all(cell is self.cells[0] or not cell.text for cell in self.cells):
            self.cells = [replace(self.cells[0], columns=len(self.cells))] * len(self.cells)
        self.looks = grid.looks(self.span)
        self._set: dict[int, Typeset] = {}

    @cached_property
    def height(self) -> int:
        """A cell that is merged down takes its share from each of its rows."""
        tallest, edges = self.grid.plain.line_height + 2 * ABOVE, self.grid.edges
        ruler = self.grid.plain if self.kind == "data" and not self.looks else self.grid.bold
        for cell in self.cells:
            room = min(edges[cell.column + cell.columns] - edges[cell.column], self.grid.room) - 2 * PADDING
            if (self.grid.bold if cell.column < self.grid.table.header_columns else ruler).width(cell.text) > room:
                tallest = max(tallest, -(-(self.typeset(cell).height + 2 * ABOVE) // cell.rows))
        return tallest

    def typeset(self, cell: Cell) -> Typeset:
        grid = self.grid
        if cell.row != self.number:
            return grid.row(cell.row).typeset(cell)
        if cell.column not in self._set:
            font = theme.font("body", QFont.Weight.Normal if self.kind == "data" else QFont.Weight.DemiBold)
            font.setItalic(self.kind == "section")
            width = min(grid.edges[cell.column + cell.columns] - grid.edges[cell.column], grid.room) - 2 * PADDING
            looks = [look for look in self.looks if look[1] != "context"]  # That tints the whole cell.
            is_figure = cell.columns == 1 and grid.hold_figures[cell.column]
            self._set[cell.column] = Typeset(grid.text, cell.span, font, width, looks, right_aligned=is_figure)
        return self._set[cell.column]

    def paint(self, painter: QPainter, selection: Span) -> None:
        grid, colours = self.grid, theme.colours()
        fixed = grid.edges[grid.frozen]
        scrolling = range(max(grid.column_at(fixed), grid.frozen), grid.column_at(grid.room) + 1)
        for left, columns in ((fixed, scrolling), (0, range(grid.frozen))):
            painter.setClipRect(QRectF(left, 0, grid.room - left, self.height))
            for cell in dict.fromkeys(self.cells[column] for column in columns):
                self._paint_cell(painter, cell, selection)
        painter.setClipping(False)
        for edge, inward, hides in ((fixed, SHADE, grid.shift), (grid.room, -SHADE, grid.overflow - grid.shift)):
            if hides:
                shade, dark = QLinearGradient(edge, 0, edge + inward, 0), QColor(colours.muted)
                for stop, alpha in ((0, 70), (1, 0)):
                    dark.setAlpha(alpha)
                    shade.setColorAt(stop, dark)
                painter.fillRect(QRectF(edge, 0, inward, self.height).normalized(), shade)

    def position_at(self, point: QPointF) -> int:
        cell = self.cells[self.grid.column_at(point.x())]
        return self.typeset(cell).position_at(point - self._origin(cell))

    def caret(self, position: int) -> QRectF:
        cell = self.cells[min(self.grid.text.count("\t", self.span.start, position), len(self.cells) - 1)]
        return self.typeset(cell).caret(position).translated(self._origin(cell))

    def _heights(self, first: int, end: int) -> Iterator[int]:
        rows = range(max(first, self.number - MERGED_ROWS), min(end, self.number + MERGED_ROWS))
        return (self.grid.row(row).height for row in rows)

    def _box(self, cell: Cell) -> QRectF:
        left, right = self.grid.sides(cell)
        above = sum(self._heights(cell.row, self.number))
        return QRectF(left, -above, right - left, sum(self._heights(cell.row, cell.row + cell.rows)))

    def _origin(self, cell: Cell) -> QPointF:
        """The text of a cell that is merged across keeps to the part of it that is in sight."""
        box, grid = self._box(cell), self.grid
        x = box.left() + PADDING
        if cell.columns > 1:
            left = max(box.left(), grid.edges[grid.frozen] if cell.column >= grid.frozen else 0) + PADDING
            width = self.typeset(cell).width
            spare = max(min(box.right(), grid.room) - PADDING - left - width, 0)
            x = max(min(left + spare / 2 * (self.kind == "header"), box.right() - PADDING - width), x)
        return QPointF(x, box.top() + ABOVE)

    def _paint_cell(self, painter: QPainter, cell: Cell, selection: Span) -> None:
        box, colours, table = self._box(cell), theme.colours(), self.grid.table
        mark, rule = self.grid.marked.get(cell.span.start), QColor(colours.border)
        painter.fillRect(box, QColor(self._paper(cell, mark)))
        painter.setPen(rule)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        if self.kind == "total":
            painter.fillRect(QRectF(box.left(), box.top(), box.width() + 1, 1), QColor(colours.muted))
        if cell.row + cell.rows in (table.header_rows, len(table)):
            closing = QColor(colours.muted) if self.kind == "header" else rule
            painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width() + 1, 1), closing)
        if cell.column + cell.columns == table.header_columns:
            painter.fillRect(QRectF(box.right() - 1, box.top(), 1, box.height()), QColor(colours.faint))
        if cell.text:
            self.typeset(cell).draw(painter, self._origin(cell), colours.text, selection)
        if mark:
            draw_cell_frame(painter, box.adjusted(1, 1, -1, -1), colours, is_header=mark.is_header)

    def _paper(self, cell: Cell, mark: CellMark | None) -> str:
        colours = theme.colours()
        if mark:
            return colours.warning_soft
        if self.kind == "header":
            return colours.hover
        if any(kind == "context" and span.start <= cell.span.start <= span.end for span, kind in self.looks):
            return colours.context_soft
        is_label = self.kind == "section" or cell.column < self.grid.table.header_columns
        return colours.window if is_label else colours.surface
