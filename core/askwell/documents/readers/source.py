"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from askwell.documents import limits
from askwell.documents.decoding import Unreadable, decode, suffix_of
from askwell.documents.model import Document

TOO_DEEP = f"its elements nest deeper than the limit of {limits.NESTING}"


class Locked(Unreadable):
    """The file opens with a password that was not given."""


@dataclass(frozen=True)
class Loss:
    """A part of a file that could not be read, such as one line or a scanned page."""

    cause: str
    may_hide_records: bool = False


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes
    """Unpacked, if the file is gzipped."""
    password: str = ""
    depth: int = 0
    """How many mail messages it is an attachment of."""
    seconds: float = limits.READING_SECONDS
    still_working: Callable[[], None] = lambda: None
    """Tells the watchdog that a page or a message is done, which allows the reader another `seconds`."""
    losses: list[Loss] = field(default_factory=list)
    """The parts given up so far, which `FileFormat.read` adds to what the reader finds."""

    @contextmanager
    def part(self, name: str, *, may_hide_records: bool = False) -> Iterator[None]:
        """Around the reading of one message, page, sheet or the like: if that fails, it is named and the rest go on."""
        try:
            yield
        except Exception as error:
            self.lose(f"{name}: {failure(error, 'it is damaged')}", may_hide_records=may_hide_records)

    def lose(self, cause: str, *, may_hide_records: bool = False) -> None:
        self.losses.append(Loss(cause, may_hide_records))

    def text(self) -> str:
        return decode(self.data)

    def locked(self) -> Locked:
        return Locked("that password does not open it" if self.password else "it is locked and needs its password")

    @property
    def plain_title(self) -> str:
        """The file's name as a title, for a file that states none."""
        name = self.path.stem if self.path.suffix.lower() == ".gz" else self.path.name
        return name[: len(name) - len(suffix_of(self.path))].replace("_", " ")


ReaderOutput = Iterable[Document | Loss]


def failure(error: Exception, otherwise: str) -> str:
    """Why reading failed. Each format's library has its own ways to fail on a damaged file."""
    if isinstance(error, MemoryError):
        return "reading it takes more memory than there is"
    return str(error) if isinstance(error, Unreadable) else f"{otherwise} ({error!r:.200})"
