"""A parse beside its text, as plain lists that rules can walk quickly."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from askwell.language.parse.parses import Parse
from askwell.language.text.sentences import split_sentences
from askwell.language.wordnet import part_of_speech, wordnet
from askwell.spans import Span

BE = frozenset(["is", "are", "was", "were", "be", "been", "being", "became", "become", "becomes", "remains"])
NEGATIONS = frozenset(["not", "n't", "n’t", "never", "no", "neither", "nor", "without", "cannot"])
ARTIFACT, ATTRIBUTE, GROUP, LOCATION, NATURAL_OBJECT, PERSON = 6, 7, 14, 15, 17, 18
"""Some of WordNet's broad classes of nouns."""
SUBJECTS = ("nsubj", "nsubjpass")


class Tree:
    def __init__(self, text: str, parse: Parse) -> None:
        self.text, self.parse = text, parse
        self.starts: list[int] = parse.starts.tolist()
        self.ends: list[int] = parse.ends.tolist()
        self.heads: list[int] = parse.heads.tolist()
        self.tags, self.roles = parse.tags, parse.dependencies
        self.words = [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
        self.lower = [word.lower() for word in self.words]
        self.sentences = split_sentences(text)
        openings = [sentence.start for sentence in self.sentences]
        self.sentence_of: list[int] = (np.searchsorted(openings, parse.starts, "right") - 1).tolist()
        self._children: list[list[int]] = [[] for _ in self.words]
        for token, head in enumerate(self.heads):
            if token != head:
                self._children[head].append(token)

    @classmethod
    def of_part(cls, text: str, parse: Parse, offset: int) -> "Tree":
        """For a stretch of a document that starts at `offset`, with a parse whose offsets are the document's."""
        rows = parse.rows.copy()
        rows[:, :2] -= offset
        return cls(text, Parse(rows))

    def __len__(self) -> int:
        return len(self.words)

    def span(self, first: int, last: int) -> Span:
        """The characters of the tokens from `first` up to, but without, `last`."""
        return Span(self.starts[first], self.ends[last - 1])

    def phrase(self, first: int, last: int) -> str:
        return " ".join(self.span(first, last).of(self.text).split())

    def children(self, token: int, *roles: str) -> list[int]:
        found = self._children[token]
        return [child for child in found if self.roles[child] in roles] if roles else found

    def top(self, first: int, last: int) -> int:
        """The token that governs a run of tokens."""
        outward = (token for token in reversed(range(first, last)) if not first <= self.heads[token] < last)
        roots = (token for token in range(first, last) if self.heads[token] == token)
        return next(roots, next((token for token in outward if self.roles[token] != "punct"), last - 1))

    def upward(self, token: int) -> list[int]:
        """A token and all above it."""
        line = [token]
        while self.heads[line[-1]] != line[-1]:
            line.append(self.heads[line[-1]])
        return line

    def conjuncts(self, token: int) -> Iterator[int]:
        """A token and those listed after it: "A, B and C"."""
        listed = [token]
        for member in listed:
            yield member
            listed += self.children(member, "conj")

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
