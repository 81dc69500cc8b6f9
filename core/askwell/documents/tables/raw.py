"""A table as a reader finds it, before anything is known of its titles and headers."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askwell.documents import limits
from askwell.documents.decoding import Unreadable

Place = tuple[int, int]
"""A row and a column, from 0."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the page as it is shown."""


def check_cell_count(cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        raise Unreadable(f"it holds a table past the limit of {limits.TABLE_CELLS:,} cells")


class RawCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    is_bold: bool = False


@dataclass
class RawTable:
    rows: list[list[str]]
    """A merged cell's text stands in its first place only. Rows may differ in length, and may be empty."""
    merges: dict[Place, tuple[int, int]] = field(default_factory=dict)
    """The rows and the columns that a cell covers."""
    headers: set[Place] = field(default_factory=set)
    """The cells that the file itself calls headers."""
    bold: set[Place] = field(default_factory=set)
    """Or shaded."""
    boxes: dict[Place, Box] = field(default_factory=dict)
    page_starts: list[int] = field(default_factory=list)
    """The rows that open a new page."""
    is_sheet: bool = False
    """A sheet or a CSV file has a header as a rule, and may hold several tables."""

    @classmethod
    def spread(cls, rows: Iterable[Iterable[RawCell]]) -> "RawTable":
        """From rows as HTML gives them, which leave out the places that a merged cell covers."""
        table, size = cls([]), 0
        covered: dict[int, int] = {}  # For each column, the row before which its cell ends.
        for row, given in enumerate(rows):
            cells, texts = list(given), dict[int, str]()
            covered, column = {at: end for at, end in covered.items() if end > row}, 0
            check_cell_count(size + len(covered) + sum(cell.columns for cell in cells))
            for cell in cells:
                while column in covered:
                    column += 1
                texts[column] = cell.text
                covered.update(dict.fromkeys(range(column, column + cell.columns), row + cell.rows))
                if cell.rows * cell.columns > 1:
                    table.merges[row, column] = cell.rows, cell.columns
                if cell.is_header:
                    table.headers.add((row, column))
                if cell.is_bold:
                    table.bold.add((row, column))
            table.rows.append([texts.get(at, "") for at in range(max(covered, default=-1) + 1)])
            size += len(table.rows[-1])
        return table

    @classmethod
    def headed(cls, header: Sequence[str], rows: Iterable[Sequence[str]]) -> "RawTable":
        """For a format in which the names of the columns are no guess."""
        return cls([list(header), *map(list, rows)], headers={(0, column) for column in range(len(header))})

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    def filled(self, row: int) -> list[int]:
        return [column for column, text in enumerate(self.rows[row]) if text]

    def stands_out(self, row: int, columns: Iterable[int]) -> bool:
        return all((row, column) in self.bold or (row, column) in self.headers for column in columns)

    def part(self, rows: Sequence[int], columns: Sequence[Sequence[int]]) -> "RawTable":
        """A rectangle of some rows, in order, with each group of columns joined into one."""
        check_cell_count(len(rows) * len(columns))
        row_of = {old: new for new, old in enumerate(rows)}
        column_of = {old: new for new, group in enumerate(columns) for old in group}
        kept, width = list(column_of), max(column_of, default=0) + 1
        padded = (self.rows[row] + [""] * (width - len(self.rows[row])) for row in rows)
        if len(kept) == len(columns):
            texts = [[cells[column] for column in kept] for cells in padded]
        else:
            texts = [["".join(cells[column] for column in group) for group in columns] for cells in padded]

        def moved(places: Iterable[Place]) -> list[tuple[Place, Place]]:
            return [((r, c), (row_of[r], column_of[c])) for r, c in places if r in row_of and c in column_of]

        part = RawTable(texts, is_sheet=self.is_sheet)
        part.headers, part.bold = ({new for _, new in moved(places)} for places in (self.headers, self.bold))
        for old, new in moved(self.boxes):
            left, top, right, bottom = zip(self.boxes[old], part.boxes.get(new, self.boxes[old]), strict=True)
            part.boxes[new] = min(left), min(top), max(right), max(bottom)
        for (row, column), new in moved(self.merges):
            down, across = self.merges[row, column]
            last = column_of[kept[bisect_left(kept, column + across) - 1]]
            size = bisect_left(rows, row + down) - new[0], last + 1 - new[1]
            if size != (1, 1) and texts[new[0]][new[1]]:
                part.merges[new] = size
        return part
