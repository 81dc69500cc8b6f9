"""Candidate answers: the entities, noun phrases, numbers and dates of a sentence, and any span a reader picks."""

from dataclasses import dataclass, field
from functools import cached_property

from askwell.answers import features as F
from askwell.answers.features import Feature, Features
from askwell.answers.retrieval.sentences import Sentence
from askwell.documents.tables.table import Table
from askwell.language.parse.tree import Tree
from askwell.spans import Span

LONGEST_PHRASE = 14
_EDGE_TAGS = frozenset({"DT", "POS", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "CC", "HYPH"})


class SentenceTree(Tree):
    """A parsed sentence, with the phrases in it that could be answers."""

    def head_of(self, places: range) -> int:
        """The token that the rest of a phrase hangs from."""
        tops = [place for place in places if self.heads[place] not in places or self.heads[place] == place]
        return next((top for top in tops if self.tags[top].startswith(("NN", "CD", "VB"))), tops[0])

    def trimmed(self, places: range) -> range:
        """Without the articles and punctuation at its ends."""
        first, last, tags = places.start, places.stop, self.tags
        while first < last and tags[first] in _EDGE_TAGS:
            first += 1
        while first < last and tags[last - 1] in _EDGE_TAGS:
            last -= 1
        return range(first, last)

    @cached_property
    def phrases(self) -> dict[range, Feature]:
        """Each stretch that could be an answer, and what makes it one."""
        found: dict[range, Feature] = {}
        tags, (_, lasts) = self.tags, self.parse.subtrees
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
    tokens: SentenceTree
    span: Span
    places: range
    head: int
    features: Features = field(default_factory=dict)

    @classmethod
    def at(cls, sentence: Sentence, tokens: SentenceTree, span: Span) -> "Candidate":
        places = tokens.places(span)
        return cls(sentence, tokens, span, places, tokens.head_of(places))

    @property
    def text(self) -> str:
        return self.span.of(self.sentence.excerpt.text)

    @property
    def is_name(self) -> bool:
        return self.tokens.tags[self.head].startswith("NNP")

    @property
    def source(self) -> Span | None:
        """Where its document has it."""
        return self.sentence.excerpt.rendering.source(self.span)

    @property
    def table(self) -> Table | None:
        return self.sentence.excerpt.document.table_at(place.start) if (place := self.source) else None

    @property
    def is_ruled_out(self) -> bool:
        return any(objection in self.features for objection in F.OBJECTIONS.features)

    @property
    def all_features(self) -> Features:
        return self.sentence.features | self.features
