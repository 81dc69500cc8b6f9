"""Keeping something as a finding: it is saved at once, and a note may follow."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from askwell.errors import AskwellError
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Popup, Text, column, text_box

if TYPE_CHECKING:
    from askwell.findings import Finding

KEEP = "Keep as a finding"
WIDTH_CHARACTERS = 56


class NotePrompt(Popup):
    """However it is closed, but for Esc, what was typed in it is saved."""

    def __init__(self, session: Session, opener: QWidget, keep: Callable[[], "Finding"]) -> None:
        super().__init__(opener)
        self.session = session
        self.title, self.note = Text("Keeping…", "strong"), text_box("Note", "Add a note, or just press Enter")
        self._kept: list[Finding] = []
        """Filled off the UI thread. Edits are made in order, so a note finds it there however soon that is typed."""
        self.setLayout(column(self.title, self.note, spacing=6, margins=10))
        self.note.returnPressed.connect(self.close)
        self.resize(self.fontMetrics().horizontalAdvance("n") * WIDTH_CHARACTERS, self.sizeHint().height())
        place = opener.mapToGlobal(QPoint((opener.width() - self.width()) // 2, opener.height() - self.height() - 12))
        self.move(max(place.x(), opener.window().geometry().left()), place.y())
        self.show()
        self.note.setFocus()
        kept = self._kept

        def attempt() -> AskwellError | None:
            try:
                kept.append(keep())
            except AskwellError as error:
                return error
            return None

        session.edit(attempt, lambda error: self._tell(session, kept, error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.note.clear()
        super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        kept, note, findings = self._kept, self.note.text().strip(), self.session.project.findings
        if note:
            self.note.clear()
            self.session.edit(lambda: findings.add_note(kept[0].id, note) if kept else None)

    def _tell(self, session: Session, kept: list["Finding"], error: AskwellError | None) -> None:
        session.failed.emit(error) if error else session.notified.emit(f"Kept among the findings: {kept[0].gist[:80]}")
        if isValid(self):
            self.close() if error else self.title.setText("Kept among the findings")
