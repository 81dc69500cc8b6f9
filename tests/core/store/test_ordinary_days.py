"""Labels outlive whatever people and other programs do to an open project's files."""

import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PureWindowsPath

import psutil
import pytest

from askwell import AskwellError, Correction, Project, ProjectDamaged
from askwell.store import database, side_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps its locks, and renames nothing open")
PERSON = Correction(answer_type="HUM:ind")
LABELLER = """
import sys
from askwell import Correction, Project
project = Project(sys.argv[1])
for line in sys.stdin:
    exec(line)
    print(flush=True)
"""
LABEL = "for n in range({}, {}): project.labels.correct(f'Who is {{n}}?', Correction(answer_type='HUM:ind'))"
TOUCH = "for path in project.path.parent.glob('*'): path.is_file() and path.open('rb').close()"


@contextmanager
def killed_afterwards(path):
    """Another process with the project open. Call it with lines of Python."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", LABELLER, path], **pipes) as process:

        def do(*lines):
            for line in lines:
                print(line, file=process.stdin, flush=True)
                assert process.stdout.readline() == "\n"

        try:
            yield do
        finally:
            process.send_signal(signal.SIGKILL)


def labels_in(path):
    with Project(path) as project:
        assert project.check() == []
        return len(project.labels)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.askwell"


def test_closing_the_files_elsewhere_in_the_process_costs_nothing(path, askwell_json):
    with killed_afterwards(path) as do:
        do(LABEL.format(0, 2), TOUCH)
        log = side_files.beside(path, "wal").stat()
        assert askwell_json("status")[0]["labels"] == 2
        with closing(sqlite3.connect(path)) as another_program:
            assert another_program.execute("SELECT count(*) FROM labels").fetchone() == (2,)
        assert os.path.samestat(log, side_files.beside(path, "wal").stat())
        do(LABEL.format(2, 10))
    assert labels_in(path) == 10


def test_two_writers_take_turns_while_their_files_are_opened_and_closed(project):
    def touch():
        while not done.is_set():
            for path in project.path.parent.glob("test.askwell*"):
                path.is_file() and path.open("rb").close()

    add_one = "project.store.set_setting('count', project.store.setting('count', 0) + 1)"
    loop = f"for _ in range(300):\n with project.store.transaction(): {add_one}"
    done = threading.Event()
    with killed_afterwards(project.path) as do:
        do("pass")
        threads = [threading.Thread(target=touch), threading.Thread(target=do, args=[f"exec({loop!r})"])]
        for thread in threads:
            thread.start()
        exec(loop)
        done.set()
        for thread in threads:
            thread.join()
    assert (project.store.setting("count"), project.check()) == (600, [])


def test_a_read_under_way_keeps_its_view_when_the_files_are_closed_elsewhere(project):
    with project.store.transaction(durable=True) as db:
        db.conn.executemany("INSERT INTO asked VALUES (?, 'old', ?, NULL)", ((str(n), "x" * 2000) for n in range(3000)))
    rows = project.store.stream("SELECT answer FROM asked")
    first = next(rows)
    exec(TOUCH)
    with killed_afterwards(project.path) as do:
        do("with project.store.transaction(durable=True) as db: db.execute(\"UPDATE asked SET answer = 'new'\")")
    assert {first, *rows} == {("old",)}


def test_a_label_saved_during_a_long_read_reaches_the_file_when_that_ends(project, tmp_path):
    with project.store.reading() as db, db.atomic():
        assert db["labels"].count == 0
        project.labels.correct("Who is first?", PERSON)
    deadline = time.monotonic() + 60
    while side_files.beside(project.path, "wal").stat().st_size and time.monotonic() < deadline:
        time.sleep(0.05)
    assert labels_in(shutil.copy(project.path, tmp_path / "copy.askwell")) == 1


@pytest.mark.parametrize("new", ["renamed.askwell", "elsewhere/moved.askwell"])
def test_an_open_project_is_followed_with_all_that_lies_beside_it(path, tmp_path, write_jsonl, new):
    (tmp_path / "elsewhere").mkdir()
    with Project(path) as project:
        project.add(write_jsonl("a.jsonl", [{"id": "a", "text": "The key is under the pot."}]), wait=False)
        project.labels.correct("Who is first?", PERSON)
        project.backups.take()
        path.rename(new := tmp_path / new)
        project.labels.correct("Who is second?", PERSON)
        project.add(write_jsonl("b.jsonl", [{"id": "b", "text": "The pot is red."}]), wait=False)
        assert (project.path, labels_in(new), project.search("pot").total) == (new, 2, 2)
    assert not list(tmp_path.glob("test.*"))
    assert sorted(one.name for one in new.parent.glob(f"{new.name}-*")) == [f"{new.name}-backups", f"{new.name}-cache"]
    with Project(new) as project:
        assert [backup.labels for backup in project.backups.all()] == [2, 1]


def test_a_renamed_project_can_be_used_before_its_window_has_noticed(path, tmp_path):
    with killed_afterwards(path) as do:
        do(LABEL.format(0, 3))
        path.rename(new := tmp_path / "new.askwell")
        with pytest.raises(AskwellError, match="renamed or replaced"):
            Project(path)
        assert not path.exists()
        with Project(new) as project:
            project.labels.correct("Who is beside?", PERSON)
        new.rename(newer := tmp_path / "newer.askwell")
        do(LABEL.format(3, 6))
    assert labels_in(newer) == 7


def test_renaming_the_folder_of_an_open_project_costs_nothing(tmp_path):
    with Project(tmp_path / "old" / "a.askwell") as project:
        (tmp_path / "old").rename(tmp_path / "new")
        project.labels.correct("Who is first?", PERSON)
    assert (names_in(tmp_path), labels_in(tmp_path / "new" / "a.askwell")) == (["new"], 1)


@pytest.mark.parametrize("how", [shutil.move, shutil.copy])
def test_after_a_kill_the_file_alone_holds_every_label(path, tmp_path, how):
    with killed_afterwards(path) as do:
        do(LABEL.format(0, 30))
    how(path, tmp_path / "new.askwell")
    path.unlink(missing_ok=True)
    assert labels_in(tmp_path / "new.askwell") == 30


def test_a_log_left_on_another_disk_is_named_with_the_way_back(path, tmp_path):
    with killed_afterwards(path) as do:
        do("reading = project.store.stream('SELECT * FROM sqlite_master'); next(reading)", LABEL.format(0, 3))
    shutil.copy(path, new := tmp_path / "new.askwell")
    path.unlink()
    with pytest.raises(AskwellError, match=r"test\.askwell-wal\. Move that file to .*new\.askwell-wal"):
        Project(new)
    side_files.beside(path, "wal").rename(side_files.beside(new, "wal"))
    assert labels_in(new) == 3


@pytest.mark.parametrize("fate", ["deleted", "replaced", "trashed", "log deleted"])
def test_a_project_that_is_gone_confirms_nothing_more_and_is_backed_up(path, tmp_path, fate):
    with Project(path) as project:
        project.labels.correct("Who is first?", PERSON)
        if fate == "replaced":
            Path(shutil.copy(path, tmp_path / "synced")).replace(path)
        elif fate == "trashed":
            (tmp_path / "Trash" / "files").mkdir(parents=True)
            path.rename(tmp_path / "Trash" / "files" / path.name)
        else:
            (path if fate == "deleted" else side_files.beside(path, "wal")).unlink()
        with pytest.raises(AskwellError, match=r"nothing more can be saved.*test\.askwell-backups"):
            project.labels.correct("Who is second?", PERSON)
    (backup,) = side_files.beside(path, "backups").iterdir()
    assert labels_in(backup) == 1


def test_a_closed_project_that_is_renamed_keeps_its_backups_and_a_copy_does_not_take_them(path, tmp_path):
    with Project(path) as project:
        project.labels.correct("Who is first?", PERSON)
    (backup,) = names_in(side_files.beside(path, "backups"))
    labels_in(shutil.copy(path, tmp_path / "copy.askwell"))
    labels_in(path.rename(tmp_path / "new.askwell"))
    assert names_in(tmp_path / "new.askwell-backups") == [backup] and not list(tmp_path.glob("test.*"))


def test_an_emptied_file_beside_its_backups_is_damaged(path):
    with Project(path) as project:
        project.labels.correct("Who is first?", PERSON)
    path.write_bytes(b"")
    with pytest.raises(ProjectDamaged, match="is empty"):
        Project(path)
    assert path.read_bytes() == b""


def test_threads_that_come_and_go_leave_no_connection(project):
    before = psutil.Process().num_fds()
    for _ in range(600):
        (thread := threading.Thread(target=project.status)).start()
        thread.join()
    assert psutil.Process().num_fds() <= before


def test_an_old_sqlite_is_named(path, monkeypatch):
    monkeypatch.setattr(database.sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(AskwellError, match=r"needs SQLite 3\.35"):
        Project(path)
    assert not path.exists()


def test_a_project_and_all_beside_it_are_private(tmp_path, write_jsonl):
    with Project(tmp_path / "new" / "a.askwell") as project:
        project.add(write_jsonl("a.jsonl", [{"id": "a", "text": "Ada Holt lives in Oslo."}]))
        project.knowledge.mine()
        project.labels.correct("Who is first?", PERSON)
        project.backups.take()
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("new/**/*")}
    assert len(modes) > 10 and set(modes.values()) == {0o600, 0o700}


@pytest.mark.parametrize("name", ["50% #1?.askwell", os.fsdecode(b"caf\xe9.askwell")])
def test_any_name_will_do(tmp_path, name):
    if sys.platform == "darwin" and not name.isascii():
        pytest.skip("Its disks refuse the name")
    with Project(tmp_path / name) as project:
        project.labels.correct("Who is first?", PERSON)
        project.backups.take()
        assert len(project.backups.all()) == 1
    assert labels_in(tmp_path / name) == 1


def test_a_unc_path_keeps_its_server_out_of_the_authority():
    assert side_files.uri(PureWindowsPath(r"\\server\share\a b"), "mode=rw") == "file:////server/share/a%20b?mode=rw"
    assert side_files.uri(PureWindowsPath(r"C:\a"), "mode=rw") == "file:///C:/a?mode=rw"


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be renamed")
def test_a_project_is_followed_if_it_is_renamed_just_as_a_connection_is_made(project, monkeypatch):
    old, connect = project.path, sqlite3.connect

    def renaming_first(*arguments, **options):
        if old.exists():
            old.rename(old.with_name("new.askwell"))
        return connect(*arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", renaming_first)
    with ExitStack() as busy:
        while old.exists():
            assert busy.enter_context(project.store.reading()).execute("SELECT count(*) FROM labels").fetchone() == (0,)
    assert project.path.name == "new.askwell"
