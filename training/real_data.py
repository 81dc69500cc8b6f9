"""The collections of real questions, each parted into what the neural models learn from and what the ranker does."""

import csv
import importlib.util
import random
import re
import zlib
from argparse import Namespace
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from askwell import Project
from askwell.answers.model import Answers
from training.questions_data import records

OFFICE = Path(__file__).with_name("answers_labels") / "office"
WRITTEN = {"office": "questions.tsv", "situations": "situations.tsv"}
"""Model-written questions on the office's files. The second kind open with the asker's situation."""
NEURAL_SHARES = {"syllabi": 0.68, "yes-no": 0.8, "curious": 0.5} | dict.fromkeys(
    ("manual", *WRITTEN, "finance-tables"), 0.0
)
"""Of each collection's documents, those whose questions fine-tune the neural models. The ranker gets the others, since
it must learn what those models make of questions that they have not seen."""


@dataclass(frozen=True)
class Collection:
    name: str
    project: Project
    questions: list[dict]
    """As `score_real.py` takes them."""
    folder: Path

    def within(self, question: dict) -> str | None:
        return str(self.folder / "files" / question["document"]) if question.get("within") else None

    def documents(self, question: dict) -> set[int] | None:
        return self.project.library.ids_within([place]) if (place := self.within(question)) else None

    def share(self, *, neural: bool) -> list[dict]:
        limit = 1000 * NEURAL_SHARES[self.name]
        return [one for one in self.questions if (zlib.crc32(one["document"].encode()) % 1000 < limit) == neural]


def collection(arguments: Namespace, name: str, split: str = "tune") -> Collection:
    """Its documents are encoded but not parsed. The project is kept in the work folder."""
    folder = OFFICE if name in WRITTEN else (arguments.data / "real" / name).resolve()
    if name in WRITTEN:
        questions = office_questions(name)
        questions += _in_other_situations(questions) if name == "situations" else []
    else:
        questions = records(folder / ("tune.jsonl.gz" if split == "tune" else "test.jsonl"))
    if name == "finance-tables":  # Its other questions need arithmetic, or several cells.
        questions = [
            one | {"kind": "short"}
            for one in questions
            if one["kind"] == "table-lookup" and len(one["answer_items"]) == 1
        ]
    sources = [folder / "files"] if (folder / "files").is_dir() else [folder / "documents.jsonl"]
    if all(question.get("within") for question in questions):
        sources = sorted({folder / "files" / question["document"] for question in questions})
    elif split == "tune" and (own := folder / "tune-documents.jsonl.gz").exists():
        sources = [own]
    project = Project(arguments.work / f"{name}-{split}.askwell")
    project.add(sources, wait=False)
    project.index.meanings.encode()
    return Collection(name, project, questions, folder)


def office_questions(name: str = "office") -> list[dict]:
    with (OFFICE / WRITTEN[name]).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        row | {"id": str(number), "answers": _several(row["answer"]), "evidence": _several(row["evidence"])}
        for number, row in enumerate(rows)
    ]


def _in_other_situations(situated: list[dict]) -> list[dict]:
    """Each situation before other questions on its document, since people also tell what does not matter."""
    plain, rng, made = office_questions(), random.Random(0), []
    for one in situated:
        *told, _ = re.split(r"(?<=\.) ", one["question"])
        others = [row for row in plain if row["document"] == one["document"] and ". " not in row["question"]]
        others = [row for row in others if row["question"].endswith("?")]
        for row in rng.sample(others, min(2, len(others))):
            made.append(row | {"id": f"{one['id']}+{row['id']}", "question": " ".join([*told, row["question"]])})
    return made


def _several(cell: str | None) -> list[str]:
    return cell.split(" | ") if cell else []


@cache
def scorer(data: Path) -> ModuleType:
    """`score_real.py`, from the tools beside the data folder."""
    spec = importlib.util.spec_from_file_location("score_real", data.resolve().parent / "tools" / "score_real.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def answers_it(data: Path, question: dict, document: str, text: str) -> bool:
    """Whether some words of a document hold a question's evidence, or its short answer. A bare heading does not."""
    rules = scorer(data)
    if question["kind"] == "unanswerable" or not document.endswith(
        (question["document"], *question.get("also_in", ()))
    ):
        return False
    words = rules.words(text)
    if question["kind"] == "short":
        return any(rules.holds(words, rules.words(answer)) for answer in question["answers"])
    is_substantial = len(words) >= 8 or any(len(rules.words(gold)) < 8 for gold in question["evidence"])
    return is_substantial and rules.supports(question, {"document": document, "quotation": text})


def as_line(found: Answers) -> dict:
    """As much of `ask --json` as the scorer reads."""
    answers = [
        {"text": one.text, "confidence": one.confidence, "evidence": list(map(vars, one.evidence[:1]))}
        for one in found.answers[:1]
    ]
    return {"answered": found.answered, "answers": answers}
