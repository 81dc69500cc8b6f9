"""The lines at the head of a table, whose cells wrap and span columns more freely than those of its body."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from askwell.documents.readers.pdf.page.geometry import centre
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import is_figure
from askwell.documents.readers.pdf.tables.cells import Cell, cells_across
from askwell.documents.readers.pdf.tables.columns import Columns
from askwell.documents.readers.pdf.tables.region import Region, TextLine, middle

MOST_LINES = 12
MOST_UNRULED_LINES = 5
_PERIOD = re.compile(r"\W*(\d\d?\W+){0,2}(19|20)\d\d(\W+\d\d(\d\d)?)?(\D*|\^\d)|\(\d{1,2}\)|\W*0{3}s?\W*|[^\d\-–—]*")


def is_record(line: TextLine) -> bool:
    """Whether it is mostly figures past its label. Years, units and the numbers of columns are a header's."""
    figures = sum(is_figure(phrase.text) and not _PERIOD.fullmatch(phrase.text) for phrase in line[1:])
    return figures > 0 and 2 * figures >= len(line) - 1


def header_lines(region: Region, columns: Columns) -> int:
    """How many there are. A rule ends them, or else the first figures."""
    lines = region.lines
    borders = [
        {column for rule in region.rules_between(middle(above), middle(below)) for column in columns.under(rule)}
        for above, below in pairwise(lines)
    ]
    widest = max(map(len, borders), default=0)
    found = 0
    for count, border in enumerate(borders[:MOST_LINES], 1):
        if len(border) < max(widest, len(columns) / 2):
            continue
        head = lines[:count]
        entries = sum(len(line) == len(columns) and line[0].text[0].isupper() for line in head)
        if (
            sum(map(is_record, head)) > 1
            or (entries > 2 and not region.is_lattice)
            or (found and _is_body(head[found:], columns))
        ):
            break
        found = count
        cells = cells_across(head[-1:], columns)
        if not any(cell.first < cell.last and (cell.first or len(cells) > 1 or count == 1) for cell in cells):
            is_sparse = 2 * len(cells_across(head, columns)) <= len(columns) and not region.is_lattice
            if not is_sparse:
                break
    return found or _unruled_header_lines(lines, columns)


def _is_body(lines: Sequence[TextLine], columns: Columns) -> bool:
    return len(lines) > MOST_UNRULED_LINES or any(
        is_record(line) and not columns.at(line[0].left + 1) for line in lines
    )


def _unruled_header_lines(lines: Sequence[TextLine], columns: Columns) -> int:
    def has_stub(line: TextLine) -> bool:
        return columns.at(line[0].left + 1) == 0

    sample = lines[: MOST_UNRULED_LINES + 2]
    head = list(takewhile(lambda line: not is_record(line), sample))
    named = [at for at, line in enumerate(head) if has_stub(line) and len(line) > 1]
    if len(head) == len(sample) or len(named) > 1:
        bold = list(takewhile(lambda line: all(phrase.bold for phrase in line), head))
        head = bold if 0 < len(bold) < len(sample) else list(takewhile(lambda line: not has_stub(line), head))
    elif named:  # Under the line that names the rows, a lone phrase is the top of the first row.
        tops = (at for at in range(named[0] + 1, len(head)) if len(head[at]) == 1 and head[at][0].text[0].isupper())
        head = head[: next((at for at in tops if not (head[at][0].bold and head[0][0].bold)), len(head))]
    while head and len(head[-1]) == 1 and has_stub(head[-1]):  # It opens the first section.
        head.pop()
    return len(head) if len(head) < len(lines) else 0


