"""Arguments and settings that are odd, and names that would steer a terminal."""

import sys

import click
import pytest

from askwell.cli.arguments import LARGEST, NumberType, as_unicode
from askwell.cli.main import program
from askwell.workers import cores

CAFE = b"caf\xe9".decode("utf-8", "surrogateescape")
PLAIN_NUMBERS = (click.INT, click.FLOAT)
has_byte_names = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")


def numbers(command, words=()):
    """Each command's words, up to where one of its numbers goes."""
    before = ()
    for parameter in command.params:
        if parameter.name != "seed" and (isinstance(parameter.type, NumberType) or parameter.type in PLAIN_NUMBERS):
            yield (*words, *parameter.opts) if isinstance(parameter, click.Option) else (*words, *before)
        before += ("1",) * isinstance(parameter, click.Argument)
    for name, below in getattr(command, "commands", {}).items():
        yield from numbers(below, (*words, name))


@pytest.mark.parametrize("words", list(numbers(program())), ids=" ".join)
def test_a_number_out_of_range_is_wrong_usage(askwell, words):
    for number in ("9" * 30, "-1", "nan", "inf"):
        status, _, err = askwell(*words, number)
        assert (status, "Error: Invalid value for " in err) == (2, True)


@pytest.mark.parametrize(
    "words", [("search", "physicist"), ("entities", "find"), ("facts", "proposed"), ("facts", "match", "?x born-in ?y")]
)
def test_the_largest_limit_gives_everything(mined, askwell, words):
    assert askwell(*words, "--limit", LARGEST)[:2] == (0, askwell(*words, "--limit", 1000)[1])


def test_bytes_that_are_not_utf8_are_read_as_windows_writes_them():
    assert as_unicode(b"\x93caf\xe9\x94 \xc3\xa9 \x81".decode("utf-8", "surrogateescape") + "\ud83d") == "“café” é ��"


def test_a_latin1_question_query_or_name_is_understood(askwell_json, write_jsonl):
    askwell_json("add", write_jsonl("a.jsonl", [{"id": "café", "text": "The café opened in 1921."}]), "--no-wait")
    assert askwell_json("search", CAFE, "--in", CAFE)[0]["results"][0]["document"] == "café"
    assert askwell_json("ask", f"When did the {CAFE} open?", "--no-reader")[0]["answers"][0]["text"] == "1921"
    assert askwell_json("labels", "person", CAFE) == [{"person": "café"}]


@has_byte_names
def test_a_latin1_path_keeps_its_bytes(mined, askwell, tmp_path):
    assert askwell("search", "physicist", "--export", tmp_path / f"{CAFE}.csv")[0] == 0
    assert "curie" in (tmp_path / f"{CAFE}.csv").read_text("utf-8")


@has_byte_names
def test_facts_in_a_file_with_a_latin1_name_are_imported_and_forgotten(project, askwell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"{CAFE}.csv").write_text("head,relation,tail\nAda,born-in,London\n")
    assert askwell("facts", "import", f"{CAFE}.csv")[:2] == (0, "Facts imported: 1.\n")
    assert askwell("facts", "forget", f"{CAFE}.csv")[:2] == (0, "Took out 1 fact.\n")


@pytest.mark.parametrize("threads", ["abc", "0", "-1", "1.5", "²"])
def test_a_wrong_thread_count_is_named(askwell, monkeypatch, threads):
    monkeypatch.setenv("ASKWELL_THREADS", threads)
    status, _, err = askwell("analyze", "Who?")
    assert status == 1 and err.startswith(f"askwell: ASKWELL_THREADS is “{threads}”. Set it to a whole number")


@pytest.mark.parametrize(("threads", "expected"), [("", 8), (" 3 ", 3), ("9" * 5000, 12)], ids=["unset", "few", "huge"])
def test_threads_never_outnumber_the_cores(monkeypatch, threads, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(12), raising=False)
    monkeypatch.setenv("ASKWELL_THREADS", threads)
    assert cores() == expected


def test_a_printed_run_has_no_escapes_and_keeps_its_columns(askwell, write_jsonl, tmp_path):
    askwell("add", write_jsonl("a.jsonl", [{"id": "a\x1b[2J\x9bb", "text": "Heat rises."}]), "--no-wait")
    (tmp_path / "topics.txt").write_text("<top>\n<num> 7\n<title> heat\n</top>\n")
    (line,) = askwell("search", "--topics", tmp_path / "topics.txt")[1].splitlines()
    assert line.split()[:4] == ["7", "Q0", "a%1B[2J%C2%9Bb", "1"]


def test_wrong_usage_prints_no_escapes(askwell):
    status, _, err = askwell("status", "a\x1b[2Jb\x9bc\x1b]d")
    assert (status, err.endswith("(ab c ]d)\n")) == (2, True)
