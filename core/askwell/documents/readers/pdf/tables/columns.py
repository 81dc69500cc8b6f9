"""A table's columns: between its walls, and between the gutters that its text leaves."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from askwell.documents.readers.pdf.page.geometry import centre, clusters
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import Piece, is_figure
from askwell.documents.readers.pdf.tables.lattice import NARROWEST_COLUMN
from askwell.documents.readers.pdf.tables.region import Region, TextLine, middle

MOST_COLUMNS = 100
Reach = tuple[int, int]
"""The first and the last column that a cell covers."""


class Columns:
    def __init__(self, region: Region) -> None:
        self._region, box = region, region.box
        inner = [
            rule for rule in region.vertical if box.left + NARROWEST_COLUMN < rule.at < box.right - NARROWEST_COLUMN
        ]
        heights = [middle(line) for line in region.lines]
        inner = [rule for rule in inner if any(map(rule.covers, heights))]
        self._walls = {fmean(rule.at for rule in group): group for group in clusters(inner, lambda rule: rule.at, 5)}
        self.edges = [box.left, *self._walls, box.right]
        compartments: list[list[TextLine]] = [[] for _ in self.edges[1:]]
        for line in region.lines:
            parts: dict[int, TextLine] = {}
            for phrase in line:
                first, last = self._crossed(phrase)
                if first == last:
                    parts.setdefault(first, []).append(phrase)
            for column, phrases in parts.items():
                compartments[column].append(phrases)
        is_walled = region.is_lattice and bool(self._walls)
        self.edges += [x for lines in compartments for x in gutters(lines, is_walled)]
        self.edges.sort()
        self._rules = [self._walls.get(x, []) for x in self.edges]
        self._is_mostly_walled = [2 * sum(_covers(rules, y) for y in heights) >= len(heights) for rules in self._rules]
        self.extents = self._extents()
        """The left and the right of each column's text."""

    def __len__(self) -> int:
        return len(self.edges) - 1

    def at(self, x: float) -> int:
        return min(max(bisect_right(self.edges, x) - 1, 0), len(self) - 1)

    def centre(self, first: int, last: int) -> float:
        return (self.extents[first][0] + self.extents[last][1]) / 2

    def under(self, rule: Rule) -> list[int]:
        return [column for column in range(len(self)) if rule.covers(self.centre(column, column))]

    def has_wall(self, edge: int, y: float) -> bool:
        return _covers(self._rules[edge], y)

    def reaches(self, line: TextLine) -> list[Reach]:
        """The columns that each phrase runs over, short of a wall or another phrase."""
        crossed = [self._crossed(phrase) for phrase in line]
        if all(first == last for first, last in crossed):
            return crossed
        homes = [self.at(centre(phrase)) for phrase in line]
        for index, (phrase, (first, last)) in enumerate(zip(line, crossed, strict=True)):
            is_free = not index or crossed[index - 1][1] < first
            is_stopped = index + 1 < len(line) and crossed[index + 1][0] <= homes[index]
            if first < last and is_free and (is_stopped or self.has_wall(first + 1, phrase.middle)):
                homes[index] = first if self._is_flush(phrase, first) or is_stopped else homes[index]
        reaches: list[Reach] = []
        for index, (phrase, home, (first, last)) in enumerate(zip(line, homes, crossed, strict=True)):
            first = max(first, min(home, reaches[-1][1] + 1)) if reaches else first
            last = min(last, max(home, homes[index + 1] - 1)) if index + 1 < len(line) else last
            left, right = self._open((home, home), phrase.middle, (first, last), anywhere=True)
            reaches.append((left, right))
        return reaches

    def compartment(self, reach: Reach, y: float) -> Reach:
        """A cell's reach, out to the walls at its height. A wall that is missing there marks a merged cell."""
        return self._open(reach, y, (0, len(self) - 1), anywhere=False)

    def _open(self, reach: Reach, y: float, limits: Reach, *, anywhere: bool) -> Reach:
        def is_open(edge: int) -> bool:
            return (anywhere or self._is_mostly_walled[edge]) and not self.has_wall(edge, y)

        first, last = reach
        while first > limits[0] and is_open(first):
            first -= 1
        while last < limits[1] and is_open(last + 1):
            last += 1
        return first, last

    def _is_flush(self, phrase: Piece, column: int) -> bool:
        return phrase.left - self.edges[column] < phrase.size

    def _crossed(self, phrase: Piece) -> Reach:
        slack = min(0.4 * phrase.size, (phrase.right - phrase.left) / 2)
        return self.at(phrase.left + slack), self.at(phrase.right - slack)

    def _extents(self) -> list[tuple[float, float]]:
        stacks: list[list[Piece]] = [[] for _ in range(len(self))]
        for line in self._region.lines:
            for phrase in line:
                first, last = self._crossed(phrase)
                if first == last:
                    stacks[first].append(phrase)
        return [
            (min(phrase.left for phrase in stack), max(phrase.right for phrase in stack)) if stack else edges
            for stack, edges in zip(stacks, pairwise(self.edges), strict=True)
        ]


