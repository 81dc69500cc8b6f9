"""Files as bytes, and bytes as text."""

import gzip
import re
import stat
import zlib
from pathlib import Path

from askwell.documents import limits
from askwell.errors import AskwellError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# No Western text has five accented letters in a row, or the pairs that UTF-8 leaves in Windows-1252.
GARBLED = re.compile(rb"[\xc0-\xff]{5}|\xc3[\x80-\xbf]|\xe2\x80")


class Unreadable(AskwellError):
    """Its message is the cause alone; whoever knows the file's name adds that."""


def suffix_of(path: Path) -> str:
    """The ending that tells a file's format: `.csv` for `Sales.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    """The text of a file, gzipped or not, with its line ends as they are."""
    try:
        return decode(read_bytes(path))
    except Unreadable as error:
        raise AskwellError(f"Cannot read {path}: {error}.") from error


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISREG(status.st_mode) and status.st_size > limits.FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB")
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as packed:
            # Seeking unpacks and discards, so a file that would fill the memory never gets to.
            check_unpacked_size(packed.seek(limits.UNPACKED_BYTES + 1))
            packed.seek(0)
            return packed.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable("it is not a whole gzip file") from error
    except OSError as error:
        raise Unreadable(cause_of(error)) from error


def decode(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("it is not a text file")
    refusal = Unreadable("its text is not UTF-8, UTF-16 or Windows-1252 throughout; save it as UTF-8")
    if encoding == "Windows-1252" and GARBLED.search(data):
        raise refusal
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise refusal from error


def check_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE} MB")


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
