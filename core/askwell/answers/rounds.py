"""How much work a question gets. Each round costs more than the last, and runs only while there is doubt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

SURE = 0.7
"""The confidence at which an answer needs no more reading."""
CLOSE_WORDING = 0.6
"""The share of a question's words that one sentence must have for the quick round to stand a chance."""


@dataclass(frozen=True)
class Budget:
    """Take the likeliest until they hold this much of the probability, but no fewer and no more than so many."""

    probability: float
    least: int
    most: int

    def spend(self, items: Sequence[Item], probabilities: np.ndarray) -> list[Item]:
        order = np.argsort(-probabilities, kind="stable")
        enough = int(probabilities[order].cumsum().searchsorted(self.probability)) + 1
        return [items[place] for place in order[: min(max(enough, self.least), self.most)]]


@dataclass(frozen=True)
class Round:
    depth: str
    """Which of the ranker's models judge it."""
    passages: int
    parsed: Budget
    reranked: Budget | None = None
    read: Budget | None = None
    reread: Budget | None = None
    opened: Budget | None = None
    """Of the chunks that both searches and the passage reranker find. `read` is then of these."""
    above: float = 0
    below: float = math.inf
    """It runs only while the first answer's confidence is between these."""
    is_shortcut: bool = False
    is_by_words: bool = False
    """It looks further among the passages that share the question's words, so it runs only for a fact, and only if
    the search found as many as it takes."""


_NONE, _CHUNKS = Budget(0, 0, 0), Budget(0.97, 1, 4)
NO_READER = (Round("plain", 20, Budget(0.99, 10, 18)),)
PASSAGES_ONLY = (Round("passages", 12, Budget(0.9, 2, 6), opened=_CHUNKS),)
WITH_READER = (
    Round("quick", 12, Budget(0.97, 4, 12), Budget(0.95, 2, 8), Budget(0.9, 1, 2), is_shortcut=True),
    Round("wide", 12, _NONE, read=Budget(0.85, 1, 3), opened=_CHUNKS, below=SURE),
    Round("far", 60, Budget(0.99, 10, 24), Budget(0.95, 3, 8), Budget(0.8, 1, 2), below=0.4, is_by_words=True),
    Round("reread", 12, _NONE, reread=Budget(0.9, 1, 2), above=0.15, below=SURE),
)
