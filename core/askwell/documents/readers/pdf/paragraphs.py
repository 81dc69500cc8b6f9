"""Where a page's lines join into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from askwell.documents.readers.formatting import STRIKE_OFF, STRIKE_ON
from askwell.documents.readers.pdf.layout import Inset
from askwell.documents.readers.pdf.order import top_down
from askwell.documents.readers.pdf.page.lines import MARKER, Line, is_left_hanging
from askwell.documents.readers.pdf.page.text import WIDEST_SPACE
from askwell.documents.readers.pdf.pairs import LABELLED, stacked
from askwell.documents.structure.blocks import TICKED, UNTICKED

LONGEST_CODE_LINE = 200
_SENTENCE_END = re.compile(rf"[.?!:][\"'”’)\]{STRIKE_OFF}]*(\^\d+)?$")

Paragraph = tuple[Line, ...]


def blocks_of(lines: Sequence[Line], has_code: bool) -> Iterator[Paragraph | Inset]:
    """`has_code` says that monospaced type is the exception in this document, and so marks a listing."""
    lines = top_down(lines)
    measures = _Measures([line for line in lines if not isinstance(line, Inset)])
    paragraph: list[Line] = []
    for line in lines:
        if len(paragraph) == 1 and not isinstance(line, Inset) and (pair := stacked(paragraph[0], line)):
            yield Inset(line.pieces, line.baseline, line.size, False, line.turn, content=[pair])
            paragraph = []
            continue
        if paragraph and (isinstance(line, Inset) or not _goes_on(paragraph, line, measures, has_code)):
            yield tuple(paragraph)
            paragraph = []
        if isinstance(line, Inset):
            yield line
        else:
            paragraph.append(line)
    if paragraph:
        yield tuple(paragraph)


def is_code(paragraph: Sequence[Line]) -> bool:
    return paragraph[0].monospaced and paragraph[-1].monospaced


def listing(paragraph: Sequence[Line]) -> str:
    """With its indentation and its blank lines."""
    margin, rows = min(line.left for line in paragraph), list[str]()
    steps = [below.baseline - above.baseline for above, below in pairwise(paragraph)]
    leading = min((step for step in steps if step > 0.6 * paragraph[0].size), default=0)
    for line, step in zip(paragraph, [leading, *steps], strict=True):
        if not rows or step > 0.6 * line.size:
            rows += [""] * (1 + (step > 1.6 * leading))
        for piece in line.pieces:
            width = max(piece.right - piece.left, 0.3 * piece.size * len(piece.text)) / len(piece.text)
            column = min(round((piece.left - margin) / width), LONGEST_CODE_LINE)
            rows[-1] = rows[-1].ljust(max(column, len(rows[-1]) + bool(rows[-1]))) + piece.text
    return "\n".join(rows)


def _goes_on(paragraph: Sequence[Line], line: Line, measures: "_Measures", has_code: bool) -> bool:
    last = paragraph[-1]
    step = (line.baseline - last.baseline) / line.size
    if line.turn != last.turn:
        return False
    if has_code and is_code(paragraph):
        return line.monospaced and -0.6 < step < 3.2
    if (
        has_code
        and line.monospaced
        and step > 0.6
        and (_SENTENCE_END.search(last.text) or abs(line.left - last.left) > line.size)
    ):
        return False
    return measures.joins(paragraph, line)


def runs_on(paragraph: Sequence[Line], line: Line) -> bool:
    """Whether a paragraph goes on in a line at the top of the next column or page."""
    last = paragraph[-1]
    if _differ(last, line) or _SENTENCE_END.search(last.text) or _opens_item(line):
        return False
    is_full = len(paragraph) > 1 and last.right > paragraph[-2].right - 4 * last.size
    return is_full or _is_mid_sentence(last, line)


def _differ(above: Line, below: Line) -> bool:
    """Within a sentence a line may be set smaller, or bold, for a name or some code in it."""
    change = abs(above.size - below.size) / above.size
    return change > 0.25 if _is_mid_sentence(above, below) else change > 0.08 or above.bold != below.bold


def _opens_item(line: Line) -> bool:
    return bool(MARKER.fullmatch(line.text.partition(" ")[0]))


def _is_a_row(line: Line) -> bool:
    """Whether it has a gap too wide for any space."""
    return any(right.left - left.right > WIDEST_SPACE * line.size for left, right in pairwise(line.pieces))


def _is_mid_sentence(above: Line, below: Line) -> bool:
    return below.text.lstrip(STRIKE_ON)[:1].islower() or is_left_hanging(above.text)


class _Measures:
    """A page's usual line spacing, and the right edges of its columns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        steps = Counter(round((below.baseline - above.baseline) / below.size, 1) for above, below in pairwise(lines))
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.2)
        self._edges: dict[int, float] = {}
        for line in lines:
            self._edges[round(line.left)] = max(line.right, self._edges.get(round(line.left), line.right))

    def joins(self, paragraph: Sequence[Line], line: Line) -> bool:
        last = paragraph[-1]
        step = (line.baseline - last.baseline) / line.size
        if step < -0.6:
            return runs_on(paragraph, line)
        if step < 0.6:  # The rest of the same line, after a superscript or a formula.
            return line.left > last.left
        if _differ(last, line) or step > 1.25 * self._spacing:
            return False
        ended = bool(_SENTENCE_END.search(last.text))
        if _opens_item(line) and (ended or _opens_item(paragraph[0]) or not is_left_hanging(last.text)):
            return False
        if line.text[0] in (TICKED, UNTICKED) or line.pieces[0].is_filled_in:
            return False
        edge = max(self._edges[round(last.left)], line.right)
        if LABELLED.match(line.text) and not is_left_hanging(last.text):
            is_full = last.right - last.left > max(0.85 * (edge - last.left), 20 * last.size)
            if LABELLED.match(paragraph[0].text) or not is_full:
                return False
        if _is_a_row(last) and _is_a_row(line):
            return False
        if not ended and _is_mid_sentence(last, line):
            return True
        if not ended:
            return last.right - last.left > max(0.6 * (edge - last.left), 10 * last.size)
        first_word = 0.6 * line.size * (len(line.text.partition(" ")[0]) + 2)
        is_indented = line.left > last.left + 0.8 * line.size and not _opens_item(last)
        return last.right + first_word > edge and not is_indented
