"""A printed page with its marks drawn on it, and its text to select with the mouse."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from askwell_desktop.theme import LIGHT
from askwell_desktop.widgets.document.printed.pages import PrintedPage
from askwell_desktop.widgets.document.selection import Selection
from askwell_desktop.widgets.document.text.caret import word_at
from askwell_desktop.widgets.marks import CellMark, Mark
from askwell_desktop.widgets.painting import draw_cell_frame

SELECTED, HEADER = "#b9c2fb", "#ffedb8"


class Sheet(QWidget):
    dragged = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.page: PrintedPage | None = None
        self.image = QImage()
        self.boxes: list[tuple[Mark, QRectF]] = []
        self.cells: list[tuple[CellMark, QRectF]] = []
        self._text = ""
        self.selection = Selection(self)
        self.selection.changed.connect(self.update)

    def show_page(
        self, page: PrintedPage | None, text: str = "", marks: Sequence[Mark] = (), cells: Sequence[CellMark] = ()
    ) -> None:
        if page is not self.page:
            self.image = page.image if page else QImage()
        self.page, self._text, self.boxes, self.cells = page, text, [], []
        if page:
            self.boxes = [
                (mark, box) for mark in marks if mark.span.overlaps(page.span) for box in page.boxes(mark.span)
            ]
            self.cells = [(mark, box) for mark in cells if (box := page.cell_box(mark))]
        self.update()

    def in_pixels(self, box: QRectF) -> QRectF:
        return QTransform.fromScale(self.width(), self.height()).mapRect(box)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.page:
            return
        with QPainter(self) as painter:  # Paper is white in either theme.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for cell, place in self.cells:
                painter.fillRect(self.in_pixels(place), QColor(HEADER if cell.is_header else LIGHT.answer_soft))
            for mark, place in self.boxes:
                box = self.in_pixels(place).adjusted(-1, 0, 1, 0)
                if mark.kind == "match":
                    painter.fillRect(box, QColor(LIGHT.constant_soft))
                    painter.setPen(QPen(QColor(LIGHT.constant), 1.5))
                    painter.drawLine(box.bottomLeft(), box.bottomRight())
                elif mark.kind == "context":
                    painter.fillRect(box, QColor(LIGHT.context_soft))
                else:
                    painter.setPen(QColor(LIGHT.warning))
                    painter.setBrush(QColor(LIGHT.answer_soft))
                    painter.drawRoundedRect(box, 2, 2)
            for place in self.page.boxes(self.selection.span):
                painter.fillRect(self.in_pixels(place), QColor(SELECTED))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            for cell, place in self.cells:  # Outside the cell, or the table's own rules would hide the frame.
                draw_cell_frame(painter, self.in_pixels(place).adjusted(-2, -2, 2, 2), LIGHT, is_header=cell.is_header)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.selection.press(event, self._position(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.selection.is_dragged:
            self.selection.set(self.selection.anchor, self._position(event))
            self.dragged.emit(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.selection.is_dragged = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.page and self.page.span.contains(word := word_at(self._text, self._position(event))):
            self.selection.set(word.start, word.end)

    def _position(self, event: QMouseEvent) -> int:
        point = QPointF(event.position().x() / self.width(), event.position().y() / self.height())
        return self.page.position_at(point) if self.page else self.selection.caret
