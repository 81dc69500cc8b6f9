"""The model that ranks a question's queries, and says how likely the first is to be right."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from askwell.answers.tables.parsing.candidates import Candidates
from askwell.learning.npz import Arrays, unpack
from askwell.learning.trainer import sigmoid, softmax
from askwell.load_once import once
from askwell_resources import FOLDER

WEIGHTS = FOLDER / "answers" / "tables.npz"
LEAST_GIVEN = 0.6
"""An answer with less confidence is declined."""


@dataclass(frozen=True)
class Encoded:
    """A question's candidates as arrays."""

    features: np.ndarray
    """The numbers of each part's features, end to end."""
    sizes: np.ndarray
    """How many each part has."""
    parts: np.ndarray
    """The numbers of each candidate's parts, end to end."""
    counts: np.ndarray
    used: np.ndarray
    words: int
    traits: np.ndarray
    """For each candidate, what its confidence depends on beside its probability."""

    @classmethod
    def of(cls, candidates: Candidates, features: Sequence[Sequence[int]]) -> "Encoded":
        found = candidates.all
        return cls(
            np.fromiter(chain.from_iterable(features), np.int32),
            np.array(list(map(len, features)), np.int32),
            np.fromiter(chain.from_iterable(one.parts for one in found), np.int16),
            np.array([len(one.parts) for one in found], np.int8),
            np.array([one.used for one in found], np.int64),
            len(candidates.wording.words),
            np.array([candidates.traits(one) for one in found], np.int8),
        )

    def incidence(self) -> np.ndarray:
        """Which parts each candidate has: its own, the words that it leaves unused, and the question."""
        matrix = np.zeros((len(self.counts), len(self.sizes)), np.float32)
        matrix[np.repeat(np.arange(len(self.counts)), self.counts), self.parts] = 1
        matrix[:, : self.words + 1] = ~self.used[:, None] >> np.arange(self.words + 1) & 1
        return matrix


@dataclass(frozen=True)
class Network:
    """A weight for every feature, beside two hidden layers over those that have a vector. These come first."""

    weights: np.ndarray
    vectors: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    def scores(self, encoded: Encoded, incidence: np.ndarray) -> np.ndarray:
        from scipy import sparse

        ends = np.concatenate([[0], encoded.sizes.cumsum()])
        shape = len(encoded.sizes), len(self.weights)
        parts = sparse.csr_array((np.ones(len(encoded.features), np.float32), encoded.features, ends), shape)
        first = np.maximum(incidence @ (parts[:, : len(self.vectors)] @ self.vectors), 0)
        return incidence @ (parts @ self.weights) + np.maximum(first @ self.hidden + self.bias, 0) @ self.output


@dataclass(frozen=True)
class Ranker:
    names: Sequence[str]
    networks: Sequence[Network]
    """Trained apart. Where they disagree, the answer is less sure."""
    calibration: np.ndarray
    """The weights of `doubts`."""

    @staticmethod
    @once
    def shipped() -> "Ranker":
        return Ranker.from_arrays(unpack(WEIGHTS))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Ranker":
        layers = (arrays[name].astype(np.float32) for name in Network.__annotations__)
        networks = [Network(*own) for own in zip(*layers, strict=True)]
        return cls(arrays["names"].tobytes().decode().split("\n"), networks, arrays["calibration"])

    def arrays(self) -> dict[str, np.ndarray]:
        layers = {name: [getattr(one, name) for one in self.networks] for name in Network.__annotations__}
        names = np.frombuffer("\n".join(self.names).encode(), np.uint8)
        halved = {name: np.array(layer, np.float16) for name, layer in layers.items()}
        return {"names": names, "calibration": self.calibration, **halved}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def encode(self, candidates: Candidates) -> Encoded:
        numbers = self._numbers
        return Encoded.of(candidates, [[numbers[one] for one in part if one in numbers] for part in candidates.parts])

    def scores(self, encoded: Encoded) -> np.ndarray:
        """The logarithm of each candidate's probability."""
        incidence = encoded.incidence()
        chances = [softmax(network.scores(encoded, incidence).astype(float)) for network in self.networks]
        return np.log(np.mean(chances, axis=0) + 1e-12)

    def confidence(self, chances: np.ndarray, own: Sequence[int], nothing: float, traits: Sequence[int]) -> float:
        return float(sigmoid(doubts(chances[own], nothing, traits) @ self.calibration))


def doubts(chances: np.ndarray, nothing: float, traits: Sequence[int]) -> np.ndarray:
    """From the probabilities of the queries that give an answer, that of giving none, and the likeliest's traits."""
    shares = np.clip([chances.sum(), chances.max(), nothing, chances.sum() / (1.0001 - nothing)], 1e-4, 1 - 1e-4)
    return np.array([1, *np.log(shares / (1 - shares)), shares[0], *traits])
