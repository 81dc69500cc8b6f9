"""One line of the text outside tables, set as what it is: a heading, an item, code, quoted mail or prose."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics, QPainter

from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.document.text.structure import Structure
from askwell_desktop.widgets.document.text.typeset import LABEL_CHARACTERS, Look, Typeset
from askwell_desktop.widgets.painting import draw_text

SPACING = 1.25
BLANK, BLANK_BETWEEN_ITEMS = 0.55, 0.15
"""Of a line's height."""
HEADING_SCALES = (1.45, 1.22, 1.08, 1.0)
BULLETS = "•◦▪"
QUOTE_INDENT, CODE_INDENT = 14, 10
DEEPEST = 5
_MARKER = re.compile(
    r"\s*(?:[•◦▪■●○‣➢►✓❖☐☒☑]|(?:[-*+–·o]|\d+(?:\.\d+)+\.?|\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,4})[.)])(?=\s))\s*"
)


class Paragraph:
    def __init__(self, structure: Structure, span: Span, marks: Sequence[Look], width: int) -> None:
        self.span, self._width = span, width
        text = structure.text
        is_blank = not span.of(text).strip()
        self.level = next((level for over, level in structure.headings.over(span) if over.contains(span)), 0)
        """Of a heading, from 1."""
        self.is_code = any(block.span.contains(span) for block in structure.blocks("code", span))
        is_furniture = any(block.span.contains(span) for block in structure.blocks("furniture", span))
        self.quoted = min(max((max(one.level, 1) for one in structure.blocks("quoted", span)), default=0), DEEPEST)
        self.is_muted = is_furniture or bool(self.quoted)
        self.font = _font(self.level, self.is_code, is_furniture)
        metrics = QFontMetrics(self.font)
        self.indent = self.quoted * QUOTE_INDENT + self.is_code * CODE_INDENT
        self.bullet, hanging = "", 0
        for item in structure.blocks("item", span)[-1:]:
            step = round(1.3 * metrics.height())
            self.indent += step * (min(item.level, DEEPEST) + 1)
            if item.span.start >= span.start and (marker := _MARKER.match(text, span.start, span.end)):
                hanging = min(metrics.horizontalAdvance(marker[0].expandtabs(4)), width // 3)
                self.indent = max(self.indent - hanging, self.quoted * QUOTE_INDENT)
            elif item.span.start >= span.start:
                self.bullet = BULLETS[item.level % len(BULLETS)]
        stop, label = LABEL_CHARACTERS * metrics.horizontalAdvance("n"), span.of(text).partition("\t")[0]
        if not hanging and 2 * stop < width and 0 < len(label) < min(LABEL_CHARACTERS, span.end - span.start):
            hanging = stop  # A value wraps under itself, not under its label.
        self.looks = [*([] if self.level else _leads(structure, span)), *marks, *void_looks(structure, span)]
        room = max(width - self.indent - self.is_code * CODE_INDENT, metrics.height())
        self._text = Typeset(text, span, self.font, room, self.looks, spacing=SPACING, hanging=hanging)
        self._page = structure.page_numbers.get(span.start, 0) if span.start else 0
        self._above = metrics.height() // 3 * bool(self.level and span.start) + _rule_height() * bool(self._page)
        self.height = self._above + self._text.height
        if is_blank and not self.is_code:
            sides = (Span(place, place) for place in (span.start - 2, span.end + 1))
            in_list = all(structure.blocks("item", side) for side in sides)
            self.height = round(self.height * (BLANK_BETWEEN_ITEMS if in_list else BLANK))

    def paint(self, painter: QPainter, selection: Span) -> None:
        colours, left = theme.colours(), self.quoted * QUOTE_INDENT
        ink = colours.muted if self.is_muted else colours.text
        if self.is_code:
            painter.fillRect(left, self._above, self._width - left, self._text.height, QColor(colours.hover))
        for depth in range(self.quoted):
            painter.fillRect(depth * QUOTE_INDENT, 0, 3, self.height, QColor(colours.faint))
        if self._page:
            rule, right = QRect(0, 0, self._width, _rule_height()), Qt.AlignmentFlag.AlignRight
            where = right | Qt.AlignmentFlag.AlignVCenter
            taken = draw_text(painter, rule, f"Page {self._page}", theme.font("tiny"), colours.muted, where)
            painter.fillRect(0, rule.center().y(), self._width - taken - 8, 1, QColor(colours.border))
        if self.bullet:
            size = self._text.line_height
            box = QRect(self.indent - size, self._above, size, size)
            draw_text(painter, box, self.bullet, self.font, ink, Qt.AlignmentFlag.AlignCenter)
        self._text.draw(painter, self._origin, ink, selection)

    def position_at(self, point: QPointF) -> int:
        return self._text.position_at(point - self._origin)

    def caret(self, position: int) -> QRectF:
        return self._text.caret(position).translated(self._origin)

    @property
    def _origin(self) -> QPointF:
        return QPointF(self.indent, self._above)


def void_looks(structure: Structure, span: Span) -> list[Look]:
    """For the words that do not hold."""
    return [(block.span, kind) for kind in ("unticked", "struck") for block in structure.blocks(kind, span)]


def _leads(structure: Structure, span: Span) -> list[Look]:
    return [(lead, "label" if kind == "pair" else "strong") for lead, kind in structure.leads.over(span)]


def _rule_height() -> int:
    return 2 * QFontMetrics(theme.font("tiny")).height()


def _font(level: int, is_code: bool, is_furniture: bool) -> QFont:
    font = theme.font("small" if is_furniture else "body" if is_code else "reading")
    if is_code:
        font.setFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(), "monospace"])
        font.setStyleHint(QFont.StyleHint.Monospace)
    elif level:
        font.setPointSizeF(font.pointSizeF() * HEADING_SCALES[min(level, len(HEADING_SCALES)) - 1])
        font.setWeight(QFont.Weight.DemiBold)
    return font
