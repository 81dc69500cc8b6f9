"""Scores ranked answers by SQuAD's rules. A question with no line of answers counts as wrong.

A question is {"id", "answers": [text]}, and a line is {"id", "answers": [{"text", "confidence"}], "elapsed_ms"}.
"""

import statistics
from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchmarks.measures import reciprocal_rank
from training.answers_data import exact_form
from training.calibration import calibration_error


def token_f1(answer: str, gold: str) -> float:
    ours, theirs = Counter(exact_form(answer).split()), Counter(exact_form(gold).split())
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def score(questions: Sequence[dict], lines: Sequence[dict]) -> dict[str, float]:
    ranked = {line["id"]: line["answers"][:5] for line in lines}
    confidences, ranks, overlaps = [], [], []
    for question in questions:
        gold, answers = set(map(exact_form, question["answers"])), ranked.get(question["id"], [])
        confidences.append(answers[0]["confidence"] if answers else 0)
        ranks.append(reciprocal_rank(exact_form(answer["text"]) in gold for answer in answers))
        overlaps.append(max((token_f1(first["text"], text) for first in answers[:1] for text in gold), default=0))
    confidence, right = np.array(confidences), np.array(ranks) == 1
    surer_half = np.argsort(-confidence, kind="stable")[: len(questions) // 2]
    times = [line["elapsed_ms"] for line in lines]
    figures = {
        "exact_match": right.mean(),
        "token_f1": np.mean(overlaps),
        "mrr_at_5": np.mean(ranks),
        "precision_at_half": right[surer_half].mean(),
        "calibration_error": calibration_error(confidence, right),
        "median_ms": statistics.median(times),
        "p95_ms": statistics.quantiles(times, n=20)[-1],
    }
    return {"questions": len(questions)} | {name: round(float(value), 3) for name, value in figures.items()}
