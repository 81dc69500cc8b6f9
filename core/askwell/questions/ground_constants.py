"""Ground constants: the question's words that should appear almost unchanged near its answer (Chakrabarti, 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from askwell.language.text.words import STOPWORDS, stem
from askwell.language.wordnet import wordnet
from askwell.learning.linear import FeatureRows, Weights, keys_of
from askwell.learning.npz import Arrays
from askwell.questions.informer.span_features import earlier, later
from askwell.questions.syntax.head_word import COMMANDS
from askwell.questions.syntax.parsing import Parsed

RAREST = 9.0
_NOT_CONTENT = STOPWORDS | {"n't", "wo", "ca", "please"}
_LEAD_IN = STOPWORDS | {"tell", "know", "want", "need", "like", "wonder", "remind", "please", "idea", "'d", ","}
_CLASSES = {
    "NNP": "a name",
    "NN": "a noun",
    "VB": "a verb",
    "JJ": "an adjective",
    "CD": "a number",
    "IN": "a preposition",
}
LOCAL_MEASURES = (
    *(f"{who} {what}" for who in ("is", "follows", "precedes") for what in _CLASSES.values()),
    "is capitalised",
    "wh-word offset",
)
MEASURES = (*LOCAL_MEASURES, "rarity (IDF)", "senses", "lemmas per sense", "is in the informer", "question length")
_SCALES = np.array([1 if name.split()[0] in ("is", "follows", "precedes") else 8 for name in MEASURES], np.float32)


def content_places(question: Parsed) -> list[int]:
    """The tokens that could be ground constants. "US" and "WHO" could; "Please tell me" and "won't" could not."""
    words, wh = question.words, question.outline.wh or 0
    asking = wh + (words[wh] in COMMANDS)
    start = asking if _LEAD_IN.issuperset(words[:wh]) else 0
    return [
        place
        for place, token in enumerate(question.tokens)
        if (place >= start and words[place][0].isalnum() and words[place] not in _NOT_CONTENT)
        or (len(token.form) > 1 and token.form.isupper())
    ]


def measures(question: Parsed, informer: range, places: Sequence[int], commonness: Weights) -> np.ndarray:
    """A row of `MEASURES` for each of these tokens. `commonness` holds how far below `RAREST` a stem's IDF is."""
    tags, wh = [token.tag for token in question.tokens], question.outline.wh or 0
    around = tags, earlier(tags), later(tags)
    rarities = RAREST - commonness.lookup(keys_of(stem(question.words[place]) for place in places))[:, 0]
    rows = [
        [
            *(column[place].startswith(tag) for column in around for tag in _CLASSES),
            question.tokens[place].form[0].isupper(),
            place - wh,
            rarity,
            *_ambiguity(question.words[place]),
            place in informer,
            len(tags),
        ]
        for place, rarity in zip(places, rarities.tolist(), strict=True)
    ]
    return np.array(rows, np.float32).reshape(len(places), len(MEASURES))


@lru_cache(1 << 16)
def _ambiguity(word: str) -> tuple[int, float]:
    senses = [sense for pos in "nvar" for sense in wordnet().senses(word, pos)]
    return len(senses), sum(len(wordnet().synonyms(sense)) for sense in senses) / max(len(senses), 1)


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """A decision tree over `MEASURES`. Node 0 is the root, and a leaf's children are -1."""

    measure: np.ndarray
    threshold: np.ndarray
    at_most: np.ndarray
    above: np.ndarray
    share: np.ndarray
    """Of the training words that reached the node, those that were ground constants."""
    words: np.ndarray

    @classmethod
    def load(cls, arrays: Arrays) -> "DecisionTree":
        return cls(*(arrays[f"tree_{field.name}"] for field in fields(cls)))

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"tree_{field.name}": getattr(self, field.name) for field in fields(self)}

    def leaf(self, row: np.ndarray) -> int:
        node = 0
        while self.above[node] >= 0:
            node = (self.above if row[self.measure[node]] > self.threshold[node] else self.at_most)[node]
        return int(node)

    def branches(self, node: int) -> list[tuple[str, int]]:
        """The condition that leads to each child of a node, in words."""
        if self.above[node] < 0:
            return []
        name, limit = MEASURES[self.measure[node]], f"{self.threshold[node]:.1f}"
        flag = _SCALES[self.measure[node]] == 1
        yes, no = (name, "otherwise") if flag else (f"{name} > {limit}", f"{name} ≤ {limit}")
        return [(yes, int(self.above[node])), (no, int(self.at_most[node]))]


def ground_rows(
    question: Parsed, informer: range, places: Sequence[int], commonness: Weights, tree: DecisionTree
) -> FeatureRows:
    """The measures, the tree's leaf, each word with its neighbours, and its vector."""
    table, tokens, words = measures(question, informer, places, commonness), question.tokens, question.words
    before, after, wh = earlier(words), later(words), question.outline.wh or 0
    features = []
    for place, row in zip(places, table, strict=True):
        token, word = tokens[place], stem(words[place])
        names = (
            "bias",
            f"leaf={tree.leaf(row)}",
            f"word={words[place]}",
            f"stem={word}",
            f"stem, in informer={word} {place in informer}",
            f"stem, arc={word} {token.dependency}",
            f"previous={before[place]}",
            f"next={after[place]}",
            f"with previous={before[place]} {word}",
            f"with next={word} {after[place]}",
            f"tag, arc={token.tag} {token.dependency} {tokens[token.head].dependency}",
            f"entity={token.entity}",
            f"asks, arc={words[wh]} {token.dependency} {place in informer}",
            f"from informer={max(-4, min(6, place - informer[-1]))} {token.tag[:2]}",
            f"from end={min(6, len(words) - place)} {token.tag[:2]}",
        )
        features.append(dict.fromkeys(names, 1.0))
    vectors = question.token_vectors[list(places)]
    centrality = (vectors @ question.vector)[:, None]
    return FeatureRows.of(features, np.hstack([table / _SCALES, 3 * centrality, 3 * vectors]))
