"""Train the model of the answer's form, on model-labelled questions.

python -m training.questions_forms --data DATA
"""

import csv
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from askwell.learning import linear
from askwell.learning.linear import FeatureRows, Weights
from askwell.learning.npz import pack
from askwell.questions.analysis import FORMS
from askwell.questions.form.classifier import form_rows
from askwell.questions.shipped_weights import WEIGHTS
from askwell.questions.syntax.head_word import COMMANDS
from askwell.questions.syntax.parsing import asking_part, parse_all
from training.calibration import inverse_temperature
from training.questions_data import REAL_SETS, data_parser, real_questions, records
from training.questions_examples import FOLDER, LEAD_INS, label_lines, plain, under_headings

FOLDS = 5
L2 = 0.5
WRITTEN = "written"


@dataclass(frozen=True)
class FormLabel:
    source: str
    question: str
    form: str

    @property
    def fold(self) -> int:
        return crc32(plain(self.question).encode()) % FOLDS


def written_forms(path: Path = FOLDER / "forms.txt") -> list[FormLabel]:
    return [FormLabel(WRITTEN, question, form) for form, question in under_headings(path)]


def form_labels(data: Path) -> list[FormLabel]:
    sets = {name: real_questions(data, name) for name in REAL_SETS}
    sets["wiki"] = records(data / "qa/wiki-tune-questions.jsonl")
    sets["uiuc"] = records(data / "questions/uiuc-train.jsonl")
    questions = {(name, str(one["id"])): one["question"] for name, found in sets.items() for one in found}
    rows = csv.DictReader(label_lines(FOLDER / "forms.tsv"), delimiter="\t")
    return [FormLabel(row["set"], questions[row["set"], row["id"]], row["form"]) for row in rows] + written_forms()


def typings(label: FormLabel) -> list[str]:
    """The question, and some other ways to type it. The written ones are few and matter most, so they count twice."""
    question, chance = label.question, random.Random(label.question)
    found = [question, *[plain(question)] * (label.source == WRITTEN)]
    if question.lower().startswith(("wh", "how")) and chance.random() < 0.05:
        found.append(f"{chance.choice(LEAD_INS)} {plain(question)}")
    if question.lower().partition(" ")[0] in COMMANDS:
        found.append(f"{chance.choice(('can', 'could'))} you {plain(question)}")
    return found


def rows_of(questions: Sequence[str]) -> list[FeatureRows]:
    return [form_rows(part.tokens, part.vector) for part in map(asking_part, parse_all(questions))]


def classes(labels: Sequence[FormLabel]) -> np.ndarray:
    return np.array([list(FORMS).index(label.form) for label in labels])


class FormExamples:
    """Labels with their features, which are worked out once for all the models that they train."""

    def __init__(self, labels: Sequence[FormLabel]) -> None:
        self.labels = labels
        texts = list(dict.fromkeys(text for label in labels for text in typings(label)))
        self._rows = dict(zip(texts, rows_of(texts), strict=True))

    def train(self, without: int | None = None) -> Weights:
        """On all the folds but that one."""
        typed = [(text, label) for label in self.labels if label.fold != without for text in typings(label)]
        rows = FeatureRows.stack([self._rows[text] for text, _ in typed])
        return linear.train_classifier(rows, classes([label for _, label in typed]), len(FORMS), L2, min_count=2)

    def cross_validated(self) -> tuple[list[FormLabel], np.ndarray]:
        """The labels, each with its scores from a model that did not see its fold."""
        folds = [self._held_out(fold) for fold in range(FOLDS)]
        return [label for labels, _ in folds for label in labels], np.concatenate([scores for _, scores in folds])

    def _held_out(self, fold: int) -> tuple[list[FormLabel], np.ndarray]:
        labels = [label for label in self.labels if label.fold == fold]
        rows = FeatureRows.stack([self._rows[label.question] for label in labels])
        return labels, self.train(fold).scores(rows)


def build(data: Path) -> None:
    examples = FormExamples(form_labels(data))
    labels, scores = examples.cross_validated()
    weights = examples.train() * inverse_temperature(scores, classes(labels))
    (WEIGHTS / "forms.npz").write_bytes(pack(weights.arrays("forms")))


if __name__ == "__main__":
    build(data_parser(__doc__).parse_args().data)
