"""How much more often two terms stand near each other than chance would have it."""

import math
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from askwell.knowledge.extraction.patterns import Statement
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.search.index.snapshot import Snapshot

_WINDOW_BITS = 6
"""The index's positions are cut into windows of 64 words."""


class Association:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._total = int(((snapshot.lengths >> _WINDOW_BITS) + 1).sum())
        self._of_word = lru_cache(1 << 15)(self._word_windows)

    def scored(self, statement: Statement) -> Statement:
        """Its confidence moved from the pattern's own by the terms' normalised pointwise mutual information."""
        heads, tails = self._windows(statement.head.text), self._windows(statement.tail.text)
        together = max(len(_common(heads, tails)), 1)  # A pronoun may stand in for one of them.
        information = math.log(together * self._total / max(len(heads), 1) / max(len(tails), 1))
        # Mutual information overrates what is seen once (Pantel and Ravichandran, 2004).
        strength = information / math.log((self._total + 1) / together) * together / (together + 1)
        room = 1 - statement.confidence if strength > 0 else statement.confidence
        return replace(statement, confidence=statement.confidence + room * max(-0.9, min(strength, 0.9)))

    def _windows(self, term: str) -> np.ndarray:
        words = normal_words(term)
        telling = [word for word in words if word not in STOPWORDS] or words or [term]
        return reduce(_common, map(self._of_word, telling))

    def _word_windows(self, word: str) -> np.ndarray:
        return np.unique(self.snapshot.positions(self.snapshot.stem(word)).begins >> _WINDOW_BITS)


def _common(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    few, many = sorted((one, other), key=len)
    return few[many.take(many.searchsorted(few), mode="clip") == few] if len(few) else few
