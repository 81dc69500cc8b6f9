"""Which questions to label next, and why."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from askwell.errors import AskwellError
from askwell.labels.active import sampling
from askwell.labels.active.label_errors import suspects
from askwell.labels.exchange.importing import CHECK_EVERY
from askwell.labels.model import NOTHING, Label, State, over, suggestion
from askwell.labels.storage.rows import STANDING
from askwell.labels.training.models import Models
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis, Correction
from askwell.questions.featurized_pool import Predictions, QuestionPool
from askwell.questions.syntax.parsing import tokenize
from askwell.spans import Span

MODES = {
    "learn": "What teaches most",
    "order": "In the order added",
    "review": "Probably wrong",
    "unfinished": "Skipped or partly labelled",
    "constants": "Ground constants",
    "answers": "Answers to judge",
    "test": "The frozen test set",
}
MOST_CANDIDATES = 4000
"""The picks come from a random sample of the pool. It starts small, so that the first comes at once, and grows."""
GROWTH = 100
RESTACK = 0.02
"""The share of the sample that must be new before it is worth stacking again."""
SURE = 0.95

_DEALT = "q.id IN (SELECT question FROM assignments)"
_OPEN = f"l.id IS NULL AND NOT {_DEALT}"
_PLAIN_MODES = {
    "order": (f"{_OPEN} AND q.share != 'test' ORDER BY q.id", "Next in the order added."),
    "unfinished": (
        """l.state = 'skipped' OR (l.state = 'labelled' AND (l.answer_type IS NULL OR l.informer_start IS NULL))
           ORDER BY l.at""",
        "It was skipped, or lacks a type or a span.",
    ),
    "constants": (
        f"""(l.state = 'labelled' OR {_OPEN}) AND l.ground_constants IS NULL AND q.share = 'train'
            ORDER BY l.id IS NULL, q.lot""",
        "It has no ground constants yet.",
    ),
    "answers": (
        f"""(l.state = 'labelled' OR {_OPEN}) AND q.share != 'test' AND q.id NOT IN (SELECT question FROM verdicts)
            ORDER BY q.text NOT IN (SELECT question FROM asked), q.id""",
        "None of its answers has been judged.",
    ),
    "test": ("l.id IS NULL AND q.share = 'test' ORDER BY q.lot", "Part of the frozen test set: no suggestions."),
}


@dataclass(frozen=True)
class Task:
    question: str
    reason: str
    suggested: Analysis
    """The models' own reading. For a `blind` task it has the tokens and nothing else."""
    label: Label | None = None
    blind: bool = False


