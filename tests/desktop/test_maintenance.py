import sys
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QMessageBox, QPushButton

from askwell import Correction, Project, Verdict
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import caption

PERSON = Correction(answer_type="HUM:ind")


@pytest.fixture(autouse=True)
def no_training(monkeypatch):
    monkeypatch.setattr("askwell_desktop.session.session.Session.retrain", lambda _: None)


def choose(window, title):
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    next(action for action in actions if action.text() == caption(title)).trigger()


def message(window):
    (box,) = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
    return box


def test_checking_mends_the_index_and_says_so(window, project, settle, write_jsonl, monkeypatch):
    monkeypatch.setattr(window.session.documents, "get_ready", lambda: None)
    project.add(write_jsonl("one.jsonl", [{"id": "a", "text": "The key is under the pot."}]), wait=False)
    for segment in project.store.cache_folder.glob("*/*"):
        segment.unlink()
    for expected in ("was rebuilt", "were checked"):
        choose(window, "Check the project")
        settle()
        assert expected in message(window).informativeText()
        message(window).close()


def test_labels_are_restored_from_a_backup_and_that_can_be_undone(window, project, press, settle):
    project.labels.correct("Who is first?", PERSON)
    window.session.documents.watch.timeout.emit()
    settle()
    project.labels.correct("Who is second?", PERSON)
    choose(window, "Restore labels from a backup…")
    settle()
    press("1 label")
    message(window).defaultButton().click()
    settle()
    assert len(project.labels) == 1
    window.menus.undo.trigger()
    settle()
    assert len(project.labels) == 2


def test_a_damaged_project_is_recovered_and_left_untouched(desktop, settle, tmp_path, monkeypatch):
    with Project(tmp_path / "old.askwell") as project:
        project.labels.correct("Who is first?", PERSON)
    damaged = project.path.read_bytes()[:20_000]
    project.path.write_bytes(damaged)
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "new.askwell")
    desktop.open(project.path)
    assert "damaged" in message(desktop.window).informativeText()
    message(desktop.window).defaultButton().click()
    settle()
    assert desktop.window.session.name == "new" and "1 label" in message(desktop.window).informativeText()
    assert project.path.read_bytes() == damaged


def test_a_newer_project_is_refused_in_plain_words(desktop, window, tmp_path):
    with closing(Project(tmp_path / "newer.askwell")) as newer, newer.store.transaction() as db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('labels', 'from_the_future')")
    assert desktop.open(newer.path) is None
    assert "A newer Askwell" in message(window).informativeText()


@pytest.fixture
def note(window, project, settle, tmp_path, monkeypatch):
    """A watched folder's one file, with a confirmed answer."""
    monkeypatch.setattr(window.session.documents, "get_ready", lambda: None)
    (note := tmp_path / "notes" / "key.txt").parent.mkdir()
    note.write_text("The key is under the pot.")
    window.session.add_documents([note.parent])
    settle()
    project.labels.judge("Where is the key?", Verdict("the pot", True, str(note), 17, 24))
    return note


def test_a_missing_folder_is_named_once_and_can_be_found(window, project, settle, note, monkeypatch):
    new = note.parent.rename(note.parent.with_name("memos"))
    monkeypatch.setattr(dialogs, "folder_to_open", lambda *_: new)
    page = window.show_page("Documents")
    for is_news in (True, False):
        window.session.documents.rescan()
        settle()
        assert window.banner.isVisible() == is_news and page.find_folder.isVisible()
        window.banner.hide()
    window.banner.way_out.click()
    settle()
    assert project.labels.verdicts("Where is the key?")[0].document == str(new / "key.txt")
    assert not page.find_folder.isVisible()


@pytest.mark.parametrize(("button", "left"), [("Keep", 1), ("Erase", 0)])
def test_removing_offers_to_erase_the_judged_answers(window, project, settle, note, button, left):
    window.session.documents.remove([str(note)])
    settle()
    box = message(window)
    assert (box.text(), box.defaultButton().text()) == ("Erase 1 judged answer?", "Keep")
    next(one for one in box.buttons() if one.text() == button).click()
    settle()
    assert len(project.labels.verdicts("Where is the key?")) == left


def test_enter_erases_nothing_wherever_the_focus_is(window, project, settle, note, qtbot):
    window.session.documents.remove([str(note)])
    settle()
    erase = next(one for one in message(window).buttons() if one.text() == "Erase")
    erase.setFocus()
    qtbot.keyClick(erase, Qt.Key.Key_Return)
    settle()
    assert len(project.labels.verdicts("Where is the key?")) == 1


def test_the_history_is_cleared_from_the_menu(window, project, settle):
    project.labels.asked("Who is there?", None)
    choose(window, "Clear the Ask history…")
    next(one for one in message(window).buttons() if one.text() == "Clear").click()
    settle()
    assert project.labels.history() == []


def test_an_answer_whose_sentence_changed_is_shown_as_out_of_date(window, settle, note):
    note.write_text("The key is no longer under the pot.")
    window.session.documents.rescan()
    settle()
    (page := window.show_page("Ask")).ask("Where is the key?")
    settle()
    shown = [label.text() for label in page.answers.widget().findChildren(QLabel)]
    assert "Out of date" in shown and "Confirmed" not in shown
    next(one for one in page.answers.findChildren(QPushButton) if one.text() == "Take the mark away").click()
    settle()
    assert page.answers.found.outdated == ()


def test_undo_names_and_takes_back_a_verdict_on_a_fact(window, project, settle):
    window.session.mining.edit(lambda: project.knowledge.curate.judge("Oslo", "capital of", "Norway", True))
    settle()
    assert window.menus.undo.text() == "Undo: Accept “Oslo capital of Norway”"
    window.menus.undo.trigger()
    settle()
    assert project.knowledge.browse.counts().judged == 0


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be renamed")
def test_the_window_follows_its_project_to_a_new_name(window, project, settle):
    project.path.rename(project.path.with_name("Voyages.askwell"))
    window.session.edit(lambda: window.session.project.labels.correct("Who is first?", PERSON))
    settle()
    assert (window.windowTitle(), len(project.labels)) == ("Voyages – Askwell", 1)
