"""A rendered PDF page, its print as wide as the pane, with marks drawn on it."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from askwell_desktop import theme
from askwell_desktop.theme import LIGHT
from askwell_desktop.widgets.basics import configured
from askwell_desktop.widgets.pdf_pages import RenderedPage

MARGIN = 0.025
"""Of the page's width."""


class PdfView(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="The page as printed")
        self.sheet, self._focus = _Sheet(), 0
        self.setWidget(self.sheet)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_page(self, page: RenderedPage | None, focus: int = 0) -> None:
        """Scrolled to the mark that starts nearest to `focus`, a character of the document."""
        self.sheet.page, self._focus = page, focus
        self.sheet.update()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        """Larger text enlarges the page too, which then scrolls sideways."""
        if page := self.sheet.page:
            zoom, room = max(theme.zoom(), 1), self.viewport().size()
            policy = Qt.ScrollBarPolicy
            self.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOn if zoom > 1 else policy.ScrollBarAlwaysOff)
            left, right = max(page.inked[0] - MARGIN, 0), min(page.inked[1] + MARGIN, 1)
            width = round(room.width() * zoom / (right - left))
            self.sheet.resize(width, width * page.image.height() // page.image.width())
            nearest = sorted(page.boxes, key=lambda found: abs(found[0].span.start - self._focus))
            first = nearest[0][1] if nearest else QRectF()
            self.verticalScrollBar().setValue(round(first.top() * self.sheet.height()) - room.height() // 3)
            self.horizontalScrollBar().setValue(
                round(max(left * width, (first.right() + MARGIN) * width - room.width()))
            )


class _Sheet(QWidget):
    page: RenderedPage | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.page:
            return
        width, height = self.width(), self.height()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            painter.drawImage(self.rect(), self.page.image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for mark, place in self.page.boxes:  # Paper is white in either theme.
                box = QRectF(place.x() * width, place.y() * height, place.width() * width, place.height() * height)
                box.adjust(-1, 0, 1, 0)
                if mark.kind == "match":
                    painter.setPen(QPen(QColor(LIGHT.constant), 1.5))
                    painter.drawLine(box.bottomLeft(), box.bottomRight())
                elif mark.kind == "context":
                    painter.fillRect(box, QColor(LIGHT.context_soft))
                else:
                    painter.setPen(QColor(LIGHT.warning))
                    painter.setBrush(QColor(LIGHT.answer_soft))
                    painter.drawRoundedRect(box, 2, 2)
