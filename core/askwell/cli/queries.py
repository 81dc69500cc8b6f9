"""query: running, correcting and listing queries over tables."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from askwell.answers import COMPARISONS, GROUPS, OPERATIONS, ROW_TESTS, TESTS, VALUE_TESTS, Condition, TableQuery
from askwell.cli.arguments import Place, flag, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.cli.tables import aligned
from askwell.errors import AskwellError
from askwell.wording import counted, some_of

if TYPE_CHECKING:
    from askwell.answers import Computation

ROWS_SHOWN = 8
_SIGNS = "|".join(sorted((test for test in TESTS if not test.isalpha()), key=len, reverse=True))
_WORDS = "|".join(test for test in TESTS if test.isalpha() and test not in ROW_TESTS)
_FORMS = (
    re.compile(rf"(?P<column>)(?P<test>{'|'.join(ROW_TESTS)})(?: (?P<values>\d+))?"),
    re.compile(rf"(?P<column>.+?) (?P<test>{_SIGNS}) (?P<values>.+)"),
    re.compile(rf"(?P<column>.+?) (?:is )?(?P<test>{_WORDS})(?: (?P<values>.+))?"),
    re.compile(rf"(?P<column>.+?) ?(?P<test>{_SIGNS}) ?(?P<values>.+)"),
)

commands = Group("Tables")
queries = commands.add_group("query", "Run a query over a table, or correct the one that answers a question.")


@queries.add("run", "Run a query. With --for, it is saved as what that question means.")
@option("--number", type=int, default=1, help="which of the document's tables (default: the first)")
@option("--operation", default="show", help=f"{', '.join(OPERATIONS)} (default: show)")
@option("--column", default="", help="what to show or compute with")
@option("--where", multiple=True, metavar="CONDITION", help='such as "Region = North" or "Amount largest"; may repeat')
@option("--group-by", default="", metavar="COLUMN", help="compute for each of its values")
@option("--keep", default="each", help=f"which groups: {', '.join(GROUPS)}")
@option("--compare", default="", help=f"with a second result: {', '.join(COMPARISONS)}")
@option("--other-where", multiple=True, metavar="CONDITION", help="the second result's rows")
@option("--other-column", default="", help="the second result's column, if it is another")
@flag("--turned", help="read the table sideways, with its rows as columns")
@option("--for", "question", metavar="QUESTION", help="answer this question so from now on, and learn from it")
def run(
    cli: Invocation,
    document: Place,
    *,
    number: int,
    operation: str,
    column: str,
    where: tuple[str, ...],
    group_by: str,
    keep: str,
    compare: str,
    other_where: tuple[str, ...],
    other_column: str,
    turned: bool,
    question: str | None,
) -> None:
    project, name = cli.project, cli.project.name_of(document)
    query = TableQuery(
        operation, column, _conditions(where), group_by, keep, compare, _conditions(other_where), other_column, turned
    )
    result = (
        project.queries.run(name, number, query)
        if question is None
        else project.queries.correct(question, name, number, query)
    )
    cli.show(computation_json(result), "\n".join([result.text or result.problem, f"   {query}", *grid_lines(result)]))


@queries.add("columns", "List the columns that a query over a table may name.")
@option("--number", type=int, default=1, help="which of the document's tables (default: the first)")
@flag("--turned", help="with the table read sideways")
def columns(cli: Invocation, document: Place, *, number: int, turned: bool) -> None:
    for one in cli.project.queries.columns(cli.project.name_of(document), number, turned=turned):
        record = {"column": one.name, "kind": one.kind, "values": one.values}
        cli.show(record, f"{one.name} ({one.kind}): {some_of(one.values)}")


@queries.add("list", "List the corrected queries.")
def list_queries(cli: Invocation) -> None:
    for one in cli.project.queries.all():
        record = {"question": one.question, "document": one.document, "basis": str(one.query)}
        cli.show(record | {"query": one.query.as_json()}, f"{one.question}\n   {one.query}\n   {one.document}")


@queries.add("forget", "Take back the corrected query of a question.")
def forget(cli: Invocation, question: str) -> None:
    if not cli.project.queries.forget(question):
        raise AskwellError("That question has no corrected query.")
    cli.show({"forgotten": question}, "Forgot the query.")


def _conditions(texts: Sequence[str]) -> tuple[Condition, ...]:
    return tuple(map(_condition, texts))


def _condition(text: str) -> Condition:
    found = next(filter(None, (form.fullmatch(text.strip()) for form in _FORMS)), None)
    if not found:
        raise AskwellError(
            f"“{text}” is no condition. Write a column, a test and values, as in “Region = North | South”."
        )
    values = (found["values"] or "").split(" | " if found["test"] in VALUE_TESTS else None)
    return Condition(found["column"], found["test"], tuple(filter(None, values)))


def computation_json(computation: "Computation") -> Json:
    listed = computation.table
    return {
        "document": listed.document,
        "number": listed.number,
        "page": listed.page,
        "text": computation.text,
        "problem": computation.problem or None,
        "basis": str(computation.query),
        "query": computation.query.as_json(),
        "rows": computation.rows,
        "corrected": computation.is_corrected,
    }


def grid_lines(computation: "Computation") -> list[str]:
    """The rows that were used, or else the table's first."""
    listed, table = computation.table, computation.table.table
    rows = [row for row in computation.rows if row >= table.header_rows] or range(table.header_rows, len(table))
    lines = aligned([table.row(row) for row in (*range(table.header_rows), *rows[:ROWS_SHOWN])], table.header_rows)
    lines += [f"… and {counted(len(rows) - ROWS_SHOWN, 'more row')}"] * (len(rows) > ROWS_SHOWN)
    lines.append(
        ", ".join(filter(None, [listed.document, f"table {listed.number}", f"p. {listed.page}" if listed.page else ""]))
    )
    return [f"   {line}" for line in lines]