def _covers(rules: Sequence[Rule], y: float) -> bool:
    return any(rule.start <= y <= rule.end for rule in rules)


def gutters(lines: Sequence[TextLine], is_walled: bool = False) -> Iterator[float]:
    """Cut where most lines have a gap and fewest run across, and then each side likewise."""
    waiting, count = [lines], 0
    while waiting and count < MOST_COLUMNS:
        lines = waiting.pop()
        if (x := _best_gutter(lines, is_walled)) is not None:
            yield x
            count += 1
            waiting.append([left for line in lines if (left := [phrase for phrase in line if phrase.right <= x])])
            waiting.append([right for line in lines if (right := [phrase for phrase in line if phrase.left >= x])])


def _best_gutter(lines: Sequence[TextLine], is_walled: bool) -> float | None:
    gaps = [(left, right) for line in lines for left, right in pairwise(line) if left.right < right.left]
    if not gaps:
        return None
    opens, closes = np.array([(left.right, right.left) for left, right in gaps]).T
    starts, ends = np.array([(phrase.left, phrase.right) for line in lines for phrase in line]).T
    marks = np.unique(np.concatenate([starts, ends]))
    xs = (marks[1:] + marks[:-1]) / 2
    parted, crossed = _depth(opens, closes, xs), _depth(starts, ends, xs)
    merit = np.where(parted > crossed, parted - 3.0 * crossed + 1e-4 * np.diff(marks), -np.inf)
    for at in np.argsort(-merit)[:5]:
        x = float(xs[at])
        beside = [(left, right) for left, right in gaps if left.right < x < right.left]
        if merit[at] > -np.inf and _is_gutter(beside, int(crossed[at]), len(lines), is_walled):
            return x
    return None


def _depth(starts: np.ndarray, ends: np.ndarray, xs: np.ndarray) -> np.ndarray:
    """How many of the intervals hold each place."""
    return np.searchsorted(np.sort(starts), xs) - np.searchsorted(np.sort(ends), xs)


def _is_gutter(beside: Sequence[tuple[Piece, Piece]], crossed: int, lines: int, is_walled: bool) -> bool:
    width = median((right.left - left.right) / left.size for left, right in beside)
    figures = sum(is_figure(right.text) for _, right in beside)
    if is_walled:  # Whoever ruled some columns would have ruled this one, unless it is plain without.
        is_plain = 2 * figures > len(beside) or (width > 1.5 and len(beside) > 3)
        enough = min(3, 0.4 * lines) if width > 1.5 and not crossed else 0.4 * lines
        return is_plain and len(beside) >= max(2, enough, 3 * crossed)
    if width < 0.9:
        return len(beside) >= max(3, 2 * crossed, 0 if 2 * figures > len(beside) else lines / 2)
    return len(beside) > 1 or width > 1.5 or lines < 3
