"""A table of a stored document: its cells, the headers that each stands under, and their values."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Literal

from askwell.documents.tables.cells import Cell, spread_headings
from askwell.documents.tables.headers import ROWS_SAMPLED
from askwell.documents.tables.raw import Box, Place
from askwell.documents.tables.values import Notation, Value, shape_of, stated_unit, value_of
from askwell.language.text.dates import puts_day_first
from askwell.language.text.numbers import has_decimal_commas
from askwell.spans import Span

BOX_STEPS = 2000
"""A stored box is in whole steps of the page's width and height."""
_TOTAL = re.compile(
    r"(?:grand |sub-? ?|overall )?totals?\b(?! (?:number|count|of \w+s$))|.*\b(?:sub-?)?total:?$|sum:?$", re.I
)
_PER_SHARE = re.compile(r"\bper (?:\w+ )?(?:share|unit)\b|\bEPS\b", re.IGNORECASE)

RowKind = Literal["header", "section", "total", "data"]


@dataclass(frozen=True)
class Grid:
    """What is stored of a table. In its `span` of the text, tabs part the cells and line ends the rows."""

    span: Span
    header_rows: int = 0
    header_columns: int = 0
    caption: Span | None = None
    sections: tuple[int, ...] = ()
    merges: tuple[tuple[int, int, int, int], ...] = ()
    """A row and a column, and how many of each the cell there covers."""
    boxes: tuple[int, ...] = ()
    """For a printed table, four numbers for each place, row by row."""
    read_headers: tuple[int, int] | None = None
    """The header rows and columns that were found, if a person has corrected them."""


