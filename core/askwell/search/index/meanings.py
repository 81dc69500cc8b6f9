"""Finding chunks by their meaning. Documents are encoded in the background, or on demand if needed sooner."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

import numpy as np

from askwell.documents.library import DocumentGone
from askwell.progress import Progress, silent
from askwell.search.index.catalog import Catalog
from askwell.search.index.layer import Layer
from askwell.search.index.vector_layer import Neighbour, Shelf, VectorBuilder, nearest
from askwell.store.database import Store
from askwell.workers import batches

ACTIVITY = "Encoding"
SEGMENT_CHARACTERS = 2_000_000
"""Some seconds of work, which is all that a stop can lose."""
ON_DEMAND = 600_000
"""A question waits for no more characters than this to be encoded."""


class Meanings:
    def __init__(self, store: Store, catalog: Callable[[], Catalog]) -> None:
        self._catalog = catalog
        self._layer = Layer(store, "vectors", self._builder, ACTIVITY, SEGMENT_CHARACTERS)
        self._stored: tuple[Catalog, object, list[Shelf], set[int]] | None = None
        self._unstored: dict[tuple[int, int], Shelf] = {}

    def pending(self) -> set[int]:
        """The documents that are not yet encoded."""
        return self._shelves(self._catalog())[1]

    def can_search(self, on_demand: int) -> bool:
        """Whether anything is encoded, or all could be by encoding so many characters."""
        shelves, pending = self._shelves(catalog := self._catalog())
        return bool(shelves) or sum(map(catalog.sizes.__getitem__, pending)) <= on_demand

    def encode(self, progress: Progress = silent) -> None:
        """Whatever is done before a stop stays done."""
        catalog = self._catalog()
        waiting = sorted(self._shelves(catalog)[1])
        done, total = 0, sum(map(catalog.sizes.__getitem__, waiting))
        # A batch at a time, so that a removal, which must wipe this layer too, does not wait for them all.
        for batch in batches(waiting, catalog.sizes.__getitem__, SEGMENT_CHARACTERS):
            self._layer.parts(catalog, batch, lambda activity, more, _: progress(activity, done + more, total))  # noqa: B023
            done += sum(map(catalog.sizes.__getitem__, batch))
        self.compact(progress)

    def compact(self, progress: Progress = silent, wipe: bool = False) -> None:
        self._layer.compact(self._catalog, progress, wipe)
        self._unstored = {} if wipe else self._unstored

    def nearest(
        self,
        vector: np.ndarray,
        limit: int,
        ids: Collection[int] | None = None,
        progress: Progress = silent,
        on_demand: int = ON_DEMAND,
    ) -> list[Neighbour]:
        """Among all the documents or those with the ids given. Those not yet encoded are left out, if many."""
        catalog = self._catalog()
        shelves, pending = self._shelves(catalog)
        waiting = sorted(pending if ids is None else pending.intersection(ids))
        if waiting and sum(map(catalog.sizes.__getitem__, waiting)) <= on_demand:
            shelves = [*shelves, *self._on_demand(catalog, waiting, progress)]
        return nearest(shelves, vector, limit, ids)

    def _on_demand(self, catalog: Catalog, ids: list[int], progress: Progress) -> list[Shelf]:
        """These are kept in memory only: the background may be writing the layer, and holds it for long."""
        held = self._unstored if len(self._unstored) < 5000 else {}
        for done, id in enumerate(ids):
            if (id, catalog.stamps[id]) not in held:
                builder = VectorBuilder(catalog, tick=partial(progress, ACTIVITY, done, len(ids)))
                with suppress(DocumentGone):
                    builder.add(id)
                    held[id, catalog.stamps[id]] = Shelf(builder.arrays(), np.array([id]))
        self._unstored = held
        return [held[key] for id in ids if (key := (id, catalog.stamps[id])) in held]

    def _builder(self, catalog: Catalog, tick: Callable[[], None]) -> VectorBuilder:
        return VectorBuilder(catalog, self._layer.written(catalog), tick)

    def _shelves(self, catalog: Catalog) -> tuple[list[Shelf], set[int]]:
        manifest, last = self._layer.manifest(), self._stored
        if last is None or last[0] is not catalog or last[1] != manifest:
            parts = self._layer.written(catalog)
            shelves = [Shelf(one.segment.arrays, np.where(one.live, one.segment.wide("ids"), -1)) for one in parts]
            pending = set(catalog.stamps).difference(*(part.ids for part in parts))
            last = self._stored = catalog, manifest, shelves, pending
        return last[2], last[3]
