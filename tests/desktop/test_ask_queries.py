"""A computed answer's query on the Ask page, and correcting it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from askwell import sample
from askwell.answers import Condition, TableQuery
from askwell.documents import Table

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
SALES = """Order,Region,Product,Units,Amount
A1,North,Tea,1,10
A2,South,Tea,2,200
A3,North,<b>R&D</b>,3,3000
A4,East,Jam,40,40000
A5,North,Jam,5,500000
"""
TOTAL = "What is the total amount for the North region?"
QUERY = TableQuery("sum", "Amount", (Condition("Region", "=", ("North",)),))


@pytest.fixture
def project(project, tmp_path):
    (tmp_path / "sales.csv").write_text(SALES)
    project.init(annotate=False)
    project.add([tmp_path / "sales.csv", sample.FOLDER / "planets.csv", sample.FOLDER / "workshops.xlsx"])
    return project


@pytest.fixture
def page(window):
    page = window.page("Ask")
    page.bar.reader.setChecked(False)
    return page


@pytest.fixture
def work(page, press):
    press(TOTAL)
    return page.inspector.work


@pytest.fixture
def pick(work, qtbot, press, settle):
    """Call it to click a part of the query, and to type into each list that then opens."""

    def pick(part, *typed):
        qtbot.mouseClick(work.bar.chips[part], Qt.MouseButton.LeftButton)
        settle()
        for text in typed:
            press(text)

    return pick


def shown(page):
    """The query, the first answer, and the numbers of the rows that are ticked."""
    work, best = page.inspector.work, page.answers.found.best
    headers = (work.grid.listed.headerData(line, Qt.Orientation.Vertical) for line in range(len(work.grid.listed.rows)))
    assert work.isVisible() and not QApplication.activePopupWidget()
    return str(work.bar.query), best and best.text, [int(text[1:]) for text in headers if text.startswith("✓")]


def said(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_a_computed_answer_shows_its_query_over_the_rows_that_it_used(page, work, press):
    assert shown(page) == ("SUM Amount WHERE Region = North", "503,010", [2, 4, 6])
    assert [chip.text() for chip in work.bar.chips.values()][:5] == ["SUM", "Amount", "Region", "=", "North"]
    assert work.result.text() == "= 503,010 · from 3 of 5 rows"
    press(Key.Key_J, CONTROL | SHIFT)
    press(Key.Key_Down)
    press(Key.Key_N)
    assert work.grid.currentIndex().data() == "3000"
    press(Key.Key_U)
    assert list(work.grid.listed.rows) == [1, 3, 5]
    press(Key.Key_P)
    press(Key.Key_Return)
    document = page.inspector.document
    assert document.isVisible() and [mark.span.of(document.document.text) for mark in document.marks] == ["500000"]


def test_each_part_is_corrected_with_the_mouse_and_undone(page, work, pick, press):
    states = [shown(page)]
    for part, typed, outcome in [
        ("Operation", ["aver"], ("AVERAGE Amount WHERE Region = North", "167,670", [2, 4, 6])),
        ("Column", ["un"], ("AVERAGE Units WHERE Region = North", "3", [2, 4, 6])),
        ("Value 1 of condition 1", ["so"], ("AVERAGE Units WHERE Region = South", "2", [3])),
        ("Another value of condition 1", ["ea"], ("AVERAGE Units WHERE Region = South OR East", "21", [3, 5])),
        ("Test of condition 1", ["!="], ("AVERAGE Units WHERE Region ≠ South NOR East", "3", [2, 4, 6])),
        ("Column of condition 1", ["prod", "jam"], ("AVERAGE Units WHERE Product ≠ Jam", "2", [2, 3, 4])),
        ("Add a condition", ["amo", ">", "20"], ("AVERAGE Units WHERE Product ≠ Jam AND Amount > 20", "2.5", [3, 4])),
    ]:
        pick(part, *typed)
        assert shown(page) == outcome
        states.append(outcome)
    for state in reversed(states[:-1]):
        press(Key.Key_Z, CONTROL)
        assert shown(page) == state
    assert not work.reset.isVisible()


def test_the_keyboard_does_the_same_and_keeps_its_place(page, work, press):
    for key in (Key.Key_Down, Key.Key_Q, Key.Key_Plus):
        press(key)
    press("product")
    press("<b>")
    assert shown(page) == ("SUM Amount WHERE Region = North AND Product = <b>R&D</b>", "3,000", [4])
    assert work.bar.chips["Value 1 of condition 2"].text() == "<b>R&&D</b>"
    for key in (Key.Key_Left, Key.Key_Left, Key.Key_Return):
        press(key)
    press("tea")
    assert shown(page)[1] == "10" and work.bar.chips["Value 1 of condition 2"].hasFocus()
    press(Key.Key_Delete)
    assert shown(page)[0] == str(QUERY) and work.bar.isAncestorOf(QApplication.focusWidget())
    press(Key.Key_Z, CONTROL)
    assert shown(page)[1] == "10"


def test_a_correction_that_is_left_half_made_changes_nothing(page, pick, press, project):
    pick("Add a condition", "units", "between", "2")
    press(Key.Key_Escape)
    assert (shown(page)[0], project.journal.steps()) == (str(QUERY), [])
    pick("Add a condition", "units", "between", "2", "4")
    assert shown(page)[1:] == ("3,000", [4])


def test_corrections_made_faster_than_they_are_saved_all_count(page, work, settle, project):
    work.bar.correct(replace(work.bar.query, operation="max"))
    work.bar.correct(replace(work.bar.query, column="Units"))
    work.bar.correct(replace(work.bar.query, conditions=()))
    settle()
    assert (shown(page), len(project.journal.steps())) == (("MAX Units", "40", [5]), 3)
    work.reset.click()
    settle()
    assert (shown(page)[0], project.queries.all()) == (str(QUERY), [])


def test_a_value_that_cannot_be_tested_is_refused_with_the_reason(page, work, pick, project):
    pick("Add a condition", "units", ">", "plenty")
    assert "cannot be tested" in said(work)
    assert (shown(page)[:2], project.journal.steps()) == ((str(QUERY), "503,010"), [])


def test_a_query_that_matches_nothing_gives_no_answer_and_stays_to_be_corrected(page, work, pick):
    pick("Value 1 of condition 1", "Atlantis")
    assert shown(page) == ("SUM Amount WHERE Region = Atlantis", None, [])
    assert "No row meets the conditions." in said(page.answers) and not work.accept.isVisible()
    pick("Value 1 of condition 1", "east")
    assert shown(page)[1] == "40,000"


def test_a_declined_question_says_why_over_its_table_and_its_likeliest_query(page, press, project):
    press("What is the total amount for Atlantis?")
    work = page.inspector.work
    assert shown(page)[1] is None and "“Atlantis”" in said(page.answers)
    assert work.grid.listed.rowCount() == 5 and not work.keep.isVisible()
    for key in (Key.Key_Down, Key.Key_K, Key.Key_C):
        press(key)
    assert not project.findings.all()
    likeliest = work.computation
    press(Key.Key_Return, CONTROL)
    assert shown(page)[:2] == (str(likeliest.query), likeliest.text)


def test_groups_comparisons_and_other_tables_are_a_menu_away(page, work, pick, press, settle):
    def choose(title, *typed):
        work.more.menu().aboutToShow.emit()
        next(action for action in work.more.menu().actions() if action.text().startswith(title)).trigger()
        for text in typed:
            press(text)

    choose("Compare", "difference")
    pick("Value 1 of condition 1 on the other side", "south")
    assert shown(page)[1:] == ("502,810", [2, 3, 4, 6])
    choose("Group", "product")
    pick("Groups kept", "most")
    assert shown(page)[:2] == ("Product WITH THE MOST SUM Amount WHERE Region = North", "Jam")
    work.source.click()
    settle()
    press("planets")
    assert shown(page)[:2] == ("COUNT rows", "8")
    pick("Operation", "max", "diam")
    assert shown(page)[:2] == ("MAX Diameter", "142,984 km")


def test_one_cell_is_shown_in_its_document_with_its_query_a_tab_away(page, work, press):
    press("Who leads the sourdough baking workshop?")
    assert page.answers.found.best.text == "Marta Oyelaran" and page.inspector.document.isVisible()
    press(Key.Key_F6)
    assert work.isVisible() and work.bar.query.column == "Leader"


def test_a_computed_answer_is_kept_with_its_query_and_its_rows(window, work, press, project, tmp_path):
    press(Key.Key_J, CONTROL | SHIFT)
    press(Key.Key_K)
    press("For the report")
    project.findings.export(tmp_path / "out.md")
    report = (tmp_path / "out.md").read_text("utf-8")
    assert f"**503,010**\n\nComputed: {QUERY}\n" in report and "| A5 | North | Jam | 5 | 500000 |" in report
    assert "South" not in report and "For the report" in report
    document = window.show_page("Extract").findings.document
    press(Key.Key_F6)
    assert [mark.span.of(document.document.text)[:2] for mark in document.marks] == ["A1", "A3", "A5"]


def test_the_samples_table_questions_are_computed(page, press):
    for question, answer in zip(sample.QUESTIONS[-3:-1], ("£11.25", "Jupiter"), strict=True):
        press(question)
        assert shown(page)[1] == answer


def test_only_the_rows_in_sight_of_a_long_table_are_read(page, project, tmp_path, press, monkeypatch):
    rows = "".join(f"{('Oslo', 'Bergen')[number % 2]},{number % 7}\n" for number in range(20_000))
    (tmp_path / "calls.csv").write_text("Port,Crates\n" + rows)
    project.add(tmp_path / "calls.csv")
    query = TableQuery("sum", "Crates", (Condition("Port", "=", ("Bergen",)),))
    project.queries.correct(question := "How many crates reached Bergen?", str(tmp_path / "calls.csv"), 1, query)
    press(question)
    work, read, cells = page.inspector.work, set(), Table.cells
    assert len(work.computation.rows) == 10_000
    monkeypatch.setattr(Table, "cells", lambda table, row: read.add(row) or cells(table, row))
    for _ in range(2):
        work.only_used.toggle()
        work.grid.scrollToBottom()
        work.grid.grab()
    assert 20_000 in read and len(read) < 200
