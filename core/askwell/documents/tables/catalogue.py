"""The tables of a project: listing them, and correcting their headers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from askwell.documents.identities import identity_of
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.tables.corrections import anchors
from askwell.documents.tables.table import Table
from askwell.errors import AskwellError
from askwell.store.journal import Journal, quoted
from askwell.wording import counted


@dataclass(frozen=True)
class ListedTable:
    document: str
    number: int
    """From 1, in its document."""
    page: int | None
    table: Table

    @classmethod
    def of(cls, document: Document, number: int) -> "ListedTable":
        if not 1 <= number <= len(document.tables):
            raise AskwellError(f"{document.name} has {counted(len(document.tables), 'table')}, so no table {number}.")
        table = document.tables[number - 1]
        return cls(document.name, number, document.page_at(table.span.start), table)


def listed_tables(library: Library, ids: Collection[int] | None) -> Iterator[ListedTable]:
    for (id,) in library.store.rows("SELECT id FROM documents WHERE structure != '' ORDER BY name"):
        if ids is None or id in ids:
            document = library.load(id)
            yield from (ListedTable.of(document, number) for number in range(1, len(document.grids) + 1))


def correct_headers(
    library: Library, journal: Journal, document: Document, number: int, rows: int | None, columns: int | None
) -> None:
    """Whichever of `rows` and `columns` is None stays as it is. With neither, the table is as it was read again."""
    table, anchor = ListedTable.of(document, number).table, anchors(document)[number - 1]
    for count, size, what in ((rows, len(table), "row"), (columns, table.width, "column")):
        if count is not None and not 0 <= count < size:
            raise AskwellError(f"The table has {counted(size, what)}, so from 0 to {size - 1} can be headers.")
    with journal.step(f"Correct the headers of table {number} in {quoted(PurePath(document.name).name)}") as connection:
        known = [document.name, anchor]
        connection.execute(f"DELETE FROM table_headers WHERE document = {identity_of('?1')} AND anchor = ?2", known)
        if (rows, columns) != (None, None):
            said = table.header_rows if rows is None else rows, table.header_columns if columns is None else columns
            connection.execute(
                f"INSERT INTO table_headers VALUES (NULL, {identity_of('?1')}, ?2, ?3, ?4)", [*known, *said]
            )
        library.follow_corrections()
