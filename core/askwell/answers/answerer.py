"""Answers a question: directly, or in steps when that is surer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.constraints.supersession import is_same, later_scopes, overrules
from askwell.answers.corpus import Corpus
from askwell.answers.decision import LEAST_SHOWN, decide
from askwell.answers.decomposition import Nested, constraints, nested, side_of
from askwell.answers.model import COMPUTED, Answers, Judgement, SubQuestion
from askwell.answers.pipeline import Pipeline
from askwell.answers.query import Query
from askwell.answers.ranking.graph_facts import with_facts
from askwell.answers.ranking.merging import value_of
from askwell.answers.ranking.outcome import SHORT_ENOUGH
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.ranking.verdicts import with_verdicts
from askwell.answers.results.assembly import assemble, first_glimpse
from askwell.answers.retrieval.sentences import Excerpts
from askwell.answers.rounds import NO_READER, PASSAGES_ONLY, WITH_READER, Round
from askwell.answers.scoring.type_match import TypeMatch
from askwell.answers.tables.answerer import Corrections, Offer, TableAnswerer
from askwell.answers.tables.parsing.ranker import Ranker as QueryRanker
from askwell.answers.yes_no import YesOrNo
from askwell.documents.library import DocumentGone
from askwell.errors import AskwellError
from askwell.knowledge.knowledge import Knowledge
from askwell.language.models import downloads, neural
from askwell.language.text.words import split_words
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis
from askwell.questions.analyzer import Analyzer
from askwell.questions.answer_type.scheme import TYPES
from askwell.search.index.index import Index

CORRECTED_TYPE, OWN_TYPE = 9.0, 3.0
"""The log-odds gained by fitting a type that the user insists on, and one that they made."""
SPLIT_BELOW = 0.6
CLEARLY_BETTER = 0.25
NEAR = 30
"""Later documents are looked for among this many of the best passages."""


@dataclass(frozen=True)
class AskRequest:
    """How to answer, and with which of the user's corrections."""

    ranker: Ranker
    analyze: Callable[[str], Analysis]
    judgements: Callable[[str], Sequence[Judgement]]
    documents: set[int] | None = None
    reader: bool | None = True
    """Whether to use the neural models. With None, those that need no download are used."""
    progress: Progress = silent
    tables: Corrections = field(default_factory=Corrections)


