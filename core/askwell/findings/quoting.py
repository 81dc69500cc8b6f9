"""What a finding quotes of a document."""

from collections.abc import Sequence
from dataclasses import replace

from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.errors import AskwellError
from askwell.findings.model import Citation
from askwell.spans import Span

LONGEST_QUOTATION = 50_000
ROWS_QUOTED = 12
LONGEST_ROW = 1000
"""A longer one is prose that was laid out in a table, and is quoted as prose."""


def cite(document: Document, quoted: Span, pointed_at: Span | None = None) -> Citation:
    """Words of a table are quoted as whole rows, under the names of their columns."""
    if quoted.end - quoted.start > LONGEST_QUOTATION:
        raise AskwellError(f"A finding quotes at most {LONGEST_QUOTATION:,} characters. Keep a shorter passage.")
    if not 0 <= quoted.start < quoted.end <= len(document.text) or quoted.of(document.text).isspace():
        raise AskwellError(f"The span {quoted.start}-{quoted.end} is empty or lies outside {document.name}.")
    pointed_at, headers = pointed_at or quoted, ""
    if (table := document.table_at(quoted.start)) and table.span.contains(quoted):
        first, last = (table.row_at(edge) for edge in (quoted.start, quoted.end - 1))
        if all(row.end - row.start <= LONGEST_ROW for row in map(table.row_span, (first, last))):
            first = min(max(first, table.header_rows), last, table.row_at(pointed_at.start))
            quoted = Span(table.row_span(first).start, max(table.row_span(last).end, pointed_at.end))
            headers = _headers(table) if first >= table.header_rows else ""
    source = document.name, document.title, document.page_at(pointed_at.start), document.date
    return Citation(*source, quoted.of(document.text), quoted.start, pointed_at.start, pointed_at.end, headers)


def cite_rows(document: Document, table: Table, rows: Sequence[int]) -> Citation:
    """The rows that an answer was computed from. They need not be neighbours, so the place is the first one's."""
    quoted, room = [], LONGEST_QUOTATION
    for row in rows[:ROWS_QUOTED]:
        if room > 0:
            quoted.append(table.row_span(row).of(document.text)[:room])
            room -= len(quoted[-1])
    start = table.row_span(rows[0]).start if rows else table.span.start
    place = Citation(document.name, document.title, document.page_at(start), document.date, "", start, start, start)
    return replace(place, quotation="\n".join(quoted), headers=_headers(table), rows_left_out=len(rows) - len(quoted))


def _headers(table: Table) -> str:
    names = [" ".join(cell.text for cell in table.column_headers(column)) for column in range(table.width)]
    return "\t".join(names) if any(names) else ""
