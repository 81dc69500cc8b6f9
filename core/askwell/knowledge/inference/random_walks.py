"""Random walks along typed edges: which path types join related pairs, and with what probability."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import coo_array, csr_array

PathType = tuple[int, ...]
"""Steps. A step is twice a relation's id, plus one if it goes from the tail to the head."""

WIDEST_STEP = 100
"""A step that could go to more places than this, as from a country to its citizens, tells nothing and is not taken."""
_LEAST_PROBABILITY = 0.004
_PAIRS_SAMPLED, _WALKS = 120, 60
_SHARES = {1: 0.2, 2: 0.45, 3: 0.25, 4: 0.1}


class Walks:
    def __init__(self, edges: np.ndarray, size: int) -> None:
        """`edges` has a row of head, relation and tail for each edge among `size` nodes, none of them twice."""
        heads, relations, tails = edges.T
        origins, targets = np.concatenate([heads, tails]), np.concatenate([tails, heads])
        steps = np.concatenate([2 * relations, 2 * relations + 1])
        _, group, widths = np.unique(steps * size + origins, return_inverse=True, return_counts=True)
        kept = np.flatnonzero(widths[group] <= WIDEST_STEP)
        kept = kept[np.argsort(group[kept], kind="stable")]
        self.size, self._origins, self._steps, self._targets = size, origins[kept], steps[kept], targets[kept]
        self._chances = (1 / widths[group[kept]]).astype(np.float32)
        self._base = int(steps.max(initial=0)) + 2
        self._ways = [self._ordered(self._origins, self._targets), self._ordered(self._targets, self._origins)]
        self._transition = lru_cache(256)(self._transition_of)

    def probabilities(self, starts: np.ndarray, paths: Sequence[PathType]) -> Iterator[tuple[int, csr_array]]:
        """Each path's place, with the chance that a walk along it from each start ends at each node."""
        trail: dict[PathType, csr_array] = {}
        for place in sorted(range(len(paths)), key=paths.__getitem__):
            path = paths[place]
            trail = {prefix: reached for prefix, reached in trail.items() if prefix == path[: len(prefix)]}
            for length in range(len(trail) + 1, len(path) + 1):
                step = self._transition(path[length - 1])
                reached = step[starts] if length == 1 else trail[path[: length - 1]] @ step
                reached.data[reached.data < _LEAST_PROBABILITY] = 0
                reached.eliminate_zeros()
                trail[path[:length]] = reached
            yield place, trail[path]

    def path_types(self, facts: np.ndarray, count: int, random: np.random.Generator) -> list[PathType]:
        """The commonest paths between the ends of one relation's facts, where walks from both ends meet."""
        facts = random.permutation(facts)[:_PAIRS_SAMPLED]
        lefts, rights = self._halves(facts, False, random), self._halves(facts, True, random)
        found: list[PathType] = []
        for length, share in _SHARES.items():
            paths = self._meetings(lefts[(length + 1) // 2], rights[length // 2])
            found += paths[: round(share * count)]
        return found

    def _halves(self, facts: np.ndarray, backward: bool, random: np.random.Generator) -> list[np.ndarray]:
        """For walks of no, one and two steps, rows of the steps as one number and the (fact, node) as another."""
        bounds, steps, targets = self._ways[backward]
        fact = np.arange(len(facts)).repeat(_WALKS)
        nodes, codes = facts[fact, 2 * backward], np.zeros(len(fact), np.int64)
        halves = [np.column_stack([codes, fact * self.size + nodes])]
        for depth in (1, 2):
            widths = bounds[nodes + 1] - bounds[nodes]
            fact, codes, taken = (a[widths > 0] for a in (fact, codes, bounds[nodes] + random.integers(widths.clip(1))))
            nodes, codes = targets[taken], codes * self._base + steps[taken] + 1
            # A walk may not use the fact that it is to explain, nor pass through the fact's ends.
            is_inner = (nodes != facts[fact, 0]) & (nodes != facts[fact, 2])
            is_fair = is_inner | ((depth == 1) & (steps[taken] != 2 * facts[fact, 1]) & (not backward))
            halves.append(np.column_stack([codes, fact * self.size + nodes])[is_fair])
            fact, codes, nodes = fact[is_inner], codes[is_inner], nodes[is_inner]
        return halves

    def _meetings(self, left: np.ndarray, right: np.ndarray) -> list[PathType]:
        if not (len(left) and len(right)):
            return []
        places, columns = np.unique(np.concatenate([left[:, 1], right[:, 1]]), return_inverse=True)
        codes, visits = [], []
        for half, column in ((left, columns[: len(left)]), (right, columns[len(left) :])):
            found, rows = np.unique(half[:, 0], return_inverse=True)
            codes.append(found.tolist())
            visits.append(coo_array((np.ones(len(half)), (rows, column)), (len(found), len(places))).tocsr().sqrt())
        support = (visits[0].sign() @ visits[1].sign().T) > 1
        scores = (visits[0] @ visits[1].T).multiply(support).tocoo()
        best = np.argsort(-scores.data, kind="stable")[:300]
        return [
            (*self._decoded(codes[0][row]), *reversed(self._decoded(codes[1][column])))
            for row, column in zip(scores.row[best], scores.col[best], strict=True)
        ]

    def _decoded(self, code: int) -> list[int]:
        return [digit - 1 for digit in divmod(code, self._base) if digit]

    def _ordered(self, origins: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        order = np.argsort(origins, kind="stable")
        return np.searchsorted(origins[order], np.arange(self.size + 1)), self._steps[order], targets[order]

    def _transition_of(self, step: int) -> csr_array:
        rows = slice(*np.searchsorted(self._steps, [step, step + 1]))
        ends = self._origins[rows].astype(np.int32), self._targets[rows].astype(np.int32)
        return csr_array((self._chances[rows], ends), (self.size, self.size))


def uses_any(path: PathType, relations: Collection[int]) -> bool:
    return any(step // 2 in relations for step in path)
