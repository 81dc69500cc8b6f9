"""A span of the stored text set in lines, with the way from a point to a character and back."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.offsets import Offsets

LABEL_CHARACTERS = 20
"""Between tab stops, so that the values after labels line up."""
# One character for one, so offsets hold. Qt breaks a line at U+2028 only.
_SHOWN = dict.fromkeys({*range(32), 0x7F} - {ord("\t")}, " ") | dict.fromkeys(map(ord, "\r\x85\u2029"), "\u2028")

Look = tuple[Span, str]
"""A kind of mark or of block, or `label` or `strong`, over some characters."""


class Typeset:
    def __init__(
        self,
        text: str,
        span: Span,
        font: QFont,
        width: float,
        looks: Iterable[Look] = (),
        *,
        spacing: float = 1,
        hanging: float = 0,
        right_aligned: bool = False,
    ) -> None:
        """The lines after the first are indented by `hanging` pixels."""
        shown, metrics = span.of(text).translate(_SHOWN), QFontMetrics(font)
        self.span, self._offsets = span, Offsets(shown)
        self._layout = layout = QTextLayout(shown, font)
        option = QTextOption(Qt.AlignmentFlag.AlignRight if right_aligned else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        if "\t" in shown:
            option.setTabStopDistance(metrics.horizontalAdvance("n") * (4 if shown[0] == "\t" else LABEL_CHARACTERS))
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.setFormats([self._range(over, _format(kind)) for over, kind in looks if over.overlaps(span)])
        self.line_height, self.height, self.width = round(metrics.height() * spacing), 0, 0.0
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            indent = hanging * bool(self.height)
            line.setLineWidth(width - indent)
            line.setPosition(QPointF(indent, self.height + (self.line_height - line.height()) // 2))
            self.height, self.width = self.height + self.line_height, max(self.width, line.naturalTextWidth())
        layout.endLayout()

    def draw(self, painter: QPainter, origin: QPointF, colour: str, selection: Span) -> None:
        selected = [self._range(selection, _format("selected"))] if selection.overlaps(self.span) else []
        painter.setPen(QColor(colour))
        self._layout.draw(painter, origin, selected)

    def position_at(self, point: QPointF) -> int:
        """The nearest place between characters."""
        number = min(max(int(point.y() // self.line_height), 0), self._layout.lineCount() - 1)
        line = self._layout.lineAt(number)
        position = line.xToCursor(point.x())
        return self.span.start + self._offsets.to_python(position)

    def caret(self, position: int) -> QRectF:
        place = self._to_qt(position)
        line = self._layout.lineForTextPosition(place)
        x, _ = line.cursorToX(place)  # type: ignore[misc]
        return QRectF(x, line.lineNumber() * self.line_height, 1, self.line_height)  # type: ignore[has-type]

    def _to_qt(self, position: int) -> int:
        return self._offsets.to_qt(min(max(position, self.span.start), self.span.end) - self.span.start)

    def _range(self, span: Span, look: QTextCharFormat) -> QTextLayout.FormatRange:
        formatted = QTextLayout.FormatRange()
        formatted.start, formatted.format = self._to_qt(span.start), look
        formatted.length = self._to_qt(span.end) - formatted.start
        return formatted


def _format(kind: str) -> QTextCharFormat:
    look, colours = QTextCharFormat(), theme.colours()
    ink, paper, weight = {
        "context": ("", colours.context_soft, None),
        "match": (colours.constant, "", None),
        "answer": (colours.text, colours.answer_soft, QFont.Weight.Bold),
        "selected": (colours.on_accent, colours.accent, None),
        "label": (colours.muted, "", QFont.Weight.DemiBold),
        "strong": ("", "", QFont.Weight.DemiBold),
    }.get(kind, (colours.muted, "", None))
    if ink:
        look.setForeground(QColor(ink))
    if paper:
        look.setBackground(QColor(paper))
    if weight:
        look.setFontWeight(weight)
    if kind == "match":
        look.setFontUnderline(True)
    elif kind == "struck":
        look.setFontStrikeOut(True)
    return look
