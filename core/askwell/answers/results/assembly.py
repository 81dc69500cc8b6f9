"""A finished round, told to the caller: answers with their evidence and their reasons."""

from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

import numpy as np

from askwell.answers.forms import form_of, members, rivals
from askwell.answers.model import Answer, Answers, Reason
from askwell.answers.pipeline import Pipeline, Ranked
from askwell.answers.query import Query
from askwell.answers.ranking.merging import spelling
from askwell.answers.results.citations import cite
from askwell.answers.retrieval.candidates import Candidate
from askwell.answers.retrieval.sentences import Features, Sentence
from askwell.answers.scoring.parse_scorers import KNOWN_AS
from askwell.learning.trainer import sigmoid
from askwell.spans import Span
from askwell.wording import counted

EVIDENCE_SHOWN = 5
NEAREST_SHOWN = 3
STAGES = {
    "search": "Primary search",
    "form": "Candidate",
    "type": "Type match",
    "proximity": "Proximity",
    "filter": "Soft filter",
    "overlap": "Word overlap",
    "sequence": "Word sequence",
    "grammar": "Dependency alignment",
    "dates": "Dates",
    "places": "Places",
    "support": "Supporting search",
    "reranker": "Reranker",
    "reader": "Reader",
    "large reader": "Large reader",
}


def present(pipeline: Pipeline) -> Answers:
    query, ranked = pipeline.query, pipeline.ranked
    form = form_of(query)
    answered = pipeline.is_answered
    differing = []
    if answered and form == "fact":
        source = ranked[0].merged.best.sentence.excerpt.id
        differing = [other for other in rivals(ranked) if other.merged.best.sentence.excerpt.id != source]
    answers = {
        id(one): _answer(query, one, why, form == "explanation", bool(differing) and one in (ranked[0], *differing))
        for one, why in zip(ranked, _reasons(pipeline), strict=True)
    }
    items = [
        replace(answers[id(one)], text=span.of(sentence.excerpt.document.text), evidence=(cite(query, sentence, span),))
        for one, span in (members(ranked) if answered and form == "list" else ())
        for sentence in [one.merged.best.sentence]
    ]
    related = [sentence for sentence in pipeline.best_sentences() if sentence.features["overlap: sentence"]]
    nearest = tuple(cite(query, sentence, sentence.span) for sentence in related[:NEAREST_SHOWN])
    return Answers(
        query.analysis, tuple(answers.values()), answered, form, tuple(items), (), nearest, _stages(pipeline)
    )


def _answer(query: Query, ranked: Ranked, why: tuple[Reason, ...], explains: bool, conflicts: bool) -> Answer:
    best = ranked.merged.best
    cited: dict[Sentence, Span] = {}
    for candidate, _ in ranked.merged.mentions:
        cited.setdefault(candidate.sentence, candidate.span)
        for copy in candidate.sentence.copies:
            if (start := copy.text.find(candidate.text)) >= 0:
                cited.setdefault(copy, Span(start, start + len(candidate.text)).shifted(copy.span.start))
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
        tuple(cite(query, sentence, span, explains) for sentence, span in exact[:EVIDENCE_SHOWN]),
        why,
        tuple(reversed(variants.values())),
        conflicts,
        features={name: round(float(value), 4) for name, value in ranked.features.items() if value},
        variant_evidence=tuple(cite(query, sentence, span, explains) for sentence, span in otherwise[:EVIDENCE_SHOWN]),
    )


def _is_recut(candidate: Candidate, ranked: Ranked) -> bool:
    """Whether it is only a longer or shorter cut of a likelier mention."""
    likelier = takewhile(lambda other: other is not candidate, (other for other, _ in ranked.merged.mentions))
    return any(other.sentence is candidate.sentence and other.span.overlaps(candidate.span) for other in likelier)


def _nearest(text: str, sentence: Sentence, span: Span) -> Span | None:
    whole = sentence.excerpt.document.text
    start = whole.find(
        text, max(span.start - len(text) + 1, sentence.span.start), min(span.end + len(text), sentence.span.end)
    )
    return span if span.of(whole) == text else Span(start, start + len(text)) if start >= 0 else None


