"""A document's text, however long, to read and to select in.

It paints itself because Qt's text widgets lay out a whole table at once, and can neither hold its header in sight nor
scroll it apart from the prose.
"""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from askwell.documents import Document, Table
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.basics import configured
from askwell_desktop.widgets.document.selection import Selection
from askwell_desktop.widgets.document.text.caret import caret_move, word_at
from askwell_desktop.widgets.document.text.flow import MARGIN, Flow
from askwell_desktop.widgets.document.text.grid import Grid, GridRow
from askwell_desktop.widgets.document.text.structure import Structure
from askwell_desktop.widgets.marks import CellMark, Mark

NOTCH = 120
"""What a wheel reports for one step."""
DRAG_MS = 40
NARROWEST = 120


class TextView(QAbstractScrollArea):
    moved = Signal()
    """It scrolled, or the caret moved."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Document text", frameShape=QFrame.Shape.NoFrame)
        configured(self.viewport(), cursor=Qt.CursorShape.IBeamCursor, autoFillBackground=False)
        self.overall_bar = configured(self.verticalScrollBar(), singleStep=100, accessibleName="Place in the document")
        """Counts in characters."""
        configured(self.horizontalScrollBar(), singleStep=40, accessibleName="Place in the table")
        self.selection = Selection(self)
        self._marks: tuple[Sequence[Mark], Sequence[CellMark]] = (), ()
        self.flow = Flow(Structure(Document("", "")), (), (), NARROWEST)
        self.pinned: int | None = None
        """The character to keep in sight through changes of size, until the person scrolls."""
        self._pointer = QPointF()
        self._dragging = QTimer(self, interval=DRAG_MS)
        self._dragging.timeout.connect(self._drag)
        self.selection.changed.connect(self._describe)
        self.overall_bar.valueChanged.connect(self._seek)
        self.horizontalScrollBar().valueChanged.connect(self._shift)

    def show_text(
        self, structure: Structure, marks: Sequence[Mark], cells: Sequence[CellMark], focus: int | None
    ) -> None:
        """With no `focus` the text is the same as before, and the reader keeps their place."""
        self._marks = marks, cells
        if focus is None:
            self._lay_out(structure)
        else:
            self.flow = Flow(structure, marks, cells, self._room())
            self.go_to(focus)

    def go_to(self, position: int) -> None:
        self.pinned = position
        self.selection.set(position, position)
        self._follow()

    def select(self, span: Span) -> None:
        """Select, and scroll there unless it is in sight."""
        if not (self.flow.caret(span.start) and self.flow.caret(span.end)):
            self.flow.bring(span.start, self.flow.height // 3)
        self.selection.set(span.start, span.end)
        self._scrolled()

    def place(self) -> int:
        """The caret if it is in sight, or else a character that is."""
        caret = self.selection.caret
        return caret if self.flow.caret(caret) else self.flow.position_at(QPointF(0, self.flow.height / 3))

    def table(self) -> Table | None:
        """Of those in sight, the one with the caret, or else the first."""
        return next((grid.table for grid in self._grids()), None)

    def shown_text(self) -> str:
        return "\n".join(line.span.of(self.flow.structure.text) for _, line in self.flow.in_sight())

    def position_at(self, point: QPointF) -> int:
        return self.flow.position_at(point - QPointF(MARGIN, 0), under_header=self._dragging.isActive())

    def paintEvent(self, event: QPaintEvent) -> None:
        selected, colours = self.selection.span, theme.colours()
        with QPainter(self.viewport()) as painter:
            for y, line in (*self.flow.in_sight(), *self.flow.stuck()):
                painter.save()
                painter.translate(MARGIN, y)
                line.paint(painter, selected)
                painter.restore()
            if self.hasFocus() and (caret := self.flow.caret(self.selection.caret)):
                painter.fillRect(caret.translated(MARGIN, 0).adjusted(0, 1, 0.5, -1), QColor(colours.text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._room() != self.flow.width:
            self.flow.resize(self._room())
        self._follow()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "flow"):
            self._lay_out(self.flow.structure)

    def wheelEvent(self, event: QWheelEvent) -> None:
        step = QApplication.wheelScrollLines() * self.fontMetrics().lineSpacing() * 1.3 / NOTCH
        by = event.angleDelta() * step if event.pixelDelta().isNull() else event.pixelDelta()
        if abs(by.x()) > abs(by.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            under = self.flow.structure.document.table_at(self.position_at(event.position()))
            if grid := self.flow.grid(under) if under else self._wide_grid():
                grid.scroll_to(grid.shift - (by.x() or by.y()))
        else:
            self.flow.scroll(-by.y())
        self._scrolled()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.selection.set(0, len(self.flow.structure.text))
        elif move := caret_move(self.flow, self.selection.caret, event):
            position, selects = move
            self._reveal(position)
            self.selection.set(self.selection.anchor if selects else position, position)
            self._scrolled()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.selection.press(event, self.position_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        word = word_at(self.flow.structure.text, self.position_at(event.position()))
        self.selection.set(word.start, word.end)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.selection.is_dragged:
            self._pointer = event.position()
            if self.viewport().rect().contains(self._pointer.toPoint()):
                self._dragging.stop()
                self.selection.set(self.selection.anchor, self.position_at(self._pointer))
            elif not self._dragging.isActive():
                self._dragging.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging.stop()
        self.selection.is_dragged = False

    def _drag(self) -> None:
        """The pointer is outside the pane, which scrolls after it."""
        x, y = round(self._pointer.x()), round(self._pointer.y())
        self.flow.scroll(min(y, 0) + max(y - self.flow.height, 0))
        if grid := self._wide_grid():
            grid.scroll_to(grid.shift + min(x, 0) + max(x - self.viewport().width(), 0))
        self.selection.set(self.selection.anchor, self.position_at(self._pointer))
        self._scrolled()

    def _reveal(self, position: int) -> None:
        line = self.flow.line(self.flow.structure.line_at(position))
        if isinstance(line, GridRow):
            line.grid.reveal(position)
        if not self.flow.caret(position):
            is_above = position < self.flow.position_at(QPointF(0, self.flow.height / 2))
            foot = self.flow.height - round(line.caret(position).height()) - MARGIN
            self.flow.bring(position, MARGIN if is_above else foot)

    def _room(self) -> int:
        """The same with and without the scroll bar, whose coming and going would else set everything again."""
        return max(self.width() - MARGIN - self.overall_bar.sizeHint().width() - 4, NARROWEST)

    def _lay_out(self, structure: Structure) -> None:
        before, self.flow = self.flow, Flow(structure, *self._marks, self._room())
        self.flow.top = before.top
        for start, grid in before.grids.items():
            if grid.shift and (table := structure.document.table_at(start)):
                self.flow.grid(table).scroll_to(grid.shift)
        self._follow()

    def _grids(self) -> list[Grid]:
        grids = dict.fromkeys(line.grid for _, line in self.flow.in_sight() if isinstance(line, GridRow))
        return sorted(grids, key=lambda grid: not grid.table.span.start <= self.selection.caret <= grid.table.span.end)

    def _wide_grid(self) -> Grid | None:
        return next((grid for grid in self._grids() if grid.overflow), None)

    def _seek(self, place: int) -> None:
        self.flow.move(*self.flow.end) if place == self.overall_bar.maximum() else self.flow.seek(place)
        self._scrolled()

    def _shift(self, shift: int) -> None:
        if grid := self._wide_grid():
            grid.scroll_to(shift)
            self._scrolled()

    def _scrolled(self) -> None:
        self.pinned = None
        self._follow()

    def _follow(self) -> None:
        """Fit the place to the pane, and the scroll bars to the place."""
        flow, down, across = self.flow, self.overall_bar, self.horizontalScrollBar()
        flow.height = self.viewport().height()
        flow.scroll(0) if self.pinned is None else flow.bring(self.pinned, flow.height // 3)
        last, grid = max(flow.place_of(flow.end), flow.end > (0, -MARGIN)), self._wide_grid()
        with QSignalBlocker(down), QSignalBlocker(across):
            if not down.isSliderDown():
                configured(down, maximum=last, pageStep=len(flow.structure.text) - last, value=flow.place_of(flow.top))
            configured(
                across, maximum=grid.overflow if grid else 0, pageStep=flow.width, value=grid.shift if grid else 0
            )
        # Qt would learn of the ranges from the signals. The lower bar keeps its room once it has come.
        policy = Qt.ScrollBarPolicy
        is_wide = any(grid.overflow for grid in flow.grids.values())
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if last else policy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOn if is_wide else policy.ScrollBarAlwaysOff)
        self.viewport().update()
        self.moved.emit()

    def _describe(self) -> None:
        """A screen reader is told the caret's line, or its cell after that cell's headers."""
        structure, caret = self.flow.structure, self.selection.caret
        if table := structure.document.table_at(caret):
            cell = table.cell_at(caret)
            self.setAccessibleDescription(", ".join(one.text for one in (*table.headers(cell), cell)))
        else:
            self.setAccessibleDescription(structure.line(structure.line_at(caret)).of(structure.text))
        self.viewport().update()
        self.moved.emit()
