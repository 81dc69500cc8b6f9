"""A document as the index sees it: numbered words, elements over them, and passages."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from askwell.documents.model import Document, Extent
from askwell.language.text.dates import find_date
from askwell.language.text.numbers import find_number
from askwell.language.text.sentences import split_sentences
from askwell.language.text.words import word_bounds
from askwell.search.index.settings import Settings
from askwell.spans import Span

STRUCTURE = frozenset({"title", "heading", "section", "paragraph", "sentence", "page", "inlink"})
"""Fields that any document may have. They hold prose, never a value."""
SHORTEST_PASSAGE, LONGEST_PASSAGE = 25, 220
_LONGEST_VALUE = 80
_LONGEST_LABEL = 40
_LINE_END_HYPHEN = re.compile(r"[-\u00ad\u2010](?<=[^\W\d_].)[ \t]*\r?\n[ \t]*(?=[^\W\d_])")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\n]*\r|[\f\u2029]")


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


@dataclass(frozen=True)
class Layout:
    """Words are numbered through the text, and then through the title, metadata and inlinks set after it."""

    document: Document
    settings: Settings
    inlinks: Sequence[str] = ()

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

    def value(self, field: str, start: int, end: int) -> float:
        """What comparisons see in an element: its number, its first day as yyyymmdd, or NaN."""
        if field in STRUCTURE or end - start > _LONGEST_VALUE:
            return math.nan
        if field not in self.settings.dates:
            return find_number(self.text[start:end])
        # A tag that was declared as in Indri holds dates as Indri writes them.
        is_declared = self.settings.fields is not None and field_name(field) in self.tagged
        period = find_date(self.text[start:end], day_first=False if is_declared else None)
        return period.first if period else math.nan

    def passages(self) -> Iterator[tuple[Span, list[tuple[int, int]]]]:
        """Each passage, with the ranges of words that count in it: its own, the title's and the headings' above it."""
        title = [self._label(extent) for extent in self._beside[1] if extent.field == "title"]
        title += [self._label(self._title_in_text)] if self._title_in_text else []
        headings = self.document.headings()
        ahead, above = headings[::-1], list[tuple[Extent, int]]()
        for passage in self._passage_spans({heading.start for heading, _ in headings}):
            while ahead and ahead[-1][0].end <= passage.start:
                above.append(ahead.pop())
            above = [(heading, until) for heading, until in above if until > passage.start]
            labels = dict.fromkeys([*title, *(self._label(heading) for heading, _ in above)])
            yield passage, [self.words_in(passage.start, passage.end), *labels]

    def _additions(self) -> Iterator[tuple[str, str]]:
        if self.document.title and not self._title_in_text:
            yield "title", self.document.title
        for key, values in self.document.fields.items():
            if field_name(key) not in self.tagged:
                for value in values if isinstance(values, list) else [values]:
                    yield key, str(value)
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
            yield from (Extent("paragraph", group[0].start, group[-1].end) for group in self._paragraphs)
        if "sentence" not in self.tagged:
            yield from (Extent("sentence", one.start, one.end) for group in self._paragraphs for one in group)
        additions = self._beside[1]
        if all(extent.field != "date" for extent in additions):
            dated = (extent for extent in additions if re.search("(?i)date|year|published|created", extent.field))
            yield from [e._replace(field="date") for e in dated if find_date(self.text[e.start : e.end])][:1]

    @cached_property
    def _paragraphs(self) -> list[list[Span]]:
        """The sentences, grouped. A line too long to have been wrapped is a paragraph too."""
        text = self.document.text
        groups: list[list[Span]] = []
        end = 0
        for sentence in split_sentences(text):
            gap = text[end : sentence.start]
            ends_long_line = "\n" in gap and end > 200 and "\n" not in text[end - 200 : end]
            if not groups or ends_long_line or _BLANK_LINE.search(gap):
                groups.append([])
            groups[-1].append(sentence)
            end = sentence.end
        return groups

    def _passage_spans(self, heading_starts: set[int]) -> list[Span]:
        spans: list[Span] = []
        size = SHORTEST_PASSAGE
        only_headings = False
        for piece in (piece for sentences in self._paragraphs for piece in self._even_pieces(sentences)):
            is_heading = piece.start in heading_starts
            if size >= SHORTEST_PASSAGE or (is_heading and not only_headings):
                spans.append(piece)
                size, only_headings = 0, True
            spans[-1] = Span(spans[-1].start, piece.end)
            begin, end = self.words_in(piece.start, piece.end)
            size, only_headings = size + end - begin, only_headings and is_heading
        return spans

    def _even_pieces(self, sentences: list[Span]) -> Iterator[Span]:
        begin, end = self.words_in(sentences[0].start, sentences[-1].end)
        count = math.ceil((end - begin) / LONGEST_PASSAGE)
        starts = (self.bounds[0][begin + (end - begin) * n // count] for n in range(1, count))
        cuts = {bisect_left(sentences, Span(start, start)) for start in starts}
        for first, last in pairwise(sorted({0, len(sentences), *cuts})):
            yield Span(sentences[first].start, sentences[last - 1].end)

    def _label(self, extent: Extent) -> tuple[int, int]:
        begin, end = self.words_in(extent.start, extent.end)
        return begin, min(end, begin + _LONGEST_LABEL)
