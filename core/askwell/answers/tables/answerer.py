"""Puts a question to the project's tables, and weighs what they say against the passages."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from askwell.answers.model import COMPUTED, Answer, Answers, Verdict
from askwell.answers.query import Query
from askwell.answers.tables.answering import TableAnswers, answer_of
from askwell.answers.tables.finding import Found, can_be_queried, tables_for
from askwell.answers.tables.parsing.wording import MOST_WORDS, Wording
from askwell.answers.tables.saved import SavedQuery, run_again
from askwell.answers.tables.teaching import Lesson, Taught
from askwell.documents.model import Document
from askwell.language.text.words import normal_words
from askwell.questions.analysis import Analysis
from askwell.search.index.index import Index

MOST_LESSONS = 60
SURE = 0.85


@dataclass(frozen=True)
class Corrections:
    """What people have said of tables' answers."""

    queries: Sequence[SavedQuery] = ()
    verdicts: Sequence[tuple[str, Verdict]] = ()
    """Each with its question: those that may train a model."""


@dataclass(frozen=True)
class Offer:
    """What the tables make of a question."""

    found: Answers
    is_final: bool
    """Whether no passage could do better."""
    tables: Sequence[Found] = ()
    computes: bool = False
    """Whether the question likely asks for more than one cell holds."""

    def against(self, read: Answers) -> Answers:
        """The better of this and what was read from passages."""
        ours, theirs, first = self.found.best, read.best, next(iter(read.answers), None)
        is_our_cell = bool(first and self._holds(first))
        if theirs and (theirs.verdict or read.superseded):
            return read
        if ours and theirs and is_our_cell and normal_words(ours.text) == normal_words(theirs.text):
            surer = replace(ours, confidence=max(ours.confidence, theirs.confidence), conflicts=theirs.conflicts)
            return read if theirs.conflicts else replace(self.found, answers=(surer, *self.found.answers[1:]))
        if self.computes and (is_our_cell or not first):
            return self.found if ours else replace(self.found, nearest=read.nearest)
        if ours and not (theirs and theirs.confidence >= ours.confidence):
            return self.found
        is_shown = not theirs and (is_our_cell or self.found.analysis.form == "table")
        return replace(read, computation=self.found.computation) if is_shown else read

    def _holds(self, answer: Answer) -> bool:
        places = ((one, found) for one in answer.evidence[:1] for found in self.tables)
        return any(
            one.document == found.document.name and found.table.span.start <= one.start <= found.table.span.end
            for one, found in places
        )


class TableAnswerer:
    def __init__(self, index: Index) -> None:
        self._index, self._library = index, index.library
        self._taught: tuple[list[Lesson], Taught] = [], Taught()
        self._lesson = lru_cache(2 * MOST_LESSONS)(self._lesson_from)

    def offer(
        self,
        query: Query,
        documents: Collection[int] | None,
        corrections: Corrections,
        verdicts: Sequence[Verdict],
        analyze: Callable[[str], Analysis],
    ) -> Offer | None:
        """`verdicts` are those on this question's computed answers."""
        analysis = query.analysis
        for saved in (one for one in corrections.queries if one.question == analysis.question):
            id = self._library.id_of(saved.document)
            if (
                id
                and (documents is None or id in documents)
                and (found := self._as_corrected(analysis, saved, id, verdicts))
            ):
                return Offer(found, is_final=True)
        if (analysis.form == "yes-no" and " or " not in analysis.question) or analysis.correction.form == "passage":
            return None
        tables = tables_for(self._index.snapshot(), self._library, query.search_weights, documents)
        tables = [one for one in tables if not (one.has_rivals and analysis.form == "passage")]
        if not tables or len(normal_words(analysis.question)) > MOST_WORDS:
            return None
        asked = TableAnswers(Wording(analysis), tables, self.taught(corrections, analyze), verdicts)
        if not (found := asked.answers()):
            return None
        best, computes = found.best, asked.computes > 0.7
        is_alone = not any(one.has_rivals for one in asked.tables) and analysis.form != "passage"
        is_sure = bool(best and best.confidence >= SURE and (computes or not best.conflicts))
        return Offer(found, bool(best and best.verdict) or (is_alone and (is_sure or computes)), asked.tables, computes)

    def over(self, document: Document, analysis: Analysis, taught: Taught) -> Answers:
        """From a document that need not be in the project."""
        tables = [
            Found(document, number)
            for number, table in enumerate(document.tables, 1)
            if can_be_queried(table, is_form_too=True)
        ]
        return TableAnswers(Wording(analysis), tables, taught).answers() or Answers(analysis, (), False, "table")

    def taught(self, corrections: Corrections, analyze: Callable[[str], Analysis]) -> Taught:
        """It is fitted again whenever a correction, or a table that one was made on, has changed."""
        lessons, known = list(self._lessons(corrections))[-MOST_LESSONS:], self._taught
        if lessons != known[0]:
            examples = [(one, Found(self._library.get(one.document), one.number)) for one in lessons]
            known = self._taught = lessons, Taught.by(examples, analyze)
        return known[1]

    def _lessons(self, corrections: Corrections) -> Iterator[Lesson]:
        corrected = {one.question for one in corrections.queries}
        for question, one in corrections.verdicts[-MOST_LESSONS:]:
            id, number = self._library.id_of(one.document), int(one.features[COMPUTED])
            if id and question not in corrected and number <= len(self._library.get(id).grids):
                yield Lesson(question, id, number, one.text, one.right)
        for saved in corrections.queries[-MOST_LESSONS:]:
            if (id := self._library.id_of(saved.document)) and (lesson := self._lesson(saved, id)):
                yield lesson

    def _lesson_from(self, saved: SavedQuery, id: int) -> Lesson | None:
        result = run_again(saved, self._library.get(id))
        return Lesson(saved.question, id, result.table.number, result.text, query=saved.query) if result else None

    def _as_corrected(
        self, analysis: Analysis, saved: SavedQuery, id: int, verdicts: Sequence[Verdict]
    ) -> Answers | None:
        document = self._library.get(id)
        if not (computation := run_again(saved, document)):
            return None
        computation = replace(computation, is_corrected=True)
        verdict = next((one.right for one in verdicts if one.text == computation.text), None)
        answer = replace(
            answer_of(document, computation, float(verdict is not False), Wording(analysis)), verdict=verdict
        )
        answers = (answer,) if computation.text else ()
        return Answers(analysis, answers, bool(answers and answer.confidence), "table", computation=computation)
