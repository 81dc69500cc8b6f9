"""Train the two models behind follow-ups: which pronoun a name takes, and whether a question needs the topic.

python -m training.followups --data DATA
"""

import random
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from askwell.language.text.words import PRONOUNS, STOPWORDS, normal_words
from askwell.learning import linear
from askwell.learning.linear import Weights
from askwell.learning.npz import pack
from askwell.questions.followups.noun_phrases import AGREEMENTS, text_rows
from askwell.questions.shipped_weights import WEIGHTS
from training.questions_data import data_parser, labels, records


def replaced_pronouns(question: str, rewrite: str) -> list[tuple[str, str]]:
    """Each name that a rewrite put in the place of a pronoun, with that pronoun's agreement."""
    before, after = (re.findall(r"[\w&.'’-]*\w", text) for text in (question.lower(), rewrite))
    found = []
    for _, start, end, new_start, new_end in SequenceMatcher(
        None, before, [word.lower() for word in after]
    ).get_opcodes():
        name = re.sub("['’]s$", "", " ".join(after[new_start:new_end]))
        if (
            end - start == 1
            and before[start] in PRONOUNS
            and 0 < new_end - new_start <= 6
            and after[new_end - 1][0].isupper()
        ):
            found.append((name, PRONOUNS[before[start]]))
    return [(name, pronoun) for name, pronoun in found if name.lower() not in PRONOUNS]


def agreements(data: Path, rewrites: list[dict]) -> list[tuple[str, int]]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for record in rewrites:
        for name, pronoun in replaced_pronouns(record["question"], record["rewrite"]):
            votes[name][pronoun] += 1
    for series in records(data / "series/trec.jsonl"):
        used = (
            PRONOUNS[word] for question in series["questions"] for word in normal_words(question) if word in PRONOUNS
        )
        votes[series["target"]].update(used)
    # The rewrites are mostly about people and bands, so the titles of articles stand in for other things.
    for article in records(data / "qa/wiki-train.jsonl.gz"):
        used = Counter(PRONOUNS[word] for word in normal_words(article["text"]) if word in PRONOUNS)
        if used["it"] > used["he"] + used["she"] + used["they"] / 2:
            votes[article["title"].replace("_", " ")]["it"] += 1
    return [(name, AGREEMENTS.index(count.most_common(1)[0][0])) for name, count in votes.items() if count]


def dependences(data: Path, rewrites: list[dict]) -> list[tuple[str, int]]:
    """Questions without pronouns that need the topic (1), and questions that stand alone (0)."""

    def content(text: str) -> set[str]:
        return set(normal_words(text)) - STOPWORDS

    def plain(text: str) -> bool:
        return PRONOUNS.keys().isdisjoint(normal_words(text))

    completed = [
        one for one in rewrites if plain(one["question"]) and content(one["rewrite"]) - content(one["question"])
    ]
    needy = {record["question"] for record in completed}
    for series in records(data / "series/trec.jsonl"):
        needy.update(one for one in series["questions"] if plain(one) and not content(one) & content(series["target"]))
    alone = {question for question, _ in labels(data, "uiuc-train")}
    alone.update(record["rewrite"] for record in random.Random(0).sample(completed, 2500))
    articles = random.Random(0).sample(records(data / "qa/wiki-train-questions.jsonl.gz"), 9000)
    alone.update(
        one["question"] for one in articles if len(content(one["question"])) > 4 or not one["question"][1:].islower()
    )
    return [(text, 1) for text in sorted(needy)] + [(text, 0) for text in sorted(alone - needy)]


def train(examples: list[tuple[str, int]], outputs: int, l2: float) -> Weights:
    texts, classes = zip(*examples, strict=True)
    return linear.train_classifier(text_rows(texts), np.array(classes), outputs, l2, min_count=3)


def build(data: Path) -> None:
    rewrites = records(data / "series/canard-train.jsonl.gz")
    agreement = train(agreements(data, rewrites), len(AGREEMENTS), l2=2.0)
    dependence = train(dependences(data, rewrites), 2, l2=4.0)
    (WEIGHTS / "followups.npz").write_bytes(pack(agreement.arrays("agreement") | dependence.arrays("dependence")))


if __name__ == "__main__":
    build(data_parser(__doc__).parse_args().data)
