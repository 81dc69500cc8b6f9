"""A question as the models see it: spaCy's tokens and the encoder's vectors."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from askwell.errors import AskwellError
from askwell.language.models.neural import Embedding, encoder
from askwell.language.parse.dependencies import Dependencies
from askwell.language.parse.pipeline import nlp
from askwell.questions.analysis import Token, dependencies_of
from askwell.questions.syntax.asking import asked_places
from askwell.questions.syntax.head_word import QuestionOutline, outline
from askwell.questions.syntax.normalization import normal_forms
from askwell.spans import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token as Word

MAX_CHARACTERS = 1000
_CLOSING_MARKS = "?.!？"


@dataclass(frozen=True, eq=False)
class Parsed:
    text: str
    tokens: tuple[Token, ...]
    """Without the closing marks, so that no model can depend on whether they were typed."""
    vector: np.ndarray
    token_vectors: np.ndarray
    """A unit vector for each token, in its context."""

    @classmethod
    def of(cls, text: str, tokens: tuple[Token, ...], embedding: Embedding | None = None) -> "Parsed":
        tokens = _unclosed(tokens)
        vector, pieces, offsets = embedding or encoder().embed_tokens(_encoded_text(tokens))
        ends = np.cumsum(list(map(len, spaced_forms(tokens))))
        owners = np.searchsorted(ends, offsets.reshape(-1, 2)[:, 0], side="right")
        return cls(text, tokens, vector, unit((owners == np.arange(len(tokens))[:, None]).astype(np.float32) @ pieces))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.form.lower() for token in self.tokens)

    @cached_property
    def tree(self) -> Dependencies:
        return dependencies_of(self.tokens)

    @cached_property
    def outline(self) -> QuestionOutline:
        return outline(self.tokens, self.words)


def _unclosed(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    count = 1 + max((place for place, token in enumerate(tokens) if token.text.strip(_CLOSING_MARKS)), default=0)
    return tuple(one if one.head < count else replace(one, head=place) for place, one in enumerate(tokens[:count]))


def _encoded_text(tokens: tuple[Token, ...]) -> str:
    return "".join(spaced_forms(_unclosed(tokens))) + "?"


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def spaced_forms(tokens: Sequence[Token]) -> list[str]:
    """Joined, these give the question as the models read it."""
    gaps = [" " * (before.span.end < after.span.start) for before, after in pairwise(tokens)]
    return [gap + token.form for gap, token in zip(["", *gaps], tokens, strict=True)]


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
    typed = _typed(text)
    return _tokens(typed, nlp()(_normalized(typed)))


@lru_cache(256)
def parse(question: str) -> Parsed:
    """The encoder needs only the words, so it runs while spaCy parses them."""
    typed = _typed(question)
    embedding = encoder().start_embedding(_encoded_text(_tokens(typed, _normalized(typed))))
    return Parsed.of(question, tokenize(question), embedding.result())


def asked_span(question: Parsed) -> Span:
    """The part that asks, with its closing mark."""
    tokens, end = question.tokens, len(question.text)
    places = asked_places(tokens, marked="?" in question.text[tokens[-1].span.end :])
    start = tokens[places[0]].span.start if places.start else 0
    return Span(start, tokens[places[-1]].span.end if places.stop < len(tokens) else end)


def asking_part(question: Parsed) -> Parsed:
    """The part that asks, parsed as if it stood alone. Its spans still point into the whole question."""
    start = (span := asked_span(question)).start
    if span.end - start == len(question.text):
        return question
    part = parse(question.text[start : span.end])
    tokens = (replace(token, span=Span(token.span.start + start, token.span.end + start)) for token in part.tokens)
    return replace(part, text=question.text, tokens=tuple(tokens))


def parse_all(questions: Sequence[str]) -> Iterator[Parsed]:
    """As `parse`, and about twice as fast for many."""
    typed = list(map(_typed, questions))
    for question, words, doc in zip(questions, typed, nlp().pipe(map(_normalized, typed), batch_size=64), strict=True):
        yield Parsed.of(question, _tokens(words, doc))


def _typed(text: str) -> list["Word"]:
    return [word for word in nlp().tokenizer(check(text)) if not word.is_space]


def _normalized(typed: Sequence["Word"]) -> "Doc":
    """With a question mark after a last word, since the parser learned from sentences that were closed."""
    from spacy.tokens import Doc

    forms = normal_forms([word.text for word in typed])
    spaces = [before.idx + len(before) < after.idx for before, after in pairwise(typed)]
    closing = ["?"] if forms[-1][-1].isalnum() else []
    doc = Doc(nlp().vocab, [*forms, *closing], [*spaces, *[False] * (1 + len(closing))])
    for word, token in zip(typed, doc, strict=False):
        if word.norm != word.lower:  # The tokenizer knows that the "wo" of "won't" is "will".
            token.norm_ = word.norm_
    return doc


def _tokens(typed: Sequence["Word"], doc: "Doc") -> tuple[Token, ...]:
    return tuple(
        Token(
            Span(word.idx, word.idx + len(word)),
            text=sys.intern(word.text),
            form=sys.intern(token.text),
            lemma=sys.intern(token.lemma_.lower()),
            tag=sys.intern(token.tag_),
            dependency=sys.intern(token.dep_),
            head=token.head.i if token.head.i < len(typed) else token.i,
            entity=sys.intern(token.ent_type_),
        )
        for word, token in zip(typed, doc, strict=False)
    )
