"""A segment: named arrays in one file that never changes, mapped into memory."""

import json
import mmap
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from askwell.search.index.arrays import ranges

_ALIGNMENT = 8


def write_segment(path: Path, arrays: Mapping[str, np.ndarray]) -> int:
    """Write the arrays, then their table of contents and its length. Return the file's checksum."""
    contents, checksum = {}, 0
    with path.open("wb") as file:
        for name, array in arrays.items():
            array = _narrowed(array)
            contents[name] = array.dtype.str, len(array), file.tell()
            data = array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
            checksum = zlib.crc32(data, checksum)
            file.write(data)
        table = json.dumps(contents).encode()
        table += len(table).to_bytes(8, "little")
        file.write(table)
    return zlib.crc32(table, checksum)


def text_array(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def _narrowed(array: np.ndarray) -> np.ndarray:
    """Counts and positions take the fewest bytes that hold them."""
    if array.dtype.kind != "i":
        return array
    narrow = np.min_scalar_type(array.max(initial=0))
    return array.astype(narrow) if narrow.itemsize < 8 else array


class Segment:
    """`building.py` and `annotation.py` say what the arrays hold. Documents are numbered from 0 within a segment."""

    def __init__(self, path: Path, checksum: int) -> None:
        """Raises OSError or ValueError if the file is missing or damaged."""
        with path.open("rb") as file:
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if zlib.crc32(self._data) != checksum:
            raise ValueError(f"{path} is damaged")
        self.name = path.name
        contents = json.loads(self._data[-8 - int.from_bytes(self._data[-8:], "little") : -8])
        self.arrays = {name: np.frombuffer(self._data, *place) for name, place in contents.items()}

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[name]

    def wide(self, name: str) -> np.ndarray:
        """An array in a type that is safe for arithmetic."""
        return self.arrays[name].astype(np.int64)

    @cached_property
    def fields(self) -> list[str]:
        return [name.removesuffix("/begins") for name in self.arrays if name.endswith("/begins")]

    @cached_property
    def stems(self) -> list[str]:
        return self._strings("stems")

    @cached_property
    def words(self) -> list[str]:
        return self._strings("words")

    def rows(self, table: str, stem: str) -> slice:
        """A stem's rows in one of the tables `posting`, `position` and `passage_posting`."""
        number, starts = bisect_left(self.stems, stem), self.arrays[f"{table}_starts"]
        if self.stems[number : number + 1] != [stem]:
            return slice(0, 0)
        return slice(starts.item(number), starts.item(number + 1))

    def form(self, word: str) -> int | None:
        """Which of its stem's forms a word is."""
        number = bisect_left(self.words, word)
        return int(self["word_forms"][number]) if self.words[number : number + 1] == [word] else None

    def words_starting(self, prefix: str) -> list[str]:
        return self.words[bisect_left(self.words, prefix) : bisect_left(self.words, prefix + "\U0010ffff")]

    @cached_property
    def by_document(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The postings turned round: how many rows each document has, and each row's stem and count."""
        documents, starts = self["posting_documents"], self.wide("posting_starts")
        order = np.argsort(documents, kind="stable")
        stems = ranges(starts[:-1], np.diff(starts))[0].astype(np.int32)
        return np.bincount(documents, minlength=len(self["ids"])), stems[order], self["posting_counts"][order]

    def _strings(self, name: str) -> list[str]:
        return self[name].tobytes().decode().split("\n") if len(self[name]) else []
