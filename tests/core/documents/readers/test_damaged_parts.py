"""One bad part of a file is named, and the rest is read."""

import io
import json
import re
import shutil
import zipfile

import docx
import openpyxl
import pptx
import pytest
from openpyxl.comments import Comment
from PIL import Image, ImageDraw
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from reportlab.pdfgen.canvas import Canvas

from askwell.documents import limits

WORDS = ("Alpha", "Beta", "Gamma")
DAMAGE = ("cut", "missing", "checksum")


def saved(file):
    file.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as package:
        return {name: package.read(name) for name in package.namelist()}


def zipped(members, damaged="", damage=""):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        for name, content in members.items():
            if (name, damage) != (damaged, "missing"):
                package.writestr(name, content[:-9] if (name, damage) == (damaged, "cut") else content)
        if damage == "checksum":
            package.getinfo(damaged).CRC ^= 1
    return buffer.getvalue()


def words_of(result):
    text = " ".join(document.text for document in result.documents)
    return " ".join(dict.fromkeys(re.findall("Alpha|Beta|Gamma|Note|Head|Oslo", text)))


def word_file():
    document = docx.Document()
    document.add_comment(document.add_paragraph("Alpha").runs, "Note")
    document.add_paragraph("Beta", style="List Number")
    Image.new("L", (8, 8)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    document.sections[0].header.paragraphs[0].text = "Head"
    return saved(document)


def slides():
    deck, data = pptx.Presentation(), CategoryChartData()
    for word in WORDS:
        (slide := deck.slides.add_slide(deck.slide_layouts[1])).placeholders[1].text = word
    slide.notes_slide.notes_text_frame.text = "Note"
    data.categories = ["Oslo"]
    data.add_series("People", [30])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 9_000_000, 9, 9, data)
    return saved(deck)


def workbook():
    book = openpyxl.Workbook()
    for number, word in enumerate(WORDS):
        book.create_sheet(f"S{number + 1}", number).append([word, 12])
    book["S1"]["A1"].comment = Comment("Note", "")
    return saved(book)


MAKERS = {"a.docx": word_file, "a.pptx": slides, "a.xlsx": workbook}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    ("name", "part", "left"),
    [
        ("a.docx", "word/comments.xml", "Alpha Beta Head"),
        ("a.docx", "word/header1.xml", "Alpha Note Beta"),
        ("a.docx", "word/styles.xml", "Alpha Note Beta Head"),
        ("a.docx", "word/numbering.xml", "Alpha Note Beta Head"),
        ("a.docx", "word/settings.xml", "Alpha Note Beta Head"),
        ("a.docx", "docProps/core.xml", "Alpha Note Beta Head"),
        ("a.pptx", "ppt/slides/slide2.xml", "Alpha Gamma Oslo Note"),
        ("a.pptx", "ppt/notesSlides/notesSlide1.xml", "Alpha Beta Gamma Oslo"),
        ("a.pptx", "ppt/charts/chart", "Alpha Beta Gamma Note"),
        ("a.pptx", "ppt/slideLayouts/slideLayout2.xml", "Alpha Beta Gamma Oslo Note"),
        ("a.pptx", "ppt/slideMasters/slideMaster1.xml", "Alpha Beta Gamma Oslo Note"),
        ("a.xlsx", "xl/worksheets/sheet2.xml", "Alpha Note Gamma"),
        ("a.xlsx", "xl/comments/comment1.xml", "Alpha Beta Gamma"),
        ("a.xlsx", "xl/styles.xml", "Alpha Note Beta Gamma"),
        ("a.xlsx", "docProps/core.xml", "Alpha Note Beta Gamma"),
    ],
)
def test_a_part_of_an_office_file(reading, name, part, left, damage):
    members = MAKERS[name]()
    part = next(member for member in members if member.startswith(part))
    result = reading(name, zipped(members, part, damage))
    cause = f"its part {part} is {'missing' if damage == 'missing' else 'damaged'}"
    assert (words_of(result), result.problem) == (left, cause)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_picture_costs_nothing_and_the_main_text_costs_all(reading, damage):
    result = reading("a.docx", zipped(word_file(), "word/media/image1.png", damage))
    assert (words_of(result), result.problem) == ("Alpha Note Beta Head", "")
    result = reading("a.docx", zipped(word_file(), "word/document.xml", damage))
    assert (result.documents, result.problem) == ((), "its text is damaged")


@pytest.mark.parametrize(
    ("name", "part", "right", "wrong", "left", "place"),
    [
        ("a.docx", "word/numbering.xml", b'start w:val="1"', b'start w:val="x"', "Alpha Note Head", "a paragraph"),
        ("a.pptx", "ppt/slides/slide2.xml", b"p:spTree", b"p:other", "Alpha Gamma Oslo Note", "slide 2"),
        ("a.xlsx", "xl/worksheets/sheet2.xml", b"<v>12<", b"<v>x<", "Alpha Note Gamma", "sheet S2"),
        ("a.xlsx", "docProps/core.xml", b'W3CDTF">', b'W3CDTF">x', "Alpha Note Beta Gamma", ""),
    ],
)
def test_a_wrong_value_in_an_office_file(reading, name, part, right, wrong, left, place):
    members = MAKERS[name]()
    assert right in members[part]
    result = reading(name, zipped(members | {part: members[part].replace(right, wrong)}))
    assert (words_of(result), result.problem.partition(":")[0]) == (left, place)


