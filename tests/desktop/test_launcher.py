import configparser
import os
import plistlib
import shlex
import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from askwell.subprocess_env import outside_environment
from askwell_desktop.main import main
from askwell_desktop.shell import launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would change the user's real menus")


@pytest.fixture
def share(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


def command(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["askwell", *arguments])
    return main()


def test_the_menu_entry_runs_this_askwell_and_can_be_removed(share, monkeypatch, tmp_path):
    assert command(monkeypatch, "install-launcher") == 0
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(share / "applications" / "askwell.desktop")
    *program, file = shlex.split(entry["Desktop Entry"]["Exec"])
    assert file == "%f" and entry["Desktop Entry"]["MimeType"] == "application/x-askwell;"
    (tmp_path / "askwell.py").write_text("raise SystemExit('a file in the working folder was imported')")
    assert subprocess.check_output([*program, "--version"], cwd=tmp_path, text=True).startswith("askwell ")

    assert command(monkeypatch, "install-launcher", "--remove") == 0
    assert list(share.rglob("askwell.*")) == []


@pytest.mark.skipif(not all(map(shutil.which, ("gio", "update-mime-database"))), reason="needs a desktop's tools")
def test_the_desktop_knows_a_project_and_starts_a_program_at_an_awkward_path(share, project, monkeypatch, tmp_path):
    program = tmp_path / 'my "apps" $HOME' / "python"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s" "$3"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    entry = launcher.install()
    assert "application/x-askwell" in subprocess.check_output(["gio", "info", project.path], text=True)
    assert subprocess.check_output(["gio", "launch", entry, project.path], text=True) == str(project.path)


def test_the_macos_launcher_is_a_bundle_that_claims_projects(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    contents = launcher.install() / "Contents"
    details = plistlib.loads((contents / "Info.plist").read_bytes())
    assert details["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["askwell"]
    assert os.access(contents / "MacOS" / details["CFBundleExecutable"], os.X_OK)
    assert QImage(contents / "Resources" / details["CFBundleIconFile"]).width() == 512


def test_other_programs_do_not_get_the_apps_libraries(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    for name, value in {
        "LD_LIBRARY_PATH": "/app:/mine",
        "LD_LIBRARY_PATH_ORIG": "/mine",
        "QT_PLUGIN_PATH": "/app",
    }.items():
        monkeypatch.setenv(name, value)
    assert outside_environment()["LD_LIBRARY_PATH"] == "/mine" and "QT_PLUGIN_PATH" not in outside_environment()
