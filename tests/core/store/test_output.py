import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from askwell import Correction, Project, Span, Verdict

QUESTION = "Who built the lighthouse?"
EXPORTS = {
    "results": ["search", "lighthouse", "--export"],
    "run": ["search", "lighthouse", "--run"],
    "table": ["ask", QUESTION, "--each", "--no-reader", "--output"],
    "scores": ["evaluate", "asked.jsonl", "--output"],
    "types": ["labels", "types", "export"],
    "models": ["labels", "versions", "export"],
    "labels": ["labels", "export"],
    "facts": ["facts", "export"],
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs modes, links and pipes")


@pytest.fixture
def source(project, tmp_path, write_jsonl, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "Papers" / "coast" / "light.txt").parent.mkdir(parents=True)
    source.write_text("Helen Marsh built the lighthouse.")
    project.add("Papers", wait=False)
    project.labels.correct(QUESTION, Correction(Span(0, 3), "HUM:gr"))
    project.labels.judge(QUESTION, Verdict("Helen Marsh", True, str(source), 0, 11))
    write_jsonl("asked.jsonl", [{"question": "Who sailed?", "answer_type": "HUM:ind"}])
    return source


@pytest.mark.parametrize("export", EXPORTS)
def test_no_export_overwrites_a_project_or_a_source(project, source, askwell, export):
    project.train()
    (skipped := source.with_name("song.mp3")).write_text("La")
    project.rescan()
    Project("other.db").close()
    backup = project.backups.take()
    targets = [
        project.path,
        "other.db",
        "other.db-wal",
        "test.askwell-wal",
        "test.askwell-cache/x",
        backup,
        source,
        skipped,
    ]
    if sys.platform != "win32":
        Path("link").symlink_to(source)
        Path("twin").hardlink_to(source)
        targets += ["link", "twin"]
    for target in targets:
        status, _, err = askwell(*EXPORTS[export], target)
        assert (status, "Choose another name" in err) == (1, True), target
    assert (source.read_text(), project.check(), len(project.backups.all())) == (
        "Helen Marsh built the lighthouse.",
        [],
        1,
    )
    assert askwell(*EXPORTS[export], "out.csv")[0] == 0 and Path("out.csv").stat().st_size


@posix
def test_a_file_keeps_its_mode_and_its_links(project, source):
    (real := Path("real.jsonl")).touch(0o640)
    Path("link.jsonl").symlink_to(real)
    project.exchange.export("link.jsonl")
    assert Path("link.jsonl").is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    Path("twin").hardlink_to(real)
    project.labels.correct("Who else?", Correction(answer_type="HUM:ind"))
    project.exchange.export(real)
    assert len(Path("twin").read_text().splitlines()) == 2


@posix
def test_a_pipe_and_standard_output_are_written_into(project, source):
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as reader:
        read = reader.submit(Path("pipe").read_text)
        project.exchange.export("pipe")
    assert json.loads(read.result())["question"] == QUESTION and Path("pipe").is_fifo()
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        command = ["-p", project.path, "labels", "export", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "askwell_desktop", *command], stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\n" + read.result())


def test_a_second_brat_export_replaces_only_an_untouched_one(source, askwell):
    export = ["labels", "export", "brat", "--format", "brat"]
    assert askwell(*export)[0] == askwell(*export)[0] == 0
    (annotations,) = Path("brat").glob("*.ann")
    annotations.write_text(theirs := "T1\tHUM-ind 10 13\tthe\n")
    assert (askwell(*export)[0], annotations.read_text()) == (1, theirs)


def test_a_second_deal_leaves_the_first_batch(project, tmp_path):
    project.exchange.import_text("\n".join(f"Who is number {n}?" for n in range(9)))
    first = project.team.deal(["one"], 2, 0, tmp_path)["one"]
    first.write_text("labelled")
    second = project.team.deal(["one", "one-2"], 2, 0, tmp_path)
    assert first.read_text() == "labelled"
    assert [len(path.read_text().splitlines()) for path in set(second.values())] == [2, 2]


@pytest.mark.parametrize("export", ["results", "run", "table", "labels"])
@pytest.mark.parametrize("file", ["out.csv", "out.jsonl"])
def test_exports_name_a_document_from_its_folder_down_unless_asked(source, askwell, tmp_path, export, file):
    askwell(*EXPORTS[export], file)
    assert "Papers/coast/light.txt" in (text := Path(file).read_text("utf-8")) and tmp_path.name not in text
    askwell(*EXPORTS[export], file, "--full-paths")
    assert tmp_path.name in Path(file).read_text("utf-8")


@pytest.mark.parametrize("documents_first", [True, False])
def test_a_colleague_with_the_same_folder_gets_the_confirmed_answer(project, source, tmp_path, documents_first):
    project.exchange.export("out.jsonl")
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    (tmp_path / "Papers").rename(theirs / "Papers")
    with Project("theirs.askwell") as other:
        steps = [lambda: other.add(theirs / "Papers", wait=False), lambda: other.exchange.import_file("out.jsonl")]
        for step in steps if documents_first else reversed(steps):
            step()
        assert other.ask(QUESTION, reader=False).best.verdict


def test_two_folders_of_one_name_and_the_home_folder_are_told_apart(project, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "me"))
    for folder in ("me/Papers", "me/old/Papers"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.csv").write_text(f"text\nA lighthouse in {folder[3:]}.")
        project.add(tmp_path / folder, wait=False)
    project.export_results(project.search("lighthouse"), tmp_path / "out.json")
    names = {row["document"] for row in json.loads((tmp_path / "out.json").read_text())}
    assert names == {"home/Papers/a.csv:1", "old/Papers/a.csv:1"}
