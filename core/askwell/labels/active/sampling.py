"""Uncertainty sampling, weighted by density and made diverse: which questions are most worth a label."""

from dataclasses import dataclass

import numpy as np

from askwell.questions.featurized_pool import Predictions, QuestionPool
from askwell.questions.syntax.parsing import unit

SHORTLIST = 600
SPAN_WEIGHT = 0.5
"""What uncertainty about the span counts for, beside that about the type."""
ALIKE = 0.7
"""The cosine above which two questions are called alike, when a pick is explained."""


@dataclass(frozen=True)
class Pick:
    place: int
    alike: int
    """How many others in the pool are like it."""


def topics(pool: QuestionPool) -> np.ndarray:
    """Unit vectors in which questions are near if the type model sees them so."""
    return unit(pool.typed[0].dense)


def uncertainties(predictions: Predictions) -> tuple[np.ndarray, np.ndarray]:
    """From 0 to 1 for each question: about the type (the margin between the best two), and about the span."""
    top = np.sort(np.pad(predictions.type_probabilities, ((0, 0), (2, 0))), axis=1)[:, -2:]
    return 1 - (top[:, 1] - top[:, 0]), 1 - predictions.informer_probabilities


def pick(vectors: np.ndarray, predictions: Predictions, open: np.ndarray, count: int) -> list[Pick]:
    """Each pick is uncertain, like many uncertain others, and unlike earlier picks (greedy facility location).

    Only questions marked `open` are picked.
    """
    about_type, about_span = uncertainties(predictions)
    uncertainty = ((about_type + SPAN_WEIGHT * about_span) * open).astype(np.float32)
    places = np.flatnonzero(open)
    shortlist = places[np.argsort(-uncertainty[places], kind="stable")[:SHORTLIST]]
    cosines = vectors[shortlist] @ vectors.T
    likeness = np.maximum(cosines, 0)
    likeness *= likeness
    likeness *= likeness * likeness  # The sixth power says how far one label stands in for another.
    covered, gains, picks = (
        np.zeros(len(vectors), np.float32),
        uncertainty[shortlist] * (likeness @ uncertainty),
        list[Pick](),
    )
    while len(picks) < min(count, len(shortlist)):
        # A gain only ever shrinks, so one that is still the best when worked out afresh is the best.
        best = int(gains.argmax())
        gains[best] = uncertainty[shortlist[best]] * (np.maximum(likeness[best] - covered, 0) @ uncertainty)
        if gains.argmax() == best:
            covered, gains[best] = np.maximum(covered, likeness[best]), -1
            picks.append(Pick(int(shortlist[best]), int(((cosines[best] > ALIKE) & open).sum()) - 1))
    return picks
