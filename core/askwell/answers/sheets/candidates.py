"""The candidates for one cell, scored by the shipped weights and kept, so that a correction needs no new reading."""

import json
import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askwell.answers.model import Answers
from askwell.answers.sheets.reading.context import context_features
from askwell.answers.sheets.reading.features import CellFeatures
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import ColumnQuestion
from askwell.answers.sheets.reading.search import CellSearch
from askwell.answers.sheets.values import meaning
from askwell.learning.linear import FeatureRows, Weights
from askwell.learning.npz import unpack
from askwell.load_once import once
from askwell.spans import Span
from askwell_resources import FOLDER

WEIGHTS = FOLDER / "answers" / "sheets.npz"
KEPT = 12
GENERAL = 0.1
"""How much of a correction goes to the shipped features, beside those of the value's context."""
NOTHING = {"nothing": 0.5}


@once
def shipped() -> dict[bool, Weights]:
    """By whether the reading is rough: made with no reranker and no reader."""
    arrays = unpack(WEIGHTS)
    return {False: Weights.load(arrays, "read"), True: Weights.load(arrays, "rough")}


@dataclass(frozen=True, eq=False)
class Candidates:
    """`scores` and `rows` begin with one more entry, for leaving the cell empty."""

    spans: Sequence[Span]
    texts: Sequence[str]
    scores: np.ndarray
    rows: FeatureRows
    is_rough: bool
    day_first: bool | None = None
    """The order of day and month, if the document shows it."""

    @classmethod
    def read(cls, question: ColumnQuestion, layout: Layout, *, is_rough: bool) -> "Candidates":
        search = CellSearch(question, layout)
        spans, features = search.run(neural_models=not is_rough), CellFeatures(search)
        general = [features.of_nothing(), *map(features.of, spans)]
        scores = _scores(features, general, is_rough)
        kept = np.argsort(-scores[1:], kind="stable")[:KEPT].tolist()
        rows = [NOTHING, *(_learnable(layout, spans[at], general[at + 1]) for at in kept)]
        spans, scores = [spans[at] for at in kept], scores[[0, *(at + 1 for at in kept)]]
        day_first = layout.notation.day_first
        return cls(spans, list(map(layout.shown, spans)), scores, FeatureRows.of(rows), is_rough, day_first)

    @classmethod
    def answered(cls, found: Answers, *, is_rough: bool) -> "Candidates":
        """For a yes or no, which only asking in full can give."""
        answers = [answer for answer in found.answers if answer.evidence and answer.text in ("yes", "no")]
        spans = [Span(answer.evidence[0].start, answer.evidence[0].end) for answer in answers]
        chances = [answer.confidence * (1 if found.best and found.form == "yes-no" else 0.3) for answer in answers]
        scores = [math.log(max(chance, 1e-3)) for chance in (1 - sum(chances), *chances)]
        rows = [NOTHING, *({f"says {answer.text}": 1.0} for answer in answers)]
        return cls(spans, [answer.text for answer in answers], np.array(scores), FeatureRows.of(rows), is_rough)

    def including(self, spans: Sequence[Span], question: ColumnQuestion, layout: Layout) -> "Candidates":
        """With some further places, which no model has read."""
        if not (spans := [span for span in dict.fromkeys(spans) if span not in self.spans]):
            return self
        features = CellFeatures(CellSearch(question, layout))
        general = list(map(features.of, spans))
        rows = FeatureRows.of([_learnable(layout, *pair) for pair in zip(spans, general, strict=True)])
        return Candidates(
            [*self.spans, *spans],
            [*self.texts, *map(layout.shown, spans)],
            np.append(self.scores, _scores(features, general, self.is_rough)),
            FeatureRows.stack([self.rows, rows]),
            self.is_rough,
            self.day_first,
        )

    @cached_property
    def meanings(self) -> list[object]:
        return list(map(meaning, self.texts))

    def to_bytes(self) -> bytes:
        places = [[span.start, span.end, text] for span, text in zip(self.spans, self.texts, strict=True)]
        head = json.dumps([places, self.scores.round(3).tolist(), self.rows.sizes.tolist(), self.day_first]).encode()
        return zlib.compress(
            head + b"\n" + self.rows.keys.astype("<u4").tobytes() + self.rows.values.astype("<f2").tobytes()
        )

    @classmethod
    def from_bytes(cls, stored: bytes, is_rough: bool) -> "Candidates":
        head, _, arrays = zlib.decompress(stored).partition(b"\n")
        places, scores, sizes, day_first = json.loads(head)
        keys = np.frombuffer(arrays, "<u4", sum(sizes))
        values = np.frombuffer(arrays, "<f2", offset=keys.nbytes).astype(np.float32)
        rows = FeatureRows(keys, values, np.array(sizes, np.int32), np.zeros((len(sizes), 0), np.float32))
        spans = [Span(start, end) for start, end, _ in places]
        return cls(spans, [text for *_, text in places], np.array(scores), rows, is_rough, day_first)


def _scores(features: CellFeatures, general: list[dict[str, float]], is_rough: bool) -> np.ndarray:
    return shipped()[is_rough].scores(FeatureRows.of(list(map(features.crossed, general)))).ravel()


def _learnable(layout: Layout, span: Span, general: Mapping[str, float]) -> dict[str, float]:
    return {name: GENERAL * value for name, value in general.items()} | context_features(layout, span)
