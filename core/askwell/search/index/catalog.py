"""The documents that the index should hold now."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache

from askwell.documents.ingest.file_registry import FileRegistry
from askwell.documents.known_as import folders_of
from askwell.documents.library import Library
from askwell.search.index.layout import Layout
from askwell.search.index.settings import Settings

FORMAT = 4
"""Raise it when words, sentences, values or a segment's arrays change: every index is then rebuilt."""


@dataclass(frozen=True)
class Catalog:
    """Each mapping is by document id."""

    library: Library
    settings: Settings
    names: dict[int, str]
    paths: dict[int, str]
    sizes: dict[int, int]
    stamps: dict[int, int]
    """A digest of all that a document's entry depends on. An entry with another stamp counts as deleted."""
    links: dict[int, list[str]]
    inlinks: dict[int, list[str]]
    """The words of the links that lead to it."""
    folders: dict[int, tuple[str, ...]]

    @classmethod
    def read(cls, library: Library, settings: Settings) -> "Catalog":
        rows = library.store.rows("SELECT id, name, path, length, digest, links FROM documents ORDER BY id")
        ids = {name: id for id, name, *_ in rows}
        common = _digest(f"{FORMAT} {settings.indexing}")
        catalog = cls(library, settings, {}, {}, {}, {}, {}, {}, {})
        watched = set(FileRegistry(library.store).folders())
        folders_in = cache(lambda folder: _with_digest(folders_of(folder, watched)))
        for id, name, path, length, digest, links in rows:
            catalog.names[id], catalog.paths[id] = name, path
            catalog.sizes[id] = length + 200  # Even an empty text takes some work.
            catalog.stamps[id] = int(digest[:15], 16) ^ common
            if name.startswith(path):
                catalog.folders[id], stamp = folders_in(path.rpartition(os.sep)[0] or os.sep)
                catalog.stamps[id] ^= stamp
            for target, words in json.loads(links) if links != "[]" else ():
                if target != name:
                    catalog.links.setdefault(id, []).append(target)
                    if target in ids and words:
                        catalog.inlinks.setdefault(ids[target], []).append(words)
        for id, texts in catalog.inlinks.items():
            texts.sort()
            catalog.stamps[id] ^= _digest(json.dumps(texts))
        return catalog

    def layout(self, id: int) -> Layout:
        return Layout(self.library.load(id), self.settings, self.inlinks.get(id, ()), self.folders.get(id, ()))


def _with_digest(folders: tuple[str, ...]) -> tuple[tuple[str, ...], int]:
    return folders, _digest(json.dumps(folders))


def _digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest()[:15], 16)
