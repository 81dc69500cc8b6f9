"""How likely each merged answer is to be exactly right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.ranking.linear import question_class
from askwell.answers.ranking.merging import Merged
from askwell.answers.ranking.ranker import Ranker
from askwell.learning.trainer import sigmoid


@dataclass(frozen=True)
class Ranked:
    """An answer, with the features behind its confidence."""

    merged: Merged
    features: Features
    confidence: float


def with_confidences(answers: Sequence[Merged], query: Query, ranker: Ranker, depth: str) -> list[Ranked]:
    """The answers keep their order, and none is surer than the one before it."""
    rows = [_features(answer, query) for answer in answers]
    odds = ranker.models[f"{depth}/right"].scores(rows, question_class(query.analysis.answer_type))
    rows = [row | {F.SHIPPED_ODDS: one} for row, one in zip(rows, odds.tolist(), strict=True)]
    confidences = np.minimum.accumulate(sigmoid(odds + [ranker.adjustment(row) for row in rows]))
    return list(map(Ranked, answers, rows, confidences.tolist()))


def _features(answer: Merged, query: Query) -> Features:
    spelled, pooled = np.clip([answer.spelled, answer.probability], 1e-4, 1 - 1e-3).tolist()
    return answer.best.all_features | {
        F.BIAS: 1,
        **F.SPELLING_CHANCE.of(spelled),
        F.NO_OTHER_SPELLING: -math.log(1 - spelled),
        **F.POOLED_CHANCE.of(pooled),
        F.NO_OTHER_ANSWER: -math.log(1 - pooled),
        **F.QUESTION_LENGTH.of(query.length),
    }
