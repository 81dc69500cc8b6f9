"""Standard input and batches."""

import io
import json

import pytest

QUESTION = "Which café costs €5?"


@pytest.fixture
def piped(monkeypatch):
    """Give bytes to standard input, as on a Windows console whose code page is 437."""
    return lambda data: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="cp437"))


def test_askwells_own_csv_is_imported_from_standard_input(project, askwell_json, piped, tmp_path):
    row = {"id": "7", "question": f"{QUESTION}\r\nAnd why?", "answer_type": "LOC:other", "informer": "why"}
    project.exchange.import_text(json.dumps(row))
    project.exchange.export(tmp_path / "labels.csv")
    piped((tmp_path / "labels.csv").read_bytes())
    (report,) = askwell_json("labels", "import", "-")
    assert (report["format"], report["skipped"], report["problems"], len(project.labels)) == ("csv", 1, [], 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_piped_batch_is_read_whatever_the_consoles_code_page(project, askwell_json, piped, encoding):
    piped(f'{{"id": "{QUESTION}", "query": "tea"}}\r\n'.encode(encoding))
    assert [line["id"] for line in askwell_json("search", "--batch", "-")] == [QUESTION]


def test_standard_input_that_is_not_text_is_named(project, askwell, piped):
    piped(bytes(99))
    status, _, err = askwell("search", "--batch", "-")
    assert (status, "Cannot read standard input: it is not a text file" in err) == (1, True)


@pytest.mark.parametrize(("command", "key"), [("ask", "question"), ("analyze", "question"), ("search", "query")])
def test_half_a_surrogate_pair_costs_only_its_line(project, askwell_json, write_jsonl, command, key):
    halves = [{key: "Who \ud83d?"}, {"target": "\ud83d"}, {"history": [{"question": "\ude00"}]}, {"rule": "\ud83d"}]
    lines = [{"id": id, key: "Who won 😀?"} | half for id, half in enumerate([*halves, {"id": "\ud83d"}, {}])]
    *refused, answered = askwell_json(command, "--batch", write_jsonl("batch.jsonl", lines))
    assert refused[0] == {"id": 0, "error": "Line 1 holds \\ud83d, which is only half of a character."}
    assert [(line["id"], "error" in line) for line in refused] == [(id, True) for id in (0, 1, 2, 3, "\ud83d")]
    assert (answered["id"], "error" in answered) == (5, False)
