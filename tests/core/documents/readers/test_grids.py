import random
from datetime import date

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from askwell.documents.tables.values import Notation, Value, value_of

REVENUE = [["Region", "2021", "2022"], ["Europe", "4.1", "4.6"], ["Asia", "7.2", "8.9"]]


def headers(table, row, column):
    return [cell.text for cell in table.headers(table.cells(row)[column])]


@pytest.fixture
def table(read):
    def table(content, name="a.csv"):
        (found,) = read(name, content).tables
        return found

    return table


@pytest.mark.parametrize(
    ("name", "content", "caption"),
    [
        ("a.csv", "Region,2021,2022\nEurope,4.1,4.6\nAsia,7.2,8.9\n", ""),
        ("a.csv", "Revenue;;\n\n;Region;;2021;2022\n;Europe;;4.1;4.6\n\n;Asia;;7.2;8.9\n", "Revenue"),
        ("a.csv", "# Exported: 2022-08-28\nRegion,2021,2022\nEurope,4.1,4.6\nAsia,7.2,8.9\n\nSource: ours\n", ""),
        ("a.csv", "Region,2021,2022\nEurope,4.1,4.6\nRegion,2021,2022\nAsia,7.2,8.9\n", ""),
        ("a.jsonl", '{"Region":"Europe","2021":4.1,"2022":4.6}\n{"Region":"Asia","2021":7.2,"2022":8.9}', ""),
        ("a.md", "# Revenue\n\nIt grew.\n\n|Region|2021|2022|\n|-|-|-|\n|Europe|4.1|4.6|\n|Asia|7.2|8.9|\n", "Revenue"),
        ("a.md", "|Region|2021|2022|\n|-|-|-|\n|Europe|4.1|4.6|\n|Asia|7.2|8.9|\n\nTable 2: Sales", "Table 2: Sales"),
        (
            "a.html",
            "<table><caption>Revenue</caption><tr><td>Region<td>2021<td>2022"
            "<tr><td>Europe<td>4.1<td>4.6<tr><td>Asia<td><p>7.2<td>8.9</table>",
            "Revenue",
        ),
    ],
)
def test_a_table_is_the_same_grid_however_it_is_saved(table, name, content, caption):
    found = table(content, name)
    assert (found.rows, found.caption, headers(found, 2, 2)) == (REVENUE, caption, ["Asia", "2022"])


def test_merged_cells_head_all_that_they_cover_and_are_stored_once(read):
    document = read(
        "a.html",
        "<table><tr><th rowspan=2>Region<th colspan=2>Revenue<th rowspan=2>Staff<tr><th>2021<th>2022"
        "<tr><td>Europe<td>4.1<td>4.6<td rowspan=2>30<tr><td>Asia<td>7.2<td></table>",
    )
    assert document.text == "Region\tRevenue\t\tStaff\n\t2021\t2022\t\nEurope\t4.1\t4.6\t30\nAsia\t7.2\t\t"
    (found,) = document.tables
    assert (headers(found, 2, 2), found.cells(3)[3].text) == (["Europe", "Revenue", "2022"], "30")


@pytest.mark.parametrize(
    ("header", "last"),
    [
        (",Revenue,,Cost,\nRegion,2021,2022,2021,2022", ["Cost", "2022"]),
        (",,Year ended,,\n,2019,2020,2021,2022", ["Year ended", "2022"]),
        (",2019,2020,2021,2022\nRegion,$m,$m,$m,$m", ["2022", "$m"]),
        (",First,,Third,\n,quarter,Spring,Quarter,Winter", ["Third", "Winter"]),
        (",First,Second,Third,\n,half,Half,part,Total", ["Total"]),
    ],
)
def test_a_header_of_two_rows_with_nothing_merged(table, header, last):
    assert headers(table(f"{header}\nEurope,1,2,3,4\nAsia,5,6,7,8\n"), 3, 4) == ["Asia", *last]


@pytest.mark.parametrize(
    "content",
    [
        "Seagate US LLC,Cupertino,85\nQualcomm Incorporated,San Diego,612\nLeidos,El Segundo,51\n",
        "15639252,2048,17\n802,4096,12\n",
        "Project,Quayside footbridge\nManager,Ines Valtorta\nBudget,840000\n",
        "Mira Okonkwo,Leeds,Surveyor\nPavel Strand,Malmo,Accountant\n",
        "Ada,n/a,n/a\nBea,12,14\nCy,13,15\n",
    ],
)
def test_no_header_is_claimed_in_doubt(table, content):
    assert table(content).header_rows == 0


