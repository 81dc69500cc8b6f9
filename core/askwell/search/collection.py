"""A snapshot with all else that a query may name: annotated fields and priors."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from askwell.search.index.annotation_layer import ANNOTATION_FIELDS, TAG_FIELDS
from askwell.search.index.arrays import SHIFT, joined
from askwell.search.index.extents import NOTHING, Extents
from askwell.search.index.layer import Part
from askwell.search.index.segment import Segment
from askwell.search.index.snapshot import Snapshot, read_elements
from askwell.search.ranking.link_priors import LINK_PRIORS, link_prior
from askwell.search.ranking.term_vectors import Vectors

_DEEPEST = 1 << 20


class Collection:
    def __init__(self, snapshot: Snapshot, annotated: Sequence[Part] = ()) -> None:
        self.snapshot, self._annotated = snapshot, annotated
        self.annotation_fields = ANNOTATION_FIELDS - (snapshot.settings.fields or frozenset())
        """A field that the project's settings list is the files' own, and annotation adds nothing to it."""
        self.elements = lru_cache(32)(self._elements)
        self.filled_elements = lru_cache(32)(self._filled_elements)
        self.prior = lru_cache(32)(self._prior)

    @cached_property
    def is_annotated(self) -> np.ndarray:
        """For each document, whether its tags and entities are here."""
        numbers = joined(self._numbers)
        return self.snapshot.flags(numbers[numbers >= 0])

    @cached_property
    def coverage(self) -> float:
        """The share of the words that are annotated."""
        return 1 - float(self.snapshot.lengths[~self.is_annotated].sum()) / max(self.snapshot.word_count, 1)

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors(self.snapshot)

    @cached_property
    def title_sizes(self) -> np.ndarray:
        """For each document, the words in its title."""
        titles = self.snapshot.elements("title")
        return np.bincount(titles.documents, titles.lengths, len(self.snapshot))

    @property
    def prior_names(self) -> list[str]:
        return sorted({*LINK_PRIORS, *self.snapshot.settings.priors})

    @cached_property
    def _numbers(self) -> list[np.ndarray]:
        """For each annotated part, the snapshot's number of each of its documents, or -1."""
        snapshot, all_numbers = self.snapshot, []
        for part in self._annotated:
            own = [mine for mine in snapshot.parts if mine.catalog is part.catalog]
            numbers = {id: snapshot.number_of[part.catalog.names[id]] for mine in own for id in mine.ids}
            all_numbers.append(np.where(part.live, [numbers.get(id, -1) for id in part.segment["ids"].tolist()], -1))
        return all_numbers

    def _elements(self, field: str) -> Extents:
        lists = [self.snapshot.elements(field)]
        if field in self.annotation_fields:
            read = _tagged_words if field in TAG_FIELDS else read_elements
            lists += [
                read(p.segment, numbers, field) for p, numbers in zip(self._annotated, self._numbers, strict=True)
            ]
        whole = Extents.chained(lists)
        return whole[whole.begins.argsort(kind="stable")]

    def _filled_elements(self, fields: tuple[str, ...]) -> Extents:
        """The elements of any of some fields that hold a word."""
        elements = Extents.merged([NOTHING, *map(self.elements, fields)])
        return elements[elements.lengths > 0]

    def _prior(self, name: str) -> np.ndarray | None:
        """A document that a given prior leaves out has the lowest of its values."""
        if given := self.snapshot.settings.priors.get(name):
            lowest = min(given.values())
            return np.array([given.get(document, lowest) for document in self.snapshot.names], np.float64)
        return link_prior(self.snapshot, name) if name in LINK_PRIORS else None


def _tagged_words(segment: Segment, numbers: np.ndarray, field: str) -> Extents:
    places, firsts = (segment["tags"] == TAG_FIELDS[field]).nonzero()[0], segment.wide("tag_starts")
    counts = np.diff(places.searchsorted(firsts))
    begins = places + ((numbers << SHIFT) - firsts[:-1]).repeat(counts)
    begins = begins[begins >= 0]
    return Extents(begins, begins + 1, None, np.full(len(begins), _DEEPEST, np.int32))
