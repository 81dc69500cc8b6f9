"""Questions that people really asked, on the test files of `real`, as `score_real.py` scores them.

`speed` needs --peer to name an interpreter that can run `hybrid_peer.py`, which lies in `tools` beside the data folder.
"""

import json
import subprocess
import time
from argparse import Namespace
from dataclasses import replace
from itertools import islice
from pathlib import Path
from types import ModuleType

import numpy as np

from askwell import Project
from benchmarks.answers.batches import ask, compare_times
from benchmarks.projects import write_records
from benchmarks.runner import main
from training import real_data
from training.answers_data import WIKI
from training.calibration import calibration_error
from training.questions_data import records

SETS = ("syllabi", "manual", "yes-no", "curious", "guidance")
TIMED, CROWD = 60, 20_000


def answers(real: real_data.Collection, questions: list[dict], output: Path) -> list[dict]:
    asked = [{"id": one["id"], "question": one["question"], "within": real.within(one)} for one in questions]
    return ask(real.project, asked, output)


def report(name: str, questions: list[dict], lines: list[dict], rules: ModuleType) -> None:
    for kind, figures in rules.by_kind(questions, lines).items():
        print(name, kind, json.dumps(figures))
    given = [(one, line["answers"][0]) for one, line in zip(questions, lines, strict=True) if line["answered"]]
    confidence = np.array([answer["confidence"] for _, answer in given])
    right = np.array([rules.is_right(*pair) for pair in given])
    sure = confidence >= 0.7
    print(
        f"{name}: calibration error {calibration_error(confidence, right):.3f};",
        f"of {sure.sum()} answers at 0.7 or more, {right[sure].sum()} are right",
        flush=True,
    )


def accuracy(data: Path, work: Path, sets: list[str]) -> None:
    for name in sets:
        real = real_data.collection(Namespace(data=data, work=work), name, "test")
        report(name, real.questions, answers(real, real.questions, work / f"{name}-test.jsonl"), real_data.scorer(data))


def speed(data: Path, work: Path, peer: str) -> None:
    """Neither is timed while it reads or encodes the documents."""
    real = real_data.collection(Namespace(data=data, work=work), "syllabi", "test")
    real.project.annotate()
    questions = real.questions[:: len(real.questions) // TIMED][:TIMED]
    ours = answers(real, questions, work / "speed-real.jsonl")
    script, asked = data.resolve().parent / "tools" / "hybrid_peer.py", work / "speed-real-peer.jsonl"
    printed = subprocess.check_output([peer, script, write_records(asked, questions), real.folder / "files"])
    compare_times(ours, list(map(json.loads, printed.splitlines())))


def first_passage(data: Path, work: Path) -> None:
    """How soon `on_partial` is given something to read."""
    real = real_data.collection(Namespace(data=data, work=work), "syllabi", "test")
    real.project.warm_up()
    times = []
    for one in real.questions[::4]:
        moments = [time.perf_counter()]
        real.project.ask(
            one["question"], within=real.within(one), on_partial=lambda _, at=moments: at.append(time.perf_counter())
        )
        times.append(1000 * ([*moments, time.perf_counter()][1] - moments[0]))
    print(f"First passage: median {np.median(times):.0f} ms, nine in ten within {np.quantile(times, 0.9):.0f} ms")


def crowded(data: Path, work: Path) -> None:
    """The model-written office's questions: each of its own document, of the office, and among 20,000 documents."""
    office = real_data.collection(Namespace(data=data, work=work), "office")
    questions = [one for one in office.questions if one["document"]][::3]
    paragraphs = (part for file in WIKI for one in records(data / "qa" / file) for part in one["text"].split("\n\n"))
    others = [{"id": f"p{number}", "text": text} for number, text in enumerate(islice(paragraphs, CROWD))]
    with Project(work / "crowded.askwell") as project:
        project.add([office.folder / "files", write_records(work / "crowd.jsonl", others)], wait=False)
        project.index.meanings.encode()
        for name, real, asked in (
            ("One document", office, [one | {"within": True} for one in questions]),
            (f"{office.project.count_documents()} documents", office, questions),
            (f"{project.count_documents():,} documents", replace(office, project=project), questions),
        ):
            report(name, asked, answers(real, asked, work / "crowded.jsonl"), real_data.scorer(data))


if __name__ == "__main__":
    main(
        __doc__,
        accuracy,
        speed,
        first_passage,
        crowded,
        sets={"nargs": "+", "choices": SETS, "default": SETS, "metavar": "SET"},
    )
