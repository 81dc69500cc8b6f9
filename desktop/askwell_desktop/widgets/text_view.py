"""A document's text, however long. Only a stretch around the place being read is ever laid out."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QMimeData, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QScrollBar, QTextEdit

from askwell.documents import Document
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.basics import configured
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.offsets import Offsets

REACH = 8000
"""Characters laid out on each side of the place being read."""
SNAP = 1000
LINE_HEIGHT_PERCENT, BLANK_LINE_PERCENT = 128, 70
_BLANK_LINE = re.compile(r"(?<=\n)\r?\n")
_BREAKS = (re.compile("\n"), re.compile(" "))


class TextView(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        configured(self, readOnly=True, undoRedoEnabled=False, tabChangesFocus=True, accessibleName="Document text")
        self.setProperty("role", "page")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(14)
        self.overall_bar = configured(
            QScrollBar(), singleStep=200, pageStep=2000, accessibleName="Place in the document"
        )
        """For its owner to place beside it. It stands in for the usual bar when only a stretch is laid out."""
        self.overall_bar.hide()
        self.stretch = Span(0, 0)
        self._source = Document("", "")
        self._marks: Sequence[Mark] = ()
        self._offsets = Offsets("")
        self._pinned: int | None = None
        """The character to keep in sight through changes of size, until the person scrolls."""
        self._moving = False
        self._following = QTimer(self, singleShot=True, interval=0)
        self._following.timeout.connect(self._follow)
        self.overall_bar.valueChanged.connect(self._jump)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    def show_document(self, document: Document, marks: Sequence[Mark], focus: int) -> None:
        self._source, self._marks, self._pinned = document, marks, focus
        partial = len(document.text) > 2 * REACH
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOff if partial else policy.ScrollBarAsNeeded)
        self.overall_bar.setVisible(partial)
        with QSignalBlocker(self.overall_bar):
            self.overall_bar.setRange(0, len(document.text))
            self.overall_bar.setValue(focus)
        self._bring(focus, self.viewport().height() // 3, afresh=True)

    def selection(self) -> Span | None:
        """Without the blanks at its ends."""
        span = self._selected()
        text = span.of(self._source.text)
        start = span.end - len(text.lstrip())
        return Span(start, start + len(text.strip())) if text.strip() else None

    def select(self, span: Span) -> None:
        """Select, and scroll there unless it is in sight."""
        self._pinned, laid_out = None, self.stretch.contains(span)
        if not (laid_out and self.viewport().rect().contains(self.cursorRect(self._cursor_over(span)))):
            self._bring(span.start, self.viewport().height() // 3, afresh=not laid_out)
        self.setTextCursor(self._cursor_over(span))

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self._selected().of(self._source.text))
        return data

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for key, place in [
            (QKeySequence.StandardKey.MoveToStartOfDocument, 0),
            (QKeySequence.StandardKey.MoveToEndOfDocument, len(self._source.text)),
        ]:
            if event.matches(key):
                self._jump(place)
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        pinned, self._moving = self._pinned, True
        super().resizeEvent(event)
        self._moving = False
        if pinned is not None:
            self._bring(pinned, self.viewport().height() // 3)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self.stretch.end:
            if self._pinned is None:
                self._bring(self._top(), 0, afresh=True)
            else:
                self._bring(self._pinned, self.viewport().height() // 3, afresh=True)

    def _jump(self, place: int) -> None:
        self._pinned = None
        self._bring(place, 0)

    def _scrolled(self) -> None:
        if not self._moving:
            self._pinned = None
            self._following.start()  # Not now: Qt may be halfway through a key press on the present stretch.

    def _follow(self) -> None:
        if self._pinned is None:
            top = self._top()
            self._bring(top, self.cursorRect(self._cursor_over(Span(top, top))).top())

    def _bring(self, place: int, y: int, *, afresh: bool = False) -> None:
        """Scroll so that a character is `y` pixels from the top, laying out another stretch if it is near an edge."""
        self._moving, length = True, len(self._source.text)
        needed = Span(max(place - REACH // 4, 0), min(place + REACH * 3 // 4, length))
        if afresh or not self.stretch.contains(needed):
            selected = Span(place, place) if afresh else self._selected()
            whole = length <= 2 * REACH
            self._lay_out(
                Span(0, length) if whole else Span(self._snap(place - REACH), self._snap(place + REACH * 3 // 2))
            )
            self.setTextCursor(self._cursor_over(selected if self.stretch.contains(selected) else Span(place, place)))
        self.document().size()  # Asking finishes the layout, which sets the scroll bar's range.
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect(self._cursor_over(Span(place, place))).top() - y)
        if not self.overall_bar.isSliderDown():
            with QSignalBlocker(self.overall_bar):
                self.overall_bar.setValue(place)
        self._moving = False

    def _snap(self, place: int) -> int:
        """The start of a line, or failing that of a word, a little after a place."""
        text = self._source.text
        if not 0 < place < len(text):
            return min(max(place, 0), len(text))
        return next((found.end() for gap in _BREAKS if (found := gap.search(text, place, place + SNAP))), place)

    def _lay_out(self, stretch: Span) -> None:
        text = stretch.of(self._source.text)
        self.stretch, self._offsets = stretch, Offsets(text)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(LINE_HEIGHT_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(spacing)
        cursor.insertText(text, QTextCharFormat())
        spacing.setLineHeight(BLANK_LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        for blank in _BLANK_LINE.finditer(text):
            cursor.setPosition(self._offsets.to_qt(blank.start()))
            cursor.setBlockFormat(spacing)
        styles = _styles()
        headings = [(Span(start, end), field) for field, start, end in self._source.extents if field == "heading"]
        for span, kind in [*headings, *((mark.span, mark.kind) for mark in self._marks)]:
            if span.overlaps(stretch):
                self._cursor_over(span).mergeCharFormat(styles[kind])
        cursor.endEditBlock()

    def _cursor_over(self, span: Span) -> QTextCursor:
        start, end = (
            self._offsets.to_qt(min(max(place, self.stretch.start), self.stretch.end) - self.stretch.start)
            for place in (span.start, span.end)
        )
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _place_of(self, position: int) -> int:
        return self.stretch.start + self._offsets.to_python(position)

    def _selected(self) -> Span:
        cursor = self.textCursor()
        return Span(self._place_of(cursor.selectionStart()), self._place_of(cursor.selectionEnd()))

    def _top(self) -> int:
        return self._place_of(self.cursorForPosition(QPoint(0, 0)).position())


def _styles() -> dict[str, QTextCharFormat]:
    colours = theme.colours()
    heading, context, match, answer = (QTextCharFormat() for _ in range(4))
    heading.setFontWeight(QFont.Weight.Bold)
    context.setBackground(QColor(colours.context_soft))
    match.setFontUnderline(True)
    match.setForeground(QColor(colours.constant))
    match.setFontWeight(QFont.Weight.Medium)
    answer.setBackground(QColor(colours.answer_soft))
    answer.setForeground(QColor(colours.text))
    answer.setFontWeight(QFont.Weight.Bold)
    return {"heading": heading, "context": context, "match": match, "answer": answer}
