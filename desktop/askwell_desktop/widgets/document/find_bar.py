"""Finding words in the document that is shown."""

import re

from PySide6.QtCore import Signal

from askwell.spans import Span
from askwell_desktop.widgets.basics import Panel, Text, add_action, row, text_box
from askwell_desktop.widgets.document.text.view import TextView

FIND = "Find in this document"


class FindBar(Panel):
    sought = Signal()

    def __init__(self, text: TextView) -> None:
        self.box, self._not_found, self._text = text_box(FIND, FIND), Text("Not found", "bad"), text
        super().__init__(row(self.box, self._not_found, margins=(10, 0, 10, 7)))
        self.box.textEdited.connect(lambda: self._find(further=False))
        self.box.returnPressed.connect(lambda: self._find(further=True))
        add_action(self.box, "Stop finding in the document", "Esc", self.end, focused=True)
        self.hide()

    def begin(self) -> None:
        self.show()
        self._not_found.hide()
        self.box.setFocus()
        self.box.selectAll()

    def end(self) -> None:
        self._text.setFocus()
        self.hide()

    def _find(self, *, further: bool) -> None:
        """Select the typed words where they next stand, starting over at the end."""
        if words := self.box.text().split():
            self.sought.emit()
            text = self._text.flow.structure.text
            pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
            selected = self._text.selection.trimmed(text)
            start = selected.start + further if selected else 0
            found = pattern.search(text, start) or pattern.search(text)
            self._not_found.setVisible(not found)
            self._text.select(Span(*found.span()) if found else Span(start, start))
