"""Trains the answer ranker on questions that the neural models have not seen: SQuAD's, TrecQA's and real ones.

All the questions go through the stages side by side, and each model is fitted just before it is first needed, so it
learns from what the models before it really pass on. A first run takes about 20 minutes; neural scores are cached.
"""

import gc
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import numpy as np

from askwell.answers import features as F
from askwell.answers.decision import chunk_options, decide, leading
from askwell.answers.model import Answers
from askwell.answers.passage_search import reranked_chunks
from askwell.answers.pipeline import Pipeline
from askwell.answers.ranking.linear import Linear
from askwell.answers.ranking.outcome import SHORT_ENOUGH, Outcome, passage_features
from askwell.answers.ranking.ranker import WEIGHTS, Ranker
from askwell.answers.results.assembly import assemble
from askwell.answers.retrieval.sentences import Sentence
from askwell.answers.rounds import NO_READER, PASSAGES_ONLY, SURE, WITH_READER, Budget, Round
from askwell.answers.yes_no import YesOrNo
from askwell.learning.npz import pack
from training.answers_cases import Case, all_cases
from training.answers_data import work_parser
from training.answers_fitting import Design, RankingExample
from training.calibration import calibration_error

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
# With more features than these, a confidence learns to tell the collections apart, and is worse on a new one.
JUDGE_FEATURES = {*F.JUDGE.features, F.BIAS, F.CHUNK_RELEVANCE, F.CHUNK_CHANCE}
LATE_FEATURES = {
    *(one for stage in (F.READER, F.LARGE_READER, F.RERANKER) for one in stage.features),
    *(F.BIAS, F.SPELLING_CHANCE, F.NO_OTHER_SPELLING, F.POOLED_CHANCE, F.NO_OTHER_ANSWER),
    *(F.CHUNK_RELEVANCE, F.CHUNK_CHANCE, F.TYPE_FITS, F.NAMES_MISSING, F.OVERLAP_WITH_TITLE),
    *(F.IS_VALUE, F.LABEL_IS_INFORMER, F.ONLY_REPEATS_QUESTION),
}
NARROWING_CASES = 1200
MOST_REPEATS = 3
LIKELY_PASSAGE = 0.35
"""A passage is shown as the probable answer from this chance on. It costs less to read a wrong one, which says that it
is only probable, than to be told that there is nothing."""

Runs = dict[Case, Pipeline | YesOrNo]


