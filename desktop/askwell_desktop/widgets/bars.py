"""Small bars for a probability or a weight. The figure always stands beside one."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from askwell_desktop import theme
from askwell_desktop.widgets.basics import ElidedLabel, Text, configured
from askwell_desktop.widgets.painting import draw_box


class Bar(QWidget):
    """From 0 to 1; or if `signed`, from -1 to 1 about the middle."""

    def __init__(self, value: float, width: int = 90, *, signed: bool = False) -> None:
        super().__init__()
        self._value, self._signed = value, signed
        self.setFixedSize(width, 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, origin = theme.colours(), self.width() / 2 if self._signed else 0
        filled = QRectF(origin, 0, self._value * (self.width() - origin), self.height()).normalized()
        with QPainter(self) as painter:
            draw_box(painter, self.rect(), colours.border, radius=3)
            if filled.width() > 1:
                draw_box(painter, filled, colours.accent if self._value > 0 else colours.bad, radius=3)


def weights_grid(weights: Sequence[tuple[str, str, float]]) -> QGridLayout:
    """A line for each name, detail and weight."""
    grid = configured(QGridLayout(), horizontalSpacing=12, verticalSpacing=6)
    grid.setColumnStretch(1, 1)
    heaviest = max((abs(weight) for *_, weight in weights), default=0) or 1
    for line, (name, detail, weight) in enumerate(weights):
        grid.addWidget(ElidedLabel(name), line, 0)
        grid.addWidget(ElidedLabel(detail, "muted"), line, 1)
        grid.addWidget(Bar(weight / heaviest, signed=True), line, 2)
        grid.addWidget(Text(f"{weight:+.1f}".replace("-", "−"), "small"), line, 3, Qt.AlignmentFlag.AlignRight)
    return grid
