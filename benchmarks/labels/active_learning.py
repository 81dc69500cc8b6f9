"""How many labels the queue needs, with the data's own labels standing in for a person.

carry-over     five labels give a new word each type in turn
from-scratch   labels needed without the shipped type weights
new-domain     errors on Wikipedia questions before and after 200 labels, with weights trained on UIUC alone
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest import mock

from askwell.labels.active.queue import MOST_CANDIDATES
from askwell.labels.evaluation.measures import Hits
from askwell.labels.exchange import format_detection
from askwell.labels.model import Label
from askwell.labels.scheme import SHIPPED, SchemeType
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.questions.featurized_pool import QuestionPreparer
from askwell.questions.shipped_weights import Shipped
from benchmarks.projects import temporary_project
from benchmarks.runner import main

SEEDS = range(5)
GOAL = 0.85
GIVE_UP = 3000
DEEDS = ["the farmer sell", "the museum buy", "the queen admire", "the thief steal", "the storm destroy"]
UNSEEN = ["Which zorblat did the captain mention?", "What zorblat is oldest?"]
Gold = dict[str, Correction]


def gold(path: Path) -> Gold:
    return {record.question: record.said for record in format_detection.read(path).records}


def learning(
    pool: Gold, test: Gold, mode: str, seed: int, types: list[SchemeType], least_step: int = 10
) -> Iterator[tuple[int, int, Hits]]:
    """Label and retrain without end, yielding the labels made, those that trained, and the hits on the test.

    The seed shuffles the pool. Its first ten questions are labelled as they come; the rest too, or by the queue.
    """
    shuffled = random.Random(seed).sample(sorted(pool), len(pool))
    with temporary_project() as project:
        project.labels.scheme.put(types)
        project.exchange.import_text("\n".join(shuffled), format="text")
        project.queue.sample = MOST_CANDIDATES
        tested = project.models.analyzer().pool(list(test))
        while True:
            trained, made = project.train().labels, len(project.labels)
            yield made, trained, Hits.of(list(test.values()), project.models.analyzer().predict(tested).readings())
            step = max(least_step, made // 200 * 10)
            if made and mode == "queue":
                questions = [task.question for task in project.queue.next("learn", step)]
            else:
                questions = shuffled[made : made + step]
            project.labels.save_many([(question, Label(pool[question])) for question in questions], "Label")


def carry_over(data: Path) -> None:
    test, carried, accuracies = gold(data / "questions" / "uiuc-test.jsonl"), [], []
    with temporary_project() as project:
        tested = project.models.analyzer().pool(list(test))
        for code in [None, *SHIPPED]:
            if code:
                for deed in DEEDS:
                    project.labels.correct(f"Which zorblat did {deed}?", Correction(answer_type=code))
                project.train()
                carried.append([project.analyze(question).answer_type == code for question in UNSEEN])
            hits = Hits.of(list(test.values()), project.models.analyzer().predict(tested).readings())
            accuracies.append(100 * hits.types.mean())
    for question, outcomes in zip(UNSEEN, zip(*carried, strict=True), strict=True):
        print(f"{question} {sum(outcomes)} of {len(outcomes)} types carried over")
    losses = sorted(accuracies[0] - accuracy for accuracy in accuracies[1:])
    print(f"UIUC test: {accuracies[0]:.1f} before; points lost: mean {fmean(losses):.2f}, most {losses[-1]:.1f}")


def from_scratch(data: Path, described: bool) -> None:
    # On held-out training questions, none of these beats the queue by more than noise: other measures of doubt and of
    # likeness, other strengths of the prior, weights shared within a class, and a polynomial kernel.
    pool, test = (gold(data / "questions" / f"uiuc-{part}.jsonl") for part in ("train", "test"))
    types = [
        replace(type, inherits=()) if described else SchemeType(code, code, "", "") for code, type in SHIPPED.items()
    ]
    for mode in ("queue", "random"):
        ends = [
            next(
                (made, trained)
                for made, trained, hits in learning(pool, test, mode, seed, types)
                if hits.types.mean() >= GOAL or made >= GIVE_UP
            )
            for seed in SEEDS
        ]
        made, trained = zip(*ends, strict=True)
        print(f"{mode}: {fmean(made):.0f} labels made {made}, of which {fmean(trained):.0f} trained", flush=True)


def new_domain(data: Path, work: Path) -> None:
    # On the pool's own folds, none of these does better: other strengths of the prior, other feature scales, a learned
    # prior alone, and more weight on doubt about the span.
    if not (weights := work / "uiuc-only.npz").exists():
        training = [sys.executable, "-m", "training.questions", "--data", data, "--uiuc-only", "--output", weights]
        subprocess.run(training, check=True)
    labelled = list(gold(data / "questions" / "wiki-labelled.jsonl").items())
    pool, test = dict(labelled[:-300]), dict(labelled[-300:])
    analyzer = Analyzer(QuestionPreparer(Shipped.load(weights)))
    with mock.patch.object(Analyzer, "shipped", lambda: analyzer):
        print(f"before: {errors([next(learning(pool, test, 'random', 0, []))[2]])}")
        for mode in ("queue", "random"):
            runs = [learning(pool, test, mode, seed, [], 10 if mode == "queue" else 200) for seed in SEEDS]
            print(f"{mode}: {errors([next(hits for made, _, hits in run if made >= 200) for run in runs])}", flush=True)


def errors(runs: list[Hits]) -> str:
    types, spans = fmean((~hits.types).sum() for hits in runs), fmean((~hits.spans).sum() for hits in runs)
    return f"{types:.1f} type errors and {spans:.1f} span errors in {len(runs[0].types)}"


if __name__ == "__main__":
    main(
        __doc__,
        carry_over,
        from_scratch,
        new_domain,
        described={"action": "store_true", "help": "from-scratch: the types have their examples and WordNet senses"},
    )
