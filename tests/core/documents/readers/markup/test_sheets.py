import io

import openpyxl
import pytest
import xlsxwriter
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table

from askwell.documents.readers.office import libreoffice
from tests.core.documents.readers.markup.building import saved, spans

ROWS = [["Port", "Keeper", "Hue"], ["Oslo", "Ann", "Red"], ["Rome", "Bob", "Blue"]]
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (1.5625, "[h]:mm", "37:30"),
        (1.5625, "[h]:mm:ss", "37:30:00"),
        (0.0123, "[mm]:ss", "17:43"),
        (0.0123, "mm:ss.0", "17:42.7"),
        (0.6, "h:mm AM/PM", "2:24 PM"),
        (45000.6, "m/d/yy h:mm", "2023-03-15 14:24"),
        (45000, "dd.mm.yyyy;@", "2023-03-15"),
        (45000, "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", "Wednesday, March 15, 2023"),
        (0, "d/m/yyyy", "0"),
        (45000, "mmm-yy", "Mar-2023"),
        (-1234.5, "#,##0_);(#,##0)", "(1,235)"),
        (-5, ACCOUNTING, "$(5.00)"),
        (0, ACCOUNTING, "$-"),
        (-4, "0;[Red]0", "-4"),
        (-4, "0.0;-0.0", "-4.0"),
        (-0.001, "0.00", "0.00"),
        (-0.125, "0.0%;(0.0%)", "(12.5%)"),
        (1234567, '#,##0.0,,"m"', "1.2m"),
        (1234567, "#,##0,", "1,235"),
        (1.25, "# ?/?", "1 1/4"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (123, "00000", "00123"),
        (1.005, "0.00", "1.01"),
        (5, 'General" kg"', "5 kg"),
        (5, '0 "%"', "5 %"),
        (5, "[$CHF-807] #,##0.00", "CHF 5.00"),
        (123456789012345, "General", "123456789012345"),
    ],
)
def test_a_number_is_as_the_sheet_shows_it(read, value, code, text):
    book = workbook([[value]])
    book.active["A1"].number_format = code
    assert read("a.xlsx", saved(book)).text == text


@pytest.mark.parametrize("mark", ["", "table", "filter", "frozen", "bold", "shaded"])
def test_what_marks_a_header(read, mark):
    sheet = (book := workbook([["Harbours"], [], *ROWS])).active
    if mark == "table":
        sheet.add_table(Table(displayName="Ports", ref="A3:C5"))
    sheet.auto_filter.ref = "A3:C5" if mark == "filter" else None
    sheet.freeze_panes = "A4" if mark == "frozen" else None
    for cell in sheet[3]:
        cell.font, cell.fill = Font(bold=mark == "bold"), PatternFill("solid" if mark == "shaded" else None, "DDDDDD")
    (table,) = read("a.xlsx", saved(book)).tables
    assert (table.caption, table.rows, table.header_rows) == ("Harbours", ROWS, bool(mark))


def test_merged_cells_and_stacked_tables(read):
    first = [["Port", "Ships", None], [None, "In", "Out"], ["Oslo", 4, 5], ["Rome", 6, 7]]
    sheet = (book := workbook([*first, [], ["Crane", "Tonnes"], ["Old", 30], ["New", 90]])).active
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:C1")
    ships, cranes = read("a.xlsx", saved(book)).tables
    assert (ships.header_rows, ships.grid.merges) == (2, ((0, 0, 2, 1), (0, 1, 1, 2)))
    assert cranes.rows == [["Crane", "Tonnes"], ["Old", "30"], ["New", "90"]]


def test_struck_cells_and_runs_and_a_footer(read):
    sheet = (book := workbook([[640, CellRichText(TextBlock(InlineFont(strike=True), "Bristol"), " Exeter")]])).active
    sheet["A1"].font = Font(strike=True)
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&BTea && Co", "Page &P of &N"
    document = read("a.xlsx", saved(book))
    assert (spans(document, "struck"), spans(document, "furniture")) == (["640", "Bristol"], ["Tea & Co"])


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_formulas_with_no_saved_value_are_worked_out_or_named(reading, writer):
    rows = [
        ["Item", "Sum"],
        ["Tea", 4],
        ["Cake", "=B2*1.5"],
        ["Both", "=SUM(B2:B3)"],
        ["None", "=B2-4"],
        ["Words", '=IF(B2>3,"dear","cheap")'],
        ["Unknown", "=IFERROR(PRICEOF(A2),0)"],
        ["After", "=B7+1"],
        ["Today", "=TODAY()"],
    ]
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet("Sheet")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    result = reading("a.xlsx", saved(workbook(rows)) if writer == "openpyxl" else buffer.getvalue())
    assert [row[1] for row in result.documents[0].tables[0].rows] == ["Sum", "4", "6", "10", "0", "dear", "", "", ""]
    assert result.problem.startswith("sheet Sheet: no value was saved for the formulas in B7, B8, B9;")


def test_formulas_may_use_tables_and_other_sheets(read):
    book = workbook([["Item", "Sum"], ["Tea", 4], ["Cake", 6]])
    book.active.add_table(Table(displayName="Bills", ref="A1:B3"))
    book.create_sheet().append(["=SUM(Bills[Sum])", '=VLOOKUP("Cake",Sheet!A:B,2,FALSE)'])
    assert read("a.xlsx", saved(book)).text.endswith("\n\n10\t6")


def test_an_old_workbook_needs_no_libreoffice(read, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_program", lambda name: None)
    sheet = (book := xlwt.Workbook()).add_sheet("Hours")
    sheet.write_merge(0, 1, 0, 0, "Keeper", bold := xlwt.easyxf("font: bold on"))
    sheet.write_merge(0, 0, 1, 2, "Week", bold)
    for column, text in enumerate(["Worked", "Paid"], 1):
        sheet.write(1, column, text, bold)
    sheet.write(2, 0, "Åse", xlwt.easyxf("font: struck_out on"))
    sheet.write(2, 1, 1.5625, xlwt.easyxf(num_format_str="[h]:mm"))
    sheet.write(2, 2, 45000, xlwt.easyxf(num_format_str="M/D/YY"))
    (hidden := book.add_sheet("Secret")).write(0, 0, "hidden")
    hidden.visibility = 1
    document = read("a.xls", saved(book))
    assert document.text == "Hours\n\nKeeper\tWeek\t\n\tWorked\tPaid\nÅse\t37:30\t2023-03-15"
    assert (document.tables[0].header_rows, spans(document, "struck")) == (2, ["Åse"])


def test_an_old_workbooks_formula_with_no_value_is_named(reading):
    (book := xlwt.Workbook()).add_sheet("Empty")
    (sheet := book.add_sheet("Bills")).write(0, 0, 4)
    sheet.write(0, 1, xlwt.Formula("A1*2"))
    assert reading("a.xls", saved(book)).problem.startswith("sheet Bills: no value was saved for the formulas in B1;")


@pytest.mark.parametrize(
    "content",
    [
        saved(workbook(ROWS)),
        "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROWS),
        "\n".join(map("\t".join, ROWS)),
    ],
    ids=["xlsx", "html", "tabs"],
)
def test_an_export_that_is_only_named_xls(read, content):
    assert read("a.xls", content).tables[0].rows == ROWS
