import itertools

import pytest

from askwell.learning.npz import pack, unpack
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.questions.answer_type.scheme import TYPES
from askwell.spans import Span

ENDINGS = ["the captain mention", "Darwin describe first", "they find in 1920", "the museum lose", "Anna prefer"]
EXAMPLES = [kind.example for kind in TYPES.values()]


def five_labels(word, answer_type):
    return [(f"Which {word} did {ending}?", Correction(answer_type=answer_type)) for ending in ENDINGS]


def predict(analyzer, questions):
    return analyzer.predict(analyzer.pool(questions))


@pytest.mark.parametrize("answer_type", ["ENTY:animal", "NUM:date", "OWN:gadget"])
def test_five_labels_give_a_new_word_a_type_and_harm_no_other(answer_type):
    shipped = Analyzer.shipped()
    taught = shipped.adapted(five_labels("zorblat", answer_type))
    for unseen in "Which zorblat did the king choose?", "What zorblat is the oldest?":
        assert shipped.analyze(unseen).answer_type != answer_type
        assert taught.analyze(unseen).answer_type == answer_type
    others = [*EXAMPLES, "Which city did the captain mention?", "Which poet did the king choose?"]
    assert predict(taught, others).readings() == predict(shipped, others).readings()


def test_corrected_spans_carry_over():
    labels = [
        (f"Give the {part} torque please", Correction(Span(9, 9 + len(part))))
        for part in ("bolt", "nut", "axle", "hub")
    ]
    unseen = "Give the wheel torque please"
    assert Analyzer.shipped().analyze(unseen).informer.of(unseen) != "wheel"
    taught = Analyzer.shipped().adapted(labels)
    assert taught.analyze(unseen).informer.of(unseen) == "wheel"
    assert predict(taught, [unseen]).readings() == [Correction(Span(9, 14), taught.analyze(unseen).answer_type)]


def test_corrected_ground_constants_carry_over():
    def constants(analyzer):
        question = "Where does Acme store the copper?"
        return {span.of(question) for span in analyzer.analyze(question).ground_constants}

    things = "bolts", "paint", "timber", "glass"
    labels = [
        (f"When did Acme sell {thing}?", Correction(ground_constants=(Span(19, 19 + len(thing)),))) for thing in things
    ]
    assert "Acme" in constants(Analyzer.shipped())
    assert constants(Analyzer.shipped().adapted(labels)) & {"Acme", "copper"} == {"copper"}


def test_retraining_a_few_labels_at_a_time_matches_training_from_nothing():
    nouns = {"quib": "ENTY:food", "flom": "LOC:city", "drax": "HUM:ind", "plin": "ENTY:veh"}
    frames = itertools.product(
        ["Which", "What"], nouns, ["Ada", "Bo", "we", "the cook"], ["see", "want", "paint", "miss"]
    )
    labels = [(f"{wh} {noun} did {who} {verb}?", Correction(answer_type=nouns[noun])) for wh, noun, who, verb in frames]
    taught = five_labels("zorblat", "ENTY:animal")
    warm = Analyzer.shipped().adapted(labels).adapted([*labels, *five_labels("snarp", "NUM:date")[:1]])
    for count in range(1, 6):
        warm = warm.adapted([*labels, *taught[:count]])
    questions = [*EXAMPLES, "Which zorblat is it?", "Which snarp is it?", "Which quib is it?"]
    cold = Analyzer.shipped().adapted([*labels, *taught])
    assert predict(warm, questions).type_probabilities == pytest.approx(
        predict(cold, questions).type_probabilities, abs=0.05
    )
    assert warm.adapted([]).analyze(taught[0][0]) == Analyzer.shipped().analyze(taught[0][0])


def test_types_can_be_renamed_merged_or_started_from_none():
    merged = Analyzer.shipped().adapted([], {"place": ["LOC:city", "LOC:country"], "time": ["NUM:date"]})
    assert [one.answer_type for one in predict(merged, ["Which nation won?", "When did it end?"]).readings()] == [
        "place",
        "time",
    ]
    empty = Analyzer.shipped().adapted([], {})
    assert empty.analyze("Who won?").answer_type == ""
    own = empty.adapted([*five_labels("river", "water"), *five_labels("poet", "people")], {})
    assert [one.answer_type for one in predict(own, ["Which lake is it?", "Which novelist is it?"]).readings()] == [
        "water",
        "people",
    ]


def test_an_adapter_survives_storage_and_can_be_built_on():
    shipped, question = Analyzer.shipped(), "Which zorblat did the king choose?"
    taught = shipped.adapted(five_labels("zorblat", "OWN:gadget"))
    arrays = unpack(pack(taught.adapter_arrays()))
    expected = predict(taught, [question]).type_probabilities
    assert predict(shipped.with_adapter(arrays), [question]).type_probabilities == pytest.approx(expected, abs=0.02)

    more, types = five_labels("snarp", "A:first"), {"A:first": (), **taught.types}
    assert shipped.with_adapter(arrays).adapted(more, types).analyze(question).answer_type != "OWN:gadget"
    built_on = shipped.on_top_of(arrays).adapted(more, types)
    assert built_on.analyze(question).answer_type == "OWN:gadget"
    assert built_on.analyze(question.replace("zorblat", "snarp")).answer_type == "A:first"
