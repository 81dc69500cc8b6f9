"""The ranking of plain words: BM25 with titles and closeness, then feedback, meaning, and what similar results say.

The settings were chosen on the odd-numbered queries of Cranfield and CACM, and checked on searches for one known
document among long ones, which feedback harms.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from askwell.search.index.arrays import best, joined
from askwell.search.indri.matching import Matcher
from askwell.search.indri.tree import Pattern, Proximity, Within, Word
from askwell.search.model import KINDS, Feedback, ScorePart, SearchRequest
from askwell.search.plain.meaning import Likeness
from askwell.search.plain.neighbours import neighbour_smoothing
from askwell.search.plain.syntax import PlainQuery
from askwell.search.ranking.feedback import numbers_of, relevant_words
from askwell.search.ranking.term_vectors import bm25_idf
from askwell.search.results.results import Ranking

K1, B = 1.4, 0.5
TITLE_BONUS = 1.5
FIELD_BONUSES = {"about": 1.5, "quoted": -0.7, "struck": -0.25}
"""What a match counts beyond its 1. Words that a mail only quotes belong to the mail that first had them."""
RARITY_POWER, REPEAT_POWER = 1.2, 0.8
TOGETHER = 0.2
WINDOWS: dict[tuple[Literal["od", "uw"], int], float] = {("od", 2): TOGETHER, ("uw", 8): 0.1}
TITLE_FIT, TITLE_POWER = 0.3, 4
LONG_DOCUMENT, LEAST_NEED = 1500, 0.2
FEEDBACK = Feedback(documents=8, words=40, weight=0.45)
FEEDBACK_SHARPNESS, FEEDBACK_LENGTH_POWER = 5, 0.3
MEANING_WEIGHT = 2.0
FEW_WORDS = 0.5
"""A result with less than this of the best score for words may show the passage that is closest in meaning."""
NEIGHBOURS_WEIGHT = 0.35
FEWEST_FOR_FEEDBACK = 20
"""Among fewer results than this, the top ones are no better a guide than the rest."""


def rank(
    query: PlainQuery,
    request: SearchRequest,
    matcher: Matcher,
    allowed: np.ndarray | None,
    alike: Mapping[int, Likeness],
) -> Ranking:
    snapshot = matcher.snapshot
    passes = passing(query, matcher, allowed)
    weights = dict.fromkeys(query.phrases, TOGETHER)
    weights |= {term: count**REPEAT_POWER for term, count in Counter(query.terms).items()}
    found, close = bm25(matcher, weights, TITLE_BONUS), bm25(matcher, neighbouring(query.terms))
    hits = passes if query.required else passes & (found > 0)
    top = (found + close)[hits].max(initial=0) or 1
    by_words = (found + close) / top * hits
    parts = {"the query's words": found / top, "words close together": close / top}

    leaders = best(by_words, FEWEST_FOR_FEEDBACK, snapshot.name_order, floor=0)
    need = _need_of_feedback(snapshot.lengths[leaders])
    feedback = request.feedback or replace(FEEDBACK, weight=FEEDBACK.weight * need)
    added = _feedback_words(matcher, by_words, feedback, request.dropped)
    if added:
        widened = bm25(matcher, {Word(word): share for word, share in added.items()})
        if request.feedback:  # Unless asked to, show nothing that lacks every word typed.
            hits = hits | (passes & (widened > 0))
        parts = {label: part * (1 - feedback.weight) for label, part in parts.items()}
        parts["words of the top results"] = widened * feedback.weight / (widened[hits].max(initial=0) or 1)

    if alike:
        parts["close in meaning"], numbers = np.zeros(len(snapshot)), list(alike)
        weight = MEANING_WEIGHT * (1 - request.feedback.weight if request.feedback else 1)
        parts["close in meaning"][numbers] = [weight * one.gain for one in alike.values()]
        hits = hits | (passes & snapshot.flags(np.array([at for at in numbers if alike[at].is_close], np.int64)))
    meant = {at: one.chunk for at, one in alike.items() if by_words[at] < min(MEANING_WEIGHT * one.gain, FEW_WORDS)}

    documents = hits.nonzero()[0]
    parts = {label: part[documents] for label, part in parts.items()}
    if need:
        scores = np.sum(list(parts.values()), axis=0)
        parts["similar results"] = NEIGHBOURS_WEIGHT * need * neighbour_smoothing(matcher.collection, documents, scores)
    parts["the title is the query"] = TITLE_FIT * _title_fit(matcher, query)[documents]
    is_exact = holding_all(matcher, query.phrases)[documents]
    scores = np.sum(list(parts.values()), axis=0)
    if query.phrases:
        parts["the exact phrase"] = is_exact * np.ceil(scores.max(initial=0) + 1e-9)
        scores = scores + parts["the exact phrase"]

    def explain(place: int) -> ScorePart:
        share = parts["the query's words"][place] / (found[documents[place]] or 1)
        words = _word_reasons(matcher, weights, int(documents[place]), share)
        (label, own), *others = ((label, float(part[place])) for label, part in parts.items())
        reasons = (
            ScorePart(label, own, "by BM25", words),
            *(ScorePart(label, value) for label, value in others if value),
        )
        return ScorePart("score", float(scores[place]), "the sum of", reasons)

    spans = snapshot.whole_documents[documents]
    marked = [*query.phrases, *query.terms, *query.required]
    kinds = np.where(is_exact, 0, KINDS.index("near")) if query.phrases else None
    return Ranking(spans, scores, lambda: marked, explain, kinds=kinds, added=added, passages=meant)


def bm25(matcher: Matcher, weights: Mapping[Pattern, float], title_bonus: float = 0) -> np.ndarray:
    """Each document's score for weighted patterns. With a `title_bonus`, a match counts by where it stands."""
    snapshot, patterns = matcher.snapshot, list(weights)
    found = matcher.document_counts(patterns)
    holders = np.array([len(documents) for documents, _ in found], np.int64)
    documents, counts = joined([pair[0] for pair in found]), joined([pair[1] for pair in found], np.float64)
    bonuses = {"title": title_bonus, **FIELD_BONUSES} if title_bonus else {}
    for field in bonuses.keys() & snapshot.fields:
        inside = matcher.document_counts([Within(pattern, (field,)) for pattern in patterns])
        for first, (own, _), (holding, extra) in zip(holders.cumsum() - holders, found, inside, strict=True):
            counts[first + own.searchsorted(holding)] += bonuses[field] * extra
    worth = np.array(list(weights.values())) * bm25_idf(holders, len(snapshot)) ** RARITY_POWER
    damping = K1 * (1 - B) + snapshot.lengths * (K1 * B * len(snapshot) / max(snapshot.word_count, 1))
    counts /= counts + damping.take(documents)
    counts *= worth.repeat(holders)
    return np.bincount(documents, counts, len(snapshot)).astype(float, copy=False)


