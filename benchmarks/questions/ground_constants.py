"""F1 of each way to pick ground constants, over the content words of wiki-tune.

Askwell's model is as small as it is because each stem's rate over all 87,599 training questions, boosted trees, and
the two with the regression each gain under 0.003 on held-out training articles.
"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from askwell.questions.ground_constants import LOCAL_MEASURES
from askwell.questions.shipped_weights import shipped
from benchmarks.runner import main
from training import questions_ground as training
from training.questions_data import records


def report(name: str, near: np.ndarray, scores: np.ndarray) -> None:
    precision, recall, f1, _ = precision_recall_fscore_support(near, scores > 0, average="binary")
    print(
        f"{name:32} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}  AUC {roc_auc_score(near, scores):.3f}"
    )


def compare_methods(data: Path) -> None:
    weights, taught = shipped(), training.training_examples(data, 6000)
    test = training.examples(records(data / "qa/wiki-dev.jsonl"), records(data / "qa/wiki-tune-questions.jsonl"))
    (table, near), (test_table, test_near) = (
        (training.table(one, weights.commonness), training.truth(one)) for one in (taught, test)
    )
    report("Every content word", test_near, np.ones(len(test_near)))
    for features, width in ("local", len(LOCAL_MEASURES)), ("all", table.shape[1]):
        learners = (
            LogisticRegression(solver="newton-cholesky"),
            DecisionTreeClassifier(min_samples_leaf=200, random_state=0),
        )
        for name, learner in zip(("Regression", "Tree"), learners, strict=True):
            chances = learner.fit(table[:, :width], near).predict_proba(test_table[:, :width])[:, 1]
            report(f"{name}, {features} features", test_near, chances - 0.5)
    report("Askwell", test_near, weights.ground.scores(training.rows(test, weights.commonness, weights.tree)) @ [-1, 1])


if __name__ == "__main__":
    main(__doc__, compare_methods)
