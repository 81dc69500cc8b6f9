"""Path ranking (Lao et al., 2012): a logistic regression for each relation over random-walk probabilities.

It trains on folds: a part of the facts is held out, and the graph of the rest must predict them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from askwell.knowledge.inference.graph_embeddings import Factors
from askwell.knowledge.inference.random_walks import PathType, Walks
from askwell.learning.trainer import fit_logistic

LEAST_FACTS = 8
_PARTS, _SPARSE_PARTS = 10, 4
_HELD_OUT_WANTED, _MOST_FOLDS = 8000, 4
_DENSE = 5
"""With so many facts for each entity, latent factors choose the candidates and add their score to the paths'."""
_PATHS, _PATHS_WITH_FACTORS = 60, 24
_LEAST_PROMISE = 0.001
_LEAST_FIT = 0.02
_NEGATIVES, _POPULAR = 3000, 30
_STARTS_A_HEAD, _LEAST_STARTS, _MOST_STARTS, _STARTS_SAMPLED = 20, 500, 5000, 250
_L2, _TOLERANCE = 1.0, 0.05
_PATHS_SHOWN, _AGAINST = 3, -1.0


@dataclass(frozen=True)
class Links:
    """Facts that one relation seems to lack."""

    relation: int
    heads: np.ndarray
    tails: np.ndarray
    probabilities: np.ndarray
    paths: Sequence[PathType]
    reasons: np.ndarray
    """For each fact, the places of the paths that speak most for it, or -1."""


@dataclass(frozen=True)
class _Candidates:
    heads: np.ndarray
    tails: np.ndarray
    general: np.ndarray
    """The features that mean the same for every relation."""
    walked: csr_array

    def __getitem__(self, rows: np.ndarray) -> "_Candidates":
        return _Candidates(self.heads[rows], self.tails[rows], self.general[rows], self.walked[rows])


