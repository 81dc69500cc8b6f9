"""An Indri query from its tree to its ranking: stopwords, term dependence, scoring and feedback."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from askwell.search.index.arrays import best
from askwell.search.indri.explanation import explain
from askwell.search.indri.fast_path import linear_results
from askwell.search.indri.matching import Matcher
from askwell.search.indri.scoring import Scored, Scorer
from askwell.search.indri.smoothing import Rules, read_rules
from askwell.search.indri.tree import Belief, Combination, FilteredBelief, Leaf, Pattern, Proximity, Word
from askwell.search.model import Feedback, SearchRequest
from askwell.search.ranking.feedback import numbers_of, relevant_words
from askwell.search.results.results import Ranking

DEPENDENCE_WEIGHTS = (0.85, 0.1, 0.05)
"""Metzler and Croft's, for words, exact pairs and pairs within eight words."""


def rank(query: Belief, request: SearchRequest, matcher: Matcher, allowed: np.ndarray | None) -> Ranking:
    stopwords = matcher.snapshot.settings.stopwords if request.stopwords is None else frozenset(request.stopwords)
    rules = read_rules(request.rule or "")
    typed = query = _without(query, stopwords) if stopwords else query
    query = _with_dependence(query) if request.dependence else query
    scored = _results(query, matcher, rules, allowed)
    added = _feedback_words(scored, request.feedback, request.dropped, matcher) if request.feedback else {}
    if request.feedback and added:
        words = Combination("combine", tuple([Leaf(Word(word)) for word in added]), tuple(added.values()))
        query = _widened(query, words, request.feedback.weight)
        scored = _results(query, matcher, rules, allowed)
    return Ranking(
        scored.spans,
        scored.scores,
        lambda: list(sought(typed)),
        lambda place: explain(Scorer(matcher, rules), query, scored.spans[place : place + 1], scored.scores[place]),
        added=added,
    )


def sought(belief: Belief) -> Iterator[Pattern]:
    """The patterns whose matches raise a score."""
    if isinstance(belief, Leaf):
        yield belief.pattern
    elif isinstance(belief, FilteredBelief):
        yield from sought(belief.belief)
    elif isinstance(belief, Combination) and belief.operator != "not":
        for weight, operand in belief.weighted():
            yield from sought(operand) if weight > 0 else ()


def _results(query: Belief, matcher: Matcher, rules: Rules, allowed: np.ndarray | None) -> Scored:
    if scored := linear_results(query, matcher, rules, allowed):
        return scored
    scored = Scorer(matcher, rules).results(query, allowed)
    possible = np.isfinite(scored.scores)
    return scored if possible.all() else Scored(None, scored.spans[possible], scored.scores[possible])


def _without(belief: Belief, stopwords: frozenset[str]) -> Belief:
    """Leave out the stopwords that stand loose in a #combine or #weight, unless it holds nothing else."""
    if isinstance(belief, FilteredBelief):
        return replace(belief, belief=_without(belief.belief, stopwords))
    if not isinstance(belief, Combination):
        return belief
    kept = [
        (weight, operand if isinstance(operand, Leaf) else _without(operand, stopwords))
        for weight, operand in belief.weighted()
        if not (belief.operator == "combine" and (word := _loose_word(operand)) and word.text in stopwords)
    ]
    if not kept:
        return belief
    weights, operands = zip(*kept, strict=True)
    return Combination(belief.operator, operands, belief.weights and weights, belief.scope)


def _loose_word(belief: Belief) -> Word | None:
    word = belief.pattern if isinstance(belief, Leaf) and not belief.context else None
    return word if isinstance(word, Word) and not word.exact else None


def _with_dependence(belief: Belief) -> Belief:
    """Each #combine of words becomes their sequential dependence model."""
    if isinstance(belief, FilteredBelief):
        return replace(belief, belief=_with_dependence(belief.belief))
    if not isinstance(belief, Combination):
        return belief
    pairs = list(pairwise(word for operand in belief.operands if (word := _loose_word(operand))))
    if belief.operator != "combine" or belief.weights or not pairs:
        return replace(belief, operands=tuple(map(_with_dependence, belief.operands)))
    together = Combination("combine", tuple([Leaf(Proximity("od", 1, pair)) for pair in pairs]))
    near = Combination("combine", tuple([Leaf(Proximity("uw", 8, pair)) for pair in pairs]))
    return Combination(
        "combine", (Combination("combine", belief.operands), together, near), DEPENDENCE_WEIGHTS, belief.scope
    )


def _widened(belief: Belief, words: Combination, weight: float) -> Belief:
    """The added words go inside a query's filters and its scope, so that both still hold."""
    if isinstance(belief, FilteredBelief):
        return replace(belief, belief=_widened(belief.belief, words, weight))
    if isinstance(belief, Combination) and belief.scope:
        return Combination("combine", (replace(belief, scope=None), words), (1 - weight, weight), belief.scope)
    return Combination("combine", (belief, words), (1 - weight, weight))


def _feedback_words(scored: Scored, feedback: Feedback, dropped: tuple[str, ...], matcher: Matcher) -> dict[str, float]:
    snapshot = matcher.snapshot
    if feedback.marked:
        documents, likelihoods = numbers_of(snapshot, feedback.marked), np.ones(len(feedback.marked))
    else:
        top = best(scored.scores, feedback.documents, snapshot.name_order[scored.spans.documents])
        documents, likelihoods = scored.spans.documents[top], np.exp(scored.scores[top])
    shares = likelihoods / np.maximum(snapshot.lengths[documents], 1)
    return relevant_words(matcher.collection, documents, shares, feedback.words, dropped)
