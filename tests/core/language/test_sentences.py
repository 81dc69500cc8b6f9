import pytest
from hypothesis import given, settings, strategies as st

from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left!| Did you?",
        "Dr. Smith met Mr. J. R. Jones in St. Louis.| They talked.",
        "It cost $3.50 (see Fig. 2 and No. 7).| That was all.",
        "She moved to the U.S.| The move was hard.",
        "The U.S. Navy came, e.g. Admiral Byrd.",
        "Smith et al. found it in E. coli.| Others did not.",
        'He said "Stop."| She stopped.',
        "It fell in 1453.[12]| Trade moved west.",
        "an experimental study .| the results agree .",
        "Introduction\n|Ada was born in 1815.",
        "Intro\r\n\r\n|Ada was born in 1815.",
        "This line was wrapped by an editor at a fixed width near\nLondon, and goes on here.| Next.",
        "Bring these:\n|- a rope\n|- a lamp",
        "1. Open the lid.\n|2. Pour.",
        "今日は晴れ。|明日は雨。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    assert [span.of(text) for span in split_sentences(text)] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("text", ["word " * 3000, "x" * 5000, "." * 5000, "a. " * 3000, "\n" * 5000 + "end"])
def test_a_text_without_pauses_is_still_cut(text):
    assert 0 < max(span.end - span.start for span in split_sentences(text)) <= LONGEST_SENTENCE


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*" \n\r\t.!?\"')\u2029\x1c\x85😀", "Dr", "The", "cat", "U.S", "1", "- "]) | st.text()))
def test_every_visible_character_is_in_one_sentence(pieces):
    text = "".join(pieces)
    sentences = [span.of(text) for span in split_sentences(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
