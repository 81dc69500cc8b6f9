"""Train the shipped informer tagger and answer type classifier.

python -m training.questions --data DATA [--uiuc-only] [--output FILE]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.metrics import confusion_matrix

from askwell.learning.linear import FeatureRows, Weights
from askwell.learning.npz import pack
from askwell.questions.analysis import Correction
from askwell.questions.answer_type import scheme
from askwell.questions.answer_type.type_features import Marked
from askwell.questions.feature_sets import SPANS, TYPES, Labelled, marked_places
from askwell.questions.shipped_weights import WEIGHTS
from askwell.questions.syntax.parsing import Parsed, parse_all
from training import questions_examples as examples
from training.calibration import inverse_temperature
from training.questions_data import HELD_OUT, Labels, data_parser, labels

CODES = list(scheme.TYPES)
FOLDS = 4


@dataclass(frozen=True)
class Model:
    spans: Weights
    types: Weights

    def read(self, questions: Sequence[Parsed]) -> tuple[list[range], np.ndarray]:
        """Each question's informer, and its score for each type."""
        informers = SPANS.predict(self.spans, questions)
        return informers, self.types.scores(TYPES.rows(list(map(Marked, questions, informers))))


def fold(question: str) -> int:
    """By the text, so that repeats of a question stay together."""
    return crc32(question.encode()) % FOLDS


def originals(data: Path, uiuc_only: bool = False) -> dict[str, Labels]:
    sets = {"uiuc": labels(data, "uiuc-train"), "written": examples.written()}
    if not uiuc_only:
        sets |= {"wiki": labels(data, "wiki-labelled")[:-HELD_OUT], "more wiki": examples.more_wiki_questions(data)}
    return sets


def parsed(found: Labels) -> Labelled:
    return list(zip(parse_all([question for question, _ in found]), (label for _, label in found), strict=True))


def classes(labelled: Sequence[tuple[object, Correction]]) -> np.ndarray:
    return np.array([CODES.index(label.answer_type or "") for _, label in labelled])


@dataclass(frozen=True)
class Examples:
    """Labelled questions with their features, which are worked out once for all the models that they train."""

    labelled: Labelled
    span_rows: FeatureRows
    type_rows: FeatureRows
    classes: np.ndarray

    @classmethod
    def of(cls, labelled: Labelled) -> "Examples":
        """Where the rules find another informer, the type trains with that one too, so that it survives a miss."""
        typed = [(Marked(question, marked_places(question, label)), label) for question, label in labelled]
        typed += [
            (Marked(marked.question, ruled), label)
            for marked, label in typed
            if (ruled := marked.question.outline.informer)[-1] != marked.informer[-1]
        ]
        span_rows = SPANS.rows([question for question, _ in labelled])
        return cls(labelled, span_rows, TYPES.rows([marked for marked, _ in typed]), classes(typed))


def in_folds(sets: dict[str, Labels]) -> list[Examples]:
    """Every question with its variants, which share its fold."""
    folds = []
    for number in range(FOLDS):
        own = [pair for found in sets.values() for pair in found if fold(pair[0]) == number]
        varied = [variant for pair in own for variant in examples.variants(*pair)]
        folds.append(Examples.of(parsed(own + varied + examples.with_other_nouns(own, random_seed=number))))
    return folds


def train_types(folds: Sequence[Examples]) -> Weights:
    rows = FeatureRows.stack([part.type_rows for part in folds])
    return TYPES.fit(rows, np.concatenate([part.classes for part in folds]), CODES, min_count=2)


def train(folds: Sequence[Examples]) -> Model:
    labelled = [pair for part in folds for pair in part.labelled]
    return Model(
        SPANS.fit(FeatureRows.stack([part.span_rows for part in folds]), labelled, min_count=3), train_types(folds)
    )


def build(data: Path, output: Path, uiuc_only: bool = False) -> None:
    sets = originals(data, uiuc_only)
    folds = in_folds(sets)
    held_out = parsed([pair for name in ("uiuc", "wiki") for pair in sets.get(name, ()) if fold(pair[0]) == 0])
    _, scores = train(folds[1:]).read([question for question, _ in held_out])
    model, factor = train(folds), inverse_temperature(scores, classes(held_out))
    confusions = confusion_matrix(classes(held_out), scores.argmax(axis=1), labels=range(len(CODES)))
    weights = model.spans.arrays("spans") | (model.types * factor).arrays("types")
    output.write_bytes(pack(weights | {"confusions": confusions}))


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--uiuc-only", action="store_true", help="leave out the Wikipedia questions")
    parser.add_argument("--output", type=Path, default=WEIGHTS / "readings.npz")
    arguments = parser.parse_args()
    build(arguments.data, arguments.output, arguments.uiuc_only)