class Trainer:
    def __init__(self) -> None:
        self.models: dict[str, Linear] = {}
        self.thresholds: dict[str, float] = defaultdict(lambda: LIKELY_PASSAGE)
        self.ranker = Ranker(self.models, self.thresholds)
        self.judgements: dict[str, tuple[list[tuple[Case, RankingExample]], Container[str]]] = {}
        """What each model of a confidence or a choice was fitted on, and with which features."""

    def train(self, cases: Sequence[Case]) -> dict[str, Runs]:
        """Fit every model, and give each plan's finished runs."""
        judged = [case for case in cases if case.query.analysis.form == "yes-no"]
        others = [case for case in cases if case.query.analysis.form != "yes-no"]
        short = [case for case in others if case.is_short]
        self.fit_narrowing([case for case in short if case.answer_is == "there"][:NARROWING_CASES])
        self.fit_chunks(
            [case for case in cases if case.answer_is == "there" and case.collection != "wiki"] + short[:800]
        )
        return {
            "--no-reader": self.fit_plan(NO_READER, short[::3]),
            "passages only": self.fit_plan(PASSAGES_ONLY, others[::3]),
            "all models": self.fit_plan(WITH_READER, others) | self.fit_yes_no(judged),
        }

    def begin(self, cases: Iterable[Case]) -> dict[Case, Pipeline]:
        return {case: Pipeline(case.query, self.ranker, case.sources, case.scope) for case in cases}

    def fit(
        self, name: str, examples: list[RankingExample], prior: str = "", only: Container[str] = F.STAGE_OF
    ) -> None:
        print(f"{name}: {len(examples)} examples", file=sys.stderr, flush=True)
        before = self.models.get(prior)
        design = Design(examples, before.names if before else ())
        unweighed = {F.SHIPPED_ODDS, *F.OBJECTIONS.features}
        self.models[name] = design.fit(lambda feature: feature in only and feature not in unweighed, before)

    def fit_judgement(
        self, name: str, rows: list[tuple[Case, int, F.Features, bool]], only: Container[str] = F.STAGE_OF
    ) -> None:
        self.judgements[name] = [(case, RankingExample.yes_or_no(*rest)) for case, *rest in rows], only
        self._refit(name, None)

    def leave_out(self, collection: str | None) -> None:
        """Fit the confidences and the choices again without one collection, or with all."""
        for name in self.judgements:
            self._refit(name, collection)

    def _refit(self, name: str, without: str | None) -> None:
        """A confidence counts a small collection's examples several times, or it would be Wikipedia's alone."""
        examples, only = self.judgements[name]
        sizes = Counter(case.collection for case, _ in examples if case.collection != without)
        most = 1 if name.endswith("/found") else MOST_REPEATS
        repeats = {one: min(round((max(sizes.values()) / size) ** 0.5), most) for one, size in sizes.items()}
        self.fit(name, [one for case, one in examples for _ in range(repeats.get(case.collection, 0))], only=only)

    def fit_narrowing(self, cases: Sequence[Case]) -> None:
        self.models["sentence"] = Linear.blank([])
        runs, (plain,) = self.begin(cases), NO_READER
        for pipeline in runs.values():
            pipeline.pool.search(plain.passages)
        self.fit("sentence", [self._sentences(case, one, one.pool.sentences) for case, one in runs.items()])
        for pipeline in runs.values():
            sentences = pipeline.pool.sentences
            pipeline.examine(plain.parsed.spend(sentences, pipeline.sentence_probabilities(sentences, "sentence")))
        self.fit("filter", [self.among_candidates(case, one, one.candidates) for case, one in runs.items()])
        for pipeline in runs.values():
            pipeline.gather(replace(plain, reranked=Budget(0.99, 5, 10)))
        self.fit("choice", [self._sentences(case, one, one.reranked) for case, one in runs.items()])

    def fit_chunks(self, cases: Sequence[Case]) -> None:
        examples = []
        for case, pipeline in self.begin(cases).items():
            chunks = reranked_chunks(case.query, case.scope, pipeline.pool.passages, case.sources)
            right = list(map(case.is_answered_by, chunks))
            examples.append(RankingExample(pipeline.kind, [chunk.features for chunk in chunks], right))
        self.fit("chunk", examples)

    def fit_plan(self, plan: Sequence[Round], cases: Sequence[Case]) -> Runs:
        runs = self.begin(cases)
        for number, step in enumerate(plan):
            going = {case: pipeline for case, pipeline in runs.items() if pipeline.needs(step)}
            for pipeline in going.values():
                pipeline.gather(step)
            self._fit_answers(step.depth, plan[number - 1].depth if number else "none", going)
            if any(one.opened for one in plan[: number + 1]):
                self._fit_passages(step.depth, going)
            else:
                self._fit_found(step.depth, going)
        return dict(runs)

    def fit_yes_no(self, cases: Sequence[Case]) -> Runs:
        searched = {case: pipeline.pool.passages for case, pipeline in self.begin(cases).items()}
        runs = {case: YesOrNo(case.query, self.ranker, case.sources, case.scope, searched[case]) for case in cases}
        judged = [(case, one, one.features) for case, one in runs.items() if one.chunks]
        rights = [
            (case, one.kind, row, case.accepts(one.word))
            for case, one, row in judged
            if case.gold.answers or case.is_short
        ]
        self.fit_judgement("yes-no/right", rights, JUDGE_FEATURES)
        found = [(case, one.kind, row, case.is_answered_by(one.chunks[0])) for case, one, row in judged]
        self.fit_judgement("yes-no/found", found)
        self.thresholds["yes-no"] = 1 - LIKELY_PASSAGE  # The judge has already failed to find a yes or no in it.
        return dict(runs)

    def _fit_answers(self, depth: str, before: str, runs: dict[Case, Pipeline]) -> None:
        short = {case: pipeline for case, pipeline in runs.items() if case.is_short}
        there = [(case, one) for case, one in short.items() if case.answer_is == "there"]
        self.fit(
            f"{depth}/rank",
            [self.among_candidates(case, one, one.finalists()) for case, one in there],
            f"{before}/rank",
        )
        self.models[f"{depth}/right"] = self.models[f"{depth}/rank"]  # Until fitted.
        rows = []
        for case, pipeline in short.items():
            pipeline.rank(depth)
            rows += [
                (case, pipeline.kind, one.features, case.accepts(one.merged.best.text)) for one in pipeline.ranked[:3]
            ]
        self.fit_judgement(f"{depth}/right", rows, F.STAGE_OF if before == "none" else LATE_FEATURES)
        for pipeline in runs.values():
            pipeline.rank(depth)

    def _fit_found(self, depth: str, runs: dict[Case, Pipeline]) -> None:
        """For a round that has no chunks. Its threshold gives as many right answers as it declines absent ones."""
        rows = [
            (case, pipeline.kind, first.features, case.answer_is == "there")
            for case, pipeline in runs.items()
            for first in pipeline.ranked[:1]
            if case.answer_is != "there" or case.holds_answer(first.merged.best.sentence)
        ]
        self.fit_judgement(f"{depth}/found", rows, FOUND_FEATURES)
        odds = np.array([self.models[f"{depth}/found"].scores([row], kind).item() for _, kind, row, _ in rows])
        chances, there = 1 / (1 + np.exp(-odds)), np.array([is_there for *_, is_there in rows])
        balance = {
            at: min((chances[there] >= at).mean(), (chances[~there] < at).mean()) for at in np.arange(5, 95) / 100
        }
        self.thresholds[depth] = float(max(balance, key=balance.get))

    def _fit_passages(self, depth: str, runs: dict[Case, Pipeline]) -> None:
        options = {case: found for case, pipeline in runs.items() if (found := chunk_options(pipeline))}
        choices = [
            RankingExample(
                runs[case].kind, [row for *_, row in found], [case.is_answered_by(chunk) for chunk, *_ in found]
            )
            for case, found in options.items()
        ]
        self.fit(f"{depth}/passage", choices)
        founds, shown = [], []
        for case, found in options.items():
            if (pipeline := runs[case]).ranked[0].confidence < SURE:
                chunk, best = leading(pipeline, found)
                row = passage_features(case.query, chunk, best)
                is_right = case.is_right(assemble(pipeline, Outcome("passage", [best])))
                founds.append((case, pipeline.kind, row, is_right or case.is_answered_by(chunk)))
                if best.confidence < SHORT_ENOUGH or case.query.analysis.form != "fact":
                    shown.append((case, pipeline.kind, row, is_right))
        self.fit_judgement(f"{depth}/found", founds)
        self.fit_judgement(f"{depth}/shown", shown)
        self.thresholds[depth] = LIKELY_PASSAGE

    @staticmethod
    def _sentences(case: Case, pipeline: Pipeline, sentences: Sequence[Sentence]) -> RankingExample:
        return RankingExample(
            pipeline.kind, [one.features for one in sentences], list(map(case.holds_answer, sentences))
        )

    @staticmethod
    def among_candidates(case: Case, pipeline: Pipeline, candidates: Sequence) -> RankingExample:
        return RankingExample(
            pipeline.kind, [one.all_features for one in candidates], [case.accepts(one.text) for one in candidates]
        )


