"""Tables and selections for the clipboard. No cell of them runs as a formula when it is pasted."""

from html import escape

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from askwell.documents import Document, Table
from askwell.safe_csv import inert
from askwell.spans import Span


def put(text: str, html: str = "") -> None:
    if not html:
        QGuiApplication.clipboard().setText(text)
        return
    data = QMimeData()
    data.setText(text)
    data.setHtml(html)
    QGuiApplication.clipboard().setMimeData(data)


def selected_text(document: Document, span: Span) -> str:
    """The stored text, but for the cells of a table where it runs over several."""
    parts, done = [], span.start
    for table in document.tables:
        inside = Span(max(table.span.start, span.start), min(table.span.end, span.end))
        if table.span.overlaps(span) and not table.cell_at(inside.start).span.contains(span):
            parts += [document.text[done : inside.start], _tab_separated(inside.of(document.text))]
            done = inside.end
    return "".join(parts) + document.text[done : span.end]


def table_forms(document: Document, table: Table) -> tuple[str, str]:
    """Tab-separated, and as HTML, which keeps its headers and merged cells."""
    rows = []
    for row in range(len(table)):
        cells = []
        for column, cell in enumerate(table.cells(row)):
            if (cell.row, cell.column) == (row, column):
                tag = "th" if row < table.header_rows or column < table.header_columns else "td"
                sizes = (("rowspan", cell.rows), ("colspan", cell.columns))
                merged = "".join(f' {name}="{size}"' for name, size in sizes if size > 1)
                cells.append(f"<{tag}{merged}>{escape(inert(cell.text), quote=False)}</{tag}>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return _tab_separated(table.span.of(document.text)), f'<meta charset="utf-8"><table>{"".join(rows)}</table>'


def _tab_separated(text: str) -> str:
    return "\n".join("\t".join(map(_field, line.split("\t"))) for line in text.split("\n"))


def _field(text: str) -> str:
    """A spreadsheet takes a leading quotation mark for quoting, and would run what is inside it."""
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else inert(text)
