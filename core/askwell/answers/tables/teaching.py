"""What corrected queries and judged answers teach about other questions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from askwell.answers.tables.finding import Found
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.parsing.candidates import Candidates, Lexicon
from askwell.answers.tables.parsing.ranker import Ranker
from askwell.answers.tables.parsing.wording import Wording, places_in
from askwell.answers.tables.query import RANK_TESTS, VALUE_TESTS, Condition, TableQuery
from askwell.learning import trainer
from askwell.questions.analysis import Analysis

L2 = 0.05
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

    @classmethod
    def by(cls, lessons: Sequence[tuple[Lesson, Found]], analyze: Callable[[str], Analysis]) -> "Taught":
        from scipy import sparse

        def candidates(lesson: Lesson, found: Found, lexicon: Lexicon) -> Candidates:
            return Candidates(Wording(analyze(lesson.question)), frames_of(found.table), found.context, lexicon)

        columns: dict[str, str] = {}
        conditions: dict[tuple[str, str], Condition] = {}
        for lesson, found in lessons:
            for word, meant in _meanings(candidates(lesson, found, Lexicon()), lesson.query) if lesson.query else ():
                if isinstance(meant, str):
                    columns[word] = meant
                else:
                    conditions[word, meant.column] = meant
        lexicon = Lexicon(columns, tuple((word, one) for (word, _), one in conditions.items()))

        numbers: dict[tuple[str, str], int] = {}
        rows, right, offsets, ranker = [], [], [], Ranker.shipped()
        for lesson, found in lessons:
            own = candidates(lesson, found, lexicon)
            flags = [one.query == lesson.query for one in own.all]
            flags = flags if any(flags) else [(one.result.text == lesson.text) == lesson.is_right for one in own.all]
            if any(flags):
                rows += [[numbers.setdefault(pair, len(numbers)) for pair in pairs] for pairs in _pairs(own)]
                right.append(flags)
                offsets.append(ranker.scores(ranker.encode(own)))
        if not numbers:
            return cls(lexicon)
        indices, ends = [one for row in rows for one in row], np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array((np.ones(len(indices)), indices, ends), (len(rows), len(numbers)))
        sizes, zeros = np.array(list(map(len, right))), np.zeros(len(numbers))
        weights = trainer.fit(matrix, sizes, np.concatenate(right), zeros, L2, offsets=np.concatenate(offsets))
        return cls(
            lexicon,
            {pair: weight for pair, weight in zip(numbers, weights.tolist(), strict=True) if abs(weight) > 0.01},
        )

    def chances(self, candidates: Candidates) -> np.ndarray:
        ranker = Ranker.shipped()
        scores = ranker.scores(ranker.encode(candidates))
        if self.weights:
            scores += [sum(self.weights.get(pair, 0) for pair in pairs) for pairs in _pairs(candidates)]
        return trainer.softmax(scores)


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
