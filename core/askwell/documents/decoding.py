"""Files as bytes, and bytes as text."""

import gzip
import logging
import re
import stat
import sys
import zlib
from pathlib import Path
from zipfile import ZipFile

from askwell.documents import limits
from askwell.errors import AskwellError

WESTERN = "windows-1252"
# chardet takes English with a few accents or a £ for one of these more often than a file is in one.
NEVER_GUESSED = frozenset(
    """windows-1250 windows-1257 cp1258 iso-8859-1 iso-8859-2 iso8859-3 iso8859-4 iso-8859-5 iso-8859-6 iso8859-10
    iso-8859-13 iso8859-14 iso8859-15 iso8859-16 macroman maclatin2 maciceland macturkish macgreek maccyrillic cp437
    cp720 cp737 cp775 cp850 cp852 ibm855 cp856 cp857 cp858 cp860 cp861 cp862 cp863 cp864 cp865 ibm866 cp869 cp1006
    cp1125 cp273 cp424 cp500 cp875 cp1026 cp1140 koi8-t koi8-u kz1048 ptcp154 hp-roman8 johab""".split()  # noqa: SIM905
)
SURROGATE = re.compile("[\ud800-\udfff]")
MOST_NULS = 0.05
"""Of a text's characters. Fixed-width exports and the logs of a crash hold a few."""
MISREAD = re.compile("Ã[\xa0-\xbf]|â€|[a-z][³¹¿][a-zà-ÿ]|[À-ÿ]{5}")
"""No Western text has these. They are what UTF-8 with a stray byte, or another code page, looks like when read so."""

logging.getLogger("bs4.dammit").disabled = True  # It would print what `Unreadable` says, without the file's name.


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


def unzipped(archive: ZipFile, name: str) -> bytes:
    try:
        return archive.read(name)
    except KeyError as error:
        raise Unreadable(f"{name} is missing from the archive") from error
    except MemoryError:
        raise
    except Exception as error:  # Each way to compress has an error of its own.
        raise Unreadable(f"{name} is damaged or locked") from error


def read_standard_input() -> str:
    """Read like a file, whatever the console's code page."""
    try:
        return decode(sys.stdin.buffer.read() if sys.stdin else b"")
    except Unreadable as error:
        raise AskwellError(f"Cannot read standard input: {error}.") from error


def decode(data: bytes) -> str:
    return decode_declared(data, None)


def decode_declared(data: bytes, charset: str | None) -> str:
    """The first that fits of a byte order mark, UTF-8, the declared `charset`, chardet's guess and Windows-1252."""
    from bs4 import UnicodeDammit

    declared = meant_by(charset or "utf-8")
    found = UnicodeDammit(data, user_encodings=["utf-8", declared], exclude_encodings=NEVER_GUESSED - {declared})
    text = found.unicode_markup or ""
    is_misread = found.original_encoding == WESTERN != declared and MISREAD.search(text)
    if is_misread or (text and found.contains_replacement_characters) or text.count("\0") > MOST_NULS * len(text):
        raise Unreadable("it is not a text file, or its encoding cannot be told; if it is text, save it as UTF-8")
    return text


def meant_by(charset: str) -> str:
    """Pages and messages that declare Latin-1 use the quotes and dashes that Windows added to it."""
    return WESTERN if charset.lower() in ("iso-8859-1", "latin1") else charset.lower()


def check_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE} MB")


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
