"""What has rows and columns and yet is no table: a list, a page of contents, prose."""

import re
from collections import Counter
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import centre, clusters
from askwell.documents.readers.pdf.page.graphics import Ruling
from askwell.documents.readers.pdf.page.lines import MARKER, is_figure
from askwell.documents.readers.pdf.tables.cells import Cell
from askwell.documents.readers.pdf.tables.charts import is_chart
from askwell.documents.readers.pdf.tables.grid import Grid

_NUMBER_OF_ITEM = re.compile(r"\(?\d{1,3}(\.\d+)*[.)]?|[a-z]")


def is_table(grid: Grid, ruling: Ruling) -> bool:
    full = [row for row in grid.rows if len(row) > 1]
    if len(grid.stacks) < 2 or len(grid.rows) < 2 or not full or is_chart(grid, ruling):
        return False
    if grid.region.is_lattice:
        return len(full) > 1 or len(grid.rows[0]) == len(grid.stacks) or len(grid.cells) > len(full[0]) > 2
    if len(full) < 2 or not is_aligned(grid) or _is_jumbled(grid) or _is_list(grid):
        return False
    body = [cell for row in full[1:] for cell in row[1:]]
    figures = sum(is_figure(cell.text) for cell in body)
    is_ruled = _is_ruled(grid)
    if len(full) == 2:
        return (is_ruled and grid.is_headed) or (figures > 1 and 2 * figures > len(body))
    if is_ruled or grid.is_headed or 2 * figures >= len(body):
        return True
    return len(grid.stacks) > 2 and len(grid.cells) > 0.7 * len(full) * len(grid.stacks) and not _is_prose(grid)


def _is_ruled(grid: Grid) -> bool:
    return sum(rule.end - rule.start > 0.8 * grid.region.box.width for rule in grid.region.horizontal) > 1


def is_aligned(grid: Grid) -> bool:
    """The wide spaces of justified text, and the labels of a drawing, line up only by chance."""
    size, aligned, count = grid.region.size, 0, 0
    for stack in grid.stacks[1:]:
        boxes = [cell.box for cell in stack if cell.first == cell.last]
        sides = (lambda box: box.left, lambda box: box.right, centre)
        slack = size * (1.2 if 2 * sum(is_figure(cell.text) for cell in stack) > len(stack) else 0.4)
        most = max((len(group) for side in sides for group in clusters(boxes, side, slack)), default=0)
        aligned += most if most > 1 or len(grid.rows) < 4 else 0
        count += len(boxes)
    return aligned >= 0.5 * count and (aligned > len(grid.stacks) - 1 or len(grid.rows) < 3)


def _is_jumbled(grid: Grid) -> bool:
    """Unrelated things side by side leave wide gaps inside cells, and mix their type sizes."""

    def is_mixed(cell: Cell) -> bool:
        return any(
            b.left - a.right > 1.5 * a.size or (not 0.8 < a.size / b.size < 1.25 and min(len(a.text), len(b.text)) > 3)
            for a, b in pairwise(cell.phrases)
        )

    sizes = Counter(round(cell.phrases[0].size) for row in grid.rows[1:] for cell in row)
    is_motley = len(sizes) > 2 and max(sizes.values()) < 0.7 * sizes.total()
    return is_motley or 6 * sum(map(is_mixed, grid.cells)) > len(grid.cells)


def _is_list(grid: Grid) -> bool:
    """Numbered items or notes, entries with their page numbers, or bullets side by side."""
    if 2 * sum(
        bool(MARKER.fullmatch(cell.text.partition(" ")[0])) and " " in cell.text for cell in grid.cells
    ) > 1.5 * len(grid.cells):
        return True
    if _is_contents(grid) and not _is_ruled(grid):
        return True
    if grid.is_headed or len(grid.stacks) > 2:
        return False
    first, last = ([cell.text for cell in stack] for stack in grid.stacks)
    return 2 * sum(bool(_NUMBER_OF_ITEM.fullmatch(text)) for text in first) > len(first) and not any(
        map(is_figure, last)
    )


def _is_contents(grid: Grid) -> bool:
    """Its only figures are page numbers, which rise unevenly and have no heading, and the numbers of sections."""
    found = False
    for stack in grid.stacks:
        texts = [cell.text for cell in stack if cell.first == cell.last]
        figures = [text for text in texts if is_figure(text)]
        pages = [int(text) for text in figures if text.isdecimal() and len(text) < 4]
        if len(pages) > 2 and len(pages) == len(figures) and pages == sorted(pages) and texts[0] == figures[0]:
            found |= any(below - above != 1 for above, below in pairwise(pages))
        elif 2 * len(figures) > len(texts) and not (
            stack is grid.stacks[0] and all(map(_NUMBER_OF_ITEM.fullmatch, figures))
        ):
            return False
    return found and sum(" " in cell.text for cell in grid.cells) >= len(grid.rows) / 2


def _is_prose(grid: Grid) -> bool:
    """Narrow columns of it."""
    return all(
        2 * sum(phrase.text[0].islower() for cell in stack for phrase in cell.phrases)
        > sum(len(cell.phrases) for cell in stack)
        and 2 * sum(" " in cell.text for cell in stack) > len(stack)
        for stack in grid.stacks
    )
