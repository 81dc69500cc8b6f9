"""Questions over tables: the test files of `real`, the office collection's sheets, and a sheet of 100,000 rows."""

import csv
import json
import time
from argparse import Namespace
from datetime import date, timedelta
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.answers.batches import ask
from benchmarks.projects import temporary_project, unannotated
from benchmarks.runner import main
from training import real_data
from training.calibration import calibration_error
from training.questions_data import records

SETS = ("finance-tables", "web-tables")
ROWS = 100_000
LARGE_QUESTIONS = (
    "What is the total amount for the North region?",
    "Which order has the largest amount?",
    "how many orders over 500 were shipped in March 2024",
    "Which customer has the highest total amount?",
    "average amount per region",
    "When was order A-77123 shipped?",
    "how many different customers are there",
    "percentage change in amount from 2023 to 2024",
)


def accuracy(data: Path, work: Path) -> None:
    """Each question is asked of its own table, whose first reading is part of the time."""
    rules = real_data.scorer(data)
    for name in SETS:
        folder = (data / "real" / name).resolve()
        questions = records(folder / "test.jsonl")
        asked = [one | {"within": str(folder / "files" / one["document"])} for one in questions]
        with unannotated(work, f"{name}-queries", folder / "files") as project:
            lines = ask(
                project,
                [{key: one[key] for key in ("id", "question", "within")} for one in asked],
                work / f"{name}-test.jsonl",
            )
        for kind, figures in rules.by_kind(questions, lines).items():
            print(name, kind, json.dumps(figures))
        given = [(one, line["answers"][0]) for one, line in zip(questions, lines, strict=True) if line["answered"]]
        confidence, right = np.array([(answer["confidence"], rules.is_right(one, answer)) for one, answer in given]).T
        print(f"{name}: calibration error {calibration_error(confidence, right):.3f}", flush=True)


def office_questions() -> list[dict]:
    """Model-labelled, and written apart from the templates that the ranker is trained on."""
    with Path(__file__).with_name("table-questions.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    questions = []
    for number, row in enumerate(rows):
        answers = row["answers"].split(" | ") if row["answers"] else []
        kind = "table-compute" if answers else "unanswerable"
        questions.append(row | {"id": str(number), "answers": answers, "kind": kind, "document": "", "evidence": []})
    return questions


def office(data: Path, work: Path) -> None:
    """Six sheets among 42 other documents, with no word of where to look."""
    project, questions = real_data.collection(Namespace(data=data, work=work), "office").project, office_questions()
    lines = ask(
        project, [{"id": one["id"], "question": one["question"]} for one in questions], work / "office-tables.jsonl"
    )
    for name, half in (("known", questions[::2]), ("scored", questions[1::2])):
        print("office sheets", name, json.dumps(real_data.scorer(data).score(half, lines)))


def large() -> None:
    """The first question also reads the sheet's columns."""
    random = Random(0)
    with temporary_project() as project:
        with (path := project.path.with_name("orders.csv")).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["Order", "Customer", "Region", "Shipped", "Amount"])
            for number in range(ROWS):
                region, day = (
                    random.choice(["North", "South", "East"]),
                    date(2023, 1, 1) + timedelta(random.randrange(730)),
                )
                writer.writerow(
                    [
                        f"A-{number}",
                        f"Customer {random.randrange(2000)}",
                        region,
                        day,
                        f"${random.uniform(5, 2000):,.2f}",
                    ]
                )
        project.add(path, wait=False)
        project.warm_up()
        for question in LARGE_QUESTIONS:
            started, spent = time.perf_counter(), time.process_time()
            found = project.ask(question)
            wall, cpu = time.perf_counter() - started, time.process_time() - spent
            print(f"{wall:.2f} s ({cpu:.2f} s of CPU)  {question}  {found.best.basis if found.best else 'declined'}")


if __name__ == "__main__":
    main(__doc__, accuracy, office, large)
