"""Extraction sheets: on contracts as `score_contracts.py` scores them, on other kinds of document, and at size.

A correction is made as a person would type it: the value alone, or that there is none.
"""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from itertools import cycle, islice
from pathlib import Path

from askwell import Column, Project, Sheet
from askwell.answers import Cell
from benchmarks.runner import main
from training import sheets_data
from training.questions_data import records

CONTRACTS = Sheet("Contracts", tuple(Column(name, asked[0]) for name, asked in sheets_data.CONTRACT_QUESTIONS.items()))
UNSEEN = Path(__file__).with_name("unseen_sheets")


def contracts(data: Path, work: Path, split: str) -> None:
    folder = (data / "real" / "contracts").resolve()
    tune, scored = (
        records(folder / "tune.jsonl.gz"),
        records(folder / ("test.jsonl" if split == "test" else "tune.jsonl.gz")),
    )
    (truth := work / "contracts-truth.jsonl").write_text("".join(json.dumps(one) + "\n" for one in scored))

    def score() -> str:
        project.sheets.export(CONTRACTS.name, table := work / "contracts.csv")
        scorer = data.resolve().parent / "tools" / "score_contracts.py"
        return subprocess.check_output([sys.executable, scorer, truth, table], text=True).strip()

    with _new_project(work, "contracts") as project:
        project.add({folder / "files" / one["document"] for one in (*tune, *scored)}, wait=False)
        project.sheets.fill(project.sheets.save(CONTRACTS).name)
        print("no corrections:", score())
        right = {
            str(folder / "files" / one["document"]): {column.name: one[column.name] for column in CONTRACTS.columns}
            for one in tune
        }
        _correct_least_sure(project, CONTRACTS.name, right, 10)
        print("after the ten least sure tune documents:", score())


def unseen(data: Path, work: Path) -> None:
    """The rows that were corrected are left out of both figures."""
    sets = {
        path.stem: (list(sheets_data.written_set(path, work.resolve())), 2) for path in sorted(UNSEEN.glob("*.txt"))
    }
    for name, (columns, count) in (sets | {"syllabi": (list(sheets_data.syllabi(data, unseen=True)), 5)}).items():
        right: dict[str, dict[str, str | None]] = {}
        for column in columns:
            for path, values in column.right.items():
                right.setdefault(str(path), {})[column.name] = next(iter(values), None)
        with _new_project(work, name) as project:
            project.add(list(right), wait=False)
            project.sheets.save(Sheet(name, tuple(Column(one.name, one.question) for one in columns)))
            project.sheets.fill(name)
            before = project.sheets.filled(name).cells
            corrected = _correct_least_sure(project, name, right, count)
            others = {document: values for document, values in right.items() if document not in corrected}
            figures = _f1(before, right), _f1(before, others), _f1(project.sheets.filled(name).cells, others)
            print(
                f"{name}: F1 {figures[0]:.2f}; on the other rows {figures[1]:.2f}, and {figures[2]:.2f} after {count}"
            )


def speed(data: Path, work: Path, documents: int) -> None:
    """Copies of the tune contracts. The models are loaded first, as the window has them."""
    source, folder = data / "real" / "contracts", work / "many-contracts"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, one in enumerate(islice(cycle(records(source / "tune.jsonl.gz")), documents)):
        shutil.copyfile(source / "files" / one["document"], folder / f"{number:04}.pdf")
    with _new_project(work, "many-contracts") as project:
        times = [time.perf_counter()]

        def lap(what: str) -> None:
            times.append(time.perf_counter())
            print(f"{what}: {times[-1] - times[-2]:.2f} s", flush=True)

        project.warm_up()
        lap("loading the models")
        project.add(folder, wait=False)
        lap(f"adding {documents:,} contracts")
        rows, cpu = [], time.process_time()
        project.sheets.save(CONTRACTS)
        project.sheets.fill_all("", reader=True, on_row=lambda: rows.append(time.perf_counter() - times[-1]))
        spent = 1000 * (time.process_time() - cpu) / documents / len(CONTRACTS.columns)
        lap(f"filling, with the first row after {rows[0]:.2f} s, and {spent:.0f} ms of CPU time a cell")
        filled = project.sheets.filled(CONTRACTS.name)
        lap("opening the sheet")
        for cell in filled.least_sure()[:: documents // 5][:5]:
            project.sheets.correct(cell, next((one.span for one in cell.alternatives), None))
            project.sheets.filled(CONTRACTS.name)
            lap("a correction, and filling again")
        project.sheets.export(CONTRACTS.name, work / "many-contracts.xlsx")
        lap("exporting")


def _new_project(work: Path, name: str) -> Project:
    shutil.rmtree(folder := work / f"{name}-sheet", ignore_errors=True)
    folder.mkdir(parents=True)
    return Project(folder / "sheet.askwell")


def _correct_least_sure(
    project: Project, name: str, right: Mapping[str, Mapping[str, str | None]], count: int
) -> set[str]:
    """One document at a time, each the least sure of those that are left."""
    corrected: set[str] = set()
    for _ in range(count):
        rows = [row for row in project.sheets.filled(name).rows if row.document.name in right.keys() - corrected]
        row = max(rows, key=lambda row: row.doubt)
        corrected.add(row.document.name)
        for cell in row.cells:
            if cell.column.name in right[row.document.name]:
                project.sheets.correct(cell, right[row.document.name][cell.column.name])
    return corrected


def _f1(cells: list[Cell], right: Mapping[str, Mapping[str, str | None]]) -> float:
    pairs = [
        (cell.text, right[cell.document.name][cell.column.name])
        for cell in cells
        if cell.column.name in right.get(cell.document.name, ())
    ]
    found = sum(bool(text and gold) and sheets_data.says(text, [gold]) for text, gold in pairs)
    return 2 * found / sum(bool(text) + bool(gold) for text, gold in pairs)


if __name__ == "__main__":
    split = {"choices": ("test", "tune"), "default": "test"}
    main(__doc__, contracts, unseen, speed, split=split, documents={"type": int, "default": 1000})
