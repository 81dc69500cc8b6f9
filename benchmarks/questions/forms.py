"""The answer's form, on model-labelled questions.

accuracy   cross-validated in five folds
speed      what finding the part that asks, and its form, adds to reading a question
"""

import time
from pathlib import Path

import numpy as np
from sklearn.metrics import classification_report

from askwell.questions.analysis import FORMS
from askwell.questions.form.classifier import form_rows
from askwell.questions.shipped_weights import shipped
from askwell.questions.syntax.parsing import asking_part, parse_all
from benchmarks.runner import main
from training.questions_forms import WRITTEN, FormExamples, classes, form_labels


def accuracy(data: Path) -> None:
    labels, scores = FormExamples(form_labels(data)).cross_validated()
    wanted, found = classes(labels), scores.argmax(axis=1)
    print(classification_report(wanted, found, labels=range(len(FORMS)), target_names=list(FORMS), digits=3))
    sources = np.array([label.source for label in labels])
    for source in np.unique(sources):
        right = (wanted == found)[sources == source]
        print(f"{source:15}{len(right):5,} questions, {right.mean():.3f} right")
    labelled, predicted = (one == list(FORMS).index("yes-no") for one in (wanted, found))
    for name, among in {"public": sources != WRITTEN, WRITTEN: sources == WRITTEN}.items():
        precision, recall = labelled[predicted & among].mean(), predicted[labelled & among].mean()
        print(f"yes-no, {name}: {(labelled & among).sum()} questions, precision {precision:.3f}, recall {recall:.3f}")


def speed(data: Path) -> None:
    weights, seconds = shipped().forms, []
    for question in list(parse_all([label.question for label in form_labels(data) if label.fold == 0])):
        start = time.perf_counter()
        part = asking_part(question)
        weights.scores(form_rows(part.tokens, part.vector))
        seconds.append(time.perf_counter() - start)
    print("median {:.2f} ms, 95th percentile {:.2f} ms".format(*1000 * np.percentile(seconds, [50, 95])))


if __name__ == "__main__":
    main(__doc__, accuracy, speed)
