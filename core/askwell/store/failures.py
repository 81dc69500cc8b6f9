"""SQLite's failures that are the computer's or the file's doing, in words that a person can act on."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from askwell.errors import AskwellError, ProjectDamaged
from askwell.store.side_files import beside

NEARLY_FULL = 1_000_000
"""With fewer bytes free, a failure that SQLite puts down to input or output is the full disk's."""


def damaged(path: Path, what: str = "is damaged") -> ProjectDamaged:
    return ProjectDamaged(
        f"The project {path} {what}. It was left as it is. To save its labels and documents, recover it into a new "
        f'project, from the window or with `askwell -p NEW.askwell recover "{path}"`.'
    )


def read_only(path: Path) -> AskwellError:
    return AskwellError(
        f"The project {path}, or its folder, is read-only. Allow writing to it, or copy it to a folder of your own."
    )


def foreign(path: Path) -> AskwellError:
    return AskwellError(f"{path} is another program's database, not an Askwell project.")


def gone(path: Path) -> AskwellError:
    return AskwellError(
        f"The project {path}, or a file beside it, was deleted, replaced or moved to another disk while it was open, "
        "so nothing more can be saved. Close it, and open it where it is now. Closing backs up the labels saved so "
        f"far in {beside(path, 'backups')}, and a backup opens like any project."
    )


def open_elsewhere(path: Path) -> AskwellError:
    return AskwellError(
        f"The project {path} was renamed or replaced while another window or command had it open. Close that one first."
    )


def old_sqlite(needed: tuple[int, int]) -> AskwellError:
    return AskwellError(
        f"Askwell needs SQLite {needed[0]}.{needed[1]} or newer, and this Python has {sqlite3.sqlite_version}. "
        "Use a Python from python.org or conda-forge, or the self-contained app."
    )


def explained(error: sqlite3.Error | OSError, path: Path) -> AskwellError | None:
    """None for what can only be a fault of Askwell's, such as a broken constraint."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return damaged(path, "is not an Askwell project, or its start is damaged")
    if code == sqlite3.SQLITE_CORRUPT or str(error).startswith("Could not decode"):
        return damaged(path)
    if code == sqlite3.SQLITE_BUSY or isinstance(error, TimeoutError):
        return AskwellError(f"Another program keeps the project {path} locked. Close it, and try again.")
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return read_only(path)
    if code not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and isinstance(
        error, sqlite3.Error
    ):
        return None
    if code == sqlite3.SQLITE_FULL or getattr(error, "errno", 0) == errno.ENOSPC or _is_full(path.parent):
        return AskwellError(f"The disk that holds {path} is full. What was saved is safe; make room, and try again.")
    return AskwellError(f"Cannot read or write the project {path}: {getattr(error, 'strerror', None) or error}.")


def _is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < NEARLY_FULL
    return False
