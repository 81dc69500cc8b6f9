"""The published methods and Askwell's own, as feature sets of one pipeline: find the informer, then the type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from askwell.learning import linear
from askwell.learning.linear import FeatureRows, GroupedClasses, Weights
from askwell.progress import Progress, silent
from askwell.questions.analysis import Correction
from askwell.questions.answer_type.scheme import coarse
from askwell.questions.answer_type.type_features import VECTORS, Marked
from askwell.questions.informer import crf
from askwell.questions.informer.span_features import span_rows
from askwell.questions.syntax.parsing import Parsed, parse_all, places_of, span_of

Labelled = Sequence[tuple[Parsed, Correction]]


@dataclass(frozen=True)
class SpanMethod:
    """A way to find the informer: a CRF over some families of features."""

    families: tuple[str, ...] = ()
    """None at all leaves the span to the rules."""
    roles: tuple[int, ...] = (crf.BEFORE, crf.INSIDE)
    l2: float = 1.0

    def train(self, labelled: Labelled) -> Weights | None:
        spans = [(question, label) for question, label in labelled if marked_places(question, label)]
        return self.fit(self.rows([question for question, _ in spans]), spans) if self.families and spans else None

    def fit(self, rows: FeatureRows, labelled: Labelled, min_count: int = 1) -> Weights:
        right = [crf.marking(len(question.tokens), marked_places(question, label)) for question, label in labelled]
        spans = self._spans([question for question, _ in labelled])
        return linear.train(rows, spans, np.concatenate(right), self.l2, min_count=min_count)

    def predict(self, weights: Weights | None, questions: Sequence[Parsed]) -> list[range]:
        if weights is None:
            return [question.outline.informer for question in questions]
        return self._spans(questions).best(weights.scores(self.rows(questions)))[0]

    def rows(self, questions: Sequence[Parsed]) -> FeatureRows:
        return FeatureRows.stack([span_rows(question, self.families) for question in questions])

    def _spans(self, questions: Sequence[Parsed]) -> crf.Spans:
        return crf.Spans([len(question.tokens) for question in questions], self.roles)


@dataclass(frozen=True)
class TypeMethod:
    """A way to find the answer type: an SVM or a logistic regression over some families of features."""

    families: tuple[str, ...]
    spans: SpanMethod | None = SpanMethod()
    """What finds the informer; None takes it from the labels, even when testing."""
    svm: bool = True
    l2: float = 1.0
    most_informative: int | None = None
    """Keep only so many features."""
    grouped: bool = False
    """Whether the types of one coarse class share weights."""

    def fit(self, rows: FeatureRows, classes: np.ndarray, types: Sequence[str], min_count: int = 1) -> Weights:
        """`classes` holds each row's place in `types`."""
        if self.svm and len(set(classes)) > 1:
            return self._train_svm(rows, classes, len(types))
        if not self.grouped:
            return linear.train_classifier(rows, classes, len(types), self.l2, min_count)
        right = linear.one_hot(classes, len(types))
        choices = GroupedClasses(len(rows), list(map(coarse, types)))
        return choices.ungrouped(linear.train(rows, choices, right, self.l2, min_count=min_count))

    def rows(self, marked: Sequence[Marked]) -> FeatureRows:
        return FeatureRows.stack([question.rows(self.families) for question in marked])

    def _train_svm(self, rows: FeatureRows, classes: np.ndarray, count: int) -> Weights:
        from sklearn.svm import LinearSVC

        keys, matrix = rows.sparse
        if self.most_informative:
            kept = np.sort(np.argsort(-_information_gain(matrix.T @ np.eye(count)[classes]))[: self.most_informative])
            keys, matrix = keys[kept], matrix[:, kept]
        svm = LinearSVC(C=1 / self.l2, fit_intercept=False, dual=True, tol=0.05, random_state=0).fit(matrix, classes)
        columns = svm.coef_.T if count > 2 else svm.coef_.T * [-1, 1]
        return Weights(keys, columns.astype(np.float32), np.zeros((0, count), np.float32))


def _information_gain(counts: np.ndarray) -> np.ndarray:
    """Up to a constant, from each feature's count in each class. The bias is in every row, so it gives the totals."""
    from scipy.special import xlogy

    def order(part: np.ndarray) -> np.ndarray:
        return xlogy(part, part).sum(axis=1) - xlogy(part.sum(axis=1), part.sum(axis=1))

    gain = order(counts) + order(counts.max(axis=0) - counts)
    gain[counts.sum(axis=1).argmax()] = np.inf
    return gain


