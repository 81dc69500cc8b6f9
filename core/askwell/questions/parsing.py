"""A question as the models see it: spaCy's tokens and the encoder's vectors."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from askwell.errors import AskwellError
from askwell.language.neural import encoder
from askwell.language.pipeline import nlp
from askwell.questions.analysis import Token
from askwell.questions.rules import Outline, outline
from askwell.spans import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_CHARACTERS = 1000


@dataclass(frozen=True, eq=False)
class Parsed:
    text: str
    tokens: tuple[Token, ...]
    vector: np.ndarray
    token_vectors: np.ndarray
    """A unit vector for each token, in its context."""

    @classmethod
    def of(cls, text: str, tokens: tuple[Token, ...]) -> "Parsed":
        vector, pieces, offsets = encoder().embed_tokens(text)
        bounds = np.array([(token.span.start, token.span.end) for token in tokens])
        offsets = offsets.reshape(-1, 2)
        sums = ((offsets[:, 0] < bounds[:, 1:]) & (offsets[:, 1] > bounds[:, :1])).astype(np.float32) @ pieces
        return cls(text, tokens, vector, unit(sums))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text.lower().replace("’", "'") for token in self.tokens)

    @cached_property
    def outline(self) -> Outline:
        return outline(self.tokens, self.words)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def span_of(tokens: Sequence[Token], places: range) -> Span:
    return Span(tokens[places[0]].span.start, tokens[places[-1]].span.end)


def places_of(tokens: Sequence[Token], span: Span | None) -> range:
    """The tokens that a span touches; empty if it touches none."""
    touched = [place for place, token in enumerate(tokens) if span and token.span.overlaps(span)]
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def check(question: str) -> str:
    if not question.strip():
        raise AskwellError("The question is empty.")
    if len(question) > MAX_CHARACTERS:
        raise AskwellError(f"The question has {len(question):,} characters; the most is {MAX_CHARACTERS:,}.")
    try:
        question.encode()
    except UnicodeEncodeError as error:
        raise AskwellError(f"The question is not valid Unicode at character {error.start + 1}.") from error
    return question


@lru_cache(1024)
def tokenize(text: str) -> tuple[Token, ...]:
    return _tokens(nlp()(check(text)))


@lru_cache(256)
def parse(question: str) -> Parsed:
    return Parsed.of(question, tokenize(question))


def parse_all(questions: Sequence[str]) -> Iterator[Parsed]:
    """As `parse`, and about twice as fast for many."""
    for doc in nlp().pipe(map(check, questions), batch_size=64):
        yield Parsed.of(doc.text, _tokens(doc))


def _tokens(doc: "Doc") -> tuple[Token, ...]:
    kept = [token for token in doc if not token.is_space]
    places = {token.i: place for place, token in enumerate(kept)}
    return tuple(
        Token(
            Span(token.idx, token.idx + len(token)),
            *map(sys.intern, (token.text, token.lemma_.lower(), token.tag_, token.dep_)),
            head=places.get(token.head.i, place),
            entity=sys.intern(token.ent_type_),
        )
        for place, token in enumerate(kept)
    )
