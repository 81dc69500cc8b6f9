"""Ordered and unordered windows over lists of matches."""

from collections.abc import Sequence

import numpy as np

from askwell.search.index.arrays import SHIFT
from askwell.search.index.extents import NOTHING, Extents

_UNLIMITED = 1 << (SHIFT - 1)
"""Wider than any document, and narrower than the gap between two."""


def ordered(operands: Sequence[Extents], limit: int | None) -> Extents:
    if not all(map(len, operands)):
        return NOTHING
    begins, ends, weights = operands[0].begins, operands[0].ends, None
    for operand in operands[1:]:
        nearest = operand.begins.searchsorted(ends)
        gaps = operand.begins.take(nearest, mode="clip") - ends
        kept = ((gaps >= 0) & (gaps < (_UNLIMITED if limit is None else limit))).nonzero()[0]
        nearest = nearest[kept]
        begins, ends = begins[kept], operand.ends[nearest]
        weights = None if weights is None else weights[kept]
        if operand.weights is not None:
            weights = operand.weights[nearest] * (1 if weights is None else weights)
    return Extents(begins, ends, weights)


def unordered(operands: Sequence[Extents], limit: int | None) -> Extents:
    """From each match, the window that ends where every operand has been met. No step is repeated for each operand."""
    if not all(map(len, operands)):
        return NOTHING
    reach = _UNLIMITED if limit is None else limit
    sizes = np.array(list(map(len, operands)))
    entries = Extents.chained(operands)
    order = entries.begins.argsort(kind="stable")
    entries = entries[order]

    # Most entries are too far from the next to start a window, so the walks begin from the few that are left.
    others = len(operands) - 1
    starts = (entries.ends[others:] - entries.begins[: len(entries) - others] <= reach).nonzero()[0]
    lasts = _completions(order, sizes)[starts]
    begins, ends = entries.begins[starts], entries.ends.take(lasts, mode="clip")
    kept = ((lasts < len(entries)) & (ends - begins <= reach)).nonzero()[0]
    if limit is not None and others and len(kept) and (entries.ends[1:] < entries.ends[:-1]).any():
        # A long match on the way may end later than the one that completes the set. Of those before the start, only
        # one that is itself longer than the reach can do so, so those are counted apart.
        too_long = entries.lengths > reach
        passed, furthest = too_long.cumsum(), np.maximum.accumulate(np.where(too_long, 0, entries.ends))
        kept = kept[(passed[lasts[kept]] == passed[starts[kept]]) & (furthest[lasts[kept]] - begins[kept] <= reach)]
    if entries.weights is None:
        return Extents(begins[kept], ends[kept])
    origins = np.repeat(np.arange(len(operands), dtype=np.int16), sizes)[order]
    return Extents(begins[kept], ends[kept], _products(origins, entries.weights, 0, len(operands))[1][starts[kept]])


def _completions(order: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From each place in `order`, the place by which every operand has been met, or else the length.

    Moving on by one place loses one match, which the next match of the same operand makes up for.
    """
    places = np.empty(len(order) + 1, np.int64)
    places[order] = np.arange(len(order))
    firsts = sizes.cumsum() - sizes
    earliest = places[firsts].max()
    places[firsts], places[-1] = len(order), len(order)  # Nothing follows an operand's last match.
    return np.maximum.accumulate(np.append(earliest, places[1:][order[:-1]]))


def _products(origins: np.ndarray, weights: np.ndarray, low: int, high: int) -> tuple[np.ndarray, np.ndarray]:
    """From each place, the product of the next weight of each operand from `low` up to `high`, found by halves.

    The first array has one more place, past the end. The second leaves out the operand of the place itself.
    """
    if high - low == 1:
        return np.append(weights, 1), np.ones(len(weights))
    middle = (low + high) // 2
    is_left = origins < middle
    left, left_others = _products(origins[is_left], weights[is_left], low, middle)
    right, right_others = _products(origins[~is_left], weights[~is_left], middle, high)
    lefts = np.append(0, is_left.cumsum())
    left, right = left[lefts], right[np.arange(len(lefts)) - lefts]
    others = np.empty(len(weights))
    others[is_left], others[~is_left] = left_others, right_others
    return left * right, others * np.where(is_left, right[:-1], left[:-1])
