import pytest

ROWS = [
    "Revenue for Region Europe: in 2021, 4.1; in 2022, 4.6.",
    "Revenue for Region Asia: in 2021, 7.2; in 2022, 8.9.",
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Revenue.csv", "Region,2021,2022\nEurope,4.1,4.6\nAsia,7.2,8.9\n"),
        ("a.csv", "Revenue;;\n\n;Region;;2021;2022\n;Europe;;4.1;4.6\n\n;Asia;;7.2;8.9\n"),
        ("Revenue.csv", "# Exported: 2022-08-28\n2021,Region,2022\n4.1,Europe,4.6\n7.2,Asia,8.9\n"),
        ("Revenue.jsonl", '{"Region":"Europe","2021":4.1,"2022":4.6}\n{"Region":"Asia","2021":7.2,"2022":8.9}'),
        ("a.md", "# Revenue\n\nIt grew.\n\n|Region|2021|2022|\n|-|-|-|\n|Europe|4.1|4.6|\n|Asia|7.2|8.9|\n"),
        (
            "a.html",
            "<table><caption>Revenue</caption><tr><td>Region<td>2021<td>2022"
            "<tr><td>Europe<td>4.1<td>4.6<tr><td>Asia<td><p>7.2<td>8.9</table>",
        ),
    ],
)
def test_each_cell_stands_with_its_headers(read, texts, name, content):
    assert texts(read(name, content))[-2:] == ROWS


def test_merged_cells_head_all_that_they_cover(read, texts):
    document = read(
        "a.html",
        "<table><tr><th rowspan=2>Region<th colspan=2>Revenue<th rowspan=2>Staff<tr><th>2021<th>2022"
        "<tr><td>Europe<td>4.1<td>4.6<td rowspan=2>30<tr><td>Asia<td>7.2<td></table>",
    )
    assert texts(document) == [
        "Region Europe: Revenue 2021 is 4.1; Revenue 2022 is 4.6; Staff is 30.",
        "Region Asia: Revenue 2021 is 7.2; Staff is 30.",
    ]


def test_a_header_of_two_rows_in_a_csv(read, texts):
    document = read("s.csv", ",Revenue,,Cost,\nRegion,2021,2022,2021,2022\nEurope,1,2,3,4\nAsia,5,6,7,8\n")
    assert (
        texts(document)[0]
        == "s for Region Europe: Revenue 2021 is 1; Revenue 2022 is 2; Cost 2021 is 3; Cost 2022 is 4."
    )


def test_a_second_table_has_its_own_header(read, texts):
    document = read("s.csv", "Region,Sales\nEurope,4\nAsia,7\n\nStaff\nOffice,People\nOslo,30\nRome,12\n")
    assert texts(document)[-3:] == [
        "Staff",
        "Staff for Office Oslo: People is 30.",
        "Staff for Office Rome: People is 12.",
    ]


def test_labels_beside_values_have_no_header(read, texts):
    document = read("a.html", "<table><tr><th>Born<td>1815<tr><th>Died<td>1852<tr><th>Age<td>36</table>")
    assert texts(document) == ["Born: 1815.", "Died: 1852.", "Age: 36."]


def test_a_table_that_lays_out_a_page_is_read_as_text(read, texts):
    document = read("a.html", "<table><tr><td>Home<td><h1>News</h1><p>It rained.<tr><td>Help<td>Bye</table>")
    assert texts(document) == ["Home", "News", "It rained.", "Help", "Bye"]


def test_a_wide_row_names_itself_in_each_sentence(read):
    years = range(2000, 2020)
    text = read("s.csv", f"Region,{','.join(map(str, years))}\nEurope,{','.join('5' for _ in years)}\n").text
    assert text.count("Europe") == 3 and "in 2019, 5" in text
