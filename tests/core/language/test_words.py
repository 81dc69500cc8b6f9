from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st

from askwell.language.text.words import normal, normal_words, split_words, stem

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Who wrote C++ 2.0?", "who wrote c 2 0"),
        ("snake_case, well-known; dog's", "snake_case well known dog s"),
        ("The ofﬁce", "the office"),
        ("Café cafe\u0301 STRASSE Straße Łódź", "cafe cafe strasse strasse lodz"),
        ("co\u00adoperate", "cooperate"),
        ("10² Paris² H₂O", "10 paris h2o"),
        ("😀Oslo❤️x", "oslo x"),
        ("東京 tower", "東 京 tower"),
        ("ΟΔΟΣ οδός", "οδοσ οδοσ"),
        ("lone \ud83d surrogate", "lone surrogate"),
        (" ?! ", ""),
    ],
)
def test_words_in_their_normal_form(text, words):
    assert normal_words(text) == words.split()


def test_offsets_are_python_characters():
    text = "😀 Who wrote Dune?"
    assert [(span.start, span.end) for span in split_words(text)] == [(2, 5), (6, 11), (12, 16)]


def test_stems_group_the_forms_of_a_word():
    assert stem("Running") == stem("runs") != stem("runner")


@seeded
@given(st.text() | st.text(st.characters(max_codepoint=127)))
def test_words_are_apart_and_hold_no_blank(text):
    spans = split_words(text)
    assert all(span.start < span.end <= len(text) and len(span.of(text).split()) == 1 for span in spans)
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert normal_words(text) == [normal(span.of(text)) for span in spans]


@seeded
@given(st.text(), st.text())
def test_what_stands_beyond_a_blank_does_not_change_a_word(first, second):
    assert normal_words(f"{first} {second}") == normal_words(first) + normal_words(second)


def test_no_letter_has_a_normal_form_that_would_break_the_vocabulary():
    """A segment keeps its words as lines of one text."""
    letters = " ".join(chr(code) for code in range(0x20000) if not 0x3400 <= code < 0xE000)
    assert all(word and "\n" not in word for word in normal_words(letters))
