#!/usr/bin/env python3
"""Sets Askwell up in .venv if need be, then runs it.

python run.py                 open the window
python run.py test            run the tests; further arguments go to pytest
python run.py lint            run ruff, mypy and import-linter
python run.py app             build the self-contained app into dist/
python run.py ask "Who ...?"  any other arguments go to the command line
"""

import ctypes.util
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# What Qt needs of a Linux system, and the Debian package of each.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "xkbcommon": "libxkbcommon0",
}
X11_LIBRARIES = {
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}


def install(extra: str = "") -> None:
    """Install the project and an extra, unless that was done since pyproject.toml last changed."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Askwell in .venv; the first time takes a minute or two.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".", cwd=ROOT)
    stamp.write_text(wanted)


def provide(libraries: dict[str, str]) -> None:
    """On Linux, install the system libraries that are missing, asking for the password if that takes one."""
    linux = libraries.items() if sys.platform == "linux" else ()
    missing = " ".join(package for name, package in linux if not ctypes.util.find_library(name))
    if missing:
        sudo = "sudo " if os.geteuid() else ""
        command = f"{sudo}apt-get update -qq && {sudo}apt-get install -qq -y {missing}"
        print(f"Qt needs system libraries. Running: {command}", file=sys.stderr)
        if subprocess.call(command, shell=True):
            sys.exit(f"Install your system's equivalents of {missing}, then run this again.")


def run(program: str, *arguments: str, cwd: Path | None = None) -> None:
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=cwd):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        provide(QT_LIBRARIES)
        install("test")
        run("askwell", "models", "fetch")
        run("python", "-m", "pytest", *arguments[1:], cwd=ROOT)
    elif arguments == ["lint"]:
        install("lint")
        for command in ("ruff check", "ruff format --check", "mypy", "lint-imports"):
            run(*command.split(), cwd=ROOT)
    elif arguments == ["app"]:
        provide(QT_LIBRARIES | X11_LIBRARIES)  # The app takes copies of them along.
        install("app")
        run("pyinstaller", "--noconfirm", "--log-level=ERROR", "app/askwell.spec", cwd=ROOT)
        print(f"The app is in {ROOT / 'dist'}.", file=sys.stderr)
    else:
        if not arguments:
            provide(QT_LIBRARIES | ({} if os.environ.get("WAYLAND_DISPLAY") else X11_LIBRARIES))
        install()
        run("askwell", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Askwell needs Python 3.11 or newer.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
