"""Random days of adding, editing, renaming, removing, labelling, undoing and reopening, against a plain model."""

import random
from dataclasses import dataclass, field
from itertools import count

import pytest

from askwell import Correction, Project, Verdict

STEPS = 70


@dataclass(eq=False)
class Record:
    text: str
    removed: bool = False


@dataclass(eq=False)
class File:
    """A CSV of records without ids, or a text file of one."""

    path: str
    records: list[Record]
    removed: bool = False


@dataclass
class Day:
    root: object
    project: Project
    chance: random.Random
    files: list[File] = field(default_factory=list)
    said: list[dict] = field(default_factory=lambda: [{}])
    """After each step of the journal, each question's type or the record that answers it."""
    undone: int = 0
    numbers: count = field(default_factory=count)

    def record(self):
        return Record(f"Word{next(self.numbers)} is what the caller said.")

    def write(self, file):
        (path := self.root / file.path).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text\n" * file.path.endswith(".csv") + "\n".join(record.text for record in file.records))

    def documents(self):
        return {
            f"{self.root / file.path}{f':{number}' * file.path.endswith('.csv')}": record
            for file in self.files
            for number, record in enumerate(file.records, 1)
            if not (file.removed or record.removed)
        }

    def say(self, question, value):
        self.said = [*self.said[: len(self.said) - self.undone], self.said[-1 - self.undone] | {question: value}]
        self.undone = 0

    def create(self):
        suffix = self.chance.choice([".txt", ".csv"])
        path = f"{self.chance.choice('abc')}/{next(self.numbers)}{suffix}"
        self.files.append(File(path, [self.record() for _ in range(1 if suffix == ".txt" else 4)]))
        self.write(self.files[-1])

    def edit(self):
        records = (file := self.chance.choice(self.files)).records
        place = self.chance.randrange(len(records))
        match self.chance.choice(["reword", "insert", "delete", "shuffle"]) if file.path.endswith(".csv") else "reword":
            case "reword" if file.removed and file.path.endswith(".csv"):  # Nothing is kept to know the row by.
                records[place] = self.record()
            case "reword":
                records[place].text = self.record().text
            case "insert":
                records.insert(place, self.record())
            case "delete" if len(records) > 2:
                del records[place]
            case "shuffle":
                self.chance.shuffle(records)
        self.write(file)

    def delete(self):
        if len(self.files) > 1:
            (self.root / self.files.pop(self.chance.randrange(len(self.files))).path).unlink()

    def rename_file(self):
        file = self.chance.choice(self.files)
        # Half the time it takes a name that other files have had.
        name = f"{self.chance.choice('abc')}/{self.chance.choice(['same', next(self.numbers)])}{file.path[-4:]}"
        if not (new := self.root / name).exists():
            new.parent.mkdir(exist_ok=True)
            (self.root / file.path).rename(new)
            file.path = name

    def rename_folder(self):
        old, new = self.chance.choice(self.files).path.split("/")[0], f"d{next(self.numbers)}"
        (self.root / old).rename(self.root / new)
        for file in self.files:
            file.path = file.path.replace(f"{old}/", f"{new}/")

    def rename_root(self):
        old, self.root = self.root, self.root.rename(self.root.with_name(f"papers{next(self.numbers)}"))
        assert self.project.rescan().missing == (str(old),)
        self.project.relocate(old, self.root)

    def remove(self):
        if documents := self.documents():
            name, record = self.chance.choice(list(documents.items()))
            file = next(file for file in self.files if record in file.records)
            if file.path.endswith(".csv") and self.chance.random() < 0.7:
                record.removed = self.project.remove(name) == 1
            else:
                file.removed = self.project.remove(self.root / file.path) > 0

    def add(self):
        file = self.chance.choice(self.files)
        self.project.add(self.root / file.path, wait=False)
        for part in (file, *file.records):
            part.removed = False

    def label(self):
        question, type = f"Who is {next(self.numbers)}?", self.chance.choice(["HUM:ind", "HUM:gr"])
        self.project.labels.correct(question, Correction(answer_type=type))
        self.say(question, type)

    def judge(self):
        if documents := self.documents():
            name, record = self.chance.choice(list(documents.items()))
            self.project.labels.judge(question := f"What is {next(self.numbers)}?", Verdict("Word", True, name, 0, 4))
            self.say(question, record)

    def undo(self):
        self.undone += bool(self.project.labels.undo())

    def redo(self):
        self.undone -= bool(self.project.labels.redo())

    def reopen(self):
        self.project.close()
        path = self.project.path
        self.project = Project(path.rename(path.with_stem(str(next(self.numbers)))))

    def check(self):
        library, labels, documents = self.project.library, self.project.labels, self.documents()
        assert {one.name: one.text for one in map(library.load, library.ids())} == {
            name: record.text for name, record in documents.items()
        }
        assert {hit.document for hit in self.project.search("caller", limit=999)} == set(documents)
        said, names = self.said[-1 - self.undone], {record: name for name, record in documents.items()}
        verdicts = labels.all_verdicts()
        assert {question: one.answer_type for question, one in labels.labelled()} | dict.fromkeys(verdicts) == {
            question: None if isinstance(value, Record) else value for question, value in said.items()
        }
        for question, (verdict,) in verdicts.items():
            assert verdict.document == names.get(said[question], verdict.document)


ACTIONS = """create edit edit edit delete rename_file rename_file rename_folder rename_root remove remove add label
    judge judge undo redo reopen""".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", [*range(7), 105])
def test_a_project_agrees_with_the_model(tmp_path, seed):
    day = Day(tmp_path / "papers", Project(tmp_path / "test.askwell"), random.Random(seed))
    day.create()
    day.project.add(day.root, wait=False)
    for _ in range(STEPS):
        print(action := day.chance.choice(ACTIONS), [file.path for file in day.files])
        getattr(day, action)()
        day.project.rescan()
        day.check()
    assert day.project.check() == []
    day.project.close()
