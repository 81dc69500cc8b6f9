import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from askwell.errors import AskwellError
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.spans import Span


def analyze(question, **correction):
    return Analyzer.shipped().analyze(question, Correction(**correction))


@pytest.mark.parametrize(
    ("question", "informer", "answer_type"),
    [
        ("What is the capital city of Japan?", "capital city", "LOC:city"),
        ("what is the capital city of japan", "capital city", "LOC:city"),
        ("WHAT IS THE CAPITAL CITY OF JAPAN?", "CAPITAL CITY", "LOC:city"),
        ("😀  Who wrote\tDune?", "Who", "HUM:ind"),
        ("How far is Oslo from Bergen?", "How far", "NUM:dist"),
        ("How much does a walrus weigh?", "weigh", "NUM:weight"),
        ("What kind of animal is a quokka?", "animal", "ENTY:animal"),
        ("What is an isotope?", "What is", "DESC:def"),
        ("Is Ceres a planet?", "Is", "DESC:desc"),
        ("tesla death year", "year", "NUM:date"),
        ("He bought a share in which team?", "team", "HUM:gr"),
        ("This city hosted the first modern Olympics.", "city", "LOC:city"),
        ("Which contry borders Chad?", "contry", "LOC:country"),
    ],
)
def test_questions_as_people_type_them(question, informer, answer_type):
    analysis = analyze(question)
    assert (analysis.informer.of(question), analysis.answer_type) == (informer, answer_type)


@pytest.mark.parametrize(
    "typed",
    [
        "what is the population of norway",
        "WHAT IS THE POPULATION OF NORWAY??",
        "What Is The Population Of Norway?",
        "wat is  teh populaton of Norway .",
    ],
)
def test_case_slips_and_closing_marks_change_nothing(typed):
    clean, analysis = analyze("What is the population of Norway?"), analyze(typed)
    assert [token.span.of(typed) for token in analysis.tokens] == [token.text for token in analysis.tokens]
    assert analysis.lexical_type == "population"
    assert dict(analysis.type_probabilities) == pytest.approx(dict(clean.type_probabilities), abs=0.01)


@pytest.mark.parametrize("question", ["Which mutex guards the async queue?", "Did Jonson meet the WHO in Lincon?"])
def test_jargon_and_names_are_not_taken_for_slips(question):
    assert all(token.form == token.text for token in analyze(question).tokens)


@pytest.mark.parametrize(
    ("question", "asking"),
    [
        ("I want to know when the lease ends", "want know"),
        ("please list the fees", "please list"),
        ("why wont it boot", "wo nt"),
    ],
)
def test_the_words_that_only_ask_are_no_ground_constants(question, asking):
    constants = {span.of(question) for span in analyze(question).ground_constants}
    assert constants
    assert constants.isdisjoint(asking.split())


@pytest.mark.parametrize(
    ("question", "focus", "lexical_type", "relation", "roles"),
    [
        ("Who wrote Hamlet?", "Who", None, "write", {"subject": "?", "object": "Hamlet"}),
        ("Which Danish cities have a zoo?", "Which Danish cities", "city", "have", {"subject": "?", "object": "a zoo"}),
        ("What is the capital of Peru?", "the capital", "capital", "capital", {"value": "?", "of": "Peru"}),
        (
            "When was the bridge built by Eiffel?",
            "When",
            None,
            "build",
            {"time": "?", "object": "the bridge", "subject": "Eiffel"},
        ),
        ("How many moons does Mars have?", "How many moons", None, "have", {"object": "?", "subject": "Mars"}),
        ("When does the lease end?", "When", None, "end", {"time": "?", "subject": "the lease"}),
        ("Where was Marie Curie born?", "Where", None, "bear", {"place": "?", "object": "Marie Curie"}),
        ("Who was Hamlet written by?", "Who", None, "write", {"subject": "?", "object": "Hamlet"}),
        ("What is glass made of?", "What", None, "make", {"of": "?", "object": "glass"}),
        ("Who did Acme lay off in May?", "Who", None, "lay off", {"object": "?", "subject": "Acme", "in": "May"}),
        ("Which team has won the cup?", "Which team", "team", "win", {"subject": "?", "object": "the cup"}),
        ("In which year did Rome fall?", "which year", "year", "fall", {"in": "?", "subject": "Rome"}),
    ],
)
def test_focus_lexical_type_and_relation(question, focus, lexical_type, relation, roles):
    analysis = analyze(question)
    assert (analysis.focus.of(question), analysis.lexical_type) == (focus, lexical_type)
    assert analysis.relation.name == relation
    assert {role.name: "?" if role.asked else role.span.of(question) for role in analysis.relation.roles} == roles


def test_ground_constants_are_the_words_that_an_answer_would_repeat():
    question = "In what year did Marie Curie discover radium?"
    constants = {span.of(question) for span in analyze(question).ground_constants}
    assert {"Curie", "radium"} <= constants <= {"Marie", "Curie", "discover", "radium"}


def test_the_sense_suits_the_type_and_changing_it_changes_the_type():
    assert analyze("Which country surrounds Lesotho?").sense in ("state.n.04", "country.n.02")
    question = "Which crane is the tallest?"
    bird, machine = analyze(question, sense="crane.n.05"), analyze(question, sense="crane.n.04")
    assert (bird.sense, bird.answer_type) == ("crane.n.05", "ENTY:animal")
    assert machine.answer_type != "ENTY:animal"
    assert {"crane.n.04", "crane.n.05"} <= set(bird.senses)


def test_a_corrected_span_changes_the_type_and_a_corrected_type_wins():
    question = "Which river gave the city its name?"
    assert analyze(question).answer_type == "LOC:other"
    assert analyze(question, informer=Span(21, 25)).answer_type == "LOC:city"
    corrected = analyze(question, answer_type="mine", ground_constants=())
    assert (corrected.type_probabilities[0], corrected.ground_constants) == (("mine", 1.0), ())


def test_the_weights_shown_add_up_to_the_odds():
    analysis = analyze("Which port lies on the Elbe?")
    (first, likeliest), (second, next_likeliest) = analysis.type_probabilities[:2]
    clues = Analyzer.shipped().explain(analysis, first, against=second)
    assert sum(clue.weight for clue in clues) == pytest.approx(np.log(likeliest / next_likeliest), abs=0.01)
    assert any(analysis.informer in clue.spans for clue in analysis.clues[:3])


@pytest.mark.parametrize(("question", "cause"), [(" \n", "empty"), ("why " * 300, "1,200"), ("Who\ud800?", "Unicode")])
def test_what_is_no_question_is_refused(question, cause):
    with pytest.raises(AskwellError, match=cause):
        analyze(question)


WORDS = [
    "what",
    "who",
    "how",
    "which",
    "this",
    "is",
    "of",
    "the",
    "'s",
    "name",
    "city",
    "many",
    "?",
    ",",
    "-",
    '"',
    "😀",
    "é",
    "\u200b",
    "\xa0",
    "\n",
    "1990",
    "called",
    "did",
    "by",
    "end",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.one_of(st.lists(st.sampled_from(WORDS)).map(" ".join), st.text(max_size=30)).filter(str.strip))
def test_any_text_gets_spans_inside_it(question):
    analysis = analyze(question)
    roles = analysis.relation.roles if analysis.relation else ()
    for span in filter(
        None, [analysis.informer, analysis.focus, *analysis.ground_constants, *(role.span for role in roles)]
    ):
        assert 0 <= span.start < span.end <= len(question)
    assert sum(chance for _, chance in analysis.type_probabilities) == pytest.approx(1)
