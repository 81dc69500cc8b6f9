"""Documents that are alike tend to be relevant together, so a result's score leans toward its neighbours'."""

import numpy as np

from askwell.search.arrays import best
from askwell.search.collection import Collection
from askwell.search.vectors import Vectors

LEADING, NEIGHBOURS = 200, 5
_TERMS = 1500
_INERTIA = 0.1
"""A result that is like no other keeps its own score."""


def pull_of_neighbours(collection: Collection, documents: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each of the leading documents, how far its neighbours' scores lie above its own; 0 for the rest."""
    leading, pull = best(scores, LEADING, collection.snapshot.name_order[documents]), np.zeros(len(documents))
    pull[leading] = _neighbours_scores(collection.vectors, documents[leading], scores[leading]) - scores[leading]
    return pull


def _neighbours_scores(vectors: Vectors, documents: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each document, the mean score of those most like it, by the cosine of their tf-idf vectors."""
    owners, terms, counts = vectors.of(documents)
    values = (1 + np.log(counts)) * vectors.idf[terms]
    values /= np.sqrt(np.bincount(owners, values * values)).astype(np.float32)[owners]

    # Only shared terms make documents alike, and the weightiest of them nearly all of it.
    sums, squares = np.bincount(terms, values), np.bincount(terms, values * values)
    shared = best(sums * sums - squares, _TERMS, np.arange(len(sums)), floor=1e-6)
    columns = np.full(len(sums), len(shared))
    columns[shared] = np.arange(len(shared))
    table = np.zeros((len(documents), len(shared) + 1), np.float32)
    table[owners, columns[terms]] = values
    table[:, -1] = 0

    likeness = table @ table.T
    np.fill_diagonal(likeness, 0)
    likeness *= likeness >= np.partition(likeness, -NEIGHBOURS)[:, [-NEIGHBOURS]]
    return (likeness @ scores + _INERTIA * scores) / (likeness.sum(axis=1, dtype=float) + _INERTIA)