class Table:
    """Rows and columns count from 0, the headers among them."""

    def __init__(self, text: str, grid: Grid) -> None:
        self.grid, self.span, self._text = grid, grid.span, text
        self.header_rows, self.header_columns = grid.header_rows, grid.header_columns
        self.caption = grid.caption.of(text) if grid.caption else ""
        self.column_headers = cache(self._column_headers)
        self._notation = cache(self._column_notation)

    def __len__(self) -> int:
        return len(self._starts) - 1

    @cached_property
    def width(self) -> int:
        return len(self.row(0))

    @property
    def text(self) -> str:
        return self.span.of(self._text)

    @property
    def rows(self) -> list[list[str]]:
        """A merged cell's text stands in its first place only."""
        return [line.split("\t") for line in self.text.split("\n")]

    def row(self, row: int) -> list[str]:
        return self.row_span(row).of(self._text).split("\t")

    def row_span(self, row: int) -> Span:
        return Span(self._starts[row], self._starts[row + 1] - 1)

    def row_at(self, position: int) -> int:
        return min(max(bisect_right(self._starts, position) - 1, 0), len(self) - 1)

    def cells(self, row: int) -> list[Cell]:
        """One for each column: a merged cell is there in every place that it covers."""
        own = self._own_cells(row)
        for column, (top, left) in self._covered.get(row, {}).items():
            own[column] = (own if top == row else self._own_cells(top))[left]
        return own

    def cell_at(self, position: int) -> Cell:
        row = self.row_at(position)
        return self.cells(row)[self._text.count("\t", self._starts[row], min(position, self.row_span(row).end))]

    def kind(self, row: int) -> RowKind:
        if row < self.header_rows:
            return "header"
        return "section" if row in self._sections else "total" if self._is_total(row) else "data"

    @property
    def runs_down(self) -> bool:
        """Whether the fields are named down the side, and each further column is a record."""
        return not self.header_rows and self.header_columns == 1 and self.width > 2 and self._has_named_columns

    @cached_property
    def _has_named_columns(self) -> bool:
        names = self.row(0)[1:]
        return set(map(shape_of, names)) == {"words"} and len(set(names)) == len(names) and len(self) > 1

    @cached_property
    def label_columns(self) -> tuple[int, ...]:
        """Those that name the rows: the header columns, or else the first that holds words, or else the first."""
        if self.header_columns or not self.header_rows:
            return tuple(range(self.header_columns))
        body = map(self.row, range(self.header_rows, min(len(self), ROWS_SAMPLED)))
        words = ([shape_of(text) == "words" for text in column] for column in zip(*body, strict=True))
        return (next((column for column, found in enumerate(words) if 2 * sum(found) > len(found)), 0),)

    def section_headers(self, row: int) -> list[Cell]:
        """The section rows that a row lies under. A total closes the innermost."""
        sections = self.grid.sections
        last = bisect_right(sections, row - 1) - 1
        if last < 0 or sections[last] < self.header_rows or row > self._section_ends[last]:
            return []
        first = last
        while first and sections[first - 1] == sections[first] - 1 >= self.header_rows:
            first -= 1
        return [self.cells(number)[0] for number in sections[first : last + 1]]

    def row_headers(self, row: int) -> list[Cell]:
        """From the outermost. A group's name that is written once holds for the rows below it."""
        cells, found = self.cells(row), []
        for column in self.label_columns:
            is_grouped = not cells[column].text and column < self.header_columns - 1
            above = (self.cells(at)[column] for at in range(row, max(self.header_rows, row - ROWS_SAMPLED) - 1, -1))
            found.append(next((cell for cell in above if cell.text), cells[column]) if is_grouped else cells[column])
        return [cell for cell in dict.fromkeys(found) if cell.text]

    def headers(self, cell: Cell) -> list[Cell]:
        """All that says what a cell is."""
        above = self.column_headers(cell.column)
        if cell.row < self.header_rows:
            return [header for header in above if header.row < cell.row]
        beside = [] if self.kind(cell.row) == "section" else self.row_headers(cell.row)
        return [header for header in (*self.section_headers(cell.row), *beside, *above) if header != cell]

    def value(self, cell: Cell) -> Value | None:
        """With the unit and the scale of the nearest header, or else the caption, that states one."""
        if cell.row < self.header_rows:
            return None
        notation = self._notation(cell.column)
        if cell.column in self.label_columns or (
            shape_of(cell.text) == "time" and not self._holds_amounts(cell.column)
        ):
            return value_of(cell.text, notation)
        labels = [header.text for header in (*self.row_headers(cell.row), *self.section_headers(cell.row)[::-1])]
        stated = [stated_unit(header.text) for header in reversed(self.column_headers(cell.column))]
        stated += [*map(stated_unit, labels), *self._common_units]
        unit = next((unit for unit, _ in stated if unit), "")
        scale = 1 if any(map(_PER_SHARE.search, labels)) else next((scale for _, scale in stated if scale), 1)
        return value_of(cell.text, Notation(notation.decimal_commas, notation.day_first, unit, scale))

    def box(self, cell: Cell) -> Box | None:
        """Where it is printed, on the page that holds its text."""
        first = 4 * (cell.row * self.width + cell.column)
        if not any(steps := self.grid.boxes[first : first + 4]):
            return None
        left, top, right, bottom = (step / BOX_STEPS for step in steps)
        return left, top, right, bottom

    @cached_property
    def _starts(self) -> list[int]:
        lines = self.text.split("\n")
        return list(accumulate((len(line) + 1 for line in lines), initial=self.span.start))

    @cached_property
    def _sections(self) -> frozenset[int]:
        return frozenset(self.grid.sections)

    @cached_property
    def _section_ends(self) -> list[int]:
        """The last row of each section."""
        starts = self.grid.sections
        bodies = (range(start + 1, end) for start, end in zip(starts, [*starts[1:], len(self)], strict=False))
        return [next((row for row in body if self._is_total(row)), body.stop) for body in bodies]

    @cached_property
    def _sizes(self) -> dict[Place, tuple[int, int]]:
        return {(row, column): (rows, columns) for row, column, rows, columns in self.grid.merges}

    @cached_property
    def _covered(self) -> dict[int, dict[int, Place]]:
        """By row and column, the first place of the merged cell that lies there."""
        covered: dict[int, dict[int, Place]] = {}
        for top, left, rows, columns in self.grid.merges:
            for row in range(top, top + rows):
                covered.setdefault(row, {}).update(dict.fromkeys(range(left, left + columns), (top, left)))
        return covered

    def _own_cells(self, row: int) -> list[Cell]:
        cells, start = [], self._starts[row]
        for column, text in enumerate(self.row(row)):
            cells.append(
                Cell(text, Span(start, start + len(text)), row, column, *self._sizes.get((row, column), (1, 1)))
            )
            start += len(text) + 1
        return cells

    def _column_headers(self, column: int) -> list[Cell]:
        """From the top."""
        found = (cells[column] for cells in self._header_levels)
        return [cell for cell in dict.fromkeys(found) if cell.text.strip("-–— ")]

    @cached_property
    def _header_levels(self) -> list[list[Cell]]:
        return spread_headings([self.cells(row) for row in range(self.header_rows)], max(self.header_columns, 1))

    @cached_property
    def _common_units(self) -> list[tuple[str, float]]:
        """Of the corner and the caption. A percent sign there may be one column's only."""
        labels = [*(header.text for header in self.column_headers(0) if self.header_columns), self.caption]
        return [(unit, scale) for unit, scale in map(stated_unit, labels) if unit != "%"]

    def _column(self, column: int) -> Iterator[str]:
        return (self.row(row)[column] for row in range(self.header_rows, len(self)))

    def _column_notation(self, column: int) -> Notation:
        texts = list(self._column(column))
        return Notation(has_decimal_commas(text.strip("$€£%()+ ") for text in texts), puts_day_first(texts))

    def _holds_amounts(self, column: int) -> bool:
        rows = range(self.header_rows, min(len(self), ROWS_SAMPLED))
        return any(shape_of(self.row(row)[column]) == "amount" for row in rows)

    def _is_total(self, row: int) -> bool:
        texts = self.row(row)
        label = next((text for text in texts if text), "")
        if _TOTAL.match(label) and row > self.header_rows:
            return "amount" in map(shape_of, texts)
        return not any(texts[: self.header_columns or 1]) and self._is_sum(row)

    def _is_sum(self, row: int) -> bool:
        """Whether a row with no name adds up the two or more above it."""
        first = max([self.header_rows - 1, *(section for section in self.grid.sections if section < row)]) + 1
        if not 1 < row - first <= ROWS_SAMPLED or shape_of((texts := self.row(row))[-1]) != "amount":
            return False
        values = [value_of(self.row(at)[len(texts) - 1]) for at in range(first, row + 1)]
        *parts, whole = [value.amount if value and isinstance(value.amount, float) else 0.0 for value in values]
        return bool(whole) and abs(sum(parts) - whole) < 1e-6
