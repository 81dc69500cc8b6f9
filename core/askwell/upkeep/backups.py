"""Rolling backups of the labels. Each is a project of its own that holds nothing else."""

import logging
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from askwell.errors import AskwellError
from askwell.files import replacing
from askwell.labels.journal import TABLES, Journal
from askwell.store.database import Store, beside

INTERVAL = timedelta(minutes=10)
NAME = "%Y-%m-%dT%H%M%S.%fZ.askwell"
KEPT = {NAME: 5, "%F %H": 6, "%F": 7, "%G %V": 8}
"""The newest five, and the newest of each of the last hours, days and weeks that have one."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime
    labels: int
    verdicts: int
    revision: int
    """The journal's, when it was taken."""


def backups_of(project: Path) -> Iterator[Backup]:
    """Those that can be read, newest first."""
    for path in sorted(beside(project, "backups").glob("*.askwell"), reverse=True):
        with suppress(ValueError, sqlite3.Error):
            at = datetime.strptime(path.name, NAME).replace(tzinfo=UTC)
            with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as connection:
                counts = connection.execute(
                    """SELECT (SELECT count(*) FROM labels WHERE stands AND state = 'labelled'),
                              (SELECT count(*) FROM verdicts),
                              (SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'backup_of_revision')"""
                ).fetchone()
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


class Backups:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store
        self.folder = beside(self._store.path, "backups")

    def all(self) -> list[Backup]:
        """Newest first."""
        return list(backups_of(self._store.path))

    def take_if_due(self, interval: timedelta = INTERVAL) -> None:
        """Take one if the labels changed since the last, and that is old enough. A failure is only logged."""
        try:
            if revision := self._journal.revision:
                last = next(backups_of(self._store.path), None)
                if not last or (last.revision != revision and abs(datetime.now(UTC) - last.at) >= interval):
                    self.take()
        except (AskwellError, OSError) as error:
            log.warning("The labels were not backed up. %s", error)

    def take(self) -> Path:
        path = self.folder / datetime.now(UTC).strftime(NAME)
        with self._store.exclusive("backing-up"):
            self.folder.mkdir(exist_ok=True)
            for unfinished in self.folder.glob(".askwell-*"):
                shutil.rmtree(unfinished, ignore_errors=True)
            with replacing(path) as scratch, closing(Store(scratch)) as backup:
                backup.set_setting("backup_of_revision", self._journal.revision)
                backup.rows("ATTACH ? AS project", [str(self._store.path)])
                backup.rows("BEGIN")  # Not immediate, which would keep others from writing to the project.
                for table in TABLES:
                    backup.rows(f"INSERT INTO main.{table} SELECT * FROM project.{table}")
                backup.rows("COMMIT")
                backup.rows("PRAGMA main.wal_checkpoint(TRUNCATE)")  # Closing would not say if the disk is too full.
            self._thin()
        return path

    def restore(self, path: Path) -> None:
        """Make the labels those of a backup, this project's or another's, as one step that can be undone."""
        with opened(path) as backup:
            if not backup.rows("SELECT 1 FROM questions UNION SELECT 1 FROM answer_types"):
                raise AskwellError(f"{path} holds no labels.")
            self.take_if_due(timedelta())
            with self._journal.step(f"Restore the labels from {path.name}") as connection:
                for table in reversed(TABLES):
                    connection.execute(f"DELETE FROM {table}")
                for table in TABLES:
                    if rows := backup.rows(f"SELECT * FROM {table}"):
                        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _thin(self) -> None:
        backups = self.all()
        kept: set[Backup] = set()
        for period, count in KEPT.items():
            newest = {backup.at.strftime(period): backup for backup in reversed(backups)}
            kept.update(list(newest.values())[-count:])
        for backup in set(backups) - kept:
            with suppress(OSError):  # Someone is looking at it, on Windows.
                backup.path.unlink()