def rank_links(facts: np.ndarray, edges: np.ndarray, least: float, *, blind: bool = False) -> Iterator[Links]:
    """The likely missing facts of each relation. Both arrays have rows of head, relation and tail.

    Walks follow `edges` and, unless `blind` to them, the `facts`.
    """
    random = np.random.default_rng(0)
    size = int(max(facts[:, ::2].max(initial=0), edges[:, ::2].max(initial=0))) + 1
    relations, counts = np.unique(facts[:, 1], return_counts=True)
    factored = len(facts) >= max(500, _DENSE * len(np.unique(facts[:, ::2])))
    whole = _Graph(facts, edges, size, blind)
    wanted = _PATHS_WITH_FACTORS if factored else _PATHS
    paths = {r: whole.walks.path_types(whole.of(r), wanted, random) for r in relations[counts >= LEAST_FACTS].tolist()}
    paths = {relation: found for relation, found in paths.items() if found or factored}
    if not paths:
        return
    count = _PARTS if factored else _SPARSE_PARTS
    parts = random.permutation(len(facts)) % count
    examples: dict[int, list[tuple[_Candidates, np.ndarray, np.ndarray]]] = defaultdict(list)
    factors = None
    for part in range(min(_MOST_FOLDS, _HELD_OUT_WANTED * count // len(facts) + 1)):
        rest = _Graph(facts[parts != part], edges, size, blind)
        if factored:
            factors = Factors(size, int(relations[-1]) + 1)
            factors.learn(rest.facts, int(np.clip(2_000_000 // len(facts), 6, 30)))
        for relation in paths:
            examples[relation].append(rest.examples(whole.of(relation), paths[relation], factors, random))
    if factors:
        factors.learn(facts, int(np.clip(500_000 // len(facts), 2, 10)))
    for relation, weights in _regressions(examples):
        found = whole.candidates(relation, paths[relation], factors, whole.likely_heads(relation))
        general, walked = np.split(weights, [found.general.shape[1]])
        probabilities = expit(found.general @ general + found.walked @ walked)
        likely = np.flatnonzero(probabilities >= least)
        # A path that every candidate has gets no weight, yet may be the best explanation.
        votes = found.walked[likely].toarray() * np.where(walked > _AGAINST, walked.clip(0.01), 0).astype(np.float32)
        reasons = np.argsort(-votes, axis=1)[:, :_PATHS_SHOWN]
        reasons[np.take_along_axis(votes, reasons, axis=1) <= 0] = -1
        yield Links(relation, found.heads[likely], found.tails[likely], probabilities[likely], paths[relation], reasons)


class _Graph:
    def __init__(self, facts: np.ndarray, edges: np.ndarray, size: int, blind: bool) -> None:
        self.facts, self.size = facts[np.argsort(facts[:, 1], kind="stable")], size
        self.walks = Walks(edges if blind else np.vstack([facts, edges]), size)
        every = np.vstack([facts, edges])
        ends = np.concatenate([every[:, 0], every[:, 2]]), np.concatenate([2 * every[:, 1], 2 * every[:, 1] + 1])
        self._roles = csr_array((np.ones(len(ends[0]), np.float32), ends), (size, 2 * every[:, 1].max() + 2)).sign()
        self._degrees = np.bincount(facts[:, ::2].ravel(), minlength=size)
        self._relations = self.facts[:, 1].copy()

    def of(self, relation: int) -> np.ndarray:
        return self.facts[slice(*np.searchsorted(self._relations, [relation, relation + 1]))]

    def examples(
        self, truth: np.ndarray, paths: Sequence[PathType], factors: Factors | None, random: np.random.Generator
    ) -> tuple[_Candidates, np.ndarray, np.ndarray]:
        """A sample of the candidates, whether each is true, and what the sampling adds to its log-odds."""
        relation = int(truth[0, 1])
        starts = self.likely_heads(relation)
        # Walks go from a sample of the likely heads, for the false candidates, and from those that lack a fact.
        share = 1 if factors else min(1, _STARTS_SAMPLED / len(starts))
        sample = starts[random.random(len(starts)) < share]
        counts = [np.bincount(truth[:, end], minlength=self.size) for end in (0, 2)]
        lacking = starts[(counts[0] > np.bincount(self.of(relation)[:, 0], minlength=self.size))[starts]]
        found = self.candidates(relation, paths, factors, np.union1d(sample, lacking))
        is_true = np.isin(found.heads * self.size + found.tails, truth[:, 0] * self.size + truth[:, 2])
        is_sampled = np.isin(found.heads, sample) | (share == 1)
        rate = min(1, _NEGATIVES / max(is_sampled.sum(), 1))
        popularity = np.maximum(counts[0][found.heads], counts[1][found.tails]).clip(_POPULAR)
        chances = np.where(is_true, 1, rate * is_sampled) * np.sqrt(_POPULAR / popularity)
        kept = np.flatnonzero(random.random(len(is_true)) < chances)
        return found[kept], is_true[kept], np.full(len(kept), -np.log(rate * share))

    def likely_heads(self, relation: int) -> np.ndarray:
        """The nodes most like those that head a relation's facts. Only walks from these are worth their time."""
        counts = np.bincount(self.of(relation)[:, 0], minlength=self.size)
        wanted = int(np.clip(_STARTS_A_HEAD * np.count_nonzero(counts), _LEAST_STARTS, _MOST_STARTS))
        return np.sort(np.argpartition(-self._fit(counts), min(wanted, self.size - 1))[:wanted])

    def candidates(
        self, relation: int, paths: Sequence[PathType], factors: Factors | None, starts: np.ndarray
    ) -> _Candidates:
        """The pairs that the factors favour or, without factors, all that the paths reach from the `starts`."""
        known = self.of(relation)
        counts = [np.bincount(known[:, end], minlength=self.size) for end in (0, 2)]
        fits = [self._fit(count) for count in counts]
        if factors:
            heads, tails, latent = self._promising(known, relation, counts, fits, factors)
            walked = self._walked_to(heads, tails, paths)
        else:
            heads, tails, walked = self._walked_from(starts, paths, known)
            latent = np.empty((len(heads), 0))
        general = [np.ones(len(heads)), heads == tails]
        for count, fit_, ends in zip(counts, fits, (heads, tails), strict=True):
            general += [np.log1p(count[ends]), count[ends] == 0, fit_[ends], np.log1p(self._degrees[ends])]
        walked.data **= 0.3
        return _Candidates(heads, tails, np.column_stack([*general, latent]).astype(np.float32), walked)

    def _fit(self, counts: np.ndarray) -> np.ndarray:
        """How usual it is, among entities with the same other roles, to have this one."""
        shares = (self._roles.T @ (counts > 0).astype(np.float32)) / (self._roles.sum(axis=0) + 1)
        return self._roles @ shares / np.maximum(np.diff(self._roles.indptr), 1)

    def _promising(
        self, known: np.ndarray, relation: int, counts: list[np.ndarray], fits: list[np.ndarray], factors: Factors
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs to which the factors give a fair share of the facts that their head and their tail still lack."""
        lacking = [(count + fit_) / _PARTS for count, fit_ in zip(counts, fits, strict=True)]
        heads, tails = (np.flatnonzero(lack >= _LEAST_FIT / _PARTS) for lack in lacking)
        odds = factors.scores(heads, relation, tails)
        np.exp(odds.clip(-60, 60, out=odds), out=odds)
        places = np.searchsorted(heads, known[:, 0]), np.searchsorted(tails, known[:, 2])
        present = [
            np.bincount(place, odds[places], len(ends)) for place, ends in zip(places, (heads, tails), strict=True)
        ]
        odds[places] = 0
        totals = odds.sum(axis=1) + 1e-20, odds.sum(axis=0) + 1e-20
        scales = [
            np.sqrt(lack[ends] / total).astype(np.float32)
            for lack, ends, total in zip(lacking, (heads, tails), totals, strict=True)
        ]
        odds *= scales[1]
        rows, columns = np.nonzero(odds > (_LEAST_PROMISE / scales[0])[:, None])
        scores = np.log(odds[rows, columns] / scales[1][columns])
        latent = [scores]
        for total, more, ends in zip(totals, present, (rows, columns), strict=True):
            latent += [scores - np.log(total[ends]), scores - np.log(total[ends] + more[ends])]
        return heads[rows], tails[columns], np.column_stack(latent) / 2

    def _walked_to(self, heads: np.ndarray, tails: np.ndarray, paths: Sequence[PathType]) -> csr_array:
        starts, rows = np.unique(heads, return_inverse=True)
        found = np.zeros((len(heads), len(paths)), np.float32)
        for place, reached in self.walks.probabilities(starts, paths):
            if reached.nnz and len(rows):
                found[:, place] = reached[rows, tails]
        return csr_array(found)

    def _walked_from(
        self, starts: np.ndarray, paths: Sequence[PathType], known: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, csr_array]:
        reached = [(place, matrix.tocoo()) for place, matrix in self.walks.probabilities(starts, paths)]
        pairs, rows = np.unique(
            np.concatenate([starts[m.row] * self.size + m.col for _, m in reached]), return_inverse=True
        )
        columns = np.concatenate([np.full(matrix.nnz, place) for place, matrix in reached])
        walked = csr_array((np.concatenate([m.data for _, m in reached]), (rows, columns)), (len(pairs), len(paths)))
        heads, tails = np.divmod(pairs, self.size)
        new = np.flatnonzero(~np.isin(pairs, known[:, 0] * self.size + known[:, 2]) & (heads != tails))
        return heads[new], tails[new], walked[new]


def _regressions(
    examples: dict[int, list[tuple[_Candidates, np.ndarray, np.ndarray]]],
) -> Iterator[tuple[int, np.ndarray]]:
    """Each relation's weights, whose prior is one regression on the general features of all relations."""
    joined: dict[int, tuple[Any, ...]] = {
        relation: (
            np.vstack([found.general for found, _, _ in parts]),
            vstack([found.walked for found, _, _ in parts]),
            *(np.concatenate([part[column] for part in parts]) for column in (1, 2)),
        )
        for relation, parts in examples.items()
    }
    general, is_true, offsets = (np.concatenate([parts[column] for parts in joined.values()]) for column in (0, 2, 3))
    some = slice(None, None, len(general) // 100_000 + 1)
    shared = fit_logistic(general[some], is_true[some], np.zeros(general.shape[1]), _L2, offsets[some], _TOLERANCE)
    for relation, (general, walked, is_true, offsets) in joined.items():
        if is_true.any():
            features, prior = np.hstack([general, walked.toarray()]), np.pad(shared, (0, walked.shape[1]))
            yield relation, fit_logistic(features, is_true, prior, _L2, offsets, _TOLERANCE)
