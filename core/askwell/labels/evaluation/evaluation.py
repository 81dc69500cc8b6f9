"""Measuring the models, and the published methods, on the user's own labels."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from askwell.errors import AskwellError
from askwell.labels.evaluation import measures
from askwell.labels.evaluation.measures import MEASURES, Estimate
from askwell.labels.exchange import format_detection
from askwell.labels.model import NOTHING
from askwell.labels.storage.rows import STANDING
from askwell.labels.training.models import Models
from askwell.labels.training.retraining import MOST_LABELS
from askwell.progress import Progress, silent
from askwell.questions import feature_sets
from askwell.questions.analysis import Correction
from askwell.safe_csv import write_csv
from askwell.store.output import output

IN_USE = "In use"
ALL = "all"
_WH_WORD = re.compile(r"\b(what|which|whose|whom?|when|where|why|how)\b", re.IGNORECASE)
GROUPINGS: dict[str, Callable[[str, Correction], str]] = {
    "type": lambda question, said: said.answer_type or "no type",
    "wh-word": lambda question, said: found[0].lower() if (found := _WH_WORD.search(question)) else "no wh-word",
}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Score:
    method: str
    group: str
    questions: int
    measures: dict[str, Estimate]


@dataclass(frozen=True)
class ScoreTable:
    tested_on: str
    scores: tuple[Score, ...]
    seen: int = 0
    """Test questions that the models in use were trained on. The other methods never are."""
    problems: tuple[str, ...] = ()

    def __str__(self) -> str:
        seen = f" The models in use were taught {self.seen:,} of these questions, so their scores are too high."
        return f"Scored on {self.tested_on}, with 95% bootstrap intervals." + seen * bool(self.seen)

    def write_csv(self, path: Path) -> None:
        header = ["method", "group", "questions", *(name + end for name in MEASURES for end in ("", "_low", "_high"))]
        rows = (
            [score.method, score.group, score.questions]
            + [
                x
                for name in MEASURES
                for x in (astuple(score.measures[name]) if name in score.measures else [None] * 3)
            ]
            for score in self.scores
        )
        write_csv(path, header, rows)

    def latex(self) -> str:
        def cell(estimate: Estimate | None) -> str:
            return (
                rf"{estimate.value:.3f} {{\scriptsize [{estimate.low:.3f}, {estimate.high:.3f}]}}" if estimate else "--"
            )

        rows = [
            [score.method.translate(_LATEX), score.group.translate(_LATEX), str(score.questions)]
            + [cell(score.measures.get(name)) for name in MEASURES]
            for score in self.scores
        ]
        heading, *body = (
            " & ".join(row) + r" \\" for row in [["Method", "Questions", "$n$", *MEASURES.values()], *rows]
        )
        begin = rf"\begin{{tabular}}{{llr{'c' * len(MEASURES)}}}"
        return "\n".join([begin, r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


class Evaluation:
    def __init__(self, models: Models) -> None:
        self.models, self.labels = models, models.labels

    def freeze(self, size: int, seed: int = 0) -> None:
        """Move random questions to the test set, whose labels never train or choose a model.

        A question whose label was made with a suggestion in sight cannot join it.
        """
        free = self.labels.store.rows(
            f"SELECT q.id FROM {STANDING} WHERE q.share = 'train' AND l.suggested IS NULL ORDER BY q.id"
        )
        if not 0 < size <= len(free):
            raise AskwellError(f"Cannot freeze {size:,} questions: only {len(free):,} have had no suggestion shown.")
        with self.labels.journal.step(f"Freeze {size:,} test questions") as connection:
            connection.executemany(
                "UPDATE questions SET share = 'test' WHERE id = ?", random.Random(seed).sample(free, size)
            )

    def run(
        self, path: Path | None = None, *, compare: bool = False, by: Sequence[str] = (), progress: Progress = silent
    ) -> ScoreTable:
        """Score the models in use on a labelled file, or else on the frozen test set, or else on the set-aside labels.

        To `compare` is to train each published method on the project's labels alone and score it too.
        """
        tested_on, test, problems = self._test(path)
        tested, training = {question for question, _ in test}, self.labels.labelled()
        in_use = self.models.versions.get(self.models.versions.in_use)
        if not path and in_use.id and in_use.frozen < self.frozen()[1]:
            self.models.train(progress)  # It may have learned from questions that are frozen now.
        readings = {IN_USE: self.models.predict([question for question, _ in test], progress)}
        unseen = [pair for pair in training if pair[0] not in tested]
        if compare:
            if not unseen:
                raise AskwellError("The methods have nothing to train on. Label or import questions besides the test.")
            readings |= feature_sets.compare(unseen[-MOST_LABELS:], test, progress=progress)
        groups: dict[str, list[int]] = {ALL: list(range(len(test)))}
        for grouping in by:
            members = defaultdict(list)
            for place, pair in enumerate(test):
                members[GROUPINGS[grouping](*pair)].append(place)
            groups |= sorted(members.items())
        scores = []
        for done, (group, places) in enumerate(groups.items()):
            progress("Scoring", done, len(groups))
            for method, read in readings.items():
                # Within a group, macro-F1 would mostly count the types of the few errors.
                found = measures.score([test[at] for at in places], [read[at] for at in places], macro_f1=group == ALL)
                scores.append(Score(method, group, len(places), found))
        return ScoreTable(tested_on, tuple(scores), len(training) - len(unseen) if in_use.id else 0, problems)

    def save(self, results: ScoreTable, path: Path) -> None:
        """As LaTeX if the name ends in `.tex`, and otherwise as CSV."""
        with output(self.models.store, path) as scratch:
            if path.suffix.lower() == ".tex":
                scratch.write_text(results.latex(), "utf-8")
            else:
                results.write_csv(scratch)

    def frozen(self) -> tuple[int, int]:
        """How many test questions have a label, and how many there are."""
        return self.labels.store.rows(f"SELECT count(l.id), count(*) FROM {STANDING} WHERE q.share = 'test'")[0]

    def _test(self, path: Path | None) -> tuple[str, list[tuple[str, Correction]], tuple[str, ...]]:
        if path:
            contents, spelled = format_detection.read(path), self.labels.scheme.speller()
            test = [(record.question, spelled(record.said)) for record in contents.records if record.said != NOTHING]
            if not test:
                raise AskwellError(f"{path} has questions, but none with a type or a span to score against.")
            return path.name, test, tuple(contents.problems)
        if test := self.labels.labelled("test"):
            return "the frozen test set", test, ()
        if test := self.labels.labelled("check"):
            return "the set-aside labels", test, ()
        raise AskwellError("There is nothing to test on. Name a labelled file, or freeze a test set and label it.")
