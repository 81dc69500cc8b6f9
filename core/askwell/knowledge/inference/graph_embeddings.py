"""Latent factors of a dense graph (ComplEx, Trouillon et al., 2016): what entities with like facts have in common."""

import numpy as np
from scipy.sparse import csr_array

_RANK = 100
_BATCH, _RIVALS = 1000, 1000
_RATE, _PENALTY = 0.1, 0.03


class Factors:
    def __init__(self, entities: int, relations: int) -> None:
        self._random = np.random.default_rng(0)
        self._tables = [
            self._random.normal(0, 0.01, (rows, 2 * _RANK)).astype(np.float32) for rows in (entities, relations)
        ]
        self._squares = [np.full_like(table, 1e-10) for table in self._tables]

    def scores(self, heads: np.ndarray, relation: int, tails: np.ndarray) -> np.ndarray:
        entities, relations = self._tables
        return _real(_complex(entities[heads]) * _complex(relations[relation])) @ entities[tails].T

    def learn(self, facts: np.ndarray, passes: int) -> None:
        """Adagrad on a softmax that picks each fact's tail, and its head, from a sample of rivals."""
        size = min(_BATCH, max(len(facts) // 25, 50))
        for _ in range(passes):
            shuffled = self._random.permutation(facts)
            for first in range(0, len(facts), size):
                self._step(shuffled[first : first + size])

    def _step(self, facts: np.ndarray) -> None:
        entities, relations = self._tables
        rivals = self._random.choice(len(entities), min(_RIVALS, len(entities)), replace=False)
        head, relation, tail = (
            _complex(table[ids]) for table, ids in zip((entities, relations, entities), facts.T, strict=True)
        )
        queries, answers = _real(np.vstack([head * relation, tail * relation.conj()])), _real(np.vstack([tail, head]))
        others = entities[rivals]
        odds = queries @ others.T
        odds -= np.einsum("ij,ij->i", queries, answers)[:, None] - np.float32(np.log(len(entities) / len(rivals)))
        np.exp(np.minimum(odds, 60, out=odds), out=odds)
        odds[np.concatenate([facts[:, 2], facts[:, 0]])[:, None] == rivals] = 0
        totals = odds.sum(axis=1, keepdims=True)
        share, missed = 1 / (1 + totals), totals / (1 + totals)
        forward, backward = np.split(_complex(share * (odds @ others) - missed * answers), 2)
        to_tail, to_head = np.split(_complex(-missed * queries), 2)
        to_head += forward * relation.conj() + _shrinkage(head)
        to_tail += backward * relation + _shrinkage(tail)
        to_relation = forward * head.conj() + backward.conj() * tail + _shrinkage(relation)
        gradients = np.vstack([_real(to_head), _real(to_tail), odds.T @ (share * queries)]), _real(to_relation)
        owners = np.concatenate([facts[:, 0], facts[:, 2], rivals]), facts[:, 1]
        for table, squares, gradient, ids in zip(self._tables, self._squares, gradients, owners, strict=True):
            rows, places = np.unique(ids, return_inverse=True)
            summed = csr_array((np.ones(len(ids), np.float32), (places, np.arange(len(ids))))) @ gradient
            seen = squares[rows] = squares[rows] + summed**2
            table[rows] -= _RATE * summed / np.sqrt(seen)


def _shrinkage(factors: np.ndarray) -> np.ndarray:
    """The gradient of the cubed moduli (Lacroix et al., 2018)."""
    return factors * (np.abs(factors) * np.float32(6 * _PENALTY))


def _complex(rows: np.ndarray) -> np.ndarray:
    return rows.view(np.complex64)


def _real(rows: np.ndarray) -> np.ndarray:
    return rows.view(np.float32)
