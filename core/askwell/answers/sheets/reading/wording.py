"""Where a document has the words of a column's question, of its name, and of the field that it asks for."""

import math
from bisect import bisect_left
from functools import cache, cached_property
from heapq import nlargest
from typing import NamedTuple

from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import ColumnQuestion, kind_wanted
from askwell.answers.sheets.reading.thesaurus import Phrase, cues_by_first_word, fields_labelled, label_words
from askwell.spans import Span

SYNONYM = 0.5
OPENING = 600
"""The characters at the top of a document, and at its end."""
MATCHES_TRIED = 200
_PREPOSITIONS = frozenset({"of", "in", "to", "by", "with", "under", "from", "for", "on", "into"})
_VERBS = frozenset({"is", "shall", "will", "was"})


class _Term(NamedTuple):
    share: float
    matches: list[int]
    synonyms: list[int]


class CueGaps(NamedTuple):
    """How many words of its sentence part a value from a cue of the column's field, and from one of a rival field."""

    own: float = math.inf
    rival: float = math.inf


class Wording:
    """Places are the numbers of words."""

    def __init__(self, question: ColumnQuestion, layout: Layout) -> None:
        self._question, self._layout, self._stems = question, layout, layout.stems
        self._name = label_words(question.name)
        self.cue_gaps = cache(self._cue_gaps)

    @cached_property
    def _terms(self) -> list[_Term]:
        """A word weighs less the more this document uses it, as "agreement" in an agreement."""
        query, places, found = self._question.query, self._layout.places, []
        for number, emphasis in enumerate(query.emphasis):
            own, alike = (
                sorted(at for word, term in table.items() if term == number for at in places.get(word, ()))
                for table in (query.term_of, query.synonym_of)
            )
            found.append(_Term(emphasis / math.log(len(own) + 4), own, alike))
        total = sum(term.share for term in found)
        return [term._replace(share=term.share / total) for term in found]

    def share(self, first: int, last: int) -> float:
        """How much of the question stands in some words."""

        def has(places: list[int]) -> bool:
            return (at := bisect_left(places, first)) < len(places) and places[at] < last

        return sum(term.share * (has(term.matches) or SYNONYM * has(term.synonyms)) for term in self._terms)

    def name_share(self, first: int, last: int) -> float:
        return len(self._name.intersection(self._stems[max(first, 0) : last])) / max(len(self._name), 1)

    def promise(self, span: Span) -> float:
        """A quick guess at whether a value is worth showing to the models."""
        (first, last), label = self._layout.words_of(span), self._layout.label(span)
        near = self.share(first - 8, last + 4) + self.share(first - 30, last + 12) + self.name_share(first - 30, last)
        is_named = self._question.field in fields_labelled(label) or bool(label_words(label) & self._name)
        is_cued = self.cue_gaps(span).own < 25
        return near + 0.5 * (span.start < OPENING) + 2 * is_named + is_cued + self.has_itself_as_subject(span)

    def thickest(self, count: int) -> list[Span]:
        """The words around which most of the question stands."""
        places, (starts, ends), field = self._layout.places, self._layout.bounds, self._question.field
        lists = [*(term.matches for term in self._terms), *(term.synonyms for term in self._terms)]
        lists += [places.get(word, []) for word in self._name]
        cues = field.cues if field else ()
        cued = {at for cue in cues for at in places.get(cue[0], [])[:MATCHES_TRIED] if self._has(cue, at)}

        def thickness(at: int) -> float:
            terms = self.share(at, at + 12) + self.share(at - 15, at + 25)
            return terms + 0.5 * (at in cued) + 0.3 * self.name_share(at - 3, at + 12)

        matches = sorted(cued.union(*(one[:MATCHES_TRIED] for one in lists)))
        return [Span(starts[at], ends[at]) for at in nlargest(count, matches, key=thickness)]

    def has_itself_as_subject(self, span: Span, within: int = 40) -> bool:
        """Whether a value's clause is about the document, as in "This lease shall last ...", not one that it cites."""
        first, begin = self._layout.words_of(span)[0], self._layout.sentence_words(span)[0]
        near = self._itself[bisect_left(self._itself, max(begin, first - within)) : bisect_left(self._itself, first)]
        return any(at - begin < 2 or self._is_subject(at) for at in near)

    def follows_a_namesake(self, span: Span) -> bool:
        """Whether it is said of another thing of the kind asked about, as in "the Merger Agreement dated ..."."""
        first, asked = self._layout.words_of(span)[0], self._question.query.term_of.keys() - self._name
        nouns = {self._stems[at + 1] for at in self._itself} & asked
        named = [at for at in range(max(first - 9, 0), first) if self._stems[at] in nouns]
        return bool(named) and not any(named[-1] - 6 <= at < first for at in self._itself)

    @cached_property
    def _itself(self) -> list[int]:
        """Where it speaks of itself in the question's words: the "this" of "this tenancy agreement"."""
        asked, places, (starts, _) = self._question.query.term_of.keys(), self._layout.places, self._layout.bounds
        own = [at for at in places.get("this", ()) if not asked.isdisjoint(self._stems[at + 1 : at + 6])]
        defined = (at for word in asked - self._name for at in places.get(word, ())[:5] if at)
        return sorted(own + [at - 1 for at in defined if self._layout.text[starts[at] - 1] in '"“'])

    def _is_subject(self, at: int) -> bool:
        is_governed = at and self._stems[at - 1] in _PREPOSITIONS and not self.name_share(at - 2, at - 1)
        return not is_governed and not _VERBS.isdisjoint(self._stems[at + 2 : at + 14])

    def _has(self, phrase: Phrase, at: int) -> bool:
        return tuple(self._stems[at : at + len(phrase)]) == phrase

    def _cue_gaps(self, span: Span) -> CueGaps:
        if not (wanted := self._question.field):
            return CueGaps()
        (first, last), (begin, end) = self._layout.words_of(span), self._layout.sentence_words(span)
        own = rival = math.inf
        for at in (*range(max(first - 40, begin), first), *range(last, min(last + 12, end))):
            for cue, field in cues_by_first_word().get(self._stems[at], ()):
                if self._has(cue, at):
                    gap = max(first - at - len(cue), 0) if at < first else 2 * (at - last) + 1
                    if field is wanted:
                        own = min(own, gap)
                    elif cue not in wanted.cues and kind_wanted(field.answer_type) == kind_wanted(wanted.answer_type):
                        rival = min(rival, gap)
        return CueGaps(own, rival)
