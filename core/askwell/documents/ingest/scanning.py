"""Finding the files in folders, and telling a deleted file from one on a drive that is away."""

import os
import stat
import time
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from askwell.documents.decoding import cause_of
from askwell.documents.ingest import secrets
from askwell.documents.readers import FileFormat, format_of
from askwell.store.side_files import is_project_file

SETTLING_NANOSECONDS = 2_000_000_000
_TOOL_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon\r", "lost+found", "$recycle.bin", "system volume information")
_LEADS_OUT = "it is a link that leads out of the folder; add it by name to have it read"
_NOT_UNICODE = "its name is not valid Unicode; rename it"


@dataclass(frozen=True)
class ScannedFile:
    """A file to read, or else one with the reason why it is skipped or cannot be reached."""

    path: str
    format: FileFormat | None = None
    size: int = 0
    stamp: str = ""
    """Changes whenever the file does. Empty while the file is so new that it could change within its clock's tick."""
    device: str = ""
    skipped: str = ""
    problem: str = ""
    named: bool = False
    inode: str = ""

    @property
    def is_absent(self) -> bool:
        return self.problem not in ("", _NOT_UNICODE) and not os.path.lexists(self.path)

    @property
    def is_private(self) -> bool:
        """Whether it is skipped because the user can hardly have meant it to be in the project."""
        return self.skipped in (secrets.REASON, _LEADS_OUT)


def inspect(path: str, *, named: bool = True) -> ScannedFile:
    """Look at one file, which the user `named` or which lies in a folder."""
    name = Path(path).name
    if not is_unicode(path):
        return ScannedFile(storable(path), problem=_NOT_UNICODE)
    if name.startswith(("~$", ".~lock.")):
        return ScannedFile(path, skipped="it is an office program's lock file")
    if not named and name.startswith("."):
        return ScannedFile(path, skipped="it is hidden")
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of many thousand files is slow)
    except OSError as error:
        return ScannedFile(path, problem=cause_of(error))
    if stat.S_ISDIR(status.st_mode):
        return ScannedFile(path, skipped="it is a linked folder, or a tool's; add it by name to have it read")
    if not stat.S_ISREG(status.st_mode):
        return ScannedFile(path, skipped="it is not an ordinary file")
    format = format_of(Path(name), named=named)
    if format is None:
        return ScannedFile(path, skipped="it is not a kind of file that Askwell reads")
    if not named and secrets.is_secret_name(name):
        return ScannedFile(path, skipped=secrets.REASON)
    settled = abs(time.time_ns() - status.st_mtime_ns) > SETTLING_NANOSECONDS
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if settled else ""
    return ScannedFile(path, format, status.st_size, stamp, str(status.st_dev), named=named, inode=str(status.st_ino))


def walk(folder: str, project: str, left_out: Collection[str]) -> Iterator[ScannedFile]:
    """Everything under a folder, in order of name, but for project files and the folders `left_out`."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield ScannedFile(current, problem=cause_of(error)) if is_unicode(current) else inspect(current)
            continue
        inner = []
        for entry in entries:
            if entry.path in left_out or is_project_file(entry.path, project):
                continue
            if entry.is_dir(follow_symlinks=False) and not (entry.name.startswith(".") or entry.name in _TOOL_FOLDERS):
                inner.append(entry.path)
                continue
            file = inspect(entry.path, named=False)
            leads_out = file.format and entry.is_symlink() and not is_within(os.path.realpath(entry.path), folder)
            yield ScannedFile(file.path, skipped=_LEADS_OUT) if leads_out else file
        pending.extend(reversed(inner))


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def moved_path(path: str, old: str, new: str) -> str:
    return new + path.removeprefix(old)


def is_unicode(path: str) -> bool:
    return path.isascii() or storable(path) == path


def storable(path: str) -> str:
    """With a question mark for each byte that is not UTF-8."""
    return path.encode(errors="replace").decode()


def absolute(path: str | os.PathLike[str]) -> str:
    """One spelling for each file, however it was reached, and in whatever case on a disk that ignores case."""
    real = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~$draft.docx")
    return as_listed(real) if _ignores_case(real) else real


def as_listed(path: str, names: Callable[[str], Collection[str]] | None = None) -> str:
    """A path with each part in the case that its folder lists it in."""
    folder, name = os.path.split(path)
    if not name:
        return path
    listed = (names or names_in)(folder := as_listed(folder, names))
    if name not in listed:
        name = next((other for other in listed if caseless(other) == caseless(name)), name)
    return str(Path(folder, name))


def names_in(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return frozenset()


def is_missing(folder: str) -> bool:
    """Whether a folder is not there, or holds only what systems leave in one, as where a drive was mounted."""
    return all(name.startswith(".") or name.lower() in _SYSTEM_FILES for name in names_in(folder))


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
        return str(nearest) != path and (not is_mount_point or not is_missing(str(nearest)))
    except OSError:
        return False


def _exists(path: Path) -> bool:
    """Raises if there is no telling, as in a folder that may not be read."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _ignores_case(path: str) -> bool:
    names = Path(path).parts
    return any(
        os.path.lexists(Path(*names[:place], name.swapcase(), *names[place + 1 :]))
        for place, name in enumerate(names)
        if name != name.swapcase()
    ) and os.path.lexists(path)


def caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
