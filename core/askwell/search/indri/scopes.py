"""The spans that a scope takes from the spans around it, and the elements that it stands for as a context."""

import numpy as np

from askwell.errors import AskwellError
from askwell.search.collection import Collection
from askwell.search.index.arrays import LOW, SHIFT, distinct, joined, ranges
from askwell.search.index.extents import Extents
from askwell.search.indri.tree import CHILD, PARENT, Fields, PassageGrid, Path

MOST_SPANS = 10_000_000
Taken = tuple[np.ndarray, Extents]
"""Spans, and for each the place of the span that it was taken from."""


def take(collection: Collection, scope: Fields | Path | PassageGrid, spans: Extents) -> Taken:
    if isinstance(scope, PassageGrid):
        return _passages(scope, spans)
    if isinstance(scope, Fields):
        elements = collection.filled_elements(scope.names)
        owners, members = elements.inside(spans)
        _check_count(len(owners))
        return owners, elements[members]
    owners = np.arange(len(spans))
    for sign, field in scope.steps:
        elements = collection.filled_elements((field,))
        sources, members = related(sign, spans, elements)
        pairs = distinct(owners[sources] << SHIFT | members)
        _check_count(len(pairs))
        owners, spans = pairs >> SHIFT, elements[pairs & LOW]
    return owners, spans


def context_of(collection: Collection, place: Fields | Path, enclosing: tuple[str, ...]) -> Extents:
    """`enclosing` names the fields of the scope that a path starts from."""
    if isinstance(place, Fields):
        return collection.filled_elements(place.names)
    reached = collection.filled_elements(enclosing)
    for step, (sign, field) in enumerate(place.steps):
        elements = collection.filled_elements((field,))
        if step == 0 and sign == CHILD:  # Indri takes the children of any field here.
            reached = elements[depths(elements) > 0]
        else:
            reached = elements[distinct(related(sign, reached, elements)[1])]
    return reached


def related(sign: str, spans: Extents, elements: Extents) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of one of `spans` and one of `elements` that is its child, descendant or parent."""
    if sign != PARENT:
        owners, members = elements.inside(spans)
        levels = depths(elements)[members] - depths(spans)[owners]
        kept = levels == 1 if sign == CHILD else levels > 0
        return owners[kept], members[kept]
    all_owners, all_members = [], []
    for depth in distinct(depths(elements)):
        # Elements of one depth never overlap, so only the last that begins before a span can hold it.
        owners, members = (depths(spans) == depth + 1).nonzero()[0], (depths(elements) == depth).nonzero()[0]
        members = members[elements.begins[members].searchsorted(spans.begins[owners], "right") - 1]
        holds = (elements.begins[members] <= spans.begins[owners]) & (spans.ends[owners] <= elements.ends[members])
        all_owners.append(owners[holds])
        all_members.append(members[holds])
    return joined(all_owners), joined(all_members)


def depths(spans: Extents) -> np.ndarray:
    """A span that is no element lies above them all."""
    return np.full(len(spans), -1) if spans.depths is None else spans.depths


def _passages(scope: PassageGrid, spans: Extents) -> Taken:
    starts = spans.begins - (spans.begins & LOW) % scope.step
    whole = np.maximum((spans.ends - scope.width - starts) // scope.step + 1, 0)
    counts = whole + (starts + whole * scope.step < spans.ends)
    _check_count(counts.sum())
    owners, numbers = ranges(np.zeros_like(counts), counts)
    begins, is_last = starts[owners] + numbers * scope.step, numbers == whole[owners]
    ends = np.where(is_last, spans.ends[owners], begins + scope.width)
    begins = np.where(is_last, begins, np.maximum(begins, spans.begins[owners]))
    return owners, Extents(begins, np.maximum(begins, ends), None, depths(spans)[owners])


def _check_count(spans: int) -> None:
    if spans > MOST_SPANS:
        raise AskwellError(f"The query's scopes take more than {MOST_SPANS:,} spans. Use wider steps or rarer words.")