def _reasons(pipeline: Pipeline) -> list[tuple[Reason, ...]]:
    if not pipeline.ranked:
        return []
    model = pipeline.ranker.models[f"{pipeline.depth}/rank"]
    sample = [candidate.all_features for candidate in pipeline.kept[::4]] or [{}]
    usual = model.matrix(sample).mean(axis=0)
    parts = (model.matrix([one.features for one in pipeline.ranked]) - usual) * model.weights[pipeline.kind]
    stages = [name.partition(":")[0] for name in model.names]
    return [_why(pipeline, one, stages, row) for one, row in zip(pipeline.ranked, parts, strict=True)]


def _why(pipeline: Pipeline, ranked: Ranked, stages: list[str], parts: np.ndarray) -> tuple[Reason, ...]:
    weights: defaultdict[str, float] = defaultdict(float)
    for stage, part in zip(stages, parts.tolist(), strict=True):
        weights[stage] += part
    weights["type"] += pipeline.type_bonus(ranked.features)
    details = _details(defaultdict(float, ranked.features))
    reasons = [Reason(title, details[stage], weights[stage]) for stage, title in STAGES.items() if weights[stage]]
    merged = ranked.merged
    if len(merged.mentions) > 1:
        gain = float(np.log((merged.probability + 1e-12) / (merged.mentions[0][1] + 1e-12)))
        reasons.append(Reason("Merging", f"{len(merged.mentions)} mentions pooled", gain))
    if learned := pipeline.ranker.adjustment(ranked.features):
        reasons.append(Reason("Your marks", "learned from the answers you judged", learned))
    return tuple(reasons)


def _details(seen: Features) -> dict[str, str]:
    def agreement(stage: str) -> str:
        return "agree" if seen[f"{stage}: agree"] else "differ" if seen[f"{stage}: differ"] else "none to compare"

    def reading(name: str) -> str:
        doubt = ", but it doubts the passage" if seen[f"{name}: over no answer"] < 0 else ""
        return f"{seen[f'{name}: span share']:.0%} for this span{doubt}" if seen[f"{name}: read"] else "not read"

    kinds = {
        "entity": "a named entity",
        "number": "a number",
        "noun phrase": "a noun phrase",
        "long phrase": "a phrase",
    }
    near = sum(seen[f"proximity: within {distance}"] for distance in (1, 2, 4, 8))
    fit, relevance = seen["type: fits"], sigmoid(np.array(seen["reranker: score"]))
    fitting = "of the type asked for" if fit > 0 else "of another type" if fit < 0 else "by its shape and meaning"
    return {
        "search": f"passage {round(np.expm1(seen['search: rank'])) + 1}, at {seen['search: score']:.0%} of the best",
        "form": next((name for kind, name in kinds.items() if seen[f"form: {kind}"]), "a reader's span"),
        "type": "the documents call it what is asked for" if seen[KNOWN_AS] else fitting,
        "proximity": f"{near:.0%} of the question within 8 words",
        "filter": f"{np.exp(seen['filter: sentence']):.0%} for its sentence",
        "overlap": f"{seen['overlap: with title']:.0%} of the question in its sentence and title",
        "sequence": f"{counted(round(seen['sequence: word pairs'] ** 2), 'word pair')} as in the question",
        "grammar": "same role as the asking word" if seen["grammar: same role"] else "by its place in the parse",
        "dates": agreement("dates"),
        "places": agreement("places"),
        "support": f"in {counted(round(np.expm1(seen['support: passages'])), 'passage')} found with it",
        "reranker": f"{relevance:.0%} that its sentence is relevant" if seen["reranker: scored"] else "not scored",
        "reader": reading("reader"),
        "large reader": reading("large reader"),
    }


def _stages(pipeline: Pipeline) -> tuple[tuple[str, str], ...]:
    reads = [read.name for read in pipeline.reads]
    counts = (
        ("Primary search", len(pipeline.passages), "passages"),
        ("Sentences", len(pipeline.sentences), "scored"),
        ("Candidates", len(pipeline.candidates), f"from {len(pipeline.examined)} sentences"),
        ("Soft filter", len(pipeline.kept), "kept"),
        ("Reranker", len(pipeline.reranked), "scored"),
        ("Reader", reads.count("reader"), "read"),
        ("Large reader", reads.count("large reader"), "read"),
        ("Merging", len(pipeline.ranked), "ranked"),
    )
    return tuple((stage, f"{count} {what}") for stage, count, what in counts if count)
