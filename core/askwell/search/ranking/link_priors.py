"""Priors from the links between documents."""

import numpy as np

from askwell.search.index.snapshot import Snapshot

LINK_PRIORS = ("pagerank", "inlinks")
_DAMPING, _ROUNDS = 0.85, 60


def link_prior(snapshot: Snapshot, name: str) -> np.ndarray:
    """The logarithm of each document's PageRank, or of its share of the links, counting one more for each."""
    size, number_of = len(snapshot), snapshot.number_of
    links = {
        (number_of[part.catalog.names[id]], number_of[target])
        for part in snapshot.parts
        for id in part.ids
        for target in part.catalog.links.get(id, ())
        if target in number_of
    }
    sources, targets = np.array(sorted(links), np.int64).reshape(-1, 2).T
    if name == "inlinks" or not size:
        return np.log((np.bincount(targets, minlength=size) + 1) / (len(targets) + size))
    ranks, outgoing = np.full(size, 1 / size), np.bincount(sources, minlength=size)
    for _ in range(_ROUNDS):
        passed = _DAMPING * np.bincount(targets, ranks[sources] / outgoing[sources], size)
        ranks = passed + (1 - passed.sum()) / size
    return np.log(ranks)
