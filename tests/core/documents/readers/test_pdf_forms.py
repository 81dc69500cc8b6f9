"""What a reader of the page knows: labels and values, ticks, strike-outs, line numbers, listings and accents."""

from itertools import product

import pytest
from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfdoc, pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

CUSTOMER = [("Customer:", "Gannet Boatyard"), ("Contact:", "Hugo Marchetti"), ("Order number:", "PO-8830")]
INVOICE = [("Invoice number:", "INV-2042"), ("Invoice date:", "9 May 2025"), ("Due date:", "8 June 2025")]


class Sheet(Canvas):
    def write(self, x, y, text, font="Helvetica", size=10):
        """Gives where the text ends."""
        self.setFont(font, size)
        self.drawString(x, y, text)
        return x + self.stringWidth(text)


@pytest.fixture
def page(tmp_path):
    return Sheet(str(tmp_path / "page.pdf"), pagesize=A4)


@pytest.fixture
def printed(page, read):
    def printed():
        page.showPage()
        page.save()
        return read("page.pdf")

    return printed


def spans(document, kind):
    return [block.span.of(document.text) for block in document.blocks if block.kind == kind]


def pairs(document):
    found = (block for block in document.blocks if block.kind == "pair")
    return [(block.lead.of(document.text).rstrip(":"), block.span.of(document.text)) for block in found]


def bare(labelled):
    return [(label.rstrip(":"), value) for label, value in labelled]


@pytest.mark.parametrize("row_by_row", [False, True])
@pytest.mark.parametrize("manner", ["colons", "bold", "run in"])
def test_blocks_of_labels_side_by_side_are_read_one_after_the_other(page, printed, row_by_row, manner):
    places = [(x, row, pair) for x, block in ((50, CUSTOMER), (330, INVOICE)) for row, pair in enumerate(block)]
    for x, row, (label, value) in sorted(places, key=lambda place: place[1] * row_by_row):
        if manner == "run in":
            page.write(x, 730 - 16 * row, f"{label} {value}")
        else:
            page.write(x, 730 - 16 * row, *((label,) if manner == "colons" else (label[:-1], "Helvetica-Bold")))
            page.write(x + 100, 730 - 16 * row, value)
    document = printed()
    assert pairs(document) == bare(CUSTOMER + INVOICE) and not document.tables


def test_terms_beside_their_meanings_are_pairs(page, printed):
    terms = [("GRT", "Gross register tonnage"), ("LOA", "Length over all"), ("MHW", "Mean high water")]
    for row, (term, meaning) in enumerate(terms):
        page.write(50, 700 - 12 * row, term)
        page.write(100, 700 - 12 * row, meaning)
    assert pairs(printed()) == terms


def test_a_value_may_wrap(page, printed):
    for row, (label, value) in enumerate([("Address:", "4 Mill Lane"), ("", "Oban"), ("Phone:", "01631 5550")]):
        page.write(50, 700 - 12 * row, label)
        page.write(130, 700 - 12 * row, value)
    assert pairs(printed()) == [("Address", "4 Mill Lane Oban"), ("Phone", "01631 5550")]


@pytest.mark.parametrize("boxed", [False, True])
@pytest.mark.parametrize(("font", "size", "colon"), [("Helvetica", 7, ""), ("Helvetica", 10, ":")])
def test_labels_above_their_values(page, printed, boxed, font, size, colon):
    for y, block in ((700, CUSTOMER), (665, INVOICE)):
        for column, (label, value) in enumerate(block):
            page.write(50 + 150 * column, y, label[:-1] + colon, font, size)
            page.write(50 + 150 * column, y - 13, value)
            if boxed:
                page.rect(46 + 150 * column, y - 24, 150, 35)
    document = printed()
    assert pairs(document) == bare(CUSTOMER + INVOICE) and not document.tables


def test_a_large_figure_belongs_to_the_label_over_it(page, printed):
    page.write(50, 700, "NET PROFIT", "Helvetica-Bold", 9)
    page.write(50, 676, "$67,845", size=22)
    assert pairs(printed()) == [("NET PROFIT", "$67,845")]


def test_fields_are_read_in_place_under_their_printed_labels(page, printed):
    def field(x, y, value):
        page.acroForm.textfield(name=f"f{x}_{y}", tooltip="Hint", value=value, x=x, y=y - 4, width=110, height=16)

    field(50, 622, "Harbour pilot")
    field(380, 700, "1971")
    field(120, 700, "Ada Quill")
    field(120, 675, "")
    field(88, 570, "Ada Quill")
    page.write(50, 700, "Full name")
    page.write(300, 700, "Year of birth:")
    page.write(50, 675, "Town")
    page.write(50, 640, "Occupation")
    page.write(50, 570, "I, Mrs   ____________________ , agree to all of the terms above.")
    page.textAnnotation("Check this", T=pdfdoc.PDFString("Reviewer"))
    document = printed()
    assert pairs(document) == [("Full name", "Ada Quill"), ("Year of birth", "1971"), ("Occupation", "Harbour pilot")]
    assert document.text.endswith("I, Mrs Ada Quill , agree to all of the terms above.\n\nCheck this")
    assert not any(word in document.text for word in ("Hint", "f50", "Reviewer"))


def test_fields_fill_the_cells_of_a_table(page, printed):
    rows = [["Ship", "Crew", "Tons"], ["Aurora", "", "840"], ["Cygnet", "4", "95"]]
    grid = platypus.Table(rows, 80, 20, [("GRID", (0, 0), (-1, -1), 0.5, "black")])
    grid.wrapOn(page, 500, 500)
    grid.drawOn(page, 50, 600)
    page.acroForm.textfield(name="crew", value="12", x=132, y=622, width=76, height=16)
    assert printed().tables[0].row(1) == ["Aurora", "12", "840"]


