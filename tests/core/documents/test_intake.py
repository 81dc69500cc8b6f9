import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from askwell import sample
from askwell.documents import limits, readers
from askwell.documents.ingest import extraction, writer
from askwell.documents.ingest.intake import AddReport, Intake
from askwell.documents.library import Library
from askwell.errors import AskwellError, Cancelled
from askwell.store.database import Store


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def library(tmp_path):
    store = Store(tmp_path / "test.askwell")
    yield Library(store)
    store.close()


@pytest.fixture
def intake(library):
    return Intake(library)


def write(path, text="Some words."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def records(path, **texts):
    return write(path, "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))


def pdf(path, text, **options):
    canvas = Canvas(str(path), **options)
    canvas.drawString(72, 700, text)
    canvas.save()
    return path


def contents(library):
    return {Path(document.name).name: document.text for document in map(library.load, library.ids())}


def named(remarks):
    return {Path(path).name: cause for path, cause in remarks}


def test_the_sample_goes_in_without_a_remark(intake):
    assert intake.add([sample.FOLDER]) == AddReport(added=12)


def test_adding_again_changes_nothing_however_the_file_is_named(intake, library, folder, monkeypatch):
    note = write(folder / "a.txt")
    intake.add([folder])
    revision = library.revision
    monkeypatch.chdir(folder)
    assert intake.add([note, "a.txt", folder / ".." / "papers"]) == AddReport(unchanged=1)
    assert library.revision == revision


def test_a_settled_file_is_not_even_opened_again(intake, folder, monkeypatch):
    os.utime(write(folder / "a.txt"), (1e9, 1e9))
    intake.add([folder])
    monkeypatch.setattr(extraction, "read_bytes", lambda path: pytest.fail("opened"))
    assert intake.rescan() == intake.add([folder]) == AddReport(unchanged=1)


def test_a_changed_file_replaces_its_records_and_those_that_left_go(intake, library, folder):
    intake.add([records(folder / "r.jsonl", a="one", b="two", c="three")])
    report = intake.add([records(folder / "r.jsonl", a="one", b="deux", d="four")])
    assert report == AddReport(added=1, replaced=1, unchanged=1, removed=1)
    assert contents(library) == {"a": "one", "b": "deux", "d": "four"}


def test_failed_and_skipped_files_are_listed_and_the_rest_go_in(intake, library, folder):
    for name in ("good.txt", "bad.pdf", "song.mp3", "~$draft.docx", ".git/config", ".hidden.txt"):
        write(folder / name)
    write(folder / "empty.txt", "")
    report = intake.add([folder, folder.parent / "mistyped.txt"])
    assert list(contents(library)) == ["good.txt"]
    assert named(report.problems) == {
        "bad.pdf": "it is damaged, or not a PDF",
        "empty.txt": "it has no text",
        "mistyped.txt": "no such file or directory",
    }
    assert set(named(report.skipped)) == {"song.mp3", "~$draft.docx", ".git", ".hidden.txt"}
    states = {Path(file.path).name: (file.state, file.documents) for file in intake.files()}
    assert (states["good.txt"], states["bad.pdf"], states["song.mp3"]) == (("added", 1), ("failed", 0), ("skipped", 0))
    assert intake.rescan() == AddReport(unchanged=1)


def test_a_file_named_alone_is_read_whatever_its_ending(intake, library, folder):
    intake.add([write(folder / "notes.cfg", "One.")])
    write(folder / "notes.cfg", "Two.")
    assert intake.add([folder]) == AddReport(replaced=1)
    assert contents(library) == {"notes.cfg": "Two."}


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes and names that are not Unicode")
def test_odd_things_in_a_folder_stop_nothing(intake, folder):
    write(folder / "good.txt")
    write(folder / os.fsdecode(b"caf\xe9.txt"))
    os.mkfifo(folder / "pipe.txt")
    (folder / "loop").symlink_to(folder)
    (folder / "dangling.txt").symlink_to(folder / "nowhere")
    report = intake.add([folder])
    assert report.added == 1
    assert set(named(report.problems)) == {"caf?.txt", "dangling.txt"}
    assert set(named(report.skipped)) == {"pipe.txt", "loop"}


def test_a_failed_reading_loses_nothing(intake, library, folder):
    path = records(folder / "r.jsonl", a="one", b="two")
    intake.add([path])
    report = intake.add([write(path, '{"id": "a", "text": "uno"}\n{"id": "b", "te')])
    assert "line 2 is not JSON" in report.problems[0].cause
    assert contents(library) == {"a": "uno", "b": "two"}
    assert intake.add([write(path, "")]).problems
    assert contents(library) == {"a": "uno", "b": "two"}
    assert intake.add([records(path, a="uno")]) == AddReport(unchanged=1, removed=1)


def test_an_id_twice_in_one_file_is_reported(intake, library, folder):
    report = intake.add([write(folder / "r.jsonl", '{"id": 1, "text": "old"}\n{"id": 1, "text": "new"}')])
    assert contents(library) == {"1": "new"}
    assert "same id" in report.problems[0].cause


def test_a_csv_column_that_repeats_is_no_id(intake, library, folder):
    intake.add([write(folder / "r.csv", "id,text\n1,first call\n1,second call\n")])
    assert contents(library) == {"r.csv:1": "first call", "r.csv:2": "second call"}


@pytest.mark.parametrize("as_folder", [True, False])
def test_files_added_together_both_keep_a_shared_id(intake, library, folder, as_folder):
    files = [records(folder / "a.jsonl", x="one"), records(folder / "b.jsonl", x="two")]
    report = intake.add([folder] if as_folder else files)
    assert "a.jsonl" in named(report.notes)["b.jsonl"]
    intake.add([records(files[1], x="deux")])
    assert contents(library) == {"x": "one", "b.jsonl#x": "deux"}


def test_removing_by_name_file_and_folder(intake, library, folder):
    records(folder / "r.jsonl", a="one", b="two")
    for name in ("note.txt", "old/x.txt", "old/y.txt", "older/z.txt"):
        write(folder / name)
    intake.add([folder])
    with pytest.raises(AskwellError, match="nothing"):
        intake.remove(["a", "nothing"])
    assert intake.remove(["a", folder / "note.txt", folder / "old"]) == 4
    assert set(contents(library)) == {"b", "z.txt"}
    assert intake.remove([folder]) == 2
    assert (intake.files(), intake.folders(), intake.rescan()) == ([], [], AddReport())


def test_what_was_removed_stays_out_until_it_is_added_again(intake, library, folder):
    records(folder / "r.jsonl", a="one", b="two")
    for name in ("edited.txt", "moved.txt", "old/x.txt"):
        write(folder / name, name)
    intake.add([folder])
    intake.remove(["a", folder / "edited.txt", folder / "moved.txt", folder / "old"])
    records(folder / "r.jsonl", a="one", b="deux")
    write(folder / "edited.txt", "Edited.")
    write(folder / "old" / "new.txt")
    (folder / "moved.txt").rename(folder / "renamed.txt")
    intake.rescan()
    assert contents(library) == {"b": "deux"}
    assert intake.add([folder]).added == 5


def test_a_rescan_follows_new_changed_moved_and_deleted_files(intake, library, folder):
    for name in ("changed.txt", "moved.txt", "gone/deleted.txt"):
        write(folder / name, "Old.")
    records(folder / "r.jsonl", a="one")
    intake.add([folder])
    write(folder / "changed.txt", "New.")
    write(folder / "inner" / "new.txt", "Fresh.")
    (folder / "moved.txt").rename(folder / "inner" / "here.txt")
    (folder / "r.jsonl").rename(folder / "inner" / "s.jsonl")
    shutil.rmtree(folder / "gone")
    assert Intake(library).rescan().changed
    assert contents(library) == {"changed.txt": "New.", "new.txt": "Fresh.", "here.txt": "Old.", "a": "one"}
    assert len(intake.files()) == 4 and not intake.rescan().changed


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_deletes_nothing(intake, library, folder, leaves_mount_point):
    write(folder / "inner" / "a.txt")
    intake.add([folder])
    away = folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    assert intake.rescan() == AddReport(missing=(str(folder),))
    assert len(library) == 1
    away.replace(folder)
    assert intake.rescan() == AddReport(unchanged=1)


def test_a_file_added_alone_is_followed_but_outlives_its_deletion(intake, library, folder):
    intake.add([write(folder / "a.txt", "Old.")])
    write(folder / "a.txt", "New.")
    intake.rescan()
    (folder / "a.txt").unlink()
    intake.rescan()
    assert contents(library) == {"a.txt": "New."}


def test_project_files_are_never_taken_in(intake, library, tmp_path):
    write(library.store.cache_folder / "terms.txt")
    write(tmp_path / "other.askwell-cache" / "terms.txt")
    write(tmp_path / "a.txt")
    assert intake.add([tmp_path]) == AddReport(added=1)
    assert len(intake.add([library.store.path, library.store.cache_folder]).skipped) == 2


def test_a_locked_file_opens_with_its_folders_password(intake, library, folder):
    locked = pdf(folder / "locked.pdf", "Secret.", encrypt="sesame")
    assert intake.add([folder]).locked == (str(locked),)
    assert intake.files()[0].state == "locked"
    assert intake.add([folder], passwords={str(folder): "sesame"}) == AddReport(added=1)
    assert intake.rescan() == AddReport(unchanged=1)
    with library.store.reading() as db:
        assert "sesame" not in "".join(db.conn.iterdump())


def test_text_that_is_not_english_is_noted(intake, folder):
    report = intake.add([write(folder / "turm.txt", "Der Turm ist das Wahrzeichen der Stadt und wurde 1889 gebaut.")])
    assert report.added == 1 and "tuned for English" in report.notes[0].cause == intake.files()[0].note


def test_a_cancelled_add_is_finished_by_a_rescan_and_holds_no_lock_between_steps(intake, library, folder, monkeypatch):
    monkeypatch.setattr(writer, "TRANSACTION_SECONDS", 0)
    records(folder / "r.jsonl", **{f"r{number}": "words" for number in range(20)})

    def write_elsewhere_then_cancel(activity, done, total):
        other = sqlite3.connect(library.store.path, timeout=0)
        other.execute("BEGIN IMMEDIATE")
        other.close()
        if len(library) == 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        intake.add([folder], write_elsewhere_then_cancel)
    assert [(file.state, file.documents) for file in intake.files()] == [("waiting", 5)]
    assert intake.rescan() == AddReport(added=15, unchanged=5)


def test_a_reader_that_hangs_or_crashes_costs_only_its_file(intake, library, folder, tmp_path, monkeypatch):
    write(
        tmp_path / "unruly.py",
        "import os, re\nfrom askwell.documents.readers import FileFormat\n"
        "class Unruly(FileFormat):\n"
        "    def read(self, source):\n"
        "        return os._exit(9) if source.data == b'crash' else re.match('(a+)+b', 'a' * 99)\n",
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(readers.BY_SUFFIX, ".odd", __import__("unruly").Unruly("Odd", ".odd", "", isolated=True))
    monkeypatch.setattr(limits, "reading_seconds", lambda size: 1 if size == len("hang") else 60)
    write(folder / "a.odd", "crash")
    write(folder / "b.odd", "hang")
    pdf(folder / "c.pdf", "Fine.")
    problems = named(intake.add([folder]).problems)
    assert "crashed" in problems["a.odd"] and "stalled" in problems["b.odd"]
    assert contents(library) == {"c.pdf": "Fine."}


def test_a_script_needs_no_main_guard(folder, tmp_path):
    document = docx.Document()
    document.add_paragraph("Hello.")
    document.save(folder / "a.docx")
    script = write(
        tmp_path / "script.py",
        "import askwell\nproject = askwell.Project('s.askwell')\nprint(project.add(['papers'], wait=False).added)\n",
    )
    assert subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True).stdout == "1\n"
