"""A sheet as a table that can be asked."""

from collections import Counter
from collections.abc import Callable, Iterable

from askwell.answers.model import Answers
from askwell.answers.sheets.export import DOCUMENT, plain_value, unit_of
from askwell.answers.sheets.model import Cell, FilledSheet, SheetAnswer
from askwell.answers.tables.computations import table_document
from askwell.documents.model import Document
from askwell.wording import counted


def ask_sheet(filled: FilledSheet, question: str, ask_table: Callable[[str, Document], Answers]) -> SheetAnswer:
    if not filled.rows:
        return SheetAnswer("", caveat="The sheet has no rows.")
    titles = Counter(row.title for row in filled.rows)
    header = [DOCUMENT, *(column.name for column in filled.sheet.columns)]
    # Amounts in several currencies would be taken for words. They are compared as bare numbers, and the caveat says so.
    mixed = {
        column
        for column in filled.sheet.columns
        if len(_units(one for one in filled.cells if one.column == column)) > 1
    }
    lines = [
        [
            row.title if titles[row.title] == 1 else row.document.name,
            *(plain_value(cell) if cell.column in mixed else cell.text for cell in row.cells),
        ]
        for row in filled.rows
    ]
    found = ask_table(question, table_document(filled.sheet.name, header, lines))
    if not (work := found.computation):
        return SheetAnswer("", caveat=found.lack or "No query over the sheet's columns fits the question.")
    documents = tuple(filled.rows[row - 1].document.name for row in work.rows if row)
    names = {work.query.column, work.query.group_by, *(condition.column for condition in work.query.conditions)}
    used = [column.name for column in filled.sheet.columns if column.name in names]
    column = next(iter(used), "")
    caveat = _caveat([cell for cell in filled.cells if cell.column.name in used])
    if found.best:
        return SheetAnswer(found.best.text, found.best.confidence, str(work.query), documents, column, caveat)
    reason = work.problem or found.lack or "That is the likeliest query, but it is in doubt."
    return SheetAnswer("", 0, str(work.query), documents, column, f"{reason} {caveat}".strip())


def _caveat(cells: list[Cell]) -> str:
    counts = {
        "in doubt": sum(cell.mark in ("?", "!") for cell in cells),
        "not read yet": sum(cell.is_waiting for cell in cells),
    }
    said = [f"{counted(number, 'cell')} {words}" for words, number in counts.items() if number]
    units = _units(cells)
    said += [f"amounts that are not converted ({', '.join(units)})"] * (len(units) > 1)
    return f"The columns used have {' and '.join(said)}." if said else ""


def _units(cells: Iterable[Cell]) -> list[str]:
    return sorted(set(map(unit_of, cells)) - {""})
