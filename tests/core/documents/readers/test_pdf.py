import shutil
from itertools import permutations

import pypdfium2
import pytest
from reportlab import platypus
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from askwell.documents.readers import ocr

pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
LEFT = [
    "The harbour of the town was built by",
    "Dutch engineers who came there in",
    "1650 and stayed for many years until",
]
RIGHT = [
    "the money for the work had run out.",
    "The lighthouse is a good deal newer",
    "and was first lit in the year 1902.",
]


def lines(texts, x=72, y=700, size=10):
    return [(text, x, y - 1.2 * size * row, size) for row, text in enumerate(texts)]


@pytest.fixture
def draw(tmp_path):
    """Write pages of (text, x, y, size) and pictures, in the order given."""

    def draw(*pages, **options):
        canvas = Canvas(str(tmp_path / "drawn.pdf"), **options)
        for page in pages:
            for item in page:
                if isinstance(item, ImageReader):
                    canvas.drawImage(item, 0, 0, 595, 842)
                else:
                    text, x, y, size = item
                    canvas.setFont("Vera", size)
                    canvas.drawString(x, y, text)
            canvas.showPage()
        canvas.save()
        return "drawn.pdf"

    return draw


@pytest.fixture
def scan(draw, tmp_path):
    pdf = pypdfium2.PdfDocument((tmp_path / draw(lines(["The bridge opened in 1932."], size=14))).read_bytes())
    return pdf[0].render(2).to_pil()


def test_every_page_is_an_extent_even_an_empty_one(draw, read, texts):
    document = read(draw([], lines(["Ada was born in 1815."]), [], lines(["She died in 1852."]), []))
    assert texts(document, "page") == ["", "Ada was born in 1815.", "", "She died in 1852.", ""]
    assert [document.page_at(document.text.index(year)) for year in ("1815", "1852")] == [2, 4]
    assert document.title == "drawn"


def test_ligatures_and_line_end_hyphens_hide_no_word(draw, read):
    page = lines(
        ["The ofﬁce for trans-", "port is well-", "known to zorb-", "lats who co\u00adoperate in Anglo-", "Saxon."]
    )
    assert read(draw(page)).text == "The office for transport is well-known to zorblats who cooperate in Anglo-Saxon."


def test_larger_type_makes_headings_and_sections(draw, read, texts):
    page = [("Harbours", 72, 760, 20), ("History", 72, 725, 14), *lines(LEFT + RIGHT), ("Today", 72, 590, 14)]
    document = read(draw([*page, ("It is a marina.", 72, 570, 10)]))
    assert texts(document) == ["Harbours", "History", " ".join(LEFT + RIGHT), "Today", "It is a marina."]
    assert [section.split("\n")[0] for section in texts(document, "section")] == ["Harbours", "History", "Today"]
    assert document.title == "Harbours"


@pytest.mark.parametrize("row_by_row", [False, True])
def test_columns_are_read_one_after_the_other(draw, read, row_by_row):
    page = lines(LEFT) + lines(RIGHT, x=310)
    if row_by_row:
        page.sort(key=lambda line: -line[2])
    assert read(draw(page)).text == " ".join(LEFT + RIGHT)


@pytest.mark.parametrize("order", list(permutations(range(4)))[::3])
def test_blocks_are_read_in_place_whatever_order_they_are_drawn_in(draw, read, texts, order):
    blocks = [
        lines(["The port"], y=740, size=16),
        lines(LEFT),
        lines(RIGHT, x=320),
        lines(["Ships still call."], x=320, y=600),
    ]
    document = read(draw([line for number in order for line in blocks[number]]))
    assert texts(document) == ["The port", " ".join(LEFT + RIGHT), "Ships still call."]


def test_widely_justified_lines_are_no_table(read, tmp_path):
    style = ParagraphStyle("narrow", alignment=TA_JUSTIFY, rightIndent=330)
    text = "The international telecommunications organization recommended standardization of all the transatlantic "
    text += "cables, and its responsibilities nevertheless remained extraordinarily small for a very long time."
    platypus.SimpleDocTemplate(str(tmp_path / "narrow.pdf")).build([platypus.Paragraph(text, style)])
    assert read("narrow.pdf").text == text


