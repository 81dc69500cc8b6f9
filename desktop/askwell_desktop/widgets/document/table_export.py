"""Saving tables as a file for a spreadsheet."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from askwell.documents import Table
from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs

WORKBOOK, CSV = "Excel workbook (*.xlsx)", "CSV (*.csv)"


def export_tables(session: Session, parent: QWidget, name: str, tables: Iterable[Table], kinds: str = WORKBOOK) -> None:
    """`tables` is gone through off the UI thread."""

    def write(_: object) -> str:
        assert path
        session.project.export_tables(found := list(tables), path)
        return f"Exported {counted(len(found), 'table')} to {path}"

    if path := dialogs.file_to_save(parent, "Export tables", f"{name}.xlsx", kinds):
        session.run(write, session.notified.emit, title="Exporting")
