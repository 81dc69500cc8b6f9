"""Beliefs become scores. Each step works on all the spans at once."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from askwell.search.index.arrays import SHIFT, joined
from askwell.search.index.extents import Extents
from askwell.search.indri import scopes
from askwell.search.indri.matching import Matcher
from askwell.search.indri.smoothing import Rule, Rules, TermCounts, rule_for
from askwell.search.indri.tree import (
    Belief,
    Combination,
    Fields,
    FilteredBelief,
    Leaf,
    PassageGrid,
    Path,
    Prior,
    QueryError,
    Word,
)


@dataclass(frozen=True)
class Scored:
    owners: np.ndarray | None
    """For each result, the place of the span that was asked about; None if each of those has exactly one."""
    spans: Extents
    scores: np.ndarray

    @property
    def places(self) -> np.ndarray:
        return np.arange(len(self.scores)) if self.owners is None else self.owners


@dataclass(frozen=True)
class Around:
    """What the scopes around a belief mean for it."""

    context: Fields | Path | None = None
    enclosing: tuple[str, ...] = ()
    """The fields that the context starts from, if it is a path."""
    scope: Fields | Path | PassageGrid | None = None
    """The nearest, of any kind."""

    def entering(self, place: Fields | Path | PassageGrid) -> "Around":
        if isinstance(place, PassageGrid):
            return replace(self, scope=place)
        return Around(place, self.context.names if self.context and isinstance(place, Path) else (), place)


@dataclass(frozen=True)
class _Statistics:
    valid: Extents
    context: Extents | None
    frequency: float
    total: int


class Scorer:
    def __init__(self, matcher: Matcher, rules: Rules) -> None:
        self.matcher, self.rules = matcher, rules
        self.collection, self.snapshot = matcher.collection, matcher.snapshot
        self.statistics = lru_cache(None)(self._statistics)
        self._context = lru_cache(None)(lambda *place: scopes.context_of(self.collection, *place))
        self._lengths = lru_cache(8)(Extents.overlap)

    def results(self, query: Belief, allowed: np.ndarray | None) -> Scored:
        """The query's results in each document where it hits, of those `allowed`."""
        documents = self.snapshot.whole_documents
        hits = self._hits(query, documents, Around(), in_passage=False)
        with np.errstate(all="ignore"):
            return self.score(query, documents[hits if allowed is None else hits & allowed], Around())

    def score(self, belief: Belief, spans: Extents, around: Around) -> Scored:
        if isinstance(belief, Leaf):
            return Scored(
                None, spans, np.log(self.rule(belief, around).probability(self.counts(belief, spans, around)))
            )
        if isinstance(belief, Prior):
            prior = self.collection.prior(belief.name)
            if prior is None:
                names = ", ".join(self.collection.prior_names)
                raise QueryError(f"there is no prior called {belief.name}; there are {names}.", belief.span)
            return Scored(None, spans, prior[spans.documents])
        if isinstance(belief, FilteredBelief):
            passing = (self.matcher.matches(belief.pattern).found_in(spans) == belief.required).nonzero()[0]
            inner = self.score(belief.belief, spans[passing], around)
            return replace(inner, owners=passing[inner.places])
        return self._scoped(belief, spans, around) if belief.scope else self._pooled(belief, spans, around)

    def rule(self, leaf: Leaf, around: Around) -> Rule:
        context = leaf.context or around.context
        is_one_field = isinstance(context, Fields) and len(context.names) == 1
        return rule_for(self.rules, leaf.pattern, context.names[0] if context and is_one_field else None)

    def counts(self, leaf: Leaf, spans: Extents, around: Around) -> TermCounts:
        known = self.statistics(leaf, around)
        document_lengths = self.snapshot.lengths[spans.documents]
        if not known.frequency:
            zeros = np.zeros(len(spans))
            return TermCounts(zeros, document_lengths, zeros, document_lengths, 1 / (2 * known.total), is_plain=True)
        count = in_document = known.valid.counts(spans)
        lengths = spans.lengths
        if known.context is not None:
            are_its_elements = not leaf.context and around.scope == around.context
            if not (are_its_elements and known.context.are_apart):
                lengths = self._lengths(known.context, spans)
            in_document = self.matcher.matches(leaf.pattern).counts(self.snapshot.whole_documents)[spans.documents]
        is_plain = isinstance(leaf.pattern, Word) and known.context is None and around.scope is None
        return TermCounts(count, lengths, in_document, document_lengths, known.frequency / known.total, is_plain)

    def _statistics(self, leaf: Leaf, around: Around) -> _Statistics:
        around = around.entering(leaf.context) if leaf.context else around
        valid, context, total = self.matcher.matches(leaf.pattern), None, self.snapshot.word_count
        if around.context:
            context = self._context(around.context, around.enclosing)
            valid, total = valid.within(context), int(context.lengths.sum())
        counted = valid.thinned()
        frequency = len(counted) if counted.weights is None else counted.weights.sum()
        return _Statistics(valid, context, frequency, max(total, 1))

    def _pooled(self, pool: Combination, spans: Extents, around: Around) -> Scored:
        if pool.operator == "not":
            inner = self.score(pool.operands[0], spans, around)
            return replace(inner, scores=np.log1p(-np.exp(inner.scores)))
        gather = np.maximum if pool.operator == "max" else np.add
        totals = np.full(len(spans), -np.inf if pool.operator == "max" else 0.0)
        weights, is_scored = np.zeros(len(spans)), np.zeros(len(spans), bool)
        for weight, operand in pool.weighted():
            inner = self.score(operand, spans, around)
            shares = _share(pool.operator, weight, inner.scores)
            if inner.owners is None:
                gather(totals, shares, out=totals)
                weights += abs(weight)
                is_scored[:] = True
            else:
                gather.at(totals, inner.owners, shares)
                np.add.at(weights, inner.owners, abs(weight))
                is_scored[inner.owners] = True
        scores = _pooled_score(pool.operator, totals, np.where(weights > 0, weights, 1))
        if is_scored.all():
            return Scored(None, spans, scores)
        return Scored(is_scored.nonzero()[0], spans[is_scored], scores[is_scored])

    def _scoped(self, pool: Combination, spans: Extents, around: Around) -> Scored:
        assert pool.scope
        bare, around = replace(pool, scope=None), around.entering(pool.scope)
        owners, taken = scopes.take(self.collection, pool.scope, spans)
        if isinstance(pool.scope, PassageGrid):
            hits = self._hits(bare, taken, around, in_passage=True)
            owners, taken = owners[hits], taken[hits]
        inner = self._pooled(bare, taken, around)
        inner = replace(inner, owners=owners[inner.places])
        without = (np.bincount(inner.places, minlength=len(spans)) == 0).nonzero()[0]
        if isinstance(pool.scope, PassageGrid) or not len(without):
            return inner
        nowhere = spans.documents[without] << SHIFT
        empty = self._pooled(bare, Extents(nowhere, nowhere), around)
        without = without[empty.places]
        return Scored(
            joined([inner.places, without]),
            Extents.chained([inner.spans, spans[without]]),
            np.concatenate([inner.scores, empty.scores]),
        )

    def _hits(self, belief: Belief, spans: Extents, around: Around, in_passage: bool) -> np.ndarray:
        if isinstance(belief, Leaf):
            return self.statistics(belief, around).valid.found_in(spans)
        if isinstance(belief, FilteredBelief):
            hits = self._hits(belief.belief, spans, around, in_passage)
            return hits & self.matcher.matches(belief.pattern).found_in(spans) if belief.required else hits
        hits = np.zeros(len(spans), bool)
        if isinstance(belief, Prior) or belief.operator == "not":
            return hits
        around = around.entering(belief.scope) if belief.scope else around
        if in_passage and isinstance(belief.scope, Fields | Path):
            owners, taken = scopes.take(self.collection, belief.scope, spans)
            hits[owners[self._hits(replace(belief, scope=None), taken, around, in_passage)]] = True
            return hits
        for operand in belief.operands:
            hits |= self._hits(operand, spans, around, in_passage)
        return hits


def _share(operator: str, weight: float, scores: np.ndarray) -> np.ndarray:
    """What some scores put into a pool."""
    if operator == "or":
        return np.log1p(-np.exp(scores))
    if operator == "wsum":
        return weight * np.exp(scores)
    return weight * scores if weight else np.zeros(len(scores))


def _pooled_score(operator: str, totals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if operator == "or":
        return np.log(-np.expm1(totals))
    if operator == "wsum":
        return np.log(totals / weights)
    return totals if operator == "max" else totals / weights
