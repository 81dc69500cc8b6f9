"""Copying what can still be read of a damaged project into a new one."""

import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from askwell.documents.library import is_intact
from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Origin
from askwell.maintenance.backups import SOURCES, Backup, backups_of, copy_rows, opened
from askwell.maintenance.check import is_whole_archive
from askwell.progress import Progress
from askwell.store.database import Store
from askwell.store.journal import TABLES
from askwell.store.schema import MIGRATION_SETS
from askwell.store.side_files import HOME, beside
from askwell.wording import counted

DERIVED = """_sqlite_migrations sqlite_sequence segments annotations annotated mined mentions premises
    sheet_candidates""".split()  # noqa: SIM905
ACTIVITY = "Recovering"
HISTORY = ("step_changes", "steps")
IDS_TRIED = 1000
"""How far past the last good row to look, in a table that cannot say where it ends."""
_MOST_NAMED = 8
_HEADER_BYTES = 100
_PAGE_SIZES = {(512 << doubling).to_bytes(2) for doubling in range(7)}
_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)

Row = dict[str, Any]


@dataclass(frozen=True)
class Recovery:
    documents: int
    labels: int
    incomplete: tuple[str, ...]
    """The tables that could not be read to the last row."""
    backup: Backup | None
    """The one that stood in for labels that could not be read."""
    verdicts: int
    findings: int

    def __str__(self) -> str:
        said = [f"Recovered {counted(self.documents, 'document')} and {counted(self.labels, 'label')}."]
        others = {"judged answer": self.verdicts, "finding": self.findings}
        if came := " and ".join(counted(number, noun) for noun, number in others.items() if number):
            said.append(f"With them came {came}.")
        if len(self.incomplete) > _MOST_NAMED:
            said.append("Little or none of the file itself could be read.")
        elif self.incomplete:
            said.append(f"Damaged, and perhaps incomplete: {', '.join(self.incomplete).replace('_', ' ')}.")
        if "documents" in self.incomplete:
            said.append("Documents were read again from those of their files that are still there.")
        if self.backup:
            said.append(f"Unreadable labels came from the backup of {self.backup.at.astimezone():%Y-%m-%d %H:%M}.")
        return " ".join(said)


def recover(damaged: Path, store: Store, progress: Progress) -> tuple[tuple[str, ...], Backup | None]:
    """Fill an empty project, as one step. Gives the tables that were damaged, and the backup if one was used."""
    if store.rows("SELECT 1 FROM documents UNION SELECT 1 FROM questions") or not Graph(store).is_empty:
        raise AskwellError(f"{store.path} is not empty. Recover into a new project.")
    with ExitStack() as stack:
        backup, spare = _newest_backup(damaged, stack)
        if not damaged.is_file() and not backup:
            raise AskwellError(f"There is no project at {damaged}, and no backup beside it.")
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".askwell-", dir=store.path.parent)))
        source = _Source(stack.enter_context(closing(_connect_to_copy(damaged, folder, store))), spare, progress)
        # The rows are gathered in the damaged file's own format, and then upgraded like any project's.
        gathered = stack.enter_context(closing(Database(folder / "gathered", execute_plugins=False)))
        gathered.conn.execute("PRAGMA synchronous = OFF")
        _gather(source, gathered, progress)
        if not source.read:
            raise AskwellError(f"Nothing of {damaged} can be read as a project, and it has no backup.")
        for group in MIGRATION_SETS:
            group.apply(gathered)
        with store.transaction(durable=True) as db:
            for table in _kept_tables(db):
                for row in _select(gathered.conn, table, "TRUE ORDER BY rowid"):
                    if not _insert(db.conn, table, row.keys() - {"_rowid"}, row):
                        source.incomplete[table] += 1
            if spare and not source.incomplete.keys().isdisjoint(SOURCES):
                for table in SOURCES:
                    copy_rows(spare, db.conn, table)
            _settle(db.conn, set(source.incomplete))
    return tuple(source.incomplete), backup if source.borrowed else None


def _gather(source: "_Source", gathered: Database, progress: Progress) -> None:
    applied = source.migration_sets()
    with gathered.atomic():
        for group in MIGRATION_SETS:
            if not applied or group.name in applied:
                group.apply(gathered)
        for table in _kept_tables(gathered):
            columns = gathered[table].columns_dict
            for row in source.rows(table):
                progress(ACTIVITY, 0, 0)
                if not _is_wanted(table, row):
                    continue
                if not (_is_sound(table, row) and _insert(gathered.conn, table, columns.keys() & row, row)):
                    source.incomplete[table] += 1


def _kept_tables(db: Database) -> list[str]:
    return [table for table in db.table_names() if table not in DERIVED]


def _newest_backup(project: Path, stack: ExitStack) -> tuple[Backup | None, sqlite3.Connection | None]:
    for backup in backups_of(project):
        with suppress(AskwellError):
            return backup, stack.enter_context(stack.enter_context(opened(backup.path)).reading()).conn
    return None, None


