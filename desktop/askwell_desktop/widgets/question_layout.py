"""Where a question's words and the arcs of its parse go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from askwell.questions import Token

PADDING = 4
ARC_STEP = 7
MAX_ARC_HEIGHT = 42


@dataclass(frozen=True)
class Arc:
    """From above a head to above its dependent. An end on another line lies just outside the margin."""

    dependent: int
    head_x: float
    dependent_x: float
    base: float
    height: float


@dataclass(frozen=True)
class QuestionLayout:
    boxes: tuple[QRectF, ...]
    arcs: tuple[Arc, ...]
    height: float

    def nearest(self, x: float, y: float) -> int:
        def distance(index: int) -> tuple[float, float]:
            box = self.boxes[index]
            return abs(box.center().y() - y), max(box.left() - x, x - box.right(), 0)

        return min(range(len(self.boxes)), key=distance)


def lay_out(
    tokens: Sequence[Token], width: float, words: QFontMetricsF, labels: QFontMetricsF | None
) -> QuestionLayout:
    """With `labels`, the metrics of the dependency names, room is left for the parse."""
    places = _places(tokens, width, words, labels)
    boxes: list[QRectF] = []
    arcs: list[Arc] = []
    y, box_height = 1.0, words.height() + 2 * PADDING
    for _, members in groupby(range(len(tokens)), lambda index: places[index][0]):
        indices = list(members)
        levels = _arc_levels(tokens, indices[0], indices[-1]) if labels else {}
        top = max(levels.values(), default=0)
        step = min(ARC_STEP, MAX_ARC_HEIGHT / max(top, 1))
        y += top * step + (PADDING if top else 0)
        boxes += [QRectF(places[index][1], y, places[index][2], box_height) for index in indices]
        for dependent, level in levels.items():
            head_x, dependent_x = (
                -20 if end < indices[0] else width + 20 if end > indices[-1] else boxes[end].center().x()
                for end in (tokens[dependent].head, dependent)
            )
            head_x += PADDING if dependent_x > head_x else -PADDING  # Arcs leave beside the one that arrives.
            arcs.append(Arc(dependent, head_x, dependent_x, y - 1, level * step + PADDING - 2))
        y += box_height + (labels.height() if labels else PADDING)
    return QuestionLayout(tuple(boxes), tuple(arcs), y + 1)


def _places(
    tokens: Sequence[Token], width: float, words: QFontMetricsF, labels: QFontMetricsF | None
) -> list[tuple[int, float, float]]:
    """Each token's line, left edge and width. Tokens that touch in the text stay together, as in "Japan's?"."""
    widths = [words.horizontalAdvance(token.text) + 2 * PADDING for token in tokens]
    slots = [
        max(wide, labels.horizontalAdvance(token.dependency) + PADDING) if labels and _drawn(token) else wide
        for token, wide in zip(tokens, widths, strict=True)
    ]
    touches = [False, *(before.span.end == after.span.start for before, after in pairwise(tokens)), False]
    places = []
    line, x, gap = 0, 1.0, max(words.horizontalAdvance(" ") - PADDING, 1)
    for index, (wide, slot) in enumerate(zip(widths, slots, strict=True)):
        if touches[index] and not labels:
            x -= gap + PADDING + 1
        needed = slot if touches[index] else sum(slots[index : touches.index(False, index + 1)])
        if x + needed > width and x > 1:
            line, x = line + 1, 1.0
        places.append((line, x + (slot - wide) / 2, wide))
        x += slot + gap
    return places


def _drawn(token: Token) -> bool:
    return token.dependency != "punct"


def _arc_levels(tokens: Sequence[Token], first: int, last: int) -> dict[int, int]:
    """For each dependent whose arc ends on this line, how many arcs high it must be to clear those inside it."""
    reaches = {
        index: (max(min(index, token.head), first - 1), min(max(index, token.head), last + 1))
        for index, token in enumerate(tokens)
        if token.head != index and _drawn(token) and (first <= index <= last or first <= token.head <= last)
    }
    levels: dict[int, int] = {}
    for index, (left, right) in sorted(reaches.items(), key=lambda reach: reach[1][1] - reach[1][0]):
        below = (level for other, level in levels.items() if reaches[other][0] < right and left < reaches[other][1])
        levels[index] = 1 + max(below, default=0)
    return levels
