"""A document's lines, one under another. A place in it is a line and an offset, so only those in sight are set."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from askwell.documents import Table
from askwell.spans import Span
from askwell_desktop.widgets.document.text.grid import Grid, GridRow
from askwell_desktop.widgets.document.text.paragraph import Paragraph, void_looks
from askwell_desktop.widgets.document.text.structure import Layer, Structure
from askwell_desktop.widgets.document.text.typeset import Look
from askwell_desktop.widgets.marks import CellMark, Mark

MARGIN = 14
LINES_KEPT = 300
MOST_STUCK = 0.45
"""Of the pane's height. Of a taller header only the last rows stay in sight."""

Line = Paragraph | GridRow


class Placed(NamedTuple):
    y: int
    line: Line


class Flow:
    """Points are the pane's, less the left margin."""

    def __init__(self, structure: Structure, marks: Sequence[Mark], cells: Sequence[CellMark], width: int) -> None:
        self.structure, self.width, self.height = structure, width, 0
        self.top = (0, -MARGIN)
        """The first line in sight, and how much of it lies above the pane."""
        self.grids: dict[int, Grid] = {}
        """Those that have been in sight, by the start of the table."""
        self._marks = Layer((mark.span, (order, mark.kind)) for order, mark in enumerate(marks))
        self._cells = {mark.cell.span.start: mark for mark in cells}
        self.line = lru_cache(LINES_KEPT)(self._set)

    @property
    def end(self) -> tuple[int, int]:
        """The furthest that `top` goes."""
        last = len(self.structure) - 1
        return self._normal(last, self.line(last).height + MARGIN - self.height)

    def resize(self, width: int) -> None:
        before, self.grids, self.width = self.grids, {}, width
        self.line.cache_clear()
        for start, grid in before.items():
            if grid.suits(width):
                self.grids[start] = grid
                grid.fit(width)
            elif grid.shift:
                self.grid(grid.table).scroll_to(grid.shift)

    def place_of(self, top: tuple[int, int]) -> int:
        """As a number of characters, for the scroll bar."""
        line = self.line(top[0])
        return line.span.start + (line.span.end - line.span.start + 1) * max(top[1], 0) // line.height

    def seek(self, place: int) -> None:
        line = self.line(number := self.structure.line_at(place))
        offset = (place - line.span.start) * line.height // (line.span.end - line.span.start + 1)
        self.move(number, offset if place else -MARGIN)

    def move(self, number: int, offset: int) -> None:
        self.top = min(self._normal(number, offset), self.end)

    def scroll(self, pixels: int) -> None:
        self.move(self.top[0], self.top[1] + pixels)

    def bring(self, position: int, y: int) -> None:
        """Scroll so that a character is in sight, `y` pixels from the top if no header is in the way."""
        line = self.line(number := self.structure.line_at(position))
        if isinstance(line, GridRow):
            line.grid.reveal(position)
            y = max(y, sum(row.height for row in self._header(line.grid) if row.number < line.number))
        self.move(number, round(line.caret(position).top()) - y)

    def in_sight(self) -> list[Placed]:
        (number, offset), placed = self.top, []
        y = -offset
        while y < self.height and number < len(self.structure):
            placed.append(Placed(y, self.line(number)))
            y, number = y + placed[-1].line.height, number + 1
        return placed

    def stuck(self) -> list[Placed]:
        """The header rows of a table that starts above the pane. The table's end pushes them out."""
        first = self.line(self.top[0])
        header = self._header(first.grid) if isinstance(first, GridRow) else []
        if not (header and isinstance(first, GridRow)) or (first.number, self.top[1]) <= (header[0].number, 0):
            return []
        ends = (y + line.height for y, line in self.in_sight() if line.span.end == first.grid.table.span.end)
        y, placed = min(next(ends, self.height) - sum(row.height for row in header), 0), []
        for row in header:
            placed.append(Placed(y, row))
            y += row.height
        return placed

    def position_at(self, point: QPointF, *, under_header: bool = False) -> int:
        stuck = [] if under_header else [one for one in self.stuck() if one.y <= point.y() < one.y + one.line.height]
        lines = stuck or self.in_sight() or [Placed(0, self.line(self.top[0]))]
        y, line = next((one for one in lines if point.y() < one.y + one.line.height), lines[-1])
        return line.position_at(point - QPointF(0, y))

    def caret(self, position: int) -> QRectF | None:
        """None unless it is in sight."""
        start, stuck = self.structure.line(self.structure.line_at(position)).start, self.stuck()
        for placed in (*stuck, *self.in_sight()):
            if placed.line.span.start == start:
                caret = placed.line.caret(position).translated(0, placed.y)
                cover = stuck[-1].y + stuck[-1].line.height if stuck and placed not in stuck else 0
                is_clear = cover <= caret.top() and caret.bottom() <= self.height
                return caret if is_clear and _is_within_sides(placed.line, position, caret.left()) else None
        return None

    def grid(self, table: Table) -> Grid:
        if table.span.start not in self.grids:
            self.grids[table.span.start] = Grid(self.structure.text, table, self._cell_looks, self._cells, self.width)
        return self.grids[table.span.start]

    def _set(self, number: int) -> Line:
        span = self.structure.line(number)
        if table := self.structure.document.table_at(span.start):
            return self.grid(table).row(table.row_at(span.start))
        return Paragraph(self.structure, span, self._marks_over(span), self.width)

    def _marks_over(self, span: Span) -> list[Look]:
        return [(over, kind) for over, (_, kind) in sorted(self._marks.over(span), key=lambda entry: entry[1])]

    def _cell_looks(self, span: Span) -> list[Look]:
        return [*self._marks_over(span), *void_looks(self.structure, span)]

    def _header(self, grid: Grid) -> list[GridRow]:
        rows, room = list[GridRow](), self.height * MOST_STUCK
        for number in reversed(range(grid.table.header_rows)):
            if (room := room - grid.row(number).height) < 0:
                break
            rows.insert(0, grid.row(number))
        return rows

    def _normal(self, number: int, offset: int) -> tuple[int, int]:
        while offset < 0 and number:
            number -= 1
            offset += self.line(number).height
        while number < len(self.structure) - 1 and offset >= self.line(number).height:
            offset -= self.line(number).height
            number += 1
        return number, max(offset, -MARGIN)


def _is_within_sides(line: Line, position: int, x: float) -> bool:
    if not isinstance(line, GridRow):
        return True
    grid = line.grid
    return x <= grid.room and (x >= grid.edges[grid.frozen] or grid.table.cell_at(position).column < grid.frozen)
