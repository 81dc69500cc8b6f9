"""The main job, through the real window."""

import json

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from askwell import sample
from askwell_desktop import preferences
from askwell_desktop.widgets import dialogs

CONTROL = Qt.KeyboardModifier.ControlModifier
QUESTION = "Which zorblat founded the Norvik museum?"


def show(desktop, qtbot, settle, path):
    window = desktop.open(path)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    settle()
    return window, window.page("Ask")


def test_add_ask_correct_retrain_quit_reopen_export(desktop, qtbot, press, settle, tmp_path, monkeypatch):
    notes = tmp_path / "notes.txt"
    notes.write_bytes("😀 Notes\r\n\r\nIngrid Halvorsen founded the Norvik museum in 1931. It has nine rooms.".encode())
    window, page = show(desktop, qtbot, settle, tmp_path / "mine.askwell")
    assert page.welcome.isVisible()

    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(notes)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.NoButton, CONTROL))
    settle()
    press(QUESTION)
    (answer,) = (mark.span for mark in page.inspector.document.marks if mark.kind == "answer")
    assert answer.of(page.inspector.document.document.text) == page.answers.cards[0].response.text == "Ingrid Halvorsen"

    with qtbot.waitSignal(window.session.models_changed, timeout=60_000):
        press(Qt.Key.Key_T, CONTROL)
        press("HUM:ind")
    settle()
    assert window.session.project.models.versions.in_use > 0
    press(Qt.Key.Key_Down)
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_R)
    qtbot.keyClick(window, Qt.Key.Key_Q, CONTROL)  # Before the mark has been saved.
    window.closing.join()

    window, page = show(desktop, qtbot, settle, tmp_path / "mine.askwell")
    page.suggestions.buttons[0].click()
    settle()
    assert page.asker.analysis.correction.answer_type == "HUM:ind"
    assert page.answers.cards[0].response.answer.verdict is True

    exported = tmp_path / "labels.jsonl"
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: exported)
    labelling = window.show_page("Label")
    settle()
    labelling.export().button.click()
    settle()
    (label,) = map(json.loads, exported.read_text("utf-8").splitlines())
    assert (label["question"], label["answer_type"]) == (QUESTION, "HUM:ind")


def test_the_sample_is_one_click_from_an_answer_and_stays_apart(desktop, qtbot, settle, tmp_path):
    _, page = show(desktop, qtbot, settle, None)
    page.welcome.sample.click()
    settle()
    window = desktop.window
    assert window.session.project.path == preferences.sample_project()
    page = window.page("Ask")
    page.suggestions.buttons[1].click()
    settle()
    assert page.asker.analysis.question == sample.QUESTIONS[1]
    assert "1977" in page.answers.cards[0].response.text

    mine = tmp_path / "mine.txt"
    mine.write_text("The shed key is under the pot.")
    window.session.add_documents([mine])
    settle()
    assert desktop.window.session.name == "My documents"
    assert [file.path for file in desktop.window.session.project.files()] == [str(mine)]