def test_running_heads_and_footnotes_do_not_break_a_sentence(draw, read, texts):
    def page(number, body):
        return [("Harbour Board Report", 72, 800, 9), *body, (f"Page {number} of 3", 280, 40, 12)]

    first = [*lines([*LEFT[:2], "1650 and stayed until the trans-"]), ("1 See the ledgers.", 72, 90, 8)]
    document = read(draw(page(1, first), page(2, lines(["port stopped."])), page(3, lines(["Room 3 is shut."]))))
    assert texts(document) == [
        "1 See the ledgers.",
        "Harbour Board Report",
        " ".join(LEFT[:2]) + " 1650 and stayed until the transport stopped.",
        "Room 3 is shut.",
    ]
    assert [block.span.of(document.text) for block in document.blocks if block.kind == "furniture"] == [
        "Harbour Board Report"
    ]
    assert [document.page_at(document.text.index(word)) for word in ("ledgers", "1650", "stopped")] == [1, 1, 2]


def test_lines_that_differ_only_in_a_number_are_not_running_heads(draw, read):
    pages = [[(f"Invoice {17 * n}", 72, 800, 10), *lines([f"Room {n} holds {n + 20} people."])] for n in range(1, 5)]
    text = read(draw(*pages)).text
    assert (text.count("Invoice"), text.count("Room")) == (4, 4)


def test_typeset_tables_lists_and_superscripts(read, texts, tmp_path):
    styles = getSampleStyleSheet()

    def paragraph(text, style="BodyText", **options):
        return platypus.Paragraph(text, styles[style], **options)

    rows = [["Region", "2021", "2022"], ["Europe", "4.1", "4.6"], [paragraph("Asia and the Pacific"), "", "8.9"]]
    story = [
        paragraph("Revenue", "Heading1"),
        platypus.Table(rows, colWidths=70, style=[("VALIGN", (0, 0), (-1, -1), "TOP")]),
        paragraph("The firm was founded in 1815<super>2</super> and it has grown in every year since then."),
        paragraph("ships and boats", "Bullet", bulletText="•"),
        paragraph("trains", "Bullet", bulletText="•"),
    ]
    platypus.SimpleDocTemplate(str(tmp_path / "report.pdf"), title="Annual report").build(story)
    document = read("report.pdf")
    assert document.title == "Annual report"
    assert texts(document) == [
        "Revenue",
        "Region\t2021\t2022",
        "Europe\t4.1\t4.6",
        "Asia and the Pacific\t\t8.9",
        "The firm was founded in 1815^2 and it has grown in every year since then.",
        "• ships and boats",
        "• trains",
    ]


def test_a_turned_page_reads_the_same(read, tmp_path):
    canvas = Canvas(str(tmp_path / "turned.pdf"))
    canvas.setPageRotation(90)
    canvas.rotate(90)
    for text, x, y, _ in lines(LEFT + RIGHT, y=-100):
        canvas.drawString(x, y, text)
    canvas.save()
    assert read("turned.pdf").text == " ".join(LEFT + RIGHT)


def test_a_locked_file_needs_its_password(draw, reading, read):
    name = draw(lines(["The code is 4711."]), encrypt="sesame")
    assert reading(name).locked and "needs its password" in reading(name).problem
    assert reading(name, password="wrong").problem == "that password does not open it"
    assert read(name, password="sesame").text == "The code is 4711."


def test_without_tesseract_a_scan_is_named_with_what_it_needs(draw, reading, scan, monkeypatch):
    monkeypatch.setattr(ocr, "find_program", lambda name: None)
    whole = reading(draw([ImageReader(scan)]))
    assert not whole.documents and "no text" in whole.problem and "Tesseract" in whole.problem
    part = reading(draw(lines(["Typed."]), [ImageReader(scan)]))
    assert part.documents[0].text == "Typed." and "no text on page 2" in part.problem


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_tesseract_reads_scans(draw, read, texts, scan, tmp_path):
    assert texts(read(draw(lines(["Typed."]), [ImageReader(scan)])), "page") == ["Typed.", "The bridge opened in 1932."]
    scan.save(tmp_path / "scan.tiff")
    assert texts(read("scan.tiff"), "page") == ["The bridge opened in 1932."]
