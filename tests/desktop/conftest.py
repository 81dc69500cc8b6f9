"""The real window, on a real project. It is drawn off screen unless QT_QPA_PLATFORM says otherwise."""

import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from askwell_desktop.application import Desktop

PATIENCE_MS = 180_000


@pytest.fixture
def desktop(qapp, tmp_path, monkeypatch):
    """Opens windows as the application does, for a person who has never run it."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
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
