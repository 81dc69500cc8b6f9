"""Reading the public question sets."""

import argparse
import gzip
import json
from pathlib import Path
from typing import Any

from askwell.questions.analysis import Correction
from askwell.spans import Span

Labels = list[tuple[str, Correction]]
HELD_OUT = 300
"""So many questions at the end of wiki-labelled.jsonl are a test, and never trained on."""
REAL_SETS = ("syllabi", "manual", "yes-no", "curious", "finance-tables", "web-tables")


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds questions/, qa/, real/ and series/"
    )
    return parser


def records(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def real_questions(data: Path, name: str) -> list[dict[str, Any]]:
    return records(data / "real" / name / "tune.jsonl.gz")


def labels(data: Path, name: str) -> Labels:
    return [
        (record["question"], Correction(Span(**record["informer"]), record["answer_type"]))
        for record in records(data / "questions" / f"{name}.jsonl")
    ]
