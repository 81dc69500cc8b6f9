"""The models in use, and retraining them on the labels."""

from __future__ import annotations

import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from askwell.labels.evaluation import measures
from askwell.labels.evaluation.held_out import HeldOutScores
from askwell.labels.labels import Labels
from askwell.labels.scheme import SHIPPED
from askwell.labels.training.retraining import MOST_LABELS, Retrainer, TrainingSet
from askwell.labels.training.versions import Version, Versions
from askwell.labels.training.weights import VersionWeights
from askwell.learning.npz import Arrays
from askwell.progress import Progress, silent
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.store.journal import now

if TYPE_CHECKING:
    from askwell.answers.ranking.ranker import Ranker

READ_AT_ONCE = 2000
ENOUGH_TO_TELL = 50
"""With fewer set-aside labels, no version is held back."""


@dataclass(frozen=True)
class Point:
    """A version's accuracy on the labels that are set aside now."""

    version: int
    labels: int
    type_accuracy: float | None
    span_accuracy: float | None


class Models:
    def __init__(self, labels: Labels) -> None:
        self.labels, self.store = labels, labels.store
        self.versions = Versions(labels.store)
        self._training = threading.Lock()
        self._trained: dict[int, Analyzer] = {}
        self._stored_analyzer = lru_cache(3)(self._load_analyzer)
        self._stored_ranker = lru_cache(1)(self._load_ranker)
        self._retrainer = Retrainer(labels, self.versions)
        self._held_out = HeldOutScores(self.analyzer)

    def analyzer(self, version: int | None = None) -> Analyzer:
        id = self.versions.in_use if version is None else version
        return self._trained.get(id) or self._stored_analyzer(id)

    def ranker(self) -> Ranker:
        return self._stored_ranker(self.versions.in_use)

    def predict(self, questions: Sequence[str], progress: Progress = silent) -> list[Correction]:
        """The span and type that the models in use give each question, whatever label it has."""
        analyzer, readings = self.analyzer(), []
        for first in range(0, len(questions), READ_AT_ONCE):
            pool = analyzer.pool(
                questions[first : first + READ_AT_ONCE],
                lambda activity, done, _, first=first: progress(activity, first + done, len(questions)),  # type: ignore[misc]
            )
            readings += analyzer.predict(pool).readings()
        return readings

    def disagreements(self, progress: Progress = silent) -> list[str]:
        """The questions whose saved type or span the models in use would not give. The test set stays unseen."""
        labelled = self.labels.labelled("train") + self.labels.labelled("check")
        readings = self.predict([question for question, _ in labelled], progress)
        return [
            question for (question, said), read in zip(labelled, readings, strict=True) if measures.differs(said, read)
        ]

    def train(self, progress: Progress = silent) -> Version:
        """Learn from the labels as they are now. If no training data has changed, give the version in use."""
        with self._training:
            training_set = self._retrainer.training_set()
            digest = self._digest(training_set)
            if digest == self.store.setting("trained_on", ""):
                return self.versions.get(self.versions.in_use)
            if digest:
                version = self._new_version(training_set, progress)
            else:
                version = self.versions.get(self.versions.base)
                self.versions.use(version.id)
            with self.store.transaction():  # It can be worked out again, so it need not wait for the disk.
                self.store.set_setting("trained_on", digest)
            return version

    def warm_up(self, progress: Progress = silent) -> None:
        """Go over the saved labels again after a restart, so that a change to any of them is learned at once."""
        self._held_out.hits(self.versions.in_use, self.labels.labelled("check"))
        self._retrainer.warm_up(progress)

    def trained_on(self, labelled: Sequence[tuple[str, Correction]], progress: Progress = silent) -> Analyzer:
        """An analyzer that has learned these labels and no others. It is not put in use."""
        return self._retrainer.trained_on(labelled, progress)

    def curve(self, progress: Progress = silent) -> list[Point]:
        """Every kept version, scored on the same set-aside labels; empty while there are none."""
        checks, versions = self.labels.labelled("check"), self.versions.all()
        points = []
        for done, version in enumerate(versions if checks else []):
            progress("Scoring versions", done, len(versions))
            points.append(Point(version.id, version.labels, *self._held_out.hits(version.id, checks).accuracies))
        return points

    def _new_version(self, training_set: TrainingSet, progress: Progress) -> Version:
        incremental = self._retrainer.train_incrementally(training_set, progress)
        analyzer = incremental or self._retrainer.train_fully(progress)
        verdicts, ranker_arrays = self._train_ranker(analyzer)
        frozen = self.store.rows("SELECT count(*) FROM questions WHERE share = 'test'")[0][0]
        labels = min(training_set.labels, MOST_LABELS)
        version = Version(at=now(), labels=labels, verdicts=verdicts, frozen=frozen, base=self.versions.base)
        version, use = self._checked(version, analyzer)
        version = self.versions.add(version, VersionWeights(analyzer.adapter_arrays(), ranker_arrays), use=use)
        if not incremental:
            self._retrainer.note_full_training(version.id, training_set)
        if use:
            self._trained = {version.id: analyzer}
        self._held_out.register(analyzer, version.id, {kept.id for kept in self.versions.all()})
        return version

    def _digest(self, training_set: TrainingSet) -> str:
        """Of all the training data; empty if there is none."""
        judged = self.store.rows(
            """SELECT group_concat(json_array(question, v.text, is_right, at)) FROM verdicts v
               JOIN questions q ON q.id = question WHERE q.share != 'test'"""
        )[0][0]
        if not training_set.labels and not judged and self.labels.scheme.types() == SHIPPED:
            return ""
        return f"{zlib.crc32(str(judged).encode(), training_set.digest):08x}"

    def _train_ranker(self, analyzer: Analyzer) -> tuple[int, Arrays]:
        verdicts = self.labels.all_verdicts()
        own = [type for code, type in self.labels.scheme.types().items() if type.senses and type != SHIPPED.get(code)]
        inherited = self.versions.weights(self.versions.base).ranker
        if not verdicts and (inherited or not own):
            return 0, inherited
        readings = analyzer.predict(analyzer.pool(list(verdicts))).readings() if verdicts else []
        types = {
            question: code
            for question, reading in zip(verdicts, readings, strict=True)
            if (code := self.labels.correction(question).answer_type or reading.answer_type)
        }
        start = self._load_ranker(self.versions.base)
        ranker = start.adapted(verdicts, types, {type.code: type.senses for type in own})
        return sum(map(len, verdicts.values())), ranker.adapter_arrays()

    def _checked(self, version: Version, analyzer: Analyzer) -> tuple[Version, bool]:
        """The version with its scores on the set-aside labels, and whether they allow its use."""
        checks = self.labels.labelled("check")
        hits = self._held_out.hits(analyzer, checks)
        types, spans = hits.accuracies
        version = replace(version, checked=len(checks), type_accuracy=types, span_accuracy=spans)
        in_use, kept = self.versions.get(self.versions.in_use), self.versions.all()
        # One that predicts types since removed, or that learned from what is now the test set, has to go anyway.
        removed = self.analyzer().types.keys() - analyzer.types.keys()
        has_to_go = removed or (in_use.id and in_use.frozen != version.frozen)
        if len(checks) < ENOUGH_TO_TELL or has_to_go:
            return version, True
        present = self._held_out.hits(in_use.id, checks)
        # Many small steps down would each pass against the last, so the best so far is a rival too.
        best = max(kept, key=lambda one: (one.checked >= ENOUGH_TO_TELL, one.type_accuracy or 0))
        for rival in dict.fromkeys([in_use.id, best.id, 0]) if hits.below(present) else ():
            if hits.clearly_below(self._held_out.hits(rival, checks)):
                return replace(version, note=f"held back: clearly worse than version {rival}"), False
        return version, True

    def _load_analyzer(self, id: int) -> Analyzer:
        return self.analyzer_from(self.versions.weights(id))

    @staticmethod
    def analyzer_from(weights: VersionWeights) -> Analyzer:
        return Analyzer.shipped().with_adapter(weights.analyzer) if weights.analyzer else Analyzer.shipped()

    def _load_ranker(self, id: int) -> Ranker:
        from askwell.answers.ranking.ranker import Ranker

        arrays = self.versions.weights(id).ranker
        return Ranker.shipped().with_adapter(arrays) if arrays else Ranker.shipped()
