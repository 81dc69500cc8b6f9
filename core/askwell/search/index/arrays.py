"""Array steps that building and searching share.

A *key* places a word in the collection: its document's number above 32 bits, and its own number below.
"""

from collections.abc import Sequence

import numpy as np

SHIFT = 32
LOW = (1 << SHIFT) - 1
_FEW = 100


def ranges(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay ranges end to end: for each member, which range it is of, and its value."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(counts) - counts))[owners]


def runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and its length."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    edges = changes.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


def distinct(values: np.ndarray) -> np.ndarray:
    """In order. On integers that are nearly sorted, it is many times quicker than `np.unique`."""
    ordered = np.sort(values, kind="stable")
    return ordered[runs(ordered)[0]]


def joined(parts: Sequence[np.ndarray], dtype: type = np.int64) -> np.ndarray:
    return np.concatenate(parts, dtype=dtype) if parts else np.empty(0, dtype)


def best(scores: np.ndarray, limit: int, ties: np.ndarray, floor: float = -np.inf) -> np.ndarray:
    """The places of the highest scores above `floor`, best first. Equal scores go by `ties`, lowest first."""
    if floor > -np.inf:  # Most scores may lie on the floor, and partitioning equal values is slow.
        above = (scores > floor).nonzero()[0]
        return above[best(scores[above], limit, ties[above])]
    if len(scores) <= max(limit, _FEW) or not limit:
        return np.lexsort((ties, -scores))[:limit]
    chosen = (scores >= np.partition(scores, -limit)[-limit]).nonzero()[0]
    return chosen[np.lexsort((ties[chosen], -scores[chosen]))[:limit]]
