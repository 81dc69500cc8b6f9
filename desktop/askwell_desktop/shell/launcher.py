"""install-launcher: a menu entry for Askwell, and .askwell files that open by double-click. For this user only."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from askwell.cli.arguments import flag
from askwell.cli.commands import Group, Invocation
from askwell.subprocess_env import outside_environment
from askwell_resources import FOLDER

SUMMARY = "Answers questions from your own documents"
PROJECT_KIND = "Askwell project"
MEDIA_TYPE = "application/x-askwell"
BUNDLE_IDENTIFIER = "org.askwell.Askwell"
MEDIA_TYPE_XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>{PROJECT_KIND}</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="askwell"/>
    <glob pattern="*.askwell"/>
  </mime-type>
</mime-info>
"""

commands = Group("The window")


@commands.add("install-launcher", "Add Askwell to the applications menu, and open .askwell files with it.", "empty")
@flag("--remove", help="take the menu entry and the file type away again")
def install_launcher(cli: Invocation, *, remove: bool) -> None:
    entry = install(remove=remove)
    text = f"Removed {entry}." if remove else f"Added {entry}. A double-click now opens .askwell files."
    cli.show({"launcher": str(entry), "installed": not remove}, text)


def install(*, remove: bool = False) -> Path:
    """Gives the path of the menu entry."""
    return {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_freedesktop)(remove)


def window_command() -> list[str]:
    """By full path, since a desktop's search path does not hold a virtual environment."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("Askwell"))]
    return [str(program.with_name("pythonw.exe") if sys.platform == "win32" else program), "-Pm", "askwell_desktop"]


def bundle_details() -> dict[str, Any]:
    """What macOS reads of the app: from this launcher's Info.plist, and from the self-contained app's."""
    return {
        "CFBundleName": "Askwell",
        "CFBundleIdentifier": BUNDLE_IDENTIFIER,
        "CFBundleShortVersionString": version("askwell"),
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {"CFBundleTypeName": PROJECT_KIND, "CFBundleTypeExtensions": ["askwell"], "CFBundleTypeRole": "Editor"}
        ],
    }


def _on_freedesktop(remove: bool) -> Path:
    share = platformdirs.user_data_path()
    entry = share / "applications" / "askwell.desktop"
    keys = {
        "Type": "Application",
        "Name": "Askwell",
        "Comment": SUMMARY,
        "Exec": f"{' '.join(map(_desktop_word, window_command()))} %f",
        "Icon": "askwell",
        "Categories": "Office;",
        "MimeType": f"{MEDIA_TYPE};",
        "StartupWMClass": "Askwell",
    }
    files = {
        entry: "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in keys.items()),
        share / "mime/packages/askwell.xml": MEDIA_TYPE_XML,
        share / "icons/hicolor/scalable/apps/askwell.svg": (FOLDER / "icons" / "askwell.svg").read_text("utf-8"),
    }
    for path, text in files.items():
        if remove:
            path.unlink(missing_ok=True)
        else:
            _write(path, text.encode())
    for program, folder in [("update-mime-database", share / "mime"), ("update-desktop-database", entry.parent)]:
        if shutil.which(program) and folder.is_dir():  # A desktop that lacks one does not read its cache either.
            subprocess.run([program, folder], env=outside_environment(), capture_output=True, check=False)
    return entry


def _desktop_word(word: str) -> str:
    """Escaped twice, as the Desktop Entry Specification asks: as an argument, then as a string."""
    quoted = "".join(f"\\{letter}" if letter in '"`$\\' else letter for letter in word)
    return '"{}"'.format(quoted.replace("\\", "\\\\").replace("%", "%%"))


def _on_macos(remove: bool) -> Path:
    bundle = Path.home() / "Applications" / "Askwell Launcher.app"
    if remove:
        shutil.rmtree(bundle, ignore_errors=True)
        return bundle
    details = {"CFBundleExecutable": "Askwell", "CFBundleIconFile": "askwell.icns", "CFBundlePackageType": "APPL"}
    _write(bundle / "Contents/Info.plist", plistlib.dumps(bundle_details() | details))
    script = _write(bundle / "Contents/MacOS/Askwell", f"#!/bin/sh\nexec {shlex.join(window_command())}\n".encode())
    script.chmod(0o755)
    _draw_icon(bundle / "Contents/Resources/askwell.icns")
    return bundle


def _on_windows(remove: bool) -> Path:
    from PySide6.QtCore import QSettings

    from askwell.project import default_path

    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Askwell.lnk")
    classes = QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)
    if remove:
        shortcut.unlink(missing_ok=True)
        classes.remove(".askwell")
        classes.remove("Askwell.Project")
        return shortcut
    icon = _draw_icon(default_path().with_name("askwell.ico"))
    program, *arguments = command = window_command()
    classes.setValue(".askwell/Default", "Askwell.Project")
    classes.setValue("Askwell.Project/Default", PROJECT_KIND)
    classes.setValue("Askwell.Project/DefaultIcon/Default", str(icon))
    classes.setValue("Askwell.Project/shell/open/command/Default", f'{subprocess.list2cmdline(command)} "%1"')
    parts = {"TargetPath": program, "Arguments": " ".join(arguments), "IconLocation": str(icon), "Description": SUMMARY}
    # The paths travel as variables, so that none of them is read as PowerShell.
    steps = [f"$link.{part} = [string]$env:LINK_{part}" for part in parts]
    script = "; ".join(["$link = (New-Object -Com WScript.Shell).CreateShortcut($env:LINK)", *steps, "$link.Save()"])
    variables = {"LINK": str(shortcut)} | {f"LINK_{part}": value for part, value in parts.items()}
    subprocess.run(
        ["powershell", "-NoProfile", "-Command", script],
        env=os.environ | variables,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        check=True,
    )
    return shortcut


def _draw_icon(path: Path) -> Path:
    from askwell_desktop.icons import save_application_icon

    path.parent.mkdir(parents=True, exist_ok=True)
    return save_application_icon(path)


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
