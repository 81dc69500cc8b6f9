"""One question's answer in each document, to check and export."""

from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from askwell.answers import Answer
from askwell.wording import counted, one_line
from askwell_desktop import preferences
from askwell_desktop.ask.cards import Response
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import STRETCH, Button, Text, add_action, column, row
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.rows import RowsModel, rows_view

Row = tuple[str, Answer | None]
COLUMNS = {
    "Document": lambda row: _title(*row),
    "Answer": lambda row: one_line(row[1].text) if row[1] else "–",
    "Sure": lambda row: percent(row[1].confidence) if row[1] else "",
}


def _title(document: str, answer: Answer | None) -> str:
    return (answer.evidence[0].title if answer and answer.evidence else "") or PurePath(document).name


class EachTable(QWidget):
    selected = Signal(object)
    """Carries a `Response`, or None."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.model: RowsModel[Row] = RowsModel(COLUMNS)
        self.table = rows_view(self.model, "Each document's answer")
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(2, self.fontMetrics().horizontalAdvance("n") * 8)
        self._count = Text(role="heading")
        export = Button("Export", self.export, icon="export", tip="Save the table as CSV (Ctrl+E)")
        self.setLayout(column(row(self._count, STRETCH, export), self.table, spacing=6))
        self.table.selectionModel().currentRowChanged.connect(self._select)
        add_action(self, "Export the table of each document's answer", "Ctrl+E", self.export)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.model.show(sorted(rows, key=lambda row: row[1] is None))
        self._count.setText(
            f"Answered in {sum(bool(answer) for _, answer in rows):,} of {counted(len(rows), 'document')}"
        )
        self.table.selectRow(0)

    def export(self) -> None:
        rows, full_paths = self.model.rows, preferences.exports_full_paths()
        if path := dialogs.file_to_save(self, "Export the table", "answers.csv", "CSV (*.csv)"):
            self.session.run(
                lambda _: self.session.project.export_table(rows, path, full_paths=full_paths),
                lambda _: self.session.notified.emit(f"Exported {counted(len(rows), 'row')} to {path}"),
            )

    def _select(self, index: QModelIndex) -> None:
        answer = self.model.rows[index.row()][1] if index.isValid() else None
        self.selected.emit(answer and Response.of(answer))
