"""Tokens for the formats that have them, and text for the formats that have only tokens."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from askwell.spans import Span

_CLOSES_UP = re.compile(r"[,.?!;:%)\]}”’/-]+|['’](s|re|ve|ll|d|m)?|n['’]t", re.IGNORECASE)
_OPENS = re.compile(r"[(\[{“‘$£€#/-]")


def tokens(question: str, informer: Span | None) -> list[Span]:
    """spaCy's tokens, cut further wherever the informer span begins or ends inside one."""
    edges = (informer.start, informer.end) if informer else ()
    return [
        Span(start, end)
        for token in _tokenizer()(question)
        for last in [token.idx + len(token)]
        for start, end in pairwise([token.idx, *(edge for edge in edges if token.idx < edge < last), last])
    ]


def joined(words: Sequence[str]) -> tuple[str, list[Span]]:
    """Tokens spaced as a person would type them, and where each then stands."""
    text, spans, quoted, opened = "", [], False, True
    for word in words:
        closes = quoted if word == '"' else _CLOSES_UP.fullmatch(word)
        text += word if opened or closes else f" {word}"
        spans.append(Span(len(text) - len(word), len(text)))
        quoted ^= word == '"'
        opened = quoted if word == '"' else bool(_OPENS.fullmatch(word))
    return text, spans


def squeezed(text: str) -> str:
    """What is the same in a question however it was tokenised."""
    return "".join(text.split())


def respaced(span: Span, source: str, target: str) -> Span:
    """A span of one text in another that differs only in its spaces."""
    places = [place for place, character in enumerate(target) if not character.isspace()]
    return Span(places[len(squeezed(source[: span.start]))], places[len(squeezed(source[: span.end])) - 1] + 1)


@cache
def _tokenizer() -> Callable[[str], Any]:
    """The rules alone, which need no download."""
    from spacy.lang.en import English

    return English().tokenizer
