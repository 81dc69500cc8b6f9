"""How much work a question gets. Each round costs more than the last, and runs only while there is doubt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

SURE = 0.7
"""The confidence at which an answer needs no more reading."""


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
    below: float = math.inf
    """It runs only while the first answer's confidence is under this."""


NO_READER = (Round("plain", 20, Budget(0.99, 10, 18)),)
WITH_READER = (
    Round("quick", 12, Budget(0.97, 4, 12), Budget(0.95, 2, 8), Budget(0.9, 1, 2)),
    Round("wide", 60, Budget(0.998, 20, 40), Budget(0.998, 14, 28), Budget(0.98, 3, 6), below=0.45),
    Round("reread", 12, Budget(0, 0, 0), reread=Budget(0.95, 1, 3), below=SURE),
)
