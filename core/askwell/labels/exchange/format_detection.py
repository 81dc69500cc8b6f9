"""Recognising a file's format by what it holds, and reading it as records."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.documents.decoding import Unreadable, check_unpacked_size, decode, read_bytes, suffix_of, unzipped
from askwell.documents.tables.rows import DELIMITED_SUFFIXES, ROWS_SAMPLED, Row, column_key, json_rows
from askwell.errors import AskwellError
from askwell.labels.exchange.formats import brat, docbin, doccano, label_studio, lines, prodigy, sheets, squad
from askwell.labels.exchange.record import (
    OWN_KEYS,
    QUESTION_KEYS,
    Item,
    Json,
    Record,
    apart,
    from_json,
    is_mac_companion,
)
from askwell.labels.model import loosely
from askwell.questions.answer_type.scheme import TYPES

_JSON_TOOLS = {"squad": squad, "label-studio": label_studio, "prodigy": prodigy, "doccano": doccano}
_LINE_READERS: dict[str, Callable[[str], Iterator[Item]]] = {
    "conll": lines.read_conll,
    "uiuc": lines.read_uiuc,
    "text": lines.read_list,
}
READABLE = ("jsonl", "csv", "spacy", "brat", *_JSON_TOOLS, *_LINE_READERS)
_TYPE_KEYS = ("label", "type", "class", "category", "question_type")


class NoQuestionColumn(AskwellError):
    """The file is a table, but only the user can say where its questions are."""


@dataclass(frozen=True)
class Contents:
    format: str
    records: list[Record]
    problems: list[str]
    """Each names a place in the file and says what could not be taken from it."""
    note: str = ""


def read(path: Path, format: str = "", column: str = "") -> Contents:
    try:
        if path.is_dir() or path.suffix == ".ann":
            return _contents("brat", brat.read(path), column)
        data = read_bytes(path)
        if format == "spacy" or docbin.recognises(data):
            return _contents("spacy", docbin.read(data), column)
        if data.startswith(b"PK\3\4"):
            return _contents("doccano", _zipped(data), column)
        return read_text(decode(data), suffix_of(path), format, column)
    except AskwellError as error:
        kind = NoQuestionColumn if isinstance(error, NoQuestionColumn) else AskwellError
        raise kind(f"Cannot read {path}: {str(error).rstrip('.')}.") from error


def read_text(text: str, suffix: str = "", format: str = "", column: str = "") -> Contents:
    rows = list(json_rows(text)) if not format or format == "jsonl" or format in _JSON_TOOLS else []
    format = format or _recognised(text, suffix, rows)
    if format == "csv":
        return _contents(format, sheets.read(text, column), column)
    return _contents(format, _LINE_READERS[format](text) if format in _LINE_READERS else _items(rows, format), column)


def _recognised(text: str, suffix: str, rows: list[Row]) -> str:
    objects = [row.values for row in rows[:ROWS_SAMPLED] if row.values]
    if 2 * len(objects) > len(rows[:ROWS_SAMPLED]) or suffix in (".json", ".jsonl") or re.match(r'[\s[]*\{\s*"', text):
        votes = Counter(
            next((name for name, tool in _JSON_TOOLS.items() if "question" not in one and tool.recognises(one)), "")
            for one in objects
        )
        return next((name for name, _ in votes.most_common() if name), "jsonl")
    if suffix in DELIMITED_SUFFIXES and not lines.is_conll(text):
        return "csv"
    if suffix == ".label" or lines.is_uiuc(text):
        return "uiuc"
    if suffix in (".conll", ".iob") or lines.is_conll(text):
        return "conll"
    return "csv" if sheets.has_header(text) else "text"


def _items(rows: Iterable[Row], format: str, prefix: str = "", defaults: Json | None = None) -> Iterator[Item]:
    for row in rows:
        place, values = (
            f"{prefix}{'task' if format == 'label-studio' else 'line'} {row.line}",
            (defaults or {}) | row.values,
        )
        if row.problem or format == "jsonl":
            yield Item(place, row.values, row.problem and f"It {row.problem}.")
        else:
            yield from apart(place, format, _JSON_TOOLS[format].read, place, values)


def _zipped(data: bytes) -> Iterator[Item]:
    """doccano exports a zip with a file for each person, or one called `all`."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable("it is a damaged zip file") from error
    names = [name for name in archive.namelist() if name.endswith((".jsonl", ".json")) and not is_mac_companion(name)]
    check_unpacked_size(sum(archive.getinfo(name).file_size for name in names))
    if not names:
        raise Unreadable("it is not a doccano export; save a spreadsheet as CSV, and unpack any other zip")
    for name in names:
        person = {"labelled_by": Path(name).stem} if len(names) > 1 else {}
        yield from apart(name, "doccano", _member, archive, name, person)


def _member(archive: zipfile.ZipFile, name: str, person: Json) -> Iterator[Item]:
    return _items(json_rows(decode(unzipped(archive, name))), "doccano", f"{name}, ", person)


def _contents(format: str, items: Iterable[Item], column: str) -> Contents:
    records, problems, note = [], [], ""
    keys: Json = {}
    if format in ("jsonl", "csv"):
        items, note = _with_types(list(items))
    for item in items:
        problem = item.problem
        try:
            if item.values or not problem:
                keys = keys or item.values
                records.append(from_json(item.values, column))
        except AskwellError as error:
            problem = str(error)
            with suppress(AskwellError):
                records.append(from_json(_unlabelled(item.values), column))
        if problem:
            problems.append(f"{item.place}: {problem}")
    if keys and not records and not {*QUESTION_KEYS, column_key(column)} & set(map(column_key, keys)):
        raise NoQuestionColumn(f"none of its columns ({', '.join(keys)[:200]}) is called question")
    if not records:
        raise Unreadable(problems[0] if problems else "it holds no questions")
    return Contents(format, [_tidied(record) for record in records], problems, note)


def _with_types(items: list[Item]) -> tuple[list[Item], str]:
    """A column such as `label` may mean anything, so it gives the types only if a shipped type is among them."""
    keys, shipped = {key: column_key(key) for item in items for key in item.values}, set(map(loosely, TYPES))
    candidates = [] if "answer_type" in keys.values() else [key for key in keys if keys[key] in _TYPE_KEYS]
    for key in candidates:
        if any(loosely(str(item.values.get(key))) in shipped for item in items):
            return [
                replace(item, values={"answer_type" if name == key else name: v for name, v in item.values.items()})
                for item in items
            ], ""
    note = "The column “{}” was kept as an extra one; if it holds the answer types, call it answer_type."
    return items, note.format(candidates[0]) if candidates else ""


def _unlabelled(values: Json) -> Json:
    """A row whose label is unfit still gives its question, its columns and its use."""
    return {key: value for key, value in values.items() if column_key(key) not in {*OWN_KEYS} - {"label_use"}}


def _tidied(record: Record) -> Record:
    """Spaces around a question make it no other question, but spans count them."""
    return record if record.label or record.judgements else replace(record, question=record.question.strip())
