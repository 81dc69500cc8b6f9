"""The one trainer: a softmax over each example's candidates, with an L2 penalty for leaving the prior weights.

Candidates of all examples lie end to end in one array, and `sizes` says how many each example has.
"""

from typing import Any

import numpy as np


def sigmoid(scores: np.ndarray | float) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -scores))


def softmax(scores: np.ndarray) -> np.ndarray:
    """Over the candidates of one example, which may have none."""
    return np.exp(scores - np.logaddexp.reduce(scores)) if len(scores) else scores


def _log_probabilities(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    starts = np.cumsum(sizes) - sizes
    shifted = scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)
    return shifted - np.repeat(np.log(np.add.reduceat(np.exp(shifted), starts)), sizes)


def probabilities(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A softmax within each of many examples."""
    return np.exp(_log_probabilities(scores, sizes))


def fit(
    features: Any,
    sizes: np.ndarray,
    right: np.ndarray,
    prior: np.ndarray,
    l2: float,
    *,
    offsets: np.ndarray | float = 0.0,
    tolerance: float = 1e-3,
) -> np.ndarray:
    """The weights that minimise the sum of -log P(a right candidate), plus `l2` / 2 * |weights - prior|².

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
        logs = _log_probabilities(np.asarray(features @ weights + offsets, np.float64), sizes)
        right_logs = _log_probabilities(np.where(right, logs, -np.inf), sizes)
        wanted, moved = np.exp(right_logs), weights - prior
        latest.update(weights=weights, probabilities=np.exp(logs))
        value = wanted[right] @ (right_logs[right] - logs[right]) + l2 / 2 * (moved @ moved)
        return value, transposed @ (latest["probabilities"] - wanted) + l2 * moved

    def curvature(weights: np.ndarray, direction: np.ndarray) -> np.ndarray:
        if weights is not latest["weights"]:
            if not np.array_equal(weights, latest["weights"]):
                loss(weights)
            latest["weights"] = weights
        change = latest["probabilities"] * (features @ direction)
        change -= latest["probabilities"] * np.repeat(np.add.reduceat(change, starts), sizes)
        return transposed @ change + l2 * direction

    options = {"gtol": tolerance, "maxiter": 100, "initial_trust_radius": 10.0}
    return minimize(loss, prior.astype(np.float64), jac=True, hessp=curvature, method="trust-ncg", options=options).x


def fit_logistic(
    features: np.ndarray, right: np.ndarray, prior: np.ndarray, l2: float, offsets: np.ndarray, tolerance: float = 1e-3
) -> np.ndarray:
    """A logistic regression with a prior and offsets, which scikit-learn's lacks.

    Each row is a choice between "right", which has the features, and "wrong", which scores zero.
    """
    candidates = np.zeros((2 * len(features), features.shape[1]))
    candidates[::2] = features
    chosen, offsets = np.column_stack([right, ~right]).ravel(), np.column_stack([offsets, 0 * offsets]).ravel()
    return fit(candidates, np.full(len(features), 2), chosen, prior, l2, offsets=offsets, tolerance=tolerance)
