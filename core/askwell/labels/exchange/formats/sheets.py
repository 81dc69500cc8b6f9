"""CSV, for spreadsheets."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from askwell.documents.tables.rows import Cells, column_key, delimited_cells, header_index, keyed_rows
from askwell.labels.exchange.record import NESTED_KEYS, OWN_KEYS, QUESTION_KEYS, Item, Record, to_json
from askwell.safe_csv import restored, write_csv

_FIRST_COLUMNS = ("question", "answer_type", "informer", "informer_start", "informer_end")


def write(records: Sequence[Record], path: Path) -> None:
    table = [to_json(record) for record in records]
    for record, row in zip(records, table, strict=True):
        if span := record.label and record.label.correction.informer:
            row |= {"informer": span.of(record.question), "informer_start": span.start, "informer_end": span.end}
    used = dict.fromkeys(key for row in table for key in row)
    columns = list(dict.fromkeys([*(["id"] if "id" in used else []), *_FIRST_COLUMNS, *used]))
    write_csv(path, columns, (map(row.get, columns) for row in table))


def read(text: str, column: str = "") -> Iterator[Item]:
    table, expected = delimited_cells(text), {*QUESTION_KEYS, *OWN_KEYS, column_key(column)} - {""}
    if not table:
        return
    header = table[header_index([row.cells for row in table], expected)].cells
    if not expected & set(map(column_key, header)):
        table, header = _with_header(table, header, text)
    headings = {column_key(heading): restored(heading.strip()) for heading in header if column_key(heading) != "id"}
    for row in keyed_rows(table, expected):
        values = {headings.get(key, key): _value(key, restored(cell)) for key, cell in row.values.items()}
        yield Item(f"line {row.line}", values, row.problem and f"It {row.problem}.")


def has_header(text: str) -> bool:
    """Whether a text of unknown kind begins as a table of questions does."""
    first = delimited_cells(text[:10_000])[:5]
    return any(len(row.cells) > 1 and set(map(column_key, row.cells)) & set(QUESTION_KEYS) for row in first)


def _value(key: str, cell: str) -> Any:
    try:
        return json.loads(cell) if key in NESTED_KEYS else cell
    except (ValueError, RecursionError):
        return cell


def _with_header(table: list[Cells], header: list[str], text: str) -> tuple[list[Cells], list[str]]:
    """Name the column that holds the question marks, if just one does."""
    if len({len(row.cells) for row in table}) > 1 and table[0].cells[-1].rstrip().endswith("?"):
        # A plain list in which some questions have commas.
        lines = re.split(r"\r\n?|\n", text)
        table = [row if len(row.cells) == 1 else Cells(row.line, [lines[row.line - 1]]) for row in table]
        header = table[0].cells
    asking = [
        column
        for column in range(len(header))
        if 2 * sum("".join(row.cells[column : column + 1]).rstrip().endswith("?") for row in table) >= len(table)
    ]
    if len(asking) != 1:
        return table, header
    if header[asking[0]].rstrip().endswith("?"):
        header = [""] * len(header)
    else:
        table = table[next(index for index, row in enumerate(table) if row.cells is header) + 1 :]
    header = ["question" if column == asking[0] else heading for column, heading in enumerate(header)]
    return [Cells(0, header), *table], header
