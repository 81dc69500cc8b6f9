import random
import time

import pypdfium2
import pytest
from reportlab import platypus
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas

ALL = (0, 0), (-1, -1)
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
STYLES = {
    "ruled": [("GRID", *ALL, 0.5, "black")],
    "walls": [
        ("BOX", *ALL, 0.5, "black"),
        ("LINEAFTER", *ALL, 0.5, "black"),
        ("LINEBELOW", (0, 0), (-1, 0), 1, "black"),
    ],
    "rows": [("LINEBELOW", *ALL, 0.5, "black")],
    "book": [("LINEABOVE", (0, 0), (-1, 1), 1, "black"), ("LINEBELOW", (0, -1), (-1, -1), 1, "black")],
    "shaded": [("ROWBACKGROUNDS", *ALL, ["lightblue", "white"])],
    "white on grey": [("BACKGROUND", *ALL, "lightgrey"), ("INNERGRID", *ALL, 1, "white")],
    "bare": [],
}
WORDS = ["harbour", "pilot", "cargo", "dredger", "quay", "tonnage", "berth", "ferry", "tide", "crane", "wharf", "buoy"]
PROSE = (
    "The board met in the spring and went through the accounts of the year with some care, as it had been asked to do "
    "by the members at their last general meeting in the town hall."
)
FLEET = [["Ship", "Crew", "Tons"], ["Aurora", "12", "840"], ["Borealis", "31", "2,150"], ["Cygnet", "4", "95"]]


def paragraph(text, **style):
    return platypus.Paragraph(text, ParagraphStyle("own", **{"spaceAfter": 8, "spaceBefore": 8} | style))


def table(rows, style="bare", *more, **options):
    return platypus.Table(rows, style=[BOLD_HEADER, *STYLES[style], *more], **options)


@pytest.fixture
def typeset(read, tmp_path):
    def typeset(*story, **hooks):
        platypus.SimpleDocTemplate(str(tmp_path / "set.pdf"), leftMargin=40, rightMargin=40).build(list(story), **hooks)
        return read("set.pdf")

    return typeset


@pytest.fixture
def canvas(tmp_path):
    canvas = Canvas(str(tmp_path / "drawn.pdf"), pagesize=A4)
    canvas.setFont("Helvetica", 10)
    return canvas


def place(canvas, flowable, x, y, width=500):
    flowable.drawOn(canvas, x, y - flowable.wrapOn(canvas, width, 800)[1])


def grids(document):
    return [found.rows for found in document.tables]


def random_rows(chance):
    def name():
        return " ".join(chance.sample(WORDS, chance.randint(1, 2))).capitalize()

    makers = [
        name,
        lambda: f"{chance.randrange(10 ** chance.randint(1, 6)):,}",
        lambda: f"{chance.uniform(0, 100):.1f}%",
        lambda: f"({chance.randrange(999)})" if chance.random() < 0.3 else f"$ {chance.randrange(9999):,}",
        lambda: f"{chance.randint(1, 28)} May {chance.randint(1990, 2030)}",
    ]
    columns = [chance.choice(makers) for _ in range(chance.randint(1, 4))]
    header = [word.capitalize() for word in chance.sample(WORDS, len(columns) + 1)]
    body = [[name(), *(make() for make in columns)] for _ in range(chance.randint(3, 14))]
    for row in body[2:] if len(columns) > 1 else ():
        if chance.random() < 0.3:
            row[chance.randrange(1, len(row))] = ""
    return [header, *body]


@pytest.mark.parametrize("style", STYLES)
def test_random_grids_come_back_cell_for_cell(typeset, style):
    for seed in range(40):
        chance = random.Random(seed)
        rows, size = random_rows(chance), chance.choice([7, 9, 10])
        looks = [("ALIGN", (1, 0), (-1, -1), chance.choice(["LEFT", "RIGHT", "CENTER"])), ("FONTSIZE", *ALL, size)]
        document = typeset(paragraph(PROSE), table(rows, style, *looks), paragraph(PROSE))
        assert grids(document) == [rows], seed
        assert document.text.startswith(PROSE) and document.text.endswith(PROSE), seed


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_cells_that_wrap_are_whole(typeset, style, alignment):
    rows = [
        ["Work", "Reason for the delay", "Cost"],
        ["New quay", "The stone came late from the quarry and had to be cut again", "1,200"],
        ["Repairs to the old lighthouse", "None", "310"],
        ["Dredging", "Storms kept the dredger in port for the whole of March", "85"],
    ]
    cells = [rows[0], *([paragraph(text) for text in row] for row in rows[1:])]
    assert grids(typeset(table(cells, style, ("VALIGN", *ALL, alignment), colWidths=[90, 130, 50]))) == [rows]


