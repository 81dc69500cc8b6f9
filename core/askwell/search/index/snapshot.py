"""One view over many segments, as if the live documents had been indexed together."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from askwell.documents.model import Document
from askwell.language.text.words import normal
from askwell.search.index.arrays import SHIFT, joined
from askwell.search.index.extents import Extents
from askwell.search.index.layer import Part
from askwell.search.index.layout import WHOLE, Layout
from askwell.search.index.segment import Segment
from askwell.search.index.settings import Settings
from askwell.search.ranking.bm25 import Passage, Passages


class Snapshot:
    """Live documents are numbered from 0. A *number* is such a place in the snapshot; an *id* is the library's."""

    def __init__(self, settings: Settings, parts: Sequence[Part]) -> None:
        self.settings = settings
        self.parts = [part for part in parts if part.live.any()]
        self._firsts = np.cumsum([0, *(part.live.sum() for part in self.parts)])
        self.numbers = [
            np.where(part.live, part.live.cumsum() - 1 + first, -1)
            for part, first in zip(self.parts, self._firsts, strict=False)
        ]
        """For each part, the number of each of its documents, or -1."""
        self._is_all_live = all(part.live.all() for part in self.parts)
        self.ids = joined([part.segment["ids"][part.live] for part in self.parts])
        self.lengths = joined([part.segment["lengths"][part.live] for part in self.parts])
        self.word_count = int(self.lengths.sum())
        self.stem = lru_cache(1 << 14)(self._stem)
        self.postings = lru_cache(1 << 13)(self._postings)
        self.positions = lru_cache(1 << 10)(self._positions)
        self.layout = lru_cache(64)(self._layout)
        self.elements = lru_cache(64)(self._elements)

    def __len__(self) -> int:
        return len(self.ids)

    def passages(
        self, weights: Mapping[str, float], limit: int, documents: Collection[int] | None = None
    ) -> list[Passage]:
        """The best passages by BM25 for weighted words, in all the documents or in those with the ids given."""
        return self.passage_index.best([(self.stem(word), weights[word]) for word in weights], limit, documents)

    def idf(self, word: str) -> float:
        """How rare a word is among passages."""
        return self.passage_index.idf(self.stem(word))

    @cached_property
    def passage_index(self) -> Passages:
        return Passages(self.parts)

    @cached_property
    def names(self) -> np.ndarray:
        return np.array([part.catalog.names[id] for part in self.parts for id in part.ids], object)

    @cached_property
    def paths(self) -> list[str]:
        return [part.catalog.paths[id] for part in self.parts for id in part.ids]

    @cached_property
    def name_order(self) -> np.ndarray:
        """Each document's rank by name: it breaks ties, so that results do not depend on how the index was built."""
        return self.names.argsort().argsort()

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def whole_documents(self) -> Extents:
        begins = np.arange(len(self)) << SHIFT
        return Extents(begins, begins + self.lengths)

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset(field for part in self.parts for field in part.segment.fields) - {WHOLE}

    def flags(self, numbers: np.ndarray) -> np.ndarray:
        """For each document, whether it is among those given."""
        flags = np.zeros(len(self), bool)
        flags[numbers] = True
        return flags

    def part_of(self, number: int) -> Part:
        return self.parts[self._firsts.searchsorted(number, "right") - 1]

    def document(self, number: int) -> Document:
        return self.part_of(number).catalog.library.get(int(self.ids[number]))

    def words_starting(self, prefix: str) -> list[str]:
        """Some of them may stand only in deleted documents."""
        return sorted({word for part in self.parts for word in part.segment.words_starting(prefix)})

    def _layout(self, number: int) -> Layout:
        return self.part_of(number).catalog.layout(int(self.ids[number]))

    def _stem(self, word: str) -> str:
        return self.settings.stem(normal(word))

    def _segments(self) -> Iterator[tuple[Segment, np.ndarray]]:
        return zip((part.segment for part in self.parts), self.numbers, strict=True)

    def _postings(self, stem: str) -> tuple[np.ndarray, np.ndarray]:
        """The documents that hold a stem, and its count in each."""
        found = [(segment, numbers, segment.rows("posting", stem)) for segment, numbers in self._segments()]
        documents = joined([numbers.take(segment["posting_documents"][rows]) for segment, numbers, rows in found])
        counts = joined([segment["posting_counts"][rows] for segment, _, rows in found], np.float64)
        live = slice(None) if self._is_all_live else documents >= 0
        return documents[live], counts[live]

    def _positions(self, stem: str, word: str | None = None) -> Extents:
        """Each place where a stem stands, or only one `word` of it."""
        all_begins, all_forms = [], []
        for segment, numbers in self._segments():
            postings, rows = segment.rows("posting", stem), segment.rows("position", stem)
            documents = numbers.take(segment["posting_documents"][postings]) << SHIFT
            begins = documents.repeat(segment["posting_counts"][postings]) + segment["position_words"][rows]
            forms = segment["position_forms"][rows]
            wanted = slice(None) if word is None else forms >> 1 == segment.form(word)
            all_begins.append(begins[wanted])
            all_forms.append(forms[wanted])
        begins = joined(all_begins)
        found = Extents(begins, begins + ((joined(all_forms) & 1) + 1))
        return found if self._is_all_live else found[begins >= 0]

    def _elements(self, field: str) -> Extents:
        return Extents.merged([read_elements(segment, numbers, field) for segment, numbers in self._segments()])


def read_elements(segment: Segment, numbers: np.ndarray, field: str) -> Extents:
    """A field's elements in one segment, whose documents have the `numbers` given."""
    if f"{field}/begins" not in segment.arrays:
        return Extents.chained([])
    begins = (numbers.take(segment[f"{field}/documents"]) << SHIFT) + segment[f"{field}/begins"]
    depths, values = segment[f"{field}/depths"].astype(np.int32), segment.arrays.get(f"{field}/values")
    return Extents(begins, begins + segment[f"{field}/lengths"], None, depths, values)[begins >= 0]
