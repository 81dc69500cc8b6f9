"""What people have said of which rows and columns are a table's headers."""

import hashlib
from collections import Counter
from dataclasses import replace

from askwell.documents.identities import identity_of
from askwell.documents.model import Document
from askwell.store.database import Store


def anchors(document: Document) -> list[str]:
    """A table is known by its first row, so a correction outlasts new rows and new tables. The words are not kept."""
    seen: Counter[str] = Counter()
    found = []
    for table in document.tables:
        digest = hashlib.sha256(" ".join(table.row(0)).casefold().encode()).hexdigest()[:16]
        seen[digest] += 1
        found.append(f"{digest}-{seen[digest]}")
    return found


def with_corrections(document: Document, store: Store) -> Document:
    """With the headers that people gave its tables, and those that were found for the others."""
    if not document.grids:
        return document
    query = f"SELECT anchor, header_rows, header_columns FROM table_headers WHERE document = {identity_of('?1')}"
    said = {anchor: (rows, columns) for anchor, rows, columns in store.rows(query, [document.name])}
    if not (said or any(grid.read_headers for grid in document.grids)):
        return document
    grids = []
    for table, anchor in zip(document.tables, anchors(document), strict=True):
        read = table.grid.read_headers or (table.header_rows, table.header_columns)
        rows, columns = said.get(anchor, read)
        rows, columns = min(rows, len(table) - 1), min(columns, table.width - 1)
        grids.append(
            replace(table.grid, header_rows=rows, header_columns=columns, read_headers=read if anchor in said else None)
        )
    return replace(document, grids=tuple(grids))
