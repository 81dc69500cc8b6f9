import datetime
import io
import shutil
import subprocess

import docx
import openpyxl
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from msoffcrypto.format.ooxml import OOXMLFile
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from askwell.documents import limits
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.office import libreoffice
from tests.core.documents.readers.markup.building import zipped

TABLE = [["Region", "2021", "2022"], ["Europe", "4.1", "4.6"]]
ROWS = ["\t".join(row) for row in TABLE]
GRID = "\n".join(ROWS)
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
OPEN_NAMES = " ".join(
    f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "text", "table")
)


def open_rows(padding=""):
    rows = ("".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row) for row in TABLE)
    return "".join(f"<table:table-row>{row}{padding}</table:table-row>" for row in rows)


def fill(table):
    for row, values in zip(table.rows, TABLE, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.fixture
def report(tmp_path):
    document = docx.Document()
    document.core_properties.modified = datetime.datetime(2023, 4, 5)
    document.sections[0].header.paragraphs[0].text = "Harbour Board"
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 9"
    document.add_heading("Annual report", 0)
    document.add_heading("Revenue", 1)
    fill(document.add_table(2, 3))
    document.add_heading("Plans", 1)
    for plan in ("Dredge", "Paint"):
        document.add_paragraph(plan, style="List Number")
    document.save(tmp_path / "report.docx")
    return tmp_path / "report.docx"


def test_word_headings_tables_lists_and_header(report, read, texts):
    document = read(report.name)
    assert texts(document) == ["Annual report", "Revenue", *ROWS, "Plans", "1. Dredge", "2. Paint", "Harbour Board"]
    assert texts(document, "section")[1] == f"Revenue\n\n{GRID}"
    assert (document.title, document.fields["date"]) == ("Annual report", "2023-04-05")


def test_word_shows_insertions_notes_and_boxes_but_no_deletions(read, texts, tmp_path):
    document = docx.Document()
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    paragraph = f"""<w:sdt {WORD}><w:sdtContent><w:p>{run("It cost ")}
        <w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:moveFrom>{run("moved")}</w:moveFrom>
        <w:ins>{run("10")}</w:ins>{run("3", '<w:vertAlign w:val="superscript"/>')}{run("secret", "<w:vanish/>")}
        <w:r><w:footnoteReference w:id="2"/><w:instrText>PAGE</w:instrText></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>
        <mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        {run(" crowns.")}</w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(paragraph))
    notes = f'<w:footnotes {WORD}><w:footnote w:id="2"><w:p>{run("Before tax.")}</w:p></w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.add_comment(document.add_paragraph("Done.").runs, "Really?")
    document.save(tmp_path / "draft.docx")
    assert texts(read("draft.docx")) == ["It cost 10^3 crowns.", "Before tax.", "Boxed.", "Done.", "Really?"]


def test_word_merged_cells(read, tmp_path):
    document = docx.Document()
    table = document.add_table(3, 3)
    fill_in = {(0, 0): "Region", (0, 1): "Revenue", (1, 1): "2021", (1, 2): "2022", (2, 0): "Asia", (2, 2): "9"}
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    for place, text in fill_in.items():
        table.cell(*place).paragraphs[0].add_run(text).bold = place[0] < 2
    document.save(tmp_path / "merged.docx")
    (found,) = read("merged.docx").tables
    assert found.rows == [["Region", "Revenue", ""], ["", "2021", "2022"], ["Asia", "", "9"]]
    assert (found.header_rows, found.grid.merges) == (2, ((0, 0, 2, 1), (0, 1, 1, 2)))


def test_slides_are_pages_with_tables_charts_and_notes(read, texts, tmp_path):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Revenue", "Staff"
    first.shapes.add_group_shape().shapes.add_textbox(0, 900, 9, 9).text = "At the bottom."
    fill(first.shapes.add_table(2, 3, 0, 500, 900, 90).table)
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    data = CategoryChartData()
    data.categories = ["Oslo", "Rome"]
    data.add_series("People", [30, 12])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data)
    deck.save(tmp_path / "talk.pptx")
    assert texts(read("talk.pptx"), "page") == [
        f"Revenue\n\n{GRID}\n\nAt the bottom.\n\nSpeak slowly.",
        "Staff\n\n\tPeople\nOslo\t30\nRome\t12",
    ]


def test_sheets_show_values_as_formatted(read, texts, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Sales")
    sheet.append(["Region", "Share", "Sum", "Cost", "Since", "Rate"])
    sheet.append(["Europe", 0.125, 1234567.5, -3, datetime.date(2020, 1, 31), 0.1 + 0.2])
    for cell, form in zip(sheet[2][1:4], ["0.0%", '"$"#,##0_);("$"#,##0)', "0.00\\ [$€-407]"], strict=True):
        cell.number_format = form
    sheet["B2"].comment = Comment("Estimated.", "")
    book.create_sheet("Secret").append(["hidden"])
    book["Secret"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    row = "Europe\t12.5%\t$1,234,568\t-3.00 €\t2020-01-31\t0.3"
    assert texts(read("book.xlsx")) == ["Sales", "Region\tShare\tSum\tCost\tSince\tRate", row, "Estimated."]


def test_opendocument(read, texts):
    content = f"""<office:document-content {OPEN_NAMES}><office:body><office:text>
        <text:tracked-changes><text:deletion><text:p>Deleted.</text:p></text:deletion></text:tracked-changes>
        <text:h text:outline-level="1">Revenue</text:h>
        <table:table>{open_rows()}</table:table>
        <text:list><text:list-item><text:p>It<text:s/><text:span>rose</text:span><text:note>
        <text:note-citation>1</text:note-citation><text:note-body><text:p>Before tax.</text:p></text:note-body>
        </text:note> again.</text:p></text:list-item></text:list>
        </office:text></office:body></office:document-content>"""
    assert texts(read("a.odt", zipped({"content.xml": content}))) == ["Revenue", *ROWS, "It rose again.", "Before tax."]


def test_opendocument_lists_and_headings_are_numbered(read, texts):
    def listed(*items, attributes='text:style-name="L"'):
        inner = (item if item.startswith("<") else f"<text:p>{item}</text:p>" for item in items)
        return (
            f"<text:list {attributes}>{''.join(f'<text:list-item>{one}</text:list-item>' for one in inner)}</text:list>"
        )

    content = f"""<office:document-content {OPEN_NAMES}><office:automatic-styles><text:list-style style:name="L">
        <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="." text:start-value="3"/>
        <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>
        </text:list-style><text:outline-style><text:outline-level-style text:level="1" style:num-format="I"/>
        </text:outline-style></office:automatic-styles><office:body><office:text>
        <text:h text:outline-level="1">Terms</text:h>
        {listed("Rent", listed("Monthly", "In advance", attributes=""), "Repairs")}<text:p>A remark.</text:p>
        {listed("Notice", attributes='text:style-name="L" text:continue-numbering="true"')}
        <text:h text:outline-level="1">Annex</text:h>{listed("Keys")}{listed("Bullet", attributes="")}
        </office:text></office:body></office:document-content>"""
    assert "|".join(texts(read("a.odt", zipped({"content.xml": content})))) == (
        "I Terms|3. Rent|3.a Monthly|3.b In advance|4. Repairs|A remark.|5. Notice|II Annex|3. Keys|Bullet"
    )


def test_a_locked_office_file_needs_its_password(report, reading, read):
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(report.read_bytes())).encrypt("sesame", locked)
    assert reading("locked.docx", locked.getvalue()).locked
    assert reading("locked.docx", password="barley").problem == "that password does not open it"
    assert read("locked.docx", password="sesame").text == read("report.docx").text


def test_an_opendocument_sheet_is_read_without_its_padding(read, texts):
    padding = '<table:table-cell table:number-columns-repeated="16381"/>'
    content = f"""<office:document-content {OPEN_NAMES}><office:body><office:spreadsheet>
        <table:table table:name="Sheet1">{open_rows(padding)}
        <table:table-row table:number-rows-repeated="1048570">{padding}</table:table-row></table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    assert texts(read("Revenue.ods", zipped({"content.xml": content}))) == ROWS


def test_rtf(read, texts):
    rows = "".join(r"\trowd\cellx1\intbl " + "".join(cell + r"\cell " for cell in row) + r"\row " for row in TABLE)
    content = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\header Board\par}\pard\outlinelevel0 Revenue\par"
        + rows
        + r"\pard Caf\'e9 \{1\} {\deleted shut}{\*\footnote{\b In} May.}opened \u-10179?\u-8704?.\par}"
    )
    document = read("a.rtf", content)
    assert texts(document) == ["Revenue", *ROWS, "Café {1} opened 😀.", "In May.", "Board"]
    assert texts(read("a.doc", content), "heading") == ["Revenue"]


