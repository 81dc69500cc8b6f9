"""Rows of CSV, TSV and JSON Lines files, as people and spreadsheets really save them."""

import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from askwell.documents import limits
from askwell.documents.decoding import SURROGATE, read_standard_input, read_text, suffix_of

DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
STANDARD_INPUT = Path("-")
SEPARATORS = "\t;,|"
ROWS_SAMPLED = 50
CHARACTERS_SAMPLED = 1_000_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_QUOTED_CELL = re.compile(r"""(?<![^\t;,|\r\n]) ?"(?:[^"]|"")*+(?:"(?![^\t;,|\r\n])|\Z)""")
_TOO_DEEP = "is nested too deeply or holds too long a number"
_NOT_JSON = ("```", "//", "#")
_NOTES = r"(?:\s*+(?:```|//|#)[^\r\n]*+)*+\s*+"
_OPENING_NOTES = re.compile(rf"\A{_NOTES}")
_NOT_BY_LINES = re.compile(_NOTES + r"(?=\[\s*\{|\{ *[\r\n])")
_NEXT_VALUE = re.compile(rf"(?:{_NOTES}[\[\],])*+{_NOTES}(?=.)")

csv.field_size_limit(limits.DOCUMENT_CHARACTERS)


@dataclass(frozen=True)
class Row:
    """One record, or else what is wrong with its line."""

    line: int
    values: dict[str, Any] = field(default_factory=dict)
    problem: str = ""


@dataclass(frozen=True)
class Cells:
    """One row of a delimited file before any header is applied, or else what is wrong with its line."""

    line: int
    cells: list[str] = field(default_factory=list)
    problem: str = ""


def numbered_rows(path: Path, expected: Collection[str] = ()) -> Iterator[Row]:
    """Every record of a file or of `STANDARD_INPUT`, bad lines among them.

    `expected` names columns by which to know the header.
    """
    text = read_standard_input() if path == STANDARD_INPUT else read_text(path)
    if suffix_of(path) in DELIMITED_SUFFIXES:
        return keyed_rows(delimited_cells(text), expected)
    return map(_checked_for_surrogates, json_rows(text))


def _checked_for_surrogates(row: Row) -> Row:
    """JSON can spell half of a surrogate pair, which no tokenizer, database or file takes."""
    try:
        half = SURROGATE.search(json.dumps(row.values, ensure_ascii=False))
    except RecursionError:
        return Row(row.line, problem=_TOO_DEEP)
    return replace(row, problem=f"holds \\u{ord(half[0]):x}, which is only half of a character") if half else row


def json_rows(text: str) -> Iterator[Row]:
    """The objects of JSON Lines, or of a JSON array or indented objects, which are numbered from 1."""
    if whole := _whole_json(text):
        yield from (Row(number, values) for number, values in enumerate(whole, 1))
        return
    if opening := _NOT_BY_LINES.match(text):
        yield from _json_values(text, opening.end())
        return
    # Not splitlines(), which also breaks at U+2028 inside a string.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = line.strip().lstrip("\ufeff").removesuffix(",")
        if line and not line.startswith(_NOT_JSON):
            yield _json_row(number, line)


def _whole_json(text: str) -> list[dict[str, Any]]:
    try:
        whole = json.loads(_OPENING_NOTES.sub("", text, count=1).rstrip().removesuffix("```"))
    except (ValueError, RecursionError):
        return []
    records = whole if isinstance(whole, list) else [whole]
    return records if all(isinstance(record, dict) for record in records) else []


def _json_values(text: str, start: int) -> Iterator[Row]:
    """One value at a time. After a bad one, the next is the first object that is indented as it was."""
    decoder = json.JSONDecoder(strict=False)
    for number in itertools.count(1):
        if not (found := _NEXT_VALUE.match(text, start)):
            return
        start = found.end()
        try:
            values, start = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = _fault(error, f"line {getattr(error, 'lineno', 1)}, ")
            indent = start - text.rfind("\n", 0, start) - 1
            if not (following := re.compile(rf"\n[ \t]{{0,{indent}}}(?=\{{)").search(text, start)):
                yield Row(number, problem=f"{problem}, and nothing after it was read")
                return
            yield Row(number, problem=problem)
            start = following.end()
        else:
            yield _row_of(number, values)


def _json_row(number: int, line: str) -> Row:
    try:
        return _row_of(number, json.loads(line, strict=False))
    except (ValueError, RecursionError) as error:
        return Row(number, problem=_fault(error))


