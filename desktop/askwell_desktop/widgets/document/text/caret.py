"""Where each key takes the caret."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeyEvent, QKeySequence

from askwell.spans import Span
from askwell_desktop.widgets.document.text.flow import Flow
from askwell_desktop.widgets.document.text.grid import GridRow

FAR = 10_000_000
LONGEST_WORD = 200
_WORD = re.compile(r"\w+(?:[.,'’:/-]\w+)*|[^\w\s]")


def word_at(text: str, position: int) -> Span:
    """A figure such as 1,250.50 is one word."""
    near = _WORD.finditer(text, max(position - LONGEST_WORD, 0), position + LONGEST_WORD)
    touching = [Span(*word.span()) for word in near if word.start() <= position <= word.end()]
    return max(touching, key=lambda word: text[word.start].isalnum(), default=Span(position, position))


def caret_move(flow: Flow, position: int, event: QKeyEvent) -> tuple[int, bool] | None:
    """The caret's new place, and whether the key also selects. None for a key that does not move it."""
    text = flow.structure.text
    moves: dict[str, Callable[[], int]] = {
        "NextChar": partial(_by_character, text, position, 1),
        "PreviousChar": partial(_by_character, text, position, -1),
        "NextWord": partial(_to_word_end, text, position),
        "PreviousWord": partial(_to_word_start, text, position),
        "NextLine": partial(_by_line, flow, position, 1),
        "PreviousLine": partial(_by_line, flow, position, -1),
        "NextPage": partial(_by_page, flow, position, 1),
        "PreviousPage": partial(_by_page, flow, position, -1),
        "StartOfLine": partial(_along_line, flow, position, -FAR),
        "EndOfLine": partial(_along_line, flow, position, FAR),
        "StartOfDocument": lambda: 0,
        "EndOfDocument": lambda: len(text),
    }
    for name, move in moves.items():
        for verb in ("MoveTo", "Select"):
            if event.matches(getattr(QKeySequence.StandardKey, verb + name)):
                return move(), verb == "Select"
    return None


def _by_character(text: str, position: int, step: int) -> int:
    position += step
    while 0 < position < len(text) and (
        unicodedata.category(text[position])[0] == "M" or text[position - 1 : position + 1] == "\r\n"
    ):
        position += step
    return min(max(position, 0), len(text))


def _to_word_end(text: str, position: int) -> int:
    word = _WORD.search(text, position, position + LONGEST_WORD)
    return word.end() if word else min(position + LONGEST_WORD, len(text))


def _to_word_start(text: str, position: int) -> int:
    first = max(position - LONGEST_WORD, 0)
    return max((word.start() for word in _WORD.finditer(text, first, position)), default=first)


def _along_line(flow: Flow, position: int, x: int) -> int:
    line = flow.line(flow.structure.line_at(position))
    if isinstance(line, GridRow):
        return line.span.start if x < 0 else line.span.end
    return line.position_at(QPointF(x, line.caret(position).center().y()))


def _by_line(flow: Flow, position: int, step: int) -> int:
    """Past blank lines, and past the other rows of a merged cell."""
    line = flow.line(number := flow.structure.line_at(position))
    caret = line.caret(position)
    found = line.position_at(QPointF(caret.left(), caret.center().y() + step * caret.height()))
    if line.caret(found).top() != caret.top():
        return found
    for other in range(number + step, len(flow.structure) if step > 0 else -1, step):
        if (line := flow.line(other)).span.start < line.span.end:
            found = line.position_at(QPointF(caret.left(), -step * FAR))
            if (flow.structure.line_at(found) - number) * step > 0:
                return found
    return len(flow.structure.text) if step > 0 else 0


def _by_page(flow: Flow, position: int, step: int) -> int:
    caret, before = flow.caret(position), flow.top
    hidden = sum(placed.line.height for placed in flow.stuck())
    flow.scroll(step * (flow.height - hidden) * 9 // 10)
    if flow.top == before:
        return len(flow.structure.text) if step > 0 else 0
    point = QPointF(caret.left(), caret.center().y()) if caret else QPointF(0, flow.height / 2)
    return flow.position_at(point, under_header=True)
