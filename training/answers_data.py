"""The collection and the questions that answering is trained and measured on."""

import argparse
import random
import re
import string
from dataclasses import dataclass
from pathlib import Path

from askwell import Project
from training.questions_data import data_parser, records

WIKI = ("wiki-dev.jsonl", "wiki-train.jsonl.gz")


@dataclass(frozen=True)
class Gold:
    id: str
    question: str
    answers: tuple[str, ...]
    document: str
    start: int = -1

    def accepts(self, text: str) -> bool:
        return exact_form(text) in map(exact_form, self.answers)


def exact_form(text: str) -> str:
    """What SQuAD's exact match compares."""
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", bare).split())


def work_parser(description: str | None) -> argparse.ArgumentParser:
    parser = data_parser(description)
    parser.add_argument("--work", type=Path, required=True, help="a folder for projects and caches, kept between runs")
    return parser


def collection(arguments: argparse.Namespace, name: str = "wiki", files: tuple[str, ...] = WIKI) -> Project:
    """An annotated project of some files in `qa`. Only the first call takes minutes."""
    project = Project(arguments.work / f"{name}.askwell")
    project.add([arguments.data / "qa" / file for file in files])
    return project


def questions(data: Path, name: str, *, shuffled: bool = False) -> list[Gold]:
    found = [
        Gold(row["id"], row["question"], tuple(row["answers"]), row["document"], row.get("start", -1))
        for row in records(data / "qa" / name)
    ]
    return random.Random(0).sample(found, len(found)) if shuffled else found
