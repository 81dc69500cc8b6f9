"""BM25 over passages."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from askwell.search.arrays import SHIFT, best, joined
from askwell.search.layer import Part

K1, B = 0.7, 0.6
_DENSE_SHARE = 1 / 8


class Passage(NamedTuple):
    document: int
    """The document's id."""
    start: int
    end: int
    score: float


def bm25_idf(holders: np.ndarray | int, total: int) -> np.ndarray:
    return np.log((total + 1) / (holders + 0.5))


class Passages:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._segments = [part.segment for part in parts]
        live = [part.live[part.segment["passage_documents"]] for part in parts]
        firsts = np.cumsum([0, *(kept.sum() for kept in live)])
        self._numbers = [
            np.where(kept, kept.cumsum() - 1 + first, -1) for kept, first in zip(live, firsts, strict=False)
        ]

        def column(name: str) -> np.ndarray:
            return joined([segment[name] for segment in self._segments])[joined(live, bool)]

        self._ids = joined([segment["ids"][segment["passage_documents"]] for segment in self._segments])
        self._ids = self._ids[joined(live, bool)]
        self._starts, self._ends = column("passage_starts"), column("passage_ends")
        self._order = self._ids << SHIFT | self._starts
        lengths = column("passage_lengths")
        self._damping = (K1 * (1 - B + B * lengths * len(lengths) / max(lengths.sum(), 1))).astype(np.float32)
        self._gains = lru_cache(1 << 13)(self._read_gains)

    def idf(self, stem: str) -> float:
        return self._gains(stem)[0]

    def best(self, stems: Iterable[tuple[str, float]], limit: int, ids: Collection[int] | None) -> list[Passage]:
        scores = np.zeros(len(self._ids), np.float32)
        for stem, weight in stems:
            _, passages, gains = self._gains(stem)
            if weight != 1:
                gains = gains * np.float32(weight)
            if passages is None:
                scores += gains
            else:
                np.add.at(scores, passages, gains)
        if ids is not None:
            scores *= np.isin(self._ids, list(ids))
        chosen = best(scores, limit, self._order, floor=0)
        columns = (column[chosen].tolist() for column in (self._ids, self._starts, self._ends, scores))
        return list(map(Passage, *columns))

    def _read_gains(self, stem: str) -> tuple[float, np.ndarray | None, np.ndarray]:
        """A stem's idf, its passages, and what it adds to each. A common stem has a gain for every passage instead."""
        all_passages, all_counts = [], []
        for segment, numbers in zip(self._segments, self._numbers, strict=True):
            rows = segment.rows("passage_posting", stem)
            all_passages.append(numbers.take(segment["passage_posting_passages"][rows]))
            all_counts.append(segment["passage_posting_counts"][rows])
        passages, counts = joined(all_passages), joined(all_counts, np.float32)
        if passages.min(initial=0) < 0:
            passages, counts = passages[passages >= 0], counts[passages >= 0]
        idf = float(bm25_idf(len(passages), len(self._ids)))
        gains = counts * (idf * (K1 + 1)) / (counts + self._damping.take(passages))
        if len(passages) < _DENSE_SHARE * len(self._ids):
            return idf, passages, gains
        dense = np.zeros(len(self._ids), np.float32)
        dense[passages] = gains
        return idf, None, dense
