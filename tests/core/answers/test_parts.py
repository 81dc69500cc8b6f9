import pytest

from askwell.answers.decomposition import constraints, nested
from askwell.answers.query import Query
from askwell.answers.ranking.merging import value_of
from askwell.answers.scoring.type_fit import Profile


@pytest.mark.parametrize(
    ("one", "other"),
    [("4 July 1776", "July 4, 1776"), ("the Nile", "Nile."), ("three", "3"), ("1,200", "1200"), ("Café", "cafe")],
)
def test_equal_values(one, other):
    assert value_of(one) == value_of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("July 1776", "4 July 1776"),
        ("-5", "5"),
        ("$5", "€5"),
        ("1.5", "15"),
        ("1.5", "1-5"),
        ("C++", "C#"),
        ("vitamin A", "vitamin"),
    ],
)
def test_different_values(one, other):
    assert value_of(one) != value_of(other)


@pytest.fixture
def query(project):
    return lambda question: Query.of(project.analyze(question), project.index.snapshot())


@pytest.mark.parametrize(
    ("question", "inner", "outer"),
    [
        ("Where was the author of Dune born?", "Who is the author of Dune?", "Where was X born?"),
        ("When did Acme's founder die?", "Who is Acme's founder?", "When did X die?"),
        ("What river runs through the capital of Peru?", "What is the capital of Peru?", "What river runs through X?"),
        ("How old is the woman who painted Nightfall?", "Which woman painted Nightfall?", "How old is X?"),
    ],
)
def test_nested_questions(query, question, inner, outer):
    parts = nested(query(question))
    assert (parts.inner, parts.outer("X")) == (inner, outer)


@pytest.mark.parametrize(
    "question", ["Who is the author of Dune?", "When did Rome fall?", "Who founded Smith and Sons?"]
)
def test_simple_questions_stay_whole(query, question):
    assert (nested(query(question)), constraints(query(question))) == (None, None)


def test_two_constraints(query):
    halves = constraints(query("Which city has a harbour and lies on the Elbe?"))
    assert halves == ("Which city has a harbour?", "Which city lies on the Elbe?")


def test_the_type_match_has_learned_what_to_look_for(project):
    assert "entity QUANTITY" in dict(project.looks_for("how far"))
    assert "is a city.n.01" in dict(project.looks_for("what city"))
    assert "when" in dict(project.looked_for_by("1889"))


def test_a_new_type_learns_what_its_answers_look_like():
    parts = Profile.learned([], ["AX-204", "BQ-17", "ZT-9001"], ["Bergen"])
    assert parts.fit("KL-55") > 0 > parts.fit("Oslo")
    trees = Profile.learned(["tree.n.01"], [], [])
    assert trees.fit("a tall birch") > 0 > trees.fit("a spanner")
