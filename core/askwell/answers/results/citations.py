"""Evidence: an answer's place in its document, with the sentence around it."""

from askwell.answers.model import Evidence
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Sentence
from askwell.documents.model import Document
from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences
from askwell.spans import Span

_GOES_ON = ("this ", "these ", "that ", "it ", "they ", "because ", "as a result", "therefore", "thus")


def cite(query: Query, sentence: Sentence, span: Span, explains: bool = False) -> Evidence:
    quoted = _explaining(sentence) if explains else sentence.span
    return _evidence(query, sentence.excerpt.document, span, quoted)


def evidence_at(query: Query, document: Document, span: Span) -> Evidence:
    """For a span whose sentence no search has split out."""
    return _evidence(query, document, span, sentences_around(document.text, span))


def sentences_around(text: str, span: Span) -> Span:
    first = max(span.start - LONGEST_SENTENCE, 0)
    around = (one.shifted(first) for one in split_sentences(text[first : span.end + LONGEST_SENTENCE]))
    holders = [span, *(one for one in around if one.overlaps(span))]
    return Span(min(one.start for one in holders), max(one.end for one in holders))


def _evidence(query: Query, document: Document, span: Span, quoted: Span) -> Evidence:
    quotation = quoted.of(document.text)
    matches = tuple(match.shifted(quoted.start) for match in query.constants_in(quotation))
    source = document.title, document.path, document.page_at(span.start), document.date
    return Evidence(document.name, span.start, span.end, *source, quotation, quoted.start, matches)


def _explaining(sentence: Sentence) -> Span:
    """The sentence, with the one that it leans on or the one that carries it on."""
    spans, text = sentence.excerpt.sentences, sentence.excerpt.document.text
    for second in (sentence.number, sentence.number + 1):
        if 0 < second < len(spans) and spans[second].of(text).lower().startswith(_GOES_ON):
            return Span(spans[second - 1].start, spans[second].end)
    return sentence.span