def header_cells(count: int, region: Region, columns: Columns) -> list[Cell]:
    """Lines over the same columns are one cell. Each cell takes the row under those above it."""
    lines = region.lines[:count]
    cells: list[Cell] = []
    lowest: dict[int, Cell] = {}
    for index, line in enumerate(lines):
        across = cells_across([line], columns)
        _widen(across, lines, index, region, columns)
        for cell in across:
            reach = range(cell.first, cell.last + 1)
            above, phrase = lowest.get(cell.first), cell.phrases[0]
            is_same = above and (above.first, above.last) == (cell.first, cell.last) and above is lowest[cell.last]
            if above and is_same and not region.is_parted(centre(phrase), above.phrases[-1].middle, phrase.middle):
                above.phrases += cell.phrases
            else:
                cell.row = max((lowest[column].row + 1 for column in reach if column in lowest), default=0)
                cells.append(cell)
                lowest |= dict.fromkeys(reach, cell)
    depth = max((cell.row + 1 for cell in cells), default=0)
    for cell in cells:
        if all(lowest[column] is cell for column in range(cell.first, cell.last + 1)):
            phrase = cell.phrases[0]
            if not cell.row and region.is_parted(centre(phrase), middle(lines[0]), phrase.middle):
                cell.row = depth - 1  # It has an empty cell above it.
            cell.rows = depth - cell.row
    return cells


def _widen(cells: list[Cell], lines: Sequence[TextLine], index: int, region: Region, columns: Columns) -> None:
    """A short heading may stand for more columns than it touches: those of the rule under it, or those around it."""
    y, later = middle(lines[index]), lines[index + 1 :]
    if not later:
        return
    fullest = max(later, key=len)
    if _tile([cell for cell in cells if cell.last], fullest, columns):
        return
    texts = [phrase.text for phrase in fullest]
    is_over_groups = len(set(texts)) < len(texts) >= 2 * sum(cell.first > 0 for cell in cells)
    is_over_groups &= len({cell.text for cell in cells}) == len(cells)
    for at, cell in enumerate(cells):
        box = cell.box
        low = max(cells[at - 1].last + 1 if at else 0, min(cell.first, 1))
        high = cells[at + 1].first - 1 if at + 1 < len(cells) else len(columns) - 1
        walls = [edge for edge in range(1, len(columns)) if columns.has_wall(edge, y)]
        low = max([low, *(edge for edge in walls if edge <= cell.first)])
        high = min([high, *(edge - 1 for edge in walls if edge > cell.last)])
        rule = _underline(cell, later, region)
        under = columns.under(rule) if rule else []
        if rule and under:
            low, high = min(max(low, under[0]), cell.first), max(min(high, under[-1]), cell.last)
            rivals = [p for line in lines for p in line if abs(p.middle - y) < 0.8 * p.size and rule.covers(centre(p))]
            if len(rivals) == len(cell.phrases) and cell.last:
                cell.first, cell.last = low, high
                continue
        is_in_gutter = not any(
            left < centre(box) < right for left, right in columns.extents[cell.first : cell.last + 1]
        )
        if cell.last and (under or cell.first < cell.last or is_over_groups or is_in_gutter):
            _centre_over(cell, low, high, columns)


def _tile(cells: Sequence[Cell], below: TextLine, columns: Columns) -> bool:
    """Where the same names come round again below, each of these cells heads one round of them."""
    texts = [phrase.text for phrase in below]
    if len(cells) < 2 or len({cell.text for cell in cells}) < len(cells) or (period := len(texts) // len(cells)) < 2:
        return False
    start = len(texts) - period * len(cells)
    places = [columns.at(centre(phrase)) for phrase in below[start:]]
    rounds = list(zip(cells, places[::period], places[period - 1 :: period], strict=True))
    if texts[start:] != texts[-period:] * len(cells) or not all(a <= it.first <= it.last <= b for it, a, b in rounds):
        return False
    for cell, first, last in rounds:
        cell.first, cell.last = first, last
    return True


def _underline(cell: Cell, later: Sequence[TextLine], region: Region) -> Rule | None:
    phrase = cell.phrases[0]
    bottom = min(middle(later[-1]), phrase.middle + 1.5 * phrase.size)
    return next((rule for rule in region.rules_between(phrase.middle, bottom) if rule.covers(centre(phrase))), None)


def _centre_over(cell: Cell, low: int, high: int, columns: Columns) -> None:
    x, size = centre(cell.box), cell.phrases[0].size
    fits = [
        (last - first, first, last)
        for first in range(low, cell.first + 1)
        for last in range(cell.last, high + 1)
        if min(abs(columns.centre(first, last) - x), abs((columns.edges[first] + columns.edges[last + 1]) / 2 - x))
        < 0.8 * size + 0.03 * (columns.edges[last + 1] - columns.edges[first])
    ]
    if fits:
        _, cell.first, cell.last = max(fits)
