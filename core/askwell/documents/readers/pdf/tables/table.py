"""A table that is done with its page, and how its parts on several pages are made one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askwell.documents.readers.pdf.page.geometry import Box
from askwell.documents.readers.pdf.tables.grid import Grid
from askwell.documents.tables.raw import RawTable, check_cell_count


class Entry(NamedTuple):
    text: str
    row: int
    rows: int
    first: int
    last: int
    stands_out: bool
    shown: Box


@dataclass(frozen=True, eq=False)
class Table:
    """As far as it stands on one page."""

    entries: list[Entry]
    edges: list[float]
    extents: list[tuple[float, float]]
    is_lattice: bool
    is_headed: bool
    is_typed: bool = False
    """Whether spaces in a monospaced font make its columns."""

    @classmethod
    def of(cls, grid: Grid, shown: Callable[[Box], Box]) -> "Table":
        entries = [
            Entry(
                cell.text, cell.row, cell.rows, cell.first, cell.last, grid.stands_out(cell), shown(grid.box_of(cell))
            )
            for cell in grid.cells
        ]
        is_headed = grid.is_headed and 2 * len(grid.rows[0]) > min(len(grid.stacks), 5) - 1
        return cls(entries, grid.columns.edges, grid.columns.extents, grid.region.is_lattice, is_headed)

    def row(self, number: int) -> list[str]:
        return ["".join(entry.text.lower().split()) for entry in self.entries if entry.row == number]

    def columns_in(self, first: "Table") -> list[int]:
        """Which of an earlier part's columns each of its own goes on from. Empty if it is another table."""
        own, theirs = self.extents, first.extents
        if len(own) == len(theirs) and len(self.row(0)) > 1 and self.row(0) == first.row(0):
            return list(range(len(own)))
        if self.is_headed or self.is_lattice != first.is_lattice:
            return []
        for shift in (0, first.edges[0] - self.edges[0]):  # Facing pages have different margins.
            if self.is_lattice:
                places = [_nearest(x + shift, first.edges) for x in self.edges]
                columns = places[:-1] if places[0] == 0 and places[-1] == len(theirs) else []
            else:
                columns = [_overlapped(left + shift, right + shift, theirs) for left, right in own]
            if columns and min(columns) >= 0 and columns == sorted(set(columns)) and 2 * len(columns) > len(theirs):
                return columns
        return []


def _nearest(x: float, edges: Sequence[float]) -> int:
    return next((at for at, edge in enumerate(edges) if abs(edge - x) < 5), -1)


def _overlapped(left: float, right: float, extents: Sequence[tuple[float, float]]) -> int:
    met = [at for at, (start, end) in enumerate(extents) if start < right and left < end]
    return met[0] if len(met) == 1 else -1


def raw_table(parts: Sequence[Table], joined: Callable[[str], str]) -> RawTable:
    """`joined` makes one line of a cell's lines."""
    table, width = RawTable([]), len(parts[0].extents)
    for part in parts:
        columns = part.columns_in(parts[0]) if table.rows else list(range(width))
        entries = _past_broken_row(table, part, columns, joined) if table.rows else part.entries
        top, height = len(table.rows), max(entry.row + entry.rows for entry in entries)
        check_cell_count((top + height) * width)
        table.page_starts += [top] * bool(top)
        table.rows += [[""] * width for _ in range(height)]
        for entry in entries:
            row, column = place = top + entry.row, columns[entry.first]
            table.rows[row][column], table.boxes[place] = joined(entry.text), entry.shown
            if entry.rows > 1 or entry.first < entry.last:
                table.merges[place] = entry.rows, columns[entry.last] + 1 - column
            if entry.stands_out:
                table.bold.add(place)
    return table


def _past_broken_row(table: RawTable, part: Table, columns: Sequence[int], joined: Callable[[str], str]) -> list[Entry]:
    """If a part opens in mid-sentence, its first row is added to the last of the table. Gives the other entries."""
    opening, last = [entry for entry in part.entries if not entry.row], table.rows[-1]
    goes_on = all(entry.rows == 1 and " " in last[columns[entry.first]] for entry in opening)
    is_partial = len(opening) < sum(map(bool, last)) and any(entry.text[0].islower() for entry in opening)
    if not (goes_on and is_partial) or len(opening) == len(part.entries):
        return part.entries
    for entry in opening:
        last[columns[entry.first]] = joined(f"{last[columns[entry.first]]}\n{entry.text}")
    return [entry._replace(row=entry.row - 1) for entry in part.entries if entry.row]
