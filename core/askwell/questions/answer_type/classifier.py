"""The answer type classifier in use: shipped weights, mapped onto a user's types, plus what their labels added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askwell.errors import AskwellError
from askwell.language.wordnet import wordnet
from askwell.learning import trainer
from askwell.learning.linear import Classes, FeatureRows, Weights, keys_of
from askwell.questions import feature_sets
from askwell.questions.analysis import Clue
from askwell.questions.answer_type import scheme
from askwell.questions.answer_type.type_features import VECTORS, Marked, in_words, sense_features
from askwell.questions.syntax.parsing import span_of

Types = Mapping[str, Sequence[str]]
"""The types to predict, each with the shipped types whose weights it inherits: none if it is new, several if merged."""

STANDARD_TYPES: Types = {code: (code,) for code in scheme.TYPES}


@dataclass(frozen=True, eq=False)
class Classifier:
    types: Types
    shipped: Weights
    learned: Weights | None = None

    @cached_property
    def _inheritance(self) -> np.ndarray:
        """A row for each shipped type and a column for each of ours: 1 where ours inherits from it."""
        return np.array([[code in sources for sources in self.types.values()] for code in scheme.TYPES], np.float32)

    def inherited(self, shipped_scores: np.ndarray) -> np.ndarray:
        """A merged type has its sources' odds together, and a new type the average shipped type's."""
        return np.log(np.exp(shipped_scores, dtype=np.float64) @ self._inheritance + ~self._inheritance.any(axis=0))

    def probabilities(self, rows: FeatureRows, shipped_scores: np.ndarray) -> np.ndarray:
        scores = self.inherited(shipped_scores)
        if not self.types:
            return scores
        if self.learned:
            scores += self.learned.scores(rows)
        return trainer.probabilities(scores.ravel(), Classes(*scores.shape).sizes).reshape(scores.shape)

    def clues(self, marked: Marked, answer_type: str, against: str | None = None) -> tuple[Clue, ...]:
        """Each feature's part in the log-odds of a type against another, or against the average type."""
        tokens = marked.question.tokens
        features = {name: (value, places) for name, value, places in marked.features(feature_sets.TYPES.families)}
        named, dense = np.split(self._leanings(list(features), answer_type, against), [len(features)])
        clues = [
            Clue(in_words(name), value * weight, (span_of(tokens, places),) if places else ())
            for (name, (value, places)), weight in zip(features.items(), named.tolist(), strict=True)
            if weight
        ]
        for (name, vector), weights in zip(VECTORS.items(), dense.reshape(len(VECTORS), -1), strict=True):
            spans = (span_of(tokens, marked.informer),) if "informer" in name else ()
            clues.append(Clue(name, float(vector(marked) @ weights), spans))
        return tuple(sorted(clues, key=lambda clue: -clue.weight))

    def likeliest_sense(self, senses: tuple[str, ...], answer_type: str) -> str | None:
        """The sense whose hypernyms speak most for the type, with a head start for the commoner ones."""
        if len(senses) < 2 or answer_type not in self.types:
            return next(iter(senses), None)
        sources = (scheme.TYPES[code] for code in self.types[answer_type] if code in scheme.TYPES)
        anchors = {sense for source in sources for sense in source.senses}
        features = {sense: sense_features((sense,)) for sense in senses[:12]}
        names = list({name for found in features.values() for name in found})
        leanings = dict(zip(names, self._leanings(names, answer_type).tolist(), strict=False))

        def merit(sense: str) -> float:
            anchored = not anchors.isdisjoint(wordnet().ancestors(sense))
            return sum(leanings[name] for name in features[sense]) / 2 + 2 * anchored - np.log1p(senses.index(sense))

        return max(features, key=merit)

    def _leanings(self, names: Sequence[str], answer_type: str, against: str | None = None) -> np.ndarray:
        """How each named feature, then each dense dimension, favours a type."""
        contrast = self._only(answer_type) - (self._only(against) if against else 1 / len(self.types))
        inherited = self._inheritance @ (contrast / np.maximum(self._inheritance.sum(axis=0), 1))
        keys, parts = keys_of(names), [(self.shipped, inherited), (self.learned, contrast)]
        return np.sum([np.concatenate([part.lookup(keys) @ by, part.dense @ by]) for part, by in parts if part], axis=0)

    def _only(self, answer_type: str) -> np.ndarray:
        if answer_type not in self.types:
            raise AskwellError(f"The models have no answer type “{answer_type}”. `labels types` lists the types.")
        return np.array([code == answer_type for code in self.types], np.float32)