def test_a_lost_slide_keeps_its_number(reading):
    (document,) = reading("a.pptx", zipped(slides(), "ppt/slides/slide2.xml", "cut")).documents
    assert document.page_at(document.text.index("Gamma")) == 3


def open_document(body):
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "table"))
    return {"content.xml": f"<office:document {names}><office:body>{body}</office:body></office:document>"}


@pytest.mark.parametrize("damage", ["cut", "checksum"])
@pytest.mark.parametrize("part", ["styles.xml", "meta.xml", "META-INF/manifest.xml"])
def test_a_part_of_an_opendocument_file(reading, part, damage):
    members = open_document("<office:text><text:p>Alpha</text:p></office:text>") | {part: "<something></something>"}
    result = reading("a.odt", zipped(members, part, damage))
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha", f"its part {part}")


def test_an_opendocument_sheet_past_the_limit(reading, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 5)
    sheets = "".join(
        f"""<table:table table:name="S{number}"><table:table-row table:number-rows-repeated="{rows}">
        <table:table-cell><text:p>{word}</text:p></table:table-cell></table:table-row></table:table>"""
        for number, word, rows in zip((1, 2, 3), WORDS, (1, 9, 1), strict=True)
    )
    result = reading("a.ods", zipped(open_document(f"<office:spreadsheet>{sheets}</office:spreadsheet>")))
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha Gamma", "table S2")


@pytest.mark.parametrize(
    ("content", "damage"), [("Beta", "missing"), ("Beta", "checksum"), (bytes(99), ""), ("<div>" * 999, ""), (None, "")]
)
def test_a_chapter_of_a_book(reading, content, damage):
    chapters = {"1": "Alpha", "2": content, "3": "Gamma"}
    listed = {name: text for name, text in chapters.items() if text}
    members = listed | {
        "META-INF/container.xml": '<container><rootfile full-path="c.opf"/></container>',
        "c.opf": f"""<package>{"".join(f'<item id="{name}" href="{name}"/>' for name in listed)}
            {"".join(f'<itemref idref="{name}"/>' for name in chapters)}</package>""",
    }
    result = reading("a.epub", zipped(members, "2", damage))
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha Gamma", "chapter 2")


def test_a_page_of_a_pdf(reading):
    canvas = Canvas(buffer := io.BytesIO())
    for word in WORDS:
        canvas.drawString(72, 400, word)
        canvas.showPage()
    canvas.save()
    result = reading(
        "a.pdf", re.sub(rb"(/Kids \[ \d 0 R )\d ", rb"\g<1>99", buffer.getvalue()).replace(b"990 R", b"99 0 R")
    )
    (document,) = result.documents
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha Gamma", "page 2")
    assert document.page_at(document.text.index("Gamma")) == 3


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_page_of_a_tiff(reading):
    first, *rest = pages = [Image.new("L", (600, 200), "white") for _ in WORDS]
    for page, word in zip(pages, WORDS, strict=True):
        ImageDraw.Draw(page).text((40, 60), f"{word} is here", font_size=48)
    first.save(buffer := io.BytesIO(), "TIFF", save_all=True, append_images=rest, compression="tiff_adobe_deflate")
    assert words_of(reading("a.tif", buffer.getvalue())) == "Alpha Beta Gamma"
    (tiff := Image.open(buffer)).seek(1)
    data, (start, *_) = bytearray(buffer.getvalue()), tiff.tag_v2[273]
    data[start : start + 20] = bytes(20)
    result = reading("a.tif", bytes(data))
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha Gamma", "page 2")
    result = reading("a.tif", buffer.getvalue()[: start + 20])
    assert (words_of(result), result.problem.partition(":")[0]) == ("Alpha", "page 2")


def test_a_trec_document(reading):
    texts = ["Alpha", "<b>" * 999 + "</b>", "Gamma"]
    result = reading("a.trec", "".join(f"<DOC>{text}</DOC>" for text in texts))
    assert [(one.name[-2:], one.text) for one in result.documents] == [(":1", "Alpha"), (":3", "Gamma")]
    assert [(loss.cause[:11], loss.may_hide_records) for loss in result.losses] == [("document 2:", True)]


def test_a_record(reading, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 99)
    result = reading(
        "a.jsonl", "\n".join(map(json.dumps, [{"text": "Alpha"}, {"text": "Beta " * 99}, {"text": "Gamma"}]))
    )
    assert [(one.name[-2:], one.text) for one in result.documents] == [(":1", "Alpha"), (":3", "Gamma")]
    assert [(loss.cause[:7], loss.may_hide_records) for loss in result.losses] == [("line 2:", True)]


def test_a_web_page_is_read_in_the_encoding_that_it_declares(read):
    assert read("a.html", '<meta charset="windows-1250"><p>Łódź'.encode("cp1250")).text == "Łódź"
