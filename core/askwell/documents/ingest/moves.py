"""Telling a file or folder that was renamed or moved from one that was deleted."""

import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

from askwell.documents.ingest.extraction import digest_of
from askwell.documents.ingest.file_registry import FileEntry
from askwell.documents.ingest.scanning import (
    ScannedFile,
    as_listed,
    caseless,
    is_missing,
    is_within,
    moved_path,
    names_in,
)
from askwell.documents.model import Document

_PHRASE = re.compile(r"[^.\n]{12,}")


def find_moves(
    known: Mapping[str, FileEntry], found: Mapping[str, ScannedFile], folders: Collection[str], tick: Callable[[], None]
) -> dict[str, str]:
    """The new path of each file and folder that has one, by its old path. `folders` are those that were walked."""
    new = {path: file for path, file in found.items() if (path not in known or known[path].gone) and not file.is_absent}
    unseen = [entry for path, entry in known.items() if entry.gone or path not in found] if new else []
    respelled = partial(as_listed, names=cache(names_in))
    moves, absent, new_in_any_case = {}, [], set(map(caseless, new))
    for entry in unseen:
        if caseless(entry.path) in new_in_any_case and (path := respelled(entry.path)) != entry.path and path in new:
            moves[entry.path] = new.pop(path).path
        elif entry.path in new or not os.path.lexists(entry.path):
            absent.append(entry)
    displaced = _displaced(known, found, new, tick)
    moves |= _by_content(absent, [file for path, file in new.items() if path not in displaced.values()], tick)
    left = sorted(entry.path for entry in unseen if not entry.gone and entry.state != "skipped")
    settled = sorted(path for path, entry in known.items() if path in found and not entry.gone)
    whole: dict[str, str] = {}
    for old, votes in sorted(_folders_in_common(moves, respelled).items()):
        ((place, _),) = votes.most_common(1)
        files = _under(left, old)
        if (
            2 * sum(moved_path(path, old, place) in found for path in files) >= len(files) > 0
            and not _under(settled, place)
            and any(is_within(place, folder) for folder in folders)
            and not any(str(parent) in whole for parent in Path(old).parents)
        ):
            whole[old] = place
    return displaced | whole | dict(_not_carried(moves, whole))


def _displaced(
    known: Mapping[str, FileEntry], found: Mapping[str, ScannedFile], new: Collection[str], tick: Callable[[], None]
) -> dict[str, str]:
    """Files that were renamed while another took their name, in an order that frees each name before it is taken.

    The inode tells that from a file which was copied and then edited; the digest, from an inode that was used again.
    """
    by_inode = {
        entry.inode: entry for path, entry in known.items() if path in found and entry.inode != found[path].inode
    }
    moves, free = {}, [path for path in new if found[path].inode]
    while free:
        entry = by_inode.pop(found[path := free.pop()].inode, None)
        if entry and entry.digest and not entry.gone:
            tick()
            if digest_of(path) == entry.digest:
                moves[entry.path] = path
                free.append(entry.path)
    return moves


def _by_content(absent: list[FileEntry], new: Iterable[ScannedFile], tick: Callable[[], None]) -> dict[str, str]:
    absent = [entry for entry in absent if entry.digest]
    sizes = {entry.stamp.partition(" ")[0] for entry in absent}
    digests = {}
    for file in new:
        if file.format and not sizes.isdisjoint(("", str(file.size))):
            tick()
            digests[file.path] = digest_of(file.path)
    moves: dict[str, str] = {}
    for depth in (3, 2, 1, 0):  # Of identical files, those pair up whose paths end alike.
        alike = defaultdict(list)
        for entry in absent:
            if entry.path not in moves:
                alike[entry.digest, Path(entry.path).parts[::-1][:depth]].append(entry.path)
        for path, digest in list(digests.items()):
            if paths := alike.get((digest, Path(path).parts[::-1][:depth])):
                moves[paths.pop()] = path
                del digests[path]
    return {old: path for old, path in moves.items() if old != path}


def _folders_in_common(moves: Mapping[str, str], respelled: Callable[[str], str]) -> dict[str, Counter[str]]:
    """For each folder that is no longer there, where its files went."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    has_left = cache(lambda folder: is_missing(folder) or respelled(folder) != folder)
    for one, other in moves.items():
        old, new = Path(one), Path(other)
        while old.name == new.name and old.parent != new.parent and has_left(str(old.parent)):
            old, new = old.parent, new.parent
            votes[str(old)][str(new)] += 1
    return votes


def _under(ordered: list[str], folder: str) -> list[str]:
    return ordered[bisect_left(ordered, folder + os.sep) : bisect_left(ordered, folder + chr(ord(os.sep) + 1))]


def _not_carried(moves: Mapping[str, str], folders: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The moves of files that are still to make once their folders have moved."""
    for old, new in moves.items():
        folder = next((str(parent) for parent in Path(old).parents if str(parent) in folders), None)
        if (path := moved_path(old, folder, folders[folder]) if folder else old) != new:
            yield path, new


class Resemblance:
    """Finds the deleted file that a new one is an edited copy of: they have half their phrases in common."""

    def __init__(self) -> None:
        self._files: dict[int, list[str]] = defaultdict(list)
        self._sizes: dict[str, int] = {}

    def add(self, path: str, documents: Iterable[Document]) -> None:
        phrases = _phrases(documents)
        self._sizes[path] = len(phrases)
        for phrase in phrases:
            self._files[phrase].append(path)

    def take(self, documents: Iterable[Document]) -> str | None:
        phrases = _phrases(documents) if self._sizes else set()
        shared = Counter(path for phrase in phrases for path in self._files.get(phrase, ()) if path in self._sizes)
        for path, number in shared.most_common(1):
            if 4 * number >= self._sizes[path] + len(phrases) or number == self._sizes[path]:
                del self._sizes[path]
                return path
        return None


def _phrases(documents: Iterable[Document]) -> set[int]:
    return {hash(phrase.strip()) for document in documents for phrase in _PHRASE.findall(document.text)}
