"""Merged and shaded cells, as the tables of web pages and office files have them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from askwell.documents.tables.raw import RawCell, RawTable

_BLANK_COLOURS = frozenset({"", "auto", "none", "transparent", "inherit", "white", "fff", "ffffff", "ffffffff"})

ShadedCell = tuple[RawCell, str]
"""A cell and the colour behind it."""
Joins = Literal["", "above", "left"]


def shade(colour: str | None) -> str:
    """Empty for a background that does not show."""
    name = (colour or "").strip("# ").lower()
    return "" if name in _BLANK_COLOURS else name


def bands(rows: Sequence[Collection[str]]) -> set[str]:
    """Of the shades past each row's first cell, those that only stripe the table, and so set no row apart."""
    counts = Counter(colour for colours in rows for colour in colours)
    if len(rows) > 1 and all(map(any, rows[1:])):  # The body has a ground of its own.
        return {""} | counts.keys() - {colour for colour in rows[0] if counts[colour] <= 2 < len(rows)}
    return {""} | {colour for colour, times in counts.items() if times > 2 and 5 * times >= 2 * len(rows)}


def shaded_table(rows: Sequence[Sequence[ShadedCell]]) -> RawTable:
    """From rows as `RawTable.spread` takes them. A shaded cell stands out as a bold one does."""
    plain = bands([{colour for _, colour in row[1:]} for row in rows])

    def cells(row: Sequence[ShadedCell]) -> list[RawCell]:
        is_labelled = len(row) == 2 and row[0][0].text.rstrip().endswith(":")  # Its value heads nothing.
        return [cell if colour in plain or is_labelled else cell._replace(is_bold=True) for cell, colour in row]

    return RawTable.spread(map(cells, rows))


def merged(rows: Iterable[Iterable[tuple[ShadedCell, Joins]]]) -> list[list[ShadedCell]]:
    """From rows as Word gives them, in which each place that a merged cell covers has a cell that joins it."""
    grid: list[list[ShadedCell]] = []
    above: dict[int, tuple[int, int]] = {}  # For each column, where in `grid` the cell is that reaches it.
    for row in rows:
        cells: list[ShadedCell] = []
        grid.append(cells)
        column, reaching = 0, {}
        for (cell, colour), joins in row:
            if joins == "above" and column in above:
                top, place = reaching[column] = above[column]
                grid[top][place] = grid[top][place][0]._replace(rows=len(grid) - top), grid[top][place][1]
            elif joins and column - 1 in reaching and reaching[column - 1][0] < len(grid) - 1 and not cell.text:
                reaching[column] = reaching[column - 1]  # It lies in a cell that is merged both ways.
            elif joins == "left" and cells:
                cells[-1] = cells[-1][0]._replace(columns=cells[-1][0].columns + cell.columns), cells[-1][1]
            else:
                reaching[column] = len(grid) - 1, len(cells)
                cells.append((cell, colour))
            column += cell.columns
        above = reaching
    return grid
