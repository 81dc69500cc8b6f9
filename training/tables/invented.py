"""Examples from invented sheets."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from askwell.answers.tables.execution import Executor
from askwell.answers.tables.finding import Found
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.query import TableQuery
from askwell.errors import AskwellError
from training.tables.examples import Example, table_of
from training.tables.sheets import KINDS, invent, several
from training.tables.templates import Asker

SHEETS, QUESTIONS = 34, 14
"""Of each kind, and about each."""


def example(text: str, query: TableQuery | None, found: Found, group: str) -> Example:
    """The answer is what the query gives. One that names a column which the table lacks gives none."""
    try:
        result = Executor(frames_of(found.table).of(turned=query.turned)).run(query) if query else None
    except AskwellError:
        result = None
    if not (result and result.text):
        return Example({"question": text, "kind": "unanswerable", "answers": []}, found, group)
    kind, rows = (
        "table-lookup" if query.is_lookup else "table-compute",
        {*result.rows.tolist(), *result.other_rows.tolist()},
    )
    question = {
        "question": text,
        "kind": kind,
        "answers": [result.text],
        "basis": str(query),
        "number": abs(result.number),
    }
    return Example(question | {"rows": rows, "turned": query.turned}, found, group)


def invented() -> Iterator[Example]:
    for kind in KINDS:
        for number in range(SHEETS):
            random = Random(f"{kind['titles']} {number}")
            sheet = invent(kind, random)
            found, asker, asked = table_of(f"{sheet.title}.csv", sheet.rows), Asker(sheet, random), 0
            if (
                not found
                or found.table.runs_down != sheet.is_turned
                or not (sheet.is_turned or found.table.header_rows == 1)
            ):
                continue
            for _ in range(10 * QUESTIONS):
                try:
                    text, query = asker.ask()
                except IndexError:
                    continue
                made = example(
                    text, query and replace(query, turned=sheet.is_turned), found, several(kind["titles"])[0]
                )
                # Conditions drawn at random too often leave no row.
                if query and query.keep != "each" and "".join(made.question["answers"]).count(",") > 1:
                    continue  # So many groups tie that any list of them would do.
                if made.question["answers"] or asker.spoils or not query or random.random() < 0.3:
                    yield made
                    if (asked := asked + 1) == QUESTIONS:
                        break
