"""Which value belongs to which label: the one beside it, or the one under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askwell.documents.readers.pdf.page.geometry import centre, overlap
from askwell.documents.readers.pdf.page.lines import Line, Piece, by_baseline, is_figure, spaced, text_of
from askwell.documents.readers.pdf.tables.grid import Grid
from askwell.documents.readers.pdf.tables.screening import is_aligned
from askwell.documents.structure.blocks import TICKED, UNTICKED

LABEL_WORDS = 8
ENTRIES_IN_REACH = 8
LABELLED = re.compile(r"[A-Z][^\s:,;]*(?: [^\s:,;]+){0,4}:(?: |$)")
"""The start of a line that has a label of its own."""
_AMOUNT = re.compile(r"\D{0,4}\d[\d,.]*\W?(?: \w+)?")

Lines = Sequence[Sequence[Piece]]


class Pair(NamedTuple):
    label: str
    """Empty for other words among the pairs, such as a block's heading."""
    value: str


@dataclass
class _Entry:
    first: Piece
    is_label: bool
    values: list[Piece] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        return self.is_label or bool(LABELLED.match(self.first.text))

    def wraps_into(self, piece: Piece) -> bool:
        if self.is_label:
            return bool(self.values) and abs(self.values[0].left - piece.left) < 2
        return self.is_labelled and abs(self.first.left - piece.left) < 2 and piece.text[0].islower()

    @property
    def pair(self) -> Pair:
        if self.is_label and self.values:
            return Pair(self.first.text, text_of(self.values))
        return Pair("", text_of([self.first, *self.values]))


def _may_be_label(piece: Piece) -> bool:
    text = piece.text
    is_worded = any(map(str.isalpha, text)) and text.count(" ") < LABEL_WORDS
    return is_worded and not piece.is_filled_in and TICKED not in text and UNTICKED not in text


def _is_label(piece: Piece) -> bool:
    return piece.text.endswith(":") and _may_be_label(piece)


def pairs_in(run: Lines) -> list[Pair]:
    """Of lines with gaps; none unless they are labels and values. Blocks side by side are read one after the other."""
    lines = [spaced(list(line)) for line in run]
    return _above(lines) or _beside(lines)


def _beside(lines: Lines) -> list[Pair]:
    width, by_weight = max(map(len, lines)), _has_bold_labels(lines)
    is_marked = any(":" in piece.text or piece.is_filled_in for piece in lines[0])
    is_bold = all(piece.bold for piece in lines[0]) and 2 * len(lines[0]) > width + 1
    if len(lines) > 2 and not is_marked and (is_bold or (len(lines[0]) == width and not by_weight)):
        return []  # The first line is a table's header.
    sections: list[list[_Entry]] = [[]]
    strays = 0
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if line[0].baseline - above[0].baseline > 2.4 * line[0].size and len(sections[-1]) > width:
            sections.append([])
        strays += _enter(line, sections[-1], by_weight) * (len(line) > 1)
    if 4 * strays > sum(len(line) for line in lines if len(line) > 1):
        return []
    return [entry.pair for section in sections for entry in _by_block(section)]


def _has_bold_labels(lines: Lines) -> bool:
    """Whether the fullest lines are bold and plain by turns."""
    width = max(map(len, lines))
    rows = [line for line in lines if len(line) == width]
    if len(rows) == 1 and width == 2:  # Alone, it may as well be a numbered heading or a running head.
        name, value = rows[0]
        if value.left - name.left > 12 * name.size or not name.text.replace(" ", "").isalpha():
            return False
    return width % 2 == 0 and all(piece.bold != at % 2 for line in rows for at, piece in enumerate(line))


def _enter(line: Sequence[Piece], entries: list[_Entry], by_weight: bool) -> int:
    """Add a line's pieces to the entries so far. Gives how many are neither labels nor values."""
    earlier, strays = entries[-ENTRIES_IN_REACH:], 0
    label: _Entry | None = None
    is_after_stray = False
    for piece, after in zip(line, [*line[1:], None], strict=True):
        leads = after is not None and (after.is_filled_in or (by_weight and piece.bold and not after.bold))
        is_label = _is_label(piece) or (leads and _may_be_label(piece))
        is_whole = not is_label and bool(LABELLED.match(piece.text))
        is_own = is_label or is_whole or is_after_stray or piece.is_filled_in
        wrapped = next((entry for entry in reversed(earlier) if entry.wraps_into(piece)), None)
        if label and not is_label and (not is_whole or len(line) == 2):
            label.values.append(piece)
            label = None
        elif wrapped and not is_own:
            wrapped.values.append(piece)
        else:
            entries.append(_Entry(piece, is_label))
            label = entries[-1] if is_label else None
            is_heading = by_weight and piece.bold
            is_after_stray = not (is_label or is_whole or is_heading or piece.text[0] in (TICKED, UNTICKED))
            strays += is_after_stray
    return strays


