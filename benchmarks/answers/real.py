"""Questions that people really asked, on the test files of `real`, as `score_real.py` scores them.

`speed` needs --peer to name an interpreter that can run `hybrid_peer.py`, which lies in `tools` beside the data folder.
"""

import json
import subprocess
from argparse import Namespace
from pathlib import Path

import numpy as np

from benchmarks.answers.batches import ask, compare_times
from benchmarks.projects import write_records
from benchmarks.runner import main
from training import real_data
from training.calibration import calibration_error

SETS = ("syllabi", "manual", "yes-no", "curious", "guidance")
TIMED = 60


def answers(real: real_data.Collection, questions: list[dict], output: Path) -> list[dict]:
    asked = [{"id": one["id"], "question": one["question"], "within": real.within(one)} for one in questions]
    return ask(real.project, asked, output)


def accuracy(data: Path, work: Path, sets: list[str]) -> None:
    rules = real_data.scorer(data)
    for name in sets:
        real = real_data.collection(Namespace(data=data, work=work), name, "test")
        lines = answers(real, real.questions, work / f"{name}-test.jsonl")
        for kind, figures in rules.by_kind(real.questions, lines).items():
            print(name, kind, json.dumps(figures))
        given = [(one, line["answers"][0]) for one, line in zip(real.questions, lines, strict=True) if line["answered"]]
        confidence = np.array([answer["confidence"] for _, answer in given])
        right = np.array([rules.is_right(*pair) for pair in given])
        sure = confidence >= 0.7
        print(
            f"{name}: calibration error {calibration_error(confidence, right):.3f};",
            f"of {sure.sum()} answers at 0.7 or more, {right[sure].sum()} are right",
            flush=True,
        )


def speed(data: Path, work: Path, peer: str) -> None:
    """Neither is timed while it reads or encodes the documents."""
    real = real_data.collection(Namespace(data=data, work=work), "syllabi", "test")
    real.project.annotate()
    questions = real.questions[:: len(real.questions) // TIMED][:TIMED]
    ours = answers(real, questions, work / "speed-real.jsonl")
    script, asked = data.resolve().parent / "tools" / "hybrid_peer.py", work / "speed-real-peer.jsonl"
    printed = subprocess.check_output([peer, script, write_records(asked, questions), real.folder / "files"])
    compare_times(ours, list(map(json.loads, printed.splitlines())))


if __name__ == "__main__":
    main(__doc__, accuracy, speed, sets={"nargs": "+", "choices": SETS, "default": SETS, "metavar": "SET"})
