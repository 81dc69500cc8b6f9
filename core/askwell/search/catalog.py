"""The documents that the index should hold now."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass

from askwell.documents.library import Library
from askwell.search.layout import Layout
from askwell.search.settings import Settings

FORMAT = 2
"""Raise it when words, sentences or a segment's arrays change: every index is then rebuilt."""


@dataclass(frozen=True)
class Catalog:
    """Each mapping is by document id."""

    library: Library
    settings: Settings
    names: dict[int, str]
    sizes: dict[int, int]
    stamps: dict[int, int]
    """A digest of all that a document's entry depends on. An entry with another stamp counts as deleted."""
    links: dict[int, list[str]]
    inlinks: dict[int, list[str]]
    """The words of the links that lead to it."""

    @classmethod
    def read(cls, library: Library, settings: Settings) -> "Catalog":
        rows = library.store.rows("SELECT id, name, digest, length, links FROM documents ORDER BY id")
        ids = {name: id for id, name, *_ in rows}
        links, inlinks = defaultdict(list), defaultdict(list)
        for id, name, _, _, stored in rows:
            for target, words in json.loads(stored) if stored != "[]" else ():
                if target != name:
                    links[id].append(target)
                    if target in ids and words:
                        inlinks[ids[target]].append(words)
        common = _digest(f"{FORMAT} {settings.indexing}")
        stamps = {id: int(digest[:15], 16) ^ common for id, _, digest, *_ in rows}
        for id, texts in inlinks.items():
            texts.sort()
            stamps[id] ^= _digest(json.dumps(texts))
        sizes = {id: length + 200 for id, _, _, length, _ in rows}  # Even an empty text takes some work.
        return cls(library, settings, {id: name for name, id in ids.items()}, sizes, stamps, dict(links), dict(inlinks))

    def layout(self, id: int) -> Layout:
        return Layout(self.library.load(id), self.settings, self.inlinks.get(id, ()))


def _digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest()[:15], 16)