def test_a_cell_without_rules_may_hold_paragraphs(typeset):
    readings = ["Tides and their tables", "Read before the class:", "Sawyer, chapter one", "Then the harbour chart"]
    topic = [
        paragraph(text, spaceAfter=5, spaceBefore=0)
        for text in (*readings, "And the pilot’s notes on both of the quays")
    ]
    rows = [["Week", "Topic", "Due"], *([f"Week {n}", topic, "Essay"] for n in (1, 2, 3))]
    (found,) = typeset(table(rows, "bare", ("VALIGN", *ALL, "TOP"), colWidths=[60, 150, 60])).tables
    assert [row[0] for row in found.rows] == [row[0] for row in rows]
    assert {row[1] for row in found.rows[1:]} == {" ".join(part.text for part in topic)}


@pytest.mark.parametrize("rules", ["ruled", "underlined", "bare"])
def test_a_header_may_be_several_rows_deep(typeset, rules):
    rows = [
        ["Port", "Imports", "", "Exports", ""],
        ["", "2023", "2024", "2023", "2024"],
        ["Leith", "10", "12", "7", "9"],
        ["Hull", "31", "28", "14", "15"],
    ]
    style = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", *ALL, "CENTER")]
    if rules == "underlined":
        style += [("LINEBELOW", (1, 0), (-1, 0), 0.5, "black"), ("LINEBELOW", (0, 1), (-1, 1), 0.5, "black")]
    (found,) = typeset(table(rows, "ruled" if rules == "ruled" else "bare", *style, colWidths=60)).tables
    assert found.rows == rows
    assert [cell.text for cell in found.headers(found.cells(3)[4])] == ["Hull", "Exports", "2024"]


def test_cells_are_merged_where_a_rule_is_missing(typeset):
    rows = [
        ["Coast", "Port", "Ships", "Tons"],
        ["East", "Leith", "10", "120"],
        ["", "Hull", "Closed", ""],
        ["West", "Oban", "3", "45"],
    ]
    (found,) = typeset(table(rows, "ruled", ("SPAN", (0, 1), (0, 2)), ("SPAN", (2, 2), (3, 2)))).tables
    assert (found.rows, found.grid.merges) == (rows, ((1, 0, 2, 1), (2, 2, 1, 2)))


def test_figures_that_only_the_spacing_of_letters_parts_are_in_two_cells(canvas, read):
    rows = [["Ship", "Mates", "Cooks"], ["Aurora", "12", "10"], ["Cygnet", "", ""], ["Dolphin", "14", "11"]]
    place(canvas, table(rows, "ruled", colWidths=60, rowHeights=18), 100, 700)
    canvas.drawString(166, 651, "30", charSpace=54)
    canvas.save()
    assert read("drawn.pdf").tables[0].row(2) == ["Cygnet", "3", "0"]


def test_shaded_cells_part_columns_that_stand_too_close_for_a_gap(canvas, read):
    rows = [["Berth", "Ship"], ["North", "Aurora"], ["South", "Cygnet"]]
    for number, (left, right) in enumerate(rows):
        y = 700 - 20 * number
        canvas.setFillColor(colors.lightblue)
        canvas.rect(100, y - 5, 79, 19, stroke=0, fill=1)
        canvas.rect(180, y - 5, 79, 19, stroke=0, fill=1)
        canvas.setFillColor(colors.black)
        canvas.drawRightString(177, y, left)
        canvas.drawString(182, y, right)
    canvas.save()
    assert grids(read("drawn.pdf")) == [rows]


@pytest.mark.parametrize("style", ["ruled", "bare"])
@pytest.mark.parametrize("repeated_rows", [0, 1])
@pytest.mark.parametrize("count", [38, 90])
def test_a_table_that_runs_over_pages_is_one(typeset, style, repeated_rows, count):
    def running_head(canvas, document):
        canvas.drawString(40, 800, "Harbour Board")
        canvas.drawRightString(550, 800, f"Page {document.page}")

    rows = [FLEET[0], *([f"Hull {n}", str(n + 1), str(7 * n)] for n in range(count))]
    story = table(rows, style, repeatRows=repeated_rows), paragraph(PROSE)
    document = typeset(*story, onFirstPage=running_head, onLaterPages=running_head)
    assert grids(document) == [rows]
    pages = [document.page_at(document.text.index(text)) for text in ("Hull 0", f"Hull {count - 1}", PROSE)]
    assert pages == ([1, 2, 2] if count == 38 else [1, 3, 3])


