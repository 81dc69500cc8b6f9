from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QDesktopServices, QTextCursor, QTextDocument
from reportlab.pdfgen.canvas import Canvas

from askwell.documents.model import Document
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.document_view import DocumentView
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.offsets import Offsets
from askwell_desktop.widgets.pdf_pages import Locator
from askwell_desktop.widgets.text_view import REACH

AWKWARD = st.lists(st.sampled_from(["a", " ", "\r\n", "\n", "\r", "😀", "é", "\u00a0", "\u2028", "\u2029", "\t", "\0"]))


@pytest.fixture
def view(session, qtbot):
    view = DocumentView(session)
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show()
    return view


def span_of(words, text):
    return Span(text.rindex(words), text.rindex(words) + len(words))


def highlighted(view):
    cursor, letters = QTextCursor(view.text.document()), []
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor):
        if cursor.charFormat().background().color() == QColor(theme.colours().answer_soft):
            letters.append(cursor.selectedText())
        cursor.clearSelection()
    return "".join(letters).lstrip("\u2029")  # A line break reports the format of the letter after it.


def in_sight(view, span):
    cursor = QTextCursor(view.text.document())
    cursor.setPosition(span.start - view.text.stretch.start)
    return view.text.viewport().rect().contains(view.text.cursorRect(cursor))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(AWKWARD, AWKWARD)
def test_offsets_agree_with_qt(qapp, before, after):
    text = "".join([*before, "Oslo", *after])
    document = QTextDocument()
    QTextCursor(document).insertText(text)
    found, offsets, span = document.find("Oslo"), Offsets(text), span_of("Oslo", text)
    assert (offsets.to_qt(span.start), offsets.to_qt(span.end)) == (found.selectionStart(), found.selectionEnd())
    assert Span(offsets.to_python(found.selectionStart()), offsets.to_python(found.selectionEnd())) == span


@pytest.mark.parametrize("text", ["😀 Who was born in 1815?", "Intro\r\n\r\nAda was born in 1815.", "<b>R&D</b> 1815"])
def test_marks_and_selections_cover_exactly_their_characters(view, text):
    view.show_document(Document("d", text), [Mark(span_of("1815", text), "answer")])
    assert highlighted(view) == "1815"
    view.text.moveCursor(QTextCursor.MoveOperation.Start)
    assert view.text.find("1815")
    assert view.selection() == span_of("1815", text)
    view.text.selectAll()
    assert view.text.createMimeDataFromSelection().text() == text


def test_a_huge_document_is_laid_out_a_stretch_at_a_time(view, qtbot):
    text = "".join(f"word{number:07} " for number in range(100_000)) + "The key is blue."
    blue = span_of("blue", text)
    view.show_document(Document("d", text), [Mark(blue, "answer")])
    assert view.text.document().characterCount() < 3 * REACH
    assert highlighted(view) == "blue" and in_sight(view, blue)

    view.text.overall_bar.setValue(600_000)
    assert in_sight(view, Span(600_000, 600_001))
    places = []
    for _ in range(40):
        qtbot.keyClick(view.text, Qt.Key.Key_PageDown)
        qtbot.wait(1)
        places.append(view.text.overall_bar.value())
    steps = [after - before for before, after in pairwise(places)]
    assert places[-1] > 600_000 + 2 * REACH and min(steps) >= 0 and max(steps) < 3000
    qtbot.keyClick(view.text, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    assert view.text.toPlainText().startswith("word0000000") and in_sight(view, Span(0, 1))


def test_repeated_words_are_told_apart_across_hyphens_and_ligatures():
    stored, printed = (
        "The office has 12 desks. Transport has 12 vans.",
        "Page 12 The ofﬁce has 12 desks. Trans-\nport has 12 vans.",
    )
    locator = Locator(stored, printed)
    assert locator.find(span_of("12", stored)) == span_of("12", printed)
    assert locator.find(span_of("office", stored)).of(printed) == "ofﬁce"
    assert locator.find(span_of("Transport", stored)).of(printed) == "Trans-\nport"
    assert Locator(stored, "Something else").find(span_of("desks", stored)) is None


def test_evidence_in_a_pdf_is_boxed_on_its_page_or_else_shown_as_text(view, project, settle, tmp_path):
    path = tmp_path / "manual.pdf"
    pdf = Canvas(str(path), pagesize=(600, 800))
    pdf.drawString(60, 700, "The first page mentions Norvik too.")
    pdf.showPage()
    pdf.drawString(60, 700, "Norvik is a town.")
    pdf.drawString(300, 200, "Norvik has a bridge.")
    pdf.save()
    project.add(path, wait=False)
    marks = [Mark(span_of("Norvik", project.document(str(path)).text), "answer")]
    view.open(str(path), marks)
    settle()
    page = view.printed.sheet.page
    ((_, box),) = page.boxes
    assert view.printed.isVisible() and page.number == 2
    assert box.contains(310 / 600, 1 - 204 / 800) and box.width() < 40 / 600

    path.unlink()
    view.open(str(path), marks)
    settle()
    assert view.text.isVisible() and highlighted(view) == "Norvik"


def test_a_document_opens_in_its_own_program_but_a_script_is_never_run(view, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    for name in ("notes.txt", "setup.bat"):
        (tmp_path / name).write_text("words")
        view.show_document(Document(name, "words", path=str(tmp_path / name)))
        view.open_outside()
    assert opened == [str(tmp_path / "notes.txt"), str(tmp_path)]