def passing(query: PlainQuery, matcher: Matcher, allowed: np.ndarray | None) -> np.ndarray:
    """For each document, whether it has all that is required and nothing that is excluded."""
    passes = holding_all(matcher, query.required)
    for documents, _ in matcher.document_counts(query.excluded):
        passes[documents] = False
    return passes if allowed is None else passes & allowed


def holding_all(matcher: Matcher, patterns: Sequence[Pattern]) -> np.ndarray:
    holders = joined([documents for documents, _ in matcher.document_counts(patterns)])
    return np.bincount(holders, minlength=len(matcher.snapshot)) == len(patterns)


def neighbouring(terms: Sequence[Pattern]) -> dict[Pattern, float]:
    """Windows for each two terms typed side by side, with their weights."""
    pairs = [(first, second) for first, second in pairwise(terms) if first != second]
    return {Proximity(*shape, pair): weight for shape, weight in WINDOWS.items() for pair in pairs}


def _need_of_feedback(lengths: np.ndarray) -> float:
    """From 0 to 1, by the lengths of the top results. A long text has its subject's other words already."""
    if len(lengths) < FEWEST_FOR_FEEDBACK:
        return 0
    need = 1 / (1 + (float(np.median(lengths)) / LONG_DOCUMENT) ** 2)
    return need if need > LEAST_NEED else 0


def _title_fit(matcher: Matcher, query: PlainQuery) -> np.ndarray:
    """For each document: 1 if its title has just the words typed, falling quickly to 0 as they differ."""
    terms = Counter(query.terms)
    titled = matcher.document_counts([Within(term, ("title",)) for term in terms])
    shared = [np.minimum(counts, uses) for (_, counts), uses in zip(titled, terms.values(), strict=True)]
    documents = joined([documents for documents, _ in titled])
    sizes = np.maximum(matcher.collection.title_sizes - query.skipped, max(len(query.terms), 1))
    return (np.bincount(documents, joined(shared, np.float64), len(sizes)) / sizes) ** TITLE_POWER


def _feedback_words(
    matcher: Matcher, scores: np.ndarray, feedback: Feedback, dropped: Sequence[str]
) -> dict[str, float]:
    snapshot = matcher.snapshot
    if not feedback.weight:
        return {}
    if feedback.marked:
        documents, trust = numbers_of(snapshot, feedback.marked), np.ones(len(feedback.marked))
    else:
        documents = best(scores, feedback.documents, snapshot.name_order, floor=0)
        trust = np.exp(FEEDBACK_SHARPNESS * scores[documents])
    shares = trust / np.maximum(snapshot.lengths[documents], 1) ** FEEDBACK_LENGTH_POWER
    return relevant_words(matcher.collection, documents, shares, feedback.words, dropped, rarity=1)


def _word_reasons(
    matcher: Matcher, weights: Mapping[Pattern, float], document: int, share: float
) -> tuple[ScorePart, ...]:
    reasons = []
    for (term, weight), (holders, counts) in zip(weights.items(), matcher.document_counts(list(weights)), strict=True):
        detail = (
            f"{counts[holders == document].sum():g} here; in {len(holders):,} of {len(matcher.snapshot):,} documents"
        )
        reasons.append(
            ScorePart(str(term), float(bm25(matcher, {term: weight}, TITLE_BONUS)[document] * share), detail)
        )
    return tuple(reasons)
