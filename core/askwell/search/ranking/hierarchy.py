"""Hierarchical language models (Ogilvie and Callan): rank elements, each with help from those around and inside it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from askwell.errors import AskwellError
from askwell.search.index.arrays import joined
from askwell.search.index.extents import NOTHING, Extents
from askwell.search.indri.matching import Matcher
from askwell.search.indri.scopes import related
from askwell.search.indri.tree import CHILD, PARENT, Pattern
from askwell.search.model import ScorePart
from askwell.search.plain.ranking import neighbouring
from askwell.search.results.results import Ranking

MIXTURE = {"own": 0.22, "children": 0.08, "parent": 0.04, "document": 0.11, "collection": 0.55}
WEIGHTS = {**MIXTURE, "heading": 3.0, "head": 3.0, "title": 3.0}
"""The parts of an element's model, and the say of a field's elements among their siblings (otherwise 1).
`section.own` sets a part for one field alone."""
LENGTH_PRIOR = 0.5
DOCUMENTS = 100
"""Only the elements of this many best documents are scored, or of as many as the results asked for."""


class _Relatives:
    """The children or the parent of each of some elements."""

    def __init__(self, matcher: Matcher, sign: str, spans: Extents, weights: Mapping[str, float]) -> None:
        all_owners, all_found, all_says = [], [NOTHING], []
        for field in sorted(matcher.snapshot.fields):
            elements = matcher.snapshot.elements(field)
            owners, members = related(sign, spans, elements := elements[elements.lengths > 0])
            all_owners.append(owners)
            all_found.append(elements[members])
            all_says.append(np.full(len(owners), weights.get(field, 1.0)))
        self._owners, self._spans, says = joined(all_owners), Extents.chained(all_found), joined(all_says, np.float64)
        totals = np.bincount(self._owners, says, len(spans))
        self._exist = totals > 0
        self._shares = says / np.maximum(totals[self._owners] * self._spans.lengths, 1e-12)

    def chances(self, matches: Extents, fallback: np.ndarray) -> np.ndarray:
        mixed = np.bincount(self._owners, matches.counts(self._spans) * self._shares, len(fallback))
        return np.where(self._exist, mixed, fallback)


def rank(
    terms: Sequence[Pattern],
    fields: Sequence[str],
    changes: Mapping[str, float],
    matcher: Matcher,
    documents: np.ndarray,
) -> Ranking:
    """Rank the elements of `fields` that are in `documents` and hold one of `terms`."""
    snapshot, weights = matcher.snapshot, _checked(changes, matcher)
    uses = {**Counter(terms), **neighbouring(terms)}
    uses = {term: weight for term, weight in uses.items() if len(matcher.matches(term))}
    is_chosen = snapshot.flags(documents)
    lists, mixtures = [], []
    for field in fields:
        elements = matcher.collection.filled_elements((field,))
        usual_length = elements.lengths.sum() / max(len(elements), 1)
        elements = elements[is_chosen[elements.documents]]
        hits = np.zeros(len(elements), bool)
        for term in dict.fromkeys(terms):
            hits |= matcher.matches(term).found_in(elements)
        lists.append(elements[hits])
        mixtures.append(_mixtures(weights, field, lists[-1].lengths / usual_length))
    spans = Extents.chained(lists)
    mixture = np.hstack(mixtures)
    children, parents = (_Relatives(matcher, sign, spans, weights) for sign in (CHILD, PARENT))

    def parts(term: Pattern) -> np.ndarray:
        matches = matcher.matches(term)
        own = matches.counts(spans) / spans.lengths
        in_document = matches.counts(snapshot.whole_documents)[spans.documents] / snapshot.lengths[spans.documents]
        everywhere = np.full(len(spans), len(matches) / snapshot.word_count)
        return mixture * [
            own,
            children.chances(matches, own),
            parents.chances(matches, in_document),
            in_document,
            everywhere,
        ]

    length_prior = LENGTH_PRIOR * np.log(spans.lengths)
    scores = length_prior + sum(count * np.log(parts(term).sum(axis=0)) for term, count in uses.items())

    def explain(place: int) -> ScorePart:
        reasons = [ScorePart("length", float(length_prior[place]), f"{spans.lengths[place]:,} words")]
        for term, count in uses.items():
            shares = parts(term)[:, place]
            detail = ", ".join(
                f"{part} {share:.0%}" for part, share in zip(MIXTURE, shares / shares.sum(), strict=True)
            )
            reasons.append(ScorePart(str(term), count * math.log(shares.sum()), detail))
        return ScorePart("score", float(scores[place]), "the sum of", tuple(reasons))

    return Ranking(spans, scores, lambda: terms, explain)


def _mixtures(weights: Mapping[str, float], field: str, relative_lengths: np.ndarray) -> np.ndarray:
    """A row for each part, and a column for each element. A longer element has more say in its own model."""
    rows = np.outer([weights.get(f"{field}.{part}", weights[part]) for part in MIXTURE], np.ones(len(relative_lengths)))
    rows[:2] *= relative_lengths
    return rows / rows.sum(axis=0)


def _checked(changes: Mapping[str, float], matcher: Matcher) -> dict[str, float]:
    for key, weight in changes.items():
        field, _, part = key.rpartition(".")
        if not (part in MIXTURE and field in ("", *matcher.snapshot.fields)) and key not in matcher.snapshot.fields:
            raise AskwellError(
                f"Cannot weigh {key}: name a field, one of {', '.join(MIXTURE)}, or both, as in section.own."
            )
        if not 0 <= weight < math.inf or (part == "collection" and not weight):
            raise AskwellError(f"The weight of {key} must be 0 or more, and the collection's more than 0.")
    return WEIGHTS | dict(changes)
