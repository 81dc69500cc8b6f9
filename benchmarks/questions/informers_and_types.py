"""Accuracy and speed of finding a question's informer span and answer type.

shipped          the shipped weights on each test
cross-validate   the same training, on four folds of the training data
self-training    one fold, with and without the model's own types on unlabelled questions
compare-methods  every method, trained on UIUC alone, on its test and on a held-out quarter of its training set
new-word         five labels give a new word a type
speed            milliseconds a question
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from askwell.labels.evaluation.measures import Hits
from askwell.questions import feature_sets
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.questions.answer_type.scheme import coarse
from askwell.questions.syntax.parsing import Parsed, parse_all, span_of
from benchmarks.measures import milliseconds, report_times
from benchmarks.runner import main
from training import questions as training
from training.calibration import calibration_error
from training.questions_data import HELD_OUT, Labels, labels, records
from training.questions_examples import in_plain, mistyped, written

TYPED = Path(__file__).with_name("typed-questions.txt")
UNLABELLED = 6000
NEW_WORD_FRAMES = [
    "Which {} did the captain mention?",
    "Which {} did Darwin describe first?",
    "Which {} did they find in 1920?",
    "Which {} did the museum lose?",
    "Which {} did Anna prefer?",
]
UNSEEN_FRAMES = ["Which {} did the king choose?", "What {} is the oldest?", "Name the largest {}.", "He saw which {}?"]


def report(name: str, said: Sequence[Correction], read: Sequence[Correction]) -> None:
    pairs = [(one.answer_type, other.answer_type) for one, other in zip(said, read, strict=True)]
    fine, span = Hits.of(said, read).accuracies
    broad = np.mean([coarse(one or "") == coarse(other or "") for one, other in pairs])
    types = f"coarse {broad:.3f}  fine {fine:.3f}" if read[0].answer_type else ""
    print(f"{name:44} n={len(said):<5} {types:25} {f'span {span:.3f}' if read[0].informer else ''}", flush=True)


def said(labelled: Sequence[tuple[object, Correction]]) -> list[Correction]:
    return [label for _, label in labelled]


def readings(model: training.Model, questions: Sequence[Parsed]) -> tuple[list[Correction], np.ndarray]:
    informers, scores = model.read(questions)
    found = zip(questions, informers, scores.argmax(axis=1), strict=True)
    return [Correction(span_of(one.tokens, places), training.CODES[best]) for one, places, best in found], scores


def shipped(data: Path) -> None:
    analyzer, uiuc = Analyzer.shipped(), labels(data, "uiuc-test")
    for name, test in {
        "UIUC test": uiuc,
        "UIUC test, lower case, no punctuation": [in_plain(*pair) for pair in uiuc],
        "UIUC test, in capitals": [(question.upper(), label) for question, label in uiuc],
        "UIUC test, with a slip": [mistyped(*pair, random.Random(pair[0])) for pair in uiuc],
        "wiki-labelled, the last 300": labels(data, "wiki-labelled")[-HELD_OUT:],
        "Typed questions": written(TYPED),
    }.items():
        predicted = analyzer.predict(analyzer.pool([question for question, _ in test]))
        report(name, said(test), predicted.readings())
        right = Hits.of(said(test), predicted.readings()).types
        print(
            f"    expected calibration error {calibration_error(predicted.type_probabilities.max(axis=1), right):.3f}"
        )


def held_out(sets: dict[str, Labels], fold: int) -> dict[str, feature_sets.Labelled]:
    tests = {"UIUC": sets["uiuc"], "UIUC, lower case": sets["uiuc"], "wiki-labelled, the first 700": sets["wiki"]}
    tests = {name: [pair for pair in test if training.fold(pair[0]) == fold] for name, test in tests.items()}
    tests["UIUC, lower case"] = [in_plain(*pair) for pair in tests["UIUC"]]
    return {name: training.parsed(test) for name, test in tests.items()}


def cross_validate(data: Path) -> None:
    sets = training.originals(data)
    folds, results = training.in_folds(sets), dict[str, tuple[list[Correction], list[Correction]]]()
    for fold in range(training.FOLDS):
        model = training.train(folds[:fold] + folds[fold + 1 :])
        for name, test in held_out(sets, fold).items():
            gold, read = results.setdefault(name, ([], []))
            gold += said(test)
            read += readings(model, [question for question, _ in test])[0]
    for name, (gold, read) in results.items():
        report(name, gold, read)


def self_training(data: Path) -> None:
    """Why it is not used: 3,383 confident guesses move fine accuracy by -0.2 points on UIUC, and +0.5 on Wikipedia.

    The latter is one question.
    """
    sets = training.originals(data)
    folds, tests = training.in_folds(sets)[1:], held_out(sets, 0)
    known = {question for question, _ in [*labels(data, "wiki-labelled"), *sets["more wiki"]]}
    pool = [record["question"] for record in records(data / "qa/wiki-train-questions.jsonl.gz")]
    random.Random(0).shuffle(pool)
    unlabelled = list(parse_all([question for question in pool[:UNLABELLED] if question not in known]))
    first = training.train(folds)
    guesses, scores = readings(first, unlabelled)
    chances = softmax(scores, axis=1).max(axis=1)
    sure = [pair for pair, chance in zip(zip(unlabelled, guesses, strict=True), chances, strict=True) if chance > 0.85]
    second = training.Model(first.spans, training.train_types([*folds, training.Examples.of(sure)]))
    for title, model in ("without", first), (f"with {len(sure):,}", second):
        for name, test in tests.items():
            report(f"{title}: {name}", said(test), readings(model, [question for question, _ in test])[0])


def compare_methods(data: Path) -> None:
    train, test = (training.parsed(labels(data, name)) for name in ("uiuc-train", "uiuc-test"))
    quarter, rest = ([pair for pair in train if (training.fold(pair[0].text) == 0) == kept] for kept in (True, False))
    for title, taught, tested in ("UIUC test", train, test), ("A held-out quarter of the training set", rest, quarter):
        print(title)
        for name, read in feature_sets.compare_parsed(taught, tested, list(feature_sets.METHODS)).items():
            report(name, said(tested), read)


def new_word(data: Path) -> None:
    start, test = Analyzer.shipped(), labels(data, "uiuc-test")
    pool = start.pool([question for question, _ in test])
    before = Hits.of(said(test), start.predict(pool).readings()).types.mean()
    words = ["zorblat", "quibnar", "flomwick", "draxtog", "plinth", "snarp", "vexel", "grommet"]
    types = ["ENTY:animal", "LOC:city", "HUM:ind", "NUM:date", "ENTY:food", "ENTY:veh", "HUM:gr", "OWN:gadget"]
    for word, answer_type in zip(words, types, strict=True):
        taught = start.adapted([(frame.format(word), Correction(answer_type=answer_type)) for frame in NEW_WORD_FRAMES])
        carried = sum(taught.analyze(frame.format(word)).answer_type == answer_type for frame in UNSEEN_FRAMES)
        change = Hits.of(said(test), taught.predict(pool).readings()).types.mean() - before
        print(f"{word:9} {answer_type:12} {carried} of {len(UNSEEN_FRAMES)} unseen; UIUC {100 * change:+.1f} points")


def speed(data: Path) -> None:
    analyzer = Analyzer.shipped()
    analyzer.warm_up()
    for name in "uiuc-test", "wiki-labelled":
        report_times(name, milliseconds(analyzer.analyze, [question for question, _ in labels(data, name)[:500]]))


if __name__ == "__main__":
    main(__doc__, shipped, cross_validate, self_training, compare_methods, new_word, speed)
