"""Documents that imply a description, such as "bird that cannot fly", go above those that only have its words."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from askwell.search.index.snapshot import Snapshot
from askwell.search.model import KINDS, Implication, ScorePart
from askwell.search.results.results import Ranking

Implier = Callable[[str], Mapping[str, Implication]]
"""Gives the documents that imply a query, by name; none if the query is no description."""


def implied_first(
    ranking: Ranking, implied: Mapping[str, Implication], snapshot: Snapshot, allowed: np.ndarray | None
) -> Ranking:
    numbered = {snapshot.number_of[name]: one for name, one in implied.items() if name in snapshot.number_of}
    numbered = {number: one for number, one in numbered.items() if allowed is None or allowed[number]}
    if not numbered:
        return ranking
    first = np.array(list(numbered))
    rest = (~snapshot.flags(first)[ranking.spans.documents]).nonzero()[0]
    lift = float(ranking.scores.max(initial=0))
    scores = np.concatenate([[lift + one.score for one in numbered.values()], ranking.scores[rest]])

    def explain(place: int) -> ScorePart:
        if place >= len(first):
            return ranking.explain(int(rest[place - len(first)]))
        one = numbered[first[place]]
        steps = tuple(ScorePart(step, None) for step in one.chain)
        parts = ScorePart("a sentence implies it", one.score, parts=steps), ScorePart("the best score by words", lift)
        return ScorePart("score", float(scores[place]), "the sum of", parts)

    return replace(
        ranking,
        spans=snapshot.whole_documents[np.concatenate([first, ranking.spans.documents[rest]])],
        scores=scores,
        explain=explain,
        kinds=np.repeat([0, KINDS.index("literal")], [len(first), len(rest)]),
        implications=numbered,
    )