def test_a_row_that_the_page_breaks_is_whole(typeset):
    rows = [["Item", "Minute"], ["Accounts", PROSE], ["Dues", "Unchanged"]]
    cells = [rows[0], *([name, paragraph(text)] for name, text in rows[1:])]
    broken = table(cells, "ruled", ("VALIGN", *ALL, "TOP"), colWidths=[70, 150], splitByRow=0, splitInRow=1)
    document = typeset(platypus.Spacer(0, 620), broken)
    assert grids(document) == [rows] and document.page_at(document.text.index("Dues")) == 2


@pytest.mark.parametrize("style", ["ruled", "book", "bare"])
@pytest.mark.parametrize("between", [platypus.Spacer(0, 18), platypus.PageBreak(), paragraph("Table 2. Berths")])
def test_two_tables_stay_two(typeset, style, between):
    other = [["Berth", "Depth", "Length"], ["North", "9.5", "210"], ["South", "7.0", "140"]]
    assert grids(typeset(table(FLEET, style, colWidths=70), between, table(other, style, colWidths=70))) == [
        FLEET,
        other,
    ]


def test_a_caption_in_several_types_is_one(typeset):
    tight = {"spaceAfter": 2, "spaceBefore": 0}
    caption = paragraph("<b>Table 4. The fleet</b>", **tight), paragraph("(in thousands)", fontSize=8, **tight)
    (found,) = typeset(paragraph(PROSE), *caption, table(FLEET, "book", hAlign="LEFT")).tables
    assert (found.caption, found.rows) == ("Table 4. The fleet (in thousands)", FLEET)


@pytest.mark.parametrize("style", ["ruled", "bare"])
@pytest.mark.parametrize("prose_x", [40, 320])
def test_a_table_beside_a_column_of_prose(canvas, read, style, prose_x):
    place(canvas, paragraph(f"{PROSE} {PROSE}"), prose_x, 760, width=230)
    place(canvas, table(FLEET, style), 360 - prose_x, 755)
    canvas.save()
    document = read("drawn.pdf")
    assert grids(document) == [FLEET] and f"{PROSE} {PROSE}" in document.text


@pytest.mark.parametrize("style", ["ruled", "bare"])
@pytest.mark.parametrize("page_turn", [0, 90, 180, 270])
@pytest.mark.parametrize("text_turn", [0, 90, 270])
def test_a_turned_table_reads_the_same_and_its_boxes_hold_its_ink(canvas, read, tmp_path, style, page_turn, text_turn):
    canvas.setPageRotation(page_turn)
    canvas.translate(300, 300)
    canvas.rotate(text_turn)
    place(canvas, table(FLEET, style, ("TEXTCOLOR", (2, 2), (2, 2), "red")), 10, -10)
    canvas.save()
    (found,) = read("drawn.pdf").tables
    assert found.rows == FLEET
    picture = pypdfium2.PdfDocument(tmp_path / "drawn.pdf")[0].render(rev_byteorder=True).to_numpy().astype(int)
    ys, xs = (picture[..., 0] - picture[..., 1] > 100).nonzero()
    left, top, right, bottom = found.box(found.cells(2)[2])
    assert left < xs.mean() / picture.shape[1] < right < left + 0.1
    assert top < ys.mean() / picture.shape[0] < bottom < top + 0.1


def test_headings_turned_on_their_side_stay_in_their_cells(canvas, read):
    place(canvas, table([["Ship", "", ""], *FLEET[1:]], "ruled", colWidths=60, rowHeights=[50, 18, 18, 18]), 100, 700)
    canvas.rotate(90)
    canvas.drawString(655, -190, "Crew")
    canvas.drawString(655, -250, "Tons")
    canvas.save()
    document = read("drawn.pdf")
    assert grids(document) == [FLEET] and document.text.count("Crew") == 1


@pytest.mark.parametrize("kind", [VerticalBarChart, HorizontalBarChart, HorizontalLineChart])
@pytest.mark.parametrize("has_grid", [False, True])
@pytest.mark.parametrize("series", [1, 2])
def test_a_chart_is_no_table(typeset, kind, has_grid, series):
    chart = kind()
    chart.x, chart.y, chart.width, chart.height = 60, 20, 300, 150
    chart.data = [(13, 45, 20, 22, 37), (14, 6, 41, 23, 38)][:series]
    chart.categoryAxis.categoryNames = ["Leith", "Hull", "Oban", "Dover", "Wick"]
    chart.valueAxis.visibleGrid = chart.categoryAxis.visibleGrid = has_grid
    setattr(chart, "lineLabelFormat" if kind is HorizontalLineChart else "barLabelFormat", "%d")
    document = typeset(paragraph(PROSE), Drawing(400, 200, chart), paragraph(PROSE))
    assert not document.tables and "Oban" in document.text


