import datetime
import re

import docx
import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

from tests.core.documents.readers.markup.building import items, members_of, pairs, saved, spans, zipped

NAMES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
ROWS = [["Port", "Keeper", "Hue"], ["Oslo", "Ann", "Red"], ["Rome", "Bob", "Blue"]]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def control(settings, text):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


def field(data, result=""):
    edge = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    return edge("begin", f"<w:ffData>{data}</w:ffData>") + edge("separate", "") + run(result) + edge("end", "")


def with_paragraphs(*paragraphs):
    document = docx.Document()
    for place, paragraph in enumerate(paragraphs):
        document.element.body.insert(place, parse_xml(f"<w:p {NAMES}>{paragraph}</w:p>"))
    return saved(document)


def add_table(holder):
    table = holder.add_table(3, 3)
    for row, values in zip(table.rows, ROWS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return table


@pytest.mark.parametrize("mark", ["", "repeated", "bold", "shaded", "style", "heading"])
def test_what_marks_a_header(read, mark):
    document = docx.Document()
    document.add_paragraph("The ports and their keepers.", "Caption")
    table = add_table(document)
    table.style = "Light List" if mark == "style" else "Table Grid"
    if mark == "repeated":
        table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {NAMES}/>"))
    for cell in table.rows[0].cells:
        cell.paragraphs[0].runs[0].bold = mark == "bold"
        cell.paragraphs[0].style = "Heading 3" if mark == "heading" else None
        if mark == "heading":
            cell.paragraphs[0].runs[0].bold = None
        if mark == "shaded":
            cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {NAMES} w:fill="D9D9D9"/>'))
    (found,) = read("a.docx", saved(document)).tables
    assert (found.rows, found.header_rows, found.caption) == (ROWS, bool(mark), "The ports and their keepers.")


def test_a_table_in_a_layout_table(read):
    document = docx.Document()
    left, right = document.add_table(1, 2).rows[0].cells
    left.text = "Aside"
    add_table(right)
    assert [table.rows for table in read("a.docx", saved(document)).tables] == [ROWS]


def test_lists_code_struck_words_and_running_heads(read):
    document = docx.Document()
    document.styles.add_style("Withdrawn", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.styles.add_style("Void", WD_STYLE_TYPE.PARAGRAPH).font.double_strike = True
    document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    for text, style in [("Fruit", "List Bullet"), ("Figs", "List Bullet 2"), ("if x:", "Code"), ("  go()", "Code")]:
        document.add_paragraph(text, style)
    document.add_paragraph("It costs ").add_run("$5", "Withdrawn")
    document.add_paragraph("Gone", "Void").add_run(" but kept").font.double_strike = False
    document.sections[0].footer.paragraphs[0].text = "Harbour Board"
    found = read("a.docx", saved(document))
    assert (items(found), spans(found, "code")) == ([("Fruit", 0), ("Figs", 1)], ["if x:\n  go()"])
    assert (spans(found, "struck"), spans(found, "furniture")) == (["$5", "Gone"], ["Harbour Board"])


@pytest.mark.parametrize(
    ("ticked", "empty"),
    [
        [control(f'<w14:checkbox><w14:checked w14:val="{state}"/></w14:checkbox>', "x") for state in "10"],
        [field(f'<w:checkBox><w:default w:val="0"/>{state}</w:checkBox>') for state in ("<w:checked/>", "")],
        [f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F0FE", "F0A8")],
        [f'<w:r><w:rPr><w:rFonts w:ascii="Wingdings 2"/></w:rPr><w:t>{sign}</w:t></w:r>' for sign in "R£"],
    ],
)
def test_boxes(read, ticked, empty):
    document = read("a.docx", with_paragraphs(run("Insured? ") + ticked + run(" Yes ") + empty + run(" No")))
    assert (document.text, spans(document, "unticked")) == ("Insured? ☒ Yes ☐ No", ["☐ No"])


def test_a_forms_entries_go_with_their_labels(read, texts):
    choice = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Oslo"/><w:listEntry w:val="Rome"/></w:ddList>'
    data = with_paragraphs(
        run("Name: ") + control("", "Ann") + run(" Port: ") + field(choice),
        run("Berth ") + field("<w:textInput/>", "12"),
        control('<w:alias w:val="Cargo"/>', "Salt"),
        run("Flag: ") + control("<w:showingPlcHdr/>", "Click here to enter text."),
        run("It is let to ") + control("", "Bob") + run(" for a year."),
    )
    document = read("a.docx", data)
    assert pairs(document) == [("Name:", "Ann"), ("Port:", "Rome"), ("Berth", "12"), ("Cargo", "Salt")]
    assert texts(document)[-2:] == ["Flag:", "It is let to Bob for a year."]


def test_an_equation_keeps_its_signs(read):
    part = "<m:{0}><m:r><m:t>{1}</m:t></m:r></m:{0}>".format
    fraction, power = (
        f"<m:f>{part('num', 1)}{part('den', 'a+2')}</m:f>",
        f"<m:sSup>{part('e', '=𝑥')}{part('sup', 2)}</m:sSup>",
    )
    assert read("a.docx", with_paragraphs(f"<m:oMath>{fraction}{power}</m:oMath>")).text == "1/(a+2)=x^2"


def test_the_date_is_that_of_the_last_change(read):
    document = docx.Document()
    document.add_paragraph("Tides.")
    document.core_properties.created = datetime.datetime(2011, 1, 2)
    document.core_properties.modified = datetime.datetime(2024, 5, 6)
    assert read("a.docx", saved(document)).date == "2024-05-06"


@pytest.mark.parametrize("target", ["NULL", "../NULL", "#top"])
def test_a_relationship_to_nothing(read, target):
    members, name = members_of(with_paragraphs(run("Tides."))), "word/_rels/document.xml.rels"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/image"
    members[name] = members[name].replace(
        b"</Rel", f'<Relationship Id="x" Type="{kind}" Target="{target}"/></Rel'.encode()
    )
    assert read("a.docx", zipped(members)).text == "Tides."


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
def test_strict_open_xml(read, name):
    deck, book = pptx.Presentation(), openpyxl.Workbook()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "2024-05-06"
    book.iso_dates, book.active["A1"] = True, datetime.date(2024, 5, 6)
    data = {"a.docx": with_paragraphs(run("2024-05-06")), "a.pptx": saved(deck), "a.xlsx": saved(book)}[name]
    usual = re.compile(rb"http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/")
    strict = {part: usual.sub(rb"http://purl.oclc.org/ooxml/\1/", xml) for part, xml in members_of(data).items()}
    assert read(name, zipped(strict)).text == "2024-05-06"