def test_sections_and_totals(table):
    found = table(",2023,2024\nBakery:,,\nSales,4,5\nWages,1,2\n,5,7\nDairy:,,\nSales,7,8\nTotal,7,8\nTax,1,1\n")
    kinds = "header section data data total section data total data"
    assert list(map(found.kind, range(len(found)))) == kinds.split()
    assert (headers(found, 6, 1), headers(found, 8, 1)) == (["Dairy:", "Sales", "2023"], ["Tax", "2023"])


def test_a_record_without_its_figures_is_no_section(table):
    assert not table("Name,Age,Height\nAda,36,165\nBea,,\nCy,41,180\n").grid.sections


def test_a_groups_name_holds_for_the_rows_below_it(table):
    found = table("Region,City,Shops\nNorth,Oslo,4\n,Bergen,2\nSouth,Rome,9\n,Bari,1\n")
    assert headers(found, 4, 2) == ["South", "Bari", "Shops"]


@pytest.mark.parametrize(
    "content",
    [
        "Region,Sales\nEurope,4\nAsia,7\n\nStaff\nOffice,People\nOslo,30\nRome,12\n",
        "Region,Sales,,Office,People\nEurope,4,,Oslo,30\nAsia,7,,Rome,12\n",
    ],
)
def test_two_tables_on_one_sheet(read, content):
    assert [found.rows for found in read("s.csv", content).tables] == [
        [["Region", "Sales"], ["Europe", "4"], ["Asia", "7"]],
        [["Office", "People"], ["Oslo", "30"], ["Rome", "12"]],
    ]


def test_signs_in_cells_of_their_own_join_their_number(table):
    found = table(
        "<table><tr><td><td colspan=3>2022<td><td colspan=3>2021<tr><td>Sales<td>$<td>1,200<td><td><td>$<td>(30<td>)"
        "<tr><td>Costs<td colspan=2>(75<td>)<td><td><td>12<td>%</table>",
        "a.html",
    )
    assert found.rows == [["", "2022", "2021"], ["Sales", "$1,200", "$(30)"], ["Costs", "(75)", "12%"]]


def test_labels_beside_values_have_no_header_row(table):
    found = table("<table><tr><th>Born<td>1815<tr><th>Died<td>1852<tr><th>Age<td>36</table>", "a.html")
    assert (found.header_rows, headers(found, 2, 1)) == (0, ["Age"])


def test_a_form_of_labels_is_no_table(read):
    document = read("a.html", "<table><tr><td>To:<td>Ada<td>Due:<td>May<tr><td>By:<td>Bea<td>Sum:<td>5</table>")
    pairs = [(block.lead.of(document.text), block.span.of(document.text)) for block in document.blocks]
    assert (document.tables, pairs) == ((), [("To:", "Ada"), ("Due:", "May"), ("By:", "Bea"), ("Sum:", "5")])


def test_a_table_that_lays_out_a_page_is_read_as_text(read, texts):
    document = read("a.html", "<table><tr><td>Home<td><h1>News</h1><p>It rained.<tr><td>Help<td>Bye</table>")
    assert texts(document) == ["Home", "News", "It rained.", "Help", "Bye"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$(1,234.50)", Value("number", -1234.5, "$")),
        ("(€3.2m)", Value("number", -3.2, "€", 1e6)),
        ("−7", Value("number", -7)),
        ("1.10", Value("number", 1.1)),
        ("5 m", Value("number", 5, "m")),
        ("12 EUR", Value("number", 12, "EUR")),
        ("2 billion", Value("number", 2, "", 1e9)),
        ("1815^2", Value("number", 1815)),
        ("(14.3)%", Value("percent", -14.3, "%")),
        ("3 March 2025", Value("date", date(2025, 3, 3))),
        ("2025-03-03 09:30:00", Value("date", date(2025, 3, 3))),
        ("18 months", Value("duration", 18, "month")),
        ("37:30", Value("duration", 37.5)),
        ("1:30:00", Value("duration", 1.5, "hour")),
        *((code, None) for code in ("01/02/2024", "007", "3.1.4", "HX-4400", "(12", "5-40", "—", "n/a", "")),
    ],
)
def test_values(text, value):
    assert value_of(text) == value


