"""A table's cells, and which columns a heading stands over where the file does not say."""

from dataclasses import dataclass

from askwell.documents.tables.values import stated_unit
from askwell.language.text.dates import YEAR
from askwell.spans import Span


@dataclass(frozen=True)
class Cell:
    text: str
    span: Span
    row: int
    column: int
    rows: int = 1
    columns: int = 1


def spread_headings(levels: list[list[Cell]], first: int) -> list[list[Cell]]:
    """A heading over other headings is written once for its group, and in CSV nothing is merged to show how far.

    `first` is the first column that does not name the rows.
    """
    rows = [cells[first:] for cells in levels]
    texts = [[cell.text for cell in cells] for cells in rows]
    for level, cells in enumerate(rows):
        named = [place for place, cell in enumerate(cells) if cell.text]
        if not named or len(rows) == 1 or any(cell.columns > 1 for cell in cells):
            continue
        is_last = level == len(rows) - 1
        if len(named) == 1 and (not is_last or _is_common_unit(cells[named[0]].text, texts[level - 1])):
            if named[0] <= (len(cells) + 1) // 2 or _are_periods(texts[level - 1 if is_last else level + 1]):
                cells[:] = [cells[named[0]]] * len(cells)
        elif not is_last and _heads_groups(named, texts[level + 1]):
            for place in range(1, len(cells)):
                if not cells[place].text and cells[place - 1].rows == 1 and texts[level + 1][place]:
                    cells[place] = cells[place - 1]
    return [[*level[:first], *cells] for level, cells in zip(levels, rows, strict=True)]


def _are_periods(headings: list[str]) -> bool:
    return all(map(YEAR.search, headings))


def _is_common_unit(text: str, above: list[str]) -> bool:
    return any(stated_unit(text)) and 2 * sum(bool(YEAR.search(heading)) for heading in above) >= len(above)


def _heads_groups(named: list[int], below: list[str]) -> bool:
    """As opposed to being the first lines of headings that take two."""
    filled = list(filter(None, below))
    is_even = len(below) % len(named) == 0 and named == list(range(0, len(below), len(below) // len(named)))
    return is_even or len(set(filled)) < len(filled) or _are_periods(filled)
