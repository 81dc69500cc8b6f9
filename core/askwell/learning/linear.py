"""The linear model over an open vocabulary of named features, such as words, and over vectors.

A feature's key is a hash of its name, so weights mean the same in any process and any release.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Protocol
from zlib import crc32

import numpy as np

from askwell.learning import trainer
from askwell.learning.npz import Arrays

NEGLIGIBLE = 0.004


def keys_of(names: Iterable[str]) -> np.ndarray:
    """Each feature name's hash."""
    return np.fromiter(map(crc32, map(str.encode, names)), np.uint32)


@dataclass(frozen=True, eq=False)
class FeatureRows:
    """Things to score, such as tokens or questions: each has `sizes[i]` named features and one dense vector."""

    keys: np.ndarray
    values: np.ndarray
    sizes: np.ndarray
    dense: np.ndarray

    @classmethod
    def of(cls, features: Sequence[Mapping[str, float]], dense: np.ndarray | None = None) -> "FeatureRows":
        values = np.fromiter(chain.from_iterable(row.values() for row in features), np.float32)
        sizes = np.fromiter(map(len, features), np.int32)
        dense = np.zeros((len(features), 0), np.float32) if dense is None else dense
        return cls(keys_of(chain.from_iterable(features)), values, sizes, dense)

    @classmethod
    def stack(cls, parts: Sequence["FeatureRows"]) -> "FeatureRows":
        fields = zip(*((part.keys, part.values, part.sizes, part.dense) for part in parts), strict=True)
        return cls(*map(np.concatenate, fields))

    def __len__(self) -> int:
        return len(self.sizes)

    def without_vectors(self) -> "FeatureRows":
        return FeatureRows(self.keys, self.values, self.sizes, np.zeros((len(self), 0), np.float32))

    def reduced(self) -> "FeatureRows":
        """Rows with the same dot products, in only as many dimensions as there are rows."""
        _, matrix = self.sparse
        values, vectors = np.linalg.eigh((matrix @ matrix.T).toarray() + self.dense @ self.dense.T)
        return FeatureRows.of([{}] * len(self), (vectors * np.sqrt(np.maximum(values, 0))).astype(np.float32))

    @cached_property
    def sparse(self) -> tuple[np.ndarray, Any]:
        """The distinct keys in order, and a matrix with a column for each."""
        from scipy.sparse import csr_array

        distinct, columns = np.unique(self.keys, return_inverse=True)
        bounds = np.concatenate([[0], np.cumsum(self.sizes)]).astype(np.int32)
        return distinct, csr_array((self.values, columns.astype(np.int32), bounds), (len(self), len(distinct)))


@dataclass(frozen=True, eq=False)
class Weights:
    """For each key and each dimension of the dense vector, a weight on each output."""

    keys: np.ndarray
    sparse: np.ndarray
    dense: np.ndarray

    @classmethod
    def load(cls, arrays: Arrays, name: str) -> "Weights":
        sparse, dense = (arrays[f"{name}_{part}"].astype(np.float32) for part in ("sparse", "dense"))
        return cls(arrays[f"{name}_keys"], sparse, dense)

    @classmethod
    def summing(cls, rows: FeatureRows, amounts: np.ndarray) -> "Weights":
        """Each row's features times its amounts, added up."""
        keys, matrix = rows.sparse
        return cls(keys, matrix.T @ amounts, rows.dense.T @ amounts)

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        """In half precision, and without the features that weigh next to nothing."""
        kept = (np.abs(self.sparse) > NEGLIGIBLE).any(axis=1)
        sparse, dense = self.sparse[kept].astype(np.float16), self.dense.astype(np.float16)
        return {f"{name}_keys": self.keys[kept], f"{name}_sparse": sparse, f"{name}_dense": dense}

    def lookup(self, keys: np.ndarray) -> np.ndarray:
        """A row of weights for each key: zeros for one that is unknown."""
        if not len(self.keys):
            return np.zeros((len(keys), self.sparse.shape[1]), np.float32)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return self.sparse[places] * (self.keys[places] == keys)[:, None]

    def scores(self, rows: FeatureRows) -> np.ndarray:
        keys, matrix = rows.sparse
        return matrix @ self.lookup(keys) + rows.dense @ self.dense

    def __add__(self, other: "Weights") -> "Weights":
        new = np.setdiff1d(other.keys, self.keys, assume_unique=True)
        places = np.searchsorted(self.keys, new)
        keys, sparse = np.insert(self.keys, places, new), np.insert(self.sparse, places, 0, axis=0)
        sparse[np.searchsorted(keys, other.keys)] += other.sparse
        return Weights(keys, sparse, self.dense + other.dense)

    def __mul__(self, factor: float) -> "Weights":
        return Weights(self.keys, self.sparse * factor, self.dense * factor)


