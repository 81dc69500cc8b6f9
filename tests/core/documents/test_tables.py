import csv
from datetime import datetime

import openpyxl
import pytest

from askwell import Project
from askwell.errors import AskwellError

PEOPLE = "Kestrel,Osprey,Merlin\nMira Okonkwo,Leeds,Surveyor\nPavel Strand,Malmo,Accountant\n"


@pytest.fixture
def people(project, tmp_path):
    (path := tmp_path / "files" / "people.csv").parent.mkdir()
    path.write_text(PEOPLE)
    project.add(path.parent, wait=False)
    return path


def header_rows(project):
    return [found.table.header_rows for found in project.tables()]


def test_tables_are_listed_with_their_rows(people, askwell_json, askwell):
    (line,) = askwell_json("tables", "--within", people)
    assert (line["document"], line["page"], line["caption"]) == (str(people), None, "")
    assert line["rows"] == [row.split(",") for row in PEOPLE.splitlines()]
    assert "Mira Okonkwo  Leeds   Surveyor" in askwell("tables")[1]


def test_a_correction_of_the_headers_is_used_undone_and_redone(project, people, askwell_json):
    assert header_rows(project) == [0]
    assert askwell_json("tables", "headers", people, "--rows", 1)[0]["header_rows"] == 1
    answer = project.ask("What is the Osprey of Pavel Strand?").best
    assert (answer.text, answer.evidence[0].headers) == ("Malmo", ("Pavel Strand", "Osprey"))
    project.labels.undo()
    assert header_rows(project) == [0]
    project.labels.redo()
    assert header_rows(project) == [1]
    project.set_headers(str(people), 1)
    assert (header_rows(project), project.check()) == ([0], [])


def test_a_correction_outlasts_an_edit_a_move_and_a_recovery(project, people, tmp_path):
    project.set_headers(str(people), 1, rows=1)
    people.write_text(PEOPLE + "Lena Duarte,Porto,Architect\n")
    project.rescan()
    people.rename(people.with_name("staff.csv"))
    project.rescan()
    assert [(len(found.table), found.table.header_rows) for found in project.tables()] == [(4, 1)]
    with Project(tmp_path / "new.askwell") as new:
        new.recover(project.path)
        assert header_rows(new) == [1]


@pytest.mark.parametrize(("number", "rows", "cause"), [(2, 1, "has 1 table"), (1, 3, "from 0 to 2"), (1, -1, "from 0")])
def test_a_correction_that_cannot_be_is_refused(project, people, number, rows, cause):
    with pytest.raises(AskwellError, match=cause):
        project.set_headers(str(people), number, rows=rows)


def test_an_export_has_typed_values_and_runs_nothing(project, tmp_path, askwell):
    (tmp_path / "a.html").write_text(
        "<table><tr><th rowspan=2>Item<th colspan=3>Order<tr><th>Paid<th>Tax<th>Day"
        "<tr><td>=1+1<td>$(1,200.50)<td>12.5%<td>3 March 2025<tr><td>007<td>5 kg<td>0.25<td>May 2025</table>"
    )
    project.add(tmp_path / "a.html", wait=False)
    assert [askwell("tables", "--output", tmp_path / name)[0] for name in ("t.xlsx", "t.csv", "t.doc")] == [0, 0, 1]
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert list(sheet.values)[2:] == [("=1+1", -1200.5, 0.125, datetime(2025, 3, 3)), ("007", "5 kg", 0.25, "May 2025")]
    assert (sheet["A3"].data_type, sheet["B3"].number_format, sheet["C4"].number_format) == ("s", '"$"#,##0.00', "0.00")
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A1:A2", "B1:D1"]
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[2] == ["'=1+1", "$(1,200.50)", "12.5%", "3 March 2025"]
