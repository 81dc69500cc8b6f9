"""Where rules, or shaded cells side by side, cross to make a lattice."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from askwell.documents.readers.pdf.page.geometry import Box, centre, clusters
from askwell.documents.readers.pdf.page.graphics import SNAP, Rule, Ruling, joined
from askwell.documents.readers.pdf.page.lines import CAPTION, Line, Piece, by_baseline, is_figure, spaced

NARROWEST_COLUMN = 7.0
WIDEST_GROUT = 4.5
"""The white between two shaded cells. Both are in points."""
TITLE_WORDS = 8
MOST_UNRULED_LINES = 5


@dataclass(frozen=True)
class Lattice:
    horizontal: list[Rule]
    vertical: list[Rule]

    @cached_property
    def box(self) -> Box:
        xs = [x for rule in self.horizontal for x in rule[1:]] + [rule.at for rule in self.vertical]
        ys = [y for rule in self.vertical for y in rule[1:]] + [rule.at for rule in self.horizontal]
        return Box(min(xs), min(ys), max(xs), max(ys))

    @cached_property
    def walls(self) -> list[Rule]:
        """The vertical rules but for the frame."""
        box = self.box
        return [rule for rule in self.vertical if box.left + NARROWEST_COLUMN < rule.at < box.right - NARROWEST_COLUMN]


def with_shading(ruling: Ruling) -> Lattice:
    """All the page's rules. Shaded cells that stand side by side are as good as ruled."""
    horizontal, vertical = list(ruling.horizontal), list(ruling.vertical)
    for row in clusters(ruling.shades, lambda shade: shade.top, 1.5):
        for left, right in pairwise(sorted(row)):
            if -1.5 < right.left - left.right < WIDEST_GROUT and min(left.width, right.width) > NARROWEST_COLUMN:
                vertical.append(Rule((left.right + right.left) / 2, left.top - 1, min(left.bottom, right.bottom) + 1))
                horizontal += [
                    Rule(y, box.left - 1, box.right + 1) for box in (left, right) for y in (box.top, box.bottom)
                ]
    return Lattice(joined(horizontal), joined(vertical))


def lattices(rules: Lattice) -> Iterator[Lattice]:
    """The sets of rules that touch one another."""
    if not (rules.horizontal and rules.vertical):
        return
    (y, left, right), (x, top, bottom) = np.array(rules.horizontal).T[:, :, None], np.array(rules.vertical).T
    touching = (left - SNAP < x) & (x < right + SNAP) & (top - SNAP < y) & (y < bottom + SNAP)
    waiting = touching.any(axis=1)
    while waiting.any():
        rows, columns = np.zeros_like(waiting), np.zeros(len(x), bool)
        fresh = np.arange(len(rows)) == waiting.argmax()
        while fresh.any():
            rows |= fresh
            reached = touching[fresh].any(axis=0) & ~columns
            columns |= reached
            fresh = touching[:, reached].any(axis=1) & ~rows
        waiting &= ~rows
        horizontal = [rules.horizontal[at] for at in np.flatnonzero(rows)]
        yield from _panes(Lattice(horizontal, [rules.vertical[at] for at in np.flatnonzero(columns)]))


def _panes(lattice: Lattice) -> list[Lattice]:
    """A frame may be parted from top to bottom, with unrelated things on the two sides."""
    box = lattice.box
    for wall in lattice.walls:
        if wall.end - wall.start < 0.95 * box.height:
            continue
        inner = [rule for rule in lattice.horizontal if box.top + 5 < rule.at < box.bottom - 5]
        left = [rule for rule in inner if rule.start < wall.at - NARROWEST_COLUMN]
        right = [rule for rule in inner if rule.end > wall.at + NARROWEST_COLUMN]
        shared = len({round(rule.at) for rule in left} & {round(rule.at) for rule in right})
        if min(len(left), len(right)) >= max(2, 2 * shared + 1):
            return [_within(lattice, box.left, wall.at), _within(lattice, wall.at, box.right)]
    return [lattice]


def _within(lattice: Lattice, left: float, right: float) -> Lattice:
    cut = (Rule(rule.at, max(rule.start, left), min(rule.end, right)) for rule in lattice.horizontal)
    vertical = [rule for rule in lattice.vertical if left - SNAP < rule.at < right + SNAP]
    return Lattice([rule for rule in cut if rule.end - rule.start > NARROWEST_COLUMN], vertical)