class CandidateRows(Protocol):
    """How the outputs of rows add up to the scores of each example's candidates."""

    sizes: np.ndarray
    outputs: int

    def forward(self, row_scores: np.ndarray) -> np.ndarray: ...

    def backward(self, amounts: np.ndarray) -> np.ndarray:
        """The transpose of `forward`."""


class Classes:
    """Each row is an example, and each output a candidate."""

    def __init__(self, rows: int, outputs: int) -> None:
        self.sizes, self.outputs = np.full(rows, outputs), outputs

    def forward(self, row_scores: np.ndarray) -> np.ndarray:
        return row_scores.ravel()

    def backward(self, amounts: np.ndarray) -> np.ndarray:
        return amounts.reshape(-1, self.outputs)


class Rivals:
    """Each row is a candidate, and so many rows in turn are one example's."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes, self.outputs = np.array(sizes), 1

    def forward(self, row_scores: np.ndarray) -> np.ndarray:
        return row_scores.ravel()

    def backward(self, amounts: np.ndarray) -> np.ndarray:
        return amounts.reshape(-1, 1)


class GroupedClasses:
    """As `Classes`, with one more output for each group, which all its members share: rare ones learn from the rest."""

    def __init__(self, rows: int, groups: Sequence[str]) -> None:
        members = np.unique(groups)[:, None] == np.array(groups)
        self._sums = np.vstack([np.eye(len(groups)), members], dtype=np.float32)
        self.sizes, self.outputs = np.full(rows, len(groups)), len(self._sums)

    def forward(self, row_scores: np.ndarray) -> np.ndarray:
        return (row_scores @ self._sums).ravel()

    def backward(self, amounts: np.ndarray) -> np.ndarray:
        return amounts.astype(np.float32).reshape(len(self.sizes), -1) @ self._sums.T

    def ungrouped(self, weights: Weights) -> Weights:
        """The same scores from one output for each class."""
        return Weights(weights.keys, weights.sparse @ self._sums, weights.dense @ self._sums)


def train(
    rows: FeatureRows,
    choices: CandidateRows,
    right: np.ndarray,
    l2: float,
    *,
    offsets: np.ndarray | float = 0.0,
    min_count: int = 1,
    tolerance: float | None = None,
) -> Weights:
    """Fit weights, with an L2 penalty of strength `l2`, for the features found in at least `min_count` rows."""
    from scipy.sparse.linalg import LinearOperator

    keys, matrix = rows.sparse
    if min_count > 1:
        common = np.bincount(matrix.indices) >= min_count
        keys, matrix = keys[common], matrix[:, common]
    shape, transposed = (len(keys) + rows.dense.shape[1], choices.outputs), matrix.T

    def split(flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat.astype(np.float32).reshape(shape), [len(keys)])

    def forward(flat: np.ndarray) -> np.ndarray:
        sparse, dense = split(flat)
        return choices.forward(matrix @ sparse + rows.dense @ dense)

    def backward(amounts: np.ndarray) -> np.ndarray:
        by_row = choices.backward(amounts).astype(np.float32)
        by_row[np.abs(by_row) < 1e-12] = 0  # Subnormal floats are many times slower to multiply.
        return np.concatenate([transposed @ by_row, (by_row.T @ rows.dense).T]).ravel()

    tolerance = tolerance or len(choices.sizes) / 3000
    zeros = np.zeros(shape[0] * shape[1])
    operator = LinearOperator((len(right), len(zeros)), forward, backward, dtype=np.float32)
    return Weights(
        keys, *split(trainer.fit(operator, choices.sizes, right, zeros, l2, offsets=offsets, tolerance=tolerance))
    )


def train_classifier(rows: FeatureRows, classes: np.ndarray, count: int, l2: float, min_count: int = 1) -> Weights:
    """A multinomial logistic regression. `classes` numbers each row's class, of `count` in all."""
    return train(rows, Classes(len(rows), count), one_hot(classes, count), l2, min_count=min_count)


def one_hot(classes: np.ndarray, count: int) -> np.ndarray:
    """The `right` candidates of `Classes`, from each row's class."""
    return (classes[:, None] == np.arange(count)).ravel()