def answers_of(run: Pipeline | YesOrNo) -> Answers:
    if isinstance(run, YesOrNo):
        return run.answers()
    run.rank(run.depth)
    return assemble(run, decide(run))


def report(runs: Runs, collection: str) -> dict[str, float]:
    found = {case: answers_of(run) for case, run in runs.items() if case.collection == collection}
    there = np.array([case.answer_is == "there" for case in found])
    if not there.any():
        return {}
    given = np.array([one.answered for one in found.values()])
    right = np.array([case.is_right(one) for case, one in found.items()])
    confidence = np.array([one.answers[0].confidence if one.answers else 0 for one in found.values()])
    figures = {
        "questions": len(found),
        "first": right[there].mean(),
        "right": (right & given)[there].mean(),
        "trust": right[given].mean(),
        "declined": 1 - given[~there].mean() if not there.all() else np.nan,
        "calibration error": calibration_error(confidence[given], right[given]),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def main() -> None:
    parser = work_parser(__doc__)
    parser.add_argument("--questions", type=int, default=2500, help="how many of wiki-tune to use")
    parser.add_argument("--leave-out", action="store_true", help="also report on each collection, left out of the fit")
    arguments = parser.parse_args()
    gc.disable()  # Millions of features are alive at once, and none is garbage.
    trainer, cases = Trainer(), all_cases(arguments)
    plans, collections = trainer.train(cases), sorted({case.collection for case in cases})
    WEIGHTS.write_bytes(pack(trainer.ranker.arrays()))
    for plan, runs in plans.items():
        for collection in collections:
            print(plan, collection, json.dumps(report(runs, collection)), flush=True)
    for collection in collections if arguments.leave_out else ():
        trainer.leave_out(collection)
        print("left out", collection, json.dumps(report(plans["all models"], collection)), flush=True)


if __name__ == "__main__":
    main()
