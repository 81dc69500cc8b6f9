"""The current cell: its value to confirm or correct, what else it might be, and its place in the document."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from askwell.answers import Cell, Evidence, Row
from askwell.spans import Span
from askwell_desktop.extract.grid import state_of
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import (
    Button,
    ElidedLabel,
    Panel,
    Text,
    add_action,
    clear,
    column,
    row,
    text_box,
)
from askwell_desktop.widgets.document.keeping import NotePrompt
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.marks import evidence_marks
from askwell_desktop.widgets.painting import percent

OFFERED, OFFER_CHARACTERS = 3, 13
_EVIDENCE = "cell's evidence"


class CellPane(QWidget):
    confirmed = Signal()
    corrected = Signal(object, object)
    """Carries the cell, and the words typed, the span selected, or None for no value."""
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.cell: Cell | None = None
        self._shown: object = None
        self.question, self.state = ElidedLabel(role="strong"), ElidedLabel(role="small")
        self.warning = Text(role="bad", wrap=True)
        self.value = text_box("The cell's value", "Empty. Type the value, or select it below")
        self.document = DocumentView(session, "A cell's evidence is shown here.", self.keep)
        self.choose = Button("This is the value", self.take_selection, "primary", icon="check", tip="Ctrl+Return")
        self.choose.hide()
        self.document.add_tool(self.choose)
        confirm = Button("Confirm", self.submit, icon="check", tip="Confirm, and go to the least sure cell (Enter)")
        empty = Button("None", partial(self._correct, None), tip="The document has no such value (Del)")
        self.state.setMinimumWidth(self.fontMetrics().horizontalAdvance("n") * 10)
        self._offers = row(spacing=4)
        lines = (
            self.question,
            row(self.value, confirm, empty, grow=self.value),
            row(self.state, self._offers, grow=self.state),
        )
        self._editor = Panel(column(*lines, self.warning, spacing=4))
        self.setLayout(column(self._editor, self.document, spacing=6, grow=self.document))
        self.value.returnPressed.connect(self.submit)
        self.document.selection_changed.connect(self._offer_selection)
        add_action(
            self, "Sheet: fill the cell with the words selected in the document", "Ctrl+Return", self.take_selection
        )
        add_action(self, "Find words in the document", "Ctrl+F", self.document.begin_finding)
        add_action(self.value, "Sheet: leave the value as it was", "Esc", self._give_up, focused=True)
        for view in (self.document.text, self.document.printed):
            add_action(view, "Sheet: back to the cells", "Esc", self.left.emit, focused=True)

    def show_cell(self, shown: Row | None, cell: Cell | None) -> None:
        """With no cell, only the row's document is shown."""
        before, self.cell = self.cell, cell
        self._editor.setEnabled(cell is not None)
        self.question.setText(cell.column.question if cell else " ")
        self.state.setText(state_of(replace(cell, warning="")) if cell else " ")
        self.warning.setText(cell.warning if cell else "")
        self.warning.setVisible(bool(cell and cell.warning))
        is_same = before and cell and (before.document.name, before.column.id) == (cell.document.name, cell.column.id)
        if not (is_same and self.value.isModified()):  # New rows must not wipe out what is being typed.
            self.value.setText(cell.text if cell else "")
            self.value.setCursorPosition(0)
        if not (before and cell and before.alternatives == cell.alternatives):
            self._list_offers()
        self._offer_selection()
        if (wanted := shown and (shown.document.id, cell and (cell.column.id, _place(cell)))) != self._shown:
            self._shown = wanted
            self._open(shown, cell)

    def edit(self) -> None:
        self.value.setFocus()
        self.value.selectAll()

    def submit(self) -> None:
        if self.cell and self.value.text().strip() != self.cell.text:
            self._correct(self.value.text())
        elif self.cell:
            self.confirmed.emit()

    def take_selection(self) -> None:
        shown, span = self.document.document, self.document.selection()
        if self.cell and shown and span and shown.name == self.cell.document.name:
            self.document.deselect()
            self.document.finder.end()
            self._correct(span)

    def take_offer(self, number: int) -> None:
        if self.cell and number < min(len(self.cell.alternatives), OFFERED):
            self._correct(self.cell.alternatives[number].span)

    def keep(self) -> None:
        project = self.session.project
        if (cell := self.cell) and cell.span:
            NotePrompt(
                self.session,
                self,
                lambda: project.findings.keep_answer(cell.column.question, project.sheets.answer(cell)),
            )

    def _correct(self, value: str | Span | None) -> None:
        if self.cell:
            self.value.setModified(False)
            self.corrected.emit(self.cell, value)

    def _give_up(self) -> None:
        self.value.setText(self.cell.text if self.cell else "")
        self.left.emit()

    def _offer_selection(self) -> None:
        self.choose.setVisible(self.cell is not None and self.document.selection() is not None)

    def _list_offers(self) -> None:
        clear(self._offers)
        for number, one in enumerate(self.cell.alternatives[:OFFERED] if self.cell else ()):
            words = one.text if len(one.text) <= OFFER_CHARACTERS else f"{one.text[: OFFER_CHARACTERS - 1]}…"
            tip = f"Take {one.text} instead ({percent(one.confidence)}). Key: {number + 1}"
            self._offers.addWidget(Button(f"{number + 1} · {words}", partial(self.take_offer, number), "chip", tip=tip))

    def _open(self, shown: Row | None, cell: Cell | None) -> None:
        """An empty cell opens at its likeliest candidate, which is not marked as the answer."""

        def show(evidence: Evidence | None) -> None:
            assert shown and cell
            marks = evidence_marks(evidence, answers=cell.span is not None) if evidence else []
            self.document.open(shown.document.name, marks, _place(cell))

        self.session.jobs.cancel(_EVIDENCE)
        if shown and cell:
            place = replace(cell, span=_place(cell))
            work = partial(self.session.project.sheets.evidence, place)
            self.session.run(
                lambda _: work(), show, key=_EVIDENCE, failed=lambda error: self.document.clear(str(error))
            )
        elif shown:
            self.document.open(shown.document.name)
        else:
            self.document.clear()


def _place(cell: Cell) -> Span | None:
    return cell.span or next((one.span for one in cell.alternatives), None)
