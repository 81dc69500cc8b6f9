"""Ordered and unordered windows over lists of matches."""

from collections.abc import Sequence

import numpy as np

from askwell.search.arrays import SHIFT
from askwell.search.extents import NOTHING, Extents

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
    if not all(map(len, operands)):
        return NOTHING
    reach = _UNLIMITED if limit is None else limit
    entries = Extents.chained(operands)
    order = entries.begins.argsort(kind="stable")
    origins = np.repeat(np.arange(len(operands), dtype=np.int16), list(map(len, operands)))[order]
    entries = entries[order]

    # Most entries are too far from the next to start a window, so the walks begin from the few that are left.
    others = len(operands) - 1
    starts = (entries.ends[others:] - entries.begins[: len(entries) - others] <= reach).nonzero()[0]
    lasts = starts
    weights = None if entries.weights is None else np.ones(len(starts))
    for origin in range(len(operands)):
        places = np.append((origins == origin).nonzero()[0], len(entries))
        met = places[places.searchsorted(starts)]
        lasts = np.maximum(lasts, met)
        if entries.weights is not None:
            weights = weights * np.where(met == starts, 1, entries.weights.take(met, mode="clip"))

    begins, ends = entries.begins[starts], entries.ends.take(lasts, mode="clip")
    kept = ((lasts < len(entries)) & (ends - begins <= reach)).nonzero()[0]
    if limit is not None and others and len(kept) and (entries.ends[1:] < entries.ends[:-1]).any():
        # A long match on the way may end later than the one that completes the set.
        walks = np.column_stack([starts[kept] + 1, lasts[kept] + 1]).ravel()
        kept = kept[np.maximum.reduceat(np.append(entries.ends, 0), walks)[::2] - begins[kept] <= reach]
    return Extents(begins, ends, weights)[kept]
