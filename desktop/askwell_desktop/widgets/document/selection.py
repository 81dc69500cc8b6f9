"""What is selected, in characters of the stored text."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from askwell.spans import Span


class Selection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.anchor = self.caret = 0
        self.is_dragged = False

    @property
    def span(self) -> Span:
        return Span(*sorted((self.anchor, self.caret)))

    def set(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret = anchor, caret
        self.changed.emit()

    def press(self, event: QMouseEvent, position: int) -> None:
        """The left button starts a selection, or with Shift extends it. Another keeps the one that it is pressed in."""
        self.is_dragged = event.button() == Qt.MouseButton.LeftButton
        if self.is_dragged and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.set(self.anchor, position)
        elif self.is_dragged or not self.span.start <= position <= self.span.end:
            self.set(position, position)

    def trimmed(self, text: str) -> Span | None:
        """Without the blanks at its ends."""
        selected = self.span.of(text)
        start = self.span.end - len(selected.lstrip())
        return Span(start, start + len(selected.strip())) if selected.strip() else None
