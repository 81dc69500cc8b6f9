"""How an Indri query reached one result's score."""

from dataclasses import replace

import numpy as np

from askwell.search.arrays import LOW
from askwell.search.extents import Extents
from askwell.search.indri.scoring import Around, Scorer
from askwell.search.indri.tree import Belief, Filter, Leaf, Pool
from askwell.search.model import Reason

_MEANINGS = {
    "combine": "the mean of the logarithms",
    "wsum": "the mean of the probabilities",
    "or": "the chance of any",
    "max": "the highest",
    "not": "the chance against",
}


def explain(scorer: Scorer, query: Belief, span: Extents, score: float) -> Reason:
    if isinstance(query, Filter):
        return Reason(_filter(query), float(score), "passed", (explain(scorer, query.belief, span, score),))
    if isinstance(query, Pool) and query.scope:
        inner = _reason(scorer, replace(query, scope=None), span, Around().entering(query.scope))
        if inner.value is None or not np.isclose(inner.value, score):
            return Reason(query.opening, float(score), "the document has no such element, so an empty one was scored")
        return replace(inner, label=query.opening)
    return _reason(scorer, query, span, Around())


def _reason(scorer: Scorer, belief: Belief, span: Extents, around: Around) -> Reason:
    scored = scorer.score(belief, span, around)
    value = float(scored.scores.max()) if len(scored.scores) else None
    if isinstance(belief, Leaf):
        counts, known = scorer.counts(belief, span, around), scorer.statistics(belief, around)
        detail = f"{counts.count[0]:g} of {counts.length[0]:,} words; overall {known.frequency:,.7g} of {known.total:,}"
        return Reason(str(belief), value, f"{detail}; {scorer.rule(belief, around).method}")
    if isinstance(belief, Filter):
        parts = () if value is None else (_reason(scorer, belief.belief, span, around),)
        return Reason(_filter(belief), value, "passed" if parts else "gave nothing", parts)
    if not isinstance(belief, Pool):
        return Reason(str(belief), value)
    if belief.scope and value is not None:
        top = scored.spans[scored.scores.argmax(0, keepdims=True)]
        inner = _reason(scorer, replace(belief, scope=None), top, around.entering(belief.scope))
        where = f"the best of {len(scored.scores):,}: words {top.begins[0] & LOW} to {top.ends[0] & LOW}"
        return Reason(belief.opening, value, where, inner.parts)
    reasons = [(weight, _reason(scorer, operand, span, around)) for weight, operand in belief.weighted()]
    weighted = (replace(one, label=f"{weight:.3g} × {one.label}") if belief.weights else one for weight, one in reasons)
    return Reason(belief.opening, value, _MEANINGS[belief.operator], tuple(weighted))


def _filter(belief: Filter) -> str:
    return f"{'with' if belief.required else 'without'} {belief.pattern}"
