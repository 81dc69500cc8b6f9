"""Trains the answer ranker on wiki-tune and trecqa/train, which the readers have not seen.

All the questions go through the stages side by side, and each model is fitted just before it is first needed, so it
learns from what the models before it really pass on. The first run takes most of an hour; the neural scores are cached.
"""

import argparse
import gc
import json
import sys
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from askwell import Project
from askwell.answers import features as F
from askwell.answers.pipeline import Corpus, Pipeline
from askwell.answers.query import Query
from askwell.answers.ranking.linear import Linear
from askwell.answers.ranking.ranker import WEIGHTS, Ranker
from askwell.answers.retrieval.sentences import Sentence
from askwell.answers.rounds import NO_READER, WITH_READER, Round
from askwell.learning.npz import pack
from training.answers_cache import remembering
from training.answers_data import Gold, collection, questions, work_parser
from training.answers_fitting import Design, RankingExample
from training.calibration import calibration_error
from training.questions_data import records

# "Is there an answer" must mean the same in a folder of three notes as in an encyclopedia, so it sees nothing of ranks.
FOUND_STAGES = F.READER, F.LARGE_READER, F.DATES, F.TYPE, F.GRAMMAR, F.SEQUENCE
FOUND_FEATURES = {
    *(one for stage in FOUND_STAGES for one in stage.features),
    F.BIAS,
    F.RERANKED,
    F.RERANKER_SCORE,
    F.OVERLAP_WITH_TITLE,
    F.PASSAGE_OVERLAP,
    F.NAMES_MISSING,
    F.OVERLAP_BEFORE,
    F.SYNONYMS_FOUND,
    F.PLACES.differ,
    F.ONLY_REPEATS_QUESTION,
    F.QUESTION_LENGTH,
}
NARROWING_CASES = 1500


@dataclass(frozen=True, eq=False)
class Case:
    gold: Gold
    query: Query
    sources: Corpus
    documents: set[int] | None
    answer_is: Literal["there", "left out", "not stated"]
    held_out: bool

    def holds_answer(self, sentence: Sentence) -> bool:
        document, span = sentence.excerpt.document, sentence.quotation
        is_near = self.gold.start < 0 or (
            document.name == self.gold.document and span.start <= self.gold.start < span.end
        )
        return is_near and any(answer in sentence.text for answer in self.gold.answers)


Runs = dict[Case, Pipeline]


class Trainer:
    def __init__(self) -> None:
        self.models: dict[str, Linear] = {}
        self.thresholds: dict[str, float] = {}
        self.ranker = Ranker(self.models, self.thresholds)

    def train(self, cases: Sequence[Case]) -> tuple[Runs, Runs]:
        """Fit every model, and give the finished pipelines without the readers and with them."""
        self.fit_narrowing(
            [case for case in cases if case.answer_is == "there" and not case.held_out][:NARROWING_CASES]
        )
        return self.fit_plan(NO_READER, cases[::2]), self.fit_plan(WITH_READER, cases)

    def begin(self, cases: Iterable[Case]) -> Runs:
        return {case: Pipeline(case.query, self.ranker, case.sources, case.documents) for case in cases}

    def fit(
        self, name: str, examples: list[RankingExample], prior: str = "", only: Container[str] = F.STAGE_OF
    ) -> None:
        print(f"{name}: {len(examples)} examples", file=sys.stderr, flush=True)
        before = self.models.get(prior)
        design = Design(examples, before.names if before else ())
        self.models[name] = design.fit(lambda feature: feature in only and feature != F.SHIPPED_ODDS, before)

    def fit_narrowing(self, cases: Sequence[Case]) -> None:
        runs, (plain,), wide = self.begin(cases), NO_READER, WITH_READER[1]
        self.models["sentence"] = Linear.blank([])
        for pipeline in runs.values():
            pipeline.search(plain.passages)
        self.fit("sentence", [self._sentences(case, pipeline, pipeline.sentences) for case, pipeline in runs.items()])
        for pipeline in runs.values():
            pipeline.examine(
                plain.parsed.spend(pipeline.sentences, pipeline.sentence_probabilities(pipeline.sentences, "sentence"))
            )
        self.fit(
            "filter", [self.among_candidates(case, pipeline, pipeline.candidates) for case, pipeline in runs.items()]
        )
        for pipeline in runs.values():
            pipeline.gather(replace(plain, reranked=replace(wide.reranked, least=6, most=14)))
        self.fit("choice", [self._sentences(case, pipeline, pipeline.reranked) for case, pipeline in runs.items()])

    def fit_plan(self, plan: Sequence[Round], cases: Sequence[Case]) -> Runs:
        runs = self.begin(cases)
        for number, step in enumerate(plan):
            going = {case: pipeline for case, pipeline in runs.items() if pipeline.needs(step)}
            for pipeline in going.values():
                pipeline.gather(step)
            self._fit_round(step.depth, plan[0].depth if number else "none", going)
        self.thresholds.update(dict.fromkeys((step.depth for step in plan), _threshold(runs)))
        return runs

    def _fit_round(self, depth: str, before: str, runs: Runs) -> None:
        training = {case: pipeline for case, pipeline in runs.items() if not case.held_out}
        ranking = [
            self.among_candidates(case, one, one.finalists())
            for case, one in training.items()
            if case.answer_is == "there"
        ]
        self.fit(f"{depth}/rank", ranking, f"{before}/rank")
        self.models[f"{depth}/right"] = self.models[f"{depth}/found"] = self.models[f"{depth}/rank"]  # Until fitted.
        rights, founds = [], []
        for case, pipeline in training.items():
            pipeline.rank(depth)
            for place, answer in enumerate(pipeline.ranked[:3]):
                is_right = case.answer_is == "there" and case.gold.accepts(answer.merged.best.text)
                if case.answer_is != "not stated":
                    rights.append(RankingExample.yes_or_no(pipeline.kind, answer.features, is_right))
                if place == 0 and (
                    case.answer_is != "there" or is_right or case.holds_answer(answer.merged.best.sentence)
                ):
                    founds.append(RankingExample.yes_or_no(pipeline.kind, answer.features, case.answer_is == "there"))
        self.fit(f"{depth}/right", rights)
        self.fit(f"{depth}/found", founds, only=FOUND_FEATURES)
        for pipeline in runs.values():
            pipeline.rank(depth)

    @staticmethod
    def _sentences(case: Case, pipeline: Pipeline, sentences: Sequence[Sentence]) -> RankingExample:
        return RankingExample(
            pipeline.kind, [one.features for one in sentences], list(map(case.holds_answer, sentences))
        )

    @staticmethod
    def among_candidates(case: Case, pipeline: Pipeline, candidates: Sequence) -> RankingExample:
        return RankingExample(
            pipeline.kind, [one.all_features for one in candidates], [case.gold.accepts(one.text) for one in candidates]
        )


