"""Documents that are alike tend to be relevant together, so a result's score leans toward its neighbours'."""

import numpy as np

from askwell.search.collection import Collection
from askwell.search.index.arrays import LOW, SHIFT, best, ranges, runs
from askwell.search.ranking.term_vectors import Vectors

LEADING, NEIGHBOURS = 200, 5
_TERMS = 1500
_INERTIA = 0.1
"""A result that is like no other keeps its own score."""


def neighbour_smoothing(collection: Collection, documents: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each of the leading documents, how far its neighbours' scores lie above its own; 0 for the rest."""
    leading, adjustments = best(scores, LEADING, collection.snapshot.name_order[documents]), np.zeros(len(documents))
    adjustments[leading] = _neighbours_scores(collection.vectors, documents[leading], scores[leading]) - scores[leading]
    return adjustments


def _neighbours_scores(vectors: Vectors, documents: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each document, the mean score of those most like it, by the cosine of their tf-idf vectors."""
    owners, terms, counts = vectors.of(documents)
    values = (1 + np.log(counts)) * vectors.idf[terms]
    values /= np.sqrt(np.bincount(owners, values * values)).astype(np.float32)[owners]

    # Only shared terms make documents alike, and the weightiest of them nearly all of it.
    by_term = np.sort(terms.astype(np.int64) << SHIFT | np.arange(len(terms)))
    firsts, sizes = runs(by_term >> SHIFT)
    order = by_term & LOW
    values = values.take(order)
    sums, squares = np.add.reduceat(values, firsts), np.add.reduceat(values * values, firsts)
    shared = best(sums * sums - squares, _TERMS, firsts, floor=1e-6)
    columns, entries = ranges(firsts[shared], sizes[shared])
    table = np.zeros((len(documents), len(shared)), np.float32)
    table[owners[order[entries]], columns] = values[entries]

    likeness = table @ table.T
    np.fill_diagonal(likeness, 0)
    likeness *= likeness >= np.partition(likeness, -NEIGHBOURS)[:, [-NEIGHBOURS]]
    return (likeness @ scores + _INERTIA * scores) / (likeness.sum(axis=1, dtype=float) + _INERTIA)
