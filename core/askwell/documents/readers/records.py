"""JSON Lines and CSV: a document for each record that has a text, or else one document for the whole table."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from askwell.documents.model import Document, FieldValue
from askwell.documents.readers.outline import BLOCK_BREAK, Outline, check_length
from askwell.documents.readers.plain import paragraphs
from askwell.documents.readers.source import Loss, ReaderOutput, Source
from askwell.documents.tables.raw import RawTable, check_cell_count
from askwell.documents.tables.rows import Cells, Row, column_key, delimited_cells, json_rows, keyed_rows
from askwell.language.text.dates import ALL_FIGURES, iso_date, puts_day_first
from askwell.language.text.numbers import cell_value, has_decimal_commas

ID_KEYS = ("id", "_id", "docno", "docid", "doc_id")
TEXT_KEYS = ("text", "contents", "content", "body", "abstract")
FIELD_NESTING = 3
AS_TYPED = "date_as_typed"


def read_json(source: Source) -> ReaderOutput:
    rows = _unwrapped(list(json_rows(source.text())))
    keys = list(dict.fromkeys(key for row in rows for key in row.values))
    if any(column_key(key) in (*TEXT_KEYS, "title") for key in keys):
        return _records(source, rows)
    records = [dict(_flattened(row.values)) for row in rows]
    columns = list(dict.fromkeys(key for record in records for key in record))
    check_cell_count(len(columns) * len(records))
    cells = [[_as_text(record.get(column), ", ") for column in columns] for record in records]
    return [*_bad_lines(rows), _table(source, RawTable.headed(columns, cells))]


def _unwrapped(rows: list[Row]) -> list[Row]:
    """The records of a file such as `{"version": 2, "data": [...]}`, each with the values around the list."""
    outer = dict(rows[0].values) if len(rows) == 1 else {}
    lists = [key for key, value in outer.items() if isinstance(value, list) and set(map(type, value)) == {dict}]
    if len(lists) != 1 or any(column_key(key) in (*ID_KEYS, *TEXT_KEYS, "title") for key in outer):
        return rows
    return [Row(number, outer | record) for number, record in enumerate(outer.pop(lists[0]), 1)]


def read_delimited(source: Source) -> ReaderOutput:
    table = delimited_cells(source.text())
    rows = list(keyed_rows(table, (*ID_KEYS, *TEXT_KEYS)))
    keys = next((row.values.keys() for row in rows if row.values), set[str]())
    if keys & set(TEXT_KEYS) or ("title" in keys and keys <= {"title", *ID_KEYS}):
        ids = [id for row in rows if (id := _take(dict(row.values), ID_KEYS))]
        # In a table, an id that repeats is a customer's or a case's, not the row's.
        id_keys = ID_KEYS if len(set(ids)) == len(ids) else ()
        return _records(source, _typed(rows, keys - {*ID_KEYS, *TEXT_KEYS, "title"}), id_keys)
    cells = [row.cells for row in table[:1]]
    for above, row in pairwise(table):
        cells += [[], row.cells] if row.line > above.line + 1 else [row.cells]  # A gap may part two tables.
    return [*_bad_lines(table), _table(source, RawTable(cells, is_sheet=True))]


def _table(source: Source, table: RawTable) -> Document:
    outline = Outline()
    outline.table(table)
    return outline.document(source)


def _bad_lines(rows: Sequence[Row] | Sequence[Cells]) -> list[Loss]:
    return [Loss(f"line {row.line} {row.problem}", may_hide_records=True) for row in rows if row.problem]


def _typed(rows: Sequence[Row], fields: Iterable[str]) -> Sequence[Row]:
    """CSV has only texts; a field that is a number becomes one, as it would be in JSON."""
    records = [row.values for row in rows if row.values]
    for field in fields:
        decimal_commas = has_decimal_commas(record[field] for record in records)
        for record in records:
            record[field] = cell_value(record[field], decimal_commas)
    return rows


def _records(source: Source, rows: Sequence[Row], id_keys: Sequence[str] = ID_KEYS) -> ReaderOutput:
    yield from _bad_lines(rows)
    rows = [row for row in rows if not row.problem]
    dates = [str(value) for row in rows for key, value in row.values.items() if column_key(key) == "date"]
    day_first = puts_day_first(dates)
    for number, row in enumerate(rows, 1):
        with source.part(f"line {row.line}", may_hide_records=True):
            yield from _record(source, row, f"{source.path}:{number}", id_keys, day_first)


def _record(source: Source, row: Row, place: str, id_keys: Sequence[str], day_first: bool | None) -> ReaderOutput:
    values = dict(row.values)
    id = _as_text(_take(values, id_keys)).strip()
    title = _as_text(_take(values, ["title"]))
    text = _as_text(_take(values, TEXT_KEYS), BLOCK_BREAK)
    check_length(len(text))
    if date := _take(values, ["date"]):
        values |= date_field(date, day_first)
        if AS_TYPED in values:
            yield Loss(f"line {row.line} has a date, {date}, that reads in two ways; write it as YYYY-MM-DD")
    if id or title or text:
        yield Document(id or place, text, title, str(source.path), dict(_flattened(values)), tuple(paragraphs(text)))
    else:
        yield Loss(f"line {row.line} has no id, title or text", may_hide_records=True)


def date_field(stated: Any, day_first: bool | None = None) -> dict[str, Any]:
    """A `date` field, but under another name if searching by it would be guessing which number is the month."""
    iso = iso_date(stated, day_first=day_first)
    return {AS_TYPED if not iso and ALL_FIGURES.match(str(stated)) else "date": iso or stated}


def _take(values: dict[str, Any], names: Sequence[str]) -> Any:
    """Remove and return the value under the first of `names` that a record has, in any case."""
    keys = {key.strip().lower(): key for key in values}
    return next((values.pop(keys[name]) for name in names if name in keys), None)


def _as_text(value: Any, separator: str = " ") -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return separator.join(map(_as_text, value))
    return json.dumps(value, ensure_ascii=False)


def _flattened(values: Mapping[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, FieldValue]]:
    """Fields from any JSON: `{"author": {"name": "Ada"}}` gives `author_name`. Empty values give none."""
    for key, value in values.items():
        if isinstance(value, dict) and depth < FIELD_NESTING:
            yield from _flattened(value, f"{prefix}{key}_", depth + 1)
        elif isinstance(value, list):
            if items := [_scalar(item) for item in value if not _is_empty(item)]:
                yield prefix + key, items
        elif not _is_empty(value):
            yield prefix + key, _scalar(value)


def _scalar(value: Any) -> str | int | float:
    return value if isinstance(value, int | float) else _as_text(value)


def _is_empty(value: Any) -> bool:
    return value is None or value == "" or (isinstance(value, float) and not math.isfinite(value))
