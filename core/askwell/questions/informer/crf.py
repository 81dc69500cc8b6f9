"""The informer tagger: a CRF with the states before, inside and after.

Those states allow one path for each span, so the CRF is a softmax over a question's spans.
"""

from functools import lru_cache

import numpy as np

from askwell.learning import trainer

MAX_TOKENS = 6
ROLES = BEFORE, INSIDE, FIRST, LAST, ALONE = tuple(range(5))
"""A token's outputs: two states ("after" scores zero), then the edges into, out of, and straight through the span."""


@lru_cache(128)
def _candidates(length: int) -> np.ndarray:
    pairs = [(first, last) for first in range(length) for last in range(first, min(length, first + MAX_TOKENS))]
    return np.array(pairs).T


def marking(length: int, informer: range) -> np.ndarray:
    """True for the candidate that is this span; for a span too long to be one, its end."""
    firsts, lasts = _candidates(length)
    return (firsts == informer[-MAX_TOKENS:][0]) & (lasts == informer[-1])


class Spans:
    """The candidate spans of questions whose tokens are consecutive rows.

    Outputs that are not among `roles` are ignored. With rich features, "before" only slows training.
    """

    outputs = len(ROLES)

    def __init__(self, lengths: list[int], roles: tuple[int, ...] = ROLES[1:]) -> None:
        candidates = [_candidates(length) for length in lengths]
        self.sizes = np.array([pairs.shape[1] for pairs in candidates])
        self._places = np.concatenate(candidates, axis=1)
        self._firsts, self._lasts = self._places + np.repeat(np.cumsum(lengths) - lengths, self.sizes)
        self._alone = self._firsts == self._lasts
        self._used = np.array([float(role in roles) for role in ROLES])

    def forward(self, row_scores: np.ndarray) -> np.ndarray:
        # The running sums cross questions, which adds the same amount to all of a question's spans.
        roles = (row_scores * self._used).T
        opening = roles[BEFORE] - roles[INSIDE]
        opens = np.cumsum(opening) - opening + roles[FIRST]
        closes = np.cumsum(roles[INSIDE]) + roles[LAST]
        scores = opens[self._firsts] + closes[self._lasts]
        scores[self._alone] += roles[ALONE]
        return scores

    def backward(self, amounts: np.ndarray) -> np.ndarray:
        opens, closes = np.bincount(self._firsts, amounts), np.bincount(self._lasts, amounts)
        before = opens.sum() - np.cumsum(opens)
        inside = closes.sum() - np.cumsum(closes) + closes - before
        return np.column_stack([before, inside, opens, closes, amounts[self._alone]]) * self._used

    def best(self, row_scores: np.ndarray) -> tuple[list[range], np.ndarray]:
        """Each question's likeliest span of tokens, and its probability."""
        chances = trainer.probabilities(self.forward(row_scores), self.sizes)
        ends = np.cumsum(self.sizes).tolist()
        winners = [start + chances[start:end].argmax() for start, end in zip([0, *ends], ends, strict=False)]
        return [range(first, last + 1) for first, last in self._places[:, winners].T.tolist()], chances[winners]
