"""One of the ranker's models: a weight on each declared feature, for each class of question.

The features are few and all known, so they are dense columns. That scores faster than `learning.linear`'s hashed keys.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from askwell.learning.npz import Arrays
from askwell.learning.trainer import sigmoid, softmax
from askwell.questions.answer_type.scheme import coarse

AnyFeatures = Mapping[Any, float]
"""Declared features, or their names as they were stored."""

CLASSES = ("person", "place", "date", "number", "thing", "description")
_PARTS = ("names", "weights", "means", "spreads")
_CLASS_OF = {"HUM": 0, "LOC": 1, "NUM:date": 2, "NUM": 3, "DESC": 5, "HUM:desc": 5}


def question_class(answer_type: str) -> int:
    """The place in `CLASSES` of the weights for this type."""
    return _CLASS_OF.get(answer_type, _CLASS_OF.get(coarse(answer_type), CLASSES.index("thing")))


@dataclass(frozen=True, eq=False)
class Linear:
    names: list[str]
    weights: np.ndarray
    """A row for each class of question: the weights that all share, plus the class's own."""
    means: np.ndarray
    spreads: np.ndarray
    """Each feature's mean and standard deviation in training."""

    @classmethod
    def blank(cls, names: list[str]) -> "Linear":
        return cls(names, np.zeros((len(CLASSES), len(names))), np.zeros(len(names)), np.ones(len(names)))

    @classmethod
    def of(cls, arrays: Arrays, name: str) -> "Linear":
        return cls(arrays[f"{name}/names"].tolist(), *(arrays[f"{name}/{part}"] for part in _PARTS[1:]))

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}/{part}": np.array(getattr(self, part)) for part in _PARTS}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def matrix(self, rows: Sequence[AnyFeatures]) -> np.ndarray:
        """A column for each of `names`. Other features belong to later stages, and are left out."""
        matrix, spare = np.zeros((len(rows), len(self.names) + 1)), len(self.names)
        column = self._columns.get
        places = [number for number, row in enumerate(rows) for _ in row]
        matrix[places, [column(name, spare) for row in rows for name in row]] = [
            v for row in rows for v in row.values()
        ]
        return matrix[:, :spare]

    def scores(self, rows: Sequence[AnyFeatures], kind: int) -> np.ndarray:
        """For a question whose `question_class` is `kind`."""
        return self.matrix(rows) @ self.weights[kind]

    def chance(self, features: AnyFeatures, kind: int) -> float:
        """For a model of one yes or no."""
        return sigmoid(self.scores([features], kind)).item()

    def probabilities(self, rows: Sequence[AnyFeatures], kind: int) -> np.ndarray:
        """For each row, the chance that it is the right one of them."""
        return softmax(self.scores(rows, kind))
