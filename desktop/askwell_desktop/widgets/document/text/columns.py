"""How wide a table's columns are, and which hold figures. A sample of the rows decides."""

import re
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtGui import QFont, QFontMetricsF

from askwell.documents import Table

CELLS_SAMPLED, FEWEST_SAMPLED = 3000, 12
PADDING = 7
NARROWEST, COMFORTABLE, LONGEST_WORD = 14, 26, 24
"""In characters: how far wrapping narrows a column, its width if the table scrolls, and the longest unbroken word."""
HEADER_LINES = 3
_FIGURE = re.compile(r"[-−–+(<>~≈≤≥ ]*(?:[$€£¥₹]|[A-Z]{3} )?[-−( ]*\.?\d[\d.,:'  \u00a0]*[%$€£)* ]*|[-−–—]")


class Ruler(dict[str, float]):
    """Widths by character, which is far quicker than shaping each cell's text and seldom narrower."""

    def __init__(self, font: QFont) -> None:
        self.font, self._metrics = font, QFontMetricsF(font)
        self.line_height = round(self._metrics.height())

    def __missing__(self, character: str) -> float:
        return self.setdefault(character, self._metrics.horizontalAdvance(character))

    def width(self, text: str) -> int:
        return int(sum(map(self.__getitem__, text[:400]))) + 2


@dataclass
class _Column:
    word: int = 0
    """The width of its longest word or figure, in bold as an answer would be."""
    body: int = 0
    header: int = 0
    figures: int = 0
    """How many more of its cells hold a figure than hold something else."""


class Columns:
    def __init__(self, table: Table, plain: Ruler, bold: Ruler, room: int) -> None:
        columns, letter = _measured(table, plain, bold), plain["n"]
        self.hold_figures = [column.figures > 0 for column in columns]

        def widths(characters: float, header_lines: int) -> list[float]:
            cap, word_cap = characters * letter, LONGEST_WORD * letter
            wanted = (max(min(max(c.body, c.header / header_lines), cap), min(c.word, word_cap)) for c in columns)
            return [max(width, letter) + 2 * PADDING for width in wanted]

        least, most = widths(NARROWEST, HEADER_LINES), widths(room, 1)
        self.narrowest = sum(least)
        """In less room than this the table scrolls, and its columns do not depend on the room."""
        if self.narrowest > room:
            chosen = widths(COMFORTABLE, HEADER_LINES - 1)
        else:
            share = min((room - 1 - sum(least)) / (sum(most) - sum(least) or 1), 1)
            chosen = [low + max(share, 0) * (high - low) for low, high in zip(least, most, strict=True)]
        self.edges = [round(edge) for edge in accumulate(chosen, initial=0.0)]
        """From the left of the first column to the right of the last."""


def _measured(table: Table, plain: Ruler, bold: Ruler) -> list[_Column]:
    columns = [_Column() for _ in range(table.width)]
    count = max(CELLS_SAMPLED // table.width, FEWEST_SAMPLED)
    spread = range(len(table) - 1, -1, -max(len(table) // count, 1))
    across = {(row, column) for row, column, _, columns in table.grid.merges if columns > 1}
    for row in {*range(min(len(table), FEWEST_SAMPLED // 2)), *spread}:
        if (kind := table.kind(row)) == "section":
            continue
        for number, (column, text) in enumerate(zip(columns, table.row(row), strict=False)):
            if not text or (row, number) in across:
                continue
            is_figure = bool(_FIGURE.fullmatch(text))
            column.word = max(column.word, bold.width(text if is_figure else max(text[:400].split(" "), key=len)))
            if kind == "header":
                column.header = max(column.header, bold.width(text))
            else:
                column.body = max(column.body, (plain if kind == "data" else bold).width(text))
                column.figures += 1 if is_figure else -1
    return columns