def is_right(case: Case, pipeline: Pipeline) -> bool:
    return bool(pipeline.ranked) and case.gold.accepts(pipeline.ranked[0].merged.best.text)


def _threshold(runs: Runs) -> float:
    """Where as many right answers are given as questions about left-out articles are declined."""
    training = [(case, pipeline) for case, pipeline in runs.items() if not case.held_out]
    right = np.array([one.found for case, one in training if case.answer_is == "there" and is_right(case, one)])
    absent = np.array([one.found for case, one in training if case.answer_is == "left out"])
    return float(max(np.arange(0.05, 0.95, 0.01), key=lambda at: min((right >= at).mean(), (absent < at).mean())))


def report(runs: Runs) -> dict[str, float]:
    """Figures on the held-out articles, or on all if none are held out."""
    runs = {case: one for case, one in runs.items() if case.held_out} or runs
    there = [(case, one) for case, one in runs.items() if case.answer_is == "there" and case.gold.start >= 0]
    right = np.array([is_right(*pair) for pair in there])
    confidence = np.array([one.ranked[0].confidence if one.ranked else 0 for _, one in there])
    given = {case: one.is_answered for case, one in runs.items()}
    figures = {
        "questions": len(there),
        "exact match": right.mean(),
        "precision at half": right[np.argsort(-confidence)[: len(right) // 2]].mean(),
        "calibration error": calibration_error(confidence, right),
        "right answers given": np.array([given[case] for case, _ in there])[right].mean(),
        **{
            f"declined, {why}": 1 - np.mean([given[c] for c in runs if c.answer_is == why])
            for why in ("left out", "not stated")
        },
        "settled in the first round": np.mean([one.depth in ("plain", "quick") for _, one in there]),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def all_cases(arguments: argparse.Namespace) -> list[Case]:
    wiki = collection(arguments)
    sources, ids = remembering(wiki.answerer.sources(), arguments.work), set(wiki.library.ids())
    tune = questions(arguments.data, "wiki-tune-questions.jsonl", shuffled=True)[: arguments.questions]
    unstated = questions(arguments.data, "wiki-tune-unanswerable.jsonl", shuffled=True)[: len(tune) // 16]
    held = set(sorted({gold.document for gold in tune})[::3] if arguments.hold_out else ())
    cases = []
    for number, gold in enumerate(tune + unstated):
        query = Query.of(wiki.analyze(gold.question), sources.snapshot)
        cases.append(Case(gold, query, sources, None, "there" if gold.answers else "not stated", gold.document in held))
        if gold.answers and number % 6 == 0:
            cases.append(replace(cases[-1], documents=ids - {wiki.library.id_of(gold.document)}, answer_is="left out"))
    project, judged = trecqa(arguments, "train")
    sources = remembering(project.answerer.sources(), arguments.work)
    for row, names in judged:
        answers = tuple({one["answer"] for one in row["candidates"] if one["correct"] and one["answer"]})
        query = Query.of(project.analyze(row["question"]), sources.snapshot)
        if answers:
            gold = Gold(row["id"], row["question"], answers, "")
            cases.append(Case(gold, query, sources, project.library.ids_within(names), "there", False))
    return cases


def trecqa(arguments: argparse.Namespace, split: str) -> tuple[Project, list[tuple[dict, dict[str, bool]]]]:
    """A project of the candidate sentences, shuffled; and each question with its sentences' names and judgements."""
    rows = records(arguments.data / "trecqa" / f"{split}.jsonl")
    texts = sorted({one["text"] for row in rows for one in row["candidates"]})
    names = {
        texts[place]: f"s{number}" for number, place in enumerate(np.random.default_rng(0).permutation(len(texts)))
    }
    path = arguments.work / f"trecqa-{split}.jsonl"
    path.write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for text, name in names.items()))
    project = Project(path.with_suffix(".askwell"))
    project.add(path)
    return project, [(row, {names[one["text"]]: one["correct"] for one in row["candidates"]}) for row in rows]


def training_parser(description: str | None) -> argparse.ArgumentParser:
    parser = work_parser(description)
    parser.add_argument("--questions", type=int, default=3500, help="how many of wiki-tune to use")
    parser.add_argument(
        "--hold-out", action="store_true", help="report on a third of the articles, left out of fitting"
    )
    return parser


def main() -> None:
    arguments = training_parser(__doc__).parse_args()
    gc.disable()  # Millions of features are alive at once, and none is garbage.
    trainer = Trainer()
    for runs in trainer.train(all_cases(arguments)):
        print(json.dumps(report(runs)))
    WEIGHTS.write_bytes(pack(trainer.ranker.arrays()))


if __name__ == "__main__":
    main()
