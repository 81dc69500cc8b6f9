"""Answers a question: directly, or in steps when that is surer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from askwell.answers import features as F
from askwell.answers.decomposition import Nested, constraints, nested
from askwell.answers.model import Answers, Judgement, SubQuestion
from askwell.answers.pipeline import Corpus, Pipeline
from askwell.answers.query import Query
from askwell.answers.ranking.graph_facts import with_facts
from askwell.answers.ranking.merging import value_of
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.ranking.verdicts import with_verdicts
from askwell.answers.results.assembly import assemble
from askwell.answers.retrieval.sentences import Excerpts
from askwell.answers.rounds import NO_READER, SURE, WITH_READER
from askwell.answers.scoring.type_match import TypeMatch
from askwell.documents.library import DocumentGone
from askwell.errors import AskwellError
from askwell.knowledge.knowledge import Knowledge
from askwell.language.models import neural
from askwell.language.text.words import split_words
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis
from askwell.questions.analyzer import Analyzer
from askwell.questions.answer_type.scheme import TYPES
from askwell.search.index.index import Index

CORRECTED_TYPE, OWN_TYPE = 9.0, 3.0
"""The log-odds gained by fitting a type that the user insists on, and one that they made."""
SPLIT_BELOW = 0.6


@dataclass(frozen=True)
class AskRequest:
    """How to answer, and with which of the user's corrections."""

    ranker: Ranker
    analyze: Callable[[str], Analysis]
    judgements: Callable[[str], Sequence[Judgement]]
    documents: set[int] | None = None
    reader: bool = True
    progress: Progress = silent


class Answerer:
    def __init__(self, index: Index, knowledge: Knowledge) -> None:
        self.index, self.knowledge = index, knowledge
        self._excerpts = Excerpts(index)

    def sources(self, progress: Progress = silent) -> Corpus:
        knowledge = None if self.knowledge.is_empty else self.knowledge
        return Corpus(self.index.snapshot(progress), self._excerpts, self.index.annotations, knowledge)

    def warm_up(self, reader: bool, progress: Progress) -> None:
        TypeMatch.shipped()
        self.index.snapshot(progress).idf("ready")
        for load in (neural.reranker, neural.reader, neural.large_reader) if reader else ():
            progress("Loading the models", 0, 0)
            load()

    def answer(
        self, analysis: Analysis, request: AskRequest, on_partial: Callable[[Answers], object] | None = None
    ) -> Answers:
        if not split_words(analysis.question):
            raise AskwellError("The question has no words to search for.")
        try:
            return self._answer(analysis, request, on_partial)
        except DocumentGone:  # It was removed or replaced meanwhile, and the next snapshot knows.
            return self._answer(analysis, request, on_partial)

    def _answer(
        self, analysis: Analysis, request: AskRequest, on_partial: Callable[[Answers], object] | None
    ) -> Answers:
        query = Query.of(analysis, self.index.snapshot(request.progress))
        found = self._directly(query, request, on_partial)
        first, parts = found.answers[0] if found.answers else None, nested(query)
        quotation = first.evidence[0].quotation if first and first.evidence else ""
        is_sure = first and first.confidence >= SPLIT_BELOW and not first.features.get(F.NAMES_MISSING)
        if (first and first.verdict) or (is_sure and not (parts and parts.is_mistaken(quotation))):
            return found
        in_steps, is_refuted = self._nested(parts, request) if parts else None, False
        if parts and in_steps and (link := in_steps.steps[0].answer):
            is_refuted = link.confidence >= SURE and parts.is_mistaken(quotation, link.text)
        in_steps = in_steps or self._constrained(query, request)
        if in_steps and (is_refuted or _confidence(in_steps) > _confidence(found)):
            return self._judged(replace(in_steps, analysis=analysis), query, request)
        return found

    def _directly(
        self, query: Query, request: AskRequest, on_partial: Callable[[Answers], object] | None = None
    ) -> Answers:
        pipeline = Pipeline(query, request.ranker, self.sources(), request.documents, _type_weight(query.analysis))
        facts = self.knowledge.answers_to(query.analysis, request.documents)

        def so_far() -> Answers:
            return self._judged(with_facts(assemble(pipeline), facts, query, self.knowledge), query, request)

        for _ in pipeline.rounds(WITH_READER if request.reader else NO_READER):
            request.progress("Reading further", 0, 0)
            if on_partial:
                on_partial(so_far())
        return so_far()

    def _judged(self, found: Answers, query: Query, request: AskRequest) -> Answers:
        judgements = request.judgements(query.analysis.question)
        return with_verdicts(found, judgements, query, self.index.library, request.documents)

    def _step(self, question: str, request: AskRequest) -> Answers:
        return self._directly(Query.of(request.analyze(question), self.index.snapshot()), request)

    def _nested(self, parts: Nested, request: AskRequest) -> Answers | None:
        link = self._step(parts.inner, request).best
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
        if not (first.answered and second.answered):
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


def _confidence(found: Answers) -> float:
    return found.best.confidence if found.best else 0


def _type_weight(analysis: Analysis) -> float:
    """A label that only confirms the shipped reading changes nothing; one that overrules it must show."""
    corrected = analysis.correction.answer_type
    if corrected and corrected != Analyzer.shipped().analyze(analysis.question).answer_type:
        return CORRECTED_TYPE
    return OWN_TYPE * (analysis.answer_type not in TYPES)
