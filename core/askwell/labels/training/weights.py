"""A version's weights, and their form on disk."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from askwell.learning.linear import NEGLIGIBLE
from askwell.learning.npz import Arrays, unpack

PARTS = ("analyzer", "ranker", "extra")


@dataclass(frozen=True)
class VersionWeights:
    """What was learned on top of the shipped weights. An empty part leaves that model as shipped."""

    analyzer: Arrays = field(default_factory=dict)
    ranker: Arrays = field(default_factory=dict)
    extra: Arrays = field(default_factory=dict)

    def packed(self) -> bytes:
        arrays = {f"{part}/{name}": array for part in PARTS for name, array in getattr(self, part).items()}
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **_pruned(arrays))  # Compressing would take longer than training did.
        return buffer.getvalue()

    @classmethod
    def unpacked(cls, source: bytes | Path) -> "VersionWeights":
        parts: dict[str, dict[str, np.ndarray]] = {part: {} for part in PARTS}
        for key, array in _filled(unpack(source)).items():
            part, _, name = key.partition("/")
            parts[part][name] = array
        return cls(**parts)


def _pruned(arrays: Arrays) -> dict[str, np.ndarray]:
    """Nearly all of a feature's weights, one for each of 50 types, are too small to matter. Leave those out."""
    kept = dict(arrays)
    for name in [name for name in arrays if name.endswith("_sparse")]:
        matters, keys = np.abs(arrays[name]) >= NEGLIGIBLE, name.removesuffix("sparse") + "keys"
        places = np.flatnonzero(matters)
        rows = np.flatnonzero(np.bincount(places // max(matters.shape[1], 1)))
        kept[name], kept[keys] = arrays[name].ravel()[places].astype(np.float16), arrays[keys][rows]
        kept |= {f"{name}@": np.packbits(matters[rows]), f"{name}#": np.array([len(rows), matters.shape[1]])}
    return kept


def _filled(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    for name in [name for name in arrays if f"{name}@" in arrays]:
        matters, shape = np.unpackbits(arrays.pop(f"{name}@")), arrays.pop(f"{name}#")
        whole = np.zeros(len(matters), np.float32)
        whole[np.flatnonzero(matters.view(bool))] = arrays[name]
        arrays[name] = whole[: shape.prod()].reshape(shape)
    return arrays
