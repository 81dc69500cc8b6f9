"""The models in use, and retraining them on the labels."""

from __future__ import annotations

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from askwell.labels.labels import Labels
from askwell.labels.model import now
from askwell.labels.versions import Version, Versions
from askwell.progress import Progress, silent
from askwell.store.arrays import Arrays

if TYPE_CHECKING:
    from askwell.answers.ranking import Ranker
    from askwell.questions.analyzer import Analyzer


class Models:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.versions = Versions(labels.store)
        self._training = threading.Lock()
        self._analyzer = lru_cache(2)(self._load_analyzer)
        self._ranker = lru_cache(2)(self._load_ranker)

    def analyzer(self) -> Analyzer:
        return self._analyzer(self.versions.in_use)

    def ranker(self) -> Ranker:
        return self._ranker(self.versions.in_use)

    def train(self, progress: Progress = silent) -> Version:
        with self._training:
            revision, labelled, verdicts = (
                self.labels.journal.revision,
                self.labels.labelled(),
                self.labels.all_verdicts(),
            )
            progress("Training", 0, 0)
            weights = _prefixed("analyzer", self._analyzer(0).adapted(labelled).adapter_arrays())
            if verdicts:
                types = {
                    question: kind for question in verdicts if (kind := self.labels.correction(question).answer_type)
                }
                weights |= _prefixed("ranker", self._ranker(0).adapted(verdicts, types, {}).adapter_arrays())
            return self.versions.add(Version(0, now(), revision, len(labelled), len(verdicts)), weights, use=True)

    def _load_analyzer(self, id: int) -> Analyzer:
        from askwell.questions.analyzer import Analyzer

        arrays = _part("analyzer", self.versions.weights(id))
        return Analyzer.shipped().with_adapter(arrays) if arrays else Analyzer.shipped()

    def _load_ranker(self, id: int) -> Ranker:
        from askwell.answers.ranking import Ranker

        arrays = _part("ranker", self.versions.weights(id))
        return Ranker.shipped().with_adapter(arrays) if arrays else Ranker.shipped()


def _prefixed(part: str, arrays: Arrays) -> dict:
    return {f"{part}/{name}": array for name, array in arrays.items()}


def _part(part: str, arrays: Arrays) -> dict:
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{part}/")}
