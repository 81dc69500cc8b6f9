"""Files as bytes, and bytes as text."""

import gzip
import re
import stat
import zlib
from pathlib import Path

from askwell.documents import limits
from askwell.errors import AskwellError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
WESTERN = "Windows-1252"
CODE_PAGES = (
    *(f"cp{n}" for n in range(1250, 1258)),
    "iso8859-2",
    "koi8-r",
    "cp932",
    "euc-jp",
    "gb18030",
    "big5",
    "cp949",
)
# No Western text has five accented letters in a row, the pairs that UTF-8 leaves in it, or ³, ¹ or ¿ inside a word.
GARBLED = re.compile(rb"[\xc0-\xff]{5}|\xc3[\x80-\xbf]|\xe2\x80|[a-z][\xb3\xb9\xbf][a-z\xe0-\xff]")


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

    uncoloured = data.replace(b"\x1b[", b" [")  # A terminal's codes would pass for binary.
    encoding = chardet.detect(uncoloured, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("it is not a text file")
    try:
        return data.decode(_code_page(data) if encoding == WESTERN else encoding)
    except ValueError as error:
        raise Unreadable("the encoding of its text is mixed, or cannot be told; save it as UTF-8") from error


def _code_page(data: bytes) -> str:
    """A few bytes fit many code pages, so another must be far likelier than the Western one to be believed."""
    import chardet

    guesses = chardet.detect_all(data, ignore_threshold=True, include_encodings=CODE_PAGES)
    western = max((guess["confidence"] for guess in guesses if guess["encoding"] == WESTERN), default=0)
    best, confidence = guesses[0]["encoding"] or WESTERN, guesses[0]["confidence"]
    has_rival = confidence > western + 0.02
    if has_rival and confidence > 3 * western:
        return best
    if GARBLED.search(data) or (has_rival and data.decode(best) != data.decode(WESTERN)):
        raise ValueError("ambiguous")
    return WESTERN


def check_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE} MB")


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
