"""Runs the real Indri's cases through the command line, and names each one whose extents or scores differ."""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.commands import command_line
from benchmarks.runner import main
from training.questions_data import records

LIMIT = 50
TOLERANCE = 1e-4


def difference(expected: list[dict], found: list[dict]) -> float:
    """The largest gap in score, or infinity if an extent is missing. `found` is uncut, as ties have no order."""
    if len(expected) != min(len(found), LIMIT):
        return float("inf")
    scores = defaultdict(list)
    for hit in found:
        scores[hit["document"], hit["begin"], hit["end"]].append(hit["score"])
    gaps = [abs(theirs["score"] - ours["score"]) for theirs, ours in zip(expected, found, strict=False)]
    for hit in expected:
        own = scores[hit["document"], hit["begin"], hit["end"]]
        gaps.append(min((abs(score - hit["score"]) for score in own), default=float("inf")))
    return max(gaps, default=0)


def agreement(data: Path) -> None:
    folder = data / "indri"
    with tempfile.TemporaryDirectory() as scratch:

        def askwell(*arguments: object) -> str:
            return subprocess.check_output(command_line(Path(scratch, "indri.askwell"), *arguments), text=True)

        askwell("init", "--fields", folder / "fields.json")
        askwell("add", folder / "corpus.trectext")
        lines = askwell("search", "--batch", folder / "cases.jsonl", "--limit", 10_000).splitlines()
    gaps = []
    for case, line in zip(records(folder / "cases.jsonl"), map(json.loads, lines), strict=True):
        gaps.append(difference(case["results"], line["results"]) if "results" in line else float("inf"))
        if gaps[-1] > TOLERANCE:
            print(f"{case['id']} differs by {gaps[-1]:.2g}: {case['query']} {line.get('error', '')}")
    print(f"{sum(gap <= TOLERANCE for gap in gaps)} of {len(gaps)} cases agree; the largest gap is {max(gaps):.1e}")


if __name__ == "__main__":
    main(__doc__, agreement)
