"""Which form the answer takes: softmax regression over how the question opens, its words and its vector."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from askwell.learning.linear import FeatureRows
from askwell.questions.analysis import Token
from askwell.questions.syntax.asking import INVERTING, past_lead_in
from askwell.questions.syntax.head_word import COMMANDS, WH_WORDS, outline

VECTOR_SCALE = 3


def form_rows(tokens: Sequence[Token], vector: np.ndarray) -> FeatureRows:
    return FeatureRows.of([dict.fromkeys(_features(tokens), 1.0)], VECTOR_SCALE * vector[None])


def _features(tokens: Sequence[Token]) -> Iterator[str]:
    start = past_lead_in([token.form.lower() for token in tokens])
    tokens = tokens[start:]
    words, tags = [token.form.lower() for token in tokens], [token.tag for token in tokens]
    yield "bias"
    for size in (1, 2, 3):
        yield f"opens={' '.join(words[:size])}"
    yield from (f"word={word}" for word in words)
    yield from (f"pair={before} {after}" for before, after in pairwise([*words, "$"]))
    yield f"opening={'auxiliary' if words[0] in INVERTING else words[0] in WH_WORDS | COMMANDS} {'or' in words}"
    if (head := outline(tokens, words).head) is not None:
        yield from (f"head={words[head]}", f"head's tag={tags[head]}")
