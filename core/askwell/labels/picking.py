"""Choosing the questions whose labels would teach most."""

from dataclasses import dataclass

import numpy as np

from askwell.questions.parsing import unit
from askwell.questions.pool import Pool, Predictions

SHORTLIST = 600
SPAN_WEIGHT = 0.5
"""What doubt about the span counts for, beside doubt about the type."""
SHARPNESS = 6
"""The power of the cosine that says how far one question's label stands in for another's."""
ALIKE = 0.7
"""The cosine above which two questions are called alike, when a pick is explained."""


@dataclass(frozen=True)
class Pick:
    place: int
    alike: int
    """How many others in the pool are like it."""


def topics(pool: Pool) -> np.ndarray:
    """Unit vectors in which questions are near if the type model sees them so."""
    return unit(pool.typed[0].dense)


def doubts(predictions: Predictions) -> tuple[np.ndarray, np.ndarray]:
    """From 0 to 1 for each question: about the type (the margin between the best two), and about the span."""
    top = np.sort(np.pad(predictions.type_probabilities, ((0, 0), (2, 0))), axis=1)[:, -2:]
    return 1 - (top[:, 1] - top[:, 0]), 1 - predictions.informer_probabilities


def pick(vectors: np.ndarray, predictions: Predictions, open: np.ndarray, count: int) -> list[Pick]:
    """Greedily cover the pool's doubt: each pick is doubtful, like many doubtful others, and unlike earlier picks.

    Only questions marked `open` are picked.
    """
    about_type, about_span = doubts(predictions)
    doubt = ((about_type + SPAN_WEIGHT * about_span) * open).astype(np.float32)
    places = np.flatnonzero(open)
    shortlist = places[np.argsort(-doubt[places], kind="stable")[:SHORTLIST]]
    cosines = vectors[shortlist] @ vectors.T
    likeness = np.maximum(cosines, 0) ** SHARPNESS
    covered, left, picks = np.zeros(len(vectors), np.float32), np.ones(len(shortlist), bool), []
    for _ in range(min(count, len(shortlist))):
        gains = doubt[shortlist] * (np.maximum(likeness - covered, 0) @ doubt)
        best = int(np.where(left, gains, -1).argmax())
        covered, left[best] = np.maximum(covered, likeness[best]), False
        picks.append(Pick(int(shortlist[best]), int(((cosines[best] > ALIKE) & open).sum()) - 1))
    return picks
