"""Connections, patterns and implied descriptions."""

from pathlib import Path

import pytest

from askwell.errors import AskwellError
from askwell.knowledge.entailment.description import Description, content_words
from askwell.knowledge.entailment.negation import is_description
from askwell.knowledge.entailment.taxonomy import Taxonomy

QUERY = "painkiller that does not upset the stomach"


def test_keywords_give_the_smallest_tree(mined):
    tree = mined.knowledge.connect("How are Tesla and Morgan related?")[0]
    assert [{fact.head, fact.tail} for fact in tree.facts] == [
        {"Nikola Tesla", "Wardenclyffe Tower"},
        {"John Morgan", "Wardenclyffe Tower"},
    ]
    assert mined.knowledge.connect("Tesla, Oslo") == []


def test_a_pattern_gives_a_ranked_table(mined):
    table = mined.knowledge.match("?x is-a physicist; ?x born-in ?y; ?y located-in Poland")
    assert (table.variables, [row.values for row in table.rows]) == (("?x", "?y"), [("Marie Curie", "Warsaw")])
    rows = mined.knowledge.match("?x is a scientist").rows
    assert {row.values for row in rows} >= {("Marie Curie",), ("Niels Bohr",)}
    assert [row.confidence for row in rows] == sorted((row.confidence for row in rows), reverse=True)


@pytest.mark.parametrize(
    ("search", "query", "message"),
    [
        ("match", "?x juggles ?y", "names no relation"),
        ("match", "?x", "needs a head, a relation and a tail"),
        ("match", "?x born-in Atlantis", "nothing named Atlantis"),
        ("match", "?x financed Tower", "Did you mean Wardenclyffe Tower"),
        ("match", "", "has a variable"),
        ("connect", "Tesla", "from 2 to 6"),
        ("connect", "Tesla, Atlantis", "nothing named Atlantis"),
        ("entailed", "the", "Describe a thing"),
    ],
)
def test_a_bad_query_is_explained(mined, search, query, message):
    with pytest.raises(AskwellError, match=message):
        getattr(mined.knowledge, search)(query)


@pytest.mark.parametrize("is_mined", [True, False])
def test_a_description_finds_what_implies_it(mined, is_mined):
    if not is_mined:
        with mined.store.transaction() as db:
            for table in ("claims", "mentions", "mined"):
                db.execute(f"DELETE FROM {table}")
    implied = mined.knowledge.implied(QUERY)
    assert list(implied) == ["tylenol"]
    assert implied["tylenol"].chain == ("Tylenol — is a → painkiller", "upset stomach — is a → adverse effect")
    assert [mark.of(mined.document("tylenol").text) for mark in implied["tylenol"].marks][:2] == [
        "Tylenol",
        "adverse effects",
    ]
    assert mined.search(QUERY)[0].document == "tylenol"
    assert list(mined.knowledge.implied("painkiller that upsets the stomach")) == ["aspirin"]


def test_a_description_needs_no_annotation_beforehand(project):
    project.add(Path(__file__).with_name("documents.jsonl"), wait=False)
    assert list(project.knowledge.implied(QUERY)) == ["tylenol"]


@pytest.mark.parametrize(
    ("query", "sentence", "implies"),
    [
        ("bird that cannot fly", "Penguins cannot fly.", True),
        ("bird that cannot fly", "Penguins don't fly.", True),
        ("bird that cannot fly", "Sparrows fly.", False),
        ("bird that cannot fly", "Pigs cannot fly.", False),
        ("island with no snakes", "The island has no reptiles.", True),
        ("island with no reptiles", "The island has no snakes.", False),
        ("island that has reptiles", "The island has snakes.", True),
        ("island that has snakes", "The island has reptiles.", False),
        ("cheese without cow milk", "This cheese has no milk.", True),
        ("cheese without cow milk", "This cheese has no goat milk.", False),
        ("cake without nuts", "The cake has no eggs or nuts.", True),
        ("cake without nuts", "The cake has no eggs but has nuts.", False),
        ("cake without nuts", "The cake has no eggs and contains many nuts.", False),
        ("cake without nuts", "We sell a nut-free cake.", True),
        ("nut-free cake", "The cake is free of nuts.", True),
    ],
)
def test_the_specific_implies_the_general_and_the_reverse_under_negation(query, sentence, implies):
    score, _, _ = Description(query, Taxonomy([])).fit(sentence, [])
    assert (score >= 0.55) == implies


def test_not_only_denies_nothing():
    assert not any(word.denial for word in content_words("It is not only cheap."))


def test_only_a_short_plain_query_is_a_description():
    assert all(map(is_description, [QUERY, "cake without nuts", "farm that grows fruit"]))
    assert not any(map(is_description, ["cake", "who is not here", '"not here"', "cake -nuts not", "not " * 13, ""]))
