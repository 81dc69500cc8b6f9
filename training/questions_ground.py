"""Train the ground constant model, on labels derived from where the answers stand in their articles.

python -m training.questions_ground --data DATA
"""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from askwell.language.text.words import normal_words, stem, word_bounds
from askwell.learning import linear
from askwell.learning.linear import FeatureRows, Weights, keys_of
from askwell.learning.npz import pack, unpack
from askwell.questions import ground_constants
from askwell.questions.feature_sets import SPANS
from askwell.questions.ground_constants import DecisionTree
from askwell.questions.shipped_weights import WEIGHTS
from askwell.questions.syntax.parsing import Parsed, parse_all
from training.calibration import best_f1_threshold
from training.questions_data import data_parser, records

WINDOW = 20
QUESTIONS = 12_000
L2 = 40.0


@dataclass(frozen=True)
class GroundExample:
    question: Parsed
    informer: range
    places: list[int]
    near: list[bool]
    """For each content word, whether its stem is within `WINDOW` words of the answer's start."""


def examples(articles: list[dict], questions: list[dict]) -> list[GroundExample]:
    texts = {article["id"]: article["text"] for article in articles}
    starts = {name: word_bounds(text)[0] for name, text in texts.items()}
    stems = {name: [stem(word) for word in normal_words(text)] for name, text in texts.items()}
    tagger, found = Weights.load(unpack(WEIGHTS / "readings.npz"), "spans"), []
    for record, question in zip(questions, parse_all([record["question"] for record in questions]), strict=True):
        at = int(np.searchsorted(starts[record["document"]], record["start"]))
        nearby = set(stems[record["document"]][max(0, at - WINDOW) : at + WINDOW + 1])
        places = ground_constants.content_places(question)
        near = [all(stem(word) in nearby for word in normal_words(question.words[place])) for place in places]
        found.append(GroundExample(question, SPANS.predict(tagger, [question])[0], places, near))
    return found


def training_examples(data: Path, count: int) -> list[GroundExample]:
    """A sample of the training questions, in the order of their articles."""
    questions = records(data / "qa/wiki-train-questions.jsonl.gz")
    random.Random(0).shuffle(questions)
    sample = sorted(questions[:count], key=lambda record: record["document"])
    return examples(records(data / "qa/wiki-train.jsonl.gz"), sample)


def count_stems(articles: list[dict]) -> Weights:
    paragraphs = [paragraph for article in articles for paragraph in article["text"].split("\n") if paragraph]
    counts = Counter(word for paragraph in paragraphs for word in set(map(stem, normal_words(paragraph))))
    common = [word for word, count in counts.items() if count > 2]
    keys, firsts = np.unique(keys_of(common), return_index=True)
    idf = np.log(len(paragraphs) / np.array([counts[word] for word in common], np.float32))
    return Weights(keys, (ground_constants.RAREST - idf)[firsts, None], np.zeros((0, 1), np.float32))


def truth(found: list[GroundExample]) -> np.ndarray:
    return np.array([near for example in found for near in example.near])


def table(found: list[GroundExample], commonness: Weights) -> np.ndarray:
    return np.concatenate(
        [ground_constants.measures(one.question, one.informer, one.places, commonness) for one in found]
    )


def rows(found: list[GroundExample], commonness: Weights, tree: DecisionTree) -> FeatureRows:
    return FeatureRows.stack(
        [ground_constants.ground_rows(one.question, one.informer, one.places, commonness, tree) for one in found]
    )


def grow_tree(found: list[GroundExample], commonness: Weights) -> DecisionTree:
    grower = DecisionTreeClassifier(max_leaf_nodes=16, min_samples_leaf=100, random_state=0)
    tree = grower.fit(table(found, commonness), truth(found)).tree_
    return DecisionTree(
        tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, 1], tree.n_node_samples
    )


def train(found: list[GroundExample], commonness: Weights, tree: DecisionTree) -> Weights:
    """Fit on most articles, then move the bias to the cut that is best on the others."""
    fitting, tuning = found[: len(found) * 7 // 8], found[len(found) * 7 // 8 :]
    weights = linear.train_classifier(rows(fitting, commonness, tree), truth(fitting), 2, L2, min_count=3)
    cut = best_f1_threshold(weights.scores(rows(tuning, commonness, tree)) @ [-1, 1], truth(tuning))
    return weights + Weights(keys_of(["bias"]), np.array([[cut, 0]], np.float32), np.zeros_like(weights.dense))


def build(data: Path, count: int = QUESTIONS) -> None:
    found, commonness = training_examples(data, count), count_stems(records(data / "qa/wiki-train.jsonl.gz"))
    tree = grow_tree(found, commonness)
    arrays = train(found, commonness, tree).arrays("ground") | commonness.arrays("commonness") | tree.arrays()
    (WEIGHTS / "ground.npz").write_bytes(pack(arrays))


if __name__ == "__main__":
    build(data_parser(__doc__).parse_args().data)