RULES = SpanMethod()
KRISHNAN_SPANS = SpanMethod(("tags", "counts", "neighbours", "edges"), crf.ROLES)
SPANS = SpanMethod(
    (*KRISHNAN_SPANS.families, "words", "frame", "arcs", "compounds", "lexicon", "vectors"), crf.ROLES[1:], l2=3.0
)
_KRISHNAN = ("unigrams", "bigrams", "informer", "hypernyms")
_HUANG = ("question word", "head word", "unigrams", "shapes")
_WORDS = ("question word", "unigrams", "bigrams", "informer", "ranked hypernyms", "context")
TYPES = TypeMethod((*_WORDS, *VECTORS), SPANS, svm=False, l2=0.5, grouped=True)

METHODS: dict[str, SpanMethod | TypeMethod] = {
    "Spans by rule": RULES,
    "Krishnan spans: tags": SpanMethod(("tags",)),
    "Krishnan spans: + counts": SpanMethod(("tags", "counts")),
    "Krishnan spans: + neighbours": SpanMethod(("tags", "counts", "neighbours")),
    "Krishnan spans: + edges": KRISHNAN_SPANS,
    "Hacioglu and Ward": TypeMethod(("stems",), most_informative=2000),
    "Hacioglu and Ward, entities": TypeMethod(("stems and entities",), most_informative=2000),
    "Krishnan: bigrams": TypeMethod(("unigrams", "bigrams")),
    "Krishnan: rule spans": TypeMethod(_KRISHNAN),
    "Krishnan: CRF spans": TypeMethod(_KRISHNAN, KRISHNAN_SPANS),
    "Krishnan: true spans": TypeMethod(_KRISHNAN, None),
    "Huang: SVM": TypeMethod(_HUANG),
    "Huang: maximum entropy": TypeMethod(_HUANG, svm=False, l2=0.1),
    "Askwell without the encoder": replace(TYPES, families=_WORDS, spans=replace(SPANS, families=SPANS.families[:-1])),
    "Askwell": TYPES,
}


def marked_places(question: Parsed, label: Correction) -> range:
    """The tokens of the label's informer; none if it has none."""
    return places_of(question.tokens, label.informer)


def compare(
    training: Sequence[tuple[str, Correction]],
    test: Sequence[tuple[str, Correction]],
    names: Sequence[str] = tuple(METHODS),
    progress: Progress = silent,
) -> dict[str, list[Correction]]:
    """Train each named method from nothing, and give its reading of each test question.

    A part that a method does not predict is None. Only "true spans" looks at the test's labels.
    """
    labels, parsed = [*training, *test], list[tuple[Parsed, Correction]]()
    for question, (_, label) in zip(parse_all([text for text, _ in labels]), labels, strict=True):
        progress("Reading questions", len(parsed), len(labels))
        parsed.append((question, label))
    return compare_parsed(parsed[: len(training)], parsed[len(training) :], names, progress)


def compare_parsed(
    training: Labelled, test: Labelled, names: Sequence[str], progress: Progress = silent
) -> dict[str, list[Correction]]:
    """As `compare`, for questions that are parsed already."""
    if not test:
        return {name: [] for name in names}
    everything = [*training, *test]
    typed = [place for place, (_, label) in enumerate(training) if label.answer_type]
    types, classes = np.unique([training[place][1].answer_type or "" for place in typed], return_inverse=True)
    found: dict[SpanMethod | None, list[range]] = {
        None: [marked_places(question, label) or question.outline.informer for question, label in everything]
    }
    readings = {}
    for done, name in enumerate(names):
        progress(f"Training: {name}", done, len(names))
        method = METHODS[name]
        finder = method if isinstance(method, SpanMethod) else method.spans
        if finder not in found and finder is not None:
            found[finder] = finder.predict(finder.train(training), [question for question, _ in everything])
        marked = [Marked(question, places) for (question, _), places in zip(everything, found[finder], strict=True)]
        tested = marked[len(training) :]
        predicted = [None] * len(test)
        if isinstance(method, TypeMethod) and typed:
            weights = method.fit(method.rows([marked[place] for place in typed]), classes, types.tolist())
            predicted = types[weights.scores(method.rows(tested)).argmax(axis=1)].tolist()
        gives_span = method is finder or finder not in (None, RULES)
        readings[name] = [
            Correction(span_of(one.question.tokens, one.informer) if gives_span else None, answer_type)
            for one, answer_type in zip(tested, predicted, strict=True)
        ]
    return readings
