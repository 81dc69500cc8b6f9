"""Input past each stated limit, at its real size, given to a process that may use little memory and time."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

from askwell.documents import limits

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000, 700_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from askwell.cli.main import main
sys.exit(main(sys.argv[1:]))
"""
DEEP = 100_000
REFUSALS = {
    "huge.pdf": "larger than the limit of 500 MB",
    "packed.txt.gz": "unpacks to more than the limit of 500 MB",
    "packed.docx": "unpacks to more than the limit of 500 MB",
    "long.txt.gz": "limit of 50,000,000 characters",
    "deep.html": "nest deeper than the limit of 250",
    "deep.md": "nest deeper than the limit of 250",
    "deep.xml": "nest deeper than the limit of 250",
    "deep.jsonl": "nested too deeply",
    "entities.xml": "not well formed",
    "cells.html": "limit of 5,000,000 cells",
}


def write_files(folder):
    with (folder / "huge.pdf").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    megabyte = gzip.compress(b"word " * 200_000)
    (folder / "packed.txt.gz").write_bytes(megabyte * 5000)
    (folder / "long.txt.gz").write_bytes(megabyte * 51)
    with zipfile.ZipFile(folder / "packed.docx", "w") as package:
        package.writestr("word/document.xml", "")
        package.getinfo("word/document.xml").file_size = limits.UNPACKED_BYTES + 1
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for name, text in {
        "deep.html": "<div>" * DEEP + "word",
        "deep.md": ">" * DEEP + " word",
        "deep.xml": "<a>" * DEEP + "</a>" * DEEP,
        "deep.jsonl": '{"a":' * DEEP,
        "entities.xml": f'<!DOCTYPE a [<!ENTITY e0 "word">{entities}]><a>&e10;</a>',
        "cells.html": "<table><tr>" + "<td colspan=1000>x" * 6000,
        "good.txt": "Ada was born in 1815.",
    }.items():
        (folder / name).write_text(text)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory")
def test_each_is_refused_by_name_and_the_rest_go_in(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Each thread's buffer counts as memory.
    (folder := tmp_path / "files").mkdir()
    write_files(folder)
    command = [sys.executable, "-c", CAPPED, "-p", tmp_path / "p.askwell", "add", folder, "--no-wait", "--json"]
    added = subprocess.run(command, capture_output=True, text=True)
    assert (added.returncode, "Traceback" in added.stderr) == (1, False), added.stderr
    report = json.loads(added.stdout)
    causes = {problem["path"].removeprefix(f"{folder}/"): problem["cause"] for problem in report["problems"]}
    assert (report["added"], causes.keys()) == (1, REFUSALS.keys())
    assert {name: cause for name, cause in causes.items() if REFUSALS[name] not in cause} == {}


@pytest.mark.parametrize("command", ["ask", "analyze"])
def test_a_question_past_the_limit_is_refused(project, askwell, command):
    status, _, err = askwell(command, "Who " * 1_000_000)
    assert (status, "the most is 1,000" in err) == (1, True)
