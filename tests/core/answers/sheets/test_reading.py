import pytest
from hypothesis import given, settings, strategies as st

from askwell import Document, Span
from askwell.answers.sheets.reading.context import Cue, context_features
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.names import whole_name
from askwell.answers.sheets.reading.thesaurus import field_asked_for, fields, fields_labelled
from askwell.answers.sheets.reading.windows import Window
from askwell.answers.sheets.values import magnitude, mentions, normalised, value_in
from askwell.questions import TYPES

PIECES = [
    "Total",
    ":",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    ". ",
    "$1,200.50",
    "3 May 2021",
    "two (2) years",
    "😀",
    "é",
    "(",
    "-",
]
texts = st.lists(st.sampled_from([*PIECES, "word " * 60]), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("words", "kind", "text", "size"),
    [
        ("31st day of May , 2005", "date", "2005-05-31", None),
        ("JUNE 3, 2019", "date", "2019-06-03", None),
        ("4-Sep-21", "date", "2021-09-04", None),
        ("12/31/99", "date", "1999-12-31", None),
        ("January 2011", "date", "2011-01", None),
        ("thirty-six (36) months", "duration", "36 months", 1095.75),
        ("one hundred twenty days", "duration", "120 days", 120),
        ("third anniversary", "duration", "3 years", 1095.75),
        ("five business days", "duration", "5 business days", 5),
        ("1.468,46 EUR", "money", "EUR 1,468.46", 1468.46),
        ("$4.6 million", "money", "$4.6 million", 4_600_000),
        ("£61m", "money", "£61m", 61_000_000),
        ("2.5 per cent", "percent", "2.5 per cent", 2.5),
        ("CM/25/00917", "code", "CM/25/00917", None),
    ],
)
def test_a_value_is_found_whole_and_written_one_way(words, kind, text, size):
    assert list(mentions(f"It was {words}, then.")) == [(Span(7, 7 + len(words)), kind)]
    assert normalised(words) == text and (size is None or magnitude(value_in(text)) == size)


@pytest.mark.parametrize(
    "values",
    [
        ("66.000,00 EUR", "\t", "6 months"),
        ("120 €", "\n", "3"),
        ("1.250,00 €", " ", "2.500,00 €"),
        ("2019", " ", "$ 120"),
        ("1", "\t", "March 3, 2025"),
    ],
)
def test_a_value_takes_nothing_from_its_neighbour(values):
    text = "".join(values)
    assert [span.of(text) for span, _ in mentions(text)] == [values[0], values[2]]


@pytest.mark.parametrize(
    ("selected", "value"), [("is $1,200 or", "$1,200"), ("1,2", "$1,200"), ("is $1,", "$1,200"), ("450 EUR", "450 EUR")]
)
def test_a_selection_is_rounded_to_its_value_but_loses_no_figures(selected, value):
    layout = Layout(Document("d", text := "It is $1,200 or else 450 EUR 6 times."))
    start = text.index(selected)
    assert layout.value_in(Span(start, start + len(selected)), "money").of(text) == value


@pytest.mark.parametrize("part", [Span(0, 9), Span(5, 9)])
def test_a_greeting_is_no_part_of_a_name(part):
    assert whole_name(text := "Dear Sara Holm, welcome.", part).of(text) == "Sara Holm"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Number: 12    Date: 4 May", {"Number": "12", "Date": "4 May"}),
        ("Client: Ann Lee Invoice Date: 4 May", {"Client": "Ann Lee", "Invoice Date": "4 May"}),
        ("Bill\n\nDue Date\n4 May\n\nTotal due     $4", {"Due Date": "4 May", "Total due": "$4"}),
        ("Our offer\n\n4 May 2025\n\nDear Ms. Ann Lee, we are glad.", {"Dear": "Ms. Ann Lee"}),
        ("Dear Sir or Madam,\nIt is so.", {}),
        ("Sold to:\n\nFoo Ltd\n1 Road", {"Sold to": "Foo Ltd"}),
    ],
)
def test_labels_are_known_in_their_usual_layouts(text, found):
    assert {label: span.of(text) for span, label in Layout(Document("d", text)).fields.items()} == found


def test_a_field_is_known_by_its_other_names_and_by_no_others():
    total = field_asked_for("Sum", "What is the total?")
    assert total in fields_labelled("Balance due (USD)") and total not in fields_labelled("Subtotal")
    assert field_asked_for("Date", "When was the roof last mended?") is None
    assert all(field.answer_type in ("", *TYPES) for field in fields())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts)
def test_a_window_maps_back_to_the_words_of_its_document(text):
    layout = Layout(Document("d", text))
    for span in (*layout.values, *layout.fields, *layout.opening) if layout.stems else ():
        assert 0 <= span.start < span.end <= len(text) and context_features(layout, span)
        assert all(one.start < one.end for one in Cue.at(layout, span).find(layout))
        window = Window.around(layout, span)
        assert window.span.contains(span)
        assert all(text[at] == letter for at, letter in zip(window.origins, window.text, strict=False) if at >= 0)
