"""The cells of a table's body, with those that are merged either way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import Box
from askwell.documents.readers.pdf.page.lines import Piece, is_figure, text_of
from askwell.documents.readers.pdf.tables.columns import Columns, Reach
from askwell.documents.readers.pdf.tables.region import Region, TextLine


@dataclass(eq=False)
class Cell:
    phrases: list[Piece]
    first: int
    last: int
    """Columns."""
    row: int = 0
    rows: int = 1

    @property
    def text(self) -> str:
        return text_of(self.phrases)

    @property
    def box(self) -> Box:
        return Box.around(self.phrases)

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)


def cells_across(lines: Sequence[TextLine], columns: Columns) -> list[Cell]:
    """Of one row."""
    placed = [(reach, phrase) for line in lines for reach, phrase in zip(columns.reaches(line), line, strict=True)]
    cells: list[Cell] = []
    for (first, last), phrase in sorted(placed, key=lambda item: item[0]):
        if cells and first <= cells[-1].last:
            cells[-1].phrases.append(phrase)
            cells[-1].last = max(last, cells[-1].last)
        else:
            cells.append(Cell([phrase], first, last))
    if sum(cell.last - cell.first + 1 for cell in cells) < len(columns):
        rooms = [columns.compartment((cell.first, cell.last), cell.phrases[0].middle) for cell in cells]
        for index, (cell, (first, last)) in enumerate(zip(cells, rooms, strict=True)):
            neighbours = cells[max(0, index - 1) : index] + cells[index + 1 : index + 2]
            is_alone = all(other.last < first or last < other.first for other in neighbours)
            if is_alone and (first == cell.first or _is_set_in(cell, columns.edges[first], columns.edges[last + 1])):
                cell.first, cell.last = first, last
    return cells


def _is_set_in(cell: Cell, left: float, right: float) -> bool:
    """Whether it is centred between these, or flush with the right."""
    box = cell.box
    return abs(box.left + box.right - left - right) < 0.2 * (right - left) or right - box.right < cell.phrases[0].size


def body_cells(rows: Sequence[Sequence[TextLine]], region: Region, columns: Columns) -> list[Cell]:
    by_reach: dict[Reach, dict[int, Cell]] = {}
    taken: set[tuple[int, int]] = set()
    heights = []
    for row, lines in enumerate(rows):
        for cell in cells_across(lines, columns):
            cell.row = row
            by_reach.setdefault((cell.first, cell.last), {})[row] = cell
            taken.update((row, column) for column in range(cell.first, cell.last + 1))
        middles = [phrase.middle for line in lines for phrase in line]
        heights.append((min(middles), max(middles)))
    borders = [
        {column for rule in region.rules_between(above[1], below[0]) for column in columns.under(rule)}
        for above, below in pairwise(heights)
    ]
    cells = []
    for (first, last), stack in by_reach.items():
        free = [
            row in stack or not any((row, at) in taken for at in range(first, last + 1)) for row in range(len(rows))
        ]
        for start, end in _stretches([first in border for border in borders], free):
            inside = [stack[row] for row in range(start, end) if row in stack]
            is_ruled_beside = region.is_lattice and all(borders[start : end - 1])
            span = heights[start][0], heights[end - 1][1]
            if end - start > 1 and inside and _are_one(inside, span, is_ruled_beside):
                inside = [Cell([phrase for cell in inside for phrase in cell.phrases], first, last, start, end - start)]
            cells += inside
    return cells


def _stretches(is_ruled_below: Sequence[bool], free: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The runs of rows that nothing parts in some column."""
    start = 0
    for row, is_ruled in enumerate([*is_ruled_below, True]):
        if is_ruled or not (free[row] and free[row + 1]):
            yield start, row + 1
            start = row + 1


def _are_one(cells: Sequence[Cell], span: tuple[float, float], is_ruled_beside: bool) -> bool:
    """Either rules part the rows in other columns only, or one text stands midway between them."""
    if is_ruled_beside:
        entries = [cell.text for cell in cells if not cell.text[0].islower()]
        return len(entries) < 3 and sum(map(is_figure, entries)) < 2
    box, size = cells[0].box, cells[0].phrases[0].size
    is_midway = abs(box.top + box.bottom - sum(span)) < 0.8 * size
    return (
        len(cells) == 1 and is_midway and (cells[0].first == 0 or box.height < span[1] - span[0]) and cells[0].first < 2
    )
