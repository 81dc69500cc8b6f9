import csv
import io
import json

import pytest
from hypothesis import given, settings, strategies as st

from askwell.documents.tables.rows import delimited_cells, json_rows, keyed_rows, numbered_rows

ROWS = [{"text": "Hello, you", "id": "1"}, {"text": "Bye", "id": "2"}]


@pytest.mark.parametrize(
    "content",
    [
        'text,id\n"Hello, you",1\nBye,2\n',
        '\ufefftext,id\r\n"Hello, you",1\r\nBye,2',
        "text;id\rHello, you;1\rBye;2\r",
        "text\tid\nHello, you\t1\nBye\t2\n",
        "sep=;\n Text ;ID\nHello, you;1\n;\n\nBye;2\n",
        'My greetings\nExported,today\n\ntext, id,\n"Hello, you", 1,\nBye, 2,\n',
    ],
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, content):
    path = tmp_path / "rows.csv"
    path.write_bytes(content.encode())
    assert [row.values for row in numbered_rows(path, ["text"])] == ROWS


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff{"text": "Hello, you", "id": "1"}\r\n\r\n{"text": "Bye", "id": "2"}',
        '[\n {"text": "Hello, you",\n "id": "1"},\n {"text": "Bye", "id": "2"}\n]',
        '```json\n{"text": "Hello, you", "id": "1"},\n{"text": "Bye", "id": "2"}\n```',
    ],
)
def test_json_lines_are_the_same_however_they_were_saved(tmp_path, content):
    path = tmp_path / "rows.jsonl"
    path.write_bytes(content.encode())
    assert [row.values for row in numbered_rows(path)] == ROWS


def test_a_bad_json_line_is_numbered_and_the_rest_go_on():
    rows = list(json_rows('{"a": "x\u2028y"}\n{oops\n\n[1]\n' + "[" * 100_000 + '\n{"a": 2}'))
    assert [(row.line, bool(row.problem)) for row in rows] == [(1, False), (2, True), (4, True), (5, True), (6, False)]
    assert rows[0].values == {"a": "x\u2028y"}


def test_an_unclosed_quote_or_a_stray_comma_costs_one_line():
    rows = list(keyed_rows(delimited_cells('id,text\n1,"open\n2,fine\n3,one, two\n4,5" disk\n'), ["id"]))
    assert [(row.line, row.values.get("text")) for row in rows] == [(2, None), (3, "fine"), (4, None), (5, '5" disk')]


def test_one_column_is_not_split_at_a_stray_comma():
    table = delimited_cells("question\nWho won?\nIn Oslo, who won?\nWhy?\n")
    assert [row.cells for row in table] == [["question"], ["Who won?"], ["In Oslo, who won?"], ["Why?"]]


CELLS = st.text('ab ,;\t|"\né', min_size=1).map(lambda text: f"x{text}")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(rows, separator):
    table = [["id", "title", "text"], *rows]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(table)
    assert [row.cells for row in delimited_cells(saved.getvalue())] == table


@pytest.mark.parametrize("indent", [1, 4, "\t"])
@pytest.mark.parametrize("bad", ['"two",', "two", '"two'])
def test_a_bad_record_of_an_indented_array_costs_only_itself(indent, bad):
    records = [{"parts": [{"n": 0}], "n": n} for n in ("one", "two", "three")]
    first, second, third = json_rows(json.dumps(records, indent=indent).replace('"two"', bad))
    assert [first.values, third.values] == records[::2]
    assert (second.line, "is not JSON" in second.problem) == (2, True)


def test_values_that_are_not_one_array_of_objects_are_read_one_by_one():
    assert [row.values for row in json_rows('[{"a": 1}, null, {"a": 2},]')] == [{"a": 1}, {}, {"a": 2}]
    assert [row.values for row in json_rows('{\n  "a": 1\n}\n{\n  "a": 2\n}\n')] == [{"a": 1}, {"a": 2}]
    whole, cut = json_rows('[{"a": 1}, {"a": 2')
    assert (whole.values, cut.problem.endswith("nothing after it was read")) == ({"a": 1}, True)


def test_a_cell_past_the_limit_costs_only_its_row():
    rows = delimited_cells(f"a,b\n1,{'x' * (csv.field_size_limit() + 1)}\n2,y\n")
    assert [row.cells for row in rows] == [["a", "b"], [], ["2", "y"]]
    assert "past the limit" in rows[1].problem
