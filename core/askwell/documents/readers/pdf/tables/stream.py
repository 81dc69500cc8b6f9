"""Where lines with gaps stand one under another, as the rows of a table without walls do."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from askwell.documents.readers.pdf.page.geometry import Box, centre, overlap
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import CAPTION, Piece, by_baseline, is_figure, is_left_hanging, spaced
from askwell.documents.readers.pdf.tables.columns import MOST_COLUMNS
from askwell.documents.readers.pdf.tables.header import is_record
from askwell.documents.readers.pdf.tables.region import TextLine, middle

ROW_GAP = 3.6
"""In units of the type size."""
MOST_LONE_LINES = 4
"""Between two rows, in the first column: a section's name, or a label that wraps."""
TALLEST_CELL = 12
SECTION_WORDS = 10
_FOLIO = re.compile(r"\bPage \d+( of \d+)?$")
_NOTE = re.compile(r"(?i)(notes?|sources?)\s*:|\*+|[†‡§]")


def runs(pieces: Sequence[Piece], rules: Sequence[Rule]) -> Iterator[list[TextLine]]:
    """Each run of lines that may be one table."""
    whole = by_baseline(pieces)
    lines = [spaced(line) for line in whole]
    floor = at = 0
    while at < len(lines):
        if len(lines[at]) < 2 or _is_outside(lines[at]):
            at += 1
            continue
        end = _end(lines, at, rules)
        start, end = _trimmed(lines, at, end, rules)
        yield whole[_start(lines, start, end, floor, rules) : end]
        floor = at = end


def _is_outside(line: TextLine) -> bool:
    is_folio = len(line) < 4 and any(_FOLIO.search(piece.text) for piece in line)
    return is_folio or len(line) > 2 * MOST_COLUMNS or bool(CAPTION.match(line[0].text))


def _end(lines: Sequence[TextLine], start: int, rules: Sequence[Rule]) -> int:
    fullest = last = lines[start]
    end, lone, crossing = start + 1, 0, 0
    for at in range(start + 1, len(lines)):
        line, above = lines[at], lines[at - 1]
        size = max(piece.size for piece in last)
        step = (middle(line) - middle(above)) / size
        is_larger = min(piece.size for piece in line) > (1.3 if len(line) == 1 else 2) * size
        if step > ROW_GAP or _is_outside(line) or is_larger:
            break
        if len(line) > 1:
            usual = (middle(above) - middle(lines[max(start, at - 2)])) / size
            is_apart = at > end or step > max(2.2, 1.3 * usual)
            if not _line_up(line, fullest, last, strictly=is_apart and (crossing > 0 or lone > 2 or is_record(last))):
                break
            if is_apart and _opens_another(line, last, lines[max(start, at - 4) : at]):
                break
            fullest, last = max(line, fullest, key=len), line
            end, lone, crossing = at + 1, 0, 0
        elif sum(overlap(line[0], other) > 0 for other in fullest) > 1:
            lone, crossing = lone + 1, crossing + 1
            if crossing > 1 + (not is_record(last)) or not _may_span(line[0], fullest, rules):
                break
        elif end == at and _wraps(line[0], lines[max(start, at - 3) : at], fullest, rules):
            end = at + 1
        else:
            lone += line[0].left < fullest[0].right
            if lone > MOST_LONE_LINES or at - end > TALLEST_CELL or _NOTE.match(line[0].text):
                break
    return end


def _may_span(piece: Piece, fullest: TextLine, rules: Sequence[Rule]) -> bool:
    """Whether a line that runs across columns may name a section, rather than be the prose after the table."""
    box, reach = Box.around(fullest), 1.3 * piece.size
    if all(_across(rules, y, y + reach, box) for y in (piece.middle - reach, piece.middle)):
        return True
    is_sentence = len(piece.text.split()) > SECTION_WORDS or piece.text.endswith(".") or _NOTE.match(piece.text)
    return not is_sentence and (len(fullest) > 2 or piece.left > fullest[0].right)


def _line_up(line: TextLine, fullest: TextLine, last: TextLine, *, strictly: bool) -> bool:
    """Whether most of the gaps of whichever line has fewer are gaps of the other too."""
    for other in (fullest, last):
        few, many = sorted((line, other), key=len)
        gaps = [(left.right, right.left) for left, right in pairwise(many)] + [(many[-1].right, float("inf"))]
        gaps += [(float("-inf"), many[0].left)] * (not strictly)
        shared = sum(any(min(b.left, end) > max(a.right, start) for start, end in gaps) for a, b in pairwise(few))
        straddling = sum(sum(overlap(piece, it) > 0 for it in many) > 1 for piece in few[1:])
        if shared >= (0.8 if strictly else 0.5) * (len(few) - 1) and not (strictly and straddling):
            return True
    return False


