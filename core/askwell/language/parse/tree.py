"""A parse beside its text, as plain lists that rules can walk quickly."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from askwell.language.parse.dependencies import Dependencies
from askwell.language.parse.parses import Labelled, Parse
from askwell.language.text.sentences import split_sentences
from askwell.language.wordnet import part_of_speech, wordnet
from askwell.spans import Span

BE = frozenset(["is", "are", "was", "were", "be", "been", "being", "became", "become", "becomes", "remains"])
NEGATIONS = frozenset(["not", "n't", "n’t", "never", "no", "neither", "nor", "without", "cannot"])
ARTIFACT, ATTRIBUTE, GROUP, LOCATION, NATURAL_OBJECT, PERSON = 6, 7, 14, 15, 17, 18
"""Some of WordNet's broad classes of nouns."""
SUBJECTS = ("nsubj", "nsubjpass")


class Tree(Dependencies):
    """`text` is the one that the parse's offsets are in. The parse may be of only a sentence of it."""

    def __init__(self, text: str, parse: Parse) -> None:
        super().__init__(parse.heads.tolist(), parse.dependencies)
        self.text, self.parse, self.tags = text, parse, parse.tags
        self.starts: list[int] = parse.starts.tolist()
        self.ends: list[int] = parse.ends.tolist()
        self.words = [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def lower(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def sentences(self) -> Sequence[Span]:
        return split_sentences(self.text)

    @cached_property
    def sentence_of(self) -> list[int]:
        openings = [sentence.start for sentence in self.sentences]
        return (np.searchsorted(openings, self.parse.starts, "right") - 1).tolist()

    @cached_property
    def entities(self) -> list[Labelled]:
        return list(self.parse.entity_tokens())

    @cached_property
    def entity_at(self) -> list[str]:
        """Each token's entity label, or an empty text."""
        labels = [""] * len(self)
        for label, first, last in self.entities:
            labels[first:last] = [label] * (last - first)
        return labels

    @classmethod
    def of_part(cls, text: str, parse: Parse, offset: int) -> "Tree":
        """For a stretch of a document that starts at `offset`, with a parse whose offsets are the document's."""
        rows = parse.rows.copy()
        rows[:, :2] -= offset
        return cls(text, Parse(rows))

    def places(self, span: Span) -> range:
        """The tokens that a span touches."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    def span(self, first: int, last: int) -> Span:
        """The characters of the tokens from `first` up to, but without, `last`."""
        return Span(self.starts[first], self.ends[last - 1])

    def phrase(self, first: int, last: int) -> str:
        return " ".join(self.span(first, last).of(self.text).split())

    def subjects(self, verb: int) -> list[int]:
        """Also where it is borrowed: from the verb before an "and", or from the noun before a "which"."""
        own = self.children(verb, *SUBJECTS)
        while not own and self.roles[verb] == "conj" and self.heads[verb] != verb:
            verb = self.heads[verb]
            own = self.children(verb, *SUBJECTS)
        if self.roles[verb] in ("relcl", "acl") and all(self.tags[token] in ("WDT", "WP") for token in own):
            return [self.heads[verb]]
        return [member for subject in own for member in self.conjuncts(subject)]

    def is_denied(self, token: int) -> bool:
        return any(self.lower[child] in NEGATIONS for child in self.children(token, "neg", "det", "preconj"))

    def lemma(self, token: int) -> str:
        return lemma_of(self.lower[token], self.tags[token])


@lru_cache(1 << 16)
def lemma_of(word: str, tag: str) -> str:
    """The dictionary form of a word in lower case."""
    if tag not in ("NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS"):
        return word
    others = [form for form in wordnet().lemmas(word, part_of_speech(tag)) if form != word]
    return max(others, key=lambda form: wordnet().count(form, part_of_speech(tag)), default=word)


@lru_cache(1 << 16)
def categories(noun: str) -> tuple[int, ...]:
    """WordNet's broad class for each of a noun's commonest senses."""
    return tuple(map(wordnet().category, wordnet().senses(noun)[:4]))
