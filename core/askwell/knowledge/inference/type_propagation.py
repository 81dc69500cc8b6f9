"""Spreads types from a few labelled entities to those that have like places in the graph.

Neighbours are seldom of one type, so labels travel two steps at a time: through a role, such as "was born somewhere",
or through a shared neighbour, such as "is a physicist".
"""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from askwell.knowledge.graph.graph import Graph

_ROUNDS = 3
_LEAST, _SURE = 0.3, 0.5


def spread(project: Path) -> list[tuple[str | None, float | None, int]]:
    """The type, its confidence and the id of each entity whose spread type is to be set or cleared."""
    graph = Graph.open(project)
    typed = graph.names.typed()
    found: dict[int, tuple[str | None, float | None]] = {name.id: (None, None) for name in typed if name.spread}
    if labels := {name.entity: name.label for name in typed if name.label}:
        found |= spread_labels(np.array(graph.claims.believed(), np.int64).reshape(-1, 3), labels)
    return [(*found[id], id) for id in found]


def spread_labels(edges: np.ndarray, labels: dict[int, str]) -> dict[int, tuple[str, float]]:
    types = sorted(set(labels.values()))
    contexts = _contexts(edges, max(edges[:, ::2].max(initial=0), *labels) + 1)
    seeds = np.zeros((contexts.shape[0], len(types)))
    seeds[list(labels), [types.index(label) for label in labels.values()]] = 1
    members = seeds
    for _ in range(_ROUNDS):
        profiles = contexts.T @ members
        likeness = contexts @ (profiles / np.linalg.norm(profiles, axis=0).clip(1e-9))
        scores = likeness**3 / (likeness**2).sum(axis=1, keepdims=True).clip(1e-9)
        # The entities reached so far weigh as much, together, as the labelled ones.
        reached = scores * (scores >= _SURE)
        members = seeds + reached * seeds.sum(axis=0) / np.maximum(reached.sum(axis=0), seeds.sum(axis=0))
    likely = np.flatnonzero(scores.max(axis=1) >= _LEAST).tolist()
    return {id: (types[scores[id].argmax()], round(float(scores[id].max()), 3)) for id in likely if id not in labels}


def _contexts(edges: np.ndarray, size: int) -> csr_array:
    """A unit row for each entity over the roles and neighbours that it shares with another, rare ones counting more."""
    heads, relations, tails = edges.T
    entities, others = np.concatenate([heads, tails]), np.concatenate([tails, heads])
    roles = np.concatenate([2 * relations, 2 * relations + 1]) * (size + 1)
    distinct, columns = np.unique(np.concatenate([roles, roles + others + 1]), return_inverse=True)
    matrix = csr_array((np.ones(len(columns)), (np.tile(entities, 2), columns)), (size, len(distinct))).sign()
    holders = matrix.sum(axis=0)
    weights = np.log1p(len(np.unique(entities)) / holders) * (holders > 1) * np.where(distinct % (size + 1), 0.5, 1)
    matrix = matrix.multiply(weights).tocsr()
    return matrix.multiply(1 / np.sqrt(matrix.multiply(matrix).sum(axis=1)).clip(1e-9)[:, None]).tocsr()
