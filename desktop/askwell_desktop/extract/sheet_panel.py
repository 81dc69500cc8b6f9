"""A sheet beside its current cell's evidence, to check from the least sure cell down."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter

from askwell.answers import Cell, FilledSheet, Sheet, SheetAnswer
from askwell.spans import Span
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.extract.cell_pane import OFFERED, CellPane
from askwell_desktop.extract.grid import SheetGrid
from askwell_desktop.extract.sheet_form import SheetForm
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import (
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    Text,
    add_action,
    column,
    row,
    stack,
    text_box,
)
from askwell_desktop.widgets.forms import Tab, choices, refill

NO_SHEET = (
    "Turn a folder into a spreadsheet",
    "Name what you want of each document, such as the date and the total of every invoice. Correct a few cells, and "
    "the rest of their column learns from that.",
)
KINDS = "Excel workbook (*.xlsx);;CSV (*.csv)"
_VIEW, _QUESTION = "sheet", "sheet's question"


class SheetPanel(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.labels_changed, session.documents_changed)
        self.filled: FilledSheet | None = None
        self._chosen, self._advances, self._is_behind = 0, False, False
        self._skipped: set[tuple[str, int]] = set()
        self.picker, self.grid, self.pane = choices({}, "Sheet"), SheetGrid(), CellPane(session)
        self.picker.setMaximumWidth(self.fontMetrics().horizontalAdvance("n") * 34)
        self.picker.setSizeAdjustPolicy(self.picker.SizeAdjustPolicy.AdjustToContents)
        self.count, self.answer = ElidedLabel(role="small"), Text(wrap=True)
        self.question = text_box("Ask the sheet", "Ask the sheet, such as “Which is the largest?”", clearable=True)
        self.resume = Button("Fill the rest", session.sheets.fill, "quiet")
        tools = [
            Button("Least sure", self.go_to_least_sure, "quiet", icon="right", tip="The next cell to check (N)"),
            Button("Columns", self.change, "quiet", icon="options", tip="Change the sheet (Ctrl+K)"),
            Button("New", self.begin, "quiet", icon="add", tip="A new sheet (Ctrl+Shift+N)"),
            Button("Export", self.choose_file, "quiet", icon="export", tip="As Excel or CSV (Ctrl+E)"),
            Button("", self.delete, "quiet", icon="remove", tip="Delete the sheet"),
        ]
        bar = row(self.picker, self.count, row(self.resume, *tools, spacing=2), spacing=10, grow=self.count)
        panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(Panel(column(self.grid, self.answer, self.question, spacing=6, grow=self.grid)))
        panes.addWidget(self.pane)
        panes.setSizes([580, 480])
        preferences.remember_sizes(panes, "sheet panes")
        self.answer.hide()
        self._begin = Button("New sheet", self.begin, "primary", icon="add")
        self._empty, self._sheet = EmptyState(*NO_SHEET, self._begin), Panel(column(bar, panes, grow=panes))
        self._views = stack(self._empty, self._sheet)
        self.setLayout(column(self._views, margins=(0, 8, 0, 0)))
        self._connect()

    def _connect(self) -> None:
        self.picker.activated.connect(lambda: self._choose(self.picker.currentData()))
        self.grid.moved.connect(self._show_current)
        self.grid.doubleClicked.connect(self.pane.edit)
        self.pane.confirmed.connect(partial(self.confirm, advance=True))
        self.pane.corrected.connect(self._correct)
        self.pane.left.connect(self.grid.setFocus)
        self.question.returnPressed.connect(self.ask)
        self.question.textChanged.connect(self.answer.hide)
        self.session.sheets.advanced.connect(self._follow_filling)
        self.session.jobs.changed.connect(self._offer_resuming)
        key = partial(add_action, self.grid, focused=True)
        key("Sheet: confirm, and go to the least sure cell", ["Return", "Enter"], partial(self.confirm, advance=True))
        key("Sheet: confirm the selected cells", "Y", self.confirm)
        key("Sheet: go to the next least sure cell", "N", self.go_to_least_sure)
        key("Sheet: type the value", ["E", "F2"], self.pane.edit)
        key("Sheet: select the value in the document", "S", self.pane.document.focus_text)
        key(
            "Sheet: the document has no such value",
            ["Del", "Backspace"],
            lambda: self._correct(self.grid.current, None),
        )
        key("Sheet: unconfirm the selected cells", "U", self.unconfirm)
        key("Sheet: sort by the column", "O", lambda: self.grid.sort(max(self.grid.currentIndex().column(), 0)))
        key("Sheet: keep the cell as a finding", "K", self.pane.keep)
        key(
            "Sheet: copy the selected cells", "Ctrl+C", lambda: QGuiApplication.clipboard().setText(self.grid.as_text())
        )
        for number in range(OFFERED):
            key(f"Sheet: take other value {number + 1}", str(number + 1), partial(self.pane.take_offer, number))
        add_action(self, "Make a new sheet", "Ctrl+Shift+N", self.begin)
        add_action(self._sheet, "Change the sheet's columns and documents", "Ctrl+K", self.change)
        add_action(self._sheet, "Export the sheet", "Ctrl+E", self.choose_file)
        add_action(self._sheet, "Ask the sheet a question", "Ctrl+L", self.question.setFocus)
        add_action(self._sheet, "Go to the cells", "Ctrl+J", self.grid.setFocus)

    def refresh(self) -> None:
        def read(_: object) -> tuple[list[Sheet], FilledSheet | None]:
            saved = self.project.sheets.all()
            shown = next((sheet for sheet in saved if sheet.id == chosen), saved[-1] if saved else None)
            return saved, self.project.sheets.filled(shown) if shown else None

        chosen, self._is_behind = self._chosen, False
        self.session.run(read, lambda found: self._show(*found), key=_VIEW, lane=_VIEW)

    def begin(self) -> None:
        self.open_form(Sheet("", ()))

    def change(self) -> None:
        if self.filled:
            self.open_form(self.filled.sheet)

    def open_form(self, sheet: Sheet) -> SheetForm:
        def saved(made: Sheet) -> None:
            self._chosen, self.session.sheets.first = made.id, made.name
            self.session.sheets.fill()

        return SheetForm(self, self.session, sheet, saved)

    def delete(self) -> None:
        if self.filled:
            name = self.filled.sheet.name
            told = f"Deleted the sheet “{name}”. Edit > Undo takes that back"
            self.session.edit(partial(self.project.sheets.delete, name), lambda _: self.session.notified.emit(told))

    def confirm(self, *, advance: bool = False) -> None:
        self._change(partial(self.project.sheets.confirm, self.grid.selected), advance=advance)

    def unconfirm(self) -> None:
        self._change(partial(self.project.sheets.withdraw, [cell for cell in self.grid.selected if cell.is_confirmed]))

    def go_to_least_sure(self, *, skip: bool = True) -> None:
        """A cell that is passed over comes up again after all the others."""
        cells, current = self.filled.least_sure() if self.filled else [], self.grid.current
        if skip and current:
            self._skipped.add(_key(current))
        if self._skipped.issuperset(map(_key, cells)):
            self._skipped.clear()
        if cell := next((cell for cell in cells if _key(cell) not in self._skipped), None):
            self.grid.go_to(cell.document.name, 1 + self.grid.sheet.columns.index(cell.column))
            self.grid.setFocus()
        else:
            self.session.notified.emit("No cell is left to check")

    def ask(self) -> None:
        def show(found: SheetAnswer) -> None:
            self.answer.setText(str(found))
            self.answer.show()
            names = [column.name for column in self.grid.sheet.columns]
            self.grid.select_rows(set(found.documents), 1 + names.index(found.column) if found.column in names else 1)

        if self.filled and (question := self.question.text().strip()):
            work = partial(self.project.sheets.ask, self.filled.sheet.name, question)
            self.session.run(work, show, title="Answering", key=_QUESTION)

    def choose_file(self) -> None:
        if self.filled and (
            path := dialogs.file_to_save(self, "Export the sheet", f"{self.filled.sheet.name}.xlsx", KINDS)
        ):
            self.export_to(path)

    def export_to(self, path: Path) -> None:
        assert self.filled
        waiting = sum(any(cell.is_waiting for cell in one.cells) for one in self.filled.rows)
        export = partial(
            self.project.sheets.export, self.filled.sheet.name, path, full_paths=preferences.exports_full_paths()
        )
        unread = f". {waiting:,} had not been read yet" if waiting else ""
        self.session.run(
            lambda progress: export(progress=progress),
            lambda rows: self.session.notified.emit(f"Exported {counted(rows, 'row')} to {path}{unread}"),
            title="Exporting",
        )

    def _choose(self, id: int) -> None:
        self._chosen = id
        self.refresh()

    def _correct(self, cell: Cell | None, value: str | Span | None) -> None:
        if cell:
            self._change(partial(self.project.sheets.correct, cell, value))

    def _change(self, change: Callable[[], object], *, advance: bool = False) -> None:
        def changed(_: object) -> None:
            self._advances = advance

        self.grid.setFocus()
        self.session.edit(change, changed)

    def _follow_filling(self) -> None:
        """A view that is being worked out is left to finish, or steady filling would never let one through."""
        self._is_behind = self.session.jobs.is_running(_VIEW)
        if not self._is_behind:
            self.invalidate()

    def _show(self, saved: list[Sheet], filled: FilledSheet | None) -> None:
        before, self.filled = self.filled, filled
        self._views.setCurrentWidget(self._sheet if filled else self._empty)
        self.setFocusProxy(self.grid if filled else self._begin)
        if filled:
            self._chosen, self.session.sheets.first = filled.sheet.id, filled.sheet.name
            if [self.picker.itemText(at) for at in range(self.picker.count())] != [one.name for one in saved]:
                refill(self.picker, {sheet.id: sheet.name for sheet in saved})
            self.picker.setCurrentIndex(self.picker.findData(filled.sheet.id))
            self.grid.show_sheet(filled)
            self.count.setText(filled.summary)
            if self._advances:
                self.go_to_least_sure(skip=False)
            self._show_current()
        if not (before and filled and before.sheet.id == filled.sheet.id):
            self.question.clear()
            self.setFocus() if self.isVisible() and not self.picker.hasFocus() else None
        self._advances = False
        self._offer_resuming()
        if self._is_behind:
            self.refresh()

    def _show_current(self) -> None:
        self.pane.show_cell(self.grid.current_row, self.grid.current)

    def _offer_resuming(self) -> None:
        rows = self.filled.rows if self.filled and not self.session.sheets.is_filling else ()
        self.resume.setVisible(any(cell.is_waiting for one in rows[::-1] for cell in one.cells))


def _key(cell: Cell) -> tuple[str, int]:
    return cell.document.name, cell.column.id
