import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QLineEdit,
    QMessageBox,
    QTextEdit,
)

from askwell import Project
from askwell.errors import AskwellError
from askwell.questions.analysis import Correction
from askwell_desktop import main, preferences, theme
from askwell_desktop.shell import application, single_instance
from askwell_desktop.shell.pages import PAGES
from askwell_desktop.widgets import dialogs

MANUAL = Path(__file__).parents[2] / "docs" / "window.md"


def endless(progress):
    while True:
        progress("Counting", 1, 4)
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("arguments", "project"),
    [([], None), (["-p", "a.db"], Path("a.db")), (["My notes.askwell"], Path("My notes.askwell"))],
)
def test_a_project_alone_opens_the_window(monkeypatch, arguments, project):
    monkeypatch.setattr(sys, "argv", ["askwell", *arguments])
    monkeypatch.setattr(application, "run", lambda path: ("window", path))
    assert main.main() == ("window", project)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from askwell_desktop.main import main; assert main() == 0", {"PySide6"}),
        (
            "import askwell_desktop.shell.application, askwell_desktop.ask.page",
            {"spacy", "scipy", "sklearn", "onnxruntime"},
        ),
    ],
)
def test_neither_door_imports_what_it_does_not_need(tmp_path, code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)", "-p", tmp_path / "a.askwell", "init"]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "askwell.project" in modules and not modules & unwanted


@pytest.mark.skipif(sys.platform != "linux", reason="uses signals and XDG folders")
def test_the_real_command_starts_and_quits_cleanly(tmp_path):
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen([sys.executable, "-m", "askwell_desktop"], env=environment) as process:
        while not (tmp_path / "askwell" / "window.ini").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert "Traceback" not in (tmp_path / "askwell" / "askwell.log").read_text()
    assert "geometry" in (tmp_path / "askwell" / "window.ini").read_text()
    assert not (tmp_path / "askwell" / "default.askwell-wal").exists()


def test_long_work_shows_progress_and_stops(window, session, qtbot, settle):
    results, bar = [], window.statusBar()
    session.run(endless, results.append, title="Counting")
    qtbot.waitUntil(lambda: bar.stop.isVisible() and bar.text.text() == "Counting · 25%")
    bar.stop.click()
    settle()
    assert results == [] and not bar.stop.isVisible()


def test_a_pause_holds_background_work_but_not_answers_and_resuming_carries_on(window, session, qtbot, settle):
    calls, results, finish, bar = [], [], threading.Event(), window.statusBar()

    def count(progress):
        calls.append("count")
        while not finish.wait(0.01):
            progress("Counting", 1, 4)
        return "counted"

    job = session.run(count, results.append, title="Counting", lane="one", pausable=True)
    qtbot.waitUntil(bar.pause.isVisible)
    bar.pause.click()
    session.run(lambda _: calls.append("later"), lambda _: results.append("later"), lane="one", pausable=True)
    session.run(lambda _: "answer", results.append, lane="one")
    qtbot.waitUntil(lambda: results == ["answer"])
    assert job in session.jobs.active and calls == ["count"] and "paused" in bar.pause.text()
    finish.set()
    bar.pause.click()
    settle()
    assert results == ["answer", "counted", "later"] and not bar.pause.isVisible()


def test_only_the_newest_job_of_a_key_is_heard(session, settle):
    results, gate = [], threading.Event()
    session.run(lambda _: gate.wait() and "old", results.append, key="same")
    session.run(lambda _: "new", results.append, key="same")
    gate.set()
    settle()
    assert results == ["new"]


def test_quitting_stops_the_work_but_saves_every_edit(window, session, project):
    session.run(endless, title="Counting")
    for number in range(20):
        session.edit(
            lambda number=number: session.project.labels.correct(f"Who is {number}?", Correction(answer_type="HUM:ind"))
        )
    window.close()
    window.closing.join()
    with Project(project.path) as reopened:
        assert len(reopened.labels) == 20


def test_a_known_failure_gets_a_banner_and_a_bug_a_dialog(desktop, settle, caplog):
    def refuse(_):
        raise AskwellError("The <b>disk</b> is full.")

    window = desktop.open(None)
    window.session.run(refuse)
    for _ in range(2):
        window.session.run(lambda _: 1 / 0)
    settle()
    assert window.banner.isVisible() and window.banner.message.text() == "The <b>disk</b> is full."
    (dialog,) = window.findChildren(QMessageBox)
    assert "Something went wrong" in dialog.text() and "ZeroDivisionError" in dialog.detailedText()
    assert "ZeroDivisionError" in caplog.text


def test_markup_in_a_message_stays_text(window):
    box = dialogs.tell(window, "<b>R&D</b>", "<i>notes</i>.txt")
    assert {label.textFormat() for label in box.findChildren(QLabel) if label.text()} == {Qt.TextFormat.PlainText}


