"""Documents with the right value of each cell, to fit and to measure the sheets on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from askwell import Project
from askwell.answers.sheets.values import meaning, normalised
from askwell.documents.tables.values import Notation
from training.questions_data import records
from training.real_data import OFFICE, office_questions

SETS = Path(__file__).with_name("answers_labels") / "sheets"
CONTRACT_QUESTIONS = {
    "Date": ["What is the effective date of the agreement?", "When does the agreement take effect?"],
    "Jurisdiction": ["Which state's law governs the agreement?"],
    "Term": ["How long does the agreement last?", "What is the term of the agreement?"],
}
_MARKED = re.compile(r"\[\[(\w+)\|(.*?)\]\]")


@dataclass(frozen=True)
class LabelledColumn:
    collection: str
    name: str
    question: str
    right: dict[Path, list[str]]
    """For each file, the ways to say its value: none if it has no such value."""
    is_written: bool = False


def says(cell: str, right: list[str]) -> bool:
    """Whether a cell gives one of the right values, or holds one that ends in "…".

    A date in figures may be meant either way round.
    """
    if any(one.endswith("…") and one[:-1] in cell for one in right):
        return True
    notations = Notation(), Notation(day_first=True), Notation(day_first=False)
    return any(meaning(normalised(cell, way)) == meaning(normalised(one, way)) for one in right for way in notations)


def written_set(source: Path, work: Path) -> Iterator[LabelledColumn]:
    """A set opens with `Name = question | other wording` lines. Its files follow, with values as `[[Name|value]]`."""
    head, *parts = re.split(r"^=== (.+)\n", source.read_text("utf-8"), flags=re.MULTILINE)
    (folder := work / source.stem).mkdir(parents=True, exist_ok=True)
    values = {}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        (folder / name).write_text(_MARKED.sub(r"\2", text), "utf-8")
        values[folder / name] = dict(_MARKED.findall(text))
    for name, wordings in (line.split(" = ") for line in head.splitlines()):
        right = {path: [own[name]] if name in own else [] for path, own in values.items()}
        yield from (LabelledColumn(source.stem, name, question, right, True) for question in wordings.split(" | "))


def contracts(data: Path) -> Iterator[LabelledColumn]:
    folder = (data / "real" / "contracts").resolve()
    truth = records(folder / "tune.jsonl.gz")
    for name, wordings in CONTRACT_QUESTIONS.items():
        right = {folder / "files" / one["document"]: [one[name]] if one[name] else [] for one in truth}
        yield from (LabelledColumn("contracts", name, question, right) for question in wordings)


def syllabi(data: Path, *, unseen: bool = False) -> Iterator[LabelledColumn]:
    """In the table, `-` says that a syllabus has no such value, and `?` that nobody has looked.

    Its first two columns are `unseen`: only corrections can teach them, so nothing is fitted on them.
    """
    head, *lines = (line.split("\t") for line in (SETS / "syllabi.tsv").read_text("utf-8").splitlines())
    folder = (data / "real" / "syllabi" / "files").resolve()
    for place, title in list(enumerate(head))[slice(1, 3) if unseen else slice(3, None)]:
        right = {folder / line[0]: [line[place]] * (line[place] != "-") for line in lines if line[place] != "?"}
        yield LabelledColumn("syllabi", *title.split(" = "), right)


def articles(data: Path, work: Path) -> Iterator[LabelledColumn]:
    """Long prose, where only the reader can find the value."""
    texts = {one["id"]: one["text"] for one in records(data / "qa" / "wiki-dev.jsonl")}
    answered, unanswered = (records(data / "qa" / f"wiki-tune-{name}.jsonl") for name in ("questions", "unanswerable"))
    (folder := work / "articles").mkdir(parents=True, exist_ok=True)
    for one in (*answered[::18], *unanswered[::40]):
        (path := folder / f"{one['document']}.txt").write_text(texts[one["document"]], "utf-8")
        yield LabelledColumn("articles", "", one["question"], {path: one["answers"]})


def office() -> Iterator[LabelledColumn]:
    """Questions about one document each, with no column's name to help."""
    for one in office_questions():
        path = OFFICE / "files" / one["document"]
        if one["kind"] in ("short", "unanswerable") and path.is_file():
            yield LabelledColumn("office", "", one["question"], {path: one["answers"]})


def project_of(columns: list[LabelledColumn], path: Path) -> Project:
    project = Project(path)
    project.add(sorted({file for column in columns for file in column.right}), wait=False)
    return project
