"""Puts a batch of questions to Askwell's command line, or to the Haystack peer, and keeps the answers in a file."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askwell import Project
from benchmarks.commands import command_line
from benchmarks.projects import write_records
from training.questions_data import records

TEST = "wiki-test-questions.jsonl"
PEER = Path(__file__).with_name("haystack_peer.py")


def ask(project: Project, asked: Sequence[dict], output: Path, *options: str) -> list[dict]:
    return _run(command_line(project.path, "ask", "--batch", _batch_file(asked, output), *options), output)


def ask_peer(python: str, corpora: Sequence[Path], asked: Sequence[dict], output: Path) -> list[dict]:
    return _run([python, PEER, _batch_file(asked, output), *corpora], output)


def _batch_file(asked: Sequence[dict], output: Path) -> Path:
    return write_records(output.with_suffix(".asked.jsonl"), asked)


def _run(command: Sequence[str | Path], output: Path) -> list[dict]:
    output.write_bytes(subprocess.check_output(command))
    return records(output)


def compare_times(ours: Sequence[dict], theirs: Sequence[dict]) -> None:
    for measure in (np.median, np.mean):
        own, other = (measure([line["elapsed_ms"] for line in lines]) for lines in (ours, theirs))
        print(f"{measure.__name__}: Askwell {own:.0f} ms, Haystack {other:.0f} ms, {other / own:.1f} times as fast")
