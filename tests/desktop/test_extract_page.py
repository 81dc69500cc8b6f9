import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from askwell import Column, Sheet
from askwell_desktop.extract.sheet_form import SheetForm
from askwell_desktop.widgets import dialogs

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
BILLS = {
    "a": "Subtotal: $900.00\nTotal: $1,080.00\nBay: west",
    "b": "Subtotal: $200.00\nTotal: $240.00\nBay: east",
    "c": "Thank you for the <b>flowers</b>.",
}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "bills").mkdir()
    for name, text in BILLS.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


@pytest.fixture
def project(project, folder):
    project.init(annotate=False)
    project.add(folder)
    project.sheets.save(Sheet("Bills", (Column("Total", "What is the total?"), Column("Mark", "Who marked it?"))))
    return project


@pytest.fixture
def panel(window, settle):
    page = window.show_page("Extract")
    settle()
    return page.sheets


def shown(panel, column=0):
    return [f"{row.cells[column].text}{'✓' * row.cells[column].is_confirmed}" for row in panel.grid.sheet.rows]


def test_it_fills_by_itself_and_follows_a_new_file(panel, session, folder, settle):
    assert shown(panel) == ["$1,080.00", "$240.00", ""]
    assert panel.pane.document.marks[-1].span.of(BILLS["a"]) == "$1,080.00"
    (folder / "d.txt").write_text("Amount due: $7.00")
    session.documents.rescan(asked=True)
    settle()
    assert shown(panel)[3] == "$7.00"


def test_cells_are_checked_by_keyboard_and_undone(panel, press):
    press(Key.Key_Return)
    assert shown(panel)[0] == "$1,080.00✓" and panel.grid.current == panel.filled.least_sure()[0]
    panel.grid.go_to(panel.filled.rows[1].document.name, 1)
    press(Key.Key_E)
    press("200")
    assert shown(panel)[1] == "200✓"
    press(Key.Key_Delete)
    assert shown(panel)[1] == "✓"
    press(Key.Key_U)
    press(Key.Key_1)
    assert shown(panel)[1] == "$200.00✓"
    press(Key.Key_Z, CONTROL)
    assert shown(panel)[1] == "$240.00"


def test_the_documents_stay_in_sight_beside_far_columns(panel, press, qtbot):
    grid = panel.grid
    grid.setColumnWidth(1, grid.viewport().width() - grid.columnWidth(0) - 10)
    qtbot.waitUntil(lambda: grid.horizontalScrollBar().maximum() > 0)
    assert not grid.names.isVisible()
    press(Key.Key_Right)
    assert grid.names.isVisible() and grid.names.indexAt(QPoint(5, 5)).data() == "a.txt"
    press(Key.Key_Left)
    assert grid.visualRect(grid.currentIndex()).left() >= grid.columnWidth(0)


def test_a_selection_fills_a_cell_and_its_column_follows(panel, press):
    press(Key.Key_Right)
    press(Key.Key_S)
    panel.pane.document.text.selection.set(start := BILLS["a"].index("west"), start + 4)
    press(Key.Key_Return, CONTROL)
    assert shown(panel, 1) == ["west✓", "east", ""] and panel.grid.hasFocus()


def test_it_is_sorted_copied_kept_asked_and_exported(panel, press, project, tmp_path, monkeypatch):
    press(Key.Key_O)
    assert shown(panel) == ["$240.00", "$1,080.00", ""]
    press(Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "$1,080.00"
    press(Key.Key_K)
    press("check this")
    assert [(one.answer, one.note) for one in project.findings.all()] == [("$1,080.00", "check this")]
    press(Key.Key_L, CONTROL)
    press("Which document has the smallest total?")
    assert panel.answer.text().startswith("b.txt") and panel.grid.current.text == "$240.00"
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "out.csv")
    press(Key.Key_E, CONTROL)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [line["Total"] for line in csv.DictReader(file)] == ["1080.00", "240.00", ""]


def test_a_question_of_the_ask_page_begins_a_sheet(window, settle):
    bar = window.show_page("Ask").bar
    bar.box.setText("Which bay is it in?")
    bar.each.click()
    form, panel = window.findChild(SheetForm), window.page("Extract").sheets
    form.add_line()
    form.lines[1].name.setText("answer")
    form.button.click()
    settle()
    assert "already has a column" in form.problem.text()
    form.lines[1].name.setText("Subtotal")
    form.button.click()
    settle()
    assert (shown(panel), shown(panel, 1)) == (["west", "east", ""], ["$900.00", "$200.00", ""])
    panel.delete()
    settle()
    assert panel.filled.sheet.name == "Bills"
