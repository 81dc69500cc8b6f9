"""How many labels the queue needs, with the data's own labels standing in for a person.

python -m benchmarks.labelling_learning scratch --data ../shared/data
python -m benchmarks.labelling_learning domain --data ../shared/data --weights uiuc-only.npz

The second needs weights that never saw `wiki-labelled`: python -m training.questions --uiuc-only --output FILE
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest import mock

from askwell import Project
from askwell.labels.formats import reading
from askwell.labels.measures import Hits
from askwell.labels.model import Label
from askwell.labels.queue import MOST_CANDIDATES
from askwell.labels.scheme import SHIPPED, SchemeType
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.questions.pool import Reader
from askwell.questions.shipped import Shipped

SEEDS = range(5)
GOAL = 0.85
GIVE_UP = 3000
Gold = dict[str, Correction]


def gold(path: Path) -> Gold:
    return {record.question: record.said for record in reading.read(path).records}


def learning(pool: Gold, test: Gold, mode: str, seed: int, types: list[SchemeType]) -> Iterator[tuple[int, int, Hits]]:
    """Label and retrain without end, yielding the labels made, those that trained, and the hits on the test.

    The seed shuffles the pool. Its first ten questions are labelled as they come; the rest too, or by the queue.
    """
    shuffled = random.Random(seed).sample(sorted(pool), len(pool))
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "run.askwell") as project:
        project.labels.scheme.put(types)
        project.exchange.import_text("\n".join(shuffled), format="text")
        project.queue.sample = MOST_CANDIDATES
        tested = project.models.analyzer().pool(list(test))
        while True:
            trained, made = project.train().labels, len(project.labels)
            yield made, trained, Hits.of(list(test.values()), project.models.analyzer().predict(tested).readings())
            step = max(10, made // 200 * 10)
            if made and mode == "queue":
                questions = [task.question for task in project.queue.next("learn", step)]
            else:
                questions = shuffled[made : made + step]
            project.labels.save_many([(question, Label(pool[question])) for question in questions], "Label")


def from_scratch(data: Path) -> None:
    pool, test = (gold(data / "questions" / f"uiuc-{part}.jsonl") for part in ("train", "test"))
    schemes = {
        "codes alone": [SchemeType(code, code, "", "") for code in SHIPPED],
        "with examples and senses": [replace(type, inherits=()) for type in SHIPPED.values()],
    }
    for name, types in schemes.items():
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
            print(
                f"{name}, {mode}: {fmean(trained):.0f} labels trained on {trained}; {fmean(made):.0f} made", flush=True
            )


def new_domain(data: Path, weights: Path) -> None:
    labelled = list(gold(data / "questions" / "wiki-labelled.jsonl").items())
    pool, test = dict(labelled[:-300]), dict(labelled[-300:])
    analyzer = Analyzer(Reader(Shipped.load(weights)))
    with mock.patch.object(Analyzer, "shipped", lambda: analyzer):
        print(f"before: {errors([next(learning(pool, test, 'random', 0, []))[2]])}")
        for mode in ("queue", "random"):
            runs = [learning(pool, test, mode, seed, []) for seed in SEEDS]
            print(f"{mode}: {errors([next(hits for made, _, hits in run if made >= 200) for run in runs])}", flush=True)


def errors(runs: list[Hits]) -> str:
    types, spans = fmean((~hits.types).sum() for hits in runs), fmean((~hits.spans).sum() for hits in runs)
    return f"{types:.1f} type errors and {spans:.1f} span errors in {len(runs[0].types)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("start", choices=["scratch", "domain"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--weights", type=Path)
    given = parser.parse_args()
    if given.start == "domain" and not given.weights:
        parser.error("domain needs --weights")
    from_scratch(given.data) if given.start == "scratch" else new_domain(given.data, given.weights)
