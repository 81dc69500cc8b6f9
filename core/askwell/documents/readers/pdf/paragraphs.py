"""Where a page's lines join into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from askwell.documents.readers.pdf.columns import Grid, in_reading_order
from askwell.documents.readers.pdf.lines import MARKER, Line
from askwell.documents.readers.pdf.order import top_down

_SENTENCE_END = re.compile(r"[.?!:][\"'”’)\]]*(\^\d+)?$")
_LEFT_HANGING = re.compile(r"(?:[,-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|is|was|are|were))$")

Paragraph = tuple[Line, ...]


def blocks_of(lines: Sequence[Line]) -> Iterator[Paragraph | Grid]:
    items = list(in_reading_order(top_down(lines)))
    measures = _Measures([item for item in items if isinstance(item, Line)])
    paragraph: list[Line] = []
    for item in items:
        if paragraph and not (isinstance(item, Line) and measures.joins(paragraph, item)):
            yield tuple(paragraph)
            paragraph = []
        if isinstance(item, Line):
            paragraph.append(item)
        else:
            yield item
    if paragraph:
        yield tuple(paragraph)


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


def _is_left_hanging(line: Line) -> bool:
    return bool(_LEFT_HANGING.search(line.text[-6:]))


def _is_mid_sentence(above: Line, below: Line) -> bool:
    return below.text[0].islower() or _is_left_hanging(above)


class _Measures:
    """A page's usual line spacing, and the right edges of its columns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        steps = Counter(round((above.baseline - below.baseline) / below.size, 1) for above, below in pairwise(lines))
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.2)
        self._edges: dict[int, float] = {}
        for line in lines:
            self._edges[round(line.left)] = max(line.right, self._edges.get(round(line.left), line.right))

    def joins(self, paragraph: Sequence[Line], line: Line) -> bool:
        last = paragraph[-1]
        step = (last.baseline - line.baseline) / line.size
        if step < -0.6:
            return runs_on(paragraph, line)
        if step < 0.6:  # The rest of the same line, after a superscript or a formula.
            return line.left > last.left
        if _differ(last, line) or step > 1.25 * self._spacing:
            return False
        ended = bool(_SENTENCE_END.search(last.text))
        if _opens_item(line) and (ended or _opens_item(paragraph[0]) or not _is_left_hanging(last)):
            return False
        if not ended and _is_mid_sentence(last, line):
            return True
        edge = max(self._edges[round(last.left)], line.right)
        if not ended:
            return last.right - last.left > max(0.6 * (edge - last.left), 10 * last.size)
        first_word = 0.6 * line.size * (len(line.text.partition(" ")[0]) + 2)
        is_indented = line.left > last.left + 0.8 * line.size and not _opens_item(last)
        return last.right + first_word > edge and not is_indented
