"""Scoring readings of questions against labels. A part that a label does not say is not scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from askwell.language.text.words import split_words
from askwell.questions.analysis import Correction
from askwell.questions.answer_type.scheme import coarse
from askwell.spans import Span

MEASURES = {
    "coarse_accuracy": "Coarse",
    "fine_accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "span_exact": "Exact span",
    "span_f1": "Span F1",
}
RESAMPLES = 1000
MOST_DRAWS = 20_000_000


@dataclass(frozen=True)
class Estimate:
    """With its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}–{self.high:.3f})"


@dataclass(frozen=True, eq=False)
class Hits:
    """Whether each labelled type, and each labelled span, was predicted."""

    types: np.ndarray
    spans: np.ndarray

    @classmethod
    def of(cls, labels: Sequence[Correction], readings: Sequence[Correction]) -> "Hits":
        pairs = list(zip(labels, readings, strict=True))
        types = [said.answer_type == read.answer_type for said, read in pairs if said.answer_type]
        return cls(
            np.array(types, bool),
            np.array([said.informer == read.informer for said, read in pairs if said.informer], bool),
        )

    @property
    def accuracies(self) -> tuple[float | None, float | None]:
        types, spans = (float(hits.mean()) if len(hits) else None for hits in (self.types, self.spans))
        return types, spans

    def below(self, other: "Hits") -> bool:
        """Whether it has fewer types right, or fewer spans."""
        return self.types.sum() < other.types.sum() or self.spans.sum() < other.spans.sum()

    def clearly_below(self, other: "Hits") -> bool:
        """McNemar's test, on types or on spans: more were lost than won, by over 2.5 standard errors."""
        pairs = (self.types, other.types), (self.spans, other.spans)
        return any(theirs.sum() - ours.sum() > 2.5 * np.sqrt((ours != theirs).sum()) for ours, theirs in pairs)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def differs(said: Correction, read: Correction) -> bool:
    """Whether a reading contradicts any part that the label gives."""
    return said.answer_type not in (None, read.answer_type) or said.informer not in (None, read.informer)


def span_f1(question: str, first: Span, second: Span) -> float:
    """Of the words that two spans touch."""
    if first == second or not first.overlaps(second):
        return float(first == second)
    words = split_words(question)
    a, b = ({word for word in words if word.overlaps(span)} for span in (first, second))
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def score(
    labelled: Sequence[tuple[str, Correction]], readings: Sequence[Correction], *, macro_f1: bool = True
) -> dict[str, Estimate]:
    """Those of `MEASURES` for which there are both labels and predictions."""
    rows = [(question, said, read) for (question, said), read in zip(labelled, readings, strict=True)]
    types = [(said.answer_type, read.answer_type) for _, said, read in rows if said.answer_type and read.answer_type]
    spans = [(text, said.informer, read.informer) for text, said, read in rows if said.informer and read.informer]
    found = {}
    if types:
        found["coarse_accuracy"] = _bootstrap(np.mean, [coarse(a) == coarse(b) for a, b in types])
        found["fine_accuracy"] = _bootstrap(np.mean, [a == b for a, b in types])
    if types and macro_f1:
        found["macro_f1"] = _bootstrap(_macro_f1, *np.unique(types, return_inverse=True)[1].reshape(-1, 2).T)
    if spans:
        found["span_exact"] = _bootstrap(np.mean, [a == b for _, a, b in spans])
        found["span_f1"] = _bootstrap(np.mean, [span_f1(*one) for one in spans])
    return found


def _bootstrap(statistic: Callable[..., float], *columns: Sequence[float]) -> Estimate:
    from scipy.stats import bootstrap

    count = len(columns[0])
    value = low = high = statistic(*columns)
    if count > 1:
        resamples, random = max(100, min(RESAMPLES, MOST_DRAWS // count)), np.random.default_rng(0)
        low, high = bootstrap(
            columns, statistic, n_resamples=resamples, batch=250, paired=True, method="percentile", random_state=random
        ).confidence_interval
    return Estimate(*(round(float(x), 4) for x in (value, low, high)))


def _macro_f1(said: np.ndarray, read: np.ndarray) -> float:
    """As scikit-learn's `f1_score`, whose checks of its input are too slow for a thousand resamples."""
    either = np.bincount(np.concatenate([said, read]))
    right = np.bincount(said[said == read], minlength=len(either))
    return float(np.mean(2 * right[either > 0] / either[either > 0]))
