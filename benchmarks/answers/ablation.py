"""What each stage and scorer adds, on wiki-tune.

The shipped models gather the evidence. For each scorer, the ranker is then fitted again without it on half of the
articles and scored on the other half, both ways round.
"""

import gc
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askwell.answers.features import STAGES
from askwell.answers.pipeline import Pipeline
from askwell.answers.query import Query
from askwell.answers.ranking.linear import Linear
from askwell.answers.ranking.merging import merge
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.rounds import NO_READER, WITH_READER, Round
from askwell.learning.trainer import softmax
from benchmarks.projects import annotated
from benchmarks.runner import main
from training.answers import Runs, Trainer, answers_of
from training.answers_cache import remembering
from training.answers_cases import Case
from training.answers_data import questions
from training.answers_fitting import Design


def run_rounds(cases: Sequence[Case], plan: Sequence[Round]) -> Runs:
    runs = {case: Pipeline(case.query, Ranker.shipped(), case.sources, case.scope) for case in cases}
    for pipeline in runs.values():
        list(pipeline.rounds(plan))
    return runs


def scorers(runs: Runs) -> dict[str, float]:
    """Exact match with all the scorers, without merging, and without each scorer."""
    finalists = {case: pipeline.finalists() for case, pipeline in runs.items()}
    articles = sorted({case.gold.document for case in runs})
    halves = [[case for case in runs if case.gold.document in articles[first::2]] for first in (0, 1)]
    designs = [
        Design([Trainer.among_candidates(case, runs[case], finalists[case]) for case in half]) for half in halves
    ]
    # The soft filter's score is made of the other scorers', so it would stand in for the one left out.
    names = sorted({name for design in designs for name in design.names if not name.startswith("filter:")})
    matrices = {case: Linear.blank(names).matrix([one.all_features for one in finalists[case]]) for case in runs}

    def exact_match(without: tuple[str, ...], merging: bool = True) -> float:
        right = 0
        for design, scored in zip(designs, reversed(halves), strict=True):
            model = design.fit(lambda name: name in names and name.partition(":")[0] not in without)
            weights = np.zeros((len(model.weights), len(names)))
            weights[:, [names.index(name) for name in model.names]] = model.weights
            for case in filter(finalists.get, scored):
                chances = softmax(matrices[case] @ weights[runs[case].kind])
                mentions = [(finalists[case][place], chances[place]) for place in np.argsort(-chances)]
                right += case.gold.accepts((merge(mentions)[0].best if merging else mentions[0][0]).text)
        return right / len(runs)

    used = {name.partition(":")[0] for name in names}
    figures = {"Nothing": exact_match(()), "Merging": exact_match((), merging=False)}
    return figures | {stage.title: exact_match((scorer,)) for scorer, stage in STAGES.items() if scorer in used}


def recall(cases: Sequence[Case]) -> None:
    def rank(case: Case, weights: dict[str, float]) -> float:
        library, start = case.sources.annotations.library, case.gold.start
        id, passages = library.id_of(case.gold.document), case.sources.snapshot.passages(weights, 300)
        return next(
            (n for n, one in enumerate(passages) if one.document == id and one.start <= start < one.end), np.inf
        )

    for name, weights in (
        ("Primary search", lambda query: query.search_weights),
        ("Without synonyms and ground constants", lambda query: {term.word: 1.0 for term in query.terms}),
    ):
        ranks = np.array([rank(case, weights(case.query)) for case in cases])
        print(name, "finds the passage:", ", ".join(f"{(ranks < n).mean():.3f} in {n}" for n in (1, 12, 60, 300)))


def ablation(data: Path, work: Path, limit: int) -> None:
    gc.disable()
    project = annotated(data, work)
    sources = remembering(project.answerer.sources(), work)
    cases = [
        Case("wiki", gold, Query.of(project.analyze(gold.question), sources.snapshot), sources, None)
        for gold in questions(data, "wiki-tune-questions.jsonl", shuffled=True)[:limit]
    ]
    recall(cases)
    for rounds in range(1, len(WITH_READER) + 1):
        runs = run_rounds(cases, WITH_READER[:rounds])
        reaching = np.mean([pipeline.depth == WITH_READER[rounds - 1].depth for pipeline in runs.values()])
        right = np.mean([case.is_right(answers_of(run)) for case, run in runs.items()])
        need = f", which {reaching:.0%} of the questions need" if rounds > 1 else ""
        print(f"Up to round {rounds}{need}: exact match {right:.3f}", flush=True)
    with_readers, without = scorers(runs), scorers(run_rounds(cases, NO_READER))
    print("| Left out | Exact match | With `--no-reader` |\n|---|---|---|")
    for name, figure in with_readers.items():
        print(f"| {name} | {figure:.3f} | {f'{without[name]:.3f}' if name in without else ''} |")


if __name__ == "__main__":
    main(__doc__, ablation, limit={"type": int, "default": 2000, "help": "how many questions to use"})
