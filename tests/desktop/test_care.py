from contextlib import closing

import pytest
from PySide6.QtWidgets import QMenu, QMessageBox

from askwell import Correction, Project
from askwell_desktop import dialogs
from askwell_desktop.widgets.basics import caption

PERSON = Correction(answer_type="HUM:ind")


@pytest.fixture(autouse=True)
def no_training(monkeypatch):
    monkeypatch.setattr("askwell_desktop.session.Session.retrain", lambda _: None)


def choose(window, title):
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    next(action for action in actions if action.text() == caption(title)).trigger()


def message(window):
    (box,) = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
    return box


def test_checking_mends_the_index_and_says_so(window, project, settle, write_jsonl, monkeypatch):
    monkeypatch.setattr(window.session.upkeep, "get_ready", lambda: None)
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
    window.session.upkeep.watch.timeout.emit()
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
