"""What the readers of marked-up formats share: merged cells, list numbers, superscripts and links."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from askwell.documents.readers.source import Source
from askwell.documents.tables.grids import Grid, check_cell_count

SPAN_LIMIT = 1000
_NUMBER = re.compile(r"[-−+]?\d")
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def count(attribute: str | None) -> int:
    """A span or a repeat as a file states it."""
    digits = (attribute or "").strip()[:9]
    return min(max(int(digits), 1), SPAN_LIMIT) if digits.isdecimal() else 1


def spread(rows: Iterable[Iterable[Cell]]) -> Grid:
    """A grid in which a merged cell stands in every place that it covers."""
    grid: Grid = []
    placed: dict[int, tuple[str, int]] = {}  # For each column, a text and the row before which it ends.
    size = 0
    for row, cells in enumerate(rows):
        placed, column = {at: cell for at, cell in placed.items() if cell[1] > row}, 0
        cells = list(cells)
        check_cell_count(size + len(placed) + sum(cell.columns for cell in cells))
        for cell in cells:
            while column in placed:
                column += 1
            placed.update(dict.fromkeys(range(column, column + cell.columns), (cell.text, row + cell.rows)))
        grid.append([placed[at][0] if at in placed else "" for at in range(max(placed, default=-1) + 1)])
        size += len(grid[-1])
    return grid


def numeral(number: int, first: str) -> str:
    """A list item's number, in the style whose `first` is 1, a, A, i or I."""
    if not (0 < number < 400 and first.lower() in ("a", "i")):
        return str(number)
    if first.lower() == "a":
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if first.isupper() else text


def raised(text: str) -> str:
    """A superscript, marked where it would otherwise turn 10² into 102."""
    return f"^{text}" if _NUMBER.match(text) else text


def link_target(source: Source, address: str) -> str:
    """The name that a linked document would have in the project; empty for a link within this one."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    if parts.scheme in ("http", "https"):
        return parts._replace(fragment="").geturl()
    if parts.scheme not in ("", "file") or parts.netloc or not parts.path:
        return ""
    return os.path.normpath(source.path.parent / unquote(parts.path))
