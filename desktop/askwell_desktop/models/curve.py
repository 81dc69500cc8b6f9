"""Learning curves: accuracy against the number of labels."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from askwell.labels import Point
from askwell_desktop import theme
from askwell_desktop.widgets.painting import draw_text

TICKS = 4


class Curve(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Learning curves")
        self.points: Sequence[Point] = ()
        self._in_use = 0
        self.setMinimumHeight(170)

    def show_points(self, points: Sequence[Point], in_use: int) -> None:
        self.points, self._in_use = sorted(points, key=lambda point: point.labels), in_use
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font, height = theme.colours(), theme.font("small"), self.fontMetrics().height()
        lines = {
            ("answer type", colours.accent, Qt.PenStyle.SolidLine): [(p, p.type_accuracy) for p in self.points],
            ("informer span", colours.constant, Qt.PenStyle.DashLine): [(p, p.span_accuracy) for p in self.points],
        }
        values = [value for line in lines.values() for _, value in line if value is not None]
        if not values:
            return
        area = QRectF(self.rect()).adjusted(3 * height, height, -9 * height, -2.6 * height)
        lowest = 1 - TICKS * _round_step((1 - min(values)) / TICKS, 0.01)
        most = TICKS * _round_step(self.points[-1].labels / TICKS, 1)

        def at(labels: float, value: float) -> QPointF:
            return QPointF(
                area.left() + area.width() * labels / most, area.top() + area.height() * (1 - value) / (1 - lowest)
            )

        def write(
            centre: QPointF, text: str, colour: str, side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter
        ) -> None:
            left = {Qt.AlignmentFlag.AlignLeft: 0, Qt.AlignmentFlag.AlignRight: 200}.get(side, 100)
            box = QRect(round(centre.x()) - left, round(centre.y()) - height, 200, 2 * height)
            draw_text(painter, box, text, font, colour, side | Qt.AlignmentFlag.AlignVCenter)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for tick in range(TICKS + 1):
                value, labels = lowest + (1 - lowest) * tick / TICKS, most * tick / TICKS
                painter.setPen(QColor(colours.border))
                painter.drawLine(at(0, value), at(most, value))
                write(at(0, value) - QPointF(8, 0), f"{value:.0%}", colours.muted, Qt.AlignmentFlag.AlignRight)
                write(at(labels, lowest) + QPointF(0, 0.8 * height), f"{labels:,.0f}", colours.muted)
            write(at(most / 2, lowest) + QPointF(0, 1.9 * height), "labels trained on", colours.muted)
            for order, ((name, colour, style), line) in enumerate(lines.items()):
                dots = [(point, at(point.labels, value)) for point, value in line if value is not None]
                key = QPointF(area.right() + height, area.top() + 1.4 * height * order)
                painter.setPen(QPen(QColor(colour), 2, style))
                painter.drawPolyline([dot for _, dot in dots])
                painter.drawLine(key, key + QPointF(1.4 * height, 0))
                painter.setPen(QPen(QColor(colour), 2))
                for point, dot in dots:
                    radius = 5 if point.version == self._in_use else 2
                    painter.setBrush(QColor(colours.surface if point.version == self._in_use else colour))
                    painter.drawEllipse(dot, radius, radius)
                write(key + QPointF(1.8 * height, 0), name, colours.text, Qt.AlignmentFlag.AlignLeft)


def _round_step(least: float, unit: float) -> float:
    """The smallest round number of units that is at least `least`."""
    scale = unit * 10 ** math.floor(math.log10(max(least / unit, 1)))
    return next(
        scale * factor for factor in (1, 2, 2.5, 5, 10) if scale * factor >= least and scale * factor / unit % 1 < 1e-6
    )
