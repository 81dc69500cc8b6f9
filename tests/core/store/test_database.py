import os
import sqlite3
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from askwell import AskwellError
from askwell.errors import Cancelled, ProjectDamaged
from askwell.store import database
from askwell.store.database import Store

NOBODY = 65534


def test_an_inner_step_rolls_back_alone(project):
    store = project.store
    with store.transaction():
        store.set_setting("kept", 1)
        with pytest.raises(ZeroDivisionError), store.transaction():
            store.set_setting("lost", 1)
            store.set_setting("lost", 1 / 0)
    assert (store.setting("kept"), store.setting("lost")) == (1, None)


def test_writers_wait_for_each_other(project):
    def count(_):
        with project.store.transaction():
            project.store.set_setting("count", project.store.setting("count", 0) + 1)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count, range(100)))
    assert project.store.setting("count") == 100


def not_a_database(path):
    path.write_text("Dear diary, " * 200)


def foreign_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def newer_project(path):
    with closing(Store(path)) as store, store.transaction() as db:
        db["_sqlite_migrations"].insert({"migration_set": "labels", "name": "from_the_future"})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (not_a_database, "not an Askwell project"),
        (foreign_database, "another program's"),
        (newer_project, "newer Askwell"),
    ],
)
def test_what_cannot_be_opened_is_named_and_left_untouched(tmp_path, make, message):
    path = tmp_path / "other.askwell"
    make(path)
    before = path.read_bytes()
    with pytest.raises(AskwellError, match=message):
        Store(path)
    assert path.read_bytes() == before


def test_damage_deep_in_a_large_file_is_found_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "ALWAYS_CHECKED_BYTES", 0)
    path = tmp_path / "large.askwell"
    with closing(Store(path)) as store:
        ((page,),) = store.rows("SELECT rootpage FROM sqlite_master WHERE name = 'verdicts'")
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    os.utime(path, (1, 1))
    before = path.read_bytes()
    with pytest.raises(ProjectDamaged, match="is damaged"):
        Store(path)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="It changes user")
@pytest.mark.parametrize("locked", ["shared.askwell", "."])
def test_a_read_only_project_is_named_and_left_untouched(locked):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Store(path := folder / "shared.askwell").close()
        before, users = path.read_bytes(), os.getresuid()
        for place in (folder, path):
            place.chmod(0o555 if place == folder / locked else 0o777)
        try:
            if not os.geteuid():  # Nothing is read-only to root.
                os.setresuid(NOBODY, NOBODY, 0)
            with pytest.raises(AskwellError, match="is read-only"):
                Store(path)
        finally:
            os.setresuid(*users)
        assert (list(folder.iterdir()), path.read_bytes()) == ([path], before)


def test_a_full_disk_is_named_and_loses_only_the_step_that_did_not_fit(project):
    store = project.store
    store.set_setting("kept", 1)
    store.rows("PRAGMA max_page_count = 1")
    with pytest.raises(AskwellError, match="is full"), store.transaction():
        store.set_setting("kept", 2)
        store.set_setting("large", "x" * 100_000)
    store.rows("PRAGMA max_page_count = 100000")
    store.set_setting("later", 3)
    assert [store.setting(key) for key in ("kept", "large", "later")] == [1, None, 3]


def test_several_may_create_one_project_at_once(tmp_path):
    def create(number):
        with closing(Store(tmp_path / f"{number // 4}.askwell")) as store:
            store.set_setting(str(number), True)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(create, range(20)))
    with closing(Store(tmp_path / "4.askwell")) as store:
        assert store.rows("SELECT count(*) FROM settings WHERE value = 'true'") == [(4,)]


def test_a_job_has_one_holder_and_the_other_can_stop_waiting(project):
    def stop():
        raise Cancelled

    with project.store.exclusive("job"), pytest.raises(Cancelled), project.store.exclusive("job", stop):
        pass
    with project.store.exclusive("job", stop):
        pass