def test_a_column_shows_how_its_values_are_written(table):
    found = table('Day;Paid;Hours\n01/02/2024;"1.234,5";37:30\n25/02/2024;7,40;8:15\n')
    assert [found.value(cell) for cell in found.cells(1)] == [
        Value("date", date(2024, 2, 1)),
        Value("number", 1234.5),
        Value("duration", 37.5, "hour"),
    ]
    assert value_of("1.234", Notation(decimal_commas=True)).amount == 1234


def test_units_come_from_the_nearest_header(table):
    found = table("Results\n($ in millions)\n,2022,Change (%)\nSales,(12),4\nEarnings per share,1.5,2\n")
    assert [found.value(found.cells(row)[column]) for row, column in ((1, 1), (1, 2), (2, 1))] == [
        Value("number", -12, "$", 1e6),
        Value("percent", 4, "%"),
        Value("number", 1.5, "$", 1),
    ]


@pytest.mark.parametrize("seed", range(40))
def test_any_table_keeps_its_words_and_its_cells_know_their_places(read, seed):
    rng = random.Random(seed)
    words = ["", "", "Total", "naïve 𝒳", "2021", "7.5", "Cost:", "a b", "Name", "n/a", "12 May 2020"]
    rows = [
        [(rng.choice(words), rng.choice([1, 1, 1, 2, 3]), rng.choice([1, 1, 1, 2])) for _ in range(rng.randrange(6))]
        for _ in range(rng.randrange(1, 9))
    ]
    cells = ("".join(f"<td colspan={across} rowspan={down}>{text}" for text, across, down in row) for row in rows)
    document = read("a.html", f"<p>Before<table><tr>{'<tr>'.join(cells)}</table>")
    given = " ".join(text for row in rows for text, _, _ in row)
    assert sorted(document.text.split()) == sorted(["Before", *given.split()])
    for found in document.tables:
        assert {len(row) for row in found.rows} == {found.width}
        for cell in (cell for row in range(len(found)) for cell in found.cells(row)):
            assert cell.span.of(document.text) == cell.text
            assert not cell.text or found.cell_at(cell.span.start) == cell
            assert cell not in found.headers(cell)
            assert found.value(cell) is None or any(map(str.isdigit, cell.text))


def test_tables_with_the_same_header_are_parted_by_their_titles(read):
    document = read("s.csv", "Fruit\nItem,Sold\nFigs,4\nPears,7\n\nBread\nItem,Sold\nRye,30\nBuns,12\n")
    assert [(found.caption, len(found)) for found in document.tables] == [("Fruit", 3), ("Bread", 3)]


def test_a_table_of_contents_is_no_caption(table):
    assert not table("|Item|Sold|\n|-|-|\n|Figs|4|\n\nTable of Contents", "a.md").caption


def test_an_old_pages_row_of_links_is_a_menu(read):
    links = " | ".join(f"<a href={name}.html>{name}</a>" for name in ("Home", "Steels", "Search"))
    assert read("a.html", f"<table><tr><td>{links}</table><p>It rained.").text == "It rained."


FLEET = [["Ship", "Kind", "Crew", "Tons"], ["Aurora", "tug", "12", "840"], ["Cygnet", "ferry", "4", "95"]]


@pytest.mark.parametrize("is_declared", [True, False])
def test_notes_strewn_around_a_sheets_table_are_not_its_rows(read, tmp_path, is_declared):
    above = [["Fleet"], ["kept by", "", "", "the office"], ["ask", "before you", "", "edit"]]
    below = [["More"], ["", "ships are"], ["", "", "due", "soon"]]
    book = openpyxl.Workbook()
    for row in [*([text.title() if is_declared else text for text in row] for row in above), *FLEET, *below]:
        book.active.append(row)
    if is_declared:
        book.active.add_table(Table(displayName="Fleet", ref="A4:D6"))
    book.save(tmp_path / "a.xlsx")
    document = read("a.xlsx")
    (table,) = document.tables
    assert (table.rows, table.header_rows, table.caption) == (FLEET, 1, "Fleet")
    assert "before you" in document.text.lower() and "soon" in document.text


def test_names_of_groups_and_sparse_records_are_no_notes(table):
    found = table(",,Size,\n" + "\n".join(map(",".join, FLEET)) + "\nDawn,,unknown,\n")
    assert (len(found.rows), found.header_rows) == (5, 2)