def _connect_to_copy(project: Path, folder: Path, sound: Store) -> sqlite3.Connection:
    """SQLite would write to the file itself, to take in a log that a crash left."""
    copy = folder / "damaged"
    for part, target in ((project, copy), (beside(project, "wal"), beside(copy, "wal"))):
        try:
            if part.is_file():
                shutil.copyfile(part, target)
        except OSError as error:
            raise AskwellError(f"Cannot copy {part} to {folder}: {error.strerror}.") from error
    if copy.is_file() and copy.stat().st_size > _HEADER_BYTES:
        _replace_header(copy, sound.path)
    connection = sqlite3.connect(copy)
    connection.execute("PRAGMA writable_schema = ON")  # Without it, none of a file that was cut short can be read.
    return connection


def _replace_header(copy: Path, sound: Path) -> None:
    """A wrong byte there makes the whole file unreadable, and every project's is alike but for its counts."""
    with sound.open("rb") as source, copy.open("rb+") as file:
        header, own = bytearray(source.read(_HEADER_BYTES)), file.read(_HEADER_BYTES)
        header[28:40] = bytes(12)  # The number of pages, which SQLite then takes from the size, and the free pages.
        if own[16:18] in _PAGE_SIZES:
            header[16:18] = own[16:18]
        file.seek(0)
        file.write(header)


class _Source:
    """The damaged file, with a backup for each row that cannot be read."""

    def __init__(self, connection: sqlite3.Connection, backup: sqlite3.Connection | None, progress: Progress) -> None:
        self._connection, self._backup, self._progress = connection, backup, progress
        self.incomplete: Counter[str] = Counter()
        self.read = self.borrowed = 0

    def migration_sets(self) -> set[str]:
        with suppress(*_UNREADABLE):
            return {name for (name,) in self._connection.execute("SELECT migration_set FROM _sqlite_migrations")}
        return set()

    def rows(self, table: str) -> Iterator[Row]:
        last = 0
        try:
            for row in _select(self._connection, table, "TRUE ORDER BY rowid"):
                last = row.pop("_rowid")
                self.read += 1
                yield row
        except _UNREADABLE:
            self.incomplete[table] += 1
            yield from self._one_by_one(table, last)

    def _one_by_one(self, table: str, last: int) -> Iterator[Row]:
        backup = self._backup if table in TABLES else None
        end = max(_last_id(self._connection, table), _last_id(backup, table) if backup else 0)
        for id in count(last + 1):
            self._progress(ACTIVITY, 0, 0)
            if id > max(end, last + IDS_TRIED):
                return
            try:
                rows = list(_select(self._connection, table, f"rowid = {id}"))
            except _UNREADABLE:
                rows = list(_select(backup, table, f"rowid = {id}")) if backup else []
                self.borrowed += len(rows)
            self.read += len(rows)
            last = id if rows else last
            yield from rows


def _select(connection: sqlite3.Connection, table: str, condition: str) -> Iterator[Row]:
    cursor = connection.execute(f"SELECT rowid AS _rowid, * FROM {table} WHERE {condition}")
    names = [name for name, *_ in cursor.description]
    return (dict(zip(names, values, strict=True)) for values in cursor)


def _last_id(connection: sqlite3.Connection, table: str) -> int:
    for query in (f"SELECT max(rowid) FROM {table}", f"SELECT max(seq) FROM sqlite_sequence WHERE name = '{table}'"):
        with suppress(*_UNREADABLE, TypeError):
            return min(connection.execute(query).fetchone()[0], 10_000_000)  # A damaged page can name any number.
    return 0


def _is_wanted(table: str, row: Row) -> bool:
    """What mining found, it finds again."""
    if table == "settings":
        return row["key"] not in ("knowledge_mined", "knowledge_inferred", "trained_on", HOME)
    return table != "claims" or row["origin"] in (Origin.REJECTED, Origin.ACCEPTED, Origin.IMPORTED)


def _is_sound(table: str, row: Row) -> bool:
    with suppress(TypeError):
        if table == "model_versions":
            return is_whole_archive(BytesIO(row["weights"]))
        return table != "documents" or is_intact(row)
    return False


def _insert(connection: sqlite3.Connection, table: str, columns: set[str], row: Row) -> bool:
    with suppress(sqlite3.IntegrityError):
        values = ", ".join(f":{column}" for column in columns)
        connection.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({values})", row)
        return True
    return False


def _settle(connection: sqlite3.Connection, incomplete: set[str]) -> None:
    """Make what was saved agree with what was not."""
    if not incomplete.isdisjoint((*TABLES, *HISTORY)):
        connection.execute("DELETE FROM steps")
        connection.execute("""UPDATE labels SET stands = id = (
            SELECT id FROM labels other WHERE other.question = labels.question ORDER BY stands DESC, at DESC)""")
    if "identities" in incomplete:
        connection.execute(
            "DELETE FROM documents WHERE name NOT IN (SELECT name FROM identities WHERE state = 'present')"
        )
    if not incomplete.isdisjoint(("documents", "identities")):
        connection.execute("UPDATE files SET state = 'waiting' WHERE state NOT IN ('removed', 'skipped')")
    connection.execute("""DELETE FROM settings
        WHERE key = 'model_version' AND CAST(value AS INTEGER) NOT IN (SELECT id FROM model_versions)""")
    # Whoever has the new project open must see that it changed.
    connection.execute("""INSERT INTO settings VALUES ('documents_revision', '1')
        ON CONFLICT DO UPDATE SET value = value + 1""")