class Answerer:
    def __init__(self, index: Index, knowledge: Knowledge) -> None:
        self.index, self.knowledge = index, knowledge
        self._excerpts = Excerpts(index)
        self.tables = TableAnswerer(index)

    def sources(self, progress: Progress = silent) -> Corpus:
        knowledge = None if self.knowledge.is_empty else self.knowledge
        return Corpus(
            self.index.snapshot(progress),
            self._excerpts,
            self.index.annotations,
            self.index.meanings,
            knowledge,
            progress,
        )

    def warm_up(self, models: Collection[str], progress: Progress) -> None:
        TypeMatch.shipped()
        QueryRanker.shipped()
        self.index.snapshot(progress).idf("ready")
        for name in models:
            for load in neural.LOADERS.get(name, ()):
                progress("Loading the models", 0, 0)
                load()

    def answer(
        self,
        analysis: Analysis,
        request: AskRequest,
        on_partial: Callable[[Answers], object] | None = None,
        follow_up: str | None = None,
    ) -> Answers:
        """`follow_up` is what the question would mean if it followed from the last. That must answer clearly better."""
        if not split_words(analysis.question):
            raise AskwellError("The question has no words to search for.")
        try:
            found = self._answer(analysis, request, on_partial)
        except DocumentGone:  # It was removed or replaced meanwhile, and the next snapshot knows.
            found = self._answer(analysis, request, on_partial)
        if follow_up and _confidence(found) < 1 - CLEARLY_BETTER:
            other = self.answer(request.analyze(follow_up), request)
            return other if _confidence(other) >= max(_confidence(found) + CLEARLY_BETTER, SHORT_ENOUGH) else found
        return found

    def _answer(
        self, analysis: Analysis, request: AskRequest, on_partial: Callable[[Answers], object] | None
    ) -> Answers:
        query = Query.of(analysis, self.index.snapshot(request.progress))
        if not (offer := self._from_tables(query, request)):
            return self._from_passages(query, request, on_partial)
        found = offer.found if offer.is_final else offer.against(self._from_passages(query, request, on_partial))
        return self._judged(found, query, request) if found.form == "table" else found

    def _from_tables(self, query: Query, request: AskRequest) -> Offer | None:
        scope = Scope.of(query, self.index.snapshot(), request.documents)
        verdicts = [
            one.verdict for one in request.judgements(query.analysis.question) if COMPUTED in one.verdict.features
        ]
        # Only a document's name narrows the search: a bound such as "over 500" need stand in no table.
        documents = scope.documents if scope.named else request.documents
        offer = self.tables.offer(query, documents, request.tables, verdicts, request.analyze)
        return offer and replace(offer, found=replace(offer.found, within=scope.named))

    def _from_passages(
        self, query: Query, request: AskRequest, on_partial: Callable[[Answers], object] | None
    ) -> Answers:
        analysis, found = query.analysis, self._directly(query, request, on_partial)
        if analysis.form == "comparison":
            return self._compared(found, query, request)
        if analysis.form == "yes-no":
            return found
        first, parts, quotation = found.answers[0] if found.answers else None, nested(query), _sentence(found)
        is_sure = first and first.confidence >= SPLIT_BELOW and not first.features.get(F.NAMES_MISSING)
        if (first and first.verdict) or (is_sure and not (parts and parts.is_mistaken(quotation))):
            return found
        in_steps, is_refuted = self._nested(parts, request) if parts else None, False
        if parts and in_steps and (link := in_steps.steps[0].answer):
            is_refuted = link.confidence >= SHORT_ENOUGH and parts.is_mistaken(quotation, link.text)
        in_steps = in_steps or self._constrained(query, request)
        if is_refuted and in_steps and _sentence(in_steps) == quotation:
            in_steps = replace(in_steps, answered=False)  # The second step has made the same mistake.
        if in_steps and (is_refuted or _confidence(in_steps) > _confidence(found)):
            return self._judged(replace(in_steps, analysis=analysis), query, request)
        return found

    def _directly(
        self, query: Query, request: AskRequest, on_partial: Callable[[Answers], object] | None = None
    ) -> Answers:
        sources = self.sources(request.progress)
        scope = Scope.of(query, sources.snapshot, request.documents)
        facts = self.knowledge.answers_to(query.analysis, request.documents) if query.analysis.form != "yes-no" else []

        def finished(found: Answers) -> Answers:
            found = replace(found, within=scope.named, unmatched=scope.unmatched)
            return self._judged(with_facts(found, facts, query, self.knowledge), query, request)

        found = self._within(query, scope, request, on_partial and (lambda partial: on_partial(finished(partial))))
        return finished(self._latest(found, query, scope, request))

    def _within(
        self, query: Query, scope: Scope, request: AskRequest, on_partial: Callable[[Answers], object] | None = None
    ) -> Answers:
        sources = self.sources(request.progress)
        pipeline = Pipeline(query, request.ranker, sources, scope, _type_weight(query.analysis))
        if on_partial and (glimpse := first_glimpse(pipeline)):
            on_partial(glimpse)
        if query.analysis.form == "yes-no" and _has(request, "reranker", "judge"):
            return YesOrNo(query, request.ranker, sources, scope, pipeline.pool.passages).answers()
        for _ in pipeline.rounds(_plan(request)):
            request.progress("Reading further", 0, 0)
            if on_partial:
                on_partial(assemble(pipeline, decide(pipeline)))
        return assemble(pipeline, decide(pipeline))

    def _latest(self, found: Answers, query: Query, scope: Scope, request: AskRequest) -> Answers:
        """What a later mail, version or amendment says to the same question, if it says something else."""
        old, snapshot = next(iter(found.answers), None), self.index.snapshot()
        if not (old and old.evidence and (found.answered or old.confidence >= LEAST_SHOWN)) or scope.unmatched:
            return found
        near = (passage.document for passage in snapshot.passages(query.search_weights, NEAR, scope.documents))
        for later in later_scopes(query, scope, old.evidence[0], near, self.index.library):
            newer = self._within(query, later, request)
            if newer.answers and overrules(newer, found):
                if is_same(newer.answers[0], old):
                    return found
                form = newer.form if newer.answered else "passage"
                return replace(newer, answered=True, form=form, superseded=(replace(old, conflicts=False),))
        return found

    def _compared(self, found: Answers, query: Query, request: AskRequest) -> Answers:
        """Each side is asked about on its own, so that each has its passage."""
        analysis = found.analysis
        sides = [
            self._directly(Query.of(side_of(analysis, side, request.analyze), self.index.snapshot()), request)
            for side in analysis.sides
        ]
        steps = tuple(
            SubQuestion(side.of(analysis.question), one.best) for side, one in zip(analysis.sides, sides, strict=True)
        )
        given = [one.best for one in sides if one.best]
        if len(given) < max(len(sides), 2):
            return found
        both = replace(given[0], confidence=min(one.confidence for one in given))
        compared = replace(found, answers=found.answers if found.answered else (both,), form="comparison", steps=steps)
        return replace(compared, answered=True, steps=self._judged(compared, query, request).steps)

    def _judged(self, found: Answers, query: Query, request: AskRequest) -> Answers:
        # A computed answer that was confirmed is not in any document's words, so only the tables can find it again.
        judgements = [
            one
            for one in request.judgements(query.analysis.question)
            if COMPUTED not in one.verdict.features or (not one.verdict.right and found.form != "table")
        ]
        judged = with_verdicts(found, judgements, query, self.index.library, request.documents)
        return replace(judged, computation=judged.best.computation) if judged.best and not judged.items else judged

    def _step(self, question: str, request: AskRequest) -> Answers:
        return self._directly(Query.of(request.analyze(question), self.index.snapshot()), request)

    def _nested(self, parts: Nested, request: AskRequest) -> Answers | None:
        inner = self._step(parts.inner, request)
        link = inner.best if inner.form != "passage" else None
        if not (link and link.text != link.text.lower() and len(link.text) < 100):
            return None
        question = parts.outer(" ".join(link.text.split()))
        outer = self._step(question, request)
        answers = tuple(
            replace(answer, confidence=answer.confidence * link.confidence, verdict=None) for answer in outer.answers
        )
        return replace(
            outer, answers=answers, steps=(SubQuestion(parts.inner, link), SubQuestion(question, outer.best))
        )

    def _constrained(self, query: Query, request: AskRequest) -> Answers | None:
        """An answer must be found for each constraint; it is then as likely as the two halves on average."""
        questions = constraints(query)
        if not questions:
            return None
        first, second = (self._step(question, request) for question in questions)
        if not (first.answered and second.answered) or "passage" in (first.form, second.form):
            return None
        seconds = {value_of(text): answer for answer in reversed(second.answers) for text in answer.spellings}
        pairs = [(one, other) for one in first.answers if (other := seconds.get(value_of(one.text)))]
        pairs.sort(key=lambda pair: -pair[0].confidence * pair[1].confidence)
        both = [
            replace(
                one,
                confidence=(one.confidence * other.confidence) ** 0.5,
                evidence=tuple(dict.fromkeys(one.evidence + (other.evidence if other.text == one.text else ()))),
                conflicts=False,
                verdict=None,
            )
            for one, other in pairs
        ]
        if not both or both[0].confidence < 0.1:
            return None
        return replace(first, answers=tuple(both), items=(), steps=tuple(map(SubQuestion, questions, pairs[0])))


def _has(request: AskRequest, *models: str) -> bool:
    """Whether some models are to be used. They are downloaded first if need be."""
    if request.reader:
        downloads.fetch_all(models, request.progress)
    return request.reader or (request.reader is None and all(map(downloads.is_fetched, models)))


def _plan(request: AskRequest) -> Sequence[Round]:
    if _has(request, "reranker", "reader", "large-reader"):
        return WITH_READER
    return PASSAGES_ONLY if _has(request, "reranker") else NO_READER


def _sentence(found: Answers) -> str:
    return next((one.sentence for answer in found.answers[:1] for one in answer.evidence[:1]), "")


def _confidence(found: Answers) -> float:
    return found.best.confidence if found.best else 0


def _type_weight(analysis: Analysis) -> float:
    """A label that only confirms the shipped reading changes nothing; one that overrules it must show."""
    corrected = analysis.correction.answer_type
    if corrected and corrected != Analyzer.shipped().analyze(analysis.question).answer_type:
        return CORRECTED_TYPE
    return OWN_TYPE * (analysis.answer_type not in TYPES)
