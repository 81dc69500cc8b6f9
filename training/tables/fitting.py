"""Trains a network on answers alone: it raises the summed probability of all the queries that give the right one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from askwell.answers.tables.parsing.features import CROSSED
from askwell.answers.tables.parsing.ranker import Network
from askwell.learning.trainer import softmax
from training.tables.examples import Choice

WIDTH, HIDDEN = 64, 48
EPOCHS, DROPOUT = 5, 0.25
RATE, WIDE_RATE, DENSE_RATE = 0.04, 0.1, 0.02
LEAST_SEEN, LEAST_SEEN_FOR_A_VECTOR = 7, 35
"""In so many questions."""


def with_common_features(choices: Sequence[Choice], names: Sequence[str]) -> tuple[list[Choice], list[str], int]:
    """Drop the rare features and number the others again. Also says how many of them have vectors."""
    seen = np.zeros(len(names), int)
    for choice in choices:
        seen[choice.encoded.features] += not choice.is_held_out
    has_vector = (seen >= LEAST_SEEN_FOR_A_VECTOR) & np.array([name[0] != CROSSED for name in names])
    kept = np.concatenate([np.flatnonzero(has_vector), np.flatnonzero(~has_vector & (seen >= LEAST_SEEN))])
    numbers = np.full(len(names), -1, np.int32)
    numbers[kept] = np.arange(len(kept))

    def renumbered(choice: Choice) -> Choice:
        features, sizes = numbers[choice.encoded.features], choice.encoded.sizes
        parts = np.repeat(np.arange(len(sizes)), sizes)[features >= 0]
        encoded = replace(
            choice.encoded, features=features[features >= 0], sizes=np.bincount(parts, minlength=len(sizes))
        )
        return replace(choice, encoded=encoded)

    return list(map(renumbered, choices)), [names[number] for number in kept], int(has_vector.sum())


def fit(choices: Sequence[Choice], features: int, vectors: int, seed: int) -> Network:
    """By AdaGrad, a question at a time. With no `vectors` the model is linear."""
    random = np.random.default_rng(seed)
    shapes = {(features,): 0, (vectors, WIDTH): 0.03, (WIDTH, HIDDEN): WIDTH**-0.5, (HIDDEN,): 0}
    layers = [random.normal(0, spread, shape) for shape, spread in (*shapes.items(), ((HIDDEN,), HIDDEN**-0.5))]
    network = Network(*(layer.astype(np.float32) for layer in layers))
    squares = Network(*(np.full(len(layer), 0.1, np.float32) for layer in layers))
    for epoch in range(EPOCHS):
        for place in random.permutation(len(choices)):
            # Until it can rank at all, a question with no right query would only teach it to give up.
            if epoch or choices[place].right.any():
                _learn(network, squares, choices[place], random, 1 if epoch < EPOCHS - 1 else 0.5)
    return network


def _learn(network: Network, squares: Network, choice: Choice, random: np.random.Generator, pace: float) -> None:
    encoded, incidence = choice.encoded, choice.encoded.incidence()
    present, columns = np.unique(encoded.features, return_inverse=True)
    kept = (random.random(len(present), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
    ends = np.concatenate([[0], encoded.sizes.cumsum()])
    parts = sparse.csr_array((kept[columns], columns, ends), (len(encoded.sizes), len(present)))
    deep = present[: present.searchsorted(len(network.vectors))]
    own = np.zeros((len(present), WIDTH + 1), np.float32)
    own[: len(deep), 1:], own[:, 0] = network.vectors[deep], network.weights[present]

    summed = incidence @ (parts @ own)
    first = np.maximum(summed[:, 1:], 0)
    second = np.maximum(first @ network.hidden + network.bias, 0)
    scores = summed[:, 0] + second @ network.output
    right = choice.right if choice.right.any() else choice.answers == 0 if choice.kind == "unanswerable" else 0
    errors = softmax(scores)
    errors[right] -= softmax(np.atleast_1d(scores[right])).reshape(np.shape(errors[right]))

    telling = np.flatnonzero(np.abs(errors) > 1e-3)
    errors, first, second = errors[telling], first[telling], second[telling]
    back = np.outer(errors, network.output) * (second > 0)
    gradient = parts.T @ (incidence[telling].T @ np.column_stack([errors, back @ network.hidden.T * (first > 0)]))
    steps = (
        ("weights", present, gradient[:, 0], WIDE_RATE),
        ("vectors", deep, gradient[: len(deep), 1:], RATE),
        ("hidden", slice(None), first.T @ back, DENSE_RATE),
        ("bias", slice(None), back.sum(axis=0), DENSE_RATE),
        ("output", slice(None), errors @ second, DENSE_RATE),
    )
    for name, rows, slope, rate in steps:
        seen = getattr(squares, name)
        seen[rows] += slope**2 if slope.ndim == 1 else np.einsum("ij,ij->i", slope, slope) / slope.shape[1]
        getattr(network, name)[rows] -= (slope.T * (pace * rate / np.sqrt(seen[rows]))).T
