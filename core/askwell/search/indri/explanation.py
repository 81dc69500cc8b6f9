"""How an Indri query reached one result's score."""

from dataclasses import replace

import numpy as np

from askwell.search.index.arrays import LOW
from askwell.search.index.extents import Extents
from askwell.search.indri.scoring import Around, Scorer
from askwell.search.indri.tree import Belief, Combination, FilteredBelief, Leaf
from askwell.search.model import ScorePart

_MEANINGS = {
    "combine": "the mean of the logarithms",
    "wsum": "the mean of the probabilities",
    "or": "the chance of any",
    "max": "the highest",
    "not": "the chance against",
}


def explain(scorer: Scorer, query: Belief, span: Extents, score: float) -> ScorePart:
    if isinstance(query, FilteredBelief):
        return ScorePart(_filter(query), float(score), "passed", (explain(scorer, query.belief, span, score),))
    if isinstance(query, Combination) and query.scope:
        inner = _reason(scorer, replace(query, scope=None), span, Around().entering(query.scope))
        if inner.value is None or not np.isclose(inner.value, score):
            return ScorePart(
                query.opening, float(score), "the document has no such element, so an empty one was scored"
            )
        return replace(inner, label=query.opening)
    return _reason(scorer, query, span, Around())


def _reason(scorer: Scorer, belief: Belief, span: Extents, around: Around) -> ScorePart:
    scored = scorer.score(belief, span, around)
    value = float(scored.scores.max()) if len(scored.scores) else None
    if isinstance(belief, Leaf):
        counts, known = scorer.counts(belief, span, around), scorer.statistics(belief, around)
        detail = f"{counts.count[0]:g} of {counts.length[0]:,} words; overall {known.frequency:,.7g} of {known.total:,}"
        return ScorePart(str(belief), value, f"{detail}; {scorer.rule(belief, around).method}")
    if isinstance(belief, FilteredBelief):
        parts = () if value is None else (_reason(scorer, belief.belief, span, around),)
        return ScorePart(_filter(belief), value, "passed" if parts else "gave nothing", parts)
    if not isinstance(belief, Combination):
        return ScorePart(str(belief), value)
    if belief.scope and value is not None:
        top = scored.spans[scored.scores.argmax(0, keepdims=True)]
        inner = _reason(scorer, replace(belief, scope=None), top, around.entering(belief.scope))
        where = f"the best of {len(scored.scores):,}: words {top.begins[0] & LOW} to {top.ends[0] & LOW}"
        return ScorePart(belief.opening, value, where, inner.parts)
    reasons = [(weight, _reason(scorer, operand, span, around)) for weight, operand in belief.weighted()]
    weighted = (replace(one, label=f"{weight:.3g} × {one.label}") if belief.weights else one for weight, one in reasons)
    return ScorePart(belief.opening, value, _MEANINGS[belief.operator], tuple(weighted))


def _filter(belief: FilteredBelief) -> str:
    return f"{'with' if belief.required else 'without'} {belief.pattern}"
