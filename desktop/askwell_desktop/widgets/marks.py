"""What to point out in a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from askwell.answers import Evidence
from askwell.documents import Cell, Document, Table
from askwell.spans import Span


@dataclass(frozen=True)
class Mark:
    span: Span
    kind: Literal["context", "match", "answer"] = "match"
    """A `context` is tinted, a `match` is underlined, an `answer` is bold on yellow. Later marks lie on top."""


@dataclass(frozen=True)
class CellMark:
    """A cell has a solid frame, and each of its headers a dashed one."""

    table: Table
    cell: Cell
    is_header: bool


def evidence_marks(evidence: Evidence, *, answers: bool = True) -> list[Mark]:
    quoted = Span(0, len(evidence.quotation)).shifted(evidence.quotation_start)
    marks = [Mark(quoted, "context"), *map(Mark, evidence.matches)]
    return [*marks, Mark(Span(evidence.start, evidence.end), "answer")] if answers else marks


def focal_span(marks: Sequence[Mark], within: Span | None) -> Span:
    """What to bring into sight: the first of the marks that lie on top, `within` some span if one is given."""
    on_top = (mark.span for mark in marks if mark.kind == marks[-1].kind)
    return next((span for span in on_top if within is None or within.contains(span)), within or Span(0, 0))


def cell_marks(document: Document, marks: Sequence[Mark], focus: Span) -> list[CellMark]:
    """The cells that hold an answer, or the match in `focus`, after their headers."""
    cells, headers = [], []
    for mark in marks:
        is_wanted = mark.kind == "answer" or (mark.kind == "match" and mark.span == focus)
        if is_wanted and (table := document.table_at(mark.span.start)):
            cell = table.cell_at(mark.span.start)
            if cell.span.contains(mark.span):
                cells.append(CellMark(table, cell, False))
                headers += [CellMark(table, header, True) for header in table.headers(cell)]
    return [*headers, *cells]