def test_a_file_that_is_no_project_is_refused_and_the_window_stays(desktop, window, tmp_path):
    (tmp_path / "bad.askwell").write_text("not a database, but long enough to be looked at as one")
    assert desktop.open(tmp_path / "bad.askwell") is None
    assert desktop.window is window and "bad.askwell" in window.findChild(QMessageBox).informativeText()


def test_a_refusal_at_the_start_leaves_a_window_to_go_on_in(desktop, tmp_path):
    (tmp_path / "bad.askwell").write_text("not a database, but long enough to be looked at as one")
    desktop.open(tmp_path / "bad.askwell")
    assert desktop.window.session.name == "My documents"
    assert "bad.askwell" in desktop.window.findChild(QMessageBox).informativeText()


def test_opening_an_open_project_again_brings_it_forward(window, project, qtbot):
    window.showMinimized()
    with subprocess.Popen([sys.executable, "-m", "askwell_desktop", project.path]) as second:
        qtbot.waitUntil(lambda: second.poll() == 0 and not window.isMinimized(), timeout=120_000)
    window.close()
    assert not single_instance.summon(project.path)


def test_the_size_and_the_recent_projects_are_remembered(desktop, window, project, tmp_path):
    window.resize(780, 600)
    size = window.size()
    assert desktop.open(tmp_path / "second.askwell").height() == size.height()
    assert preferences.recent_projects() == [tmp_path / "second.askwell", project.path]


def test_what_the_command_line_changed_is_noticed(session, project, qtbot, settle):
    session.look_for_changes(announce=False)
    settle()
    project.labels.correct("Who is it?", Correction(answer_type="HUM:ind"))
    with qtbot.waitSignal(session.labels_changed):
        session.look_for_changes(announce=True)


def test_text_zooms_and_the_theme_turns_dark(window, qtbot):
    box = window.page("Ask").bar.box
    box.ensurePolished()
    before = box.font().pointSizeF()
    qtbot.keyClick(window, Qt.Key.Key_Equal, Qt.KeyboardModifier.ControlModifier)
    assert box.font().pointSizeF() == pytest.approx(before * 1.1, abs=0.1)
    theme.set_appearance("dark")
    assert window.grab().toImage().pixelColor(window.width() - 5, window.height() // 2) == QColor(theme.DARK.window)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(name):
        parts = QColor(getattr(colours, name)).getRgbF()[:3]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [
        (ink, paper) for ink in ("text", "muted", "accent") for paper in ("window", "sidebar", "surface", "accent_soft")
    ]
    pairs += [(ink, f"{ink}_soft") for ink in ("informer", "constant", "bad", "warning")]
    for pair in [*pairs, ("text", "answer_soft"), ("constant", "context_soft"), ("on_accent", "accent")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_every_page_fits_a_small_screen(window, settle):
    for page in PAGES:
        window.show_page(page.title)
        settle()
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 680


def test_every_control_has_a_name(window):
    for title in ("Ask", "Documents"):
        window.show_page(title)
    controls = [
        one for kind in (QAbstractButton, QLineEdit, QTextEdit, QAbstractItemView) for one in window.findChildren(kind)
    ]
    ours = [one for one in controls if one.focusPolicy() != Qt.FocusPolicy.NoFocus and not one.objectName()]
    assert len(ours) > 8
    assert [
        one for one in ours if not (one.accessibleName() or (isinstance(one, QAbstractButton) and one.text()))
    ] == []


def test_a_message_too_long_for_the_status_bar_can_be_read_in_full(window):
    bar, message = window.activity, "Added <b>3</b> files, " + "and one more, " * 40 + "and the last."
    window.session.notified.emit(message)
    assert bar.currentMessage().endswith("…") and bar.read_all.isVisible()
    QApplication.processEvents()
    assert bar.fontMetrics().horizontalAdvance(bar.currentMessage()) < bar.read_all.parentWidget().x()
    bar.read_all.click()
    assert window.findChild(QMessageBox).informativeText().count("and one more") == 40
    window.session.notified.emit("Saved")
    assert bar.currentMessage().strip() == "Saved" and not bar.read_all.isVisible()


def test_the_manual_and_the_sheet_have_every_key(window):
    keys, manual = (
        window.menus.show_shortcuts().keys,
        "".join(page.read_text("utf-8") for page in MANUAL.parent.glob("*.md")),
    )
    assert keys["Everywhere"]["Undo"] == ["Ctrl+Z"]
    listed = {
        key
        for group in ("Everywhere", "Ask", "Extract", "Documents")
        for found in keys[group].values()
        for key in found
    }
    pages = {f"Ctrl+{number}" for number in range(1, len(PAGES) + 1)}
    assert {key for key in listed - pages if f"`{key}`" not in manual} == set()
