"""The members of a list that is asked for: the bullets under a lead-in, a table's column, or a sentence's conjuncts."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from askwell.answers import features as F
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked
from askwell.answers.ranking.merging import value_of
from askwell.answers.retrieval.candidates import Candidate
from askwell.answers.retrieval.sentences import label_stems
from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.language.text.words import normal, stem
from askwell.spans import Span

MOST_MEMBERS = 100
_RIVAL_MARGIN = 3.0
_MARKER = re.compile(r"(?:[^\w\s$€£(\[\"“]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)](?=\s))\s*")


def members(query: Query, ranked: Sequence[Ranked]) -> Iterator[tuple[Ranked, Span]]:
    """Each with the answer that it came by, and its place in that answer's document."""
    best = ranked[0].merged.best
    document, place, table = best.sentence.excerpt.document, best.source, best.table
    gathered = cells_like(query, table, place) if table and place else _items(query, document, best.sentence.quotation)
    found = [(ranked[0], span) for span in gathered[:MOST_MEMBERS]] if len(gathered) > 1 else _in_sentences(ranked)
    seen = set()
    for answer, span in found:
        if (value := value_of(span.of(answer.merged.best.sentence.excerpt.document.text))) not in seen:
            seen.add(value)
            yield answer, span


def _items(query: Query, document: Document, sentence: Span) -> list[Span]:
    """Of the innermost list that a sentence is in or leads into, if its lead-in or heading speaks to the question."""
    for block in reversed(document.blocks_over(sentence)):
        above = [*document.headings_over(block.span.start)[-1:], *filter(None, [block.lead])]
        if block.kind == "list" and any(_speaks_to(query, label.of(document.text)) for label in above):
            items = document.items_of(block)
            if items and items[0].lead:  # A list of definitions is asked for its terms.
                return [item.lead for item in items if item.lead]
            outer = [item.span for item in items if item.level == min(one.level for one in items)]
            marks = [_MARKER.match(document.text, span.start) for span in outer]
            return [Span(mark.end(), span.end) if mark else span for mark, span in zip(marks, outer, strict=True)]
    return []


def _speaks_to(query: Query, text: str) -> bool:
    stems = label_stems(text)
    return bool(query.terms_in(stems) or query.terms_in(stems, synonyms=True))


def cells_like(query: Query, table: Table, place: Span) -> list[Span]:
    """The answer's column, in the rows that agree with its own wherever that has words of the question."""
    cell = table.cell_at(place.start)
    if cell.row < table.header_rows:
        for column in range(table.width):  # "Which workshops are there?" asks for what stands under "Workshop".
            if any(label_stems(one.text)[-1:] == [query.informer_stem] for one in table.column_headers(column)[-1:]):
                rows = (row for row in range(table.header_rows, len(table)) if table.kind(row) == "data")
                return [one.span for row in islice(rows, MOST_MEMBERS) if (one := table.cells(row)[column]).text]
        return [one.span for one in dict.fromkeys(table.cells(cell.row)[table.header_columns :]) if one.text]

    def asked_in(row: int) -> set[tuple[int, int]]:
        others = (
            one
            for one in (*table.section_headers(row), *table.cells(row))
            if one.row != row or one.column != cell.column
        )
        return {(one.column, term) for one in others for term in query.terms_in(label_stems(one.text))}

    wanted, found = asked_in(cell.row), list[Span]()
    headers = (header.text for column in range(table.width) for header in table.column_headers(column))
    covered = query.terms_in(label_stems(" ".join([table.caption, *headers]))) | {term for _, term in wanted}
    if any(term.is_name and number not in covered for number, term in enumerate(query.terms)):
        return []  # It has a condition that no cell's words meet, such as "over 50".
    for row in _rows_with(table, [query.terms[term].word for _, term in wanted]):
        if len(found) < MOST_MEMBERS and table.kind(row) == "data" and wanted <= asked_in(row):
            found += [one.span for one in [table.cells(row)[cell.column]] if one.text]
    return found


def _rows_with(table: Table, words: Sequence[str]) -> Iterator[int]:
    """A quick look, which spares a long table the stemming of every cell."""
    roots = [] if table.grid.sections or table.grid.merges else [stem(word)[:-1] for word in words if word.isascii()]
    rows = range(table.header_rows, len(table))
    return (row for row in rows if all(root in line for line in [normal(" ".join(table.row(row)))] for root in roots))


def _in_sentences(ranked: Sequence[Ranked]) -> list[tuple[Ranked, Span]]:
    """The parts of the first answer, and of every other that its own sentence gives about as plainly."""
    parts = ((one, span) for one in (ranked[0], *rivals(ranked)) for span in _conjuncts(one.merged.best))
    return [(one, place) for one, span in parts if (place := one.merged.best.sentence.excerpt.rendering.source(span))]


def rivals(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Answers from other sentences that cover the question as well as the first one's does, and convince the reader."""
    first, found = ranked[0], []
    sentences = {first.merged.best.sentence}
    for other in ranked[1:]:
        features = other.features
        covers = features[F.OVERLAP_WITH_TITLE] >= first.features[F.OVERLAP_WITH_TITLE] - 0.1
        fits = features[F.TYPE_FITS] >= min(first.features[F.TYPE_FITS], 0.5)
        is_close = features.get(F.RERANKER_SCORE, 0) >= first.features.get(F.RERANKER_SCORE, 0) - _RIVAL_MARGIN
        if F.READER.read in first.features:
            convinces = features.get(F.READER.span_share, 0) > 0.3 and features[F.READER.over_no_answer] > 2
        else:
            convinces = other.merged.probability > first.merged.probability / 3
        if covers and fits and is_close and convinces and other.merged.best.sentence not in sentences:
            sentences.add(other.merged.best.sentence)
            found.append(other)
    return found


def _conjuncts(candidate: Candidate) -> list[Span]:
    """ "Mars, Venus and Earth" in three parts. A name such as "Trinidad and Tobago" stays whole."""
    tokens, places = candidate.tokens, candidate.places
    inside_names = {place for _, first, last in tokens.entities for place in range(first + 1, last - 1)}
    cuts = [place for place in places if tokens.words[place] in (",", ";", "and", "or") and place not in inside_names]
    if len(cuts) == 1 and tokens.words[cuts[0]] == ",":
        cuts = []
    bounds = zip([places.start, *(cut + 1 for cut in cuts)], [*cuts, places.stop], strict=True)
    parts = [part for first, last in bounds if (part := tokens.trimmed(range(first, last)))]
    return [tokens.span(part.start, part.stop) for part in parts] if cuts else [candidate.span]
