"""Facts in from a table, and out as JSON Lines, CSV, GraphML or Turtle."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape

from askwell.documents.decoding import read_text, suffix_of
from askwell.documents.ingest.scanning import absolute, storable
from askwell.documents.tables.rows import ROWS_SAMPLED, Row, column_key, delimited_cells, json_rows, keyed_rows
from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Fact, fact_json
from askwell.progress import Progress
from askwell.safe_csv import restored, write_csv
from askwell.store.database import Store
from askwell.store.output import output

COLUMNS = ("head", "relation", "tail", "confidence", "source")
_HEADINGS = (
    COLUMNS[:3],
    ("subject", "predicate", "object"),
    ("subject", "relation", "object"),
    ("source", "relation", "target"),
)
_LONGEST_NAME = 1000
_FACTS_AT_ONCE = 400
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\ufffe\uffff]")
_MIDDLE_HEADINGS = ("relation", "relationship", "predicate", "property", "relation_type")

Triple = tuple[str, str, str]


@dataclass(frozen=True)
class FactImportReport:
    added: int
    known: int
    """Facts that had been imported before."""
    skipped: int
    """Mined and inferred facts in one of Askwell's own exports: they are guesses, and must not become known."""

    def __str__(self) -> str:
        notes = [f"{self.known:,} known already"] * bool(self.known)
        notes += [f"{self.skipped:,} left out as mined or inferred"] * bool(self.skipped)
        return "; ".join([f"Facts imported: {self.added:,}", *notes]) + "."


def import_facts(graph: Graph, path: Path, progress: Progress) -> FactImportReport:
    """A file with a bad line adds nothing."""
    triples, skipped = read_triples(path)
    added, file = 0, storable(absolute(path))
    for first in range(0, len(triples), _FACTS_AT_ONCE):
        progress("Importing facts", first, len(triples))
        with graph.edit(durable=first + _FACTS_AT_ONCE >= len(triples)):
            added += graph.claims.add_imported(graph.ids_of(triples[first : first + _FACTS_AT_ONCE]), file, path.name)
    return FactImportReport(added, len(triples) - added, skipped)


def read_triples(path: Path) -> tuple[list[Triple], int]:
    """The facts of a file, and how many guesses were left out."""
    triples, skipped = [], 0
    for row in _rows(path):
        names = next((names for names in _HEADINGS if all(name in row.values for name in names)), COLUMNS[:3])
        try:
            if row.problem:
                raise AskwellError(row.problem)
            triple = checked([row.values.get(name) for name in names])
        except AskwellError as error:
            raise AskwellError(f"Cannot import {path}: line {row.line} {error}.") from None
        if "source" not in names and row.values.get("source") in ("mined", "inferred") and not _is_accepted(row):
            skipped += 1
        else:
            triples.append(triple)
    if not triples and not skipped:
        raise AskwellError(f"Cannot import {path}: it holds no facts. Each row needs a head, a relation and a tail.")
    return triples, skipped


def checked(parts: Sequence[Any]) -> Triple:
    """A head, a relation and a tail, tidied. The error's message reads on from "the fact"."""
    texts = []
    for column, part in zip(COLUMNS, parts, strict=False):
        is_text = isinstance(part, str | int | float) and not isinstance(part, bool)
        text = " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", str(part))).split()) if is_text else ""
        if not text:
            raise AskwellError(f"has no {column}")
        if len(text) > _LONGEST_NAME:
            raise AskwellError(f"has a {column} of more than {_LONGEST_NAME:,} characters")
        texts.append(text.encode(errors="replace").decode())
    return texts[0], texts[1], texts[2]


def _is_accepted(row: Row) -> bool:
    return str(row.values.get("accepted")).lower() == "true"


