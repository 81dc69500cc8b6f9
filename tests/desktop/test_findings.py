"""Keeping findings from each page, and the list of them."""

import docx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from askwell import Project, Span
from askwell_desktop.widgets import dialogs

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
TEXT = "Ada Lovelace was born in London. She died in 1852.\n\nThe <b>R&D</b> budget is 70 euros."
BORN = "In which city was Ada Lovelace born?"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "papers").mkdir()
    (path := tmp_path / "papers" / "ada.txt").write_text(TEXT)
    return path


@pytest.fixture
def project(project, source):
    project.init(annotate=False)
    project.add(source.parent)
    return project


@pytest.fixture
def panel(window, project, source, press):
    for words in ("London", "1852", "<b>R&D</b>"):
        start = TEXT.index(words)
        project.findings.keep_passage(project.document(str(source)), Span(start, start + len(words)))
    page = window.show_page("Extract")
    press(Key.Key_F6)
    return page.findings


def quotations(findings):
    return [finding.citation.quotation for finding in findings]


def test_one_key_keeps_an_answer_and_a_note_may_follow(window, press, project):
    press(BORN)
    press(Key.Key_Down)
    press(Key.Key_K)
    assert [(one.heading, one.answer, one.note) for one in project.findings.all()] == [(BORN, "London", "")]
    press("Check the parish")
    assert project.findings.numbered(1).note == "Check the parish" and not QApplication.activePopupWidget()
    for _ in range(2):
        press(Key.Key_Z, CONTROL)
    assert not project.findings.all()


def test_the_key_works_from_the_box_and_under_any_tab(window, press, project, qtbot):
    press(BORN)
    press(Key.Key_F6)
    press(Key.Key_K, CONTROL | SHIFT)
    qtbot.keyClicks(QApplication.activePopupWidget().note, "never mind")
    press(Key.Key_Escape)
    assert [(one.answer, one.note) for one in project.findings.all()] == [("London", "")]


def test_a_search_hit_and_a_selection_are_kept(window, press, project, qtbot, settle):
    page = window.show_page("Search")
    press("budget")
    press(Key.Key_Down)
    press(Key.Key_K)
    qtbot.keyClicks(prompt := QApplication.activePopupWidget().note, "Too low")
    prompt.window().close()  # As a click elsewhere does.
    page.pane.viewer.focus_text()
    page.pane.viewer.text.selection.set(0, 12)
    press(Key.Key_K)
    press("")
    hit, passage = project.findings.all()
    assert (hit.heading, hit.note, hit.citation.mark.of(hit.citation.quotation)) == ("budget", "Too low", "budget")
    assert passage.citation.quotation == "Ada Lovelace"


def test_what_cannot_be_kept_is_explained(window, press, project, source):
    press(BORN)
    project.remove(source)
    press(Key.Key_K, CONTROL | SHIFT)
    assert "has changed since" in window.banner.message.text() and not QApplication.activePopupWidget()


def test_a_finding_opens_at_its_place(panel, press):
    press(Key.Key_Down)
    assert [mark.span.of(panel.document.document.text) for mark in panel.document.marks] == ["1852"]
    assert panel.count.text() == "3 findings" and not panel.editor.warning.isVisible()
    press(Key.Key_Return)
    assert panel.document.text.hasFocus()
    press(Key.Key_Escape)
    assert panel.list.hasFocus()


def test_findings_are_ordered_removed_and_brought_back_by_key(panel, press, project, qtbot, settle):
    for _ in range(3):  # Sooner than they can be saved, and once more than there is room for.
        qtbot.keyClick(panel.list, Key.Key_Down, CONTROL)
    settle()
    assert quotations(panel.list.findings) == quotations(project.findings.all()) == ["1852", "<b>R&D</b>", "London"]
    press(Key.Key_Up, CONTROL)
    press(Key.Key_Delete)
    assert quotations(panel.list.findings) == quotations(project.findings.all()) == ["1852", "<b>R&D</b>"]
    assert quotations(panel.list.selected) == ["<b>R&D</b>"]
    press(Key.Key_Z, CONTROL)
    assert (panel.list.currentRow(), quotations([panel.editor.finding])) == (1, ["London"])


def test_headings_and_notes_are_saved_on_leaving_them_or_the_window(panel, window, press, project, qtbot):
    press(Key.Key_F2)
    press("Her <i>city</i>")
    press(Key.Key_Escape)
    press(Key.Key_N)
    qtbot.keyClicks(panel.editor.note, "First")
    press(Key.Key_Escape)
    assert (panel.list.current.heading, project.findings.numbered(1).note) == ("Her <i>city</i>", "First")
    press(Key.Key_Z, CONTROL)
    assert (panel.editor.heading.text(), panel.editor.note.toPlainText()) == ("Her <i>city</i>", "")
    press(Key.Key_Down)
    press(Key.Key_N)
    qtbot.keyClicks(panel.editor.note, "Second")
    window.close()
    window.closing.join()
    with Project(project.path) as reopened:
        assert [one.note for one in reopened.findings.all()] == ["", "Second", ""]


def test_typing_replaces_a_heading_and_goes_on_with_a_note(panel, press, project, qtbot):
    for heading, note in (("Old", "First"), ("New", " and second")):
        press(Key.Key_F2)
        press(heading)
        press(Key.Key_Escape)
        press(Key.Key_N)
        qtbot.keyClicks(panel.editor.note, note)
        for key in (Key.Key_Escape, Key.Key_Down, Key.Key_Up):
            press(key)
    assert (panel.list.current.heading, project.findings.numbered(1).note) == ("New", "First and second")


def test_a_changed_or_departed_document_is_told_of_and_the_quotation_stays(panel, session, source, press, settle):
    press(Key.Key_End)
    source.write_text(TEXT.replace("70", "90"))
    session.documents.rescan()
    settle()
    assert [one.state for one in panel.list.findings] == ["current", "current", "changed"]
    assert "has changed" in panel.editor.warning.text() and "90 euros" in panel.document.document.text
    source.with_name("other.txt").write_text("Something else.")
    source.unlink()
    session.documents.rescan()
    settle()
    assert "not in the project" in panel.editor.warning.text() and panel.document.document is None
    assert panel.editor.quotation.isVisible() and panel.editor.quotation.toPlainText() == "<b>R&D</b>"


def test_all_are_exported_or_the_several_that_are_selected(panel, press, monkeypatch, tmp_path):
    def exported():
        press(Key.Key_E, CONTROL)
        return [one.text for one in docx.Document(str(path)).paragraphs if one.style.name == "Quote"]

    path = tmp_path / "out.docx"
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: path)
    assert exported() == ["London", "1852", "<b>R&D</b>"]
    press(Key.Key_Down, SHIFT)
    assert (panel.export.text().strip(), exported()) == ("Export these 2", ["London", "1852"])
