import random

import pytest

from askwell.documents.known_as import in_words, subjects
from askwell.documents.model import Document
from askwell.documents.readers.naming import date_of, title_of
from askwell.documents.structure.passages import Cutter
from askwell.documents.structure.renderings import render
from askwell.language.text.words import word_bounds
from askwell.spans import Span


def blocks(text, kind):
    found = (block for block in Document("a", text).blocks if block.kind == kind)
    return [(block.lead and block.lead.of(text), block.span.of(text)) for block in found]


def passages(document):
    return list(Cutter(document, *(side.tolist() for side in word_bounds(document.text))).passages())


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("markers", ["--", "••", ("1.", "2."), ("(a)", "(b)")])
def test_a_list_has_its_lead_in(gap, markers):
    items = f"{markers[0]} a passport{gap}{markers[1]} two photos"
    assert blocks(f"It is quick. Bring these:{gap}{items}\n\nThat is all.", "list") == [("Bring these:", items)]


def test_an_item_leads_those_under_it():
    assert blocks("- Fruit\n  - figs\n  - pears\n- Bread", "list")[1:] == [("- Fruit", "- figs\n  - pears")]


def test_labels_and_their_values():
    text = "Tenant: Ada Holt\nRent per month: $980\n\nOffice hours:\nMondays at 3\n\nAt 10:30 she said: no."
    assert blocks(text, "pair") == [
        ("Tenant:", "Ada Holt"),
        ("Rent per month:", "$980"),
        ("Office hours:", "Mondays at 3"),
    ]


@pytest.mark.parametrize(
    "text",
    ["1. Is it open?\n\nYes, daily.\n\n2. Who runs it?\n\nAda.", "Q: Is it open? Yes, daily.\nQ: Who runs it? Ada."],
)
def test_questions_and_their_answers(text):
    assert [answer for _, answer in blocks(text, "question")] == ["Yes, daily.", "Ada."]


@pytest.mark.parametrize(
    "text", ["Why does it matter?\n\nNobody knows.", "1. Is it open?\n2. Who runs it?\n3. What is it?"]
)
def test_a_rhetorical_question_and_an_exam_have_no_answers(text):
    assert not blocks(text, "question")


@pytest.mark.parametrize(
    ("text", "unticked"),
    [
        ("Paid by: ☐ Cash ☒ Card ☐ Cheque", ["☐ Cash", "☐ Cheque"]),
        ("Smoker? Yes ☐ No ☒", ["Yes ☐"]),
        ("Plan:\n[ ] Basic\n[x] Family", ["[ ] Basic"]),
        ("To do\n☐ Call Ada by Friday\n☒ Pay the rent", []),
    ],
)
def test_an_option_that_is_not_ticked(text, unticked):
    assert [option for _, option in blocks(text, "unticked")] == unticked


def test_a_passage_keeps_a_list_with_its_lead_in_and_an_answer_with_its_question():
    filler = "This sentence is here only to fill the space with many more words than a passage needs to have. " * 2
    listing = f"Bring these:\n\n- {filler}\n\n- a passport"
    faq = ["1. Is it open?\n\nYes.", f"2. Who runs it?\n\n{filler}\n\nAda does.", "3. Is it free?\n\nNo."]
    document = Document("a", "\n\n".join([filler.strip(), listing, *faq]))
    assert [one.span.of(document.text) for one in passages(document)] == [filler.strip(), listing, *faq]


@pytest.mark.parametrize("seed", range(60))
def test_passages_cover_the_text_and_a_rendering_maps_back_to_it(seed):
    rng = random.Random(seed)
    parts = [
        "Bring:",
        "- a fig",
        "  - a pear.",
        "1. Is it open?",
        "Q: Why so? Because.",
        "Name: Ada",
        "☐ Yes ☒ No",
        "",
        "",
    ]
    parts += ["It rained 𝒳 all day. " * rng.randrange(30), "[ ] milk", "A. Smith", "\t"]
    document = Document("a", rng.choice(["\n", "\r\n"]).join(rng.choices(parts, k=25)))
    cut = [one.span for one in passages(document)]
    assert " ".join(span.of(document.text) for span in cut).split() == document.text.split()
    assert all(0 <= block.span.start < block.span.end <= len(document.text) for block in document.blocks)
    for rendering in (render(document, span) for span in cut):
        for start, end in zip(*word_bounds(rendering.text), strict=True):
            source = rendering.source(word := Span(int(start), int(end)))
            assert source is None or source.of(document.text) == word.of(rendering.text)


@pytest.mark.parametrize(
    "claimed", ["10811.exe", "Slide 1", "Microsoft Word - draft3.doc", "untitled", "4471", "Old menu"]
)
def test_a_title_that_misleads_gives_way_to_the_heading(claimed):
    text = "Harbour rules\n\n" + "Boats must be tied up. " * 80
    assert title_of(claimed, text, [(1, Span(0, 13))], "scan") == "Harbour rules"
    assert title_of("Rules for boats", text, [(1, Span(0, 13))], "scan") == "Rules for boats"


@pytest.mark.parametrize(
    ("text", "saved", "date"),
    [
        ("Invoice\n\nDue date: 2 April 2025\n\nInvoice date: 3 March 2025", "2011-05-05", "2025-03-03"),
        ("Acme Ltd\n\nMarch 3, 2025\n\nDear Ada,", "2011-05-05", "2025-03-03"),
        ("Term dates\n\n3 March 2025\n\n9 May 2025", "2024-05-05", "2024-05-05"),
        ("Notes", "2013-12-23", ""),
    ],
)
def test_a_document_dates_itself(text, saved, date):
    assert date_of(text, saved) == date


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("Customer: Tansy Nursery\nInvoice number: INV-7\nTotal: $5", ["Tansy Nursery", "INV-7"]),
        ("Claim number: 1\n\nClaim number: 2", []),
        ("Priya Raman\n\nShe is a surveyor.", ["Priya Raman"]),
        ("She is a surveyor who\nlives here.", []),
    ],
)
def test_what_a_document_is_about(text, about):
    assert [span.of(text) for span in subjects(Document("/a.txt", text, path="/a.txt"))] == about


def test_a_files_name_in_words():
    assert in_words("lease_millLane2024.docx") == "lease mill Lane 2024.docx"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_terms_with_indented_definitions_are_a_list(line_end):
    text = (
        "  The grades are:\n\n  gale\n      breaks twigs, and\n      slows walkers.\n\n      It is common.\n\n"
        "  severe storm\n      uproots trees.\n  calm\n      lets smoke rise.\n\n  Heed them.\n\nTides\n\n  They turn."
    ).replace("\n", line_end)
    ((lead, listed),) = blocks(text, "list")
    assert lead == "The grades are:"
    assert listed.startswith("gale") and listed.endswith("smoke rise.")
    assert [term for term, _ in blocks(text, "item")] == ["gale", "severe storm", "calm"]


@pytest.mark.parametrize(
    "text",
    [
        "Run this:\n\nmake all\n    --quiet\n\nThen wait.",
        "Write:\n\nif calm:\n    sail()\nelse:\n    wait()\n",
        "The grades.\n\ngale\n    breaks twigs.\ncalm\n    lets smoke rise.",
    ],
)
def test_other_indented_text_defines_nothing(text):
    assert blocks(text, "list") == []


def test_a_term_is_not_the_writer_of_its_definition():
    document = Document("a", "The grades are:\n\ngale\n    is when I stay in.\n\ncalm\n    is when I sail.")
    assert "when I sail" in render(document, Span(0, len(document.text))).text
