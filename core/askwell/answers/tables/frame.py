"""A table as records under named columns, read downwards or sideways."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from operator import or_

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.documents.tables.cells import Cell
from askwell.documents.tables.table import Table
from askwell.errors import AskwellError
from askwell.wording import some_of

MOST_TURNED = 200
"""A table with more rows is not read sideways."""
PERIODS = ("month", "quarter", "year")
_MAY_BE_TOTAL = re.compile(r"\n\t|[Tt]otal|TOTAL|[Ss]um\b|SUM\b")
_DERIVED = re.compile(r"\b(?:totals?|change|varia\w+|difference|increase|growth|vs|over|ytd|notes?)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_HEADING_NAMES = {"year": "Year", "date": "Period"}


class Frame:
    """A *row* here is a record, counted from 0. `places` has each one's row in the table or, if turned, its column."""

    def __init__(self, table: Table, *, turned: bool = False) -> None:
        self.table, self.turned = table, turned
        self._texts = table.text.replace("\n", "\t").split("\t")
        # A first row that the reader could not tell from the rest is the best guess at the columns' names.
        self._top = table.header_rows or int(table.width > 2 and not turned)
        sections = set(table.grid.sections)
        body = [row for row in range(self._top, len(table)) if row not in sections]
        for row in {row for top, _, rows, _ in table.grid.merges for row in range(top, top + rows)}:
            self._texts[row * table.width : (row + 1) * table.width] = [cell.text for cell in table.cells(row)]
        self._first = max(table.label_columns, default=0) + 1
        self.places = list(range(self._first, table.width)) if turned else body
        self.columns = list(self._across(body) if turned else self._down(body))
        seen: Counter[str] = Counter()
        for column in self.columns:
            seen[column.name] += 1
            column.name += f" ({seen[column.name]})" * (seen[column.name] > 1)
        self.is_total = np.array(self._derived_columns() if turned else self._total_rows(), bool)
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
            found = (cell for cell in table.column_headers(place) if column.text(row) in cell.text)
            return next(found, table.cells(0)[place])
        if self.turned:
            return table.cells(column.place)[place]
        cell = table.cells(place)[column.place]
        above = table.row_headers(place) if not cell.text and column.text(row) else []
        return next((one for one in above if one.column == column.place), cell)

    def _line(self, row: int) -> list[str]:
        return self._texts[row * self.table.width : (row + 1) * self.table.width]

    def _down(self, body: list[int]) -> Iterator[Column]:
        table = self.table
        for place in range(table.width):
            above = [cell.text for cell in table.column_headers(place)] or [self._line(0)[place]] * (
                self._top - table.header_rows == 1
            )
            cells = self._texts[place :: table.width]
            cells = [cells[row] for row in body] if table.grid.sections else cells[self._top :]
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

    def _across(self, body: list[int]) -> Iterator[Column]:
        table = self.table
        years = [{year for cell in table.column_headers(at) for year in _YEAR.findall(cell.text)} for at in self.places]
        by_year = Column("Year", -1, [min(found) if len(found) == 1 else "" for found in years], "heading")
        if has_years := len(set(by_year.texts) - {""}) > 1:
            yield by_year
        for level in range(table.header_rows):
            found = ((cell.text for cell in table.column_headers(at) if cell.row == level) for at in self.places)
            if len((column := Column("", level, [next(one, "") for one in found], "heading")).texts) > 1:
                column.name = _HEADING_NAMES.get(column.kind, "Heading")
                if not (has_years and set(by_year.texts) - {""} <= set(column.texts)):
                    yield column
        labels = [" ".join(cell.text for cell in table.row_headers(row)) for row in body]
        for row, label in zip(body, labels, strict=True):
            section = self._section(row) if not label or labels.count(label) > 1 or len(label) < 7 else ""
            name = " ".join(filter(None, [section, label or ("Total" if table.kind(row) == "total" else "")]))
            column = Column(name or f"Row {row + 1}", row, self._line(row)[self._first :])
            column.heading, column.section = label or name, self._section(row)
            yield column

    def _section(self, row: int) -> str:
        return " ".join(cell.text for cell in self.table.section_headers(row)).rstrip(":")

    def _total_rows(self) -> list[bool]:
        table, text = self.table, self.table.text
        suspects = {table.row_at(table.span.start + found.end()) for found in _MAY_BE_TOTAL.finditer(text)}

        def is_total(row: int) -> bool:
            if row not in suspects or self.table.kind(row) != "total":
                return False
            # A firm may be called Total Care. A row that adds up others has no words but its label.
            return len({text for text in self._line(row) if text[:1].isalpha()}) < 2 or not all(self._line(row))

        return list(map(is_total, self.places))

    def _derived_columns(self) -> list[bool]:
        """Totals, changes and shares, which are no periods of their own."""
        cells = (list(filter(None, self._texts[place :: self.table.width][self._top :])) for place in self.places)
        is_share = [2 * sum("%" in text for text in texts) > len(texts) or not texts for texts in cells]
        own = [{cell.text for cell in self.table.column_headers(place)} for place in self.places]
        marks = [any(_DERIVED.search(text) or text == "%" for text in texts - set.intersection(*own)) for texts in own]
        has_amounts = not all(map(or_, marks, is_share))
        return [is_marked or (share and has_amounts) for is_marked, share in zip(marks, is_share, strict=True)]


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
