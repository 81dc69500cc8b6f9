"""Adapting an analyzer to the labels, reusing as much of the last training as possible."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from askwell.labels.labels import Labels
from askwell.labels.storage.rows import CORRECTION, STANDING
from askwell.labels.training.type_descriptions import pseudo_labels
from askwell.labels.training.versions import Versions
from askwell.progress import Progress, silent
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer

MOST_LABELS = 20_000
"""Of more labels than this, the newest train: each takes some 30 KB of memory while it does."""
MOST_ADDED = 0.05
"""The share of new labels that may be learned on top of a stored version, without going over the old ones."""


@dataclass(frozen=True)
class TrainingSet:
    """Stands for the oldest so many training labels, and all else that decides what an analyzer learns from them."""

    labels: int
    digest: int


class Retrainer:
    def __init__(self, labels: Labels, versions: Versions) -> None:
        self.labels, self.store, self.versions = labels, labels.store, versions
        self._latest: tuple[int, Analyzer] | None = None
        """The analyzer trained last, with its base. It keeps its examples, so the next training is quick."""
        self._on_top_of = lru_cache(1)(self._load)

    def training_set(self, most: int = -1) -> TrainingSet:
        count, said = self.store.rows(
            f"""SELECT count(*), group_concat(said) FROM (SELECT json_array(q.id, {CORRECTION}) AS said FROM {STANDING}
                WHERE q.share = 'train' AND l.state = 'labelled' ORDER BY l.id LIMIT ?)""",
            [most],
        )[0]
        rest = [repr(self.labels.scheme.types()), self.versions.base, Analyzer.shipped().weights.stamp]
        return TrainingSet(count, zlib.crc32(f"{said}{json.dumps(rest)}".encode()))

    def trained_on(self, labelled: Sequence[tuple[str, Correction]], progress: Progress = silent) -> Analyzer:
        """An analyzer for the project's types that has learned these labels and no others."""
        types = self.labels.scheme.types().values()
        made_up = [pair for pair in pseudo_labels(types) if not self._is_held_out(pair[0])]
        start = self._remembered() or self._on_top_of(self.versions.base)
        return self._adapted(start, [*made_up, *labelled[-MOST_LABELS:]], progress)

    def train_fully(self, progress: Progress = silent) -> Analyzer:
        """Train on all the training labels, and keep the analyzer to start from next time."""
        base = self.versions.base
        analyzer = self.trained_on(self.labels.labelled(), progress)
        self._latest = base, analyzer
        return analyzer

    def warm_up(self, progress: Progress = silent) -> None:
        if self._latest is None and self.training_set(1).labels:
            self.train_fully(progress)

    def note_full_training(self, version: int, training_set: TrainingSet) -> None:
        """Record what a version was trained on, for `train_incrementally` after a restart."""
        with self.store.transaction():  # It can be worked out again, so it need not wait for the disk.
            self.store.set_setting("studied", [version, training_set.labels, training_set.digest])

    def train_incrementally(self, now: TrainingSet, progress: Progress = silent) -> Analyzer | None:
        """After a restart, the last fully trained version plus the labels added since; None if more has changed.

        Reading 5,000 questions again takes a minute, which the next correction should not wait for.
        """
        version, count, digest = self.store.setting("studied", [0, 0, 0])
        if self._remembered() or not 0 <= now.labels - count < MOST_ADDED * count:
            return None
        if self.training_set(count).digest != digest or version not in {kept.id for kept in self.versions.all()}:
            return None
        return self._adapted(self._on_top_of(version), self.labels.labelled()[count:], progress)

    def _remembered(self) -> Analyzer | None:
        return self._latest[1] if self._latest and self._latest[0] == self.versions.base else None

    def _adapted(self, start: Analyzer, labelled: Sequence[tuple[str, Correction]], progress: Progress) -> Analyzer:
        types = {code: type.inherits for code, type in self.labels.scheme.types().items()}
        return start.adapted(labelled, types, progress)

    def _load(self, version: int) -> Analyzer:
        arrays = self.versions.weights(version).analyzer
        return Analyzer.shipped().on_top_of(arrays) if arrays else Analyzer.shipped()

    def _is_held_out(self, question: str) -> bool:
        return bool(self.store.rows("SELECT 1 FROM questions WHERE text = ? AND share != 'train'", [question]))
