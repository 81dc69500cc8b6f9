"""Fits one of the ranker's linear models: weights that all questions share, and a smaller set for each class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from askwell.answers.features import Features
from askwell.answers.ranking.linear import Linear
from askwell.learning import trainer

L2 = 3.0
CLASS_SCALE = 0.1
"""How much more freely the shared weights move than a class's own."""


@dataclass(frozen=True)
class RankingExample:
    """Rows to choose among, some of them right."""

    kind: int
    rows: Sequence[Features]
    right: Sequence[bool]

    @classmethod
    def yes_or_no(cls, kind: int, row: Features, yes: bool) -> "RankingExample":
        return cls(kind, [row, {}], [yes, not yes])


class Design:
    """Examples as one matrix, to fit any number of models on."""

    def __init__(self, examples: Sequence[RankingExample], also: Sequence[str] = ()) -> None:
        """`also` names features to have a column even if no row has them."""
        examples = [example for example in examples if any(example.right)]
        rows = [row for example in examples for row in example.rows]
        self.names = sorted(set().union(*rows, also))
        blank = Linear.blank(self.names)
        blocks = [sparse.csr_array(blank.matrix(rows[at : at + 9999])) for at in range(0, len(rows), 9999)]
        self._matrix = sparse.vstack(blocks, "csr")
        self._sizes = np.array([len(example.rows) for example in examples])
        self._kinds = np.repeat([example.kind for example in examples], self._sizes)
        self._right = np.concatenate([example.right for example in examples])

    def fit(self, uses: Callable[[str], bool], prior: Linear | None = None) -> Linear:
        """Of the features that it `uses`. The L2 penalty is for leaving the `prior`'s weights, or else zero."""
        names, kinds = list(filter(uses, self.names)), self._kinds
        matrix = self._matrix[:, [self.names.index(name) for name in names]]
        filled = np.count_nonzero(np.diff(matrix.indptr))
        means = matrix.sum(axis=0) / filled
        spreads = np.sqrt(np.maximum(matrix.power(2).sum(axis=0) / filled - means**2, 0.01))
        start = Linear.blank(names).weights
        for column, name in enumerate(prior.names if prior else ()):
            start[:, names.index(name)] = prior.weights[:, column]

        offsets = (matrix @ start.T)[np.arange(len(kinds)), kinds]
        shared = (matrix @ sparse.diags_array(1 / spreads)).tocsr()
        columns = shared.indices + np.repeat(kinds, np.diff(shared.indptr)) * len(names)
        own = sparse.csr_array((shared.data * CLASS_SCALE, columns, shared.indptr), (len(kinds), start.size))
        features, l2 = sparse.hstack([shared, own], "csr"), L2 * (4 if prior else 1)
        zeros = np.zeros(features.shape[1])
        fitted = trainer.fit(features, self._sizes, self._right, zeros, l2, offsets=offsets, tolerance=0.5)
        common, *by_class = fitted.reshape(-1, len(names))
        return Linear(names, start + (common + CLASS_SCALE * np.array(by_class)) / spreads, means, spreads)
