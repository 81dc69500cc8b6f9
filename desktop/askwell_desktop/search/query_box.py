"""The box that a query is typed in: it completes operators and fields, and underlines a fault."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QStringListModel, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCompleter, QLineEdit

from askwell.search import completions
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.offsets import Offsets

_ACCEPTING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class QueryBox(QLineEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText='Words, a "phrase", field:value, or # for operators')
        self.setAccessibleName("Search")
        self.setProperty("role", "large")
        self.setClearButtonEnabled(True)
        self.fields: Sequence[str] = ()
        self.fault: Span | None = None
        self._replaced, self._offered = 0, dict[str, str]()
        self._examples = QStringListModel(self)
        self.offers = QCompleter(self._examples, self)
        self.offers.setWidget(self)
        self.offers.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.offers.activated.connect(self._complete)
        popup = self.offers.popup()
        assert popup
        self.popup = popup
        self.textEdited.connect(self._offer)
        self.textChanged.connect(lambda: self.underline(None))

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def underline(self, fault: Span | None) -> None:
        self.fault = fault
        self.update()

    def event(self, event: QEvent) -> bool:
        """Not `keyPressEvent`, which never sees Tab."""
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        if key in _ACCEPTING_KEYS and self.popup.isVisible():
            chosen = self.popup.selectedIndexes()
            self.popup.hide()
            if chosen or key == Qt.Key.Key_Tab:
                self._complete(chosen[0].data() if chosen else next(iter(self._offered)))
                event.accept()
                return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault:
            # The text may be scrolled, so it is measured from the cursor, whose place is known.
            width, cursor = self.fontMetrics().horizontalAdvance, self.cursorRect()
            origin = cursor.center().x() - width(self._typed())
            left, right = (origin + width(self.text()[:offset]) for offset in (self.fault.start, self.fault.end))
            steps = enumerate(range(left, max(right, left + 8) + 2, 2))
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.colours().bad), 1.4))
                painter.drawPolyline([QPointF(x, cursor.bottom() + 1 + step % 2 * 2) for step, x in steps])

    def _typed(self) -> str:
        return self.text()[: Offsets(self.text()).to_python(self.cursorPosition())]

    def _offer(self) -> None:
        self._replaced, offered = completions(self._typed(), self.fields)
        self._offered = {example: text for text, example in offered.items()}
        self._examples.setStringList(list(self._offered))
        if not offered:
            self.popup.hide()
            return
        place = self.cursorRect()
        place.setBottom(self.height())
        place.setWidth(self.popup.sizeHintForColumn(0) + 40)
        self.offers.complete(place)
        self.popup.clearSelection()

    def _complete(self, example: str) -> None:
        if example in self._offered:
            self.cursorBackward(True, self._replaced)
            self.insert(self._offered[example])
