"""Writing a file that the user asked for. Every export goes through here."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from askwell.atomic_write import replacing
from askwell.errors import AskwellError
from askwell.store.database import Store
from askwell.store.side_files import is_project_file


@contextmanager
def output(store: Store, target: Path) -> Iterator[Path]:
    """Yield a scratch path to write a file or a folder at. It reaches `target` only if the block finishes.

    A link still leads to the file afterwards, a pipe is written into, and a file keeps its permissions.
    """
    place = Path(os.path.realpath(target))
    # Standard output may be a file that the shell has opened, perhaps to append to.
    is_stream = bool(re.fullmatch(r"/dev/(stdout|stderr)|/(dev|proc/self)/fd/\d+", str(target)))
    try:
        status = target.stat() if os.path.exists(target) else None  # noqa: PTH110 (a name may be too long)
        if reason := _objection(store, place, status):
            raise AskwellError(f"Cannot write {target}: it is {reason}. Choose another name.")
        if status and not stat.S_ISDIR(status.st_mode) and (is_stream or status.st_nlink > 1 or not place.is_file()):
            with tempfile.TemporaryDirectory() as folder:
                yield (scratch := Path(folder, "output"))
                with scratch.open("rb") as written, target.open("ab" if is_stream else "wb") as file:
                    shutil.copyfileobj(written, file)
        else:
            with replacing(place, status and stat.S_IMODE(status.st_mode)) as scratch:
                yield scratch
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AskwellError(f"Cannot write {target}: {error.strerror or error}.") from error


def write_lines(store: Store, target: Path, lines: Iterable[str]) -> None:
    with output(store, target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)


def is_database(path: Path) -> bool:
    with suppress(OSError):  # Whoever goes on to use the file will say what is wrong with it.
        if path.is_file():
            with path.open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
    return False


def _objection(store: Store, place: Path, status: os.stat_result | None) -> str:
    owners = (one.with_name(one.name.rpartition("-")[0] or "-") for one in (place, *place.parents) if one.name)
    if is_database(place) or any(is_project_file(str(place), str(one)) for one in filter(is_database, owners)):
        return "a project or another database, or belongs beside one"
    if is_project_file(str(place), str(store.follow())):
        return "named as a project is, or a file beside one"
    if status is None:
        return ""
    for (source,) in store.rows("SELECT path FROM files WHERE NOT gone"):
        with suppress(OSError):
            if source.startswith(f"{place}{os.sep}") or os.path.samestat(status, os.stat(source)):  # noqa: PTH116
                return "one of the files that were added to the project, or holds one"
    return "" if os.access(place, os.W_OK) or not place.exists() else "read-only"
