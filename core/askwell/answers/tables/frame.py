"""A table as records under named columns, read downwards or sideways."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.documents.tables.cells import Cell
from askwell.documents.tables.table import Table
from askwell.errors import AskwellError
from askwell.wording import some_of

MOST_TURNED = 200
"""A table with more rows is not read sideways."""
PERIODS = ("month", "quarter", "year")
_MAY_BE_TOTAL = re.compile(r"^\t|total|sum\b", re.IGNORECASE)
_TOTAL_HEADING = re.compile(r"\btotals?\b|\bchange\b|\bvariance\b|%", re.IGNORECASE)
_HEADING_NAMES = {"year": "Year", "date": "Period"}


class Frame:
    """A *row* here is a record, counted from 0. `places` has each one's row in the table or, if turned, its column."""

    def __init__(self, table: Table, *, turned: bool = False) -> None:
        self.table, self.turned = table, turned
        lines = table.rows
        # A first row that the reader could not tell from the rest is the best guess at the columns' names.
        self._top = table.header_rows or int(table.width > 2 and not turned)
        sections = set(table.grid.sections)
        body = [row for row in range(self._top, len(lines)) if row not in sections]
        for row in {row for top, _, rows, _ in table.grid.merges for row in range(top, top + rows)}:
            lines[row] = [cell.text for cell in table.cells(row)]
        self._first = max(table.label_columns, default=0) + 1
        self.places = list(range(self._first, table.width)) if turned else body
        self.columns = list(self._across(lines, body) if turned else self._down(lines, body))
        seen: Counter[str] = Counter()
        for column in self.columns:
            seen[column.name] += 1
            column.name += f" ({seen[column.name]})" * (seen[column.name] > 1)
        self.is_total = np.array(self._total_columns() if turned else self._total_rows(lines), bool)
        self.is_total &= not self.is_total.all()
        self.all_rows, self.data_rows = np.arange(len(self.places)), np.flatnonzero(~self.is_total)

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def periods(self) -> list[Column]:
        """The month, quarter and year of each column of dates."""
        dated = [column for column in self.columns if column.kind == "date" and column.role == "cells"]
        return [column.by(period) for column in dated for period in PERIODS]

    @cached_property
    def label(self) -> Column:
        """The column that names the rows."""
        own = [one for one in self.columns if one.role != "section"]
        return next((one for one in own if one.kind == "text" or self.turned), own[0])

    @cached_property
    def _named(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name in self._named:
            return self._named[name]
        for column in (*self.columns, *self.periods):
            if column.name.casefold() == name.casefold():
                return column
        names = some_of([column.name for column in self.columns])
        raise AskwellError(f"The table has no column “{name}”. It has {names}.")

    def cell(self, row: int, column: Column) -> Cell:
        table, place = self.table, self.places[row]
        if column.role == "section":
            return (table.section_headers(place) or table.cells(place)[:1])[-1]
        if column.role == "heading":
            found = [cell for cell in table.column_headers(place) if cell.row == column.place]
            return found[0] if found else table.cells(column.place)[place]
        if self.turned:
            return table.cells(column.place)[place]
        cell = table.cells(place)[column.place]
        above = table.row_headers(place) if not cell.text and column.text(row) else []
        return next((one for one in above if one.column == column.place), cell)

    def _down(self, lines: list[list[str]], body: list[int]) -> Iterator[Column]:
        table = self.table
        for place in range(table.width):
            above = [cell.text for cell in table.column_headers(place)] or [lines[0][place]] * (
                self._top - table.header_rows == 1
            )
            cells = [lines[row][place] for row in body]
            if self._is_written_once(place, cells):
                for row in range(1, len(cells)):
                    cells[row] = cells[row] or cells[row - 1]
            yield Column(
                " ".join(" ".join(above).split()) or (f"Column {place + 1}" if place else "Item"), place, cells
            )
        if table.grid.sections and any(sections := list(map(self._section, body))):
            yield Column("Section", -1, sections, "section")

    def _is_written_once(self, place: int, cells: list[str]) -> bool:
        """Whether a column names groups of rows, each only in its first."""
        return place < self.table.header_columns - 1 and bool(cells and cells[0])

    def _across(self, lines: list[list[str]], body: list[int]) -> Iterator[Column]:
        table = self.table
        for level in range(table.header_rows):
            found = ((cell.text for cell in table.column_headers(at) if cell.row == level) for at in self.places)
            if len((column := Column("", level, [next(one, "") for one in found], "heading")).texts) > 1:
                column.name = _HEADING_NAMES.get(column.kind, "Heading")
                yield column
        labels = [" ".join(cell.text for cell in table.row_headers(row)) for row in body]
        for row, label in zip(body, labels, strict=True):
            section = self._section(row) if not label or labels.count(label) > 1 or len(label) < 7 else ""
            name = " ".join(filter(None, [section, label or ("Total" if table.kind(row) == "total" else "")]))
            yield Column(name or f"Row {row + 1}", row, lines[row][self._first :])

    def _section(self, row: int) -> str:
        return " ".join(cell.text for cell in self.table.section_headers(row)).rstrip(":")

    def _total_rows(self, lines: list[list[str]]) -> list[bool]:
        def is_total(row: int) -> bool:
            if not _MAY_BE_TOTAL.search("\t".join(lines[row])) or self.table.kind(row) != "total":
                return False
            # A firm may be called Total Care. A row that adds up others has no words but its label.
            return len({text for text in lines[row] if text[:1].isalpha()}) < 2 or not all(lines[row])

        return list(map(is_total, self.places))

    def _total_columns(self) -> list[bool]:
        headings = ([cell.text for cell in self.table.column_headers(place)] for place in self.places)
        return [any(map(_TOTAL_HEADING.search, texts)) for texts in headings]


class Frames:
    """The ways in which one table can be read."""

    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def upright(self) -> Frame:
        return Frame(self.table)

    @cached_property
    def turned(self) -> Frame | None:
        table = self.table
        if len(table) > MOST_TURNED or table.width - max(table.label_columns, default=table.width) < 3:
            return None
        frame = Frame(table, turned=True)
        return frame if frame.columns else None

    def of(self, *, turned: bool) -> Frame:
        frame = self.turned if turned else self.upright
        if frame is None:
            raise AskwellError("This table cannot be read sideways.")
        return frame


frames_of = lru_cache(32)(Frames)
