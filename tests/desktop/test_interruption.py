"""Ctrl+C while the real program starts."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from askwell.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals")

# Presses Ctrl+C as a module is imported, and makes an ImportError of it, as compiled libraries do.
PROGRAM = """
import signal, sys

def press(event, details):
    if event == "import" and details[0] == {module!r}:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(press)
from askwell_desktop.main import main
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("arguments", "module", "status", "said"),
    [
        ([], "multiprocessing", -signal.SIGINT, ""),
        ([], "PySide6.QtCore", -signal.SIGINT, ""),
        (["status"], "askwell.project", -signal.SIGINT, ""),
        (["status"], "askwell.cli.labels.exchange", -signal.SIGINT, ""),
        (["analyze", "Who?"], "spacy", 130, "askwell: stopped; what was finished is kept.\n"),
    ],
)
def test_it_ends_with_no_traceback(arguments, module, status, said):
    command = [sys.executable, "-c", PROGRAM.format(module=module), *arguments]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (status, said)


def test_a_worker_that_is_starting_leaves_it_to_its_parent(capfd):
    others = set(multiprocessing.active_children())
    with Workers(1) as workers:
        asked = workers.submit(os.getpid)
        (worker,) = set(multiprocessing.active_children()) - others
        while not asked.done():
            os.kill(worker.pid, signal.SIGINT)
        assert asked.result() == worker.pid
    assert capfd.readouterr().err == ""
