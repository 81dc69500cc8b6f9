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
import signal
import subprocess
import sys
import venv
from pathlib import Path

OLDEST, NEWEST = (3, 11), (3, 14)  # The Pythons for which every dependency has a wheel.
# Checked before the definitions, whose annotations an older Python cannot evaluate.
if not OLDEST <= sys.version_info[:2] <= NEWEST:
    this, oldest, newest = (".".join(map(str, version[:2])) for version in (sys.version_info, OLDEST, NEWEST))
    sys.exit(
        f"Askwell needs Python {oldest} to {newest}, for which its libraries come ready-built, and this is {this}. "
        f"Install one of those and run this with it, as in: python{newest} run.py"
    )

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
    # A library's newest release may have no wheel for this system, and building one takes a compiler.
    target = f".[{extra}]" if extra else "."
    run("python", "-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", target, cwd=ROOT)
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
    with subprocess.Popen([PROGRAMS / program, *arguments], cwd=cwd) as process:
        # Ctrl+C reaches the program too, which needs time to put its work away.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
        signal.signal(signal.SIGINT, before)
    if status:
        sys.exit(status if status > 0 else 128 - status)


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
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
