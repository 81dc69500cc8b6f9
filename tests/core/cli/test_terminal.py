"""Shell completion, and progress."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from askwell.cli import output
from askwell.progress import Pace

PROGRAM = """
import sys
from askwell_desktop.main import main
status = main()
assert not {"numpy", "askwell.project", "PySide6"} & sys.modules.keys()
sys.exit(status)
"""


def run_lightly(*arguments, **variables):
    command = [sys.executable, "-c", PROGRAM, *arguments]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sea", ["plain,search", "plain,searches"]),
        ("-p work.askwell labels types re", ["plain,remove", "plain,rename"]),
        ("labels export out.csv --pre", ["plain,--predictions"]),
        ("facts export a --format g", ["plain,graphml"]),
        ("add pap", ["file,pap"]),
        ("search --parameters par", ["file,par"]),
    ],
)
def test_completion_loads_no_numpy_and_opens_no_window(typed, offered):
    words = {"COMP_WORDS": f"askwell {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run_lightly(_ASKWELL_COMPLETE="bash_complete", **words).split() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_a_shell_is_given_its_script(shell):
    assert f"_ASKWELL_COMPLETE={shell}_complete" in run_lightly(_ASKWELL_COMPLETE=f"{shell}_source")


@pytest.mark.parametrize("line", ["--help", "search -h", "labels -h", "labels types add -h", "--version"])
def test_help_loads_no_numpy(line):
    assert "askwell" in run_lightly(*line.split())


@pytest.fixture
def report(monkeypatch):
    """Report on 100 steps, one a second, up to a step; gives the printer."""

    def run(last):
        now = 0
        monkeypatch.setattr(output, "time", SimpleNamespace(monotonic=lambda: now))
        monkeypatch.setattr(output, "Pace", lambda: Pace(lambda: now))
        printer = output.Printer(False, output.ProgressLine())
        for now in range(last + 1):
            printer.progress("Reading", now, 100)
        return printer

    return run


def test_a_terminal_gets_a_bar_with_the_time_left_which_makes_way_for_results(report, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    report(50).show({}, "Done.")
    out, err = capsys.readouterr()
    *_, bar, blank, end = err.split("\r")
    assert bar.rstrip() == "[############------------] Reading · 50% · 50 s left"
    assert (out, blank, end) == ("Done.\n", " " * len(bar.rstrip()), "")


def test_a_log_gets_a_plain_line_now_and_then(report, capsys):
    report(12)
    assert capsys.readouterr() == ("", "Reading · 5% · 2 min left\nReading · 10% · 2 min left\n")
