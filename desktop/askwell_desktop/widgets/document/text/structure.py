"""A document as lines, with what lies over each. It reads the whole text, so make it off the UI thread."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Generic, TypeVar

from askwell.documents import Block, Document
from askwell.spans import Span

LONGEST_LINE = 4000
"""A longer one is set in pieces, so that no more than a few screens of it are ever laid out."""
_LINE = re.compile("^.*", re.MULTILINE)

Value = TypeVar("Value")


class Layer(Generic[Value]):
    """Values that lie over spans, to look up by place."""

    def __init__(self, entries: Iterable[tuple[Span, Value]]) -> None:
        self._entries = sorted(entries, key=lambda entry: entry[0].start)
        self._reaches = list(accumulate((span.end for span, _ in self._entries), max))

    def over(self, span: Span) -> list[tuple[Span, Value]]:
        """An empty span stands for the character after it."""
        first = bisect_right(self._reaches, span.start)
        last = bisect_left(self._entries, max(span.end, span.start + 1), key=lambda entry: entry[0].start)
        return [entry for entry in self._entries[first:last] if entry[0].end > span.start]


class Structure:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.pages = [Span(start, end) for field, start, end in document.extents if field == "page"]
        self.page_numbers = {page.start: number for number, page in enumerate(self.pages, 1) if page.start < page.end}
        """By the character that opens the page."""
        self.headings = Layer(_heading_levels(document))
        self.leads = Layer(
            (block.lead, block.kind) for block in document.blocks if block.lead and block.kind in ("pair", "question")
        )
        by_kind = defaultdict(list)
        for block in document.blocks:
            by_kind[block.kind].append((block.span, block))
        self._blocks: dict[str, Layer[Block]] = {kind: Layer(entries) for kind, entries in by_kind.items()}
        self._starts = list(self._line_starts())
        for table in document.tables:  # Each finds its rows, merged cells and sections when first asked.
            table.headers(table.cells(len(table) - 1)[-1])

    def __len__(self) -> int:
        return len(self._starts)

    def line(self, number: int) -> Span:
        """Without its line end."""
        start, end = self._starts[number], self._starts[number + 1] if number + 1 < len(self) else len(self.text)
        ending = next((ending for ending in ("\r\n", "\n") if self.text.endswith(ending, start, end)), "")
        return Span(start, end - len(ending))

    def line_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def blocks(self, kind: str, span: Span) -> list[Block]:
        return [block for _, block in self._blocks[kind].over(span)] if kind in self._blocks else []

    def _line_starts(self) -> Iterator[int]:
        for line in _LINE.finditer(self.text):
            start, end = line.span()
            yield start
            while end - start > LONGEST_LINE and not self.document.table_at(start):
                first, last = start + LONGEST_LINE // 2, start + LONGEST_LINE - 1
                gaps = (self.text.rfind(gap, first, last) + len(gap) for gap in (". ", " "))
                start = next((gap for gap in gaps if gap > first), last)
                yield start


def _heading_levels(document: Document) -> Iterator[tuple[Span, int]]:
    """From 1: how many sections a heading lies in."""
    ends: list[int] = []
    for field, start, end in document.extents:
        while ends and ends[-1] <= start:
            ends.pop()
        if field.endswith("section"):
            ends.append(end)
        elif field in ("heading", "head"):
            yield Span(start, end), max(len(ends), 1)
