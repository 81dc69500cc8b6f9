"""Blocks of text that a page draws in another order than they are read in, as layout programs do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from askwell.documents.readers.pdf.layout import Inset
from askwell.documents.readers.pdf.page.lines import Line

BLOCK_GAP = 3.0
FORMULA_HEIGHT = 2.2
"""Brackets and indices are drawn this far off their line. Both are in units of the type size."""
COLUMN_LINES = 3
MOST_BLOCKS = 200
"""More than this on a page are the labels of a map or a chart, which have no order."""
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


@dataclass
class _Block:
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float

    def takes(self, line: Line) -> bool:
        if isinstance(line, Inset) or isinstance(self.lines[0], Inset):
            return False
        step = (line.baseline - self.lines[-1].baseline) / max(line.size, self.lines[0].size)
        return abs(step) < FORMULA_HEIGHT or (
            0 < step < BLOCK_GAP and line.left < self.right and self.left < line.right
        )

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)
        self.top, self.bottom = min(self.top, line.top), max(self.bottom, line.baseline)

    def is_read_before(self, other: "_Block") -> bool:
        """Whether it stands right above the other, or is the column to its left."""
        if self.lines[0].turn != other.lines[0].turn:
            return False
        if self.bottom <= other.top:
            return self.left < other.right and other.left < self.right
        is_beside = self.right <= other.left and other.bottom > self.top
        is_column = 2 * (self.right - self.left) > other.right - other.left
        is_long = min(len(self.lines), len(other.lines)) >= COLUMN_LINES
        return is_beside and is_column and is_long and not _RIGHT_TO_LEFT.search(self.lines[0].text)


def _passes_inset(block: _Block, line: Line, insets: Sequence[Inset]) -> bool:
    return any(block.bottom <= inset.baseline <= line.top for inset in insets)


def top_down(lines: Sequence[Line]) -> list[Line]:
    """The lines in the order drawn, except that a block waits for those that are read before it."""
    blocks: list[_Block] = []
    insets = [line for line in lines if isinstance(line, Inset)][:MOST_BLOCKS]
    for line in lines:
        if not (blocks and blocks[-1].takes(line)) or (insets and _passes_inset(blocks[-1], line, insets)):
            blocks.append(_Block([], line.left, line.right, line.baseline, line.baseline))
        blocks[-1].add(line)
    if len(blocks) > MOST_BLOCKS:
        return list(lines)
    awaited: dict[int, set[int]] = {number: set() for number in range(len(blocks))}
    for first, second in permutations(awaited, 2):
        if blocks[first].is_read_before(blocks[second]):
            awaited[second].add(first)
    ordered = []
    while awaited:
        number = min(awaited, key=lambda number: bool(awaited[number]))  # In a circle, the first drawn goes first.
        del awaited[number]
        for others in awaited.values():
            others.discard(number)
        ordered += blocks[number].lines
    return ordered