def test_epub_chapters_follow_the_spine(read, reading, texts):
    members = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/c.opf"/></rootfiles></container>',
        "b/c.opf": """<package><metadata><title>Tides</title><date>1999-05-06</date></metadata>
            <manifest><item id="a" href="a%20b.xhtml"/><item id="z" href="z.xhtml"/></manifest>
            <spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
        "b/a b.xhtml": "<html><head><title/></head><body><h1>Ebb</h1><p>Out.</p></body></html>",
        "b/z.xhtml": "<h1>Flood</h1><p>In.</p>",
    }
    document = read("book.epub", zipped(members))
    assert texts(document, "section") == ["Flood\n\nIn.", "Ebb\n\nOut."]
    assert (document.title, document.fields) == ("Tides", {"date": "1999-05-06"})
    members["META-INF/encryption.xml"] = '<encryption><CipherReference URI="b/z.xhtml"/></encryption>'
    assert "DRM" in reading("book.epub", zipped(members)).problem


@pytest.mark.parametrize(
    "suffix", [".pdf", ".docx", ".pptx", ".xlsx", ".odt", ".epub", ".rtf", ".msg", ".tif", ".xml", ".trec"]
)
@pytest.mark.parametrize("content", [b"", b"just words", zipped({"other.txt": "words"})], ids=["empty", "text", "zip"])
def test_a_file_that_is_not_what_it_says_gives_a_cause(reading, suffix, content):
    assert suffix in BY_SUFFIX
    result = reading(f"file{suffix}", content)
    assert not result.documents and result.problem.startswith("it")


def test_an_archive_that_unpacks_past_the_limit_is_refused(reading, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    assert "unpacks to more" in reading("a.docx", zipped({"word/document.xml": " " * 2 * limits.MEGABYTE})).problem


def test_without_libreoffice_an_old_file_is_named_with_what_it_needs(reading, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_program", lambda name: None)
    assert "install LibreOffice" in reading("old.doc", b"\xd0\xcf\x11\xe0").problem


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_reads_an_old_word_file(report, read, texts, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "doc", report], cwd=tmp_path, check=True)
    assert texts(read("report.doc")) == texts(read("report.docx"))
