"""Lists of spans of words: a pattern's matches, a field's elements, the spans being scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askwell.search.index.arrays import LOW, SHIFT, joined, ranges, runs


@dataclass(frozen=True, eq=False)
class Extents:
    """`begins` and `ends` are keys. Matches and elements are sorted by begin; spans being scored need not be."""

    begins: np.ndarray
    ends: np.ndarray
    weights: np.ndarray | None = None
    """Of matches; None if all are 1."""
    depths: np.ndarray | None = None
    """Of elements: how many others each lies inside."""
    values: np.ndarray | None = None
    """Of elements: a number or date, or NaN."""

    @classmethod
    def merged(cls, lists: Sequence["Extents"]) -> "Extents":
        """On equal begins, the earlier list goes first."""
        lists = [extents for extents in lists if len(extents)] or lists[:1]
        if len(lists) == 1:
            return lists[0]
        whole = cls.chained(lists)
        return whole[whole.begins.argsort(kind="stable")]

    @classmethod
    def chained(cls, lists: Sequence["Extents"]) -> "Extents":
        def column(name: str, default: float) -> np.ndarray | None:
            parts = [getattr(extents, name) for extents in lists]
            if all(part is None for part in parts):
                return None
            filled = (np.full(len(e), default) if part is None else part for e, part in zip(lists, parts, strict=True))
            return np.concatenate(list(filled))

        begins, ends = joined([extents.begins for extents in lists]), joined([extents.ends for extents in lists])
        return cls(begins, ends, column("weights", 1.0), column("depths", 0), column("values", np.nan))

    def __len__(self) -> int:
        return len(self.begins)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Extents":
        columns = (self.weights, self.depths, self.values)
        return Extents(self.begins[chosen], self.ends[chosen], *[c if c is None else c[chosen] for c in columns])

    @cached_property
    def documents(self) -> np.ndarray:
        return self.begins >> SHIFT

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.ends - self.begins

    @cached_property
    def are_apart(self) -> bool:
        """Whether they are in order, and none overlaps another."""
        return bool((self.begins[1:] >= self.ends[:-1]).all())

    @cached_property
    def _reach(self) -> np.ndarray:
        """For each count of extents from the first, the furthest that any of them ends."""
        return np.maximum.accumulate(np.concatenate([[-1], self.ends]))

    def holds(self, inner: "Extents") -> np.ndarray:
        """For each of `inner`, whether it lies wholly in one of these."""
        return self._reach[self.begins.searchsorted(inner.begins, "right")] >= inner.ends

    def within(self, outer: "Extents") -> "Extents":
        """Those that lie wholly in one of `outer`."""
        return self[outer.holds(self).nonzero()[0]]

    def inside(self, outer: "Extents") -> tuple[np.ndarray, np.ndarray]:
        """Each pair of one of `outer` and one of these that lies wholly in it, in that order."""
        if len(self) < 2 * len(outer) and outer.are_apart:
            owners = outer.begins.searchsorted(self.begins, "right") - 1
            members = ((owners >= 0) & (self.ends <= outer.ends[owners])).nonzero()[0]
            return owners[members], members
        low = self.begins.searchsorted(outer.begins)
        owners, members = ranges(low, self.begins.searchsorted(outer.ends, "right") - low)
        fits = self.ends[members] <= outer.ends[owners]
        return owners[fits], members[fits]

    def in_documents_of(self, other: "Extents") -> "Extents":
        starts = other.documents[runs(other.documents)[0]] << SHIFT
        low = self.begins.searchsorted(starts)
        return self[ranges(low, self.begins.searchsorted(starts + LOW) - low)[1]]

    def found_in(self, spans: "Extents") -> np.ndarray:
        """For each span, whether one of these lies wholly in it."""
        return self._earliest_ends[self.begins.searchsorted(spans.begins)] <= spans.ends

    @cached_property
    def _earliest_ends(self) -> np.ndarray:
        """From each extent on, the earliest that any ends."""
        return np.minimum.accumulate(np.append(self.ends, np.iinfo(np.int64).max)[::-1])[::-1]

    def counts(self, spans: "Extents") -> np.ndarray:
        """For each span, the weight of the matches in it, but for those that overlap one already counted."""
        owners, members = self.inside(spans)
        if not self.are_apart:
            shift = owners << SHIFT
            counted = _first_come(shift | self.begins[members] & LOW, shift | self.ends[members] & LOW)
            owners, members = owners[counted], members[counted]
        return np.bincount(owners, None if self.weights is None else self.weights[members], len(spans))

    def thinned(self) -> "Extents":
        """The matches that count in their whole documents."""
        return self if self.are_apart else self[_first_come(self.begins, self.ends)]

    def overlap(self, spans: "Extents") -> np.ndarray:
        """For each span, the words that it shares with each of these, added up."""
        return self._words_before(spans.ends) - self._words_before(spans.begins)

    def _words_before(self, keys: np.ndarray) -> np.ndarray:
        # The sums may wrap round in 64 bits; their differences are right all the same.
        total = np.zeros(len(keys), np.int64)
        for sign, edges, sums in self._edge_sums:
            passed = edges.searchsorted(keys)
            total += sign * (passed * keys - sums[passed])
        return total

    @cached_property
    def _edge_sums(self) -> list[tuple[int, np.ndarray, np.ndarray]]:
        sides = (1, self.begins), (-1, np.sort(self.ends))
        return [(sign, edges, np.concatenate([[0], edges.cumsum()])) for sign, edges in sides]


NOTHING = Extents.chained([])


def _first_come(begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Mark the spans taken by going through them in order, and taking each that overlaps none taken before."""
    taken = np.ones(len(begins) + 1, bool)
    taken[1:-1] = begins[1:] >= np.maximum.accumulate(ends)[:-1]
    # Those clear of all before them are taken for sure. From each, hop on to the next that is clear of it.
    latest = (taken[:-1] & ~taken[1:]).nonzero()[0]
    while len(latest):
        following = np.maximum(begins.searchsorted(ends[latest]), latest + 1)
        latest = following[~taken[following]]
        taken[latest] = True
    return taken[:-1]
