"""A sheet's cells as they are read, and the signs of which ones are headers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from openpyxl.utils.cell import get_column_letter

from askwell.documents.readers.formatting import struck
from askwell.documents.readers.markup.cells import bands
from askwell.documents.tables.headers import DEEPEST
from askwell.documents.tables.raw import Place, RawTable, check_cell_count
from askwell.documents.tables.values import shape_of

MOST_FROZEN = 20
CELLS_NAMED = 8


def without_values(sheet: str, places: Sequence[Place]) -> str:
    named = ", ".join(f"{get_column_letter(column + 1)}{row + 1}" for row, column in places[:CELLS_NAMED])
    more = f" and {len(places) - CELLS_NAMED:,} more" if len(places) > CELLS_NAMED else ""
    return f"sheet {sheet}: no value was saved for the formulas in {named}{more}; open and save it in Excel"


class Look(NamedTuple):
    number_format: str = ""
    is_bold: bool = False
    is_struck: bool = False
    shade: str = ""


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self) -> None:
        self._table = RawTable([])
        self._shaded: dict[str, list[Place]] = {}
        self._size = 0

    def put(self, row: int, column: int, text: str, look: Look) -> None:
        rows = self._table.rows
        if row >= len(rows):
            check_cell_count(row)
            rows += ([] for _ in range(row + 1 - len(rows)))
        cells = rows[row]
        if (missing := column + 1 - len(cells)) > 0:
            self._size += missing
            check_cell_count(self._size)
            cells += [""] * missing
        cells[column] = struck(text) if look.is_struck else text
        if look.is_bold:
            self._table.bold.add((row, column))
        elif look.shade:
            self._shaded.setdefault(look.shade, []).append((row, column))

    def merge(self, rows: range, columns: range) -> None:
        """What the covered cells still hold does not show."""
        cells = self._table.rows[rows.start : rows.stop]
        if cells and columns.start < len(cells[0]) and (text := cells[0][columns.start]):
            for row in cells:
                row[columns.start : columns.stop] = [""] * len(row[columns.start : columns.stop])
            cells[0][columns.start] = text
            self._table.merges[rows.start, columns.start] = len(rows), len(columns)

    def head(self, row: int, columns: Iterable[int]) -> None:
        self._table.headers.update((row, column) for column in columns)

    def freeze(self, count: int) -> None:
        """The last rows that stay in view are the header, unless they hold figures. Those above may be titles."""
        table = self._table
        wide = [row for row in range(min(count, len(table.rows))) if len(table.filled(row)) > 1]
        for above, row in enumerate(reversed(wide[-DEEPEST:]) if count <= MOST_FROZEN else ()):
            groups_columns = any((row, column) in table.merges for column in table.filled(row))
            if "amount" in map(shape_of, table.rows[row]) or row + above < wide[-1] or (above and not groups_columns):
                break
            self.head(row, table.filled(row))

    def table(self) -> RawTable:
        table, shades = self._table, dict[int, set[str]]()
        for colour, places in self._shaded.items():
            for row in {row for row, column in places if any(table.rows[row][:column])}:
                shades.setdefault(row, set()).add(colour)
        plain = bands([shades.get(row, ()) for row, cells in enumerate(table.rows) if cells])
        table.bold.update(place for colour, places in self._shaded.items() if colour not in plain for place in places)
        return table
