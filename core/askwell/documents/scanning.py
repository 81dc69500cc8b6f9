"""Finding the files in folders, and telling a deleted file from one on a drive that is away."""

import os
import re
import stat
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from askwell.documents.decoding import cause_of
from askwell.documents.readers import Format, format_of

SETTLING_NANOSECONDS = 2_000_000_000
_TOOL_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
_BESIDE = re.compile(r"(-(wal|shm|journal|cache|backups)|[.-]lock)?([\\/]|$)")
_PROJECT_PART = re.compile(r"[^\\/]\.askwell" + _BESIDE.pattern)


@dataclass(frozen=True)
class Found:
    """A file to read, or else one with the reason why it is skipped or cannot be reached."""

    path: str
    format: Format | None = None
    size: int = 0
    stamp: str = ""
    """Changes whenever the file does. Empty while the file is so new that it could change within its clock's tick."""
    device: str = ""
    skipped: str = ""
    problem: str = ""

    @property
    def is_absent(self) -> bool:
        return bool(self.problem) and not os.path.lexists(self.path)


def inspect(path: str, *, named: bool) -> Found:
    """Look at one file, which the user `named` or which lies in a folder."""
    name = Path(path).name
    if not path.isascii() and (printable := path.encode(errors="replace").decode()) != path:
        return Found(printable, problem="its name is not valid Unicode; rename it")
    if name.startswith(("~$", ".~lock.")):
        return Found(path, skipped="it is an office program's lock file")
    if not named and name.startswith("."):
        return Found(path, skipped="it is hidden")
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of many thousand files is slow)
    except OSError as error:
        return Found(path, problem=cause_of(error))
    if stat.S_ISDIR(status.st_mode):
        return Found(path, skipped="it is a linked folder, or a tool's; add it by name to have it read")
    if not stat.S_ISREG(status.st_mode):
        return Found(path, skipped="it is not an ordinary file")
    format = format_of(Path(name), named=named)
    if format is None:
        return Found(path, skipped="it is not a kind of file that Askwell reads")
    settled = abs(time.time_ns() - status.st_mtime_ns) > SETTLING_NANOSECONDS
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if settled else ""
    return Found(path, format, status.st_size, stamp, str(status.st_dev))


def walk(folder: str, project: str, left_out: Collection[str]) -> Iterator[Found]:
    """Everything under a folder, in order of name, but for project files and the folders `left_out`."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Found(current, problem=cause_of(error))
            continue
        inner = []
        for entry in entries:
            if entry.path in left_out or is_project_file(entry.path, project):
                continue
            if entry.is_dir(follow_symlinks=False) and not (entry.name.startswith(".") or entry.name in _TOOL_FOLDERS):
                inner.append(entry.path)
            else:
                yield inspect(entry.path, named=False)
        pending.extend(reversed(inner))


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def is_project_file(path: str, project: str) -> bool:
    """Whether a path is this project or another, or the journal, cache or backups beside one."""
    return bool(_PROJECT_PART.search(path)) or bool(path.startswith(project) and _BESIDE.match(path, len(project)))


def is_deleted(path: str, device: str, folder: str) -> bool:
    """Whether a file that was under a watched folder is known to be gone, rather than out of reach."""
    nearest = Path(path)
    try:
        while not _exists(nearest):
            if str(nearest) == folder:
                return False
            nearest = nearest.parent
        # An unplugged drive leaves an empty folder where it was mounted.
        is_mount_point = str(nearest) == folder or str(nearest.stat().st_dev) != device != ""
        return str(nearest) != path and (not is_mount_point or any(nearest.iterdir()))
    except OSError:
        return False


def _exists(path: Path) -> bool:
    """Raises if there is no telling, as in a folder that may not be read."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
