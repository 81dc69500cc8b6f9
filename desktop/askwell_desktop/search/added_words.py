"""The words that feedback added to a query. A click takes one out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea

from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Text, clear, row


class AddedWords(QScrollArea):
    removed = Signal(str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Added words")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.chips: dict[str, Button] = {}
        self._row = row()
        self.setWidget(Panel(self._row))

    def show_words(self, words: Sequence[str]) -> None:
        self.setVisible(bool(words))
        if list(self.chips) != list(words):
            clear(self._row)
            self.chips = {
                word: Button(f"{word} ×", partial(self.removed.emit, word), "quiet", tip=f"Do not add “{word}”")
                for word in words
            }
            self._row.addLayout(row(Text("Added words", "heading"), *self.chips.values(), STRETCH, spacing=2))
            self.setFixedHeight(self.fontMetrics().height() + 12 + self.horizontalScrollBar().sizeHint().height())
