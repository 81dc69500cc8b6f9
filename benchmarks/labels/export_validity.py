"""Gives each export of the labels to the tool that it is meant for.

--peer names an interpreter that has `label-studio-sdk` and `datasets`, whose dependencies Askwell does not share.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from askwell import Project
from askwell.answers.model import Verdict
from askwell.labels.exchange.format_writers import FORMATS
from benchmarks.projects import temporary_project
from benchmarks.runner import main
from training.questions_data import records

CONSUMERS = """
import json
from datasets import load_dataset
from label_studio_sdk.label_interface import LabelInterface

interface = LabelInterface(open("label-studio.config.xml").read())
interface.validate()
tasks = json.load(open("label-studio.json"))
valid = [
    interface.validate_task({"data": task["data"]}) and all(map(interface.validate_annotation, task["annotations"]))
    for task in tasks
]
print(f"Label Studio's SDK: {sum(valid):,} of {len(tasks):,} tasks valid")
tasks[0]["annotations"][0]["result"][1]["value"]["choices"] = ["no such type"]
assert all(valid) and not interface.validate_annotation(tasks[0]["annotations"][0])

for name in ["jsonl.jsonl", "csv.csv", "prodigy.jsonl", "label-studio.json"]:
    rows = load_dataset("csv" if name.endswith(".csv") else "json", data_files=name, split="train")
    print(f"datasets, {name}: {len(rows):,} rows")
    assert len(rows) == len(tasks)
articles = load_dataset("json", data_files="squad.json", field="data", split="train")
found = [(p["context"], a) for one in articles for p in one["paragraphs"] for qa in p["qas"] for a in qa["answers"]]
assert found and all(context.startswith(answer["text"], answer["answer_start"]) for context, answer in found)
print(f"datasets, squad.json: {len(found):,} answers at their offsets")
"""


def export(project: Project, data: Path, folder: Path) -> None:
    project.exchange.import_file(data / "questions" / "uiuc-train.jsonl")
    for name in ("jsonl", "csv", "prodigy", "label-studio", "conll"):
        project.exchange.export(folder / f"{name}{FORMATS[name].suffix}", name)
    project.exchange.export(folder / "labels.spacy", "spacy", split=(80, 20, 0))
    project.add(data / "qa" / "wiki-dev.jsonl", wait=False)
    for row in records(data / "qa" / "wiki-test-questions.jsonl")[:200]:
        text = row["answers"][0]
        start = project.document(row["document"]).text.index(text)
        project.labels.judge(row["question"], Verdict(text, True, row["document"], start, start + len(text)))
    project.exchange.export(folder / "squad.json", "squad")


def check_exports(python: str, folder: Path) -> None:
    offline = os.environ | {
        "HF_HOME": str(folder),
        "HF_DATASETS_OFFLINE": "1",
        "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    }
    subprocess.run([python, "-c", CONSUMERS], cwd=folder, env=offline, check=True)
    for command in [
        "init config config.cfg --lang en --pipeline ner,textcat,spancat",
        "debug data config.cfg --paths.train labels.train.spacy --paths.dev labels.dev.spacy",
        "convert conll.conll . --converter ner",
    ]:
        run = [sys.executable, "-m", "spacy", *command.split()]
        output = subprocess.run(run, cwd=folder, check=True, capture_output=True, text=True).stdout
        print(f"spacy {command}:", *re.findall(r"\d+ (?:checks passed|warnings|errors?|documents)", output))


def export_validity(data: Path, peer: str) -> None:
    with temporary_project() as project:
        export(project, data, project.path.parent)
        check_exports(peer, project.path.parent)


if __name__ == "__main__":
    main(__doc__, export_validity)
