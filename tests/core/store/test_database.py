import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from askwell import AskwellError
from askwell.store.database import Store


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
    [(not_a_database, "not a database"), (foreign_database, "another program's"), (newer_project, "newer Askwell")],
)
def test_what_cannot_be_opened_is_named_and_left_untouched(tmp_path, make, message):
    path = tmp_path / "other.askwell"
    make(path)
    before = path.read_bytes()
    with pytest.raises(AskwellError, match=message):
        Store(path)
    assert path.read_bytes() == before
