"""Other programs that read what Askwell cannot, where the user has installed them."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.source import Source
from askwell.subprocess_env import outside_environment

# Their installers on macOS and Windows leave the search path alone.
_USUAL_FOLDERS = {
    "darwin": ["/Applications/LibreOffice.app/Contents/MacOS", "/opt/homebrew/bin", "/usr/local/bin"],
    "win32": [r"C:\Program Files\LibreOffice\program", r"C:\Program Files\Tesseract-OCR"],
}


def find_program(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS.get(sys.platform, [])]))


def run_program(name: str, arguments: Sequence[str], source: Source, given: bytes = b"") -> bytes:
    """What a program prints when it works on a `source`, `given` some input."""
    source.still_working()
    seconds = 0.9 * source.seconds  # The watchdog would end this process and leave the program running.
    with subprocess.Popen(
        [find_program(name) or name, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=outside_environment() | {"OMP_THREAD_LIMIT": "1"},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            output, _ = process.communicate(given, seconds)
        except subprocess.TimeoutExpired:
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)  # LibreOffice's launcher does its work in a child.
            raise Unreadable(f"{name} took longer than the limit of {seconds:.0f} seconds") from None
    if process.returncode:
        raise Unreadable(f"{name} could not read it")
    return output
