"""BM25 over passages."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from askwell.search.index.arrays import SHIFT, best, joined
from askwell.search.index.layer import Part

K1, B = 0.7, 0.6


class Passage(NamedTuple):
    document: int
    """The document's id."""
    start: int
    end: int
    score: float


class _Postings(NamedTuple):
    idf: float
    passages: np.ndarray
    gains: np.ndarray
    """What the stem adds to each passage's score."""


class Passages:
    """Passages are numbered through the segments. Those of deleted documents keep their numbers, and never match."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._segments = segments = [part.segment for part in parts]
        self._firsts = np.cumsum([0, *(len(segment["passage_documents"]) for segment in segments)])
        self._live = joined([part.live[part.segment["passage_documents"]] for part in parts], bool)
        self._count = int(self._live.sum())
        self._ids = joined([segment["ids"][segment["passage_documents"]] for segment in segments])
        self._starts, self._ends, lengths = (
            joined([segment[f"passage_{name}"] for segment in segments]) for name in ("starts", "ends", "lengths")
        )
        self._order = self._ids << SHIFT | self._starts
        self._damping = (K1 * (1 - B + B * lengths * self._count / max(lengths[self._live].sum(), 1))).astype(
            np.float32
        )
        self._postings = lru_cache(1 << 12)(self._read_postings)

    def idf(self, stem: str) -> float:
        return self._postings(stem).idf

    def best(self, stems: Iterable[tuple[str, float]], limit: int, ids: Collection[int] | None) -> list[Passage]:
        scores, sample = np.zeros(len(self._ids), np.float32), None
        for stem, weight in stems:
            _, passages, gains = self._postings(stem)
            np.add.at(scores, passages, gains if weight == 1 else gains * np.float32(weight))
            if 0 < limit <= len(passages) and (sample is None or len(passages) < len(sample)):
                sample = passages
        if ids is not None:
            scores *= np.isin(self._ids, list(ids))

        # The best of any `limit` passages set a bar for the rest, and those of the rarest word set a high one.
        bar = 0 if sample is None else np.sort(scores.take(sample))[-limit]
        chosen = (scores >= bar if bar > 0 else scores > 0).nonzero()[0]
        chosen = chosen[best(scores[chosen], limit, self._order[chosen])]
        columns = [column[chosen].tolist() for column in (self._ids, self._starts, self._ends, scores)]
        return list(map(Passage._make, zip(*columns, strict=True)))

    def _read_postings(self, stem: str) -> _Postings:
        all_passages, all_counts = [], []
        for segment, first in zip(self._segments, self._firsts, strict=False):
            rows = segment.rows("passage_posting", stem)
            all_passages.append(np.add(segment["passage_posting_passages"][rows], first, dtype=np.int64))
            all_counts.append(segment["passage_posting_counts"][rows])
        passages, counts = joined(all_passages), joined(all_counts, np.float32)
        if self._count < len(self._live):
            live = self._live[passages]
            passages, counts = passages[live], counts[live]
        idf = math.log((self._count + 1) / (len(passages) + 0.5))
        return _Postings(idf, passages, counts * (idf * (K1 + 1)) / (counts + self._damping.take(passages)))
