import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from askwell.labels.model import Label
from askwell.questions.analysis import Correction
from askwell.spans import Span
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.forms import Form

Key, Modifier = Qt.Key, Qt.KeyboardModifier
CITY, DATE, WRITER = "😀 Which big city is <b>oldest</b>?", "When did the bridge open?", "Who wrote Dune?"


@pytest.fixture
def press(window, qtbot, settle):
    """Sends a key, or types a text, to whatever has the keyboard."""

    def press(*keys, modifier=Modifier.NoModifier):
        window.activateWindow()  # Off screen, nothing gives the keyboard back after a popup.
        qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
        for key in keys:
            (qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick)(window.focusWidget(), key, modifier)
            settle()

    return press


@pytest.fixture
def page(window, project, settle):
    project.exchange.import_text("\n".join([CITY, DATE, WRITER]))
    page = window.show_page("Label")
    page.workbench.choose_mode("order")
    settle()
    return page


def shown(page):
    return page.workbench.feed.current and page.workbench.editor.question.analysis.question


def test_one_key_accepts_and_the_suggestion_is_kept(page, press, project):
    press(Key.Key_Return)
    label = project.labels.get(CITY)
    assert label.correction == label.suggested == Correction(Span(12, 16), "LOC:city", form="fact")
    assert (shown(page), project.models.versions.in_use) == (DATE, 1)


def test_keys_move_the_span_and_choose_find_or_make_a_type(page, press, project):
    press(Key.Key_Left)
    press(Key.Key_Right, modifier=Modifier.ShiftModifier)
    press(Key.Key_Left, modifier=Modifier.ControlModifier)
    second = page.workbench.reading.rows.values[1]
    press("2", Key.Key_Return, "mountx", Key.Key_Backspace, Key.Key_Return, Key.Key_Return)
    press("Old Author", Key.Key_Return, Key.Key_Return)
    assert project.labels.correction(CITY) == Correction(Span(2, 16), second, form="fact")
    assert [project.labels.correction(q).answer_type for q in (DATE, WRITER)] == ["LOC:mount", "Old Author"]
    assert (shown(page), "Old Author" in project.labels.scheme.types()) == (None, True)


def test_keys_choose_the_form_and_undo_takes_it_back(page, press, project):
    second = page.workbench.reading.forms.values[1]
    press(Key.Key_Down, Key.Key_Down, Key.Key_Up, modifier=Modifier.ShiftModifier)
    press(Key.Key_Return)
    label = project.labels.get(CITY)
    assert (label.suggested.form, label.correction.form, label.correction.answer_type) == ("fact", second, "LOC:city")
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert (project.labels.get(CITY), shown(page)) == (None, CITY)


def test_a_click_sets_the_span_to_a_whole_word(page, press, project, qtbot):
    view = page.workbench.reading.question
    with qtbot.waitSignal(view.constants_chosen):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.word_box(2).center().toPoint())
    press(Key.Key_Return)
    assert project.labels.correction(CITY).informer == Span(8, 11)


def test_the_type_follows_the_span_until_one_is_chosen(window, project, press, settle):
    project.exchange.import_text("Which city year was it?")
    editor = window.show_page("Label").workbench.reading
    settle()
    for word, code in [(Span(6, 10), "LOC:city"), (Span(11, 15), "NUM:date")]:
        editor.question.informer_chosen.emit(word)
        settle()
        assert editor.code == editor.rows.values[0] == code
    press("1", Key.Key_Left)
    assert (editor.informer, editor.code) == (Span(6, 10), "NUM:date")


def test_skip_comment_flag_back_and_undo(page, press, project):
    press("#", "later, 1?", Key.Key_Return, Key.Key_Space, "?", "!")
    saved = [project.labels.get(question) for question in (CITY, DATE, WRITER)]
    assert [label.state for label in saved] == ["skipped", "ambiguous", "not a question"]
    assert (saved[0].comment, saved[1].correction) == ("later, 1?", Correction())
    press(Key.Key_Backspace, Key.Key_Backspace, Key.Key_Return)
    assert (project.labels.get(DATE).state, shown(page)) == ("labelled", WRITER)
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert (project.labels.get(DATE).state, shown(page)) == ("ambiguous", DATE)


