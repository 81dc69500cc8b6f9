"""Charts, whose gridlines and labels line up as a table's do."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import Box
from askwell.documents.readers.pdf.page.graphics import Ruling
from askwell.documents.readers.pdf.tables.cells import Cell
from askwell.documents.readers.pdf.tables.grid import Grid

FEWEST_BARS = 3
_TICK = re.compile(r"[$€£]?([-−–]?\d[\d, ]*(?:\.\d+)?) ?%?")


def is_chart(grid: Grid, ruling: Ruling) -> bool:
    box, size = grid.region.box, grid.region.size
    fill = sum(cell.rows * (cell.last - cell.first + 1) for cell in grid.cells) / len(grid.rows) / len(grid.columns)
    reach = box.grown(2)
    curves = [curve for curve in ruling.curves if reach.holds(curve) and curve.width < 1.2 * box.width]
    is_plotted = any(min(it.width, it.height) > 4 * size for it in curves) or len(curves) > 3 * len(grid.cells)
    if fill < 0.8 and (is_plotted or _is_axis(grid.stacks[0])):
        return True
    if curves and 5 * size * len(grid.region.lines) < box.height:
        return True
    if len(grid.stacks) == 2 and all(map(_is_axis, grid.stacks)):
        return True
    if (fill < 0.8 or not grid.is_headed) and _has_bars(grid, ruling.shades):
        return True
    return fill < 0.45 and len(grid.rows[0]) < len(grid.columns) / 2 and len(grid.stacks[0]) < 0.7 * len(grid.rows)


def _has_bars(grid: Grid, shades: Sequence[Box]) -> bool:
    """Blocks of one thickness that rise from one line to different lengths. Highlighted words do that too."""
    box = grid.region.box.grown(grid.region.size)
    lengths: dict[tuple[bool, int, int], set[int]] = defaultdict(set)
    widths = {round((phrase.right - phrase.left) / 4) for line in grid.region.lines for phrase in line}
    for bar in shades:
        if box.meets(bar):
            lengths[True, round(bar.bottom), round(bar.width)].add(round(bar.height / 4))
            lengths[False, round(bar.left), round(bar.height)].add(round(bar.width / 4))
    return any(
        len(found) >= FEWEST_BARS and (is_upright or not all(widths & {n - 1, n, n + 1} for n in found))
        for (is_upright, _, _), found in lengths.items()
    )


def _is_axis(stack: Sequence[Cell]) -> bool:
    """Numbers that fall by equal steps, and are no years."""
    ticks = [_TICK.fullmatch(line) for cell in stack for line in cell.text.split("\n")]
    values = [float(re.sub("[−–]", "-", re.sub("[, ]", "", tick[1]))) for tick in ticks if tick]
    steps = [round(above - below, 6) for above, below in pairwise(values)]
    if len(steps) < 3 or 1900 < values[0] < 2100 > values[-1] > 1900:
        return False
    step = max(steps[:20], key=steps.count)
    return step > 0 and steps.count(step) >= max(3, 0.7 * len(steps))
