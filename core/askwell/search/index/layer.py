"""Keeps one layer's segments in step with the documents.

A file is written whole under a new name before the manifest lists it, and is deleted only after the manifest drops it.
Whether an entry is live is never stored, but worked out from the catalog. So no kill can leave the two out of step.
"""

import math
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from askwell.documents.library import DocumentGone
from askwell.progress import Progress
from askwell.search.index.catalog import Catalog
from askwell.search.index.segment import Segment, write_segment
from askwell.store.database import Store
from askwell.store.failures import explained
from askwell.workers import batches

SEGMENT_CHARACTERS = 20_000_000
MERGE_FACTOR = 4
_SMALLEST_TIER = 4


class Builder(Protocol):
    def add(self, id: int) -> None: ...
    def arrays(self) -> dict[str, np.ndarray]: ...


@dataclass(frozen=True, eq=False)
class Part:
    """A segment, and which of its documents count."""

    catalog: Catalog
    segment: Segment
    live: np.ndarray

    @property
    def ids(self) -> list[int]:
        return self.segment["ids"][self.live].tolist()


class Layer:
    def __init__(
        self,
        store: Store,
        name: str,
        builder: Callable[[Catalog, Callable[[], None]], Builder],
        activity: str = "Indexing",
        characters: int = SEGMENT_CHARACTERS,
    ) -> None:
        """A `builder` is given a function to call now and then while it works. `characters` fill a segment."""
        self._activity, self._characters = activity, characters
        self._store, self._name, self._builder = store, name, builder
        self._opened: dict[str, Segment] = {}

    @property
    def _folder(self) -> Path:
        return self._store.cache_folder / self._name

    def parts(self, catalog: Catalog, ids: Collection[int], progress: Progress) -> list[Part]:
        """Segments that hold the documents `ids`, writing what is missing."""
        parts = self.written(catalog)
        if _missing(parts, ids):
            with self._locked(progress):
                self._write(catalog, _missing(self.written(catalog), ids), [], progress)
                parts = self.written(catalog)
        return parts

    def compact(self, current_catalog: Callable[[], Catalog], progress: Progress, wipe: bool) -> None:
        """Merge small segments, rewrite those that are much deleted (at all, to `wipe`), and delete unused files."""
        with self._locked(progress):
            while worn := _worth_merging(
                self.written(catalog := current_catalog()), 1 if wipe else 2 / 3, self._characters
            ):
                self._write(catalog, sorted(id for part in worn for id in part.ids), worn, progress)
            self._publish([], {name for name, _ in self.manifest()} - self._opened.keys())
            for path in self._folder.glob("*.segment"):
                if path.name not in self._opened:
                    with suppress(OSError):  # Windows keeps a file that is still mapped, until a later compaction.
                        path.unlink()

    def manifest(self) -> list[tuple[str, int]]:
        return self._store.rows("SELECT name, checksum FROM segments WHERE layer = ? ORDER BY rowid", [self._name])

    def written(self, catalog: Catalog) -> list[Part]:
        """The manifest's segments, but for any that is missing or damaged."""
        opened, parts, unclaimed = {}, [], dict(catalog.stamps)
        for name, checksum in self.manifest():
            with suppress(OSError, ValueError):
                opened[name] = self._opened.get(name) or Segment(self._folder / name, checksum)
        for segment in opened.values():
            entries = zip(segment["ids"].tolist(), segment["stamps"].tolist(), strict=True)
            part = Part(catalog, segment, np.array([unclaimed.get(id) == stamp for id, stamp in entries], bool))
            for id in part.ids:
                del unclaimed[id]
            parts.append(part)
        self._opened = opened
        return parts

    def _write(self, catalog: Catalog, ids: Sequence[int], replaced: Sequence[Part], progress: Progress) -> None:
        done, total = 0, sum(catalog.sizes[id] for id in ids)

        def report() -> None:
            progress(self._activity, done, total)

        for batch in batches(ids, catalog.sizes.__getitem__, self._characters):
            builder, added = self._builder(catalog, report), []
            for id in batch:
                report()
                with suppress(DocumentGone):
                    builder.add(id)
                    added.append(id)
                done += catalog.sizes[id]
            entries = {"ids": added, "stamps": map(catalog.stamps.get, added), "sizes": map(catalog.sizes.get, added)}
            arrays = builder.arrays() | {name: np.fromiter(column, np.int64) for name, column in entries.items()}
            path = self._folder / f"{uuid.uuid4().hex}.segment"
            try:
                path.touch(self._store.mode)
                checksum = write_segment(path, arrays)
            except OSError:
                path.unlink(missing_ok=True)  # On a full disk it would hold the room that labels need.
                raise
            self._publish([(path.name, self._name, checksum)], [])
        self._publish([], [part.segment.name for part in replaced])

    def _publish(self, added: Sequence[tuple[str, str, int]], dropped: Collection[str]) -> None:
        if added or dropped:
            with self._store.transaction() as db:
                db.conn.executemany("INSERT INTO segments VALUES (?, ?, ?)", added)
                db.conn.executemany("DELETE FROM segments WHERE name = ?", zip(dropped))

    @contextmanager
    def _locked(self, progress: Progress) -> Iterator[None]:
        """Be the only writer, among threads and processes alike."""
        with self._store.exclusive(self._name, lambda: progress(self._activity, 0, 0)):
            try:
                self._store.make_folder(self._folder)
                yield
            except OSError as error:
                raise explained(error, self._store.path) or error from error


def _missing(parts: Sequence[Part], ids: Collection[int]) -> list[int]:
    return sorted(set(ids).difference(*(part.ids for part in parts)))


def _worth_merging(parts: Sequence[Part], least_live: float, full: int) -> list[Part]:
    """Segments with too little that counts, or else enough of one size: a document is rewritten only a few times."""
    worn, tiers = [], defaultdict(list)
    for part in parts:
        sizes = part.segment.wide("sizes")
        live = sizes[part.live].sum()
        if not live or live < sizes.sum() * least_live:
            worn.append(part)
        elif live < full / MERGE_FACTOR:
            tiers[min(int(math.log(full / live, MERGE_FACTOR)), _SMALLEST_TIER)].append(part)
    return worn or next((tier for tier in tiers.values() if len(tier) >= MERGE_FACTOR), [])
