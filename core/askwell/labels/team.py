"""Labelling together: dealing out batches, measuring agreement and settling differences."""

import os
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations, count
from pathlib import Path
from statistics import fmean

from askwell.errors import AskwellError
from askwell.labels.evaluation.measures import figure, span_f1
from askwell.labels.exchange import format_writers
from askwell.labels.exchange.record import Record
from askwell.labels.labels import Labels
from askwell.labels.model import Label
from askwell.labels.storage.rows import LABEL, STANDING, read_label
from askwell.questions.analysis import Correction


@dataclass(frozen=True)
class Pair:
    """A measure is None where the two have nothing in common to compute it from."""

    first: str
    second: str
    questions: int
    same_type: float | None
    kappa: float | None
    span_f1: float | None


@dataclass(frozen=True)
class Agreement:
    pairs: tuple[Pair, ...]
    alpha: float | None
    """Krippendorff's, of the types, over everyone."""
    prompted: int
    """Labels left out because they were made with a suggestion in sight."""

    def __str__(self) -> str:
        if self.pairs:
            summary = f"Krippendorff's alpha of the types, over everyone: {figure(self.alpha)}."
        else:
            summary = "No two people have labelled the same question without a suggestion."
        return summary + f" Labels left out for having had a suggestion: {self.prompted:,}." * bool(self.prompted)


@dataclass(frozen=True)
class Difference:
    question: str
    labels: tuple[Label, ...]


class Team:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.store = labels.store

    def deal(self, people: Sequence[str], size: int, overlap: float, folder: Path, seed: int = 0) -> dict[str, Path]:
        """Give each person `size` unlabelled questions, the share `overlap` of them common to all, to label unprompted.

        Returns the file written for each. The user's own batch also goes to the front of their queue.
        """
        people = list(dict.fromkeys(filter(None, map(str.strip, people))))
        files = {person: folder / re.sub(r"[^\w.@-]+", "-", f"batch-{person}.jsonl") for person in people}
        if not people or size < 1 or not 0 <= overlap <= 1:
            raise AskwellError("Dealing needs at least one person, a size above 0 and an overlap from 0 to 1.")
        if len({str(file).casefold() for file in files.values()}) < len(people):
            raise AskwellError("Two of those names would share a file. Make them differ in a letter or a digit.")
        taken: set[Path] = set()
        files = {person: _unused(file, taken) for person, file in files.items()}
        common = round(size * overlap)
        needed = common + (size - common) * len(people)
        free = self.store.rows(
            f"""SELECT q.id, q.text FROM {STANDING}
                WHERE l.id IS NULL AND q.id NOT IN (SELECT question FROM assignments) ORDER BY q.id"""
        )
        if len(free) < needed:
            raise AskwellError(f"That takes {needed:,} unlabelled questions, and only {len(free):,} are not yet dealt.")
        chance = random.Random(seed)
        drawn = chance.sample(free, needed)
        # Shuffled, so that nobody can tell which questions will be compared.
        batches = {
            person: chance.sample(drawn[:common] + drawn[common + turn :: len(people)], size)
            for turn, person in enumerate(people)
        }
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AskwellError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        with self.labels.journal.step(f"Deal {needed:,} questions") as connection:
            for person, batch in batches.items():
                connection.executemany("INSERT INTO assignments VALUES (NULL, ?, ?)", [(id, person) for id, _ in batch])
            records = {files[p]: [Record(text, use="blind") for _, text in batch] for p, batch in batches.items()}
            format_writers.write(self.store, records, "jsonl", {})
        return files

    def batches(self) -> dict[str, tuple[int, int]]:
        """For each person: how many of their questions have their label, and how many they were dealt."""
        found = self.store.rows(
            """SELECT a.person, count(l.id), count(*) FROM assignments a
               LEFT JOIN labels l ON l.question = a.question AND l.person = a.person AND NOT l.settles GROUP BY 1"""
        )
        return {person: (done, dealt) for person, done, dealt in found}

    def agreement(self) -> Agreement:
        """Over the labels made without a suggestion: two people who accept the same one prove nothing."""
        from nltk.metrics.agreement import AnnotationTask

        shared = [(q, label) for q, labels in self._shared().items() for label in labels if label.state == "labelled"]
        said: dict[str, dict[str, Correction]] = defaultdict(dict)
        for question, label in shared:
            if label.suggested is None:
                said[label.person][question] = label.correction
        typed = [(p, q, one.answer_type) for p in said for q, one in said[p].items() if one.answer_type]
        pairs = []
        for first, second in combinations(sorted(said), 2):
            both = {q: (said[first][q], said[second][q]) for q in said[first].keys() & said[second].keys()}
            types = {q: (a.answer_type, b.answer_type) for q, (a, b) in both.items() if a.answer_type and b.answer_type}
            spans = [span_f1(q, a.informer, b.informer) for q, (a, b) in both.items() if a.informer and b.informer]
            if both:
                same = _mean([a == b for a, b in types.values()])
                pairs.append(Pair(first, second, len(both), same, _kappa(list(types.values())), _mean(spans)))
        alpha = AnnotationTask(typed).alpha() if any(pair.kappa is not None for pair in pairs) else None
        return Agreement(tuple(pairs), alpha, sum(label.suggested is not None for _, label in shared))

    def differences(self) -> list[Difference]:
        """The questions on which people contradict each other, and which nobody has settled."""
        settled = {text for (text,) in self.store.rows(f"SELECT q.text FROM {STANDING} WHERE l.settles")}
        return [
            Difference(question, tuple(labels))
            for question, labels in self._shared().items()
            if question not in settled and _differ(labels)
        ]

    def settle(self, question: str, person: str) -> None:
        """Let one person's label stand. To settle on something new, use `Labels.save` with `settles`."""
        label = self.labels.get(question, person)
        if label is None:
            raise AskwellError(f"{person} has not labelled that question.")
        self.labels.save(question, label, settles=True)

    def _shared(self) -> dict[str, list[Label]]:
        """Each person's own label, for the questions that have several."""
        opinion = "NOT settles AND state != 'skipped'"
        shared: dict[str, list[Label]] = defaultdict(list)
        for question, *columns in self.store.rows(
            f"""SELECT q.text, {LABEL} FROM labels l JOIN questions q ON q.id = l.question WHERE {opinion}
                AND q.id IN (SELECT question FROM labels WHERE {opinion} GROUP BY 1 HAVING count(*) > 1)
                ORDER BY q.id, l.person"""
        ):
            shared[question] += filter(None, [read_label(columns)])
        return shared


def _unused(file: Path, taken: set[Path]) -> Path:
    """An earlier batch may hold its labeller's work, so the next gets a number."""
    names = chain([file], (file.with_stem(f"{file.stem}-{number}") for number in count(2)))
    taken.add(free := next(path for path in names if path not in taken and not os.path.lexists(path)))
    return free


def _differ(labels: Sequence[Label]) -> bool:
    parts = [
        (one.state, said.answer_type, said.form, said.informer, said.ground_constants)
        for one in labels
        for said in [one.correction]
    ]
    return any(len(set(said) - {None}) > 1 for said in zip(*parts, strict=True))


def _kappa(types: Sequence[tuple[str, str]]) -> float | None:
    from sklearn.metrics import cohen_kappa_score

    # With a single type in use, chance explains all agreement and kappa is 0 / 0.
    return float(cohen_kappa_score(*zip(*types, strict=True))) if len({t for pair in types for t in pair}) > 1 else None


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
