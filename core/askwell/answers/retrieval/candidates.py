"""Candidate answers: the entities, noun phrases, numbers and dates of a sentence, and any span a reader picks."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from askwell.answers import features as F
from askwell.answers.features import Feature, Features
from askwell.answers.retrieval.sentences import Sentence
from askwell.language.parse.parses import Parse
from askwell.spans import Span

LONGEST_PHRASE = 14
_EDGE_TAGS = frozenset({"DT", "POS", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "CC", "HYPH"})


@dataclass(frozen=True, eq=False)
class Tokens:
    """A sentence's parse as plain lists, which are quicker than arrays at this size."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    heads: list[int]
    parse: Parse

    @classmethod
    def of(cls, parse: Parse, text: str) -> "Tokens":
        starts, ends = parse.starts.tolist(), parse.ends.tolist()
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        return cls(words, starts, ends, parse.heads.tolist(), parse)

    @cached_property
    def entities(self) -> list[tuple[str, int, int]]:
        return list(self.parse.entity_tokens())

    @cached_property
    def entity_at(self) -> list[str]:
        labels = [""] * len(self.words)
        for label, first, last in self.entities:
            labels[first:last] = [label] * (last - first)
        return labels

    def places(self, span: Span) -> range:
        """The tokens that a span touches."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    def span(self, places: range) -> Span:
        return Span(self.starts[places.start], self.ends[places.stop - 1])

    def head_of(self, places: range) -> int:
        """The token that the rest of a phrase hangs from."""
        tops = [place for place in places if self.heads[place] not in places or self.heads[place] == place]
        return next((top for top in tops if self.parse.tags[top].startswith(("NN", "CD", "VB"))), tops[0])

    def trimmed(self, places: range) -> range:
        """Without the articles and punctuation at its ends."""
        first, last, tags = places.start, places.stop, self.parse.tags
        while first < last and tags[first] in _EDGE_TAGS:
            first += 1
        while first < last and tags[last - 1] in _EDGE_TAGS:
            last -= 1
        return range(first, last)

    @cached_property
    def phrases(self) -> dict[range, Feature]:
        """Each stretch that could be an answer, and what makes it one."""
        found: dict[range, Feature] = {}
        tags, (_, lasts) = self.parse.tags, self.parse.subtrees
        stretches = [(F.ENTITY, first, last) for _, first, last in self.entities]
        stretches += [(F.NUMBER, place, place + 1) for place, tag in enumerate(tags) if tag == "CD"]
        for kind, first, last in self.parse.phrase_tokens():
            if kind == "np" and tags[last - 1] != "PRP":
                stretches += [(F.NOUN_PHRASE, first, last), (F.LONG_PHRASE, first, lasts[last - 1])]
        for form, first, last in stretches:
            places = self.trimmed(range(first, last))
            if 0 < len(places) <= LONGEST_PHRASE:
                found.setdefault(places, form)
        return found


@dataclass(eq=False)
class Candidate:
    """One mention of an answer. Its sentence's features count for it too."""

    sentence: Sentence
    tokens: Tokens
    span: Span
    places: range
    head: int
    features: dict[Any, float] = field(default_factory=dict)

    @classmethod
    def at(cls, sentence: Sentence, tokens: Tokens, span: Span) -> "Candidate":
        places = tokens.places(span)
        return cls(sentence, tokens, span, places, tokens.head_of(places))

    @property
    def text(self) -> str:
        return self.span.of(self.sentence.excerpt.document.text)

    @property
    def is_name(self) -> bool:
        return self.tokens.parse.tags[self.head].startswith("NNP")

    @property
    def all_features(self) -> Features:
        return self.sentence.features | self.features
