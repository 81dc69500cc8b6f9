"""Puts a question to the project's tables, and weighs what they say against the passages."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from askwell.answers.model import COMPUTED, Answer, Answers, Verdict
from askwell.answers.query import Query
from askwell.answers.tables.answering import answer_of, answers_from, rankings_of, seems_to_compute
from askwell.answers.tables.finding import LEAST_RELEVANCE, Found, can_be_queried, tables_for
from askwell.answers.tables.parsing.wording import MOST_WORDS, Wording
from askwell.answers.tables.saved import SavedQuery, run_again
from askwell.answers.tables.teaching import MOST_LESSONS, Lesson, Taught, Teacher
from askwell.documents.model import Document
from askwell.language.text.words import normal_words
from askwell.questions.analysis import Analysis
from askwell.questions.syntax.asking import INVERTING
from askwell.search.index.index import Index

SURE = 0.85
STATED = 0.15
"""A query must be this much surer than an answer that prose states."""
_ASKING_WHETHER = INVERTING | {"if", "whether", "any", "t"}
"""The last is of "isn't" and its like."""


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
        if (self.computes and (is_our_cell or not first)) or (first and is_our_cell and self._knows_better(first)):
            return self.found if ours else replace(self.found, nearest=read.nearest)
        if ours and not (theirs and theirs.confidence + STATED * (not is_our_cell) >= ours.confidence):
            return self.found
        is_shown = not theirs and (is_our_cell or self.found.analysis.form == "table" or not self.tables[0].has_rivals)
        return replace(read, computation=self.found.computation) if is_shown else read

    def _knows_better(self, answer: Answer) -> bool:
        """Of a whole cell that the readers chose, in the only sheet there is to ask. They do not see its columns."""
        found, start = self.tables[0], answer.evidence[0].start
        if found.is_among_others or not (table := found.document.table_at(start)):
            return False
        words = normal_words(answer.text)
        is_ours_too = any(normal_words(one.text) == words for one in self.found.answers[:2])
        is_whole = len(normal_words(table.cell_at(start).text)) <= len(words) + 2
        return is_whole and (self.found.answered or not is_ours_too)

    def _holds(self, answer: Answer) -> bool:
        places = ((one, found) for one in answer.evidence[:1] for found in self.tables)
        return any(
            one.document == found.document.name and found.table.span.start <= one.start <= found.table.span.end
            for one, found in places
        )


class TableAnswerer:
    def __init__(self, index: Index) -> None:
        self._index, self._library = index, index.library
        self._teacher = Teacher(index.library)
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
        if not _may_be_a_query(analysis):
            return None
        wording = Wording(analysis)
        least = LEAST_RELEVANCE / (1 + seems_to_compute(wording))
        tables = tables_for(self._index.snapshot(), self._library, query.search_weights, documents, least)
        tables = [one for one in tables if not (one.has_rivals and analysis.form == "passage")]
        if not (rankings := tables and rankings_of(wording, tables, self.taught(corrections, analyze))):
            return None
        found, first = answers_from(rankings, verdicts), rankings[0].found
        if _asks_yes_or_no(analysis) and not (found.best or (first.is_in_a_sheet and not first.has_rivals)):
            return None
        # A table in running text has words in its cells, where a reader may find what no query does.
        computes = rankings[0].computes and (found.answered or first.is_in_a_sheet or analysis.form == "table")
        is_alone = not first.has_rivals and analysis.form != "passage"
        is_sure = bool(found.best and found.best.confidence >= SURE)
        # Prose may amend a cell, or state a total that the table beside it only leads up to.
        is_final = (is_sure or computes) if is_alone else is_sure and computes and first.is_in_a_sheet
        is_final = is_final or bool(found.best and (found.best.verdict or not first.is_among_others))
        is_final = is_final or (_asks_yes_or_no(analysis) and not first.has_rivals)
        return Offer(found, is_final, [one.found for one in rankings], computes)

    def over(self, document: Document, analysis: Analysis, taught: Taught) -> Answers:
        """From a document that need not be in the project."""
        numbers = (number for number, table in enumerate(document.tables, 1) if can_be_queried(table, is_form_too=True))
        rankings = rankings_of(Wording(analysis), [Found(document, number) for number in numbers], taught)
        return answers_from(rankings) if rankings else Answers(analysis, (), False, "table")

    def taught(self, corrections: Corrections, analyze: Callable[[str], Analysis]) -> Taught:
        """It is fitted again whenever a correction, or a table that one was made on, has changed."""
        return self._teacher.taught(list(self._lessons(corrections))[-MOST_LESSONS:], analyze)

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


def _may_be_a_query(analysis: Analysis) -> bool:
    """Bare keywords, such as "marketing actual", may only look like a yes-or-no question."""
    words = normal_words(analysis.question)
    is_said = bool(analysis.correction.form) or not _ASKING_WHETHER.isdisjoint(words)
    is_yes_or_no = _asks_yes_or_no(analysis) and is_said
    return len(words) <= MOST_WORDS and not is_yes_or_no and analysis.correction.form != "passage"


def _asks_yes_or_no(analysis: Analysis) -> bool:
    return analysis.form == "yes-no" and "or" not in normal_words(analysis.question)
