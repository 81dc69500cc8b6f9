"""Choosing what to show of a finished round."""

from collections.abc import Sequence
from dataclasses import replace

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.pipeline import Pipeline
from askwell.answers.ranking.confidence import Ranked
from askwell.answers.ranking.outcome import SHORT_ENOUGH, UNMATCHED, Outcome, passage_features
from askwell.answers.results.lists import cells_like
from askwell.answers.retrieval.chunks import Chunk
from askwell.answers.retrieval.sentences import label_stems
from askwell.answers.rounds import SURE
from askwell.language.text.words import stem

LEAST_SHOWN = 0.25
"""A passage with less of a chance is only among the nearest, however well it suits the subject."""
_ARITHMETIC = "total sum average mean change difference increase decrease"
_ORDERING = "first last earliest latest largest biggest smallest highest lowest most least fewest cheapest"
_COMPUTING = frozenset(map(stem, f"{_ARITHMETIC} {_ORDERING}".split()))


def decide(pipeline: Pipeline) -> Outcome:
    outcome = _by_the_models(pipeline)
    if not outcome.ranked:
        return outcome
    rows = _rows_alike(pipeline, outcome.ranked[0])
    if pipeline.scope.unmatched or _needs_computing(pipeline, outcome.ranked[0], rows):
        return Outcome("nothing", _doubted(outcome.ranked, UNMATCHED))
    if rows > 1 and pipeline.query.analysis.form == "fact" and outcome.kind == "answer":
        return Outcome("passage", _doubted(outcome.ranked, 1 / rows))
    if outcome.kind == "passage" and pipeline.is_denied and pipeline.query.analysis.form == "fact":
        return Outcome("nothing", pipeline.ranked)
    return outcome


def _by_the_models(pipeline: Pipeline) -> Outcome:
    ranked, threshold = pipeline.ranked, pipeline.ranker.thresholds[pipeline.depth]
    if not (ranked and pipeline.query.terms) or ranked[0].merged.best.is_ruled_out:
        return Outcome("nothing", ranked)
    wants_passage = pipeline.query.analysis.form in ("passage", "comparison", "yes-no")
    as_ranked = Outcome("passage" if wants_passage else "answer", ranked)
    if ranked[0].confidence >= SURE:  # A terse question gives `found` little to go on, so it is not asked.
        return as_ranked
    if not (options := chunk_options(pipeline)):
        is_found = not pipeline.chunks and _chance(pipeline, "found", ranked[0].features) >= threshold
        return as_ranked if is_found else Outcome("nothing", ranked)
    chunk, best = leading(pipeline, options)
    is_elsewhere = not any(ranked[0].merged.best.sentence in sentences for sentences in pipeline.opened.values())
    if is_elsewhere and not wants_passage and ranked[0].confidence >= max(best.confidence, SHORT_ENOUGH):
        return as_ranked
    features = passage_features(pipeline.query, chunk, best)
    if _chance(pipeline, "found", features) < threshold:
        return Outcome("nothing", _led_by(best, best.confidence, ranked))
    if best.confidence >= SHORT_ENOUGH and not wants_passage:
        return Outcome("answer", _led_by(best, best.confidence, ranked))
    if (chance := _chance(pipeline, "shown", features)) < LEAST_SHOWN:
        return Outcome("nothing", _led_by(best, min(chance, best.confidence), ranked))
    return Outcome("passage", _led_by(best, chance, ranked))


def chunk_options(pipeline: Pipeline) -> list[tuple[Chunk, Ranked, Features]]:
    """Each opened chunk with its best short answer, and what speaks for it."""
    options = []
    for chunk, sentences in pipeline.opened.items():
        inside = [pair for pair in pipeline.mentions if pair[0].sentence in sentences]
        for best in pipeline.answers_among(inside)[:1] if inside else ():
            share = F.SHORT_SHARE.of(sum(probability for _, probability in inside) + F.LEAST_CHANCE)
            is_fact = dict(pipeline.query.analysis.form_probabilities).get("fact", 1)
            own = share | {F.SHORT_SHARE_OF_FACT: is_fact * share[F.SHORT_SHARE]}
            options.append((chunk, best, passage_features(pipeline.query, chunk, best) | own))
    return options


def leading(pipeline: Pipeline, options: list[tuple[Chunk, Ranked, Features]]) -> tuple[Chunk, Ranked]:
    scores = pipeline.ranker.models[f"{pipeline.depth}/passage"].scores([one for *_, one in options], pipeline.kind)
    return options[scores.argmax()][:2]


def _chance(pipeline: Pipeline, model: str, features: Features) -> float:
    return pipeline.ranker.models[f"{pipeline.depth}/{model}"].chance(features, pipeline.kind)


def _led_by(best: Ranked, confidence: float, ranked: list[Ranked]) -> list[Ranked]:
    own = {mention for mention, _ in best.merged.mentions}
    others = [one for one in ranked if one.merged.best not in own and one.merged.best.text != best.merged.best.text]
    return [
        replace(best, confidence=confidence),
        *(replace(one, confidence=min(one.confidence, confidence)) for one in others),
    ]


def _doubted(ranked: Sequence[Ranked], factor: float) -> list[Ranked]:
    return [replace(one, confidence=one.confidence * factor) for one in ranked]


def _rows_alike(pipeline: Pipeline, first: Ranked) -> int:
    """For an answer in a table, how many values its column has in the rows that fit the question as well. Else 0."""
    best = first.merged.best
    document, place, table = best.sentence.excerpt.document, best.source, best.table
    if not (table and place and table.header_rows) or table.kind(table.row_at(place.start)) != "data":
        return 0
    return len({span.of(document.text) for span in cells_like(pipeline.query, table, place)}) or 1


def _needs_computing(pipeline: Pipeline, first: Ranked, rows: int) -> bool:
    """Whether a computation over rows is asked for, and the answer is one cell that does not say it is the result."""
    asked = _COMPUTING.intersection(pipeline.query.stems)
    is_stated = bool(asked) and asked <= set(label_stems(first.merged.best.sentence.text))
    is_table = pipeline.query.analysis.form == "table" and first.merged.best.sentence.excerpt.rendering.is_table
    return not is_stated and (is_table or (bool(asked) and rows > 1))
