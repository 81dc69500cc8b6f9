"""The one index of a project."""

from collections.abc import Iterable
from typing import Any

from askwell.documents.annotations import Annotations
from askwell.documents.library import Library
from askwell.progress import Progress, silent
from askwell.search.index.annotation_layer import AnnotationBuilder
from askwell.search.index.catalog import Catalog
from askwell.search.index.layer import Layer, Part
from askwell.search.index.meanings import Meanings
from askwell.search.index.settings import Settings, checked_settings
from askwell.search.index.snapshot import Snapshot
from askwell.search.index.word_layer import WordBuilder


class Index:
    """Words are one layer, written as documents come. Vectors, and then tags and entities, follow in the background."""

    def __init__(self, library: Library, annotations: Annotations) -> None:
        self.library, self.annotations, self.store = library, annotations, library.store
        self._words = Layer(self.store, "words", lambda catalog, _: WordBuilder(catalog))
        self._annotated = Layer(self.store, "annotations", lambda catalog, _: AnnotationBuilder(catalog, annotations))
        self.meanings = Meanings(self.store, self.catalog)
        self._catalog: tuple[Any, Catalog] | None = None
        self._snapshot: tuple[Catalog, Snapshot] | None = None

    def configure(
        self, stemmer: str | None = None, stopwords: str | Iterable[str] | None = None, fields: Any = None
    ) -> None:
        """Change the settings given. Documents already added are indexed again if they need to be."""
        if chosen := checked_settings(stemmer, stopwords, fields):
            with self.store.transaction(durable=True):
                self.store.set_setting("index", self.store.setting("index", {}) | chosen)
                self.store.set_setting("index_revision", self.store.setting("index_revision", 0) + 1)

    def sync(self, progress: Progress = silent, *, wipe: bool = False) -> None:
        """Index all that is new or newly annotated, then merge. Searches need not wait for the merging.

        To `wipe` is to leave no word of a document that is gone.
        """
        catalog = self.catalog()
        self._words.parts(catalog, catalog.stamps, progress)
        self._words.compact(self.catalog, progress, wipe)
        self.annotation_parts(catalog, progress)
        self._annotated.compact(self.catalog, progress, wipe)
        if wipe:  # Otherwise the vectors of a changed document wait for `encode`, which uses those that still hold.
            self.meanings.compact(progress, wipe)
        self._snapshot = None

    def snapshot(self, progress: Progress = silent) -> Snapshot:
        """The words of the documents as they are now. Later changes do not touch it."""
        catalog, last = self.catalog(), self._snapshot
        if last is None or last[0] is not catalog:
            parts = self._words.parts(catalog, catalog.stamps, progress)
            last = self._snapshot = catalog, Snapshot(catalog.settings, parts)
        return last[1]

    def annotation_parts(self, catalog: Catalog, progress: Progress = silent) -> list[Part]:
        """The segments that hold what is annotated so far."""
        return self._annotated.parts(catalog, catalog.stamps.keys() - self.annotations.pending(), progress)

    def catalog(self) -> Catalog:
        revision = self.store.rows("SELECT value FROM settings WHERE key IN ('documents_revision', 'index_revision')")
        last = self._catalog
        if last is None or last[0] != revision:
            settings = Settings.from_json(self.store.setting("index", {}))
            last = self._catalog = revision, Catalog.read(self.library, settings)
        return last[1]
