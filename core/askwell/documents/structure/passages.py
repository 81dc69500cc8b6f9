"""Cutting a document into passages, along its blocks."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.spans import Span, Spans

SHORTEST, LONGEST = 25, 220
"""In words."""
CHUNK_CHARACTERS = 600
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\n]*\r|[\f\u2029]")


@dataclass(frozen=True)
class Passage:
    span: Span
    above: tuple[Span, ...]
    """What it is read under: headings, a lead-in or a question, and a table's caption, header and section rows."""


class Cutter:
    def __init__(self, document: Document, word_starts: Sequence[int], word_ends: Sequence[int]) -> None:
        self._document, self._starts, self._ends = document, word_starts, word_ends

    @cached_property
    def paragraphs(self) -> list[list[Span]]:
        """The sentences, grouped. A line too long to have been wrapped is a paragraph too, and so is a table's row."""
        text, groups, end = self._document.text, list[list[Span]](), 0
        for sentence in self._document.sentences():
            gap = text[end : sentence.start]
            ends_line = "\n" in gap and (
                (end > 200 and "\n" not in text[end - 200 : end]) or self._document.table_at(sentence.start)
            )
            if not groups or ends_line or _BLANK_LINE.search(gap):
                groups.append([])
            groups[-1].append(sentence)
            end = sentence.end
        return groups

    def passages(self) -> Iterator[Passage]:
        document = self._document
        scopes = [(Span(head.start, head.end), until) for head, until in document.headings()]
        scopes += [(block.lead, block.span.end) for block in document.blocks if block.lead and block.is_led]
        ahead, above = sorted(scopes, reverse=True), list[tuple[Span, int]]()
        for span in self._spans():
            while ahead and ahead[-1][0].end <= span.start:
                above.append(ahead.pop())
            above = [(label, until) for label, until in above if until > span.start]
            table = document.table_at(span.start)
            yield Passage(span, (*(label for label, _ in above), *(_table_labels(table, span) if table else ())))

    def _spans(self) -> list[Span]:
        document, spans = self._document, list[Span]()
        headings = {heading.start for heading, _ in document.headings()}
        led = [(block, block.lead) for block in document.blocks if block.lead and block.is_led]
        held = Spans(Span(lead.end, block.span.end) for block, lead in led)
        openings = headings | {lead.start for block, lead in led if block.kind == "question"}
        apart = Spans(block.span for block in document.blocks if block.kind in ("quoted", "furniture"))
        size, only_headings, last_place = LONGEST, False, None
        for piece in (piece for sentences in self.paragraphs for piece in self._even_pieces(sentences)):
            table, length = document.table_at(piece.start), self._length(piece)
            place = table or apart.at(piece.start)
            is_full = size >= SHORTEST and not (held.at(piece.start) and size + length <= LONGEST)
            opens_section = table and table.kind(table.row_at(piece.start)) == "section"
            if is_full or place != last_place or opens_section or (piece.start in openings and not only_headings):
                spans.append(piece)
                size, only_headings = 0, True
            spans[-1] = Span(spans[-1].start, piece.end)
            size, only_headings, last_place = size + length, only_headings and piece.start in headings, place
        return spans

    def _words(self, span: Span) -> tuple[int, int]:
        return bisect_right(self._ends, span.start), bisect_left(self._starts, span.end)

    def _length(self, span: Span) -> int:
        begin, end = self._words(span)
        return max(end - begin, 0)

    def _even_pieces(self, sentences: list[Span]) -> Iterator[Span]:
        begin, end = self._words(Span(sentences[0].start, sentences[-1].end))
        count = math.ceil((end - begin) / LONGEST)
        starts = (self._starts[begin + (end - begin) * n // count] for n in range(1, count))
        cuts = {bisect_left(sentences, Span(start, start)) for start in starts}
        for first, last in pairwise(sorted({0, len(sentences), *cuts})):
            yield Span(sentences[first].start, sentences[last - 1].end)


def chunks_of(document: Document, passage: Span) -> list[Span]:
    """A passage in even parts that can be quoted whole. Rows get half the room, since models see their headers too."""
    room = CHUNK_CHARACTERS // (2 if document.table_at(passage.start) else 1)
    if passage.end - passage.start <= room:
        return [passage]
    units = units_of(document, passage)
    even = (passage.end - passage.start) / math.ceil(1.1 * (passage.end - passage.start) / room)
    chunks = units[:1]
    for unit in units[1:]:
        last = chunks[-1]
        fits = unit.end - last.start <= room and ((unit.start + unit.end) / 2 - last.start <= even or unit is units[-1])
        chunks[-1:] = [Span(last.start, unit.end)] if fits else [last, unit]
    return chunks


def units_of(document: Document, span: Span) -> list[Span]:
    """Its sentences, or in a table its rows."""
    if table := document.table_at(span.start):
        rows = map(table.row_span, range(table.row_at(span.start), table.row_at(span.end) + 1))
        return [Span(max(row.start, span.start), min(row.end, span.end)) for row in rows]
    return document.sentences(span)


def _table_labels(table: Table, span: Span) -> Iterator[Span]:
    first = table.row_at(span.start)
    yield from filter(None, [table.grid.caption])
    yield from map(table.row_span, range(min(first, table.header_rows or table.runs_down)))
    if table.grid.sections or table.header_columns > 1:
        inherited = (*table.section_headers(first), *table.row_headers(first))
        yield from (cell.span for cell in inherited if cell.row < first)
