"""Questions read once, so that any version of the models can score them again cheaply."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askwell.learning.linear import FeatureRows
from askwell.progress import Progress, silent
from askwell.questions.analysis import Correction
from askwell.questions.answer_type.type_features import Marked
from askwell.questions.feature_sets import SPANS, TYPES
from askwell.questions.form.classifier import form_rows
from askwell.questions.informer import crf
from askwell.questions.informer.span_features import span_rows
from askwell.questions.shipped_weights import Shipped
from askwell.questions.syntax.parsing import Parsed, asking_part, parse_all, places_of
from askwell.spans import Span

REMEMBERED = 8192


class Prepared:
    """A question's features and shipped scores, without the token vectors that take most of the memory.

    They are those of the part that asks, unless the question is taken `whole`.
    """

    def __init__(self, question: Parsed, shipped: Shipped, whole: bool = False) -> None:
        self.all_tokens = question.tokens
        question = question if whole else asking_part(question)
        self.text, self.tokens, self.vector = question.text, question.tokens, question.vector
        rows = span_rows(question, SPANS.families)
        self.span_rows, self.span_scores = rows.without_vectors(), shipped.spans.scores(rows)
        self.informer = crf.Spans([len(self.tokens)]).best(self.span_scores)[0][0]
        """As the shipped weights find it."""
        self._shipped = shipped
        self._typed: dict[tuple[range, str | None], tuple[FeatureRows, np.ndarray]] = {}
        self.typed(self.informer, question=question)

    def typed(
        self, informer: range, sense: str | None = None, question: Parsed | None = None
    ) -> tuple[FeatureRows, np.ndarray]:
        """The type features for an informer, and the shipped weights' score for each type."""
        if (informer, sense) not in self._typed:
            rows = Marked(question or Parsed.of(self.text, self.tokens), informer, sense).rows(TYPES.families)
            self._typed[informer, sense] = rows, self._shipped.types.scores(FeatureRows.stack([rows]))
        return self._typed[informer, sense]

    def formed(self) -> tuple[FeatureRows, np.ndarray]:
        """The form features, and the shipped weights' score for each form."""
        rows = form_rows(self.tokens, self.vector)
        return rows, self._shipped.forms.scores(rows)[0]


class QuestionPreparer:
    """Prepares questions, and remembers the latest."""

    def __init__(self, shipped: Shipped) -> None:
        self.shipped = shipped
        self._latest: OrderedDict[str, Prepared] = OrderedDict()
        self._lock = threading.Lock()

    def one(self, question: Parsed) -> Prepared:
        prepared = self._latest.get(question.text) or Prepared(question, self.shipped)
        with self._lock:
            self._latest[question.text] = prepared
            self._latest.move_to_end(question.text)
            if len(self._latest) > REMEMBERED:
                self._latest.popitem(last=False)
        return prepared

    def around(self, question: Parsed, informer: Span | None) -> tuple[Parsed, Prepared]:
        """The part that asks, or the whole question if a person marked the informer elsewhere."""
        part = asking_part(question)
        if len(places_of(part.tokens, informer)) < len(places_of(question.tokens, informer)):
            return question, Prepared(question, self.shipped, whole=True)
        return part, self.one(question)

    def all(self, questions: Sequence[str], progress: Progress = silent) -> list[Prepared]:
        known = {text: prepared for text in questions if (prepared := self._latest.get(text))}
        new = [text for text in dict.fromkeys(questions) if text not in known]
        for done, question in enumerate(parse_all(new)):
            progress("Reading questions", done, len(new))
            known[question.text] = self.one(question)
        return [known[text] for text in questions]


class QuestionPool:
    """One or more prepared questions, stacked for `Analyzer.predict`. Keep it to predict again at little cost."""

    def __init__(self, questions: Sequence[Prepared]) -> None:
        self.questions = questions
        self.spans = crf.Spans([len(question.tokens) for question in questions])
        self.span_scores = np.concatenate([question.span_scores for question in questions])

    @cached_property
    def span_rows(self) -> FeatureRows:
        return FeatureRows.stack([question.span_rows for question in self.questions])

    @cached_property
    def typed(self) -> tuple[FeatureRows, np.ndarray]:
        """`Prepared.typed` for each question's shipped informer."""
        return stack_typed([question.typed(question.informer) for question in self.questions])


def stack_typed(parts: Sequence[tuple[FeatureRows, np.ndarray]]) -> tuple[FeatureRows, np.ndarray]:
    return FeatureRows.stack([rows for rows, _ in parts]), np.concatenate([scores for _, scores in parts])


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model makes of each question of a pool."""

    informers: list[Span]
    informer_probabilities: np.ndarray
    types: tuple[str, ...]
    type_probabilities: np.ndarray
    """A row for each question and a column for each type."""

    def readings(self) -> list[Correction]:
        """Each question's likeliest span and type."""
        if not self.types:
            return list(map(Correction, self.informers))
        best = (self.types[place] for place in self.type_probabilities.argmax(axis=1))
        return list(map(Correction, self.informers, best))
