"""The real window, on a real project. It is drawn off screen unless QT_QPA_PLATFORM says otherwise."""

import os
import signal

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from askwell_desktop.session.mining_jobs import MiningJobs
from askwell_desktop.shell.application import Desktop

PATIENCE_MS = 180_000


@pytest.fixture(autouse=True)
def own_interruptions():
    """The `askwell` program takes Ctrl+C over; this gives it back to pytest."""
    handler = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, handler)


@pytest.fixture
def desktop(qapp, tmp_path, monkeypatch, move_folders):
    """Opens windows as the application does, for a person who has never run it."""
    move_folders(monkeypatch, tmp_path)
    monkeypatch.setattr(MiningJobs, "is_automatic", False)  # Each run starts a worker process.
    desktop = Desktop()
    yield desktop
    if window := desktop.window:
        window.close()
        window.closing.join()
        window.deleteLater()


@pytest.fixture
def settle(desktop, qtbot):
    """Call it to wait until no background work is left."""

    def wait():
        qtbot.waitUntil(lambda: desktop.window.session.is_idle, timeout=PATIENCE_MS)
        QApplication.processEvents()  # New widgets are shown and laid out a moment later.

    return wait


@pytest.fixture
def window(desktop, project, qtbot, settle):
    """Shows the `project` fixture's file. The test fails if a background job meets a bug."""
    window = desktop.open(project.path)
    window.resize(1280, 720)
    crashes = []
    window.session.crashed.connect(crashes.append)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    settle()
    yield window
    if crashes:
        raise crashes[0]


@pytest.fixture
def session(window):
    return window.session


@pytest.fixture
def press(desktop, qtbot, settle):
    """Call it to send a key, or some text and Enter, to whatever has the focus, and to wait for the outcome."""

    def focused():
        if not QApplication.activePopupWidget():  # Off screen, nothing hands the focus back after a popup.
            desktop.window.activateWindow()
            qtbot.waitUntil(lambda: QApplication.activeWindow() is desktop.window)
        return (QApplication.activePopupWidget() or desktop.window).focusWidget() or desktop.window

    def send(key, modifier=Qt.KeyboardModifier.NoModifier):
        if isinstance(key, str):
            qtbot.keyClicks(focused(), key)
            key = Qt.Key.Key_Return
        qtbot.keyClick(focused(), key, modifier)
        settle()

    return send
