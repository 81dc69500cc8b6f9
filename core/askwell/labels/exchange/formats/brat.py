"""brat's standoff folder: a `.txt` and an `.ann` for each question."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from askwell.documents.decoding import read_text
from askwell.documents.tables.rows import json_rows
from askwell.labels.exchange import record as own
from askwell.labels.exchange.record import Item, Json, Record
from askwell.questions.answer_type.scheme import TYPES
from askwell.spans import Span

METADATA = "askwell.jsonl"
"""Holds what standoff cannot, by file name, then the types' codes. Without it, each line of a text is a question."""
_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_TEXT_BOUND = re.compile(r"T\S*\t(\S+) (\d+) (?:\d+;\d+ )*(\d+)\t(.*)")
_SEPARATOR = re.compile("-*|SEPARATOR")
"""In annotation.conf these draw a line."""


def write(records: Sequence[Record], folder: Path, types: Sequence[str]) -> None:
    folder.mkdir()
    metadata: list[Json] = []
    names = _names([own.UNTYPED, *types, *(own.tag_of(record.said) for record in records)])
    for number, record in enumerate(records, 1):
        name, text, said = f"question-{number:06}", record.question, record.said
        lines, values = [], own.metadata(record)
        if span := said.informer:
            fragments = list(_LINE.finditer(text, span.start, span.end))
            offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
            lines = [f"T1\t{names[own.tag_of(said)]} {offsets}\t{' '.join(f[0] for f in fragments)}\n"]
        elif said.answer_type:
            values["answer_type"] = said.answer_type
        own.write_text(folder / f"{name}.txt", [text])
        own.write_text(folder / f"{name}.ann", lines)
        metadata.append({"file": name, "values": values})
    entities = "\n".join(names[code] for code in [*types, own.UNTYPED])
    own.write_text(folder / "annotation.conf", [f"[entities]\n{entities}\n\n[relations]\n\n[events]\n\n[attributes]\n"])
    own.write_json_lines(folder / METADATA, [*metadata, {"types": {name: code for code, name in names.items()}}])


def _names(codes: Iterable[str]) -> dict[str, str]:
    """A different name for each type, such as `LOC-city`. brat allows only ASCII letters, digits, `_` and `-`."""
    names: dict[str, str] = {}
    for code in dict.fromkeys(codes):
        plain = "".join(letter for letter in unicodedata.normalize("NFKD", code) if not unicodedata.combining(letter))
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", plain.replace(":", "-"))
        candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        names[code] = next(name for name in candidates if name not in names.values() and not _SEPARATOR.fullmatch(name))
    return names


def read(path: Path) -> Iterator[Item]:
    """A folder, or one `.ann` file."""
    listings: dict[Path, Json] = {}
    for listing in sorted(path.rglob(METADATA) if path.is_dir() else path.parent.glob(METADATA)):
        yield from own.apart(METADATA, "Askwell", _read_listing, listing, listings)
    shipped = {name: code for code, name in _names(TYPES).items()}
    for annotations in sorted(path.rglob("*.ann")) if path.is_dir() else [path]:
        if not own.is_mac_companion(annotations):
            listed = listings.get(annotations.parent, {})
            values, codes = listed.get(annotations.name), listed.get("types", shipped)
            yield from own.apart(annotations.name, "brat", _pair, annotations, values, codes)


def _read_listing(listing: Path, listings: dict[Path, Json]) -> Iterator[Item]:
    """Note its folder's `types` and each `.ann` file's values in `listings`, and give its bad lines."""
    listed: Json = {"types": {}}  # Release 0.1 listed none, and wrote the codes themselves.
    listings[listing.parent] = listed
    for row in json_rows(read_text(listing)):
        if row.problem:
            yield Item(f"{METADATA}, line {row.line}", problem=f"It {row.problem}.")
        elif isinstance(row.values.get("types"), dict):
            listed["types"] = row.values["types"]
        else:
            listed[f"{row.values.get('file')}.ann"] = row.values.get("values")


def _pair(annotations: Path, values: Json | None, codes: Mapping[str, str]) -> Iterator[Item]:
    text, spans = read_text(annotations.with_suffix(".txt")), []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(annotations)), 1):
        place = f"{annotations.name}, line {number}"
        if bound := _TEXT_BOUND.fullmatch(line):
            span, quoted = Span(int(bound[2]), int(bound[3])), bound[4]
            words, wanted = span.of(text).split(), quoted.split()
            if words[:1] + words[-1:] == wanted[:1] + wanted[-1:]:
                spans.append((span, codes.get(bound[1], bound[1])))
            else:
                problem = f"The text at {span.start}-{span.end} is not {quoted!r:.40}; was the .txt file changed?"
                yield Item(place, problem=problem)
        elif line.lstrip().startswith("T"):
            yield Item(place, problem="It is not a span as brat writes one, with a tab after its id and its offsets.")
    if isinstance(values, dict):
        yield own.marked(annotations.name, values | {"question": text}, spans)
        return
    for found in re.finditer(r"\S(?:[^\n\r]*\S)?", text):
        inside = [(span.shifted(-found.start()), tag) for span, tag in spans if span.overlaps(Span(*found.span()))]
        yield own.marked(f"{annotations.name}, offset {found.start()}", {"question": found[0]}, inside)
