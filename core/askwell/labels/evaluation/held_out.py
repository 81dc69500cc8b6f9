"""Scoring versions on the labels that are set aside."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from askwell.labels.evaluation.measures import Hits
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer


class HeldOutScores:
    """A version reads each question once, since every training compares several versions."""

    def __init__(self, analyzer_of: Callable[[int], Analyzer]) -> None:
        self._analyzer_of = analyzer_of
        self._readings: dict[int | Analyzer, dict[str, Correction]] = {}
        self._pool = lru_cache(2)(lambda questions: Analyzer.shipped().pool(questions))

    def hits(self, version: int | Analyzer, checks: Sequence[tuple[str, Correction]]) -> Hits:
        """Of a stored version, or of an analyzer that is about to become one."""
        read = self._readings.setdefault(version, {})
        if unread := tuple(question for question, _ in checks if question not in read):
            analyzer = self._analyzer_of(version) if isinstance(version, int) else version
            read.update(zip(unread, analyzer.predict(self._pool(unread)).readings(), strict=True))
        return Hits.of([said for _, said in checks], [read[question] for question, _ in checks])

    def register(self, analyzer: Analyzer, version: int, kept: set[int]) -> None:
        """The analyzer is now that version, and only the versions `kept` remain."""
        readings = {id: self._readings.get(id, {}) for id in kept}
        self._readings = {**readings, version: self._readings.get(analyzer, {})}  # type: ignore[dict-item]