def _opens_another(line: TextLine, last: TextLine, before: Sequence[TextLine]) -> bool:
    """After a break, words where figures stood, or bold ones under plain, are the header of the next table."""
    if any(is_figure(piece.text) for piece in line[1:]):
        return is_record(last) and not is_record(line) and line[0].left > last[0].right
    if is_record(last):
        return not line[-1].text[0].isdigit()
    turns_bold = all(piece.bold for piece in line) and not all(piece.bold for piece in last)
    return turns_bold and sum(len(earlier) > 1 for earlier in before) > 2


def _wraps(piece: Piece, before: Sequence[TextLine], fullest: TextLine, rules: Sequence[Rule]) -> bool:
    """Whether a lone piece goes on from a cell above it."""
    above = next((it for line in reversed(before) for it in line if overlap(it, piece) > 0), None)
    if not above:
        return False
    is_in_text = above.left > fullest[0].right and abs(above.left - piece.left) < 1 and not is_figure(above.text)
    if (
        piece.baseline - above.baseline > (2.2 if is_in_text else 1.45) * piece.size
        or abs(piece.size - above.size) > 0.6 + is_in_text
    ):
        return False
    if _across(rules, above.middle, piece.middle, Box.around(fullest)):
        return False
    return (
        piece.left > fullest[0].right or piece.text[0].islower() or piece.text[0] == "(" or is_left_hanging(above.text)
    )


def _across(rules: Sequence[Rule], top: float, bottom: float, box: Box) -> list[Rule]:
    """The rules between two heights that are about as wide as a table."""
    return [
        rule
        for rule in rules[bisect_left(rules, (top,)) : bisect_left(rules, (bottom,))]
        if rule.start < box.left + 12 and min(rule.end, box.right) - max(rule.start, box.left) > 0.9 * box.width
    ]


def _trimmed(lines: Sequence[TextLine], start: int, end: int, rules: Sequence[Rule]) -> tuple[int, int]:
    """Without a running head or notes, which have gaps too but stand apart or outside the rules."""
    if end - start < 3:
        return start, end
    run = lines[start:end]
    width, box = median(len(line) for line in run if len(line) > 1), Box.around(p for line in run for p in line)
    fullest = max(run, key=len)
    across = _across(rules, box.top - 12, box.bottom + 12, Box.around(fullest))
    if len(across) > 1:
        below = [line for line in run if middle(line) > across[-1].at]
        if 2 * len(below) < len(run) and all(len(line) < width and not is_record(line) for line in below):
            end -= len(below)
    step = median(middle(below) - middle(above) for above, below in pairwise(run))
    is_far = middle(run[1]) - middle(run[0]) > max(1.8 * step, 2.2 * run[0][0].size)
    if is_far and _has_page_number(run[0], run[1:]):
        return start, start + 1
    if (
        (is_far or (len(across) > 2 and middle(run[0]) < across[0].at < middle(run[1])))
        and len(run[0]) < width - 1
        and run[0][0].left < box.left + 5
    ):
        return start, start + 1
    return start, end


def _has_page_number(line: TextLine, below: Sequence[TextLine]) -> bool:
    """A bare number at one end of a short line, with no column under it."""
    numbers = [piece for piece in (line[0], line[-1]) if piece.text.isdecimal() and len(piece.text) < 4]
    return len(line) < 4 and any(all(overlap(it, piece) <= 0 for row in below for piece in row) for it in numbers)


def _start(lines: Sequence[TextLine], start: int, end: int, floor: int, rules: Sequence[Rule]) -> int:
    """The header may open with lines of one piece: a heading over several columns, or the top of a tall cell."""
    if end - start < 2:
        return start
    fullest = max(lines[start:end], key=len)
    box = Box.around(fullest)
    top = start
    for at in range(start - 1, max(floor, start - 5) - 1, -1):
        piece, below = lines[at][0], lines[at + 1]
        step = (middle(below) - piece.middle) / piece.size
        is_ruled_off = _across(rules, piece.middle, middle(below), box)
        is_wide = piece.left < fullest[0].right and piece.right > fullest[1].left
        if len(lines[at]) > 1 or step > 2.4 or piece.size > 1.2 * below[0].size or is_wide or CAPTION.match(piece.text):
            return at + 1 if is_ruled_off else top
        is_under_rule = _across(rules, piece.middle - 1.6 * piece.size, piece.middle, box)
        if is_under_rule and (piece.left > fullest[0].right or (step < 1.5 and not is_ruled_off)):
            return at
        if is_ruled_off:
            return at + 1
        is_underlined = any(piece.middle < rule.at < middle(below) and rule.covers(centre(piece)) for rule in rules)
        is_alike = step < 1.7 and abs(piece.size - below[-1].size) < 0.6 and piece.bold == below[-1].bold
        is_centred = abs(centre(piece) - centre(box)) < piece.size and len(fullest) != 3
        if top == at + 1 and piece.left > fullest[0].right and (is_underlined or (is_alike and not is_centred)):
            top = at
    return top
