"""A rendered PDF page, as wide as its pane, with marks drawn on it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from askwell_desktop.theme import LIGHT
from askwell_desktop.widgets.pdf_pages import RenderedPage


class PdfView(QScrollArea):
    def __init__(self) -> None:
        super().__init__(accessibleName="The page as printed")
        self.sheet = _Sheet()
        self.setWidget(self.sheet)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_page(self, page: RenderedPage | None) -> None:
        self.sheet.page = page
        self.sheet.update()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if page := self.sheet.page:
            width = self.viewport().width()
            self.sheet.resize(width, width * page.image.height() // page.image.width())
            tops = [box.top() for mark, box in page.boxes if mark.kind == "answer"] or [
                box.top() for _, box in page.boxes
            ]
            top = min(tops, default=0) * self.sheet.height()
            self.verticalScrollBar().setValue(round(top) - self.viewport().height() // 3)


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
