"""Primary search: the passages that may hold the answer, cut into sentences and scored by their words."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.documents.known_as import aliases, file_name, in_words, subjects
from askwell.documents.model import Document
from askwell.documents.structure.renderings import Rendering, render
from askwell.language.text.dates import YEAR
from askwell.language.text.words import normal_words, stem
from askwell.search.index.index import Index
from askwell.spans import Span

LONGEST_CONTEXT = 200


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A passage, as far as it is the same for every question."""

    id: int
    document: Document
    span: Span
    rendering: Rendering
    """All spans of sentences and candidates are in its text."""
    stems: list[list[str]]
    context: str
    """The title, date and headings that it stands under."""
    names: tuple[str, ...] = ()
    """What else its document is known by."""

    @property
    def text(self) -> str:
        return self.rendering.text

    @property
    def sentences(self) -> list[Span]:
        return self.rendering.sentences

    def names_in(self, query: Query) -> dict[str, set[int]]:
        """Those of its `names` that have terms of the question which its context lacks, with those terms."""
        found, known = {}, query.terms_in(label_stems(self.context))
        for name in self.names:
            if terms := query.terms_in(label_stems(name)) - known:
                found[name] = terms
                known |= terms
        return found


@dataclass(eq=False)
class Sentence:
    excerpt: Excerpt
    number: int
    features: Features
    referents: tuple[str, ...] = ()
    """The names in the question that its pronouns and descriptions stand for, and those of its document."""
    is_near: bool = True
    """Whether it or a neighbour has a word of the question, or it opens its passage."""
    copies: list["Sentence"] = field(default_factory=list)
    """The same words elsewhere: more places to cite, but no more evidence."""

    @property
    def span(self) -> Span:
        return self.excerpt.sentences[self.number]

    @property
    def text(self) -> str:
        return self.span.of(self.excerpt.text)

    @property
    def quotation(self) -> Span:
        """In the document."""
        return self.excerpt.rendering.quotations[self.number]

    @property
    def context(self) -> str:
        return ", ".join(filter(None, [self.excerpt.context, *self.referents]))


class Excerpts:
    def __init__(self, index: Index) -> None:
        self._index, self._library = index, index.library
        self.get = lru_cache(1024)(self._read)
        self._names = lru_cache(256)(self._read_names)

    def _read(self, id: int, start: int, end: int) -> Excerpt:
        document = self._library.get(id)
        rendering = render(document, Span(start, end))
        above = [heading.of(document.text) for heading in document.headings_over(start)[-2:]]
        labels = dict.fromkeys(filter(None, [document.title, document.date, *above]))
        context = " ".join(", ".join(labels).split())[:LONGEST_CONTEXT]
        stems = [_stems(span.of(rendering.text)) for span in rendering.sentences]
        return Excerpt(id, document, Span(start, end), rendering, stems, context, self._names(id))

    def _read_names(self, id: int) -> tuple[str, ...]:
        document = self._library.get(id)
        places = [file, *self._index.catalog().folders.get(id, ())] if (file := file_name(document)) else []
        about = [span.of(document.text) for span in subjects(document)]
        return tuple(dict.fromkeys([*about, *aliases(document), *map(in_words, places), *places]))


def _stems(text: str) -> list[str]:
    return list(map(stem, normal_words(text)))


label_stems = lru_cache(1 << 12)(_stems)
"""For titles, headings and names, which recur."""


def sentences_of(query: Query, excerpt: Excerpt, search: Features, referents: list[tuple[Span, str]]) -> list[Sentence]:
    """`search` is what the search made of the passage, and `referents` are the names that its words stand for."""
    terms_in = query.terms_in

    def share(terms: Collection[int]) -> float:
        return sum(map(query.shares.__getitem__, terms))

    context, found = terms_in(label_stems(excerpt.context)), [terms_in(stems) for stems in excerpt.stems]
    known_as = excerpt.names_in(query)
    context = context.union(*known_as.values())
    meant = [(span, name, terms) for span, name in referents if (terms := terms_in(label_stems(name)) - context)]
    anywhere = context.union(*found, *(terms for _, _, terms in meant))
    names = {number for number, term in enumerate(query.terms) if term.is_name}
    constants = {number for number, term in enumerate(query.terms) if term.is_constant}
    shared = search | {
        F.TITLE_OVERLAP: share(context),
        F.PASSAGE_OVERLAP: share(anywhere),
        F.NAMES_MISSING: len(names - anywhere) / max(len(names), 1),
    }
    sentences = []
    for number, (stems, own) in enumerate(zip(excerpt.stems, found, strict=True)):
        before = found[number - 1] if number else set()
        after = found[number + 1] if number + 1 < len(found) else set()
        named = {
            name: terms
            for span, name, terms in meant
            if excerpt.rendering.quotations[number].contains(span) and terms - own
        }
        known = own.union(context, *named.values())
        pairs = query.bigrams.intersection(pairwise(stems))
        features = shared | {
            F.SENTENCE_OVERLAP: share(own),
            F.OVERLAP_WITH_TITLE: share(known),
            F.CONSTANTS_FOUND: len(known & constants) / max(len(constants), 1),
            **F.WORDS_FOUND.of(len(own - context)),
            F.SYNONYMS_FOUND: share(terms_in(stems, synonyms=True) - own),
            F.OVERLAP_BEFORE: share(before - known),
            F.OVERLAP_AFTER: share(after - known),
            **F.SENTENCE_LENGTH.of(len(stems)),
            F.OPENS_PASSAGE: number == 0,
            **F.WORD_PAIRS.of(len(pairs)),
        }
        sentences.append(
            Sentence(excerpt, number, features, (*known_as, *named), bool(known | before | after) or not number)
        )
        if query.years:
            features |= _date_agreement(query, sentences[-1])
    return sentences


def _date_agreement(query: Query, sentence: Sentence) -> Features:
    years = set(YEAR.findall(f"{sentence.context} {sentence.text}"))
    return {F.DATES.agree: bool(years & query.years), F.DATES.differ: bool(years) and not years & query.years}