def test_a_change_elsewhere_leaves_the_question_in_hand_unless_it_is_about_it(page, press, project, session, settle):
    press(Key.Key_Left)
    session.edit(lambda: project.exchange.import_text("Why not?"))
    settle()
    assert (shown(page), page.workbench.reading.informer) == (CITY, Span(8, 11))
    session.edit(lambda: project.table.remove([1]))
    settle()
    assert shown(page) == DATE


def test_a_test_question_shows_no_suggestion(page, press, project, settle):
    project.evaluation.freeze(3)
    page.workbench.choose_mode("test")
    settle()
    question, editor = shown(page), page.workbench.reading
    assert (editor.informer, editor.code, editor.rows.topLevelItem(0).text(3)) == (None, None, "")
    press(Key.Key_Return)
    assert shown(page) == question
    press(Key.Key_Right, "food", "1", Key.Key_Return)
    label = project.labels.get(question)
    assert (label.correction.informer.start, label.correction.answer_type, label.suggested) == (0, "ENTY:food", None)


def test_ground_constants_are_toggled_and_the_rest_of_the_label_stays(page, press, project, settle):
    project.labels.correct(WRITER, Correction(answer_type="HUM:ind", ground_constants=None))
    page.workbench.choose_mode("constants")
    settle()
    before = set(page.workbench.constants.constants)
    press("1", Key.Key_Return)
    assert project.labels.correction(WRITER) == Correction(None, "HUM:ind", tuple(sorted(before ^ {Span(4, 9)})))


def test_answers_are_judged_beside_their_evidence(page, press, project, settle, write_jsonl):
    project.add(write_jsonl("d.jsonl", [{"id": "d", "text": "Frank Herbert wrote Dune. Lynch filmed it."}]), wait=False)
    project.labels.asked(WRITER, None)
    page.workbench.choose_mode("answers")
    settle()
    assert (shown(page), page.workbench.answers.document.document.name) == (WRITER, "d")
    press(Key.Key_Return)
    assert [(verdict.text, verdict.right) for verdict in project.labels.verdicts(WRITER)] == [("Frank Herbert", True)]


def test_the_table_relabels_what_a_search_finds_and_opens_a_row(page, press, project):
    press(Key.Key_F, modifier=Modifier.ControlModifier)
    press("WH", "e")
    assert page.table.entries.index(0, 0).data() == DATE
    press(Key.Key_Backspace)
    page.table.view.setFocus()
    press(Key.Key_A, modifier=Modifier.ControlModifier)
    chooser = page.table.choose_type()
    chooser.filter.setText("food")
    chooser.filter.returnPressed.emit()
    page.table.view.setFocus()
    press(Key.Key_Down)
    assert (project.labels.scheme.counts(), page.table.entries.index(2, 2).data()) == ({"ENTY:food": 3}, "ENTY:food")
    question = page.table.view.currentIndex().siblingAtColumn(0).data()
    press(Key.Key_Return)
    assert (shown(page), page.workbench.reading.code) == (question, "ENTY:food")


def test_a_form_stays_open_with_the_cause_until_it_is_right(page, project, settle):
    form = page.scheme.add()
    for code, problem in [("loc:city", "There is already a type LOC:city."), ("Drug", "")]:
        form.fields["Code"].setText(code)
        form.button.click()
        settle()
        assert [form.problem.text() for form in page.findChildren(Form) if form.isVisible()] == [problem] * bool(
            problem
        )
    assert "Drug" in project.labels.scheme.types()


def test_a_difference_is_settled_with_a_digit(page, press, project, settle, write_jsonl):
    project.labels.journal.person = "first"
    project.labels.save(WRITER, Label(Correction(answer_type="HUM:ind")))
    page.exchange.import_path(write_jsonl("theirs.jsonl", [{"question": WRITER, "answer_type": "HUM:gr"}]), "second")
    page.show_tab(page.team)
    settle()
    assert page.team.pairs.topLevelItem(0).text(0) == "first and second"
    press("2")
    assert (project.labels.correction(WRITER).answer_type, page.team.differences.values) == ("HUM:gr", [])


def test_questions_are_pasted_labelled_and_exported(window, press, settle, tmp_path, monkeypatch):
    page = window.show_page("Label")
    form = page.exchange.paste()
    form.fields["Questions"].setPlainText(f"id\tquestion\n7\t{WRITER}\n")
    form.button.click()
    settle()
    press(Key.Key_Return)
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "out.jsonl")
    form = page.export()
    form.fields["Format"].setCurrentText("doccano")
    form.button.click()
    settle()
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["id"], row["label"]) == ("7", [[0, 3, "HUM:ind"]])
