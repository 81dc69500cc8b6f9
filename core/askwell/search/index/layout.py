"""A document as the index sees it: numbered words, elements over them, and passages."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from askwell.documents.known_as import ALIAS_FIELDS, file_name, in_words, subjects
from askwell.documents.model import Document, Extent
from askwell.documents.structure.passages import Cutter
from askwell.language.text.dates import find_date
from askwell.language.text.numbers import find_number
from askwell.language.text.whole_terms import whole_terms
from askwell.language.text.words import word_bounds
from askwell.search.index.settings import Settings
from askwell.spans import Span

_PROSE = frozenset({"title", "heading", "section", "paragraph", "sentence", "page", "inlink"})
"""They never hold a value."""
STRUCTURE = _PROSE | {"file", "folder", "about", "table", "quoted", "struck"}
"""Fields that any document may have."""
WHOLE = "="
"""The field of whole terms, whose values are their `term_value`s. No query can name it."""
_LONGEST_VALUE = 80
_LONGEST_LABEL, _LONGEST_HEADER = 40, 200
_LINE_END_HYPHEN = re.compile(r"[-\u00ad\u2010](?<=[^\W\d_].)[ \t]*\r?\n[ \t]*(?=[^\W\d_])")


class Element(NamedTuple):
    field: str
    begin: int
    end: int
    depth: int
    """How many elements it lies inside."""
    value: float


def field_name(key: str) -> str:
    """A tag or a metadata key, spelled so that a query can name it."""
    return re.sub(r"\W+", "_", key).strip("_") or "_"


def term_value(term: str) -> float:
    return float(int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=6).digest()))


@dataclass(frozen=True)
class Layout:
    """Words are numbered through the text, and then through the title, metadata, names and inlinks after it."""

    document: Document
    settings: Settings
    inlinks: Sequence[str] = ()
    folders: Sequence[str] = ()

    @cached_property
    def _beside(self) -> tuple[str, list[Extent]]:
        """The text with all that is indexed beside it, and the extents of those additions."""
        parts, extents, end = [self.document.text], [], len(self.document.text)
        for field, value in self._additions():
            parts.append(value)
            extents.append(Extent(field, end + 2, end + 2 + len(value)))
            end = extents[-1].end
        return "\n\n".join(parts), extents

    @property
    def text(self) -> str:
        return self._beside[0]

    @property
    def starts(self) -> np.ndarray:
        return self._word_bounds[0]

    @property
    def ends(self) -> np.ndarray:
        return self._word_bounds[1]

    @cached_property
    def _word_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return word_bounds(self.text)

    @cached_property
    def bounds(self) -> tuple[list[int], list[int]]:
        """`starts` and `ends` as lists, for going through a whole document."""
        return self.starts.tolist(), self.ends.tolist()

    @cached_property
    def tagged(self) -> frozenset[str]:
        """The fields that the document marks in its own text."""
        return frozenset(map(field_name, {extent.field for extent in self.document.extents}))

    def words_in(self, start: int, end: int) -> tuple[int, int]:
        starts, ends = self.bounds
        begin = bisect_right(ends, start)
        return begin, max(begin, bisect_left(starts, end))

    def characters(self, begin: int, end: int) -> Span:
        return Span(int(self.starts[begin]), int(self.ends[end - 1])) if begin < end else Span(0, 0)

    def broken_words(self) -> Iterator[tuple[int, str]]:
        """Each word that may be hyphenated at a line's end: its first half's number, and the halves joined."""
        starts, ends = self.bounds
        for hyphen in _LINE_END_HYPHEN.finditer(self.document.text):
            second = bisect_left(starts, hyphen.end())
            if 0 < second < len(starts):
                yield (
                    second - 1,
                    self.text[starts[second - 1] : hyphen.start()] + self.text[hyphen.end() : ends[second]],
                )

    def elements(self) -> Iterator[Element]:
        """In order, each before those inside it."""
        extents = [*self.document.extents, *self._beside[1]]
        if self.settings.fields is None:
            extents += self._implied_extents()
        names = {field: field_name(field) for field in {extent.field for extent in extents}}
        open_ends: list[int] = []
        for field, start, end in sorted(extents, key=lambda extent: (extent.start, -extent.end)):
            if self.settings.fields is None or not self.settings.fields.isdisjoint((field, names[field])):
                begin, last = self.words_in(start, end)
                while open_ends and (open_ends[-1] < last or open_ends[-1] <= begin):
                    open_ends.pop()
                yield Element(names[field], begin, last, len(open_ends), self.value(field, start, end))
                open_ends.append(last)

    def whole_terms(self) -> Iterator[Element]:
        for begin, end, term in whole_terms(self.text, self._word_bounds):
            yield Element(WHOLE, begin, end, 0, term_value(term))

    def value(self, field: str, start: int, end: int) -> float:
        """What comparisons see in an element: its number, its first day as yyyymmdd, or NaN."""
        if field in _PROSE or end - start > _LONGEST_VALUE:
            return math.nan
        if field not in self.settings.dates:
            return find_number(self.text[start:end])
        # A tag that was declared as in Indri holds dates as Indri writes them.
        is_declared = self.settings.fields is not None and field_name(field) in self.tagged
        period = find_date(self.text[start:end], day_first=False if is_declared else None)
        return period.first if period else math.nan

    def passages(self) -> Iterator[tuple[Span, list[tuple[int, int]]]]:
        """Each passage, with the ranges of words that count in it: its own, the document's names and those above it."""
        names = [one for one in self._beside[1] if one.field in ("title", "file", "folder", *ALIAS_FIELDS)]
        names = names if file_name(self.document) else [one for one in names if one.field == "title"]
        names += filter(None, [self._title_in_text])
        common = [self._label(name.start, name.end) for name in (*names, *self._subjects)]
        for passage in self._cutter.passages():
            most = _LONGEST_HEADER if self.document.table_at(passage.span.start) else _LONGEST_LABEL
            labels = dict.fromkeys([*common, *(self._label(span.start, span.end, most) for span in passage.above)])
            yield passage.span, [self.words_in(passage.span.start, passage.span.end), *labels]

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.document, *self.bounds)

    @cached_property
    def _subjects(self) -> list[Extent]:
        return [Extent("about", span.start, span.end) for span in subjects(self.document)]

    def places(self) -> Iterator[tuple[str, str]]:
        """The `file` and each `folder`, as they are indexed."""
        if self.settings.fields is None and (file := file_name(self.document)):
            for field, name in [("file", file), *(("folder", folder) for folder in self.folders)]:
                yield field, " ".join(dict.fromkeys([name, in_words(name)]))

    def _additions(self) -> Iterator[tuple[str, str]]:
        if self.document.title and not self._title_in_text:
            yield "title", self.document.title
        for key, values in self.document.fields.items():
            if field_name(key) not in self.tagged:
                for value in values if isinstance(values, list) else [values]:
                    yield key, str(value)
        yield from self.places()
        if self.settings.fields is None or "inlink" in self.settings.fields:
            for words in self.inlinks:
                yield "inlink", words

    @cached_property
    def _title_in_text(self) -> Extent | None:
        title = self.document.title.split()
        for extent in self.document.extents if title else ():
            is_short = extent.end - extent.start < 2 * len(self.document.title) + 80
            if is_short and self.document.text[extent.start : extent.end].split() == title:
                return extent
        return None

    def _implied_extents(self) -> Iterator[Extent]:
        if self._title_in_text and "title" not in self.tagged:
            yield self._title_in_text._replace(field="title")
        if "paragraph" not in self.tagged:
            yield from (Extent("paragraph", group[0].start, group[-1].end) for group in self._cutter.paragraphs)
        if "sentence" not in self.tagged:
            yield from (Extent("sentence", one.start, one.end) for group in self._cutter.paragraphs for one in group)
        yield from self._subjects
        spans: list[tuple[str, Span]] = [
            (one.kind, one.span) for one in self.document.marked if one.kind in ("quoted", "struck")
        ]
        spans += [("table", grid.span) for grid in self.document.grids]
        yield from (Extent(field, span.start, span.end) for field, span in spans)
        additions = self._beside[1]
        if all(extent.field != "date" for extent in additions):
            dated = (extent for extent in additions if re.search("(?i)date|year|published|created", extent.field))
            yield from [e._replace(field="date") for e in dated if find_date(self.text[e.start : e.end])][:1]

    def _label(self, start: int, end: int, most: int = _LONGEST_LABEL) -> tuple[int, int]:
        first, last = self.words_in(start, end)
        return first, min(last, first + most)
