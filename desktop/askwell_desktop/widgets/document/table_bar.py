"""Under a document that has tables: going to one, correcting its headers, copying it and exporting it."""

from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from askwell.documents import Cell, Document, Table
from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, ElidedLabel, Panel, add_action, column, row
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.document import clipboard
from askwell_desktop.widgets.document.table_export import CSV, WORKBOOK, export_tables
from askwell_desktop.widgets.quotations import header_path

MOST_OFFERED = 5
"""Header rows or columns in the menu. More are set from a cell."""


class TableBar(Panel):
    chosen = Signal(int)
    """Carries the start of the table to go to."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.document = Document("", "")
        self.table: Table | None = None
        self._cell: Cell | None = None
        self.tables = Button("", self.list_tables, "quiet", icon="table", tip="Go to a table (Ctrl+Shift+T)")
        self.about = ElidedLabel(role="small")
        self._tools = [
            Button("Headers", self.offer_headers, "quiet", tip="Say which rows and columns are headers (Ctrl+Shift+R)"),
            Button("", self.copy, "quiet", icon="copy", tip="Copy the table for a spreadsheet (Ctrl+Shift+X)"),
            Button("", self.export, "quiet", icon="export", tip="Export the table as XLSX or CSV (Ctrl+Shift+S)"),
        ]
        tools = row(self.tables, self.about, *self._tools, spacing=2, margins=(6, 3, 6, 0), grow=self.about)
        self.setLayout(column(Panel(role="rule"), tools, spacing=0))
        add_action(self, "List the document's tables", "Ctrl+Shift+T", self.list_tables)
        add_action(self, "Correct the table's headers", "Ctrl+Shift+R", self.offer_headers)
        self._copy = add_action(self, "Copy the table", "Ctrl+Shift+X", self.copy)
        self._export = add_action(self, "Export the table…", "Ctrl+Shift+S", self.export)

    @property
    def number(self) -> int:
        """Of the table in hand, from 1."""
        assert self.table
        return self.document.tables.index(self.table) + 1

    def follow(self, document: Document, table: Table | None, caret: int) -> None:
        self.document, self.table, count = document, table, len(document.tables)
        self._cell = table.cell_at(caret) if table and table.span.start <= caret <= table.span.end else None
        self.setVisible(bool(count))
        self.tables.setText(f"Table {self.number:,} of {count:,}" if table else counted(count, "table"))
        headers = [cell.text for cell in table.headers(self._cell)] if table and self._cell else []
        self.about.setText(header_path(headers) or (table.caption or _size(table) if table else ""))
        for tool in self._tools:
            tool.setEnabled(table is not None)

    def list_tables(self) -> None:
        def choices(_: object) -> list[Choice]:
            found = []
            for number, table in enumerate(document.tables, 1):
                title, page = f"{number}. {table.caption or 'Table'}", document.page_at(table.span.start)
                opening = " | ".join(filter(None, table.row(0)[:12]))
                found.append(
                    Choice(str(table.span.start), title, f"{_size(table)} · {opening}", f"p. {page}" if page else "")
                )
            return found

        def offer(found: list[Choice]) -> None:
            if document is self.document:
                Chooser(self.tables, "Find a table", found, lambda start: self.chosen.emit(int(start)))

        document = self.document
        self.session.run(choices, offer, key="tables")

    def fill(self, menu: QMenu) -> None:
        """For a context menu."""
        if self.table:
            menu.addActions([self._copy, self._export])
            menu.addSeparator()
            self._add_corrections(menu, self.table)

    def offer_headers(self) -> None:
        if self.table:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._add_corrections(menu, self.table)
            size = menu.sizeHint()
            menu.popup(self.mapToGlobal(QPoint(self.width() - size.width(), -size.height())))

    def copy(self) -> None:
        def put(forms: tuple[str, str]) -> None:
            clipboard.put(*forms)
            self.session.notified.emit(told)

        if table := self.table:
            document, told = self.document, f"Copied table {self.number}: {_size(table)}"
            self.session.run(lambda _: clipboard.table_forms(document, table), put, title="Copying", key="copy")

    def export(self) -> None:
        if table := self.table:
            name = f"{PurePath(self.document.path or 'document').stem} table {self.number}"
            export_tables(self.session, self, name, [table], f"{WORKBOOK};;{CSV}")

    def _add_corrections(self, menu: QMenu, table: Table) -> None:
        correct = partial(self._correct, self.document.name, self.number)
        sides = [("row", table.header_rows, len(table)), ("column", table.header_columns, table.width)]
        if cell := self._cell:
            for (side, now, size), count in zip(sides, (cell.row + cell.rows, cell.column + cell.columns), strict=True):
                action = add_action(menu, f"Headers end with this {side}", "", partial(correct, **{f"{side}s": count}))
                action.setEnabled(now != count < size)
        for side, now, size in sides:
            counts = menu.addMenu(f"Header {side}s: {now or 'none'}")
            for count in range(min(MOST_OFFERED + 1, size)):
                title = f"The first {count} {side}s" if count > 1 else f"The first {side}" if count else "None"
                action = add_action(counts, title, "", partial(correct, **{f"{side}s": count}))
                action.setCheckable(True)
                action.setChecked(count == now)
        add_action(menu, "Put the headers back as they were read", "", correct).setEnabled(
            bool(table.grid.read_headers)
        )

    def _correct(self, name: str, number: int, **counts: int) -> None:
        told = f"Corrected the headers of table {number}" if counts else f"Table {number} has its headers as read"
        self.session.rewrite(partial(self.session.project.set_headers, name, number, **counts), lambda _: told)


def _size(table: Table) -> str:
    return f"{counted(len(table), 'row')}, {counted(table.width, 'column')}"
