"""The soft type match (Chakrabarti 2004): how much a candidate looks like what the question asks for.

Each feature of the question is paired with each feature of the candidate, and each pair has a learned weight.
So "how far" comes to look for digits beside a kind of linear unit, with no list of types.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from askwell.answers.query import Query
from askwell.answers.retrieval.candidates import SentenceTree
from askwell.language.wordnet import wordnet
from askwell.learning.npz import Arrays, unpack
from askwell.load_once import once
from askwell.questions.answer_type.scheme import coarse
from askwell_resources import FOLDER

WEIGHTS = FOLDER / "answers" / "type_match.npz"


def question_features(query: Query) -> list[str]:
    analysis = query.analysis
    words = [token.form.lower() for token in analysis.tokens]
    opening = [" ".join(words[query.wh : query.wh + length]) for length in (1, 2, 3)]
    informer = [f"informer {analysis.tokens[place].lemma.lower()}" for place in query.informer]
    kinds = [f"asks for {sense}" for sense in wordnet().ancestors(analysis.sense)] if analysis.sense else []
    types = [f"type {analysis.answer_type}", f"type {coarse(analysis.answer_type)}"]
    return list(dict.fromkeys(["any question", *opening, *informer, *kinds, *types]))


def candidate_features(tokens: SentenceTree, places: range, head: int) -> list[str]:
    tags, before, after = tokens.tags, places.start - 1, places.stop
    features = [
        f"entity {tokens.entity_at[head] or 'none'}",
        f"tag {tags[head]}",
        f"opens with {tags[places.start]}",
        f"after {'start' if before < 0 else tokens.words[before].lower() if tags[before] == 'IN' else tags[before]}",
        f"before {tags[after] if after < len(tags) else 'end'}",
        f"{min(len(places), 5)} words",
    ]
    return features + word_features(tokens.words[head])


@lru_cache(1 << 15)
def word_features(word: str) -> list[str]:
    """A word's shape, and the hypernyms of all its senses."""
    return [f"shape {_shape(word)}", *(f"is a {sense}" for sense in sorted(wordnet().kinds(word)))]


def _shape(word: str) -> str:
    if re.fullmatch(r"\d{1,4}", word):
        return f"{len(word)} digits"
    if any(map(str.isdigit, word)):
        return "has digits"
    return "abbreviation" if word[1:].isupper() else "capitalised" if word[:1].isupper() else "lower case"


@dataclass(frozen=True, eq=False)
class TypeMatch:
    asked: list[str]
    seen: list[str]
    weights: np.ndarray
    """A row for each feature of questions, a column for each feature of candidates."""

    @classmethod
    def of(cls, arrays: Arrays) -> "TypeMatch":
        return cls(arrays["asked"].tolist(), arrays["seen"].tolist(), arrays["weights"].astype(np.float32))

    @staticmethod
    @once
    def shipped() -> "TypeMatch":
        return TypeMatch.of(unpack(WEIGHTS))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.asked)}

    def wanted(self, asked: Sequence[str]) -> dict[str, float]:
        """The weight of each candidate feature, for a question with these features."""
        rows = [self._rows[name] for name in asked if name in self._rows]
        return dict(zip(self.seen, self.weights[rows].sum(axis=0).tolist(), strict=True))

    def looks_for(self, query: Query, limit: int = 12) -> list[tuple[str, float]]:
        """What a question such as "how far" has learned to look for, apart from what far more questions share."""
        tokens = query.analysis.tokens
        shared = {"any question", tokens[query.wh].form.lower() if tokens[1:] else ""}
        asked = [name for name in question_features(query) if name not in shared and not _is_vague(name)]
        return _heaviest(self.wanted(asked), limit)

    def looked_for_by(self, word: str, limit: int = 12) -> list[tuple[str, float]]:
        """The reverse: which questions a word, such as "miles" or "1889", would suit."""
        columns = np.isin(self.seen, [name for name in word_features(word.strip()) if not _is_vague(name)])
        weights = zip(self.asked, self.weights[:, columns].sum(axis=1).tolist(), strict=True)
        return _heaviest({name: weight for name, weight in weights if not _is_vague(name)}, limit)


def _is_vague(feature: str) -> bool:
    kind, _, sense = feature.rpartition(" ")
    return feature == "shape lower case" or (kind in ("is a", "asks for") and len(wordnet().ancestors(sense)) < 5)


def _heaviest(weights: dict[str, float], limit: int) -> list[tuple[str, float]]:
    return [(name, weight) for name, weight in sorted(weights.items(), key=lambda pair: -pair[1])[:limit] if weight > 0]
