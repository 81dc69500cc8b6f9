"""Columns of prose, and whatever stands beside them. No table runs from one such panel into another."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

from askwell.documents.readers.pdf.page.geometry import Box, centre, clusters, overlap
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import MARKER, Line, Piece, by_baseline, spaced
from askwell.documents.readers.pdf.pairs import LABELLED
from askwell.documents.readers.pdf.tables.columns import gutters

PROSE_LINES = 3
PROSE_WORDS = 3.5
"""On a line, if nothing else shows that it wraps."""
CELL_LINES = 12
MOST_TRIES = 12
MOST_CUTS = 6


def panels(pieces: list[Piece], rules: Sequence[Rule], cuts: int = MOST_CUTS) -> list[list[Piece]]:
    """In reading order."""
    lines = [spaced(line) for line in by_baseline(pieces)]
    joined = [piece for line in lines for piece in line]
    for paragraph in sorted(_paragraphs(joined), key=len, reverse=True)[: MOST_TRIES * bool(cuts)]:
        for x, top, bottom in _gutters_beside(paragraph, joined, rules):
            parts: list[list[Piece]] = [[], [], [], []]
            for piece in pieces:
                parts[0 if piece.middle < top else 3 if piece.middle > bottom else 1 + (centre(piece) > x)].append(
                    piece
                )
            return [panel for part in parts if part for panel in panels(part, rules, cuts - 1)]
    return [pieces]


def framed(pieces: list[Piece], frames: Sequence[Box]) -> list[list[Piece]]:
    """What lies in each frame, and what in none."""
    parts: dict[Box | None, list[Piece]] = {}
    for piece in pieces:
        parts.setdefault(next((frame for frame in frames if frame.holds(piece)), None), []).append(piece)
    return list(parts.values())


def by_panel(lines: list[Line], found: Sequence[Sequence[Piece]]) -> list[Line]:
    """Some programs draw columns a row at a time. The lines of others are left in their order."""
    panel_of = {piece: number for number, panel in enumerate(found) for piece in panel}
    if sum(len({panel_of[piece] for piece in line.pieces if piece in panel_of}) > 1 for line in lines) < 2:
        return lines
    parts: list[list[Line | None]] = [[] for _ in found]
    for line in lines:
        for number, pieces in groupby(line.pieces, lambda piece: panel_of.get(piece, 0)):
            parts[number].append(line.keeping(list(pieces)))
    return [line for part in parts for line in part if line]


def _paragraphs(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Lines that start at one place, follow closely and go on in mid-sentence."""
    for stack in clusters((piece for piece in pieces if " " in piece.text), lambda piece: piece.left, 2):
        runs: list[list[Piece]] = []
        for piece in sorted(stack, key=lambda piece: piece.baseline):
            if not runs or piece.baseline - runs[-1][-1].baseline > 1.7 * piece.size:
                runs.append([])
            runs[-1].append(piece)
        for run in runs:
            box = Box.around(run)
            wrapped = sum(
                below.text[0].islower() and above.right > box.right - 0.3 * box.width for above, below in pairwise(run)
            )
            if (
                len(run) >= PROSE_LINES
                and 2 * wrapped >= len(run) - 1
                and sum(p.text.count(" ") for p in run) > 1.5 * len(run)
            ):
                yield run


def _gutters_beside(
    paragraph: list[Piece], pieces: Sequence[Piece], rules: Sequence[Rule]
) -> Iterator[tuple[float, float, float]]:
    """Where each lies, with its top and bottom. There are none if the paragraph is a table's cell."""
    box = Box.around(paragraph)
    beside = [piece for piece in pieces if box.top < piece.middle < box.bottom and overlap(piece, box) < 0]
    if not beside:
        return
    leftmost = min(beside, key=lambda piece: piece.left)
    column = [piece for piece in beside if piece.left < leftmost.right]
    if len(column) < max(PROSE_LINES, 0.5 * len(paragraph)):
        return
    baselines = {round(piece.baseline) for piece in column}
    is_in_step = sum(round(piece.baseline) in baselines for piece in paragraph) > 0.9 * len(paragraph)
    if is_in_step and not _is_text(column):
        return
    start_together = abs(column[0].baseline - paragraph[0].baseline) < 1 and not any(
        stack[0].text[0].islower() for stack in (column, paragraph)
    )
    if start_together and len(paragraph) < CELL_LINES and Box.around(column).width < 0.6 * box.width:
        return
    left = [piece.right for piece in beside if piece.right <= box.left]
    right = [piece.left for piece in beside if piece.left >= box.right]
    places = [(max(left) + box.left) / 2] if left else []
    places += [max(min(right) - paragraph[0].size, (min(right) + box.right) / 2)] if right else []
    for x in places:
        ruled = [rule.at for rule in rules if rule.covers(x)]
        stops = ruled + [piece.middle for piece in pieces if piece.left < x < piece.right]
        top = max((y for y in stops if y < box.bottom), default=float("-inf"))
        bottom = min((y for y in stops if y > box.top), default=float("inf"))
        is_a_row = top in ruled and bottom in ruled and bottom - top < 1.2 * CELL_LINES * paragraph[0].size
        if top < bottom and not is_a_row:
            yield x, top + 1, bottom - 1


def side_by_side(run: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """The columns of lines that are no table, if they are sentences or lists, to be read one after the other."""
    lines = [spaced(list(line)) for line in run]
    edges = sorted(gutters(lines))
    if sum(len(line) > 1 for line in lines) < 2 or any(
        p.left < x < p.right for line in lines for p in line for x in edges
    ):
        return []
    columns: list[list[Piece]] = [[] for _ in range(len(edges) + 1)]
    for piece in (piece for line in lines for piece in line):
        columns[sum(x < piece.left for x in edges)].append(piece)
    return columns if edges and all(column and _is_text(column) for column in columns) else []


def _is_text(column: Sequence[Piece]) -> bool:
    words = [piece.text.split() for piece in column]
    items = sum(len(line) > 1 and bool(MARKER.fullmatch(line[0])) for line in words)
    wrapped = sum(len(line) > 1 and line[0][0].islower() for line in words)
    return fmean(map(len, words)) >= PROSE_WORDS or 2 * max(items, wrapped) > len(column) or is_labelled(column)


def is_labelled(column: Sequence[Piece]) -> bool:
    return 3 * sum(bool(LABELLED.match(piece.text)) for piece in column) >= max(4, len(column))
