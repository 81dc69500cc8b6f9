"""Verifying a project. What is derived is mended; damage to anything else raises `ProjectDamaged`."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from sqlite_utils import Database

from askwell.documents.library import ROW, is_intact
from askwell.progress import Progress
from askwell.search.index.index import Index
from askwell.store import failures
from askwell.store.database import Store
from askwell.store.journal import TABLES
from askwell.store.schema import MIGRATION_SETS
from askwell.wording import counted

ACTIVITY = "Checking"


@dataclass(frozen=True)
class Fault:
    what: str
    mended: bool = True


def check(index: Index, progress: Progress, rebuild: bool) -> list[Fault]:
    store = index.store
    if damage := next(_damage(store, progress), None):
        store.give_up(failures.damaged(store.path, f"is damaged: {damage}"))
    faults = [*_mend_annotations(store, progress), *_mend_segments(store), *_mend_cache(store)]
    if rebuild:
        with store.transaction() as db:
            db.execute("DELETE FROM segments")
    index.sync(progress)
    return faults


def is_whole_archive(archive: Path | BytesIO) -> bool:
    try:
        with zipfile.ZipFile(archive) as opened:
            return opened.testzip() is None
    except Exception:  # A damaged header can claim any method, size or password.
        return False


def _damage(store: Store, progress: Progress) -> Iterator[str]:
    progress(ACTIVITY, 0, 0)
    if store.rows("PRAGMA integrity_check(1)") != [("ok",)]:
        yield "its tables do not hold together"
    expected = Database(memory=True)
    for group in MIGRATION_SETS:
        group.apply(expected)
    for table in sorted(
        set(expected.table_names()) - {name for (name,) in store.rows("SELECT name FROM sqlite_master")}
    ):
        yield f"its table of {table} is gone"
    for table, *_ in store.rows("PRAGMA foreign_key_check"):
        yield f"its {table} refer to what is not there"
    for table in (*TABLES, "settings"):
        store.rows(f"SELECT * FROM {table}")  # Raises if a text cannot be read.
    for id, weights in store.rows("SELECT id, weights FROM model_versions"):
        if not is_whole_archive(BytesIO(weights)):
            yield f"version {id} of the models cannot be read"
    ids = store.rows("SELECT id FROM documents")
    for done, id in enumerate(ids):
        progress(ACTIVITY, done, len(ids))
        for name, *row in store.rows(f"SELECT name, {', '.join(ROW)} FROM documents WHERE id = ?", id):
            if not is_intact(dict(zip(ROW, row, strict=True))):
                yield f"the document {name} is not as it was stored"


def _mend_annotations(store: Store, progress: Progress) -> Iterator[Fault]:
    ids, spoilt = store.rows("SELECT DISTINCT document FROM annotations"), []
    for done, id in enumerate(ids):
        progress(f"{ACTIVITY} the annotations", done, len(ids))
        try:
            for (parse,) in store.rows("SELECT parse FROM annotations WHERE document = ?", id):
                zlib.decompress(parse)
        except (zlib.error, TypeError):
            spoilt.append(id)
    if spoilt:
        with store.transaction() as db:
            for table in ("annotated", "annotations"):
                db.conn.executemany(f"DELETE FROM {table} WHERE document = ?", spoilt)
        yield Fault(f"The annotations of {counted(len(spoilt), 'document')} were damaged, and will be made again.")


def _mend_segments(store: Store) -> Iterator[Fault]:
    spoilt = []
    for name, layer, checksum in store.rows("SELECT name, layer, checksum FROM segments"):
        path = store.cache_folder / layer / name
        if not path.is_file() or zlib.crc32(path.read_bytes()) != checksum:
            spoilt.append([name])
    if spoilt:
        with store.transaction() as db:
            db.conn.executemany("DELETE FROM segments WHERE name = ?", spoilt)
        yield Fault(f"The index had {counted(len(spoilt), 'missing or damaged file')}, and was rebuilt.")


def _mend_cache(store: Store) -> Iterator[Fault]:
    if spoilt := [path for path in store.cache_folder.glob("*/*.npz") if not is_whole_archive(path)]:
        for path in spoilt:
            path.unlink(missing_ok=True)
        yield Fault(f"Mining had {counted(len(spoilt), 'damaged file')}, and will do without.")