def ruled_boxes(lattice: Lattice, pieces: Sequence[Piece]) -> Iterator[Box]:
    """The stretches of a lattice that have columns. A title, notes or prose within the same frame are left out."""
    box, walls = lattice.box, lattice.walls
    ends = [box.top, box.bottom, *(rule.at for rule in lattice.horizontal), *(y for wall in walls for y in wall[1:])]
    levels = [group[0] for group in clusters(ends, float, 2 * SNAP)]
    pieces = sorted(pieces, key=lambda piece: piece.middle)
    middles = [piece.middle for piece in pieces]
    bands = []
    for top, bottom in pairwise(levels):
        inside = pieces[bisect_left(middles, top) : bisect_left(middles, bottom)]
        bands.append((top, bottom, any(wall.covers((top + bottom) / 2) for wall in walls), by_baseline(inside)))
    walled = [at for at, band in enumerate(bands) if band[2]]
    if not walled:
        return
    stretches = [[walled[0], walled[0]]]
    for above, below in pairwise(walled):
        between = [line for band in bands[above + 1 : below] for line in band[3]]
        is_blank = not between and bands[below][0] - bands[above][1] > 8 and _is_open(lattice, bands[above][1] + 4)
        if len(between) > 4 or is_blank or any(CAPTION.match(line[0].text) for line in between):
            stretches.append([below, below])
        stretches[-1][1] = below
    for first, last in stretches:
        while first > 0 and _is_row(bands[first - 1][3], below=False):
            first -= 1
        while last + 1 < len(bands) and _is_row(bands[last + 1][3], below=True):
            last += 1
        yield Box(box.left, bands[first][0], box.right, bands[last][1])


def _is_open(lattice: Lattice, y: float) -> bool:
    return not any(rule.covers(y) for rule in lattice.vertical)


def _is_row(lines: list[list[Piece]], *, below: bool) -> bool:
    """Of a band with no walls, next to one that has them."""
    if not lines or CAPTION.match(lines[0][0].text):
        return False
    if 2 * sum(len(spaced(line)) > 1 for line in lines) > len(lines):
        return below or len(lines) <= MOST_UNRULED_LINES
    text = lines[0][0].text
    return len(lines) == 1 and len(text.split()) <= TITLE_WORDS and not (below and (":" in text or text[0] == "*"))


def with_unruled_parts(box: Box, inside: Sequence[Piece], around: Sequence[Piece]) -> Box:
    """The labels of the rows may stand outside the rules, and so may the body or the header."""
    lines = by_baseline(inside)
    labels = by_baseline(
        piece for piece in around if piece.right < box.left + SNAP and box.top < piece.middle < box.bottom
    )
    figures = {round(line[0].baseline) + off for line in lines if is_figure(line[0].text) for off in (-1, 0, 1)}
    aligned = [line[-1] for line in labels if round(line[-1].baseline) in figures]
    is_prose = 3 * sum(piece.text[0].islower() for piece in aligned) >= len(aligned)
    if len(aligned) > max(1, 0.6 * len(labels), 0.6 * len(lines)) and not is_prose:
        box = box._replace(left=min(piece.left for piece in aligned) - 1)
    fewest = max(2, 0.7 * max(map(len, lines)))
    column = by_baseline(piece for piece in around if box.left < centre(piece) < box.right)
    below = [line for line in column if line[0].middle > box.bottom]
    above = [line for line in reversed(column) if line[0].middle < box.top]
    for beyond in (below, above):
        for line in beyond:
            row = Box.around(line)
            gap = max(row.top - box.bottom, box.top - row.bottom)
            is_within = box.left - SNAP < row.left and row.right < box.right + SNAP
            if gap > 1.3 * line[0].size or len(spaced(line)) < fewest or not is_within:
                break
            box = Box.around([box, row])
    return box


def upright(line: Line, turn: int, rules: Sequence[Rule]) -> Piece:
    """A heading that is turned on its side, as if it were written level in the middle of its cell."""
    box = Box(line.left, line.top, line.right, line.bottom).turned(turn - line.turn)
    y, levels = (box.top + box.bottom) / 2, [rule.at for rule in rules if rule.covers(centre(box))]
    top, bottom = max((at for at in levels if at < y), default=y), min((at for at in levels if at > y), default=y)
    return Piece(line.text, box.left, box.right, (top + bottom) / 2 + 0.3 * line.size, line.size, line.bold)
