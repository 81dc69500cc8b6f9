"""tables, and its `headers`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.cli.arguments import Place, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.documents import outdated
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.documents import ListedTable

ROWS_SHOWN, CELL_WIDTH = 6, 28

commands = Group("Tables")
tables = commands.add_group("tables", "List the documents' tables, or export them.")


@tables.handled_by
@option("--within", type=Place, multiple=True, metavar="NAME", help="only this document, file or folder; may repeat")
@option("--number", type=int, help="only each document's N-th table, shown in full")
@option("--output", type=Path, help="write one table as .csv, or any number as .xlsx")
def list_tables(cli: Invocation, *, within: tuple[str, ...], number: int | None, output: Path | None) -> None:
    if files := cli.project.intake.outdated():
        cli.warn(outdated(files))
    chosen = (found for found in cli.project.tables(within or None) if number in (None, found.number))
    if output:
        cli.project.export_tables(written := [found.table for found in chosen], output)
        cli.show(
            {"tables": len(written), "output": str(output)}, f"Wrote {counted(len(written), 'table')} to {output}."
        )
    elif not sum(_show(cli, found, in_full=bool(number)) for found in chosen) and not cli.json:
        cli.warn("There are no such tables.")


@tables.add("headers", "Say how many rows or columns head a table. With neither, it is as it was read again.")
@option("--number", type=int, default=1, help="which of the document's tables (default: the first)")
@option("--rows", type=int, help="header rows, from the top")
@option("--columns", type=int, help="header columns, from the left")
def headers(cli: Invocation, document: Place, *, number: int, rows: int | None, columns: int | None) -> None:
    name = cli.project.name_of(document)
    cli.project.set_headers(name, number, rows=rows, columns=columns)
    _show(cli, next(found for found in cli.project.tables(name) if found.number == number), in_full=False)


def _show(cli: Invocation, found: "ListedTable", *, in_full: bool) -> bool:
    table, rows = found.table, found.table.rows
    record = {"document": found.document, "number": found.number, "page": found.page, "caption": table.caption}
    record |= {"header_rows": table.header_rows, "header_columns": table.header_columns, "rows": rows}
    place = ", ".join(filter(None, [found.document, f"table {found.number}", f"p. {found.page}" if found.page else ""]))
    shown = rows if in_full else rows[: table.header_rows + ROWS_SHOWN]
    lines = aligned(shown, table.header_rows, None if in_full else CELL_WIDTH)
    lines += [f"… and {counted(len(rows) - len(shown), 'more row')}"] * (len(shown) < len(rows))
    cli.show(record, "\n  ".join([": ".join(filter(None, [place, " ".join(table.caption.split())])), *lines]) + "\n")
    return True


def aligned(rows: Sequence[Sequence[str]], header_rows: int, width: int | None = CELL_WIDTH) -> list[str]:
    """In columns, with a rule under the headers. A cell is cut to the `width`."""
    cut = [[f"{text[: width - 1]}…" if width and len(text) > width else text for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cut, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cut]
    lines[header_rows:header_rows] = ["  ".join("-" * size for size in widths)] * bool(header_rows)
    return lines
