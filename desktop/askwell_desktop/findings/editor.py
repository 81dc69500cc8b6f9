"""One finding: its heading and note to edit, and what it quotes."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser

from askwell.findings import LONGEST_HEADING, Finding
from askwell.wording import one_line
from askwell_desktop.widgets.basics import ElidedLabel, Panel, Text, column, configured, text_box
from askwell_desktop.widgets.forms import local_time

SAVE_AFTER_MS = 3000
NOTE_LINES, QUOTED_LINES = 3, 6


class FindingEditor(Panel):
    """What is typed is saved on leaving the box, on closing the window, and after a pause."""

    edited = Signal(int, str, str)
    """Carries the finding's id, its heading and its note."""

    def __init__(self) -> None:
        super().__init__(role="card")
        self.finding: Finding | None = None
        self.heading = configured(text_box("Heading", "Add a heading"), maxLength=LONGEST_HEADING)
        self.heading.setProperty("role", "inline")
        self.answer, self.basis = ElidedLabel(role="large"), ElidedLabel(role="muted")
        self.warning, self.source = Text(role="warning", wrap=True), ElidedLabel(role="small")
        self.quotation = configured(QTextBrowser(), accessibleName="The quotation as it was kept", tabChangesFocus=True)
        self.note = configured(
            QPlainTextEdit(), accessibleName="Note", placeholderText="Add a note", tabChangesFocus=True
        )
        told = column(self.answer, self.basis, self.source, self.warning, spacing=3, margins=(6, 0, 0, 2))
        self.setLayout(column(self.heading, told, self.quotation, self.note, spacing=4, margins=8))
        self._fit()
        self._pause = QTimer(self, singleShot=True, interval=SAVE_AFTER_MS)
        self._pause.timeout.connect(self.save)
        self.heading.returnPressed.connect(self.save)
        for box in (self.heading, self.note):
            box.textChanged.connect(lambda *_: self._pause.start())
            box.installEventFilter(self)

    def show_finding(self, finding: Finding | None) -> None:
        """A box that is being typed in keeps what it has, if the finding is the same."""
        is_same = finding and self.finding and finding.id == self.finding.id
        if not is_same:
            self.save()
        before, (heading, note), self.finding = self.finding, self._typed(), finding
        self.setVisible(finding is not None)
        if finding is None:
            return
        if not (is_same and before) or heading == before.heading != finding.heading:
            self.heading.setText(finding.heading)
            self.heading.setCursorPosition(0)
        if not (is_same and before) or note == before.note != finding.note:
            self.note.setPlainText(finding.note)
        source = f"{finding.citation.source or 'No document states it'} · kept by {finding.person}"
        self.source.setText(f"{source}, {local_time(finding.at)}")
        basis, citation = finding.basis, finding.citation
        if citation.rows_left_out:
            quoted = len(citation.quotation.split("\n"))
            basis += f" · the first {quoted} of its {quoted + citation.rows_left_out:,} rows are kept"
        for label, text in ((self.answer, one_line(finding.answer)), (self.basis, basis)):
            label.setText(text)
            label.setVisible(bool(text))
        self.warning.setText(finding.warning)
        self.warning.setVisible(bool(finding.warning))
        # While the document has the words, they are read there.
        self.quotation.setVisible(bool(finding.warning))
        self.quotation.setHtml(_quotation_markup(finding) if finding.warning else "")

    def edit_heading(self) -> None:
        self.heading.setFocus()
        self.heading.selectAll()

    def edit_note(self) -> None:
        self.note.setFocus()
        self.note.moveCursor(QTextCursor.MoveOperation.End)

    def save(self) -> None:
        self._pause.stop()
        heading, note = self._typed()
        if self.finding and (heading, note) != (self.finding.heading, self.finding.note):
            self.finding = replace(self.finding, heading=heading, note=note)
            self.edited.emit(self.finding.id, heading, note)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._fit()
        super().changeEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Close):
            self.save()
        return False

    def _typed(self) -> tuple[str, str]:
        """`toPlainText` would turn a no-break space into a space, and so edit a note that nobody touched."""
        note = self.note.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")
        return " ".join(self.heading.text().split()), "\n".join(note.strip().splitlines())

    def _fit(self) -> None:
        for box, lines in ((self.note, NOTE_LINES), (self.quotation, QUOTED_LINES)):
            box.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 22)
        self.quotation.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )


def _quotation_markup(finding: Finding) -> str:
    citation = finding.citation
    if not citation.headers:
        return f"<p style='white-space: pre-wrap'>{escape(citation.quotation)}</p>"
    rows = [
        "".join(f"<{tag} align='left' style='padding-right: 14px'>{escape(cell)}</{tag}>" for cell in line.split("\t"))
        for tag, lines in (("th", citation.headers), ("td", citation.quotation))
        for line in lines.split("\n")
    ]
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>{citation.omission}"
