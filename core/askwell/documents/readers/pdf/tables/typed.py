"""Tables that are typed in a monospaced font, with spaces between their columns and often dashes under the header."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import Box, centre
from askwell.documents.readers.pdf.page.lines import Piece, by_baseline, text_of
from askwell.documents.readers.pdf.tables.columns import MOST_COLUMNS
from askwell.documents.readers.pdf.tables.region import TextLine, middle
from askwell.documents.readers.pdf.tables.stream import ROW_GAP
from askwell.documents.readers.pdf.tables.table import Entry, Table

BLANK_LINE = 1.8
"""A step of this many times the type size leaves one."""
FEWEST_UNRULED = 3
"""Rows and columns, where no dashes show that the first line is a header."""
_DASHES = re.compile(r"[-=_][-=_ ]{2,}")
_HEADING = re.compile(r"[^\W\d_][\w ./()%#-]{0,30}")
_PROMPT = re.compile(r"(?:\w{0,8}>|>>>|In \[\d+\]:) +\S|\$ +[a-z./]")


def has_prompt(pieces: Sequence[Piece]) -> bool:
    """Whether a console's commands are among them."""
    lines = by_baseline(piece for piece in pieces if piece.monospaced)
    return any(_PROMPT.match(text) and not text[1:].lstrip()[0].isdigit() for text in map(text_of, lines))


class TypedTables:
    def __init__(self, words: Callable[[Piece], list[Piece]], shown: Callable[[Box], Box]) -> None:
        self._words, self._shown = words, shown

    def among(self, pieces: Sequence[Piece], above: Table | None, top: float) -> Iterator[tuple[Table, list[Piece]]]:
        """Each with its pieces. One that starts before the height `top` may go on from the table `above`."""
        for block in _blocks(pieces):
            at = 0
            while at < len(block):
                found = self._headed(block[at:]) if not at or _is_apart(block[at - 1], block[at]) else None
                if not (found or at) and above and above.is_typed and block[0][0].top < top:
                    found = self._continued(block, above)
                table, count = found or (None, 1)
                if table:
                    yield table, [piece for line in block[at : at + count] for piece in line]
                at += count

    def _headed(self, lines: Sequence[TextLine]) -> tuple[Table, int] | None:
        header = lines[0]
        if not (1 < len(header) < MOST_COLUMNS and len(lines) > 2 and all(_HEADING.fullmatch(p.text) for p in header)):
            return None
        start = 1 + _is_rule(lines[1])
        body = _body(lines[start:], header[1].left)
        is_plain = min(len(header), len(body)) >= FEWEST_UNRULED and all(piece.text[0].isupper() for piece in header)
        if not body or not (start > 1 or is_plain):
            return None
        words = [word for line in body for piece in line for word in self._words(piece)]
        box = Box.around([*header, *words])
        edges = [box.left, *(_gutter(left, right, words) for left, right in pairwise(header)), box.right]
        rows = self._rows(body, edges)
        if not (rows and rows[0][0]):  # A header of several lines is left to the general search.
            return None
        return self._table([[[piece] for piece in header], *rows], edges, True), start + len(body)

    def _continued(self, lines: Sequence[TextLine], above: Table) -> tuple[Table, int] | None:
        shift = min(line[0].left for line in lines) - above.edges[0]  # Facing pages have different margins.
        edges = [x + shift for x in above.edges]
        body = _body(lines, edges[1])
        rows = self._rows(body, edges)
        return (self._table(rows, edges, False), len(body)) if rows else None

    def _rows(self, lines: Sequence[TextLine], edges: Sequence[float]) -> list[list[list[Piece]]]:
        """The words of each cell. There are no rows unless the lines keep to the columns."""
        rows: list[list[list[Piece]]] = []
        inner, irregular = edges[1:-1], 0
        for line in lines:
            if _is_rule(line):
                continue
            cells: list[list[Piece]] = [[] for _ in edges[1:]]
            for word in (word for piece in line for word in self._words(piece)):
                if any(word.left < x < word.right for x in inner):
                    return []
                cells[bisect_right(inner, centre(word))].append(word)
            filled = sum(map(bool, cells))
            irregular += len(line) > filled or (bool(cells[0]) and len(line) < 2)
            if cells[0] or not rows:
                rows.append(cells)
            elif filled > 1 or text_of(line)[0].isdigit():  # A record under the same name, or a cell that wraps?
                return []
            else:
                rows[-1] = [[*cell, *more] for cell, more in zip(rows[-1], cells, strict=True)]
        return rows if 8 * irregular <= len(lines) else []

    def _table(self, rows: Sequence[Sequence[list[Piece]]], edges: list[float], is_headed: bool) -> Table:
        entries = [
            Entry(text_of(cell), row, 1, at, at, is_headed and not row, self._shown(Box.around(cell).grown(1)))
            for row, cells in enumerate(rows)
            for at, cell in enumerate(cells)
            if cell
        ]
        extents = [(left + 1, right - 1) for left, right in pairwise(edges)]
        return Table(entries, edges, extents, is_lattice=False, is_headed=is_headed, is_typed=True)


def _blocks(pieces: Sequence[Piece]) -> Iterator[list[TextLine]]:
    """The runs of lines that are all monospaced."""
    block: list[TextLine] = []
    for line in by_baseline(pieces):
        is_typed = all(piece.monospaced for piece in line)
        if block and (not is_typed or middle(line) - middle(block[-1]) > ROW_GAP * line[0].size):
            yield block
            block = []
        if is_typed:
            block.append(line)
    if block:
        yield block


def _is_apart(above: TextLine, below: TextLine) -> bool:
    return middle(below) - middle(above) > BLANK_LINE * below[0].size


def _is_rule(line: TextLine) -> bool:
    return all(_DASHES.fullmatch(piece.text) for piece in line)


def _body(lines: Sequence[TextLine], second_column: float) -> Sequence[TextLine]:
    """Up to the text that follows a blank line."""
    for at, (above, line) in enumerate(pairwise(lines), 1):
        if _is_apart(above, line) and len(line) == 1 and line[0].left < second_column:
            return lines[:at]
    return lines


def _gutter(left: Piece, right: Piece, words: Sequence[Piece]) -> float:
    """The last place between two headings that the fewest words run across."""
    starts = {round(word.left) for word in words if left.right < word.left < right.left}
    places = [x - 0.3 * right.size for x in (right.left, *sorted(starts, reverse=True))]
    return min(places, key=lambda x: sum(word.left < x < word.right for word in words))
