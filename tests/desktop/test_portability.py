"""What must hold on macOS and Windows, as far as any system can check it."""

import sys
from pathlib import PurePosixPath

import pytest
from platformdirs import macos, unix, windows
from PySide6.QtGui import QAction, QKeySequence

from askwell.project import default_path
from askwell_desktop.shell.pages import PAGES

# As Qt spells them there: Ctrl is Command, and Meta is Control.
TAKEN_BY_MACOS = """
    Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Alt+M Ctrl+W Ctrl+, Ctrl+` Ctrl+Tab Ctrl+Shift+Tab Ctrl+Space Ctrl+Alt+Space
    Ctrl+Alt+D Ctrl+Alt+Esc Ctrl+Shift+Q Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Shift+/ Ctrl+? Ctrl+F5 F11
    Ctrl+Shift+A Ctrl+Shift+L Ctrl+Shift+M Ctrl+Shift+Y
    Meta+Space Meta+Left Meta+Right Meta+Up Meta+Down Meta+Ctrl+F Meta+Ctrl+Q Meta+Ctrl+Space
"""


def test_no_key_is_one_that_macos_takes(window, settle):
    for page in PAGES:
        window.show_page(page.title)
        settle()
    keys = {key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()}
    assert {"Ctrl+Shift+H", "Ctrl+B", "Ctrl+Shift+B"} <= keys
    assert keys & {QKeySequence(key).toString() for key in TAKEN_BY_MACOS.split()} == set()


def test_the_tests_have_a_data_folder_of_their_own(desktop, tmp_path):
    assert default_path().is_relative_to(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths")
@pytest.mark.parametrize("system", [unix.Unix, macos.MacOS, windows.Windows])
def test_they_would_have_on_any_system(move_folders, monkeypatch, system):
    home = PurePosixPath("C:/tests" if system is windows.Windows else "/tests")
    move_folders(monkeypatch, home)
    assert system("askwell", appauthor=False).user_data_dir == f"{home}/data/askwell"
