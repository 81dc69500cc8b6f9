import pytest

from askwell.language.wordnet import wordnet
from askwell.questions.answer_type.scheme import TYPES


def test_inflected_words_and_phrases_find_their_senses():
    assert wordnet().lemmas("Geese") == ("goose",)
    assert wordnet().senses("cities")[0] == "city.n.01"
    assert wordnet().senses("years")[0] == "year.n.01"
    assert wordnet().senses("boiling  points")[0] == "boiling_point.n.01"
    assert "write" in wordnet().lemmas("wrote", "v")
    assert set(wordnet().irregular_forms("write")) >= {"wrote", "written"}


@pytest.mark.parametrize("word", ["", "zorblat", "Ünïcode 😀", "a.n", "\x00"])
def test_unknown_words_have_no_senses(word):
    assert wordnet().senses(word) == ()


def test_hypernyms_are_counted_by_the_shortest_way_up():
    above = wordnet().ancestors("dog.n.01")
    assert (above["dog.n.01"], above["canine.n.02"], above["animal.n.01"]) == (0, 1, 2)
    assert "city.n.01" in wordnet().kinds("Oslo")
    assert wordnet().is_instance("oslo.n.01")
    assert not wordnet().is_instance("city.n.01")
    assert "restrain.v.01" in wordnet().ancestors("restrain.v.01")  # WordNet's own files loop here.


def test_a_sense_has_a_gloss_synonyms_and_related_senses():
    assert "urban area" in wordnet().gloss("city.n.01")
    assert "metropolis" in wordnet().synonyms("city.n.01")
    assert "height.n.01" in wordnet().related("tall.a.01")


def test_only_real_senses_are_known():
    assert all(sense in wordnet() for kind in TYPES.values() for sense in kind.senses)
    assert not any(sense in wordnet() for sense in ["city.n.99", "city.n.00", "city", "", "city.n.x", "é.n.01"])
