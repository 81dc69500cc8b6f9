import csv
import io

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from askwell.documents.model import Document
from askwell.documents.tables.table import Grid
from askwell.spans import Span
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.quotations import as_markup, pieces

Key, BOTH = Qt.Key, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
PROSE = "These are the readings of every station, week by week. " * 4
FEES = """# Fees

| Berth | Length | Price |
|---|---|---|
| Inner quay | 8 | $1,200 |
| Outer quay | 14 | $2,150 |
| North pier | 20 | $3,900 |

{}

## Staff

| Name | Age |
|---|---|
| Ola | 41 |
| Kari | 38 |
""".format("Nothing else is charged.\n\n" * 40)


def with_table(rows, **grid):
    table = "\n".join(map("\t".join, rows))
    return Document("d", f"{PROSE}\n\n{table}", grids=(Grid(Span(0, len(table)).shifted(len(PROSE) + 2), **grid),))


def readings(rows, columns):
    header = ["Station", *(f"Week {column}" for column in range(1, columns))]
    body = ([f"Mast {row}", *(f"{row}.{column:03}" for column in range(1, columns))] for row in range(rows))
    return with_table([header, *body], header_rows=1, header_columns=1)


def choose(*titles):
    """From the menu that is open, and its submenus."""
    menu = top = QApplication.activePopupWidget()
    for title in titles:
        action = next(action for action in menu.actions() if action.text().startswith(title))
        menu = QMenu.menuInAction(action)
    top.close()
    assert action.isEnabled()
    action.trigger()


@pytest.fixture
def fees(project, tmp_path):
    (path := tmp_path / "fees.md").write_text(FEES, encoding="utf-8")
    project.add(path, wait=False)
    return str(path)


@pytest.mark.parametrize(("rows", "columns", "answer"), [(50_000, 4, "41234.002"), (300, 200, "250.150")])
def test_a_far_cell_is_shown_with_its_headers(view, show, span_of, point_of, rows, columns, answer):
    document = readings(rows, columns)
    found, table = span_of(answer, document.text), document.tables[0]
    show(document, Mark(found, "answer"))
    grid, headers = view.text.flow.grid(table), table.headers(table.cell_at(found.start))
    marked = {mark.cell.text: mark.is_header for mark in grid.marked.values()}
    row, column = answer.split(".")
    assert marked == {answer: False, f"Mast {row}": True, f"Week {int(column)}": True}
    assert all(point_of(span.start) and point_of(span.end) for span in (found, *(cell.span for cell in headers)))
    assert view.tables.about.text() == f"Mast {row} › Week {int(column)}"
    assert view.text.accessibleDescription() == f"Mast {row}, Week {int(column)}, {answer}"
    assert grid.row.cache_info().currsize < 60


def test_a_wide_table_scrolls_sideways_and_the_prose_stays(view, show, span_of, point_of):
    show(document := readings(5, 40))
    first, last, label = (span_of(words, document.text) for words in ("4.001", "4.039", "Mast 4"))
    prose = [point_of(position) for position in range(len(PROSE) - 1)]
    assert all(point.x() < view.text.viewport().width() for point in prose)
    assert point_of(first.start).y() == point_of(first.end).y() and not point_of(last.start)
    bar = view.text.horizontalScrollBar()
    bar.setValue(bar.maximum())
    assert bar.isVisible() and point_of(last.end) and point_of(label.start) and not point_of(first.start)
    assert prose == [point_of(position) for position in range(len(PROSE) - 1)]


def test_figures_align_right_and_words_left(view, show, span_of, point_of):
    show(document := with_table([["Town", "People"], ["Ski", "(9)"], ["Trondheim", "$212,660"]], header_rows=1))
    ski, nine, trondheim, many = (span_of(words, document.text) for words in ("Ski", "(9)", "Trondheim", "$212,660"))
    assert point_of(ski.start).x() == point_of(trondheim.start).x()
    assert point_of(nine.end).x() == point_of(many.end).x()


