import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import click
import pytest

from askwell import Project, Verdict
from askwell.cli.main import main, program
from askwell.project import default_path
from askwell_desktop.shell import launcher

ROOT = Path(__file__).parents[3]
RECORDS = [{"id": "ada", "title": "Ada Lovelace", "text": "😀 Ada Lovelace was born in London in 1815.\x1b[2J"}]


@pytest.fixture
def added(askwell_json, write_jsonl):
    return askwell_json("add", write_jsonl("people.jsonl", RECORDS), "--no-wait")


def test_add_status_and_remove(added, askwell_json, tmp_path):
    assert added[0]["added"] == 1
    assert askwell_json("add", tmp_path / "people.jsonl", "--no-wait")[0]["unchanged"] == 1
    waiting = {"unannotated": 1, "unencoded": 1, "outdated": 0}
    assert askwell_json("status") == [{"documents": 1, "labels": 0, "problems": 0, "missing": [], **waiting}]
    assert askwell_json("remove", "ada") == [
        {"removed": 1, "kept": {"answers": 0, "facts": 0, "findings": 0, "cells": 0}}
    ]
    assert askwell_json("status")[0]["documents"] == 0


def test_a_file_that_fails_is_named_and_the_rest_go_in(askwell, askwell_json, tmp_path):
    (tmp_path / "good.txt").write_text("A fine file.")
    (tmp_path / "bad.pdf").write_text("Not a PDF.")
    status, _, err = askwell("add", tmp_path / "good.txt", tmp_path / "bad.pdf", "--no-wait")
    assert (status, "bad.pdf" in err, "Traceback" in err) == (1, True, False)
    assert askwell_json("status")[0]["documents"] == 1


def test_a_batch_answers_each_line_on_its_own(added, askwell_json, tmp_path):
    lines = [
        '{"id": 1, "question": "Where was Ada Lovelace born?"}',
        "{not json",
        '{"id": "b", "question": 7}',
        '{"id": "c", "question": "When was she born?", "history": "no"}',
        '{"id": "d", "question": "When was she born?", "target": "Ada Lovelace"}',
        '{"id": "e", "question": "Who won the 1966 World Cup?"}',
    ]
    (tmp_path / "batch.jsonl").write_text("\n".join(lines))
    first, *bad, follow_up, unknown = askwell_json("ask", "--batch", tmp_path / "batch.jsonl")
    evidence = first["answers"][0]["evidence"][0]
    assert (first["id"], first["answered"], first["elapsed_ms"] > 0) == (1, True, True)
    assert (evidence["document"], RECORDS[0]["text"][evidence["start"] : evidence["end"]]) == ("ada", "London")
    assert [(line["id"], set(line)) for line in bad] == [(id, {"id", "error"}) for id in (None, "b", "c")]
    assert (follow_up["answers"][0]["text"], unknown["answered"]) == ("1815", False)


def test_answers_in_words(added, askwell):
    _, out, _ = askwell("ask", "Where was Ada Lovelace born?", "--why")
    assert out.startswith("1. London") and "Type match" in out and "\x1b" not in out
    assert askwell("ask", "Who won the 1966 World Cup?")[1].startswith("No answer found in your documents.")
    assert re.fullmatch(
        r"London\n“.*born in London.*” \(Ada Lovelace; .*people.jsonl\)\n",
        askwell("ask", "Where was Ada born?", "--cite")[1],
    )


def test_only_a_command_that_writes_creates_the_project(askwell, tmp_path):
    status, out, err = askwell("ask", "Who?")
    assert (status, out, "There is no project at" in err) == (1, "", True)
    assert askwell("analyze", "Who wrote Dune?")[0] == 0
    assert not list(tmp_path.iterdir())
    assert askwell("init")[0] == 0
    assert (tmp_path / "test.askwell").exists()


def test_with_no_project_yet_status_names_the_default_one(move_folders, monkeypatch, tmp_path, capsys):
    move_folders(monkeypatch, tmp_path)
    assert main(["status"]) == 0
    assert capsys.readouterr().out == f"{default_path()}: 0 documents, 0 labels.\n"
    assert not default_path().exists()


def test_restore_counts_the_judged_answers_too(added, askwell, askwell_json, tmp_path):
    with Project(tmp_path / "test.askwell") as project:
        project.labels.judge("Who was born in London?", Verdict("Ada", True, "ada", 2, 5))
    (backup,) = askwell_json("backups")
    assert askwell("backups")[1].endswith("  0 labels, 1 judged answer\n")
    for name in (backup["path"], shutil.copy(backup["path"], tmp_path / "copy.askwell")):
        askwell_json("labels", "judge", "Who was born in London?", "Ada", "withdraw")
        assert askwell("restore", name)[1] == "Restored 0 labels, 1 judged answer. `labels undo` takes that back.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="there a closed pipe is another error")
def test_a_reader_that_stops_early_is_no_failure():
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([sys.executable, "-m", "askwell_desktop", "status"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_without_models_search_works_and_ask_says_what_to_do(tmp_path, write_jsonl):
    (tmp_path / "file").touch()
    environment = os.environ | {"ASKWELL_MODELS": str(tmp_path / "file" / "models")}

    def run(*arguments):
        command = [sys.executable, "-m", "askwell_desktop", "-p", tmp_path / "p.askwell", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert run("add", write_jsonl("people.jsonl", RECORDS)).returncode == 0
    assert json.loads(run("search", "london", "--json").stdout)["results"][0]["document"] == "ada"
    asked = run("ask", "Where was Ada born?")
    assert (asked.returncode, "askwell models fetch" in asked.stderr, "Traceback" in asked.stderr) == (1, True, False)


def commands(group, words=()):
    for name, below in getattr(group, "commands", {}).items():
        yield " ".join((*words, name))
        yield from commands(below, (*words, name))


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    assert [name for name in commands(program()) if not re.search(rf"(`|askwell (-p \S+ )?){name}\b", manual)] == []


def test_every_command_has_help(capsys):
    for name in commands(program()):
        assert main([*name.split(), "-h"]) == 0
        assert re.match(rf"Usage: askwell {name} .*\n\n  [A-Z]", capsys.readouterr().out, re.DOTALL)


def test_help_groups_the_commands_as_the_manual_does(capsys):
    manual = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8").partition("\n## Commands\n")[2]
    tables = dict(section.split("\n", 1) for section in manual.split("\n### ")[1:])
    assert main(["--help"], launcher.commands) == 0
    sections = dict(section.split(":\n", 1) for section in capsys.readouterr().out.split("\n\n")[3:])
    assert list(sections) == list(tables)
    for heading, rows in sections.items():
        assert all(re.search(rf"`(askwell )?{name}\b", tables[heading]) for name in re.findall(r"(?m)^  (\S+)", rows))


def test_every_example_in_the_manual_parses(monkeypatch, capsys):
    monkeypatch.setattr("askwell.cli.commands._invocation", Mock(side_effect=click.exceptions.Exit))
    pages = "\n".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    lines = re.findall(r"(?m)^askwell (.+?)(?: [|<>] .*)?$", pages.replace("\\\n", ""))
    examples = [words for line in lines if (words := shlex.split(line, comments=True))]
    assert len(examples) > 20
    for words in examples:
        if not words[-1].endswith(".askwell") or len(words) > 2:  # A project alone opens the window.
            assert main(words, launcher.commands) == 0, capsys.readouterr().err
