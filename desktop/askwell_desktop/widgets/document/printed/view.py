"""A PDF's pages as printed, one at a time, at a zoom of their own."""

from collections.abc import Sequence
from functools import partial
from statistics import median

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea

from askwell.documents import Document, Table
from askwell.errors import AskwellError
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Text, add_action, column, configured, row
from askwell_desktop.widgets.document.printed import pages
from askwell_desktop.widgets.document.printed.sheet import Sheet
from askwell_desktop.widgets.document.text.structure import Structure
from askwell_desktop.widgets.marks import CellMark, Mark

MARGIN = 0.025
"""Of the page's width."""
ZOOM_STEP, LEAST_ZOOM, MOST_ZOOM = 1.25, 0.4, 8.0
LEGIBLE, ENLARGED = 8, 12
"""Heights of a line in pixels. A page whose marked words would be below the first opens at the second."""
CLEARANCE = 52
"""The page scrolls this far past its foot, to come out from under the buttons."""
SHARPEN_MS = 80
LANE = "pdf"


class PrintedView(QScrollArea):
    moved = Signal()
    failed = Signal(object)
    """Carries an `AskwellError` that says why the text must be shown instead."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, accessibleName="The page as printed", alignment=Qt.AlignmentFlag.AlignHCenter)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.session, self.sheet = session, Sheet()
        self.setWidget(self.sheet)
        self.selection = self.sheet.selection
        self.number = 1
        self.zoom = 1.0
        """At 1 the print is as wide as the pane."""
        self._chosen_zoom: float | None = None
        self._structure = Structure(Document("", ""))
        self._marks: tuple[Sequence[Mark], Sequence[CellMark]] = (), ()
        self._focus: int | None = None
        """The character to keep in sight through changes of size, until the person scrolls."""
        self._key = f"page-{id(self)}"
        self._sharpening = QTimer(self, singleShot=True, interval=SHARPEN_MS)
        self._sharpening.timeout.connect(self._sharpen)
        self._number = Text(role="small")
        self._fit = Button("Fit", partial(self.set_zoom, 1), "quiet", tip="Fit the page to the pane's width (0)")
        out = Button("", partial(self.zoom_by, 1 / ZOOM_STEP), "quiet", icon="minus", tip="Zoom out (-)")
        into = Button("", partial(self.zoom_by, ZOOM_STEP), "quiet", icon="add", tip="Zoom in (+ or Ctrl+wheel)")
        back = Button("", partial(self.turn, -1), "quiet", icon="left", tip="Previous page (P)")
        on = Button("", partial(self.turn, 1), "quiet", icon="right", tip="Next page (N)")
        controls = row(
            STRETCH,
            *(Panel(row(*parts, spacing=0), "card") for parts in ((out, self._fit, into), (back, self._number, on))),
            spacing=6,
        )
        self.setLayout(column(STRETCH, controls, margins=(0, 0, 18, 14)))  # Over the page.
        for title, keys, button in [
            ("zoom in", ["+", "="], into),
            ("zoom out", ["-"], out),
            ("fit to the width", ["0"], self._fit),
            ("next page", ["N"], on),
            ("previous page", ["P"], back),
        ]:
            add_action(self, f"Printed page: {title}", keys, button.click, focused=True)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.actionTriggered.connect(self._let_go)
        self.sheet.dragged.connect(lambda point: self.ensureVisible(round(point.x()), round(point.y()), 0, 0))
        self.selection.changed.connect(self.moved)
        self.verticalScrollBar().rangeChanged.connect(self._add_clearance)

    def show_text(self, structure: Structure, marks: Sequence[Mark], cells: Sequence[CellMark]) -> None:
        """No page is read until `go_to` is called."""
        if (structure.document.path, structure.text) != (self._structure.document.path, self._structure.text):
            self.stop()
            self.sheet.show_page(None)
            self.selection.set(0, 0)
        self._structure, self._marks = structure, (marks, cells)
        self.sheet.show_page(self.sheet.page, structure.text, marks, cells)

    def stop(self) -> None:
        self._sharpening.stop()
        for key in (self._key, f"{self._key}-sharp"):
            self.session.jobs.cancel(key)

    def go_to(self, position: int) -> None:
        self._open(self._structure.document.page_at(position) or 1, position)

    def turn(self, step: int) -> None:
        if 1 <= (number := self.number + step) <= len(self._structure.pages):
            self._open(number, None)

    def place(self) -> int:
        return self.selection.caret

    def table(self) -> Table | None:
        """Of those on the page, the one last clicked in or gone to, or else the first."""
        document, shown = self._structure.document, self._structure.pages[self.number - 1 : self.number]
        on_page = (table for page in shown for table in document.tables if table.span.overlaps(page))
        return document.table_at(self.selection.caret) or next(on_page, None)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        self.set_zoom(self.zoom * factor, about)

    def set_zoom(self, zoom: float, about: QPointF | None = None) -> None:
        """What lies at a point of the pane stays there, or else the marked place stays in sight."""
        self._chosen_zoom = min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        if about is not None:
            self._let_go()
        self._arrange(about)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.matches(QKeySequence.StandardKey.SelectAll) and (page := self.sheet.page):
            self.selection.set(page.span.start, page.span.end)
        elif event.key() == Qt.Key.Key_PageDown and bar.value() == bar.maximum():
            self.turn(1)
        elif event.key() == Qt.Key.Key_PageUp and bar.value() == 0:
            self.turn(-1)
        else:
            super().keyPressEvent(event)

    def _add_clearance(self) -> None:
        if (beyond := self.sheet.height() - self.viewport().height()) > 0:
            self.verticalScrollBar().setMaximum(beyond + CLEARANCE)

    def _let_go(self) -> None:
        self._focus = None

    def _open(self, number: int, focus: int | None) -> None:
        self.stop()
        document, span = self._structure.document, self._structure.pages[number - 1]
        self.number = number
        self._number.setText(f"{number} / {len(self._structure.pages)}")
        self.selection.set(*[span.start if focus is None else focus] * 2)
        if (page := self.sheet.page) and page.number == number:
            self._show(focus, page)
            return
        width = round(max(self.sheet.width() if page else 0, self.width()) * self.devicePixelRatio())
        self.session.run(
            lambda _: pages.read_page(document, number, span, width),
            partial(self._show, focus),
            key=self._key,
            lane=LANE,
            failed=self.failed.emit,
        )

    def _show(self, focus: int | None, page: pages.PrintedPage) -> None:
        self._focus = focus
        self.sheet.show_page(page, self._structure.text, *self._marks)
        shown = [mark.span for mark, _ in self.sheet.boxes if mark.kind != "context"]
        shown += [mark.cell.span for mark, _ in self.sheet.cells if not mark.is_header]
        for mark in self._marks[0]:
            if mark.kind != "context" and mark.span.start == focus and not any(map(mark.span.overlaps, shown)):
                # A scanned page, or a file changed since it was added.
                self.failed.emit(AskwellError(f"the {mark.kind} cannot be pointed out on the printed page"))
                return
        self._arrange()
        if focus is None:
            self.verticalScrollBar().setValue(0)

    def _arrange(self, about: QPointF | None = None) -> None:
        if not (page := self.sheet.page):
            return
        left, right = max(page.inked[0] - MARGIN, 0), min(page.inked[1] + MARGIN, 1)
        fitted = self.viewport().width() / (right - left)
        tall = fitted * page.image.height() / page.image.width()
        line = median([box.height() * tall for _, box in self.sheet.boxes] or [LEGIBLE])
        self.zoom = self._chosen_zoom or (min(ENLARGED / line, MOST_ZOOM) if 0 < line < LEGIBLE else 1)
        self._fit.setText("Fit" if abs(self.zoom - 1) < 0.01 else f"{self.zoom:.0%}")
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOn if self.zoom > 1.01 else policy.ScrollBarAlwaysOff)
        room, across, down = self.viewport().size(), self.horizontalScrollBar(), self.verticalScrollBar()
        about = QPointF(room.width() / 2, 0) if about is None else about
        held = about - QPointF(self.sheet.pos())
        width = round(fitted * self.zoom)
        held *= width / max(self.sheet.width(), 1)
        self.sheet.resize(width, round(tall * self.zoom))
        x, y = held.x() - about.x(), held.y() - about.y()
        if self._focus is not None:
            x, y = self._corner(page, self._focus, left * width)
        across.setValue(round(x if self.zoom > 1.01 else (left + right) / 2 * width - room.width() / 2))
        down.setValue(round(y))
        self._sharpening.start()

    def _corner(self, page: pages.PrintedPage, focus: int, margin: float) -> tuple[float, float]:
        """Where to scroll so that a character is in sight, with as many of its cell's headers as fit."""
        sheet, room = self.sheet, self.viewport().size()
        cells = (box for mark, box in sheet.cells if mark.cell.span.start <= focus < mark.cell.span.end)
        box = sheet.in_pixels(next(cells, None) or (page.box_at(focus) if focus else None) or QRectF())
        heads = [sheet.in_pixels(place).adjusted(-8, -8, 0, 0) for mark, place in sheet.cells if mark.is_header]
        is_beyond = box.right() + MARGIN * sheet.width() > margin + room.width()
        x = min(box.center().x() - room.width() / 2, box.left()) if is_beyond else margin
        lefts = (head.left() for head in heads if box.right() - head.left() < room.width())
        tops = (head.top() for head in heads if box.bottom() - head.top() < room.height() - CLEARANCE)
        return min([x, *lefts]), min([box.top() - room.height() / 3, *tops])

    def _sharpen(self) -> None:
        """Until it has been drawn at its new size, the page is stretched."""

        def show(image: QImage) -> None:
            self.sheet.image = image
            self.sheet.update()

        path, width = self._structure.document.path, round(self.sheet.width() * self.devicePixelRatio())
        if (page := self.sheet.page) and page.number == self.number and width != self.sheet.image.width():
            self.session.run(
                lambda _: pages.render(path, page.number, width),
                show,
                key=f"{self._key}-sharp",
                lane=LANE,
                failed=self.failed.emit,
            )
