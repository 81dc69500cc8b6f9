"""One project in several places: in two processes at once, copied, and cut off in the middle of its work."""

import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from askwell import Correction, Project
from askwell.documents.ingest import writer
from askwell.errors import Cancelled


def test_the_one_file_holds_everything(worked_on, work_in, tmp_path):
    before = work_in(worked_on)
    (tmp_path / "elsewhere").mkdir()
    copy = shutil.copy(worked_on, tmp_path / "elsewhere" / "renamed.askwell")
    shutil.rmtree(tmp_path / "notes")
    with Project(copy) as project:
        assert not project.rescan().changed
    assert work_in(copy) == before


def test_a_removed_document_does_not_travel_with_the_file(worked_on, tmp_path):
    assert b"Ship 7 sailed" in worked_on.read_bytes()
    with Project(worked_on) as project:
        project.remove(tmp_path / "notes" / "7.txt")
    assert b"Ship 7 sailed" not in worked_on.read_bytes()


def test_a_removal_that_is_cut_short_is_undone_by_a_rescan(worked_on, tmp_path, monkeypatch):
    def stop_halfway(activity, done, total):
        if len(project.library) < 20:
            raise Cancelled

    monkeypatch.setattr(writer, "TRANSACTION_SECONDS", 0)
    with Project(worked_on) as project:
        with pytest.raises(Cancelled):
            project.remove(tmp_path / "notes", stop_halfway)
        assert project.rescan().added == 11


def test_labelling_searching_and_rescanning_go_on_while_the_command_line_imports(worked_on, tmp_path):
    records = (json.dumps({"id": str(n), "text": f"Cargo {n} was landed at Genoa. " * 10}) for n in range(2000))
    (tmp_path / "cargo.jsonl").write_text("\n".join(records))
    command = [sys.executable, "-m", "askwell_desktop", "-p", worked_on, "add", tmp_path / "cargo.jsonl", "--no-wait"]
    saved = 0
    with Project(worked_on) as project, subprocess.Popen(command, stdout=subprocess.DEVNULL) as importing:
        while importing.poll() is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                importing.wait(0.05)
            if len(project.library) == 30:  # It is still starting.
                continue
            project.labels.correct(f"Where was cargo {saved} landed?", Correction(answer_type="LOC:city"))
            saved += 1
            assert project.search("Lisbon").total >= 30
            if saved == 3:
                assert not project.rescan().removed
                importing.wait()
        assert (importing.returncode, len(project.labels), len(project.library)) == (0, 300 + saved, 2030)
        assert project.search("cargo 1999")[0].document == "1999"
        assert project.check() == []


@pytest.mark.skipif(sys.platform == "win32", reason="It forks")
def test_kills_at_random_moments_lose_nothing():
    work = ["adding", "removing", "migrating"]
    command = [sys.executable, "-m", "benchmarks.store.kills", "--times", "6", "--during", *work]
    killed = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert (killed.returncode, killed.stdout.count("2 kills")) == (0, 3), killed.stdout + killed.stderr
