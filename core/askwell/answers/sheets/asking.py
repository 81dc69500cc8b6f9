"""A sheet as a table that can be asked."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from math import fsum
from pathlib import PurePath

from askwell.answers.model import Answers
from askwell.answers.sheets.export import DOCUMENT, plain_value, unit_of
from askwell.answers.sheets.model import Cell, Column, FilledSheet, SheetAnswer
from askwell.answers.sheets.values import magnitude, value_in, written
from askwell.answers.tables.computations import table_document
from askwell.answers.tables.query import TableQuery
from askwell.documents.model import Document
from askwell.documents.tables.values import Value
from askwell.language.text.words import normal_words
from askwell.wording import counted

_WHO = re.compile(r"\W*who(?:m|se)?\b", re.IGNORECASE)
_ADDING = ("sum", "average", "median")


def ask_sheet(filled: FilledSheet, question: str, ask_table: Callable[[str, Document], Answers]) -> SheetAnswer:
    if not filled.rows:
        return SheetAnswer("", caveat="The sheet has no rows.")
    # Amounts in several currencies would be taken for words. They are compared as bare numbers, and the caveat says so.
    mixed = {
        column.name
        for column in filled.sheet.columns
        if len(_units(one for one in filled.cells if one.column == column)) > 1
    }
    found = ask_table(question, _as_table(filled, mixed, _people(filled, question)))
    if not (work := found.computation):
        return SheetAnswer("", caveat=found.lack or "No query over the sheet's columns fits the question.")
    query, rows = work.query, [filled.rows[row - 1] for row in work.rows if row]
    documents = tuple(row.document.name for row in rows)
    names = {query.column, query.group_by, *(condition.column for condition in query.conditions)}
    used = [column.name for column in filled.sheet.columns if column.name in names]
    computed = mixed & {query.column, query.other_column} if query.operation not in ("count", "distinct") else set()
    amounts = [cell for row in rows for cell in row.cells if cell.column.name in computed and unit_of(cell)]
    tested = [cell for cell in filled.cells if _is_compared(cell.column.name, query)]
    caveat = _caveat([cell for cell in filled.cells if cell.column.name in used], [*amounts, *tested])
    column = next(iter(used), "")
    if found.best and (text := _with_units(found.best.text, query, amounts)):
        return SheetAnswer(text, found.best.confidence, str(query), documents, column, caveat)
    doubt = work.problem or found.lack or "That is the likeliest query, but it is in doubt."
    reason = "That would mix currencies." if found.best else doubt
    return SheetAnswer("", 0, str(query), documents, column, f"{reason} {caveat}".strip())


def _people(filled: FilledSheet, question: str) -> Column | None:
    """The column that names the rows in place of their documents, for a "who" that speaks of no document."""
    asked = set(normal_words(question))
    titles = (set(normal_words(PurePath(row.title).stem)) for row in filled.rows)
    if not _WHO.match(question) or any(words <= asked for words in titles):
        return None
    return next((one for one in filled.sheet.columns if (one.answer_type or "").startswith("HUM")), None)


def _as_table(filled: FilledSheet, mixed: Collection[str], naming: Column | None) -> Document:
    titles = Counter(row.title for row in filled.rows)
    lines = [[DOCUMENT, *(column.name for column in filled.sheet.columns)]]
    for row in filled.rows:
        cells = (plain_value(cell) if cell.column.name in mixed else cell.text for cell in row.cells)
        lines.append([row.title if titles[row.title] == 1 else row.document.name, *cells])
    if naming:
        place = 1 + filled.sheet.columns.index(naming)
        lines = [[line[place], *line[1:place], *line[place + 1 :]] for line in lines]
    return table_document(filled.sheet.name, lines[0], lines[1:])


def _is_compared(name: str, query: TableQuery) -> bool:
    conditions = (*query.conditions, *query.other_conditions)
    is_ranked = name == query.column and query.operation in ("max", "min")
    return is_ranked or any(one.column == name and one.test not in ("empty", "filled") for one in conditions)


def _with_units(text: str, query: TableQuery, amounts: list[Cell]) -> str:
    """A bare result with its currency again. Each currency has its own total, and other mixtures have no result."""
    units, is_plain = _units(amounts), not (query.comparison or query.group_by)
    sizes = [(unit_of(cell), magnitude(cell.value)) for cell in amounts if cell.value]
    if units and is_plain and query.operation == "sum":
        totals = {unit: round(fsum(size for own, size in sizes if own == unit), 2) for unit in units}
        return " + ".join(written(Value("number", total, unit)) for unit, total in totals.items())
    if len(units) > 1 and (query.comparison or query.operation in _ADDING):
        return ""
    if len(amounts) == 1 and is_plain:
        return amounts[0].text
    if units and not query.group_by and query.comparison in ("", "difference") and (value := value_in(text)):
        unit = next((own for own, size in sizes if size == value.amount), units[0])
        return written(replace(value, unit=unit))
    return text


def _caveat(cells: list[Cell], compared: list[Cell]) -> str:
    counts = {
        "in doubt": sum(cell.mark in ("?", "!") for cell in cells),
        "not read yet": sum(cell.is_waiting for cell in cells),
    }
    said = [f"{counted(number, 'cell')} {words}" for words, number in counts.items() if number]
    units = _units(compared)
    said += [f"amounts that are not converted ({', '.join(units)})"] * (len(units) > 1)
    return f"The columns used have {' and '.join(said)}." if said else ""


def _units(cells: Iterable[Cell]) -> list[str]:
    return sorted(set(map(unit_of, cells)) - {""})
