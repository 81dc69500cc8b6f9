"""Trains the soft type match on wiki-train, and reports it on wiki-tune beside plain concatenation."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from askwell import Project
from askwell.answers.query import Query
from askwell.answers.retrieval.candidates import SentenceTree
from askwell.answers.retrieval.sentences import Excerpts
from askwell.answers.scoring.type_match import WEIGHTS, TypeMatch, candidate_features, question_features
from askwell.learning.npz import pack
from askwell.spans import Span
from training.answers_data import Gold, collection, questions, work_parser

TRAINED_ON, SCORED_ON = 16_000, 1_000
FOR_EACH_OPENING, COMMON_OPENING = 100, 30
WRONG_SAMPLED = 5
LEAST_ASKED, LEAST_SEEN, LEAST_WEIGHT = 25, 80, 0.01


@dataclass(frozen=True)
class TypeMatchExample:
    asked: list[str]
    right: list[str]
    wrong: list[list[str]]


def topped_up(golds: list[Gold]) -> list[Gold]:
    """A sample, and more questions for the openings such as "how far" that it has few of."""
    openings = ["".join(re.findall(r"\b(?:how|what|which) \w+", gold.question.lower())[:1]) for gold in golds]
    totals, taken, chosen = Counter(openings), Counter(openings[:TRAINED_ON]), golds[:TRAINED_ON]
    for gold, opening in zip(golds[TRAINED_ON:], openings[TRAINED_ON:], strict=True):
        if totals[opening] >= COMMON_OPENING and taken[opening] < FOR_EACH_OPENING:
            taken[opening] += 1
            chosen.append(gold)
    return chosen


def examples(project: Project, golds: list[Gold], most_wrong: int) -> Iterator[TypeMatchExample]:
    """The answer's candidate and the others of its paragraph, for the questions whose answer is a candidate."""
    excerpts, snapshot, sample = Excerpts(project.index), project.index.snapshot(), random.Random(0).sample
    for gold in sorted(golds, key=lambda gold: (gold.document, gold.start)):
        id, text = project.library.id_of(gold.document), project.document(gold.document).text
        answer = Span(gold.start, gold.start + len(gold.answers[0]))
        end = text.find("\n\n", answer.start)
        paragraph = excerpts.get(id, text.rfind("\n\n", 0, answer.start) + 1, len(text) if end < 0 else end)
        parses = project.annotations.of_sentences([(id, sentence) for sentence in paragraph.rendering.quotations])
        phrases = [
            (tokens, places) for parse in parses for tokens in [SentenceTree(text, parse)] for places in tokens.phrases
        ]
        overlaps = [_overlap(tokens.span(places.start, places.stop), answer) for tokens, places in phrases]
        if max(overlaps, default=0) >= 0.6:
            wrong = [phrase for phrase, overlap in zip(phrases, overlaps, strict=True) if not overlap]
            chosen = [phrases[np.argmax(overlaps)], *sample(wrong, min(most_wrong, len(wrong)))]
            right, *others = (candidate_features(tokens, places, tokens.head_of(places)) for tokens, places in chosen)
            yield TypeMatchExample(question_features(Query.of(project.analyze(gold.question), snapshot)), right, others)


def _overlap(one: Span, other: Span) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return max(shared, 0) / (max(one.end, other.end) - min(one.start, other.start))


def train(training: list[TypeMatchExample], products: bool) -> TypeMatch:
    """Without `products`, the two vectors stand side by side, and the question's adds the same to every candidate."""
    asked = _common(Counter(name for one in training for name in one.asked), LEAST_ASKED)
    seen = _common(Counter(name for one in training for row in (one.right, *one.wrong) for name in row), LEAST_SEEN)
    columns, labels = [], []
    for one in training:
        rows = np.array([asked[name] for name in one.asked if name in asked], np.int32)
        for features in (one.right, *one.wrong):
            found = np.array([seen[name] for name in features if name in seen], np.int32)
            columns.append(
                (rows[:, None] * len(seen) + found).ravel() if products else np.append(found, rows + len(seen))
            )
            labels.append(features is one.right)
    bounds = np.cumsum([0, *map(len, columns)])
    matrix = sparse.csr_matrix(
        (np.ones(bounds[-1]), np.concatenate(columns), bounds), (len(labels), len(asked) * len(seen))
    )
    fitted = (
        LogisticRegression(C=0.02, solver="liblinear", dual=True, tol=0.1, random_state=0).fit(matrix, labels).coef_[0]
    )
    weights = np.zeros((len(asked), len(seen)), np.float32)
    if products:
        weights[:] = fitted.reshape(weights.shape)
    else:
        weights[asked["any question"]] = fitted[: len(seen)]
    return TypeMatch(list(asked), list(seen), weights * (np.abs(weights) >= LEAST_WEIGHT))


def _common(counts: Counter[str], least: int) -> dict[str, int]:
    return {name: place for place, name in enumerate(sorted(name for name, count in counts.items() if count >= least))}


def mean_reciprocal_rank(model: TypeMatch, scored: list[TypeMatchExample]) -> float:
    ranks = []
    for one in scored:
        wanted = model.wanted(one.asked)
        right, *wrong = (sum(wanted.get(name, 0) for name in features) for features in (one.right, *one.wrong))
        ranks.append(1 + sum((score > right) + (score == right) / 2 for score in wrong))
    return float(np.mean(1 / np.array(ranks)))


def main() -> None:
    arguments = work_parser(__doc__).parse_args()
    with collection(arguments) as project:
        train_set = topped_up(questions(arguments.data, "wiki-train-questions.jsonl.gz", shuffled=True))
        tune_set = questions(arguments.data, "wiki-tune-questions.jsonl", shuffled=True)[:SCORED_ON]
        training, scored = list(examples(project, train_set, WRONG_SAMPLED)), list(examples(project, tune_set, 1000))
    print(
        f"Trained on {len(training)} questions. MRR of the answer among its paragraph's candidates, on {len(scored)}:"
    )
    print(f"  concatenation {mean_reciprocal_rank(train(training, False), scored):.3f}")
    model = train(training, True)
    print(f"  products      {mean_reciprocal_rank(model, scored):.3f}")
    arrays = {"asked": np.array(model.asked), "seen": np.array(model.seen), "weights": model.weights.astype(np.float16)}
    WEIGHTS.write_bytes(pack(arrays))


if __name__ == "__main__":
    main()
