"""The weights that ship with Askwell, as `training/questions.py` builds them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

import numpy as np

from askwell.learning.linear import Weights
from askwell.learning.npz import unpack
from askwell.load_once import once
from askwell.questions.ground_constants import DecisionTree
from askwell_resources import FOLDER

WEIGHTS = FOLDER / "questions"


@dataclass(frozen=True, eq=False)
class Shipped:
    spans: Weights
    types: Weights
    """An output for each of `scheme.TYPES`, in order."""
    ground: Weights
    """Two outputs: not a ground constant, and a ground constant."""
    forms: Weights
    """An output for each of `FORMS`, in order."""
    commonness: Weights
    tree: DecisionTree
    confusions: np.ndarray
    """Held-out training questions, counted by labelled and by predicted type."""

    @classmethod
    def load(cls, readings: Path = WEIGHTS / "readings.npz") -> "Shipped":
        arrays = unpack(readings) | unpack(WEIGHTS / "ground.npz") | unpack(WEIGHTS / "forms.npz")
        names = "spans", "types", "ground", "forms", "commonness"
        spans, types, ground, forms, commonness = (Weights.load(arrays, name) for name in names)
        return cls(spans, types, ground, forms, commonness, DecisionTree.load(arrays), arrays["confusions"])

    @cached_property
    def stamp(self) -> int:
        """Changes whenever the weights do."""
        parts = self.spans, self.types, self.ground, self.forms
        return crc32(np.concatenate([part.dense.ravel() for part in parts]).data)


shipped = once(Shipped.load)
