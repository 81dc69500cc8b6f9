"""Evidence: an answer's place in its document, with the passage around it."""

from collections.abc import Callable, Container
from functools import lru_cache

from askwell.answers.model import Evidence
from askwell.answers.query import Query
from askwell.answers.retrieval.chunks import chunks_in
from askwell.answers.retrieval.sentences import Excerpt, Sentence
from askwell.documents.model import Document
from askwell.documents.structure.passages import CHUNK_CHARACTERS, units_of
from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences
from askwell.language.text.words import split_words, stem
from askwell.spans import Span

NEAREST_SHOWN = 3
WHOLE_ENOUGH = 400
"""A quotation of this many characters takes in no further paragraph."""


def cite(query: Query, sentence: Sentence, span: Span | None = None, *, as_passage: bool = False) -> Evidence:
    """`span` is in the sentence as it was rendered. With none, the whole sentence is cited.

    An answer in a table quotes only its row, unless it is shown `as_passage`.
    """
    excerpt = sentence.excerpt
    source = (span and excerpt.rendering.source(span)) or sentence.quotation
    is_row = excerpt.rendering.is_table and not as_passage
    quoted = sentence.quotation if is_row else _passage_around(excerpt, sentence.quotation)
    return _evidence(query.constants_in, excerpt.document, source, quoted, sentence.quotation)


def evidence_in(query: Query, document: Document, span: Span, chunk: Span) -> Evidence:
    return _evidence(query.constants_in, document, span, quotation_around(document, _hull(span, chunk)), span)


def evidence_at(query: Query, document: Document, span: Span) -> Evidence:
    """For a span whose sentence no search has split out."""
    sentence = sentences_around(document.text, span)
    quoted = sentence if document.table_at(span.start) else quotation_around(document, sentence)
    return _evidence(query.constants_in, document, span, quoted, sentence)


def evidence_of(document: Document, cell: Span, row: Span, stems: Container[str]) -> Evidence:
    """For a cell that a query used. The words of its row that have one of the `stems` are marked."""

    def marks(text: str) -> list[Span]:
        return [span for span in split_words(text) if stem(span.of(text)) in stems]

    return _evidence(marks, document, cell, row, row)


def sentences_around(text: str, span: Span) -> Span:
    """Or the whole row, in a table."""
    first, last = max(span.start - LONGEST_SENTENCE, 0), span.end + LONGEST_SENTENCE
    before, after = text[first : span.start].rpartition("\n")[2], text[span.end : last].partition("\n")[0]
    if "\t" in before.lstrip() or "\t" in after or before.endswith("\t\t"):
        return Span(span.start - len(before.lstrip()), span.end + len(after.rstrip()))
    around = (one.shifted(first) for one in split_sentences(text[first:last]))
    return _hull(span, *filter(span.overlaps, around))


def quotation_around(document: Document, core: Span, room: int = CHUNK_CHARACTERS) -> Span:
    """Some words with as many whole sentences or rows around them as fit, of the same section and the same block."""
    low, high = _bounds(document, core, room)
    before = units_of(document, Span(low, core.start)) if low < core.start else []
    after = units_of(document, Span(core.end + 1, high)) if core.end + 1 < high else []
    # A bound that only the room sets may fall in the middle of a sentence.
    before, after = before[low == core.start - room :], after[: len(after) - (high == core.end + room)]
    before = [unit for unit in before if unit.end <= core.start and unit.start < unit.end]
    for may_cross in (False, True):
        while grown := next(
            filter(None, (_grown(document.text, core, side, room, may_cross) for side in (after, before))), None
        ):
            core = grown
    return core


def _grown(text: str, core: Span, units: list[Span], room: int, may_cross: bool) -> Span | None:
    """With the nearest of some `units`, which is taken from them."""
    place = 0 if units and units[0].start >= core.end else -1
    if not units or (wider := _hull(core, units[place])).end - wider.start > room:
        return None
    gap = text[core.end : units[place].start] if place == 0 else text[units[place].end : core.start]
    if gap.count("\n") > 1 and not (may_cross and core.end - core.start < WHOLE_ENOUGH * room / CHUNK_CHARACTERS):
        return None
    units.pop(place)
    return wider


def _bounds(document: Document, core: Span, room: int) -> tuple[int, int]:
    low, high = max(core.start - room, 0), min(core.end + room, len(document.text))
    if table := document.table_at(core.start):
        return max(low, table.span.start), min(high, table.span.end)
    blocks = document.blocks_over(Span(low, high))
    walls = [block.span for block in blocks if block.kind in ("quoted", "furniture")]
    walls += [_hull(block.lead, block.span) for block in blocks if block.kind == "question" and block.lead]
    walls += [grid.span for grid in document.grids if grid.span.start < high and low < grid.span.end]
    edges = [*document.heading_starts(Span(low, high)), *(edge for wall in walls for edge in (wall.start, wall.end))]
    return max([low, *(edge for edge in edges if edge <= core.start)]), min(
        [high, *(edge for edge in edges if edge >= core.end)]
    )


@lru_cache(2048)
def _passage_around(excerpt: Excerpt, sentence: Span) -> Span:
    chunk = next((one.span for one in reversed(chunks_in(excerpt)) if one.span.overlaps(sentence)), sentence)
    both = _hull(chunk, sentence)
    return _quoted(excerpt, both if both.end - both.start <= CHUNK_CHARACTERS else sentence)


@lru_cache(2048)
def _quoted(excerpt: Excerpt, core: Span) -> Span:
    return quotation_around(excerpt.document, core)


def _hull(*spans: Span) -> Span:
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _evidence(
    marks: Callable[[str], list[Span]], document: Document, span: Span, quoted: Span, sentence: Span
) -> Evidence:
    if not quoted.contains(span):  # A header, or the name of a mail's writer, stands apart from what it answers for.
        near = [_hull(span, one) for one in (quoted, sentence)]
        quoted = next(
            (one for one in near if one.end - one.start <= CHUNK_CHARACTERS), sentences_around(document.text, span)
        )
    if quoted.end - quoted.start > CHUNK_CHARACTERS:
        span = Span(span.start, min(span.end, span.start + CHUNK_CHARACTERS))
        quoted = _clipped(document.text, quoted, span)
    quotation = quoted.of(document.text)
    matches = tuple(match.shifted(quoted.start) for match in marks(quotation))
    source = document.title, document.path, document.page_at(span.start), document.date
    table = document.table_at(span.start)
    cell = table.cell_at(span.start) if table else None
    headers = tuple(one.text for one in table.headers(cell)) if table and cell and cell.span.contains(span) else ()
    said = sentence.of(document.text)
    return Evidence(document.name, span.start, span.end, *source, quotation, quoted.start, matches, headers, said)


def _clipped(text: str, quoted: Span, span: Span) -> Span:
    """The whole words around a span that fit, of a sentence or row that is too long."""
    spare = CHUNK_CHARACTERS - (span.end - span.start)
    start = max(quoted.start, min(span.start - spare // 2, quoted.end - CHUNK_CHARACTERS))
    end = min(quoted.end, start + CHUNK_CHARACTERS)
    while quoted.start < start < span.start and not text[start - 1].isspace():
        start += 1
    while span.end < end < quoted.end and not text[end].isspace():
        end -= 1
    return Span(start, end)
