"""Making scores into probabilities that come true as often as they say, and into decisions."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.metrics import log_loss, precision_recall_curve

BINS = 10


def inverse_temperature(scores: np.ndarray, classes: np.ndarray) -> float:
    """Temperature scaling: the factor on held-out scores, a column for each class, that gives the least log loss."""

    def loss(factor: float) -> float:
        return log_loss(classes, softmax(factor * scores.astype(float), axis=1), labels=range(scores.shape[1]))

    return float(minimize_scalar(loss, bounds=(0.3, 2), method="bounded").x)


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy, in bins of equal width."""
    bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(right))


def best_f1_threshold(scores: np.ndarray, right: np.ndarray) -> float:
    """The least score to accept."""
    precision, recall, thresholds = precision_recall_curve(right, scores)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return float(thresholds[f1[:-1].argmax()])
