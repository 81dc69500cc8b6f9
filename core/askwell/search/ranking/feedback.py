"""Relevance models (Lavrenko and Croft): the words that a query's good results have in common."""

from collections.abc import Sequence

import numpy as np

from askwell.errors import AskwellError
from askwell.language.text.words import normal_words
from askwell.search.collection import Collection
from askwell.search.index.arrays import best
from askwell.search.index.snapshot import Snapshot


def relevant_words(
    collection: Collection,
    documents: np.ndarray,
    shares: np.ndarray,
    count: int,
    dropped: Sequence[str],
    rarity: float = 0,
) -> dict[str, float]:
    """The likeliest words, with weights that add up to 1. Each count in a document is worth that document's share.

    `rarity` is the power of a word's idf in its weight.
    """
    vectors = collection.vectors
    owners, terms, counts = vectors.of(documents)
    if "file" in collection.snapshot.fields:  # Where a file lies says little of what it is like.
        counts = counts.astype(float)
        for owner, number in enumerate(documents.tolist()):
            own = owners == owner
            named = vectors.terms(_place_words(collection.snapshot, number))
            counts[own] -= (terms[own][:, None] == named).sum(axis=1)
    terms, places = np.unique(terms, return_inverse=True)
    weights = np.bincount(places, counts * shares[owners], len(terms))
    if rarity:  # A word of one document only would find no other.
        weights = weights * vectors.idf[terms] ** rarity * (vectors.holders[terms] > 1)
    chosen = best(weights, count, terms, floor=0)
    if dropped:  # No other word takes a dropped one's place, or the list could never be emptied.
        chosen = chosen[~np.isin(terms[chosen], vectors.terms(dropped))]
    return dict(zip(vectors.words(terms[chosen]), (weights[chosen] / weights[chosen].sum()).tolist(), strict=True))


def _place_words(snapshot: Snapshot, number: int) -> list[str]:
    layout = snapshot.layout(number)
    return [word for _, name in layout.places() for word in normal_words(name)]


def numbers_of(snapshot: Snapshot, names: Sequence[str]) -> np.ndarray:
    if missing := [name for name in names if name not in snapshot.number_of]:
        raise AskwellError(f"The project has no document named {missing[0]}.")
    return np.array([snapshot.number_of[name] for name in names], np.int64)
