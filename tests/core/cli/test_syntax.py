"""The forms that a command's arguments may take."""

import shlex
from pathlib import Path

import pytest

from askwell.cli.main import program


def parsed(line):
    command, words = program(), shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    return command.make_context(command.name, words).params


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("search --parameters a b --limit 3", {"parameters": (Path("a"), Path("b")), "limit": 3, "query": None}),
        ("labels set Who? --constants a 'b c' --accept", {"constants": ("a", "b c"), "accept": True}),
        ("labels set Who? --constants --accept", {"constants": (), "accept": True}),
        ("labels set Who?", {"constants": None}),
        ("analyze --after a '-b c' Who? --after d e", {"after": (("a", "-b c"), ("d", "e")), "question": "Who?"}),
        ("search heat --feedback", {"feedback": 10}),
        ("search --feedback --explain heat", {"feedback": 10, "explain": True, "query": "heat"}),
        ("search --feedback 0 heat", {"feedback": 0, "query": "heat"}),
        ("add --password=-secret a b", {"password": "-secret", "paths": ("a", "b")}),
        ("search '-heat flow' --limit 3", {"query": "-heat flow", "limit": 3}),
        ("search '--heat flow'", {"query": "--heat flow"}),
        ("search -40", {"query": "-40"}),
        ("search -- --explain", {"query": "--explain", "explain": False}),
        ("search heat --lim=3 --expl '--rule=a b'", {"limit": 3, "explain": True, "rule": "a b"}),
        ("search heat --rule ''", {"rule": ""}),
        ("init", {"annotate": None}),
        ("init --no-annotate", {"annotate": False}),
    ],
)
def test_a_form_is_read(line, expected):
    assert expected.items() <= parsed(line).items()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Missing command"),
        ("ask Who? --batch a", "Give only one of"),
        ("search --topics a --saved b", "Give only one of"),
        ("labels import a --asked", "Give only one of"),
        ("labels asked who --clear", "Give only one of"),
        ("labels change --all", "Give one of"),
        ("search --parameters", "requires an argument"),
        ("ask Who? --target --json", "requires an argument"),
        ("analyze Who? --after a", "requires 2 arguments"),
        ("search heat --exp", "Did you mean --explain or --export?"),
        ("search -fox", "Put -- before"),
        ("status -p other.askwell", "before the command"),
        ("--json status", "after the command"),
        ("ask", "Give one of 'QUESTION', '--batch'."),
        ("facts proposed --limit 0", "not below 1"),
        ("labels export a --split 80/20", "give three shares"),
        ("labels export a --format pdf", "'jsonl'"),
    ],
)
def test_wrong_usage_is_named_and_creates_no_project(askwell, tmp_path, line, cause):
    status, out, err = askwell(*line.split())
    assert (status, out, cause in err, list(tmp_path.iterdir())) == (2, "", True, [])


def test_a_password_left_out_is_asked_for(askwell, monkeypatch, write_jsonl):
    prompts = []
    monkeypatch.setattr("getpass.getpass", prompts.append)
    assert askwell("add", write_jsonl("a.jsonl", [{"id": "a", "text": "Heat."}]), "--password", "--no-wait")[0] == 0
    assert prompts == ["Password: "]


@pytest.mark.parametrize("line", ["--json types add X:y", "types --json add X:y", "types add --json X:y"])
def test_json_is_taken_anywhere_after_the_command(askwell, line):
    status, out, _ = askwell("labels", *line.split())
    assert (status, out.startswith('{"step": '), out.count("\n")) == (0, True, 1)
