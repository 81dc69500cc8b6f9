"""Documents as counts of their stems, for feedback and for comparing one with another."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from askwell.search.index.arrays import joined, ranges
from askwell.search.index.snapshot import Snapshot
from askwell.search.index.word_layer import stem_digests


def bm25_idf(holders: np.ndarray, total: int) -> np.ndarray:
    return np.log((total + 1) / (holders + 0.5))


class Vectors:
    """A *term* is a stem's number in the whole snapshot. Terms keep their order however the segments are cut."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        all_digests = [part.segment["stem_digests"] for part in snapshot.parts]
        self._digests, self._origins, terms = np.unique(joined(all_digests, np.uint64), True, True)
        self._part_firsts = np.cumsum([0, *map(len, all_digests)])
        sizes, all_terms, all_counts = [], [], []
        for part, first in zip(snapshot.parts, self._part_firsts, strict=False):
            rows, stems, counts = part.segment.by_document
            live = part.live.repeat(rows)
            sizes.append(rows[part.live])
            all_terms.append(terms[first:].astype(np.int32)[stems[live]])
            all_counts.append(counts[live])
        self._sizes = joined(sizes)
        self._firsts = self._sizes.cumsum() - self._sizes
        self._terms, self._counts = joined(all_terms, np.int32), joined(all_counts, np.float32)
        self.holders = np.bincount(self._terms, minlength=len(self))
        """For each term, the number of documents that hold it."""

    def __len__(self) -> int:
        return len(self._digests)

    def of(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each term of each document, but for stopwords: the document's place among those given, term and count."""
        owners, rows = ranges(self._firsts[documents], self._sizes[documents])
        terms = self._terms[rows]
        telling = self._is_telling[terms].nonzero()[0]
        return owners[telling], terms[telling], self._counts[rows[telling]]

    def terms(self, words: Iterable[str]) -> np.ndarray:
        """The terms of those words that have one."""
        digests = stem_digests(map(self.snapshot.stem, words))
        places = self._digests.searchsorted(digests)
        return places[self._digests.take(places, mode="clip") == digests] if len(self) else places[:0]

    def words(self, terms: np.ndarray) -> list[str]:
        """A common spelling of each term."""
        origins = self._origins[terms]
        parts = self._part_firsts.searchsorted(origins, "right") - 1
        segments = [self.snapshot.parts[part].segment for part in parts.tolist()]
        stems = (origins - self._part_firsts[parts]).tolist()
        return [segment.words[segment["stem_words"][stem]] for segment, stem in zip(segments, stems, strict=True)]

    @cached_property
    def idf(self) -> np.ndarray:
        return bm25_idf(self.holders, len(self.snapshot)).astype(np.float32)

    @cached_property
    def _is_telling(self) -> np.ndarray:
        telling = np.ones(len(self), bool)
        telling[self.terms(self.snapshot.settings.stopwords | frozenset("abcdefghijklmnopqrstuvwxyz0123456789"))] = (
            False
        )
        return telling
