import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.linear_model import LogisticRegression

from askwell.learning import trainer
from askwell.questions import feature_sets
from askwell.questions.analysis import Correction
from askwell.questions.informer import crf
from askwell.spans import Span
from training import calibration


def test_the_trainer_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    points = random.normal(size=(80, 4))
    classes = points @ [1, -2, 0, 0.5] + random.normal(size=80) > 0
    candidates = np.stack([np.zeros_like(points), points], axis=1).reshape(-1, 4)
    weights = trainer.fit(candidates, np.full(80, 2), np.column_stack([~classes, classes]).ravel(), np.zeros(4), 2.0)
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(points, classes)
    assert weights == pytest.approx(theirs.coef_[0], abs=1e-3)
    assert trainer.fit_logistic(points, classes, np.zeros(4), 2.0, np.zeros(80)) == pytest.approx(weights, abs=1e-3)


def test_a_logistic_regression_learns_only_what_its_offsets_miss():
    right = np.array([True, True, True, False])
    for offset in (0.0, np.log(3), 2.0):
        (bias,) = trainer.fit_logistic(np.ones((4, 1)), right, np.zeros(1), 1e-6, np.full(4, offset), tolerance=1e-6)
        assert offset + bias == pytest.approx(np.log(3), abs=1e-3)


def test_calibration():
    # Right three times in four, with scores that claim odds of nine to one.
    scores, classes = np.tile([np.log(9), 0], (4, 1)), np.array([0, 0, 0, 1])
    assert calibration.inverse_temperature(scores, classes) == pytest.approx(0.5, abs=1e-3)
    assert calibration.calibration_error(np.array([1, 1, 0.25, 0.25]), np.array([1, 0, 0, 0])) == pytest.approx(0.375)
    assert calibration.best_f1_threshold(np.arange(6.0), np.array([0, 0, 1, 1, 0, 1])) == 2


def test_weights_that_no_example_speaks_of_stay_at_the_prior():
    weights = trainer.fit(np.array([[1.0, 0], [0, 0]]), [2], [True, False], np.array([-1.0, 7.0]), 0.1)
    assert weights[0] > 1
    assert weights[1] == 7


def test_an_example_without_a_right_candidate_is_refused():
    with pytest.raises(ValueError, match="right candidate"):
        trainer.fit(np.eye(2), [2], [False, False], np.zeros(2), 1.0)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=4))
def test_spans_score_as_paths_through_the_three_states(lengths):
    random, spans = np.random.default_rng(0), crf.Spans(lengths, crf.ROLES)
    scores, expected = random.normal(size=(sum(lengths), len(crf.ROLES))), []
    for rows in np.split(scores, np.cumsum(lengths)[:-1]):
        paths = [
            rows[:first, crf.BEFORE].sum()
            + rows[first : last + 1, crf.INSIDE].sum()
            + rows[first, crf.FIRST]
            + rows[last, crf.LAST]
            + rows[first, crf.ALONE] * (first == last)
            for first in range(len(rows))
            for last in range(first, min(len(rows), first + crf.MAX_TOKENS))
        ]
        expected += list(np.exp(paths) / np.exp(paths).sum())
    assert trainer.probabilities(spans.forward(scores), spans.sizes) == pytest.approx(expected)
    amounts = random.normal(size=len(expected))
    assert (spans.backward(amounts) * scores).sum() == pytest.approx(amounts @ spans.forward(scores))


def labelled(nouns, verbs):
    return [
        (f"Which {noun} did the {verb}?", Correction(Span(6, 6 + len(noun)), answer_type))
        for noun, answer_type in nouns.items()
        for verb in verbs
    ]


@pytest.mark.parametrize("types", [2, 3])
def test_every_method_learns_from_a_users_labels(types):
    nouns = dict([("river", "place"), ("poet", "person"), ("horse", "beast")][:types])
    test = labelled(nouns, ["king describe"])
    readings = feature_sets.compare(labelled(nouns, ["queen see", "judge like", "mayor name"]), test)
    assert readings.keys() == feature_sets.METHODS.keys()
    for name, read in readings.items():
        if isinstance(feature_sets.METHODS[name], feature_sets.TypeMethod):
            assert [one.answer_type for one in read] == list(nouns.values()), name
    for name in "Spans by rule", "Krishnan spans: + edges", "Askwell":
        assert [one.informer for one in readings[name]] == [said.informer for _, said in test], name


@pytest.mark.parametrize("said", [Correction(answer_type="only"), Correction(Span(0, 3))])
def test_methods_cope_with_one_partial_label(said):
    readings = feature_sets.compare([("Who won?", said)], [("Who lost?", said)])
    assert readings["Askwell"] == [Correction(Span(0, 3), said.answer_type)]
