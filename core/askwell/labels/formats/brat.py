"""brat's standoff folder: a `.txt` and an `.ann` for each question."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from askwell.documents.decoding import read_text
from askwell.documents.tables import json_rows
from askwell.errors import AskwellError
from askwell.labels.formats import record as own
from askwell.labels.formats.record import Item, Json, Record
from askwell.spans import Span

METADATA = "askwell.jsonl"
"""Holds what standoff cannot, by file name. In a folder without it, each line of a text is a question."""
_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_TEXT_BOUND = re.compile(r"^T\S*\t(\S+) (\d+) (?:\d+;\d+ )*(\d+)\t(.*?)\r?$", re.MULTILINE)


def is_export(folder: Path) -> bool:
    """Whether a folder holds an earlier export and nothing else, and so may be replaced."""
    names = {path.name for path in folder.iterdir()} - {"annotation.conf", ".stats_cache"}
    return METADATA in names and all(re.fullmatch(r"question-\d+\.(txt|ann)", name) for name in names - {METADATA})


def write(records: Sequence[Record], folder: Path, types: Sequence[str]) -> None:
    folder.mkdir()
    metadata = []
    for number, record in enumerate(records, 1):
        name, text, said = f"question-{number:06}", record.question, record.said
        lines, values = [], own.metadata(record)
        if span := said.informer:
            fragments = list(_LINE.finditer(text, span.start, span.end))
            offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
            lines = [f"T1\t{own.unspaced(own.tag_of(said))} {offsets}\t{' '.join(f[0] for f in fragments)}\n"]
        elif said.answer_type:
            values["answer_type"] = said.answer_type
        own.write_text(folder / f"{name}.txt", [text])
        own.write_text(folder / f"{name}.ann", lines)
        metadata.append({"file": name, "values": values})
    entities = "\n".join(map(own.unspaced, [*types, own.UNTYPED]))
    own.write_text(folder / "annotation.conf", [f"[entities]\n{entities}\n\n[relations]\n\n[events]\n\n[attributes]\n"])
    own.write_json_lines(folder / METADATA, metadata)


def read(path: Path) -> Iterator[Item]:
    """A folder, or one `.ann` file."""
    metadata = {
        listing.with_name(f"{row.values.get('file')}.ann"): row.values.get("values")
        for listing in (path.rglob(METADATA) if path.is_dir() else path.parent.glob(METADATA))
        for row in json_rows(read_text(listing))
    }
    for annotations in sorted(path.rglob("*.ann")) if path.is_dir() else [path]:
        try:
            yield from _pair(annotations, metadata.get(annotations))
        except AskwellError as error:
            yield Item(annotations.name, problem=str(error))


def _pair(annotations: Path, values: Json | None) -> Iterator[Item]:
    text, spans = read_text(annotations.with_suffix(".txt")), []
    for tag, start, end, quoted in _TEXT_BOUND.findall(read_text(annotations)):
        span = Span(int(start), int(end))
        words, wanted = span.of(text).split(), quoted.split()
        if words[:1] + words[-1:] != wanted[:1] + wanted[-1:]:
            raise AskwellError(f"The text at {start}-{end} is not {quoted!r:.40}; was the .txt file changed?")
        spans.append((span, tag))
    if isinstance(values, dict):
        yield own.marked(annotations.name, values | {"question": text}, spans)
        return
    for line in re.finditer(r"\S(?:[^\n\r]*\S)?", text):
        inside = [(span.shifted(-line.start()), tag) for span, tag in spans if span.overlaps(Span(*line.span()))]
        yield own.marked(f"{annotations.name}, offset {line.start()}", {"question": line[0]}, inside)
