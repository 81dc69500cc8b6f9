"""A finished round as the caller sees it: answers with their evidence and their reasons."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from askwell.answers import features as F
from askwell.answers.features import STAGES
from askwell.answers.model import Answer, Answers, Evidence, Form, Reason
from askwell.answers.pipeline import Pipeline
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked
from askwell.answers.ranking.merging import spelling
from askwell.answers.ranking.outcome import Outcome
from askwell.answers.results.citations import NEAREST_SHOWN, cite, evidence_at, evidence_in
from askwell.answers.results.lists import members, rivals
from askwell.answers.retrieval.candidates import Candidate
from askwell.answers.retrieval.chunks import is_quoted
from askwell.answers.retrieval.sentences import Sentence
from askwell.spans import Span

EVIDENCE_SHOWN = 5
GLIMPSED = 12
AKIN = 0.25
"""A chunk that shares no word with the question is worth showing if its meaning is this similar."""


def assemble(pipeline: Pipeline, outcome: Outcome) -> Answers:
    query, ranked, asked = pipeline.query, outcome.ranked, pipeline.query.analysis.form
    listed = list(members(query, ranked)) if outcome.kind != "nothing" and asked == "list" else []
    differing = []
    if outcome.kind != "nothing" and asked in ("fact", "table"):
        source = ranked[0].merged.best.sentence.excerpt.id
        differing = [other for other in rivals(ranked) if other.merged.best.sentence.excerpt.id != source]
    is_passage = (outcome.kind == "passage" or len(listed) == 1) and len(listed) < 2 and not differing
    form: Form = "passage" if is_passage else "list" if asked == "list" else "fact"
    answers = {
        id(one): _answer(query, one, why, outcome.kind == "passage", bool(differing) and one in (ranked[0], *differing))
        for one, why in zip(ranked, _reasons(pipeline, ranked), strict=True)
    }
    items = [
        replace(answers[id(one)], text=evidence.text, evidence=(evidence,), variants=(), variant_evidence=())
        for one, span in ([] if is_passage else listed)
        for evidence in [evidence_at(query, one.merged.best.sentence.excerpt.document, span)]
    ]
    given = tuple(answers.values()), outcome.kind != "nothing", form, tuple(items)
    return Answers(query.analysis, *given, (), _nearest_passages(pipeline), _stages(pipeline, ranked))


def first_glimpse(pipeline: Pipeline) -> Answers | None:
    """The likeliest passage by its words alone, to show before any model has run."""
    pipeline.pool.search(GLIMPSED)
    best = pipeline.pool.sentences[:1]
    return Answers(pipeline.query.analysis, (), False, nearest=(cite(pipeline.query, best[0]),)) if best else None


def _nearest_passages(pipeline: Pipeline) -> tuple[Evidence, ...]:
    query = pipeline.query
    if pipeline.chunks:
        chunks = [
            one for one in pipeline.chunks if one.features[F.CHUNK_OVERLAP] or one.features[F.CHUNK_MEANING] > AKIN
        ]
        return tuple(evidence_in(query, one.excerpt.document, one.span, one.span) for one in chunks[:NEAREST_SHOWN])
    related = [sentence for sentence in pipeline.best_sentences() if sentence.features[F.SENTENCE_OVERLAP]]
    cited = (cite(query, sentence) for sentence in related[:NEAREST_SHOWN])
    return tuple({(one.document, one.quotation_start): one for one in reversed(list(cited))}.values())[::-1]


def _answer(query: Query, ranked: Ranked, why: tuple[Reason, ...], as_passage: bool, conflicts: bool) -> Answer:
    best = ranked.merged.best
    cited: dict[Sentence, Span] = {}
    for candidate, _ in ranked.merged.mentions:
        cited.setdefault(candidate.sentence, candidate.span)
        for copy in candidate.sentence.copies:
            start = copy.span.start + copy.text.find(candidate.text)
            if start >= copy.span.start and copy.excerpt.rendering.source(
                span := Span(start, start + len(candidate.text))
            ):
                cited.setdefault(copy, span)
    cited = dict(sorted(cited.items(), key=lambda pair: is_quoted(pair[0].excerpt, pair[0].quotation)))
    # Evidence covers exactly the answer: a variant is cited by the answer's own words, where its sentence has them.
    found = {sentence: _nearest(best.text, sentence, span) for sentence, span in cited.items()}
    exact = [(sentence, span) for sentence, span in found.items() if span]
    otherwise = [(sentence, cited[sentence]) for sentence, span in found.items() if not span]
    variants = {
        spelling(candidate.text): candidate.text
        for candidate, probability in reversed(ranked.merged.mentions)
        if not _is_recut(candidate, ranked) or probability > ranked.merged.probability / 10
    }
    variants.pop(spelling(best.text), None)
    return Answer(
        best.text,
        ranked.confidence,
        tuple(cite(query, sentence, span, as_passage=as_passage) for sentence, span in exact[:EVIDENCE_SHOWN]),
        why,
        tuple(reversed(variants.values())),
        conflicts,
        features={str(name): round(float(value), 4) for name, value in ranked.features.items() if value},
        variant_evidence=tuple(
            cite(query, sentence, span, as_passage=as_passage) for sentence, span in otherwise[:EVIDENCE_SHOWN]
        ),
    )


def _is_recut(candidate: Candidate, ranked: Ranked) -> bool:
    """Whether it is only a longer or shorter cut of a likelier mention."""
    likelier = takewhile(lambda other: other is not candidate, (other for other, _ in ranked.merged.mentions))
    return any(other.sentence is candidate.sentence and other.span.overlaps(candidate.span) for other in likelier)


def _nearest(text: str, sentence: Sentence, span: Span) -> Span | None:
    whole = sentence.excerpt.text
    start = whole.find(
        text, max(span.start - len(text) + 1, sentence.span.start), min(span.end + len(text), sentence.span.end)
    )
    found = span if span.of(whole) == text else Span(start, start + len(text)) if start >= 0 else None
    return found if found and sentence.excerpt.rendering.source(found) else None


def _reasons(pipeline: Pipeline, ranked: Sequence[Ranked]) -> list[tuple[Reason, ...]]:
    if not ranked:
        return []
    model = pipeline.ranker.models[f"{pipeline.depth}/rank"]
    sample = [candidate.all_features for candidate in pipeline.kept[::4]] or [{}]
    usual = model.matrix(sample).mean(axis=0)
    parts = (model.matrix([one.features for one in ranked]) - usual) * model.weights[pipeline.kind]
    return [_why(pipeline, one, model.names, row) for one, row in zip(ranked, parts, strict=True)]


def _why(pipeline: Pipeline, ranked: Ranked, names: list[str], parts: np.ndarray) -> tuple[Reason, ...]:
    weights = dict.fromkeys(STAGES.values(), 0.0)
    for name, part in zip(names, parts.tolist(), strict=True):
        weights[F.STAGE_OF[name]] += part
    weights[F.TYPE] += pipeline.type_bonus(ranked.features)
    reasons = [Reason(one.title, one.explain(ranked.features), weight) for one, weight in weights.items() if weight]
    merged = ranked.merged
    if len(merged.mentions) > 1:
        gain = float(np.log((merged.probability + 1e-12) / (merged.mentions[0][1] + 1e-12)))
        reasons.append(Reason("Merging", f"{len(merged.mentions)} candidate spans pooled", gain))
    if learned := pipeline.ranker.adjustment(ranked.features):
        reasons.append(Reason("Your marks", "learned from the answers you judged", learned))
    return tuple(reasons)


def _stages(pipeline: Pipeline, ranked: Sequence[Ranked]) -> tuple[tuple[str, str], ...]:
    reads = [read.stage for read in pipeline.reads]
    counts = (
        (F.SEARCH.title, len(pipeline.pool.passages), "passages"),
        (F.CHUNK.title, len(pipeline.chunks), "reranked"),
        ("Sentences", len(pipeline.pool.sentences), "scored"),
        ("Candidates", len(pipeline.candidates), f"from {len(pipeline.examined)} sentences"),
        (F.FILTER.title, len(pipeline.kept), "kept"),
        (F.RERANKER.title, len(pipeline.reranked), "scored"),
        (F.READER.title, reads.count(F.READER), "read"),
        (F.LARGE_READER.title, reads.count(F.LARGE_READER), "read"),
        ("Merging", len(ranked), "ranked"),
    )
    return tuple((stage, f"{count} {what}") for stage, count, what in counts if count)
