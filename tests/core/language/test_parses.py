from hypothesis import given, settings, strategies as st

from askwell.language.parse.parses import Parse, parse_sentences


def test_offsets_are_the_documents_whatever_the_spacing():
    text = "😀 Intro.\r\n\r\nAda Lovelace was born\r\nin  London in 1815."
    (parse,) = parse_sentences([(12, text[12:])])
    assert {(label, text[start:end]) for label, start, end in parse.entities} >= {("GPE", "London"), ("DATE", "1815")}
    assert ("np", "Ada Lovelace") in {(label, text[start:end]) for label, start, end in parse.phrases}
    assert ("vp", "was born") in {(label, text[start:end]) for label, start, end in parse.phrases}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("ab1 .,'-\n\r\t\u00a0\u2028😀é", max_size=30), max_size=3), st.integers(0, 2**30))
def test_tokens_cover_the_text_and_survive_storage(texts, offset):
    sentences = [(offset + 100 * number, text) for number, text in enumerate(texts)]
    parses = parse_sentences(sentences)
    for (at, text), parse in zip(sentences, parses, strict=True):
        words = [text[start - at : end - at] for start, end in zip(parse.starts, parse.ends, strict=True)]
        assert "".join(words) == "".join(text.split())
    joined = Parse.joined(parses)
    assert Parse.from_bytes(joined.to_bytes()).rows.tolist() == joined.rows.tolist()
