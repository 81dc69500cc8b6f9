import copy

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.core.documents.readers.markup.building import headings, items, saved, spans

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


@pytest.fixture
def deck():
    return pptx.Presentation()


def add_slide(deck, title, layout=5):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    return slide


def add_box(holder, text, left, top, width=4, is_bold=None):
    box = holder.shapes.add_textbox(Inches(left), Inches(top), Inches(width), Inches(0.5))
    box.text = text
    box.text_frame.paragraphs[0].runs[0].font.bold = is_bold
    return box


@pytest.mark.parametrize("is_bold", [True, None])
def test_each_box_comes_under_the_subheading_above_it(deck, read, is_bold):
    slide = add_slide(deck, "Ports")
    add_box(slide, "Both close in winter.", 0.5, 6, width=9)
    for left, name, keeper in [(5.5, "South", "Bob"), (0.5, "North", "Ann")]:
        add_box(slide, f"It has {len(keeper) + int(left)} cranes.", left, 4)
        add_box(slide, f"Kept by {keeper}", left, 3)
        add_box(slide, name, left, 2 - left / 100, is_bold=is_bold)
    document = read("a.pptx", saved(deck))
    north, south = "Kept by Ann\n\nIt has 3 cranes.", "Kept by Bob\n\nIt has 8 cranes."
    whole = f"North\n\n{north}\n\nSouth\n\n{south}\n\nBoth close in winter."
    assert headings(document) == {"Ports": whole, "North": north, "South": south}


def test_labels_stay_beside_their_values(deck, read):
    slide = add_slide(deck, "Ports")
    for top, label, value in [(2, "Keeper:", "Ann Lee"), (3, "Hue:", "Red")]:
        add_box(slide, label, 0.5, top, is_bold=True)
        add_box(slide, value, 5, top)
    assert headings(read("a.pptx", saved(deck))) == {"Ports": "Keeper:\n\nAnn Lee\n\nHue:\n\nRed"}


def test_the_comparison_layout_gives_subheadings_and_bullets(deck, read):
    slide = add_slide(deck, "Ports", layout=4)
    for index, text in enumerate(["North", "Deep\nCold", "South", "Shallow"], 1):
        slide.placeholders[index].text = text
    slide.placeholders[2].text_frame.paragraphs[1].level = 1
    shallow = slide.placeholders[4].text_frame.paragraphs[0]
    etree.SubElement(shallow._p.get_or_add_pPr(), DRAWING + "buAutoNum", type="alphaLcParenR", startAt="2")
    shallow.runs[0].font._rPr.set("strike", "sngStrike")
    document = read("a.pptx", saved(deck))
    assert (headings(document)["North"], headings(document)["South"]) == ("Deep\n\nCold", "b) Shallow")
    assert (items(document), spans(document, "struck")) == ([("Deep", 0), ("Cold", 1), ("b) Shallow", 0)], ["Shallow"])


def test_a_footer_is_written_once(deck, read):
    for title in ("Ebb", "Flood"):
        slide = add_slide(deck, title)
        footer = next(one for one in slide.slide_layout.placeholders if one.element.ph.get("type") == "ftr")
        slide.shapes._spTree.append(copy.deepcopy(footer.element))
        slide.shapes[-1].text = "Harbour Board"
        add_box(slide, "Confidential", 0.5, 7)
    document = read("a.pptx", saved(deck))
    assert document.text == "Ebb\n\nHarbour Board\n\nConfidential\n\nFlood"
    assert spans(document, "furniture") == ["Harbour Board", "Confidential"]


def test_a_box_with_an_equation(deck, read):
    shape = add_box(add_slide(deck, "Area"), "It is ", 1, 3).element
    math = """<m xmlns="http://schemas.microsoft.com/office/drawing/2010/main">
        <oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"><sSup><e><r><t>𝑟</t></r></e>
        <sup><r><t>2</t></r></sup></sSup></oMath></m>"""
    both = etree.fromstring(
        '<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        '<Choice Requires="a14"/><Fallback/></AlternateContent>'
    )
    shape.addprevious(both)
    both[1].append(copy.deepcopy(shape))
    shape.find(f".//{DRAWING}p").append(etree.fromstring(math))
    both[0].append(shape)
    assert read("a.pptx", saved(deck)).text == "Area\n\nIt is r^2"


@pytest.mark.parametrize("first_row", [True, False])
def test_a_tables_header_and_merged_cells(deck, read, first_row):
    table = add_slide(deck, "Ports").shapes.add_table(3, 3, 0, Inches(2), 900, 90).table
    table.first_row = first_row
    rows = [["Port", "Keeper", "Hue"], ["Oslo", "Ann", "Red"], ["Rome", "", "Blue"]]
    for cell, text in zip(table.iter_cells(), [text for row in rows for text in row], strict=True):
        cell.text = text
    table.cell(1, 1).merge(table.cell(2, 1))
    (found,) = read("a.pptx", saved(deck)).tables
    assert (found.rows, found.header_rows, found.grid.merges) == (rows, first_row, ((1, 1, 2, 1),))


def test_charts_are_tables_under_their_titles(deck, read):
    shapes, shares, points = add_slide(deck, "Ports").shapes, CategoryChartData(number_format="0%"), XyChartData()
    north = shares.add_category("North")
    for port in ("Oslo", "Bergen"):
        north.add_sub_category(port)
    shares.add_series("Share", [0.25, 0.75])
    shapes.add_chart(
        XL_CHART_TYPE.BAR_CLUSTERED, 0, Inches(2), 9, 9, shares
    ).chart.chart_title.text_frame.text = "Trade"
    points.add_series("Depth").add_data_point(1.5, 20)
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, Inches(4), 9, 9, points)
    first, second = read("a.pptx", saved(deck)).tables
    assert (first.caption, first.rows) == (
        "Trade",
        [["", "", "Share"], ["North", "Oslo", "25%"], ["", "Bergen", "75%"]],
    )
    assert second.rows == [["", "Depth"], ["1.5", "20"]]
