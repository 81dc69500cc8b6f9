"""Where a classifier goes wrong: accuracy for each type, and the confusions with the questions behind them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from askwell.progress import Progress, silent
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.questions.answer_type import scheme
from askwell.questions.shipped_weights import shipped

FOLDS = 4
Labels = Sequence[tuple[str, Correction]]


@dataclass(frozen=True)
class Confusion:
    labelled: str
    predicted: str
    count: int
    questions: tuple[str, ...] = ()


@dataclass(frozen=True)
class TypeAccuracy:
    answer_type: str
    questions: int
    right: int
    predicted: int

    @property
    def accuracy(self) -> float:
        return self.right / self.questions

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None


@dataclass(frozen=True)
class Breakdown:
    measured_on: str
    cells: tuple[Confusion, ...]
    """The confusion matrix, its diagonal included."""

    @classmethod
    def of(cls, measured_on: str, labels: Labels, readings: Sequence[Correction]) -> "Breakdown":
        cells = defaultdict(list)
        for (question, label), reading in zip(labels, readings, strict=True):
            if label.answer_type:
                cells[label.answer_type, reading.answer_type or ""].append(question)
        return cls(measured_on, tuple(Confusion(*pair, len(found), tuple(found)) for pair, found in cells.items()))

    @property
    def confusions(self) -> list[Confusion]:
        """The commonest first."""
        return sorted((cell for cell in self.cells if cell.labelled != cell.predicted), key=lambda cell: -cell.count)

    @property
    def types(self) -> list[TypeAccuracy]:
        """The commonest first."""
        labelled, predicted, right = Counter[str](), Counter[str](), Counter[str]()
        for cell in self.cells:
            labelled[cell.labelled] += cell.count
            predicted[cell.predicted] += cell.count
            right[cell.labelled] += cell.count * (cell.labelled == cell.predicted)
        return [TypeAccuracy(code, count, right[code], predicted[code]) for code, count in labelled.most_common()]

    def __str__(self) -> str:
        total, wrong = (sum(cell.count for cell in cells) for cells in (self.cells, self.confusions))
        return f"{total - wrong:,} of {total:,} types right ({1 - wrong / max(total, 1):.1%}) on {self.measured_on}."


def of_shipped() -> Breakdown:
    """As measured in training. Only the counts ship, since the questions are other people's."""
    codes, counts = list(scheme.TYPES), shipped().confusions
    cells = (
        Confusion(codes[row], codes[column], int(counts[row, column]))
        for row, column in zip(*counts.nonzero(), strict=True)
    )
    return Breakdown("public questions held out when the shipped model was trained", tuple(cells))


def cross_validated(labels: Labels, train: Callable[[Labels], Analyzer], progress: Progress = silent) -> Breakdown:
    """Read each labelled question with an analyzer trained on most of the others, but not on that one."""
    Analyzer.shipped().preparer.all([question for question, _ in labels], progress)
    tested: list[tuple[str, Correction]] = []
    readings: list[Correction] = []
    for fold in range(min(FOLDS, len(labels))):
        progress("Cross-validating", fold, FOLDS)
        analyzer = train([label for place, label in enumerate(labels) if place % FOLDS != fold])
        tested += labels[fold::FOLDS]
        readings += analyzer.predict(analyzer.pool([question for question, _ in labels[fold::FOLDS]])).readings()
    return Breakdown.of("your labels, each read by a model that was not taught it", tested, readings)
