import pytest

from askwell.answers import features as F
from askwell.answers.ranking.ranker import Ranker


def test_the_shipped_weights_and_the_declared_features_have_the_same_names():
    weighted = {name for model in Ranker.shipped().models.values() for name in model.names}
    assert weighted == F.STAGE_OF.keys() - {F.KNOWN_AS_INFORMER, F.SHIPPED_ODDS, *F.OBJECTIONS.features}


def test_no_feature_is_declared_twice():
    assert sum(len(stage.features) for stage in set(F.STAGE_OF.values())) == len(F.STAGE_OF)


def test_an_answer_carries_only_declared_features_under_their_stored_names(filled):
    features = filled.ask("Where was Edgar Quill born?", reader=False).best.features
    assert {"bias", "type: fits", "confidence: shipped log-odds"} <= features.keys() <= F.STAGE_OF.keys()
    assert {type(name) for name in features} == {str}


@pytest.mark.parametrize(
    ("stage", "seen", "words"),
    [
        (F.SEARCH, {**F.PASSAGE_RANK.of(2), F.PASSAGE_SCORE: 0.5}, "passage 3, at 50% of the best"),
        (F.FILTER, F.SENTENCE_CHANCE.of(0.25), "25% for its sentence"),
        (F.SEQUENCE, F.WORD_PAIRS.of(3), "3 word pairs as in the question"),
        (F.DATES, {F.DATES.agree: 0, F.DATES.differ: 1}, "differ"),
        (F.LARGE_READER, {F.READER.read: 1}, "not read"),
    ],
)
def test_a_stage_puts_what_it_saw_in_words(stage, seen, words):
    assert stage.explain(seen) == words
