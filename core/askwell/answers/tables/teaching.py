"""What corrected queries and judged answers teach about other questions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from askwell.answers.tables.finding import Found
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.parsing.candidates import Candidates, Lexicon
from askwell.answers.tables.parsing.ranker import Ranker
from askwell.answers.tables.parsing.wording import Wording, places_in
from askwell.answers.tables.query import RANK_TESTS, VALUE_TESTS, Condition, TableQuery
from askwell.documents.library import Library
from askwell.learning import trainer
from askwell.questions.analysis import Analysis

L2, MOST_LESSONS = 0.05, 60
MOST_UNKNOWN = 2
"""With more words that its table lacks, there is no telling which of them a correction explains."""


@dataclass(frozen=True)
class Lesson:
    question: str
    document: int
    number: int
    text: str
    is_right: bool = True
    query: TableQuery | None = None


@dataclass(frozen=True)
class Taught:
    lexicon: Lexicon = field(default_factory=Lexicon)
    weights: dict[tuple[str, str], float] = field(default_factory=dict)
    """For a word of a question and an aspect of a query, what is added to the shipped ranker's score."""

    def chances(self, candidates: Candidates) -> np.ndarray:
        ranker = Ranker.shipped()
        scores = ranker.scores(ranker.encode(candidates))
        if self.weights:
            scores += [sum(self.weights.get(pair, 0) for pair in pairs) for pairs in _pairs(candidates)]
        return trainer.softmax(scores)


class Choice(NamedTuple):
    """A lesson as the trainer sees it: for each of its candidates."""

    pairs: list[list[tuple[str, str]]]
    right: list[bool]
    scores: np.ndarray


class Teacher:
    """Remembers what it made of each lesson, so that one more costs only its own reading."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._latest: tuple[Sequence[Lesson], Taught] = [], Taught()
        self._meanings = lru_cache(2 * MOST_LESSONS)(self._read_meanings)
        self._choice = lru_cache(2 * MOST_LESSONS)(self._read_choice)

    def taught(self, lessons: Sequence[Lesson], analyze: Callable[[str], Analysis]) -> Taught:
        if lessons != (latest := self._latest)[0]:
            meanings = [pair for one in lessons for pair in self._meanings(one, analyze)]
            columns = {word: meant for word, meant in meanings if isinstance(meant, str)}
            conditions = {(word, meant.column): (word, meant) for word, meant in meanings if not isinstance(meant, str)}
            lexicon = Lexicon(tuple(columns.items()), tuple(conditions.values()))
            choices = [self._choice(one, lexicon.for_question(one.question), analyze) for one in lessons]
            latest = self._latest = lessons, Taught(lexicon, _fitted([one for one in choices if any(one.right)]))
        return latest[1]

    def _candidates(self, lesson: Lesson, lexicon: Lexicon, analyze: Callable[[str], Analysis]) -> Candidates:
        found = Found(self._library.get(lesson.document), lesson.number)
        return Candidates(Wording(analyze(lesson.question)), frames_of(found.table), found.context, lexicon)

    def _read_meanings(self, lesson: Lesson, analyze: Callable[[str], Analysis]) -> list[tuple[str, str | Condition]]:
        return list(_meanings(self._candidates(lesson, Lexicon(), analyze), lesson.query)) if lesson.query else []

    def _read_choice(self, lesson: Lesson, lexicon: Lexicon, analyze: Callable[[str], Analysis]) -> Choice:
        candidates, ranker = self._candidates(lesson, lexicon, analyze), Ranker.shipped()
        right = [one.query == lesson.query for one in candidates.all]
        if not any(right):
            right = [(one.result.text == lesson.text) == lesson.is_right for one in candidates.all]
        return Choice(list(_pairs(candidates)), right, ranker.scores(ranker.encode(candidates)))


def _fitted(choices: Sequence[Choice]) -> dict[tuple[str, str], float]:
    from scipy import sparse

    numbers: dict[tuple[str, str], int] = {}
    rows = [[numbers.setdefault(pair, len(numbers)) for pair in pairs] for one in choices for pairs in one.pairs]
    if not numbers:
        return {}
    indices, ends = list(chain.from_iterable(rows)), np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(indices)), indices, ends), (len(rows), len(numbers)))
    _, right, scores = zip(*choices, strict=True)
    sizes, zeros = np.array(list(map(len, right))), np.zeros(len(numbers))
    weights = trainer.fit(matrix, sizes, np.concatenate(right), zeros, L2, offsets=np.concatenate(scores))
    return {pair: weight for pair, weight in zip(numbers, weights.tolist(), strict=True) if abs(weight) > 0.01}


def _pairs(candidates: Candidates) -> Iterator[list[tuple[str, str]]]:
    """For each candidate. The values that a question names are left out, so that a lesson holds for any others."""
    wording, describer = candidates.wording, candidates.describer
    telling = (wording.content | describer.cue_words) & ~(candidates.links.whole_values | describer.figures)
    words = dict.fromkeys(wording.words[place].forms[0] for place in places_in(telling))
    for one in candidates.all:
        query = one.query
        aspects = [f"{query.operation} {query.column}", f"column {query.column}", f"{query.keep} by {query.group_by}"]
        aspects += [query.comparison or query.operation, *(f"{part.column} {part.test}" for part in query.conditions)]
        yield [(word, aspect) for word in words for aspect in (aspects if one.result.text else ["nothing"])]


def _meanings(candidates: Candidates, query: TableQuery) -> Iterator[tuple[str, str | Condition]]:
    """Pairs the question's unknown words with the column and the conditions that none of its words named."""
    wording, describer = candidates.wording, candidates.describer
    unknown = describer.stray & ~describer.cue_words & ~describer.figures
    if unknown.bit_count() > MOST_UNKNOWN or query.turned:
        return
    offered = {condition for one in candidates.all for condition in one.query.conditions}
    unsaid = [one for one in query.conditions if one.test in (*VALUE_TESTS, "empty", "filled") and one not in offered]
    named = {column.name for column in candidates.links.headers}
    ranked = [one.column for one in query.conditions if one.test in RANK_TESTS]
    column = next((name for name in (*ranked, query.column) if name and name not in named), "")
    for_column = unknown & wording.informer or (0 if unsaid else unknown)
    for place in places_in(for_column) if column else ():
        yield wording.words[place].forms[0], column
    for place in places_in(unknown & ~for_column or unknown):
        yield from ((wording.words[place].forms[0], one) for one in unsaid)