@pytest.mark.parametrize(
    ("kind", "box_first"), [*product(["checkbox", "radio", "cross", "letter"], [True, False]), ("dingbat", True)]
)
@pytest.mark.parametrize("step", [(0, -20), (110, 0)])
def test_a_box_is_written_before_its_option(page, printed, kind, step, box_first):
    face = ttfonts.TTFont("Boxes", "Vera.ttf")
    face.face.name = b"Wingdings-Regular"
    pdfmetrics.registerFont(face)
    page.write(50, 730, "How will you pay?")
    for number, option in enumerate(["By cheque", "By card", "In cash"]):
        x, y, is_ticked = 50 + number * step[0], 700 + number * step[1], number == 1
        end = page.write(x + 16 * box_first, y, option)
        x = x if box_first else end + 6
        if kind == "checkbox":
            page.acroForm.checkbox(name=f"c{number}", checked=is_ticked, x=x, y=y - 1, size=10)
        elif kind == "radio":
            page.acroForm.radio(name="pay", value=f"v{number}", selected=is_ticked, x=x, y=y - 1, size=10)
        elif kind == "dingbat":
            page.write(x, y, "þ" if is_ticked else "¨", "Boxes")
        else:
            page.rect(x, y - 1, 10, 10)
            if is_ticked and kind == "cross":
                page.lines([(x, y - 1, x + 10, y + 9), (x, y + 9, x + 10, y - 1)])
            elif is_ticked:
                page.write(x + 2, y, "X")
    document = printed()
    assert document.text.split("\n\n") == ["How will you pay?", "☐ By cheque", "☒ By card", "☐ In cash"]
    assert len(spans(document, "unticked")) == 2


@pytest.mark.parametrize("manner", ["rule", "bar", "annotation", "underline"])
def test_struck_out_words_are_marked_and_underlined_ones_are_not(page, printed, manner):
    page.write(50, 700, "The rent is $900 a week $950 a month from May.")
    left, right = (50 + page.stringWidth(text) for text in ("The rent is ", "The rent is $900 a week"))
    if manner == "annotation":
        page.highlightAnnotation("", (left, 697.5, right, 709))
        annotation = page._doc.idToObject[page._annotationrefs[-1].name]
        entries = annotation.Dict()
        entries["Subtype"] = "/StrikeOut"
        annotation.Dict = lambda: entries
    elif manner == "bar":
        page.rect(left, 702.6, right - left, 0.6, stroke=0, fill=1)
    else:
        page.line(left, y := 703 if manner == "rule" else 698.5, right, y)
    document = printed()
    assert document.text == "The rent is $900 a week $950 a month from May."
    assert spans(document, "struck") == ([] if manner == "underline" else ["$900 a week"])


@pytest.mark.parametrize("numbers_first", [False, True])
@pytest.mark.parametrize("font", ["Courier", "Times-Roman"])
def test_a_transcript_loses_its_line_numbers(page, printed, numbers_first, font):
    said = [
        "Q. How many ships did you see on",
        "the morning of the storm?",
        "A. There were 14 of them at the",
        "north quay.",
    ]
    items = [(60 - 6 * (row > 8), row, str(row + 1)) for row in range(25)]
    items += [(130 if text[1] == "." else 90, row, text) for row, text in enumerate(said * 5)]
    for x, row, text in items if numbers_first else sorted(items, key=lambda item: item[1]):
        page.write(x, 760 - 24 * row, text, font, 12)
    document = printed()
    assert document.text.split("\n\n") == [" ".join(said[:2]), " ".join(said[2:])] * 5
    assert not spans(document, "code")


def test_a_numbered_column_of_a_table_stays(page, printed):
    rows = [[str(number), "Tides and currents", f"{number} May"] for number in range(1, 26)]
    for number, row in enumerate(rows):
        for x, text in zip((60, 100, 260), row, strict=True):
            page.write(x, 760 - 24 * number, text)
    assert printed().tables[0].rows == rows


def test_a_listing_keeps_its_lines_and_indentation(page, printed):
    code = ["def toll(tons):", "    rate = 4    # pence", "    fee = 10    # flat", "", "    return tons * rate + fee"]
    page.write(50, 700, "The toll for a ship is worked out from its tonnage, as follows:")
    for row, text in enumerate(code):
        page.write(60, 680 - 12 * row, text, "Courier")
    page.write(50, 610, "It is paid at the harbour office.")
    document = printed()
    assert spans(document, "code") == ["\n".join(code)] and document.text.endswith(
        "\n\nIt is paid at the harbour office."
    )


@pytest.mark.parametrize("accent_first", [True, False])
def test_accents_drawn_apart_join_their_letters(page, printed, accent_first):
    x = 50
    for text, accent in [("Poincar", ""), ("e", "´"), (" met G", ""), ("o", "¨"), ("del; it´s `so`.", "")]:
        drawn = [(x, text), (x + 1.1, accent)]
        for left, characters in drawn[::-1] if accent_first else drawn:
            page.write(left, 700, characters)
        x += page.stringWidth(text)
    assert printed().text == "Poincaré met Gödel; it´s `so`."


def test_text_off_the_edge_is_kept_unless_another_page_shows_it(page, printed):
    page.write(50, 700, "The left page.")
    page.write(650, 700, "The right page.")
    page.write(650, 600, "Pasteboard")
    page.showPage()
    page.write(50, 600, "The right page.")
    assert printed().text == "The left page.\n\nPasteboard\n\nThe right page."
