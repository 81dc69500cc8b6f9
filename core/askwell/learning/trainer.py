"""The one trainer: a softmax over each example's candidates, its weights pulled toward given ones.

Candidates of all examples lie end to end in one array, and `sizes` says how many each example has.
"""

from typing import Any

import numpy as np


def log_probabilities(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    starts = np.cumsum(sizes) - sizes
    shifted = scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)
    return shifted - np.repeat(np.log(np.add.reduceat(np.exp(shifted), starts)), sizes)


def probabilities(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.exp(log_probabilities(scores, sizes))


def fit(
    features: Any,
    sizes: np.ndarray,
    right: np.ndarray,
    prior: np.ndarray,
    pull: float,
    *,
    offsets: np.ndarray | float = 0.0,
    tolerance: float = 1e-3,
) -> np.ndarray:
    """The weights that minimise the sum of -log P(a right candidate), plus `pull` / 2 * |weights - prior|².

    Candidates score `features @ weights + offsets`; `features` is an array, a sparse matrix or a linear operator.
    `right` marks at least one candidate of every example. Training stops when the gradient is below `tolerance`.
    """
    from scipy.optimize import minimize

    sizes, right = np.asarray(sizes), np.asarray(right, bool)
    if not len(sizes):
        return prior.copy()
    starts = np.cumsum(sizes) - sizes
    if not (sizes.all() and np.logical_or.reduceat(right, starts).all()):
        raise ValueError("Every example needs a right candidate.")
    transposed = features.T
    latest: dict[str, np.ndarray] = {}

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_probabilities(np.asarray(features @ weights + offsets, np.float64), sizes)
        right_logs = log_probabilities(np.where(right, logs, -np.inf), sizes)
        wanted, moved = np.exp(right_logs), weights - prior
        latest.update(weights=weights, probabilities=np.exp(logs))
        value = wanted[right] @ (right_logs[right] - logs[right]) + pull / 2 * (moved @ moved)
        return value, transposed @ (latest["probabilities"] - wanted) + pull * moved

    def curvature(weights: np.ndarray, direction: np.ndarray) -> np.ndarray:
        if weights is not latest["weights"]:
            if not np.array_equal(weights, latest["weights"]):
                loss(weights)
            latest["weights"] = weights
        change = latest["probabilities"] * (features @ direction)
        change -= latest["probabilities"] * np.repeat(np.add.reduceat(change, starts), sizes)
        return transposed @ change + pull * direction

    options = {"gtol": tolerance, "maxiter": 100, "initial_trust_radius": 10.0}
    return minimize(loss, prior.astype(np.float64), jac=True, hessp=curvature, method="trust-ncg", options=options).x
