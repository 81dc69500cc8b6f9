"""The relation model: a logistic regression for each relation, over a hidden layer that they all share.

The layer sums a vector for each feature of the pair, of its head and of its tail, and the encoder's view of the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from askwell.knowledge.extraction.mention_vectors import WIDTH
from askwell.knowledge.extraction.pairs import GROUPS, HASH_BITS, Pairs
from askwell.learning.npz import Arrays

HIDDEN = 128
_VECTOR_SCALE = np.float32(1 / 128)
_PASSAGES_A_STEP = 2
_DROPOUT = 0.6
_TABLES = ("things", "pairs")
_LAYERS = (*_TABLES, "vectors", "weights", "biases")
_LEARNING_RATE, _INITIAL_SQUARES = 0.02, 1e-3
_STEP = 0.02
"""The two large tables are stored as multiples of this, which costs no accuracy and packs small."""
_NEGATIVES_KEPT = 0.5
_INITIAL_BIAS = -6.0


@dataclass(frozen=True)
class TrainingPassage:
    """One passage, with each pair's wanted probability for each relation."""

    pairs: Pairs
    targets: np.ndarray
    weights: np.ndarray
    """How much each pair counts."""


class Network:
    """Adagrad's sums are kept with the weights, so later training moves what is well known least."""

    def __init__(self, arrays: Arrays) -> None:
        self.relations: list[str] = arrays["relations"].tolist()
        self._known = {name: arrays[f"known_{name}"] for name in _TABLES}
        self._layers = {name: arrays[name] * np.float32(_STEP if name in _TABLES else 1) for name in _LAYERS}
        self._squares = {name: arrays[f"{name}_squares"].copy() for name in _LAYERS}

    @classmethod
    def untrained(cls) -> "Network":
        vectors = np.random.default_rng(0).normal(0, 0.05, (WIDTH, 2 * HIDDEN))
        layers = [np.zeros((0, 2 * HIDDEN)), np.zeros((0, HIDDEN)), vectors, np.zeros((0, HIDDEN)), np.zeros((0, 1))]
        known = dict.fromkeys(_TABLES, np.zeros(0, np.int32))
        squares = {name: np.full(len(layer), _INITIAL_SQUARES) for name, layer in zip(_LAYERS, layers, strict=True)}
        return cls(_packed([], known, dict(zip(_LAYERS, layers, strict=True)), squares))

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return _packed(self.relations, self._known, self._layers, self._squares)

    def probabilities(self, pairs: Pairs, dropout: np.random.Generator | None = None) -> np.ndarray:
        """A row for each pair and a column for each relation. With `dropout`, as training would see them."""
        inputs = self._inputs(pairs, dropout)
        return self._outputs(self._hidden(inputs, pairs.ends))

    def grown(
        self, relations: Sequence[str], like: Sequence[int | None], passages: Sequence[TrainingPassage]
    ) -> "Network":
        """A copy with room for the passages' features. Each relation starts `like` one of this model's, or afresh."""
        known, layers, squares = {}, dict(self._layers), dict(self._squares)
        for name, seen in (("things", "thing_features"), ("pairs", "pair_features")):
            # A feature that one passage alone has could only learn that passage by heart.
            found = np.concatenate([np.unique(getattr(passage.pairs, seen)) for passage in passages])
            features, counts = np.unique(found, return_counts=True)
            new = np.setdiff1d(features[counts > (len(passages) > 20)], self._known[name])
            known[name] = np.concatenate([self._known[name], new])
            layers[name] = np.pad(layers[name], ((0, len(new)), (0, 0)))
            squares[name] = np.pad(squares[name], (0, len(new)), constant_values=_INITIAL_SQUARES)
        rows = [len(self.relations) + place if row is None else row for place, row in enumerate(like)]
        fresh = {
            "weights": np.random.default_rng(0).normal(0, 0.05, (len(like), HIDDEN)),
            "biases": np.full((len(like), 1), _INITIAL_BIAS),
        }
        for name in fresh:
            layers[name] = np.vstack([layers[name], fresh[name]])[rows]
            squares[name] = np.pad(squares[name], (0, len(like)), constant_values=_INITIAL_SQUARES)[rows]
        return Network(_packed(relations, known, layers, squares))

    def learn(self, passages: Sequence[TrainingPassage], passes: int) -> None:
        """Adagrad, in place. Each pass sees every related pair and a new sample of the unrelated ones."""
        random = np.random.default_rng(0)
        for _ in range(passes):
            order = random.permutation(len(passages))
            for first in range(0, len(order), _PASSAGES_A_STEP):
                batch = [passages[place] for place in order[first : first + _PASSAGES_A_STEP]]
                for name, (rows, gradient) in self._gradients(batch, random).items():
                    self._squares[name][rows] += (gradient**2).mean(axis=1)
                    self._layers[name][rows] -= gradient * (_LEARNING_RATE / np.sqrt(self._squares[name][rows, None]))

    def _gradients(
        self, batch: Sequence[TrainingPassage], random: np.random.Generator
    ) -> dict[str, tuple[np.ndarray | slice, np.ndarray]]:
        pairs = Pairs.joined([passage.pairs for passage in batch])
        targets, weights = (np.concatenate([getattr(one, name) for one in batch]) for name in ("targets", "weights"))
        chance = np.where((targets.max(axis=1) > 0.2) | (weights > 1), 1, _NEGATIVES_KEPT)
        kept = np.flatnonzero(random.random(len(chance)) < chance)
        inputs, ends = self._inputs(pairs, random), pairs.ends[kept]
        inputs["pairs"] = inputs["pairs"][kept]
        hidden = self._hidden(inputs, ends)
        errors = self._outputs(hidden) - targets[kept]
        errors *= (weights / chance)[kept, None].astype(np.float32)
        back = (errors @ self._layers["weights"]) * (hidden > 0)
        ones, columns, shape = np.ones(len(kept), np.float32), np.arange(len(kept)), (len(pairs.names), len(kept))
        to_things = np.hstack([csr_array((ones, (end, columns)), shape) @ back for end in ends.T])
        return {
            "things": _by_feature(inputs["things"], to_things),
            "pairs": _by_feature(inputs["pairs"], back),
            "vectors": (slice(None), inputs["vectors"].T @ to_things),
            "weights": (slice(None), errors.T @ hidden),
            "biases": (slice(None), errors.sum(axis=0)[:, None]),
        }

    def _outputs(self, hidden: np.ndarray) -> np.ndarray:
        return expit(hidden @ self._layers["weights"].T + self._layers["biases"].T)

    def _hidden(self, inputs: dict[str, csr_array], ends: np.ndarray) -> np.ndarray:
        things = inputs["things"] @ self._layers["things"] + inputs["vectors"] @ self._layers["vectors"]
        hidden = inputs["pairs"] @ self._layers["pairs"]
        hidden += things[ends[:, 0], :HIDDEN]
        hidden += things[ends[:, 1], HIDDEN:]
        return np.maximum(hidden, 0, out=hidden)

    def _inputs(self, pairs: Pairs, dropout: np.random.Generator | None) -> dict[str, csr_array]:
        inputs = {
            "things": self._matrix("things", pairs.thing_features, pairs.thing_sizes),
            "pairs": self._matrix("pairs", pairs.pair_features, pairs.pair_sizes),
            "vectors": pairs.vectors * _VECTOR_SCALE,
        }
        if dropout:
            for values in (inputs["things"].data, inputs["pairs"].data, inputs["vectors"]):
                values *= (dropout.random(values.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        return inputs

    def _matrix(self, name: str, features: np.ndarray, sizes: np.ndarray) -> csr_array:
        columns = self._columns[name][features]
        known = columns >= 0
        bounds = np.append(0, known.cumsum())[np.append(0, sizes.cumsum())]
        values = np.full(bounds[-1], 0.5, np.float32)
        return csr_array((values, columns[known], bounds), (len(sizes), len(self._known[name])))

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        tables = {name: np.full(len(GROUPS) << HASH_BITS, -1, np.int32) for name in self._known}
        for name, features in self._known.items():
            tables[name][features] = np.arange(len(features))
        return tables


def _by_feature(inputs: csr_array, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features that occur, and the gradient of their rows alone."""
    rows, columns = np.unique(inputs.indices, return_inverse=True)
    return rows, csr_array((inputs.data, columns, inputs.indptr), (inputs.shape[0], len(rows))).T @ gradient


def _packed(relations: Sequence[str], known: Arrays, layers: Arrays, squares: Arrays) -> dict[str, np.ndarray]:
    arrays = {"relations": np.array(relations, str)} | {f"known_{name}": known[name] for name in known}
    for name, layer in layers.items():
        arrays[name] = np.rint(layer / _STEP).clip(-127, 127).astype(np.int8) if name in known else layer.astype("f4")
        arrays[f"{name}_squares"] = squares[name].astype(np.float32)
    return arrays
