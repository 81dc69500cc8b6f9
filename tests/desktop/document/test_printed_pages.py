from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from reportlab.pdfgen.canvas import Canvas

from askwell.documents.model import Document, Extent
from askwell.documents.tables.table import BOX_STEPS, Grid
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.document.printed.alignment import aligned
from askwell_desktop.widgets.marks import Mark

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def add_pdf(project, tmp_path):
    """Call it with each page's lines, as x, y and words."""

    def add(*pages, size=(600, 800)):
        pdf = Canvas(str(path := tmp_path / "manual.pdf"), pagesize=size)
        for lines in pages:
            for line in lines:
                pdf.drawString(*line)
            pdf.showPage()
        pdf.save()
        project.add(path, wait=False)
        return project.document(str(path))

    return add


@pytest.fixture
def manual(add_pdf):
    first = [(60, 700, "The first page mentions Norvik too.")]
    return add_pdf(first, [(60, 700, "Norvik is a town (of 12%)."), (300, 200, "Norvik has a bridge.")])


def is_in_sight(view, box):
    sheet = view.printed.sheet
    return view.printed.isVisible() and view.printed.viewport().rect().contains(
        sheet.in_pixels(box).toRect().translated(sheet.pos())
    )


def test_repeated_words_are_told_apart_across_hyphens_and_ligatures(span_of):
    def printed_as(words):
        span = span_of(words, stored)
        return Span(found[span.start], found[span.end - 1] + 1)

    stored = "The office has 12 desks. Transport has 12 vans."
    printed = "Page 12 The ofﬁce has 12 desks. Trans-\nport has 12 vans."
    found = aligned(stored, printed)
    assert printed_as("12") == span_of("12", printed)
    assert [printed_as(words).of(printed) for words in ("office", "Transport", "vans.")] == [
        "ofﬁce",
        "Trans-\nport",
        "vans.",
    ]
    assert aligned(stored, "Something else has desks") == {}


def test_evidence_is_boxed_on_its_page_or_else_shown_as_text(view, show, manual, span_of):
    answer = Mark(span_of("Norvik", manual.text), "answer")
    show(manual.name, answer)
    ((_, box),) = view.printed.sheet.boxes
    assert is_in_sight(view, box) and view.printed.sheet.page.number == 2
    assert box.contains(310 / 600, 1 - 204 / 800) and box.width() < 40 / 600

    Path(manual.path).unlink()
    show(manual.name, Mark(span_of("first", manual.text), "answer"))
    assert view.text.isVisible() and "first page" in view.text.shown_text()


def test_a_match_at_the_far_side_of_a_double_page_is_in_sight_and_legible(view, add_pdf, settle, span_of):
    document = add_pdf([(40, 800, "The left half opens here."), (1000, 40, "The turbine is last.")], size=(1200, 840))
    whole = Span(0, len(document.text))
    view.show_document(document, [Mark(whole, "context"), Mark(span_of("turbine", document.text))], whole)
    settle()
    assert is_in_sight(view, view.printed.sheet.boxes[-1][1]) and view.printed.zoom > 1.5


def test_a_match_beyond_the_edge_of_its_page_is_shown_as_text(view, show, add_pdf, span_of):
    path = add_pdf([(40, 700, "The left half opens here."), (700, 700, "The turbine is last.")]).path
    text = "The left half opens here. The turbine is last."
    show(Document("d", text, path=path, extents=(Extent("page", 0, len(text)),)), Mark(span_of("turbine", text)))
    assert view.text.isVisible() and "turbine" in view.text.shown_text()


def test_turned_and_blank_pages_are_shown(view, show, settle, qtbot, tmp_path):
    pdf = Canvas(str(path := tmp_path / "turned.pdf"), pagesize=(600, 600))
    pdf.setPageRotation(90)
    pdf.drawString(60, 500, "Norvik")
    pdf.showPage()
    pdf.showPage()
    pdf.save()
    pages = (Extent("page", 0, 6), Extent("page", 6, 6))
    show(Document("d", "Norvik", path=str(path), extents=pages), Mark(Span(0, 6), "answer"))
    assert any(box.contains(504 / 600, 63 / 600) for _, box in view.printed.sheet.boxes)
    view.printed.turn(1)
    settle()
    qtbot.mouseDClick(view.printed.sheet, Qt.MouseButton.LeftButton)
    assert view.printed.sheet.page.number == 2 and view.selection() is None


def test_text_is_selected_on_the_page_and_copied(view, show, manual, span_of, drag, qtbot, settle):
    show(manual.name, Mark(span_of("town", manual.text), "answer"))
    sheet, wanted = view.printed.sheet, span_of("a town (of 12%)", manual.text)
    (box,) = map(sheet.in_pixels, sheet.page.boxes(wanted))
    drag(sheet, *(QPoint(round(x), round(box.center().y())) for x in (box.left(), box.right() - 1)))
    assert view.selection() == wanted
    view.printed.setFocus()
    qtbot.keyClick(view.printed, Key.Key_C, CONTROL)
    settle()
    assert QApplication.clipboard().text() == "a town (of 12%)"


def test_the_page_zooms_alone_and_is_drawn_again_at_its_size(view, show, manual, settle, qtbot):
    show(manual.name)
    printed, sheet = view.printed, view.printed.sheet
    fitted = sheet.width()
    printed.setFocus()
    qtbot.keyClick(printed, Key.Key_Plus)
    at = QPointF(200, 100)
    under = (at - QPointF(sheet.pos())) / sheet.width()
    turn = QWheelEvent(
        at, at, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, CONTROL, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(printed.viewport(), turn)
    assert sheet.width() == pytest.approx(fitted * 1.25**3, abs=2) and theme.zoom() == 1
    assert ((at - QPointF(sheet.pos())) / sheet.width() - under).manhattanLength() < 0.005
    qtbot.waitUntil(lambda: sheet.image.width() == round(sheet.width() * sheet.devicePixelRatio()), timeout=60_000)
    qtbot.keyClick(printed, Key.Key_0)
    qtbot.keyClick(printed, Key.Key_N)
    settle()
    assert printed.zoom == 1 and sheet.page.number == 2
    view.switch_view()
    assert view.text.hasFocus() and manual.page_at(view.text.selection.caret) == 2


def test_a_cell_and_its_headers_are_framed_where_the_table_was_read(view, show, add_pdf):
    rows = [["Town", "Boats", "Cars"], ["Ski", "7", "7"], ["Moss", "7", "7"]]
    places = [(row, column) for row in range(3) for column in range(3)]
    drawn = [(70 + 120 * column, 690 - 40 * row, rows[row][column]) for row, column in reversed(places)]
    text = "\n".join(map("\t".join, rows))
    sides = [(0.1 + 0.2 * c, 0.1 + 0.05 * r, 0.3 + 0.2 * c, 0.15 + 0.05 * r) for r, c in places]
    grid = Grid(Span(0, len(text)), 1, 1, boxes=tuple(round(side * BOX_STEPS) for box in sides for side in box))
    document = Document("d", text, extents=(Extent("page", 0, len(text)),), grids=(grid,))
    show(replace(document, path=add_pdf(drawn).path), Mark(document.tables[0].cells(1)[2].span, "answer"))
    framed = {mark.cell.text: box for mark, box in view.printed.sheet.cells}
    assert {text: box.getCoords() for text, box in framed.items()} == {
        text: pytest.approx(sides[place]) for text, place in (("Ski", 3), ("Cars", 2), ("7", 5))
    }
    assert framed["7"].contains(view.printed.sheet.boxes[0][1]) and view.tables.number == 1
