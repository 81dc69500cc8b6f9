"""The ranking of plain words: BM25 with titles and closeness, then feedback, then what similar results say.

The settings were chosen on the odd-numbered queries of Cranfield and CACM.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from askwell.search.arrays import best, joined
from askwell.search.feedback import numbers_of, relevant_words
from askwell.search.indri.matching import Matcher
from askwell.search.indri.tree import Pattern, Window, Within, Word
from askwell.search.model import Feedback, Reason, Request
from askwell.search.plain.neighbours import neighbours_scores
from askwell.search.plain.syntax import PlainQuery
from askwell.search.results import Ranking
from askwell.search.vectors import bm25_idf

K1, B = 1.4, 0.5
TITLE_BONUS = 1.5
RARITY_POWER, REPEAT_POWER = 1.2, 0.8
TOGETHER, NEAR = 0.2, 0.1
FEEDBACK = Feedback(documents=8, words=40, weight=0.45)
FEEDBACK_SHARPNESS, FEEDBACK_LENGTH_POWER = 5, 0.3
NEIGHBOURHOOD, NEIGHBOURS_WEIGHT = 200, 0.35
FEWEST_FOR_FEEDBACK = 20
"""Among fewer results than this, the top ones are no better a guide than the rest."""


def rank(query: PlainQuery, request: Request, matcher: Matcher, allowed: np.ndarray | None) -> Ranking:
    snapshot, feedback = matcher.snapshot, request.feedback
    passes = passing(query, matcher, allowed)
    weights = dict.fromkeys(query.phrases, TOGETHER)
    weights |= {term: count**REPEAT_POWER for term, count in Counter(query.terms).items()}
    found = bm25(matcher, weights, TITLE_BONUS)
    hits = passes & (found > 0) if query.terms and not query.required else passes & bool(query.required)

    pairs = [(first, second) for first, second in pairwise(query.terms) if first != second]
    windows: dict[Pattern, float] = {Window("od", 2, pair): TOGETHER for pair in pairs}
    windows |= {Window("uw", 8, pair): NEAR for pair in pairs}
    close = bm25(matcher, windows)
    top = (found + close)[hits].max(initial=0) or 1
    parts = {"the query's words": found / top, "words close together": close / top}

    added = _feedback_words(matcher, (found + close) / top * hits, request)
    if added:
        weight, widened = (feedback or FEEDBACK).weight, bm25(matcher, {Word(w): share for w, share in added.items()})
        hits |= passes & (widened > 0) & bool(feedback)  # Unless asked to, show nothing that lacks every word typed.
        parts = {label: part * (1 - weight) for label, part in parts.items()}
        parts["words of the top results"] = widened * weight / (widened[hits].max(initial=0) or 1)

    documents = hits.nonzero()[0]
    parts = {label: part[documents] for label, part in parts.items()}
    scores = np.sum(list(parts.values()), axis=0)
    if query.terms and len(documents) >= FEWEST_FOR_FEEDBACK:
        leading = best(scores, NEIGHBOURHOOD, snapshot.name_order[documents])
        around = neighbours_scores(matcher.collection.vectors, documents[leading], scores[leading])
        parts["similar results"] = np.zeros(len(documents))
        parts["similar results"][leading] = NEIGHBOURS_WEIGHT * (around - scores[leading])
    is_exact = holding_all(matcher, query.phrases)[documents]
    if query.phrases:
        parts["the exact phrase"] = is_exact.astype(float)
    scores = np.sum(list(parts.values()), axis=0)

    def explain(place: int) -> Reason:
        share = parts["the query's words"][place] / (found[documents[place]] or 1)
        words = _word_reasons(matcher, weights, int(documents[place]), share)
        reasons = [Reason(label, float(part[place])) for label, part in parts.items()]
        reasons[0] = Reason(reasons[0].label, reasons[0].value, "by BM25", words)
        return Reason("score", float(scores[place]), "the sum of", tuple(reasons))

    spans = snapshot.whole_documents[documents]
    marked = [*query.phrases, *query.terms, *query.required]
    return Ranking(spans, scores, lambda: marked, explain, kinds=(~is_exact).astype(np.int8), added=added)


def bm25(matcher: Matcher, weights: Mapping[Pattern, float], title_bonus: float = 0) -> np.ndarray:
    """Each document's score for weighted patterns. A match in the title counts `title_bonus` more."""
    snapshot, patterns = matcher.snapshot, list(weights)
    found = matcher.document_counts(patterns)
    holders = np.array([len(documents) for documents, _ in found], np.int64)
    documents, counts = joined([pair[0] for pair in found]), joined([pair[1] for pair in found], np.float64)
    if title_bonus and "title" in snapshot.fields:
        in_titles = matcher.document_counts([Within(pattern, ("title",)) for pattern in patterns])
        for first, (own, _), (titled, extra) in zip(holders.cumsum() - holders, found, in_titles, strict=True):
            counts[first + own.searchsorted(titled)] += title_bonus * extra
    worth = np.array(list(weights.values())) * bm25_idf(holders, len(snapshot)) ** RARITY_POWER
    damping = K1 * (1 - B) + snapshot.lengths[documents] * (K1 * B * len(snapshot) / max(snapshot.word_count, 1))
    return np.bincount(documents, worth.repeat(holders) * counts / (counts + damping), len(snapshot)).astype(float)


def passing(query: PlainQuery, matcher: Matcher, allowed: np.ndarray | None) -> np.ndarray:
    """For each document, whether it has all that is required and nothing that is excluded."""
    passes = holding_all(matcher, query.required)
    for documents, _ in matcher.document_counts(query.excluded):
        passes[documents] = False
    return passes if allowed is None else passes & allowed


def holding_all(matcher: Matcher, patterns: Sequence[Pattern]) -> np.ndarray:
    holders = joined([documents for documents, _ in matcher.document_counts(patterns)])
    return np.bincount(holders, minlength=len(matcher.snapshot)) == len(patterns)


def _feedback_words(matcher: Matcher, scores: np.ndarray, request: Request) -> dict[str, float]:
    snapshot, feedback = matcher.snapshot, request.feedback or FEEDBACK
    if not feedback.weight or (request.feedback is None and np.count_nonzero(scores) < FEWEST_FOR_FEEDBACK):
        return {}
    if feedback.marked:
        documents, trust = numbers_of(snapshot, feedback.marked), np.ones(len(feedback.marked))
    else:
        documents = best(scores, feedback.documents, snapshot.name_order, floor=0)
        trust = np.exp(FEEDBACK_SHARPNESS * scores[documents])
    shares = trust / np.maximum(snapshot.lengths[documents], 1) ** FEEDBACK_LENGTH_POWER
    return relevant_words(matcher.collection, documents, shares, feedback.words, request.dropped, rarity=1)


def _word_reasons(
    matcher: Matcher, weights: Mapping[Pattern, float], document: int, share: float
) -> tuple[Reason, ...]:
    reasons = []
    for (term, weight), (holders, counts) in zip(weights.items(), matcher.document_counts(list(weights)), strict=True):
        detail = (
            f"{counts[holders == document].sum():g} here; in {len(holders):,} of {len(matcher.snapshot):,} documents"
        )
        reasons.append(Reason(str(term), float(bm25(matcher, {term: weight}, TITLE_BONUS)[document] * share), detail))
    return tuple(reasons)
