"""What worker processes do with one document: read it once, and score its pairs with each new model."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from askwell.atomic_write import replacing
from askwell.documents.annotations import Annotations
from askwell.documents.library import DocumentGone, Library
from askwell.documents.model import Document
from askwell.documents.structure.blocks import VOID
from askwell.knowledge.extraction.association import Association
from askwell.knowledge.extraction.pairs import Pairs, read_pairs
from askwell.knowledge.extraction.patterns import Argument, Statement, find_statements
from askwell.knowledge.extraction.relation_model import Network
from askwell.knowledge.model import Origin
from askwell.language.parse.coreference import Mention, find_mentions
from askwell.language.parse.parses import Parse
from askwell.language.parse.tree import Tree
from askwell.learning.npz import unpack
from askwell.search.index.index import Index
from askwell.spans import Span, Spans
from askwell.store.database import Store

LEAST_CONFIDENCE = 0.2
_PART_CHARACTERS = 200_000
"""A longer document is read in parts, to bound the memory that it takes."""


@dataclass(frozen=True)
class Extraction:
    document: int
    mentions: list[tuple[Argument, str | None]]
    """What each mention stands for, and the name that is written there if one is."""
    statements: list[Statement]


def read(project: Path, documents: Sequence[tuple[int, Path]], apart: Collection[str]) -> list[Extraction]:
    """Read documents, and leave each one's pairs in the file given for it."""
    annotations, association = _opened(project)
    readings = []
    for id, file in documents:
        reading, parts = Extraction(id, [], []), []
        try:
            document = annotations.library.load(id)
            trees = _trees(document.text, annotations.of_document(id))
        except DocumentGone:
            continue
        unnamed, unstated = _passed_over(document)
        for offset, tree in trees:
            mentions = _outside(unnamed, find_mentions(tree, apart), tree, offset)
            for mention in mentions:
                term = Argument(mention.name, mention.kind, tree.span(mention.first, mention.last).shifted(offset))
                written = tree.phrase(mention.first, mention.last) if mention.form == "name" else None
                reading.mentions.append((term, written))
            mentions = _outside(unstated, mentions, tree, offset)
            for found in find_statements(tree, mentions):
                head, tail = (replace(end, span=end.span.shifted(offset)) for end in (found.head, found.tail))
                if any(unstated.at(end.span.start) or unnamed.at(end.span.start) for end in (head, tail)):
                    continue
                found = replace(found, head=head, tail=tail)
                reading.statements.append(association.scored(found) if found.origin is Origin.PATTERN else found)
            pairs = read_pairs(tree, mentions)
            parts.append(replace(pairs, spans=pairs.spans + offset, passages=pairs.passages + offset))
        with replacing(file, annotations.store.mode) as scratch:
            np.savez(scratch, allow_pickle=False, **Pairs.joined(parts).arrays)
        readings.append(reading)
    return readings


def score(model: Path, documents: Sequence[tuple[int, Path]]) -> list[Extraction]:
    """The facts that a relation model finds in documents that were read."""
    network = _network(model)
    return [Extraction(id, [], list(proposals(network, Pairs(**unpack(file))))) for id, file in documents]


def proposals(network: Network, pairs: Pairs, least: float = LEAST_CONFIDENCE) -> Iterator[Statement]:
    """A guess that no one sentence bears out is worth only its mean over all the passages that have both ends."""
    found = []
    for passage in pairs.by_passage():
        probabilities = network.probabilities(passage)
        rows, columns = np.nonzero(probabilities >= least / 2)
        names = [spellings[0] for spellings in passage.spellings]
        for pair, relation in zip(rows.tolist(), columns.tolist(), strict=True):
            spans = passage.spans[pair].reshape(2, 2).tolist()
            head, tail = (
                Argument(names[end], "", Span(*span)) for end, span in zip(passage.ends[pair], spans, strict=True)
            )
            guess = Statement(
                head, network.relations[relation], tail, Origin.MODEL, float(probabilities[pair, relation])
            )
            found.append((guess, passage.is_apart[pair]))
    names = [spellings[0] for spellings in pairs.spellings]
    meetings = Counter((names[head], names[tail]) for head, tail in pairs.ends.tolist())
    totals: dict[tuple[str, str, str], float] = defaultdict(float)
    for guess, _ in found:
        totals[guess.head.text, guess.tail.text, guess.relation] += guess.confidence
    for guess, is_apart in found:
        ends = guess.head.text, guess.tail.text
        mean = totals[*ends, guess.relation] / meetings[ends]
        if (confidence := min(guess.confidence, mean) if is_apart else guess.confidence) >= least:
            yield replace(guess, confidence=confidence)


def _passed_over(document: Document) -> tuple[Spans, Spans]:
    """Where no name is taken, and where names are but no fact is: neighbouring cells are no sentence."""
    blocks = (block.span for block in document.blocks if block.kind in ("code", "furniture", *VOID))
    headers = (table.row_span(row) for table in document.tables for row in range(table.header_rows))
    return Spans([*blocks, *headers]), Spans(grid.span for grid in document.grids)


def _outside(spans: Spans, mentions: list[Mention], tree: Tree, offset: int) -> list[Mention]:
    return [mention for mention in mentions if not spans.at(tree.starts[mention.first] + offset)]


def _trees(text: str, parse: Parse) -> Iterator[tuple[int, Tree]]:
    heads = parse.heads
    first = 0
    while True:
        offset = int(parse.starts[first]) if first else 0
        last = int(np.searchsorted(parse.starts, offset + _PART_CHARACTERS))
        while last < len(parse) and (heads[first:last].max() >= last or heads[last : last + 1000].min() < last):
            last += 1  # No dependency may cross the cut.
        part = text[offset : parse.starts[last] if last < len(parse) else None]
        yield offset, Tree.of_part(part, Parse(parse.rows[first:last]), offset)
        if (first := last) == len(parse):
            return


# A task cannot carry an open project or a loaded model, so each worker process keeps its own between tasks.
@cache
def _opened(project: Path) -> tuple[Annotations, Association]:
    library = Library(Store(project, create=False))
    annotations = Annotations(library)
    return annotations, Association(Index(library, annotations).snapshot())


@lru_cache(1)
def _network(model: Path) -> Network:
    return Network(unpack(model))
