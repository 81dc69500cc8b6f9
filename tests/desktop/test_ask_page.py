from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from askwell.answers.model import SubQuestion
from askwell.questions.analysis import Correction
from askwell.spans import Span

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
RECORDS = [
    {"id": "ada", "title": "Ada Lovelace", "text": "Ada Lovelace was born in London in 1815. She died in 1852."},
    {"id": "old", "title": "Report", "date": "2021-03-01", "text": "The Norvik harbour bridge was opened in 1961."},
    {"id": "new", "title": "Survey", "date": "2023-06-12", "text": "The Norvik harbour bridge was opened in 1964."},
    {"id": "tags", "title": "<i>R&D</i>", "text": "The <b>R&D</b> budget for <NAME-1> is 70 euros."},
]
BORN = "In which city was Ada Lovelace born?"
OPENED = "When was the Norvik harbour bridge opened?"


@pytest.fixture
def project(project, write_jsonl):
    project.init(annotate=False)
    project.add(write_jsonl("records.jsonl", RECORDS))
    return project


@pytest.fixture
def page(window):
    return window.page("Ask")


def texts(page):
    return [card.response.text for card in page.answers.cards]


def said(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_the_span_and_the_constants_are_corrected_with_the_mouse(page, press, qtbot, settle, project):
    press(BORN)
    words = page.reading.words
    qtbot.mousePress(words, LEFT, pos=words.word_box(1).center().toPoint())
    qtbot.mouseRelease(words, LEFT, pos=words.word_box(2).center().toPoint())
    settle()
    assert project.labels.correction(BORN).informer.of(BORN) == "which city"

    ada = Span(BORN.index("Ada"), BORN.index(" Lovelace"))
    assert ada in words.analysis.ground_constants
    with qtbot.waitSignal(words.constants_chosen):
        qtbot.mouseClick(words, LEFT, pos=words.word_box(4).center().toPoint())
    settle()
    saved = project.labels.correction(BORN)
    assert ada not in saved.ground_constants and saved.informer.of(BORN) == "which city"

    page.reading.reset.click()
    settle()
    assert project.labels.correction(BORN) == Correction()
    assert ada in words.analysis.ground_constants


def test_the_span_is_corrected_by_keys(page, press, project):
    press(BORN)
    press(Key.Key_R, CONTROL)
    press(Key.Key_Left, SHIFT)
    press(Key.Key_I)
    assert project.labels.correction(BORN).informer.of(BORN) == "which city"


def test_another_type_changes_the_answers_and_undo_names_the_step(page, press, window):
    press("Where was Ada Lovelace born?")
    assert texts(page)[0] == "London"
    press(Key.Key_T, CONTROL)
    press("date")
    assert texts(page)[0] == "1815"
    assert "Where was Ada Lovelace born?" in window.menus.undo.text()
    press(Key.Key_Z, CONTROL)
    assert texts(page)[0] == "London"
    assert page.bar.box.text() == "Where was Ada Lovelace born?"
    press(Key.Key_Z, CONTROL | SHIFT)
    assert page.reading.type.code == "NUM:date"


def test_the_sense_is_shown_and_changed(page, press, settle, project):
    press(BORN)
    press(Key.Key_F6)
    press(Key.Key_F6)
    assert "which city" in said(page.inspector.details)
    page.inspector.details.sense.click()
    press("city.n.03")
    assert project.labels.correction(BORN).sense == "city.n.03"
    assert page.inspector.details.sense.text().startswith("city.n.03")


def test_a_wrong_answer_drops_and_the_right_one_is_picked_from_the_document(page, press, project):
    press(BORN)
    press(Key.Key_Down)
    press(Key.Key_W)
    assert texts(page)[-1] == "London"
    press(Key.Key_S)
    start = RECORDS[0]["text"].index(" She died")
    page.inspector.document.text.select(Span(start, start + len(" She died ")))
    press(Key.Key_Return, CONTROL)
    assert texts(page)[0] == "She died"
    assert {(one.text, one.right) for one in project.labels.verdicts(BORN)} == {("London", False), ("She died", True)}
    press(Key.Key_J, CONTROL)
    press(Key.Key_R)
    assert [one.text for one in project.labels.verdicts(BORN)] == ["London"]


def test_the_right_answer_is_found_in_the_document_by_typing_it(page, press, project):
    press(BORN)
    press(Key.Key_F, CONTROL)
    press("IN  18")
    assert page.inspector.document.selection().start == RECORDS[0]["text"].index("in 1852")
    press(Key.Key_Return)
    press(Key.Key_Return, CONTROL)
    assert [(one.text, one.start) for one in project.labels.verdicts(BORN)] == [("in 18", 32)]


def test_one_key_copies_the_answer_with_its_citation_and_why_is_told(page, press):
    press(BORN)
    press(Key.Key_Down)
    press(Key.Key_C)
    assert QApplication.clipboard().text().startswith(f"London\n“{RECORDS[0]['text']}” (Ada Lovelace")
    press(Key.Key_F6)
    assert "Reader" in said(page.inspector.why) and "Stages" in said(page.inspector.why)


def test_a_follow_up_is_resolved_shown_and_can_be_rephrased(page, press, qtbot):
    press(BORN)
    assert page.bar.topic.placeholderText() == "Ada Lovelace"
    press("When did she die?")
    assert page.reading.resolved.isVisible() and page.reading.resolved.text() == "When did Ada Lovelace die?"
    assert texts(page)[0] == "1852"
    page.reading.resolved.setFocus()
    page.reading.resolved.selectAll()
    press("When was Ada Lovelace born?")
    assert texts(page)[0] == "1815"

    press(Key.Key_N, CONTROL | SHIFT)
    press("When was it opened?")
    assert page.asker.analysis.question == "When was it opened?"
    page.bar.topic.setText("the Norvik harbour bridge")
    press("When was it opened?")
    assert page.asker.analysis.question == OPENED


def test_the_form_is_corrected_by_keyboard_learned_and_undone(page, press, project):
    press(BORN)
    assert page.reading.form.text().startswith("fact")
    page.reading.type.setFocus()
    press(Key.Key_Tab)
    press(Key.Key_Space)
    press("passage")
    assert page.answers.found.form == "passage" and "London" not in said(page.answers.cards[0]).splitlines()
    assert page.reading.form.text().startswith("passage") and project.labels.correction(BORN).form == "passage"
    assert project.models.analyzer().adapters["forms"].weights
    press(Key.Key_Z, CONTROL)
    assert page.asker.analysis.form == page.answers.found.form == "fact"
    press(Key.Key_F, CONTROL | SHIFT)
    press("list")
    assert page.answers.found.analysis.form == "list"


def test_a_new_question_cancels_the_old(page, settle, project):
    shown = []
    page.asker.answered.connect(lambda found: shown.append(found.analysis.question))
    page.asker.glimpsed.connect(lambda found: shown.append(found.analysis.question))
    page.ask(OPENED)
    page.ask(BORN)
    settle()
    assert set(shown) == {BORN}
    assert [one.question for one in project.labels.history()] == [BORN]


def test_it_says_that_it_is_looking_until_it_is_stopped(page, settle):
    page.ask(BORN)
    assert "Looking for answers" in said(page.message)
    page.asker.stop()
    settle()
    assert "Stopped" in said(page.message)


def test_rival_answers_stand_side_by_side_until_the_scope_leaves_one(page, press):
    press(OPENED)
    first, second = page.answers.cards[:2]
    assert first.y() == second.y() and first.x() < second.x()
    assert "Report, 2021-03-01" in said(page.answers) and "Survey, 2023-06-12" in said(page.answers)
    press(Key.Key_K, CONTROL)
    press("Survey")
    assert {card.response.evidence[0].document for card in page.answers.cards} == {"new"}


def test_lists_and_steps_are_laid_out(page, press):
    press(BORN)
    found = page.answers.found
    page.answers.show_answers(
        replace(found, items=found.answers[:2], steps=(SubQuestion("Who wrote it?", found.best),))
    )
    assert "A list of 2 items" in page.answers.outcome.title
    assert "Step 1: Who wrote it?  →  London" in said(page.answers)


def test_an_inferred_answer_is_marked_and_needs_no_document(page, press):
    press(BORN)
    found = page.answers.found
    inferred = replace(found.best, evidence=(), origin="inferred", basis="Ada Lovelace born in London")
    page.answers.show_answers(replace(found, answers=(inferred,)))
    QApplication.processEvents()
    assert inferred.provenance in said(page.answers) and "No document states it" in said(page.answers)
    page.inspector.next_place()
    page.inspector.copy()
    assert QApplication.clipboard().text() == f"London\n{inferred.provenance}"


def test_the_history_is_searched_by_answer(page, press):
    press(BORN)
    press(OPENED)
    press(Key.Key_H, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    press("london")
    assert page.asker.analysis.question == BORN


def test_without_the_reader_no_neural_stage_runs(page, press, settle):
    press(BORN)
    assert "Reader" in dict(page.answers.found.stages)
    page.bar.reader.click()
    settle()
    assert page.answers.cards and "Reader" not in dict(page.answers.found.stages)


def test_markup_stays_text(page, press):
    press("What is the <b>R&D</b> budget for <NAME-1>?")
    assert "<b>R&D</b> budget for <NAME-1>" in page.inspector.document.text.shown_text()
    rich = [label.text() for label in page.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText]
    assert any("&lt;NAME-1&gt;" in text for text in rich)
    assert not any("<NAME-1>" in text or "<i>" in text for text in rich)


def test_a_question_with_no_words_or_too_many_gets_a_plain_message(page, press, settle):
    for question in ("?", "why " * 5000):
        page.ask(question)
        settle()
        assert "That could not be answered" in said(page)
    press(BORN)
    assert texts(page)[0] == "London"
