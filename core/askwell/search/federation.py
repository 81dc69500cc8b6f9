"""One or several projects as one collection, with pooled statistics."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from askwell.documents.library import DocumentGone, Library
from askwell.errors import AskwellError
from askwell.language.models.downloads import is_fetched
from askwell.progress import Progress
from askwell.search.collection import Collection
from askwell.search.index.index import Index
from askwell.search.index.snapshot import Snapshot

ANNOTATED_FIRST = 120_000
"""The characters of a query's best word matches that it may wait to have annotated."""


class Federation:
    def __init__(self, indexes: Sequence[Index]) -> None:
        self.indexes = indexes
        self._words: tuple[list[Snapshot], Collection] | None = None
        self._annotated: tuple[Collection, list[int], Collection] | None = None

    def words(self, progress: Progress) -> Collection:
        """The collection without its annotations, which most queries do not need."""
        snapshots, last = [index.snapshot(progress) for index in self.indexes], self._words
        if last is None or last[0] != snapshots:
            last = self._words = snapshots, Collection(snapshots[0] if len(snapshots) == 1 else _pooled(snapshots))
        return last[1]

    def annotated(self, words: Collection, progress: Progress) -> Collection:
        """The same with all that is annotated so far."""
        counts, last = (
            [index.store.rows("SELECT count(*) FROM annotated")[0][0] for index in self.indexes],
            self._annotated,
        )
        if last is None or last[0] is not words or last[1] != counts:
            catalogs = {id(part.catalog): part.catalog for part in words.snapshot.parts}.values()
            parts = [part for one in catalogs for part in self._index_of(one.library).annotation_parts(one, progress)]
            last = self._annotated = words, counts, Collection(words.snapshot, parts)
        return last[2]

    def annotate_first(self, collection: Collection, documents: np.ndarray, progress: Progress) -> None:
        """Annotate the leading `documents` now, as far as that is quick and needs no download."""
        budget = ANNOTATED_FIRST
        for number in documents.tolist() if is_fetched("spacy") else ():
            catalog, id = collection.snapshot.part_of(number).catalog, int(collection.snapshot.ids[number])
            annotations = self._index_of(catalog.library).annotations
            if annotations.enabled and catalog.sizes[id] <= budget:
                budget -= catalog.sizes[id]
                if not collection.is_annotated[number]:
                    progress("Annotating the best matches", ANNOTATED_FIRST - budget, ANNOTATED_FIRST)
                    with suppress(DocumentGone):
                        annotations.of_document(id)

    def _index_of(self, library: Library) -> Index:
        return next(index for index in self.indexes if index.library is library)


def _pooled(snapshots: Sequence[Snapshot]) -> Snapshot:
    """As if each project's documents were added to the one before: of two with one name, the later stays."""
    settings = snapshots[0].settings
    if any(snapshot.settings.indexing != settings.indexing for snapshot in snapshots):
        raise AskwellError("These projects differ in their stemmer or fields. Give them the same `init` settings.")
    parts, taken, priors = [], set[str](), dict[str, dict[str, float]]()
    for snapshot in reversed(snapshots):
        for part in snapshot.parts:
            is_new = [part.catalog.names.get(id) not in taken for id in part.segment["ids"].tolist()]
            parts.append(replace(part, live=part.live & is_new))
        taken.update(snapshot.names)
        for name, prior in snapshot.settings.priors.items():
            priors[name] = {**prior, **priors.get(name, {})}
    return Snapshot(replace(settings, priors=priors), parts)
