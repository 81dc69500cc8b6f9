"""What lies beside a project: SQLite's log, the cache and the backups. They follow the project when it is moved."""

import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from askwell.errors import AskwellError

LOG = ("wal", "shm")
FOLDERS = ("cache", "backups")
PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
HOME = "home"
"""The setting that holds the project's path and inode, as they were when it was last open."""

_BESIDE = re.compile(r"(-(wal|shm|journal|cache|backups)|[.-]lock)?([\\/]|$)")
_PROJECT_PART = re.compile(r"[^\\/]\.askwell" + _BESIDE.pattern, re.IGNORECASE)


def beside(project: Path, ending: str) -> Path:
    return project.with_name(f"{project.name}-{ending}")


def is_project_file(path: str, project: str) -> bool:
    """Whether a path is this project or another, or the log, cache or backups beside one."""
    return bool(_PROJECT_PART.search(path)) or bool(path.startswith(project) and _BESIDE.match(path, len(project)))


def uri(path: Path, query: str) -> str:
    """SQLite refuses a host, so a UNC path keeps its server in the path."""
    address = path.as_uri().removeprefix("file://")
    return f"file://{address if address.startswith('/') else f'//{address}'}?{query}"


def read_only(path: Path) -> closing[sqlite3.Connection]:
    """The file alone, without its log, and with nothing written to it or beside it."""
    return closing(sqlite3.connect(uri(path.absolute(), "immutable=1"), uri=True))


def move_folders(old: Path, new: Path) -> None:
    for ending in FOLDERS:
        with suppress(OSError):  # There is none, or the project has one already.
            beside(old, ending).rename(beside(new, ending))


def fetch_left_behind(project: Path) -> None:
    """Bring along what stayed at the project's former place, if it was renamed or moved."""
    try:
        with read_only(project) as connection:
            name, inode = json.loads(
                connection.execute(f"SELECT value FROM settings WHERE key = '{HOME}'").fetchone()[0]
            )
        former = Path(name)
    except (sqlite3.Error, TypeError, ValueError):
        return
    if os.path.lexists(former):
        return
    log, wanted = beside(former, "wal"), beside(project, "wal")
    # A log fits only the very file that it was written for, and a copy may be older.
    if inode == project.stat().st_ino:
        move_folders(former, project)
        for ending in () if wanted.exists() else LOG:
            with suppress(OSError):
                beside(former, ending).rename(beside(project, ending))
    if os.path.isfile(log) and log.stat().st_size and not wanted.exists():  # noqa: PTH113 (it may not be ours to see)
        raise AskwellError(
            f"The project {project} was moved without its latest changes, which are in {log}. "
            f"Move that file to {wanted}, or delete it to do without them."
        )
