"""Documents become the arrays of a segment's word layer.

    stems, words                  sorted; `word_forms` numbers the words that share a stem
    stem_digests, stem_words      for each stem, a number that is the same in any segment, and its commonest word
    posting_*                     for each stem, its documents and its count in each
    position_*                    for each stem, its places in those documents, and the form at each
    passage_posting_*             for each stem, its passages and its count in each
    passage_*, lengths            the passages and the documents themselves
    FIELD/*                       a field's elements

A table's `starts` gives each stem's first row. A position's form is doubled, plus 1 if it covers two words: the halves
of `trans-` `port` keep their own positions, and `transport` lies over both.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from itertools import count

import numpy as np

from askwell.language.text.words import normal
from askwell.search.index.arrays import LOW, SHIFT, ranges, runs
from askwell.search.index.catalog import Catalog
from askwell.search.index.layout import Element
from askwell.search.index.segment import text_array

Arrays = dict[str, np.ndarray]


class ElementTable:
    def __init__(self) -> None:
        self._rows: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, document: int, elements: Iterable[Element]) -> None:
        for field, begin, end, depth, value in elements:
            self._rows[field].extend((document, begin, end - begin, depth, value))

    def arrays(self) -> Arrays:
        arrays = {}
        for field, rows in self._rows.items():
            *columns, values = np.array(rows).reshape(-1, 5).T
            for name, column in zip(("documents", "begins", "lengths", "depths"), columns, strict=True):
                arrays[f"{field}/{name}"] = column.astype(np.int64)
            if not np.isnan(values).all():
                arrays[f"{field}/values"] = values
        return arrays


class WordBuilder:
    """While building, a *place* numbers a word through all the documents added."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._spellings: defaultdict[str, int] = defaultdict(count().__next__)
        self._spelling_at = array("i")
        self._firsts = array("q", [0])
        self._elements = ElementTable()
        self._broken = array("q")  # place, spelling
        self._passages = array("q")  # document, start, end
        self._counted = array("q")  # passage, first place, number of places

    def add(self, id: int) -> None:
        layout = self._catalog.layout(id)
        document, first = len(self._firsts) - 1, self._firsts[-1]
        text, spellings = layout.text, self._spellings
        self._spelling_at.extend([spellings[text[start:end]] for start, end in zip(*layout.bounds, strict=True)])
        self._firsts.append(len(self._spelling_at))
        self._elements.add(document, layout.elements())
        self._elements.add(document, layout.whole_terms())
        for position, word in layout.broken_words():
            self._broken.extend((first + position, spellings[word]))
        for passage, counted in layout.passages():
            for begin, end in counted:
                self._counted.extend((len(self._passages) // 3, first + begin, end - begin))
            self._passages.extend((document, passage.start, passage.end))

    def arrays(self) -> Arrays:
        vocabulary, stem_of, form_of = self._vocabulary()
        stem_count = len(vocabulary["stem_words"])
        broken_places, broken_spellings = _columns(self._broken, 2)
        words = np.array(self._spelling_at)
        # Sorting stem, place and the flag for a broken word as one number is much faster than an argsort.
        entries = np.concatenate(
            [
                stem_of[words] << SHIFT | np.arange(len(words)) << 1,
                stem_of[broken_spellings] << SHIFT | broken_places << 1 | 1,
            ]
        )
        entries.sort()
        stems, places, is_broken = entries >> SHIFT, (entries & LOW) >> 1, (entries & 1).astype(bool)
        forms = form_of[words[places]] * 2
        forms[is_broken] = form_of[broken_spellings[broken_places.searchsorted(places[is_broken])]] * 2 + 1
        firsts = np.array(self._firsts)
        documents = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))[places]
        return {
            **vocabulary,
            "lengths": np.diff(firsts),
            "position_starts": stems.searchsorted(np.arange(stem_count + 1)),
            "position_words": places - firsts[documents],
            "position_forms": forms,
            **_postings("posting", "documents", stems << SHIFT | documents, stem_count),
            **self._passage_arrays(stem_of, words, stem_count),
            **self._elements.arrays(),
        }

    def _vocabulary(self) -> tuple[Arrays, np.ndarray, np.ndarray]:
        """The vocabulary's arrays, and the stem and form of each spelling."""
        words, word_of = _numbered([normal(spelling) for spelling in self._spellings])
        stems, stem_of = _numbered([self._catalog.settings.stem(word) for word in words])
        uses = np.bincount(word_of[np.array(self._spelling_at)], minlength=len(words))
        by_stem = np.lexsort((-uses, stem_of))
        firsts, sizes = runs(stem_of[by_stem])
        forms = np.empty(len(words), np.int32)
        forms[by_stem] = ranges(np.zeros_like(firsts), sizes)[1]
        arrays = {
            "stems": text_array(stems),
            "stem_digests": stem_digests(stems),
            "stem_words": by_stem[firsts],
            "words": text_array(words),
            "word_forms": forms,
        }
        return arrays, stem_of[word_of], forms[word_of]

    def _passage_arrays(self, stem_of: np.ndarray, words: np.ndarray, stem_count: int) -> Arrays:
        passages, firsts, sizes = _columns(self._counted, 3)
        owners, places = ranges(firsts, sizes)
        broken_places, broken_spellings = _columns(self._broken, 2)
        low = broken_places.searchsorted(firsts)
        broken_owners, broken = ranges(low, broken_places.searchsorted(firsts + sizes) - low)
        entries = stem_of[np.concatenate([words[places], broken_spellings[broken]])] << SHIFT
        entries |= passages[np.concatenate([owners, broken_owners])]
        entries.sort()
        names = ("passage_documents", "passage_starts", "passage_ends")
        return {
            **dict(zip(names, _columns(self._passages, 3), strict=True)),
            "passage_lengths": np.bincount(passages, sizes).astype(np.int64),
            **_postings("passage_posting", "passages", entries, stem_count),
        }


def stem_digests(stems: Iterable[str]) -> np.ndarray:
    return np.frombuffer(b"".join([blake2b(stem.encode(), digest_size=8).digest() for stem in stems]), np.uint64)


def _numbered(strings: list[str]) -> tuple[list[str], np.ndarray]:
    """The distinct strings in order, and the place there of each one given."""
    places = {string: place for place, string in enumerate(sorted(dict.fromkeys(strings)))}
    return list(places), np.array([places[string] for string in strings], np.int64)


def _columns(rows: "array[int]", width: int) -> np.ndarray:
    return np.array(rows, np.int64).reshape(-1, width).T


def _postings(table: str, holders: str, entries: np.ndarray, stem_count: int) -> Arrays:
    """Count sorted entries, each a stem above 32 bits and what holds it below."""
    firsts, counts = runs(entries)
    distinct = entries[firsts]
    return {
        f"{table}_starts": (distinct >> SHIFT).searchsorted(np.arange(stem_count + 1)),
        f"{table}_{holders}": distinct & LOW,
        f"{table}_counts": counts,
    }