def _row_of(number: int, values: object) -> Row:
    return Row(number, values) if isinstance(values, dict) else Row(number, problem="is not a JSON object")


def _fault(error: Exception, line: str = "") -> str:
    if not isinstance(error, json.JSONDecodeError):
        return _TOO_DEEP
    return f"is not JSON ({error.msg.removesuffix(' at').lower()} at {line}column {error.colno})"


def delimited_cells(text: str) -> list[Cells]:
    """The rows that hold anything, split at whichever separator the file uses."""
    lines = io.StringIO(text, newline="").readlines()
    lines = ["" if line.startswith("```") and n in (0, len(lines) - 1) else line for n, line in enumerate(lines)]
    if lines and (stated := _SEPARATOR_LINE.fullmatch(lines[0])):
        lines[0], separator = "", stated[1]
    else:
        opening = _QUOTED_CELL.sub("x", text[:CHARACTERS_SAMPLED]).splitlines()
        unquoted = [line for line in opening if line.strip()][:ROWS_SAMPLED]
        separator = max(SEPARATORS, key=lambda candidate: _regularity(unquoted, candidate))
    return list(_split(lines, separator))


def _regularity(lines: Sequence[str], separator: str) -> int:
    """How many of the first rows a separator cuts into one and the same number of cells, less those it does not."""
    widths = Counter(line.count(separator) + 1 for line in lines)
    count = max((count for width, count in widths.items() if width > 1), default=0)
    return 2 * count - widths.total() if count and 2 * count >= widths[1] else -2 * ROWS_SAMPLED


def _split(lines: Sequence[str], separator: str) -> Iterator[Cells]:
    done = 0
    while done < len(lines):
        first = done
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Cells(done + 1, cells)
                done = first + reader.line_num
        except csv.Error:
            yield _oddly_quoted(done + 1, lines[done], separator)
            done += 1


def _oddly_quoted(number: int, line: str, separator: str) -> Cells:
    if separator == "\t":  # Many programs write TSV with no quoting at all.
        return Cells(number, line.rstrip("\r\n").split("\t"))
    if line.count('"') % 2:
        return Cells(number, problem="has a quotation mark that is never closed")
    try:
        return Cells(number, next(csv.reader([line.rstrip()], delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return Cells(number, problem=f"has a cell past the limit of {csv.field_size_limit():,} characters")


def column_key(heading: str) -> str:
    """`answer_type` for a column headed `Answer Type`."""
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def header_index(rows: Sequence[Sequence[str]], expected: Collection[str] = ()) -> int:
    """Which row heads a table, below any title and notes."""
    sample = rows[:ROWS_SAMPLED]
    named = [sum(column_key(cell) in expected for cell in row) for row in sample]
    if any(named):
        return named.index(max(named))
    filled = [[column for column, cell in enumerate(row) if cell.strip()] for row in sample]
    used = Counter(column for columns in filled for column in columns)
    # A header has a name for every column in common use, but may leave its corner empty.
    common = sorted(column for column, count in used.items() if count > 1 and 4 * count > len(sample))
    return next((index for index, columns in enumerate(filled) if set(columns) >= set(common[1:])), 0)


def keyed_rows(table: Sequence[Cells], expected: Collection[str] = ()) -> Iterator[Row]:
    """The rows below the header, with a text, perhaps empty, under each column's `column_key`."""
    if not table:
        return
    start = header_index([row.cells for row in table[:ROWS_SAMPLED]], expected)
    yield from (Row(row.line, problem=row.problem) for row in table[: start + 1] if row.problem)
    keys: dict[str, int] = {}
    for column, heading in enumerate(table[start].cells):
        key = column_key(heading)
        if key or any(column < len(row.cells) and row.cells[column].strip() for row in table[start:]):
            keys[key if key and key not in keys else f"{key or 'column'}_{column + 1}"] = column
    width = len(table[start].cells)
    for row in table[start + 1 :]:
        if row.problem:
            yield Row(row.line, problem=row.problem)
        elif any(map(str.strip, row.cells[width:])):
            yield Row(row.line, problem="has more cells than the header; put quotes around a text with a separator")
        else:
            cells = row.cells + [""] * (width - len(row.cells))
            yield Row(row.line, {key: cells[column].strip() for key, column in keys.items()})
