"""A question as it was read, to be corrected in place."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QWidget

from askwell.questions import Analysis
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.basics import add_action
from askwell_desktop.widgets.question_layout import PADDING, Arc, QuestionLayout, lay_out

DOUBLE_CLICK_MS = 250
HINT = (
    "Drag over words, or double-click one, to set the informer span. Click a word to make it a ground constant, or not."
)


class QuestionView(QWidget):
    """The informer span is boxed and the ground constants are underlined. A change shows at once, and is signalled."""

    informer_chosen = Signal(object)
    """Carries a `Span`."""
    constants_chosen = Signal(object)
    """Carries all the ground constants: a tuple of `Span`."""

    def __init__(self, size: str = "large", *, arcs: bool = False) -> None:
        """`size` is one of `theme.TEXT_SIZES`."""
        super().__init__(accessibleName="The question's words", toolTip=f"<p>{HINT}</p>")
        self.analysis: Analysis | None = None
        self._size, self._arcs = size, arcs
        self._anchor = self._cursor = 0
        self._hovered: int | None = None
        self._pressed_at: QPoint | None = None
        self._selecting = False
        self._keyboard = True
        self._laid_out: tuple[int, QuestionLayout] | None = None
        self._click = QTimer(self, singleShot=True, interval=DOUBLE_CLICK_MS)
        self._click.timeout.connect(self.toggle_constants)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        key = partial(add_action, self, focused=True)
        key("Question: previous word", "Left", partial(self._move, -1))
        key("Question: next word", "Right", partial(self._move, 1))
        key("Question: select to the left", "Shift+Left", partial(self._move, -1, extend=True))
        key("Question: select to the right", "Shift+Right", partial(self._move, 1, extend=True))
        key("Question: make the selection the informer span", "I", self.choose_informer)
        key("Question: toggle a ground constant", "G", self.toggle_constants)

    def show_analysis(self, analysis: Analysis | None) -> None:
        if analysis and (self.analysis is None or analysis.question != self.analysis.question):
            inside = [index for index, token in enumerate(analysis.tokens) if token.span.overlaps(analysis.informer)]
            self._anchor = self._cursor = inside[0] if inside else 0
            self._selecting, self._hovered = False, None
            self._click.stop()
        self.analysis = analysis
        if analysis:
            constants = ", ".join(span.of(analysis.question) for span in analysis.ground_constants)
            informer = analysis.informer.of(analysis.question)
            self.setAccessibleDescription(f"{analysis.question} Informer: {informer}. Ground constants: {constants}.")
        self._lay_out_again()

    def show_arcs(self, shown: bool) -> None:
        self._arcs = shown
        self._lay_out_again()

    def take_keyboard(self) -> None:
        self._keyboard = True
        self.setFocus()
        self.update()

    def word_box(self, index: int) -> QRectF:
        return self._layout(self.width()).boxes[index]

    def choose_informer(self) -> None:
        if self.analysis and (spans := self._take_selection()):
            informer = Span(spans[0].start, spans[-1].end)
            self.show_analysis(replace(self.analysis, informer=informer))
            self.informer_chosen.emit(informer)

    def toggle_constants(self) -> None:
        if self.analysis and (spans := self._take_selection()):
            before = self.analysis.ground_constants
            kept = [constant for constant in before if not any(map(constant.overlaps, spans))]
            constants = tuple(kept if len(kept) < len(before) else sorted([*kept, *spans]))
            self.show_analysis(replace(self.analysis, ground_constants=constants))
            self.constants_chosen.emit(constants)

    def heightForWidth(self, width: int) -> int:
        return round(self._layout(width).height)

    def sizeHint(self) -> QSize:
        return QSize(400, self.heightForWidth(self.width()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out_again()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._click.isActive():  # A quick click on the next word is no double-click.
            self._click.stop()
            self.toggle_constants()
        word = self._word_at(event.position())
        if word is not None:
            self._anchor = self._cursor = word
            self._pressed_at = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        self._selecting = self._keyboard = False
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        self._hovered = self._word_at(place)
        self.setCursor(Qt.CursorShape.ArrowCursor if self._hovered is None else Qt.CursorShape.PointingHandCursor)
        if self._pressed_at is not None:
            self._selecting |= (
                place.toPoint() - self._pressed_at
            ).manhattanLength() >= QApplication.startDragDistance()
            self._cursor = self._layout(self.width()).nearest(place.x(), place.y())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self.mouseMoveEvent(event)
            self._pressed_at = None
            self.choose_informer() if self._selecting else self._click.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (word := self._word_at(event.position())) is not None:
            self._click.stop()
            self._anchor = self._cursor = word
            self.choose_informer()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Make it the informer span\tI", self.choose_informer)
        menu.addAction("Toggle the ground constant\tG", self.toggle_constants)
        menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.analysis:
            return
        analysis, layout, colours = self.analysis, self._layout(self.width()), theme.colours()
        informer = [index for index, token in enumerate(analysis.tokens) if token.span.overlaps(analysis.informer)]
        pointed = self._cursor if self.hasFocus() and self._keyboard else self._hovered
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._hovered is not None:
                _draw_run(painter, layout, [self._hovered], Qt.PenStyle.NoPen, colours.hover)
            _draw_run(painter, layout, informer, QPen(QColor(colours.informer), 1), colours.informer_soft)
            if self._selecting or (self.hasFocus() and self._keyboard):
                outline = QPen(QColor(colours.accent), 2, Qt.PenStyle.DotLine)
                _draw_run(painter, layout, list(self._selected()), outline, "transparent")
            for arc in layout.arcs:
                _draw_arc(painter, arc, colours.accent if arc.dependent == pointed else colours.faint)
            for index, (token, box) in enumerate(zip(analysis.tokens, layout.boxes, strict=True)):
                constant = any(map(token.span.overlaps, analysis.ground_constants))
                if constant:
                    line = QRectF(box.left() + PADDING, box.bottom() - PADDING - 0.5, box.width() - 2 * PADDING, 2)
                    painter.fillRect(line, QColor(colours.constant))
                painter.setFont(self._word_font())
                painter.setPen(
                    colours.informer if index in informer else colours.constant if constant else colours.text
                )
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, token.text)
                if self._arcs and token.dependency != "punct":
                    painter.setFont(theme.font("tiny"))
                    painter.setPen(colours.accent if index == pointed else colours.muted)
                    below = QRectF(box.center().x() - 100, box.bottom() + 1, 200, 100)
                    painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, token.dependency.lower())

    def _word_font(self) -> QFont:
        return theme.font(self._size, QFont.Weight.Medium)

    def _layout(self, width: int) -> QuestionLayout:
        if not self._laid_out or self._laid_out[0] != width:
            tokens = self.analysis.tokens if self.analysis else ()
            labels = QFontMetricsF(theme.font("tiny")) if self._arcs else None
            self._laid_out = width, lay_out(tokens, width, QFontMetricsF(self._word_font()), labels)
        return self._laid_out[1]

    def _lay_out_again(self) -> None:
        self._laid_out = None
        self.updateGeometry()
        self.update()

    def _word_at(self, point: QPointF) -> int | None:
        boxes = self._layout(self.width()).boxes
        return next((index for index, box in enumerate(boxes) if box.adjusted(-1, -4, 1, 4).contains(point)), None)

    def _selected(self) -> range:
        count = len(self.analysis.tokens) if self.analysis else 0
        return range(min(self._anchor, self._cursor), min(max(self._anchor, self._cursor) + 1, count))

    def _take_selection(self) -> list[Span]:
        spans = [self.analysis.tokens[index].span for index in self._selected()] if self.analysis else []
        self._anchor, self._selecting = self._cursor, False
        return spans

    def _move(self, step: int, *, extend: bool = False) -> None:
        if self.analysis:
            self._cursor = min(max(self._cursor + step, 0), len(self.analysis.tokens) - 1)
            self._anchor = self._anchor if extend else self._cursor
            self._keyboard = True
            self.update()


def _draw_run(painter: QPainter, layout: QuestionLayout, words: list[int], pen: QPen | Qt.PenStyle, fill: str) -> None:
    lines: dict[float, QRectF] = {}
    for box in (layout.boxes[index] for index in words):
        lines[box.top()] = lines.get(box.top(), box).united(box)
    painter.setPen(pen)
    painter.setBrush(QColor(fill))
    for box in lines.values():
        painter.drawRoundedRect(box, 6, 6)


def _draw_arc(painter: QPainter, arc: Arc, colour: str) -> None:
    start, end, top = arc.head_x, arc.dependent_x, arc.base - arc.height
    bend = min(arc.height, abs(end - start) / 2, 9) * (1 if end > start else -1)
    path = QPainterPath(QPointF(start, arc.base))
    path.lineTo(start, top + abs(bend))
    path.quadTo(start, top, start + bend, top)
    path.lineTo(end - bend, top)
    path.quadTo(end, top, end, top + abs(bend))
    path.lineTo(end, arc.base - 1)
    painter.strokePath(path, QPen(QColor(colour), 1.1))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon([QPointF(end - 3, arc.base - 4), QPointF(end + 3, arc.base - 4), QPointF(end, arc.base + 0.5)])