class Queue:
    def __init__(self, models: Models) -> None:
        self.models, self.labels, self.store = models, models.labels, models.store
        self._lock = threading.Lock()
        self._candidates: tuple[QuestionPool, np.ndarray] | None = None
        self.sample = 0
        """How many questions the last picks were chosen among. Set it higher to wait for better first picks."""
        self._suspects: dict[str, tuple[Label | None, str]] = {}

    def next(
        self, mode: str = "learn", count: int = 10, without: Collection[str] = (), progress: Progress = silent
    ) -> list[Task]:
        """The next questions in one of `MODES`, but for those already in hand."""
        if mode not in MODES:
            raise AskwellError(f"There is no queue {mode}. Choose from {', '.join(MODES)}.")
        with self._lock:
            picks = self._batch(count, without) if mode in ("learn", "order") else {}
            if not picks and mode == "learn":
                picks = self._most_informative(count, without, progress)
            elif mode == "review":
                picks = self._probably_wrong(count, without, progress)
            elif not picks:
                picks = dict.fromkeys(self._select(_PLAIN_MODES[mode][0], count, without), _PLAIN_MODES[mode][1])
        return [self.task(question, reason) for question, reason in picks.items()]

    def amend(
        self, question: str, said: Correction, state: State | None, comment: str | None, *, accept: bool, settle: bool
    ) -> Label | None:
        """Change only the parts of a label that are given. To `accept` is to take the others from the models."""
        label = self.labels.get(question) or Label()
        said = over(said, label.correction)
        if accept:
            task = self.task(question)
            if task.blind:
                raise AskwellError(
                    "That question is to be labelled without suggestions. Give its --type and --informer."
                )
            label = replace(label, suggested=suggestion(task.suggested))
            reading = task.suggested
            said = over(said, Correction(reading.informer, reading.answer_type or None, form=reading.form))
        if said == NOTHING and state in (None, "labelled") and not comment:
            raise AskwellError(
                "Say something about the question: --type, --form, --informer, --constants, --state or --comment."
            )
        state = state or (label.state if said == label.correction and label.at else "labelled")
        comment = label.comment if comment is None else comment
        self.labels.save(question, replace(label, correction=said, state=state, comment=comment), settles=settle)
        return self.labels.get(question)

    def task(self, question: str, reason: str = "") -> Task:
        """Any question, ready to label."""
        label, blind = self._standing(question) or (None, False)
        reading = unread(question) if blind else self.models.analyzer().analyze(question)
        return Task(question, reason, reading, label, blind)

    def still_holds(self, task: Task) -> bool:
        """Whether nobody has labelled, frozen, dealt or removed its question since."""
        return self._standing(task.question) == (task.label, task.blind)

    def _standing(self, question: str) -> tuple[Label | None, bool] | None:
        """The label to show, and whether to hide suggestions. An unsettled dealt question shows nobody else's."""
        person = self.labels.journal.person
        found = self.store.rows(
            """SELECT share = 'test', EXISTS (SELECT 1 FROM assignments WHERE question = q.id AND person = ?)
               AND NOT EXISTS (SELECT 1 FROM labels WHERE question = q.id AND settles)
               FROM questions q WHERE text = ?""",
            [person, question],
        )
        if not found:
            return None
        frozen, dealt = found[0]
        return self.labels.get(question, person if dealt else None), bool(frozen or dealt)

    def _select(self, condition: str, count: int, without: Collection[str]) -> list[str]:
        found = self.store.rows(f"SELECT q.text FROM {STANDING} WHERE {condition} LIMIT ?", [count + len(without)])
        return [text for (text,) in found if text not in without][:count]

    def _batch(self, count: int, without: Collection[str]) -> dict[str, str]:
        found = self.store.rows(
            """SELECT text FROM assignments a JOIN questions q ON q.id = a.question WHERE a.person = ?1
               AND NOT EXISTS (SELECT 1 FROM labels WHERE question = q.id AND person = ?1) ORDER BY a.id LIMIT ?2""",
            [self.labels.journal.person, count + len(without)],
        )
        return dict.fromkeys(
            [text for (text,) in found if text not in without][:count], "Part of your batch: no suggestions."
        )

    def _most_informative(self, count: int, without: Collection[str], progress: Progress) -> dict[str, str]:
        """Every tenth is one of the questions set aside at random, since the chosen ones are unusually hard."""
        chosen = list(self._chosen(count, without, progress).items())
        reason = "Picked at random, to measure the models fairly. It will not train them."
        checks = [
            (text, reason) for text in self._select(f"{_OPEN} AND q.share = 'check' ORDER BY q.lot", count, without)
        ]
        done = self.store.rows("SELECT count(*) FROM labels WHERE stands")[0][0]
        picks: list[tuple[str, str]] = []
        while len(picks) < count and (chosen or checks):
            # The question on the screen is not yet among those done.
            is_due = (done + bool(without) + len(picks) + 1) % CHECK_EVERY == 0
            picks.append(((checks or chosen) if is_due else (chosen or checks)).pop(0))
        return dict(picks)

    def _chosen(self, count: int, without: Collection[str], progress: Progress) -> dict[str, str]:
        analyzer = self.models.analyzer()
        self.sample = min(max(self.sample + GROWTH, count), MOST_CANDIDATES)
        texts = self._select(f"{_OPEN} AND q.share = 'train' ORDER BY q.lot", self.sample, without)
        if not texts:
            return {}
        held = [question.text for question in self._candidates[0].questions] if self._candidates else []
        if self._candidates is None or len(set(texts) - set(held)) > RESTACK * len(texts):
            pool = analyzer.pool(texts, progress)
            self._candidates, held = (pool, sampling.topics(pool)), texts
        pool, topics = self._candidates
        predictions, wanted = analyzer.predict(pool), set(texts)
        picks = sampling.pick(topics, predictions, np.array([text in wanted for text in held]), count)
        names = {code: type.name for code, type in self.labels.scheme.types().items()}
        return {
            held[pick.place]: _reason(pick, predictions, [names.get(code, code) for code in predictions.types])
            for pick in picks
        }

    def _probably_wrong(self, count: int, without: Collection[str], progress: Progress) -> dict[str, str]:
        """The search is slow, so its findings are kept until each has been dealt with."""
        self._suspects = {text: found for text, found in self._suspects.items() if self.labels.get(text) == found[0]}
        if not self._suspects and not without:
            self._suspects = {
                text: (self.labels.get(text), why) for text, why in suspects(self.models, progress).items()
            }
        return dict([(text, why) for text, (_, why) in self._suspects.items() if text not in without][:count])


def unread(question: str) -> Analysis:
    """The tokens of a question, and no reading of it."""
    return Analysis(question, tokenize(question), Span(0, 0), "", (), ())


def _reason(pick: sampling.Pick, predictions: Predictions, names: Sequence[str]) -> str:
    chances = predictions.type_probabilities[pick.place]
    order, span_chance = np.argsort(-chances)[:2], predictions.informer_probabilities[pick.place]
    doubts = []
    if len(order) < 2 or chances[order[0]] < 0.25:
        doubts.append("no type stands out")
    elif chances[order[0]] - chances[order[1]] < 0.6:
        doubts.append("it could be " + " or ".join(f"{names[place]} ({chances[place]:.0%})" for place in order))
    if span_chance < 0.75:
        doubts.append(f"the span is unsure ({span_chance:.0%})")
    if not doubts:
        chance, part = min((chances[order[0]], f"of {names[order[0]]}"), (span_chance, "of the span"))
        doubts = [f"it is among the least certain left ({chance:.0%} sure {part})"] * bool(chance < SURE)
    doubt = " and ".join(doubts) or "it adds variety, though the models are sure of it"
    alike = f" {pick.alike:,} more {'is' if pick.alike == 1 else 'are'} like it." * bool(pick.alike)
    return f"Picked because {doubt}.{alike}"