@pytest.mark.parametrize(
    "rows",
    [
        [["•", "Ships and boats"], ["•", "Trains"], ["•", "Carts and wagons"]],
        [["1.", "Ships and boats"], ["2.", "Trains"], ["3.", "Carts and wagons"]],
        [["• Ships", "• Carts"], ["• Boats", "• Wagons"], ["• Trains", "• Sledges"]],
        [["1.1", "The harbour", "3"], ["1.2", "The fleet", "8"], ["1.3", "The accounts", "21"]],
    ],
)
def test_lists_and_contents_are_no_tables(typeset, rows):
    document = typeset(platypus.Table(rows, colWidths=[60] + [120] * (len(rows[0]) - 1)))
    assert not document.tables
    assert all(text.strip("• ") in document.text for row in rows for text in row)


def test_narrow_columns_of_prose_are_no_table(canvas, read):
    words = PROSE.split()
    lines = [" ".join(words[at : at + 3]) for at in range(0, len(words), 3)]
    for row in range(5):
        for column, text in enumerate(lines[row::5]):
            canvas.drawString(72 + 110 * column, 700 - 12 * row, text)
    canvas.save()
    assert read("drawn.pdf").text == PROSE


@pytest.mark.parametrize("shape", ["paths", "segments", "grid", "words"])
def test_a_crowded_page_takes_seconds_at_most(canvas, read, shape):
    chance = random.Random(0)
    canvas.drawString(72, 820, "Chart of the firth")
    places = [(chance.uniform(0, 590), chance.uniform(0, 800)) for _ in range(100_000)]
    if shape == "paths":
        for x, y in places:
            canvas.rect(x, y, 8, 8, fill=1)
    elif shape == "segments":
        canvas.lines([(x, y, x + 9, y) for x, y in places])
    elif shape == "grid":
        canvas.grid(range(10, 590, 8), range(10, 800, 2))
    canvas.setFont("Helvetica", 0.8)
    for number in range(100_000 if shape == "words" else 2000):
        canvas.drawString(10 + 2.9 * (number % 200), 800 - 1.5 * (number // 200), f"w{number % 97}")
    canvas.save()
    began = time.process_time()
    text = read("drawn.pdf").text
    assert time.process_time() - began < 20
    assert "Chart of the firth" in text and text.count("w") == (100_000 if shape == "words" else 2000)


def scatter(canvas, chance):
    """Words, rules and shading at random on a coarse grid."""
    for number in range(chance.randint(1, 70)):
        x, y = 60 + 70 * chance.randrange(6) + chance.choice([0, 0, 9]), 700 - 7 * chance.randrange(24)
        match chance.randrange(7):
            case 0:
                canvas.line(x - 4, y - 3, x - 4 + 70 * chance.randint(1, 5), y - 3)
            case 1:
                canvas.line(x - 4, y - 3, x - 4, y - 3 - 14 * chance.randint(1, 8))
            case 2:
                canvas.setFillGray(0.8)
                canvas.rect(x - 4, y - 3, 70, 14, stroke=chance.randrange(2), fill=chance.randrange(2))
            case _:
                canvas.setFillGray(0)
                canvas.setFont(chance.choice(["Helvetica", "Helvetica-Bold", "Courier"]), chance.choice([6, 8, 8, 8]))
                form = chance.choice(
                    ["{}", "{}", "Quay {}", "of the {}", "Ref {} :", "• {}", "( {} )", "{} ....", "$ {}"]
                )
                canvas.drawString(x, y, form.format(1000 + 7 * number))


def test_no_arrangement_loses_or_repeats_a_word(read, tmp_path):
    for seed in range(150):
        canvas = Canvas(str(tmp_path / "scattered.pdf"))
        canvas.drawString(60, 400, "Soundings")
        scatter(canvas, random.Random(seed))
        canvas.save()
        drawn = pypdfium2.PdfDocument(tmp_path / "scattered.pdf")[0].get_textpage().get_text_range()
        text = read("scattered.pdf").text
        assert sorted(filter(str.isalnum, text)) == sorted(filter(str.isalnum, drawn)), seed
