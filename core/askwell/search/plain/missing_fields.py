"""`field = value`: structured relevance models (Lavrenko, Yi and Allan), which also rank records that lack the field.

The records that do match show what such a record's other fields look like. Each of those gets a relevance model, and
a record scores by the weighted cross-entropy of those models against its own fields.
"""

from collections import defaultdict
from dataclasses import replace
from heapq import nlargest

import numpy as np

from askwell.documents.model import Document
from askwell.language.text.words import normal_words
from askwell.search.index.arrays import best
from askwell.search.index.layout import field_name
from askwell.search.indri.explanation import explain
from askwell.search.indri.matching import Matcher
from askwell.search.indri.operators import phrase
from askwell.search.indri.scoring import Scorer
from askwell.search.indri.smoothing import Rule
from askwell.search.indri.tree import Combination, Fields, Leaf, Pattern, Within, Word
from askwell.search.model import KINDS, ScorePart
from askwell.search.plain.ranking import bm25, holding_all, passing
from askwell.search.plain.syntax import PlainQuery
from askwell.search.results.results import Ranking

EXAMPLES = 100
MODEL_WORDS = 100
TEXT = ""
"""The record as a whole, among its fields."""
FIELD_WEIGHTS = {TEXT: 1.0, "title": 0.3}
OTHER_FIELDS_WEIGHT, QUERY_WEIGHT = 0.1, 0.5
RULES = (Rule(mu=700),)
_LONGEST_TEXT = 5_000


def rank(query: PlainQuery, matcher: Matcher, allowed: np.ndarray | None) -> Ranking:
    snapshot = matcher.snapshot
    passes = passing(query, matcher, allowed)
    matched, possible = np.ones(len(snapshot), bool), passes
    for name, words in query.described:
        has_value = holding_all(matcher, [Within(phrase(words), (name,))])
        has_field = snapshot.flags(matcher.collection.filled_elements((name,)).documents)
        matched, possible = matched & has_value, possible & (has_value | ~has_field)

    typed: list[Pattern] = [*(word for _, words in query.described for word in words), *query.terms]
    fit = bm25(matcher, dict.fromkeys(typed, 1.0))
    examples = best(fit * matched, EXAMPLES, snapshot.name_order, floor=0)
    models = _field_models(matcher, examples, {name for name, _ in query.described})
    values = dict.fromkeys([*typed, *(phrase(words) for _, words in query.described)])
    models.append((QUERY_WEIGHT, Combination("combine", tuple(map(Leaf, values)))))
    belief = Combination("combine", tuple(model for _, model in models), tuple(weight for weight, _ in models))

    scorer = Scorer(matcher, RULES)
    scored = scorer.results(belief, possible)
    is_match = matched[scored.spans.documents]
    lift = float(np.ptp(scored.scores)) + 1 if len(is_match) else 0

    def reason(place: int) -> ScorePart:
        entropy = explain(scorer, belief, scored.spans[place : place + 1], scored.scores[place])
        parts = [replace(entropy, label="likeness to the records that match")]
        parts += [ScorePart("it has the value", lift)] if is_match[place] else []
        return ScorePart("score", float(scored.scores[place] + lift * is_match[place]), "the sum of", tuple(parts))

    kinds = np.where(is_match, 0, KINDS.index("inferred"))
    return Ranking(scored.spans, scored.scores + lift * is_match, lambda: typed, reason, kinds=kinds)


def _field_models(matcher: Matcher, examples: np.ndarray, asked: set[str]) -> list[tuple[float, Combination]]:
    """A weight and a relevance model for each field that the examples have, but for those asked about."""
    snapshot = matcher.snapshot
    chances: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    spellings = {}
    for number in examples.tolist():
        for name, words in _field_words(snapshot.document(number)).items():
            for word in words if name not in asked else ():
                if word not in snapshot.settings.stopwords and len(word) > 1:
                    spellings[stem := snapshot.stem(word)] = word
                    chances[name][stem] += 1 / (len(words) * len(examples))

    def surprise(stem: str, chance: float) -> float:
        holders, counts = snapshot.postings(stem)
        return chance * np.log(chance * snapshot.word_count / counts.sum()) if len(holders) > 1 else 0

    models = []
    for name, model in chances.items():
        worth = {stem: surprise(stem, model[stem]) for stem in nlargest(5 * MODEL_WORDS, model, model.__getitem__)}
        stems = [stem for stem in nlargest(MODEL_WORDS, worth, worth.__getitem__) if worth[stem] > 0]
        if stems and (name == TEXT or name in snapshot.fields):
            leaves = tuple(Leaf(Word(spellings[stem]), Fields((name,)) if name else None) for stem in stems)
            weight = FIELD_WEIGHTS.get(name, OTHER_FIELDS_WEIGHT)
            models.append((weight, Combination("combine", leaves, tuple(worth[stem] for stem in stems))))
    return models


def _field_words(document: Document) -> dict[str, list[str]]:
    texts = {field_name(key): str(value) for key, value in document.fields.items()}
    texts |= {"title": document.title, TEXT: f"{document.title} {document.text[:_LONGEST_TEXT]}"}
    return {name: normal_words(text) for name, text in texts.items()}