def test_a_copied_table_keeps_its_shape_and_runs_no_formula(view, show, span_of, settle, qtbot):
    rows = [["Sums", ""], ["=1+1", "-5"], ['"=2+2"', "<b>@x</b>"]]
    show(document := with_table(rows, header_rows=1, merges=((0, 0, 1, 2),)))
    qtbot.keyClick(view.text, Key.Key_X, BOTH)
    settle()
    copied = QApplication.clipboard().mimeData()
    assert list(csv.reader(io.StringIO(copied.text()), "excel-tab")) == [rows[0], ["'=1+1", "-5"], rows[2]]
    assert '<tr><th colspan="2">Sums</th></tr><tr><td>\'=1+1</td>' in copied.html() and "<b>" not in copied.html()
    view.text.select(span_of("=1+1\t-5", document.text))
    view.copy()
    settle()
    assert QApplication.clipboard().text() == "'=1+1\t-5"


def test_tables_are_listed_gone_to_and_exported(view, show, fees, window, settle, qtbot, tmp_path, monkeypatch):
    show(fees)
    assert view.tables.tables.text().strip() == "Table 1 of 2"
    qtbot.keyClick(view.text, Key.Key_T, BOTH)
    settle()
    box = QApplication.activePopupWidget().filter
    qtbot.keyClicks(box, "staff")
    qtbot.keyClick(box, Key.Key_Return)
    assert view.tables.number == 2 and "Kari\t38" in view.text.shown_text()

    paths = iter([tmp_path / "staff.csv", tmp_path / "all.xlsx"])
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: next(paths))
    view.tables.export()
    window.menus.export_tables()
    settle()
    assert (tmp_path / "staff.csv").read_text("utf-8-sig").split() == ["Name,Age", "Ola,41", "Kari,38"]
    assert openpyxl.load_workbook(tmp_path / "all.xlsx").sheetnames == ["1 Fees", "2 Staff"]


def test_headers_are_corrected_in_place_and_put_back(view, show, fees, session, settle, span_of):
    def headers():
        settle()
        table = view.text.table()
        return table.header_rows, table.header_columns

    show(fees)
    read = headers()
    view.text.select(length := span_of("8", view.document.text[:70]))
    view.text.customContextMenuRequested.emit(view.text.rect().center())
    choose("Headers end with this row")
    assert headers() == (2, read[1]) and view.selection() == length
    view.tables.offer_headers()
    choose("Header columns", "The first 2")
    assert headers() == (2, 2)
    session.undo()
    assert headers() == (2, read[1])
    view.tables.offer_headers()
    choose("Put the headers back")
    assert headers() == read == (1, session.project.document(fees).tables[0].header_columns)


def test_an_answer_shows_its_headers_and_follows_their_correction(fees, window, settle):
    def labels():
        settle()
        card = next(card for card in page.answers.cards if "2,150" in card.response.text)
        return [label.text() for label in card.findChildren(QLabel)]

    page = window.show_page("Ask")
    page.ask("What is the price of the Outer quay?")
    assert "Outer quay › Price" in labels() and any("Outer quay | 14 | " in text for text in labels())
    page.inspector.document.tables.offer_headers()
    choose("Header rows", "The first 2")
    assert "Outer quay › Price › $1,200" in labels()
    window.session.undo()
    assert "Outer quay › Price" in labels() and page.inspector.document.tables.about.text() == "Outer quay › Price"


def test_a_match_in_a_cell_is_marked_and_the_result_outlasts_a_correction(fees, window, settle, qtbot):
    page = window.show_page("Search")
    settle()
    qtbot.keyClicks(page.box, "38")
    qtbot.keyClick(page.box, Key.Key_Return)
    settle()
    viewer = page.pane.viewer
    assert page.list.entries.rows[0].notes == ("Under Kari › Age",) and viewer.tables.about.text() == "Kari › Age"
    viewer.tables.offer_headers()
    choose("Header rows", "The first 2")
    settle()
    assert viewer.tables.about.text() == "Kari › Age › 41" and len(page.list.entries.rows) == 1


def test_a_quoted_row_has_bars_between_its_cells_and_no_markup(span_of):
    row = "<i>Oslo</i>\t\t 12 \t😀 7\nBergen\t\t3\t4"
    cut = pieces(row, [span_of(" 12 ", row), span_of("7", row)])
    assert cut == ["<i>Oslo</i> | ", "12", " | 😀 ", "7", " / Bergen | 3 | 4"]
    assert as_markup(cut).startswith("&lt;i&gt;Oslo&lt;/i&gt; | <b")
