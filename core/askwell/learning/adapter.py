"""What a user's labels add to shipped weights, kept up to date as labels come and go.

At the optimum the addition is a sum over labels of their features times their residuals. So a label is unlearned by
taking its term away, and a change is learned by refitting the terms of a few related labels while the others hold
still (block coordinate ascent in the dual). That costs the same however many labels there are.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from askwell.learning import linear, trainer
from askwell.learning.linear import CandidateRows, FeatureRows, Weights

NEIGHBOURS = 64
OTHERS = 32
"""Labels picked at random for each refit, so that all of them settle in time."""
MOST_REDUCED = 400
"""Only the residuals of a fit are kept, and up to so many rows they are found faster in the rows' own space."""
LOOSENESS = 4
"""A loose feature's L2 penalty is weaker by the square of this."""


@dataclass(frozen=True, eq=False)
class TrainingExample:
    """One label, ready to train on."""

    rows: FeatureRows
    offsets: np.ndarray
    """What the shipped weights score each candidate."""
    right: np.ndarray
    topic: np.ndarray
    """A unit vector: examples with near topics are refitted together."""
    loose: tuple[int, ...] = ()
    """The keys of features that should take most of the update, so that it disturbs little else."""


@dataclass(frozen=True, eq=False)
class Adapter:
    weights: Weights | None = None
    terms: Mapping[TrainingExample, np.ndarray] = field(default_factory=dict)
    """Each example's residuals. They are not saved, so a loaded adapter retrains from nothing."""

    def retrained(
        self,
        examples: Sequence[TrainingExample],
        choices: Callable[[list[int]], CandidateRows],
        l2: float,
        base: Weights | None,
    ) -> "Adapter":
        """The adapter for exactly these examples, on top of `base`. `choices` is given each one's number of rows."""
        if not examples:
            return Adapter(base)
        kept = {example: self.terms[example] for example in examples if example in self.terms}
        new = [example for example in examples if example not in kept]
        gone = [example for example in self.terms if example not in kept]
        if not new and not gone:
            return self
        changed = new + gone
        revised = _related(list(kept), changed) if len(kept) > NEIGHBOURS + OTHERS + 2 * len(changed) else list(kept)
        active, held = new + revised, base
        if self.weights and len(revised) < len(kept):
            undone = gone + revised
            residuals = np.concatenate([self.terms[example] for example in undone])
            held = self.weights + Weights.summing(_stacked(undone, LOOSENESS**2), -residuals)

        rows, lengths = _stacked(active, LOOSENESS), [len(example.rows) for example in active]
        candidates, right = choices(lengths), np.concatenate([example.right for example in active])
        offsets = np.concatenate([example.offsets for example in active])
        if held:
            offsets = offsets + candidates.forward(held.scores(_stacked(active)))
        few = rows.reduced() if len(rows) <= MOST_REDUCED else rows
        fitted = linear.train(few, candidates, right, l2, offsets=offsets, tolerance=l2 / 20)
        chances = trainer.probabilities(offsets + candidates.forward(fitted.scores(few)), candidates.sizes)
        residuals = (candidates.backward(right - chances) / l2).astype(np.float32)
        learned = Weights.summing(_stacked(active, LOOSENESS**2), residuals)
        terms = (part.copy() for part in np.split(residuals, np.cumsum(lengths)[:-1]))
        return Adapter(held + learned if held else learned, kept | dict(zip(active, terms, strict=True)))


def _stacked(examples: list[TrainingExample], factor: float = 1) -> FeatureRows:
    """With their loose features so many times larger."""
    rows = FeatureRows.stack([example.rows for example in examples])
    loose = np.isin(rows.keys, [key for example in examples for key in example.loose])
    return replace(rows, values=np.where(loose, factor * rows.values, rows.values))


def _related(examples: list[TrainingExample], changed: list[TrainingExample]) -> list[TrainingExample]:
    topics, changed_topics = (np.array([example.topic for example in group]) for group in (examples, changed))
    nearest, others = np.split(np.argsort(-(topics @ changed_topics.T).max(axis=1)), [NEIGHBOURS + 2 * len(changed)])
    sample = np.random.default_rng(len(examples)).choice(others, OTHERS, replace=False)
    return [examples[place] for place in (*nearest, *sample)]
