"""Names, coreference and patterns, on real parses."""

import pytest

from askwell.knowledge.extraction.patterns import find_statements
from askwell.knowledge.model import Origin
from askwell.language.parse.coreference import find_mentions
from askwell.language.parse.parses import Parse, parse_sentences
from askwell.language.parse.tree import Tree
from askwell.language.text.sentences import split_sentences


def tree_of(text):
    return Tree(text, Parse.joined(parse_sentences([(span.start, span.of(text)) for span in split_sentences(text)])))


def meanings(text):
    tree = tree_of(text)
    return {tree.phrase(mention.first, mention.last): mention.name for mention in find_mentions(tree)}


def statements(text, origin):
    tree = tree_of(text)
    found = find_statements(tree, find_mentions(tree))
    return {(one.head.text, one.relation, one.tail.text) for one in found if one.origin is origin}


@pytest.mark.parametrize(
    ("text", "written", "meant"),
    [
        ("Erik Wesner will talk. Though Wesner's parents are from Poland, he was born here.", "he", "Erik Wesner"),
        ("Erik Wesner will talk. Wesner lives here.", "Wesner", "Erik Wesner"),
        ("Mrs. Jane Holt hired John Marsh. He thanked her.", "her", "Jane Holt"),
        ("Mrs. Jane Holt hired John Marsh. He thanked her.", "He", "John Marsh"),
        ("Acme Inc. makes anvils. The company is old.", "The company", "Acme Inc."),
        ("The European Commission met. Then the Commission voted.", "the Commission", "European Commission"),
        ("The World Health Organization met. Later the WHO voted.", "WHO", "World Health Organization"),
        ("John Henry Dearle was a weaver. Some cloth is signed J. H. Dearle.", "J. H. Dearle", "John Henry Dearle"),
        ("Samuel Clemens, better known as Mark Twain, wrote novels.", "Mark Twain", "Samuel Clemens"),
        ("The Republic of Kenya is large. Kenya is hot, and Kenya is dry.", "Republic of Kenya", "Kenya"),
        ("Anne of Cleves left Cleves in 1539.", "Cleves", "Cleves"),
        ("George H. W. Bush had a son. George W. Bush ran too.", "George W. Bush", "George W. Bush"),
        ("Ken Griffey Jr. spoke. Then Griffey left.", "Griffey", "Ken Griffey Jr."),
        ("Ken Griffey Jr. spoke. Ken Griffey left.", "Ken Griffey", "Ken Griffey Jr."),
        ("Martin Luther King Jr. spoke. He left.", "He", "Martin Luther King Jr."),
        ("Donald Trump has a son. Donald Trump Jr. spoke.", "Donald Trump", "Donald Trump"),
        ("Mr. John Smith hired Mrs. Jane Smith. Later Mrs. Smith left.", "Mrs. Smith", "Jane Smith"),
        ("Mr. John Smith signed it. Later Mrs. Smith objected.", "Mrs. Smith", "Mrs. Smith"),
        ("Mrs. Jane Holt signed it. Later Mrs. Holt objected.", "Holt", "Jane Holt"),
        ("Jane Holt signed it. Later Ms. Holt objected.", "Holt", "Jane Holt"),
        ("Harold Holt signed it. Later Mr. Holt objected.", "Holt", "Harold Holt"),
        ("Harold Holt signed it. Later Mrs. Holt objected.", "Mrs. Holt", "Mrs. Holt"),
        ("Mr. Ellis won the raffle. Later Ellis left.", "Ellis", "Mr. Ellis"),
        ("The Toyota Avalon is a car. Toyota sells it.", "Toyota", "Toyota"),
    ],
)
def test_what_a_mention_stands_for(text, written, meant):
    assert meanings(text)[written] == meant


def test_a_title_is_no_name_but_tells_relatives_apart():
    assert meanings("Mr. Smith sold it to Mrs. Smith.") == {"Mr. Smith": "Mr. Smith", "Mrs. Smith": "Mrs. Smith"}


def test_an_empty_it_stands_for_nothing():
    assert "It" not in meanings("Acme Inc. makes anvils. It is clear that they sell.")


def test_a_name_in_constant_use_is_not_short_for_a_rare_one():
    text = "Ships sail far. " + "Barges go down the Rhine. " * 9 + "Few reach the Alpine Rhine."
    assert meanings(text)["Rhine"] == "Rhine"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Quill is a researcher.", {("Ada Quill", "is a", "researcher")}),
        ("We met Ada Quill, a chemist.", {("Ada Quill", "is a", "chemist")}),
        ("They mine metals such as tin and zinc.", {("tin", "is a", "metal"), ("zinc", "is a", "metal")}),
        ("They sell violins and other instruments.", {("violin", "is a", "instrument")}),
        ("Overheating is a thermal problem.", {("overheating", "is a", "thermal problem")}),
        ("Bavaria is part of Germany.", {("Bavaria", "part of", "Germany")}),
        ("The height of Mount Kenya is known.", {("Mount Kenya", "has attribute", "height")}),
        ("Ada Quill is not a researcher.", set()),
        ("Ada Quill might be a spy.", set()),
        ("The problem was a leak.", set()),
    ],
)
def test_patterns(text, expected):
    assert statements(text, Origin.PATTERN) == expected


def test_a_denied_link_is_no_edge():
    assert statements("Ada Quill visited Oslo.", Origin.WORDING) == {("Ada Quill", "visited", "Oslo")}
    assert statements("Ada Quill never visited Oslo.", Origin.WORDING) == set()
