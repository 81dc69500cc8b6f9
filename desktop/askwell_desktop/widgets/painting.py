"""Strokes that the widgets and delegates which paint themselves have in common."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from askwell_desktop.theme import Colours


def draw_box(painter: QPainter, box: QRect | QRectF, fill: str, outline: str = "", radius: float = 7) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(outline)) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def draw_cell_frame(painter: QPainter, box: QRectF, colours: Colours, *, is_header: bool) -> None:
    pen = QPen(
        QColor(colours.warning), 1 if is_header else 2, Qt.PenStyle.DashLine if is_header else Qt.PenStyle.SolidLine
    )
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def draw_text(
    painter: QPainter,
    box: QRect,
    text: str,
    font: QFont,
    colour: str,
    alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignVCenter,
) -> int:
    """Draw one line, shortened to fit, and return its width."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, alignment, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def percent(probability: float) -> str:
    """Never "100%" for what is not certain, nor "0%" for what is possible."""
    if 0 < probability < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= probability < 1 else f"{probability:.0%}"