def _by_block(entries: list[_Entry]) -> list[_Entry]:
    """A block is the entries whose labels overlap from left to right."""
    labels = [entry.first for entry in entries if entry.is_labelled]
    abreast = [label for line in by_baseline(labels) if len(line) > 1 for label in line]
    starts, right = [], float("-inf")
    for label in sorted(abreast, key=lambda label: label.left):
        starts += [label.left] * (label.left > right)
        right = max(right, label.right)
    if len(labels) < 2 * len(starts) or any(entry.first.text[0] in (TICKED, UNTICKED) for entry in entries):
        return entries
    return sorted(entries, key=lambda entry: sum(start <= entry.first.left + 2 for start in starts[1:]))


def _above(lines: Lines) -> list[Pair]:
    """A line of labels, with its values under it; and so on."""
    entries: list[_Entry] = []
    heads: list[_Entry] = []
    by_weight = all(piece.bold != at % 2 for at, line in enumerate(lines) for piece in line) and len(lines) % 2 == 0
    by_weight &= len(lines) > 2 or not all(is_figure(piece.text) for piece in lines[-1][1:])
    for line, below in zip(lines, [*lines[1:], []], strict=True):
        is_smaller = bool(below) and max(p.size for p in line) < 0.9 * min(p.size for p in below)
        is_plain = is_smaller or (by_weight and line[0].bold) or (below and all(p.is_filled_in for p in below))
        if all(_is_label(piece) or (is_plain and _may_be_label(piece)) for piece in line):
            entries += (heads := [_Entry(piece, True) for piece in line])
            continue
        for piece in line:
            over = [head for head in heads if _stands_over(head.first, piece)]
            if len(over) != 1 or (over[0].values and not _is_label(over[0].first)) or _is_label(piece):
                return []
            over[0].values.append(piece)
    is_a_table = any(sum(is_figure(value.text) for value in entry.values) > 2 for entry in entries)
    return (
        []
        if is_a_table or 2 * sum(bool(entry.values) for entry in entries) <= len(entries)
        else [it.pair for it in entries]
    )


def _stands_over(label: Piece, value: Piece) -> bool:
    sides = (label.left - value.left, centre(label) - centre(value), label.right - value.right)
    return overlap(label, value) > 0 and min(map(abs, sides)) < value.size


def pairs_in_boxes(grid: Grid) -> list[Pair]:
    """Of a ruled form, in which a box holds a label over its value, or a label's box is followed by its value's."""
    pairs, explained = list[Pair](), 0
    for row in grid.rows:
        label = ""
        for cell in row:
            first, *rest = by_baseline(cell.phrases)
            head, values = first[0], [*first[1:], *(piece for line in rest for piece in line)]
            is_over = values and (_is_label(head) or head.size < 0.88 * values[0].size or values[0].is_filled_in)
            if label and not cell.text.endswith(":"):
                pairs[-1], label = Pair(label, cell.text), ""
                explained += 1
            elif is_over and _may_be_label(head):
                pairs.append(Pair(head.text, text_of(values)))
                explained += 1
            else:
                label = cell.text if cell.text.endswith(":") and cell.text.count(" ") < LABEL_WORDS else ""
                pairs.append(Pair("", cell.text))
                explained += bool(label or LABELLED.match(cell.text))
        if explained == 0 and len(row) > 1:  # A header, over what can only be a table.
            return []
    return pairs if explained >= 0.7 * len(grid.cells) else []


def glossary(grid: Grid) -> list[Pair]:
    """Of two columns of words with no header: short terms, and what each stands for."""
    rows = [[cell.text for cell in row] for row in grid.rows]
    terms = [row[0] for row in rows if len(row) == 2]
    are_terms = all(term[0].isupper() and term.count(" ") < 3 for term in terms)
    if len(grid.stacks) != 2 or len(terms) < max(3, len(rows) / 2) or not are_terms or not is_aligned(grid):
        return []
    if any(is_figure(cell.text) for cell in grid.stacks[1]):
        return []
    return [Pair(*row) if len(row) == 2 else Pair("", "".join(row)) for row in rows]


def stacked(above: Line, below: Line) -> Pair | None:
    """A label over a filled-in field, or over a figure in much larger type."""
    # A unit in small type may follow the figure, so its width tells too.
    is_large = below.size > 1.3 * above.size or below.right - below.left > 0.8 * above.size * len(below.text)
    is_value = below.pieces[0].is_filled_in or (is_large and len(below.pieces) == 1 and _AMOUNT.fullmatch(below.text))
    if not is_value or len(above.pieces) > 1 or not _may_be_label(above.pieces[0]) or above.text.endswith("."):
        return None
    is_under = 0 < below.baseline - above.baseline < 3.5 * above.size and abs(above.left - below.left) < above.size
    return Pair(above.text, below.text) if is_under else None