def _rows(path: Path) -> Iterable[Row]:
    text = read_text(path)
    if suffix_of(path) in (".jsonl", ".json", ".ndjson"):
        return (replace(row, values={column_key(k): v for k, v in row.values.items()}) for row in json_rows(text))
    table = [replace(row, cells=list(map(restored, row.cells))) for row in delimited_cells(text)]
    for row in table[:ROWS_SAMPLED]:
        for names in _HEADINGS:
            if set(names) <= set(map(column_key, row.cells)):
                return keyed_rows(table, names)
    # With no known header there are just the three columns, perhaps under a title.
    widths = [len([cell for cell in row.cells if cell.strip()]) for row in table]
    first = next((place for place, width in enumerate(widths) if width != 1), 0)
    if widths[first:] and widths[first] == 3 and column_key(table[first].cells[1]) in _MIDDLE_HEADINGS:
        first += 1  # A header with other names for the ends, such as "entity1".
    too_wide = "has more than three cells, and no header says which are the head, relation and tail"
    return (
        Row(
            row.line,
            dict(zip(COLUMNS, row.cells, strict=False)),
            too_wide if any(map(str.strip, row.cells[3:])) else row.problem,
        )
        for row in table[first:]
    )


def export_facts(graph: Graph, store: Store, path: Path, format: str | None, least: float, progress: Progress) -> int:
    """Write the facts, surest first. The format is the one named, or else that of the file's suffix."""
    format = format or {".csv": "csv", ".graphml": "graphml", ".ttl": "turtle"}.get(path.suffix.lower(), "jsonl")
    if format not in FORMATS:
        raise AskwellError(f"There is no format named {format}. The formats are {', '.join(FORMATS)}.")
    count = 0

    def facts() -> Iterator[Fact]:
        nonlocal count
        progress("Exporting facts", 0, 0)
        for fact in graph.facts.all():
            if fact.verdict is not False and fact.confidence >= least:
                count += 1
                if count % 20_000 == 0:
                    progress("Exporting facts", 0, 0)
                yield fact

    with output(store, path) as scratch:
        FORMATS[format](facts(), scratch)
    return count


def _csv(facts: Iterable[Fact], path: Path) -> None:
    columns = (*COLUMNS, "accepted")
    write_csv(path, columns, (map(fact_json(fact).get, columns) for fact in facts))


def _json_lines(facts: Iterable[Fact], path: Path) -> None:
    _write(path, (json.dumps(fact_json(fact)) for fact in facts))


def _graphml(facts: Iterable[Fact], path: Path) -> None:
    def data(**values: object) -> str:
        return "".join(f'<data key="{key}">{escape(_UNPRINTABLE.sub(" ", str(values[key])))}</data>' for key in values)

    def lines() -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        for key in ("label", "relation", "confidence", "origin"):
            owner, kind = "node" if key == "label" else "edge", "double" if key == "confidence" else "string"
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
        yield '<graph edgedefault="directed">'
        seen: set[int] = set()
        for fact in facts:
            for id, name in zip(fact.ids[::2], (fact.head, fact.tail), strict=True):
                if id not in seen:
                    seen.add(id)
                    yield f'<node id="n{id}">{data(label=name)}</node>'
            about = data(relation=fact.relation, confidence=fact.confidence, origin=fact.source)
            yield f'<edge source="n{fact.ids[0]}" target="n{fact.ids[2]}">{about}</edge>'
        yield "</graph>\n</graphml>"

    _write(path, lines())


def _turtle(facts: Iterable[Fact], path: Path) -> None:
    """Each fact is described, with its confidence. Only those that a person gave or accepted are also asserted."""

    def lines() -> Iterator[str]:
        yield "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> ."
        yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n@prefix askwell: <urn:askwell:> ."
        iris: dict[tuple[str, int], str] = {}
        for fact in facts:
            terms = list(zip(("entity", "relation", "entity"), fact.ids, strict=True))
            for term, name in zip(terms, (fact.head, fact.relation, fact.tail), strict=True):
                if term not in iris:
                    iris[term] = f"<urn:askwell:{term[0]}:{quote(name, safe='')}>"
                    yield f"{iris[term]} rdfs:label {json.dumps(name, ensure_ascii=False)} ."
            head, relation, tail = map(iris.get, terms)
            if fact.source == "imported" or fact.verdict:
                yield f"{head} {relation} {tail} ."
            yield (
                f"[] a rdf:Statement; rdf:subject {head}; rdf:predicate {relation}; rdf:object {tail};"
                f' askwell:confidence {fact.confidence:f}; askwell:source "{fact.source}" .'
            )

    _write(path, lines())


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)


FORMATS: dict[str, Callable[[Iterable[Fact], Path], None]] = {
    "jsonl": _json_lines,
    "csv": _csv,
    "graphml": _graphml,
    "turtle": _turtle,
}
