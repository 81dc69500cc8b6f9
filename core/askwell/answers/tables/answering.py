"""A question's answers from tables."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from askwell.answers.model import COMPUTED, Answer, Answers, Computation, Outdated, Reason, Verdict
from askwell.answers.tables.computations import computed, evidence_for
from askwell.answers.tables.finding import Found
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.parsing.candidates import Candidate, Candidates
from askwell.answers.tables.parsing.links import union
from askwell.answers.tables.parsing.ranker import LEAST_GIVEN, Ranker
from askwell.answers.tables.parsing.wording import Wording, places_in
from askwell.answers.tables.teaching import Taught
from askwell.documents.model import Document
from askwell.wording import counted

ANSWERS, LEAST_LISTED = 4, 0.05
UNMATCHED = 0.4
"""What is left of the confidence in a query that ignores one of the question's names or numbers."""
LEAST_COVERED = 0.5
"""Of a question's words, the share that a table must have to compete with prose."""


@dataclass(frozen=True)
class Reading:
    """One text that some of a table's queries give, with the likeliest of those."""

    found: Found
    candidate: Candidate
    confidence: float
    unmatched: tuple[str, ...] = ()


class TableAnswers:
    """Of one question, over the tables that it may be about."""

    def __init__(
        self, wording: Wording, tables: Sequence[Found], taught: Taught, verdicts: Collection[Verdict] = ()
    ) -> None:
        self.wording, self._verdicts = wording, {one.text: one for one in verdicts}
        self.readings: list[Reading] = []
        self.tables: list[Found] = []
        self.computes = 0.0
        """The chance that the question asks for more than a cell's own text, if it is about the likeliest table."""
        self._queries, self._likeliest, best = 0, None, -1.0
        for found in tables:
            candidates = Candidates(wording, frames_of(found.table), found.context, taught.lexicon)
            if not _is_about(candidates, found) or len(candidates.all) < 2:
                continue
            chances = taught.chances(candidates)
            self.tables.append(found)
            self.readings += self._readings(found, candidates, chances)
            self._queries += len(chances) - 1
            if (fit := (1.001 - chances[0]) * found.relevance) > best:
                first = candidates.all[1 + int(chances[1:].argmax())]
                self._likeliest, best = Reading(found, first, 0, _ignored(candidates, first)), fit
                self.computes = (
                    sum(
                        chance
                        for one, chance in zip(candidates.all[1:], chances[1:], strict=True)
                        if not one.query.is_lookup
                    )
                    / chances[1:].sum()
                )
        self.readings.sort(key=lambda one: -one.confidence * (1 + one.found.relevance))

    def _readings(self, found: Found, candidates: Candidates, chances: np.ndarray) -> Iterator[Reading]:
        by_text: dict[str, list[int]] = {}
        for place in np.argsort(-chances, kind="stable").tolist():
            by_text.setdefault(candidates.all[place].result.text, []).append(place)
        nothing = chances[by_text.pop("")].sum()
        ranked = sorted(by_text.items(), key=lambda pair: -chances[pair[1]].sum())
        for places in (own for rank, (text, own) in enumerate(ranked) if rank < ANSWERS or text in self._verdicts):
            confidence = Ranker.shipped().confidence(chances[places].sum(), chances[places[0]], nothing)
            ignored = _ignored(candidates, candidate := candidates.all[places[0]])
            yield Reading(found, candidate, confidence * (UNMATCHED if ignored else 1), ignored)

    def answers(self) -> Answers | None:
        if self._likeliest is None:
            return None
        readings: dict[str, Reading] = {}
        for one in self.readings:
            text, is_first = one.candidate.result.text, not readings
            if text in self._verdicts or (len(readings) < ANSWERS and (is_first or one.confidence >= LEAST_LISTED)):
                readings.setdefault(text, one)
        sure = [
            one
            for one in readings.values()
            if one.confidence >= LEAST_GIVEN and one.candidate.result.text not in self._verdicts
        ]
        rivals = [
            one
            for one in sure
            if one.confidence * one.found.relevance > 0.8 * sure[0].confidence * sure[0].found.relevance
        ]
        answers = [self._answer(one, conflicts=len(rivals) > 1 and one in rivals) for one in readings.values()]
        answers.sort(key=lambda one: {True: 0, None: 1, False: 2}[one.verdict])
        answered = bool(answers) and answers[0].confidence >= LEAST_GIVEN
        stages = (("Tables", f"{counted(len(self.tables), 'table')}, {self._queries:,} queries"),)
        found = Answers(self.wording.analysis, tuple(answers), answered, "table", stages=stages)
        stale = [one for one in self._verdicts.values() if one.right and one.text not in readings]
        found = replace(found, outdated=tuple(Outdated(one.text, one.document, "", is_gone=False) for one in stale))
        if answered:
            return replace(found, computation=answers[0].computation)
        return replace(found, computation=_computation(self._likeliest), unmatched=self._likeliest.unmatched)

    def _answer(self, reading: Reading, *, conflicts: bool) -> Answer:
        answer = answer_of(reading.found.document, _computation(reading), reading.confidence, self.wording)
        if verdict := self._verdicts.get(answer.text):
            return replace(answer, confidence=float(verdict.right), verdict=verdict.right)
        return replace(answer, conflicts=conflicts)


def answer_of(document: Document, computation: Computation, confidence: float, wording: Wording) -> Answer:
    said = frozenset(word.forms[0] for word in wording.words if word.is_content)
    detail = "as you corrected it" if computation.is_corrected else f"over {counted(len(computation.rows), 'row')}"
    return Answer(
        computation.text,
        confidence,
        evidence_for(document, computation, said),
        (Reason("Table query", f"{computation.query}, {detail}", 0),),
        features={COMPUTED: computation.table.number},
        origin="computed",
        basis=str(computation.query),
        computation=computation,
    )


def _computation(reading: Reading) -> Computation:
    return computed(reading.found.document, reading.found.number, reading.candidate.query, reading.candidate.result)


def _is_about(candidates: Candidates, found: Found) -> bool:
    if not found.has_rivals:
        return True
    describer = candidates.describer
    words = candidates.wording.content & ~describer.cue_words & ~describer.figures
    return (words & ~describer.stray).bit_count() >= LEAST_COVERED * words.bit_count()


def _ignored(candidates: Candidates, candidate: Candidate) -> tuple[str, ...]:
    """The question's names and numbers that the query does not use, and that do not only say which table is meant."""
    wording, describer = candidates.wording, candidates.describer
    figures = union(one.mask for one in (*wording.numbers, *wording.periods) if one.kind not in ("spelled", "ordinal"))
    names = sum(1 << place for place, word in enumerate(wording.words) if word.is_name) & describer.stray
    left = (figures | names & ~describer.cue_words) & ~(
        candidate.used | describer.context | candidates.links.header_words
    )
    runs: list[int] = []
    for place in places_in(left):
        runs.append(1 << place | (runs.pop() if runs and runs[-1] >> place - 1 else 0))
    return tuple(map(wording.said, runs))
