"""Lines that wide gaps cut into pieces: either a table, or columns of prose drawn side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from askwell.documents.readers.pdf.lines import Line, Piece

PROSE_WORDS = 3.5
ROW_GAP = 3.5

Grid = list[list[str]]
Column = tuple[float, float]


def in_reading_order(lines: Sequence[Line]) -> Iterator[Line | Grid]:
    """A page's lines, with each column whole and each table as a grid."""
    start = 0
    while start < len(lines):
        run = _run_from(lines, start)
        columns = _columns(run)
        if not columns:
            yield from run
        elif _is_prose(run, columns):
            for column in range(len(columns)):
                for line in run:
                    if pieces := tuple(piece for piece in line.pieces if _column_of(piece, columns) == column):
                        yield replace(line, pieces=pieces)
        else:
            while len(run[-1].pieces) == 1 and _column_of(run[-1].pieces[0], columns) == 0:
                run.pop()
            yield _grid(run, columns)
        start += len(run)


def _run_from(lines: Sequence[Line], start: int) -> list[Line]:
    """A line in pieces with the lines close below it, up to one that runs across their gap."""
    run = [lines[start]]
    if len(run[0].pieces) == 1:
        return run
    lowest, pieces = run[0].baseline, run[0].pieces
    for line in lines[start + 1 :]:
        if not lowest - ROW_GAP * line.size < line.baseline < run[0].baseline + line.size:
            break
        if len(line.pieces) > 1:
            pieces = max(pieces, line.pieces, key=len)
        elif line.size > 1.1 * run[0].size or sum(_overlap(piece, line.left, line.right) > 0 for piece in pieces) > 1:
            break
        run.append(line)
        lowest = min(lowest, line.baseline)
    return run


def _columns(run: Sequence[Line]) -> list[Column]:
    """Where the columns lie, going by the fullest lines; none if those do not line up."""
    if sum(len(line.pieces) > 1 for line in run) < 2:
        return []
    width = max(len(line.pieces) for line in run)
    stacks = zip(*(line.pieces for line in run if len(line.pieces) == width), strict=True)
    columns = [(min(piece.left for piece in stack), max(piece.right for piece in stack)) for stack in stacks]
    return columns if all(left[1] < right[0] for left, right in pairwise(columns)) else []


def _overlap(piece: Piece, left: float, right: float) -> float:
    return min(piece.right, right) - max(piece.left, left)


def _column_of(piece: Piece, columns: Sequence[Column]) -> int:
    return max(range(len(columns)), key=lambda column: _overlap(piece, *columns[column]))


def _is_prose(run: Sequence[Line], columns: Sequence[Column]) -> bool:
    stacks = zip(*(line.pieces for line in run if len(line.pieces) == len(columns)), strict=True)
    return all(fmean(len(piece.text.split()) for piece in stack) >= PROSE_WORDS for stack in stacks)


def _grid(run: Sequence[Line], columns: Sequence[Column]) -> Grid:
    """Cells are drawn one after another, so a row ends where the text goes back to an earlier column."""
    grid: Grid = []
    last = len(columns)
    for line in run:
        for piece in line.pieces:
            column = _column_of(piece, columns)
            if column < last:
                grid.append([""] * len(columns))
            grid[-1][column] = f"{grid[-1][column]} {piece.text}".strip()
            last = column
    return grid
