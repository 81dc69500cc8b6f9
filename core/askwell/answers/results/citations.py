"""Evidence: an answer's place in its document, with the sentence around it."""

from askwell.answers.model import Evidence
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Sentence
from askwell.documents.model import Document
from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences
from askwell.spans import Span

LONGEST_JOINED = 600
_GOES_ON = ("this ", "these ", "that ", "it ", "they ", "because ", "as a result", "therefore", "thus")


def cite(query: Query, sentence: Sentence, span: Span | None = None, explains: bool = False) -> Evidence:
    """`span` is in the sentence as it was rendered. With none, the whole sentence is cited."""
    document, quoted = sentence.excerpt.document, _explaining(sentence) if explains else sentence.quotation
    source = (span and sentence.excerpt.rendering.source(span)) or sentence.quotation
    # A header, or the name of a mail's writer, stands apart from the words that it answers for.
    both = Span(min(source.start, quoted.start), max(source.end, quoted.end))
    is_near = both == quoted or both.end - both.start <= LONGEST_JOINED
    return _evidence(query, document, source, both if is_near else sentences_around(document.text, source))


def evidence_at(query: Query, document: Document, span: Span) -> Evidence:
    """For a span whose sentence no search has split out."""
    return _evidence(query, document, span, sentences_around(document.text, span))


def sentences_around(text: str, span: Span) -> Span:
    """Or the whole row, in a table."""
    first, last = max(span.start - LONGEST_SENTENCE, 0), span.end + LONGEST_SENTENCE
    before, after = text[first : span.start].rpartition("\n")[2], text[span.end : last].partition("\n")[0]
    if "\t" in before.lstrip() or "\t" in after or before.endswith("\t\t"):
        return Span(span.start - len(before.lstrip()), span.end + len(after.rstrip()))
    around = (one.shifted(first) for one in split_sentences(text[first:last]))
    holders = [span, *(one for one in around if one.overlaps(span))]
    return Span(min(one.start for one in holders), max(one.end for one in holders))


def _evidence(query: Query, document: Document, span: Span, quoted: Span) -> Evidence:
    quotation = quoted.of(document.text)
    matches = tuple(match.shifted(quoted.start) for match in query.constants_in(quotation))
    source = document.title, document.path, document.page_at(span.start), document.date
    table = document.table_at(span.start)
    cell = table.cell_at(span.start) if table else None
    headers = tuple(one.text for one in table.headers(cell)) if table and cell and cell.span.contains(span) else ()
    return Evidence(document.name, span.start, span.end, *source, quotation, quoted.start, matches, headers)


def _explaining(sentence: Sentence) -> Span:
    """The sentence, with the one that it leans on or the one that carries it on."""
    excerpt = sentence.excerpt
    for second in (sentence.number, sentence.number + 1):
        if 0 < second < len(excerpt.sentences) and excerpt.sentences[second].of(excerpt.text).lower().startswith(
            _GOES_ON
        ):
            return Span(excerpt.rendering.quotations[second - 1].start, excerpt.rendering.quotations[second].end)
    return sentence.quotation
