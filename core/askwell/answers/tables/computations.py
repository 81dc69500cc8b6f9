"""A query's result as callers see it: with its table, the cells that it used, and what else each part could be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from askwell.answers.model import Computation, Evidence
from askwell.answers.results.citations import evidence_of
from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Executor, Result
from askwell.answers.tables.frame import Frame, frames_of
from askwell.answers.tables.query import Condition, TableQuery
from askwell.documents.model import Document
from askwell.documents.tables.catalogue import ListedTable
from askwell.documents.tables.table import Grid
from askwell.spans import Span

MOST_CITED, MOST_OFFERED = 20, 200


@dataclass(frozen=True)
class ColumnChoice:
    name: str
    kind: str
    """`text`, `number`, `year`, `date`, `duration`, or `mixed` for numbers among words."""
    values: tuple[str, ...]
    """The commonest, first. A condition may have any other."""


def table_document(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Document:
    """A document of one table, to be asked. Its first column names the rows."""
    lines = [[" ".join(text.split()) for text in row] for row in (header, *rows)]
    text = "\n".join("\t".join([*line, *[""] * len(header)][: len(header)]) for line in lines)
    return Document(name, text, name, grids=(Grid(Span(0, len(text)), 1, min(len(header) - 1, 1)),))


def column_choices(document: Document, number: int, *, turned: bool) -> tuple[ColumnChoice, ...]:
    frame = frames_of(ListedTable.of(document, number).table).of(turned=turned)

    def values(column: Column) -> tuple[str, ...]:
        codes = np.argsort(-np.bincount(column.codes), kind="stable")[:MOST_OFFERED]
        return tuple(filter(None, (column.texts[code] for code in codes.tolist())))

    return tuple(ColumnChoice(one.name, one.kind, values(one)) for one in (*frame.columns, *frame.periods))


def computed(document: Document, number: int, query: TableQuery, result: Result | None = None) -> Computation:
    """Raises `AskwellError` if the query does not fit the table. `result` saves running it again."""
    listed = ListedTable.of(document, number)
    frames = frames_of(listed.table)
    frame = frames.of(turned=query.turned)
    if result is None:
        query.check()
        query = _as_headed(query, frame)
        result = Executor(frame).run(query)
    sides = [(result.rows, query.column), (result.other_rows, query.other_column or query.column)]
    if query.group_by:
        sides.insert(0, (result.rows, query.group_by))
    cells = dict.fromkeys(chain.from_iterable(_cells(frame, rows, name) for rows, name in sides))
    rows = sorted({row for row, _ in cells})
    return Computation(query, listed, result.text, result.problem, tuple(rows), tuple(cells), bool(frames.turned))


def _as_headed(query: TableQuery, frame: Frame) -> TableQuery:
    """With its columns named in the table's own case."""

    def name(given: str) -> str:
        return given and frame.column(given).name

    def named(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        return tuple(replace(one, column=name(one.column)) for one in conditions)

    query = replace(
        query, column=name(query.column), other_column=name(query.other_column), group_by=name(query.group_by)
    )
    return replace(query, conditions=named(query.conditions), other_conditions=named(query.other_conditions))


def _cells(frame: Frame, rows: np.ndarray, name: str) -> list[tuple[int, int]]:
    """Rows that are only counted are known by their labels."""
    column = frame.column(name) if name else frame.label
    if frame.turned or column.role == "section":
        return [((cell := frame.cell(row, column)).row, cell.column) for row in rows.tolist()]
    return [(frame.places[row], column.place) for row in rows.tolist()]


def evidence_for(
    document: Document, computation: Computation, said: frozenset[str], most: int = MOST_CITED
) -> tuple[Evidence, ...]:
    """The first cells, each in its row. The words whose stems were `said` are marked."""
    table = computation.table.table
    cells = (table.cells(row)[column] for row, column in computation.cells[:most])
    return tuple(evidence_of(document, cell.span, table.row_span(cell.row), said) for cell in cells)
