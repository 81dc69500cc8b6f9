"""Rolling backups of what people said. Each is a project of its own, without documents."""

import errno
import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from askwell.atomic_write import replacing
from askwell.documents.identities import MATTERS, Identities, identity_of
from askwell.errors import AskwellError
from askwell.store.database import Store
from askwell.store.journal import GRAPH_TABLES, LABEL_TABLES, TABLES, Journal
from askwell.store.side_files import beside, read_only
from askwell.wording import counted

INTERVAL = timedelta(minutes=10)
NAME = "%Y-%m-%dT%H%M%S.%fZ.askwell"
KEPT = {NAME: 5, "%F %H": 6, "%F": 7, "%G %V": 8}
"""The newest five, and the newest of each of the last hours, days and weeks that have one."""
SOURCES = {
    "folders": "TRUE",
    "identities": MATTERS,
    "files": f"named OR state = 'removed' OR path IN (SELECT path FROM identities WHERE {MATTERS})",
}
"""The rows that say where the documents came from, so that a recovery can read them again."""
_ANCHORED = ("verdicts", "table_headers", "findings", "sheet_cells", "table_queries")
"""The tables whose `document` is an identity."""
_COUNTS = """SELECT (SELECT count(*) FROM labels WHERE stands AND state = 'labelled'),
    (SELECT count(*) FROM verdicts),
    (SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'backup_of_revision'),
    (SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'backup_of_facts'),
    coalesce((SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'backup_of_findings'), 0)"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime
    labels: int
    verdicts: int
    revision: int
    """The journal's, when it was taken."""
    facts: int | None
    """Judged facts and corrected names. None in a backup of format 1, which did not keep them."""
    findings: int = 0

    def __str__(self) -> str:
        held = f"{counted(self.labels, 'label')}, {counted(self.verdicts, 'judged answer')}"
        held += f", {counted(self.findings, 'finding')}" if self.findings else ""
        return f"{held}, {counted(self.facts, 'correction')} of the graph" if self.facts else held


def backups_of(project: Path) -> Iterator[Backup]:
    """Those that can be read, newest first."""
    for path in sorted(beside(project, "backups").glob("*.askwell"), reverse=True):
        with suppress(ValueError, sqlite3.Error):
            at = datetime.strptime(path.name, NAME).replace(tzinfo=UTC)
            with read_only(path) as connection:
                counts = connection.execute(_COUNTS).fetchone()
            yield Backup(path, at, *counts)


@contextmanager
def opened(backup: Path) -> Iterator[Store]:
    """A copy, so that bringing it up to today's format leaves the backup alone."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, backup.name)
        try:
            shutil.copyfile(backup, copy)
            store = Store(copy)
        except OSError as error:
            raise AskwellError(f"Cannot read the backup {backup}: {error.strerror}.") from error
        except AskwellError as error:
            raise AskwellError(f"{backup} is damaged, or is not a backup that this Askwell can read.") from error
        with closing(store):
            yield store


def copy_rows(source: sqlite3.Connection, target: sqlite3.Connection, table: str, condition: str = "TRUE") -> None:
    rows = source.execute(f"SELECT * FROM {table} WHERE {condition}")
    target.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows)


def note_counts(backup: Store) -> None:
    backup.set_setting("backup_of_facts", _count_facts(backup))
    backup.set_setting("backup_of_findings", _count_findings(backup))


def _count_findings(store: Store) -> int:
    return store.rows("SELECT count(*) FROM findings")[0][0]


def _count_facts(store: Store) -> int:
    return sum(store.rows(f"SELECT count(*) FROM {table}")[0][0] for table in GRAPH_TABLES)


class Backups:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store

    @property
    def folder(self) -> Path:
        return beside(self._store.follow(), "backups")

    def all(self) -> list[Backup]:
        """Newest first."""
        return list(backups_of(self._store.follow()))

    def take_if_due(self, interval: timedelta = INTERVAL) -> None:
        """Take one if anything was said since the last, and that is old enough. A failure is only logged."""
        try:
            if (revision := self._journal.revision) or _holds_anything(self._store):
                last = next(backups_of(self._store.follow()), None)
                is_behind = last and (last.revision != revision or last.facts is None)
                if not last or (is_behind and abs(datetime.now(UTC) - last.at) >= interval):
                    self.take()
        except (AskwellError, OSError) as error:
            log.warning("The labels were not backed up. %s", error)

    def take(self) -> Path:
        with self._store.exclusive("backing-up"):
            path = self._store.make_folder(self.folder) / datetime.now(UTC).strftime(NAME)
            for unfinished in path.parent.glob(".askwell-*"):
                shutil.rmtree(unfinished, ignore_errors=True)
            with replacing(path, self._store.mode) as scratch, closing(Store(scratch)) as backup:
                revision = self._journal.revision  # Before the rows, so that a change meanwhile makes another due.
                with backup.transaction() as target, self._store.reading() as source, source.atomic():
                    for table, condition in (dict.fromkeys(TABLES, "TRUE") | SOURCES).items():
                        copy_rows(source.conn, target.conn, table, condition)
                    backup.set_setting("backup_of_revision", revision)
                    note_counts(backup)
                if not backup.checkpoint():  # Closing would not say so.
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            self._thin()
        return path

    def restore(self, path: Path) -> Backup:
        """Make what was said that of a backup, this project's or another's, as one step that can be undone."""
        with opened(path) as backup, backup.reading() as source:
            if not _holds_anything(backup):
                raise AskwellError(f"{path} holds no labels.")
            is_format_1 = backup.setting("backup_of_revision") is not None and backup.setting("backup_of_facts") is None
            tables = LABEL_TABLES if is_format_1 else TABLES
            self.take_if_due(timedelta())
            with self._journal.step(f"Restore the labels from {path.name}") as connection:
                for table in reversed(tables):
                    connection.execute(f"DELETE FROM {table}")
                for table in tables:
                    copy_rows(source.conn, connection, table)
                # Another project knows a renamed document only by its present name.
                identities = Identities(self._store)
                for identity, name in backup.rows("SELECT identity, name FROM identities WHERE identity != name"):
                    if identities.name_of(identity) is None:
                        for table in _ANCHORED:
                            renaming = f"UPDATE {table} SET document = {identity_of('?1')} WHERE document = ?2"
                            connection.execute(renaming, [name, identity])
                for table in _ANCHORED:
                    connection.execute(f"INSERT OR IGNORE INTO judged_documents SELECT document FROM {table}")
                self._journal.rewritten(tables)
            labels, verdicts, *_ = backup.rows(_COUNTS)[0]
            facts = None if is_format_1 else _count_facts(backup)
            return Backup(path, datetime.now(UTC), labels, verdicts, 0, facts, _count_findings(backup))

    def _thin(self) -> None:
        backups = self.all()
        kept: set[Backup] = set()
        for period, count in KEPT.items():
            newest = {backup.at.strftime(period): backup for backup in reversed(backups)}
            kept.update(list(newest.values())[-count:])
        for backup in set(backups) - kept:
            with suppress(OSError):  # Someone is looking at it, on Windows.
                backup.path.unlink()


def _holds_anything(store: Store) -> bool:
    return any(store.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in TABLES)
