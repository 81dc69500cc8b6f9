"""What every reader makes of a file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from askwell.documents.structure.blocks import Block
from askwell.documents.structure.recognition import LONGEST_LEAD, recognised
from askwell.documents.tables.table import Grid, Table
from askwell.language.text.sentences import split_sentences
from askwell.spans import Span

_CELL = re.compile(r"[^\t\n ][^\t\n]*")
_SHORT_CELL = 80

FieldValue = str | int | float | bool | list[str | int | float]


class Extent(NamedTuple):
    """One element of the text: a `page`, `section`, `heading`, `paragraph`, or a tag of the file's own."""

    field: str
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    name: str
    """A record's `id`, or else the file's path. Adding the same name again replaces the document."""
    text: str
    title: str = ""
    path: str = ""
    """The file that it came from."""
    fields: Mapping[str, FieldValue] = field(default_factory=dict)
    """Metadata, indexed beside the text."""
    extents: tuple[Extent, ...] = ()
    """In document order, an element before those inside it. The n-th `page` is page n, even if empty."""
    links: tuple[tuple[str, str], ...] = ()
    """The name of each document that this one links to, with the link's words."""
    marked: tuple[Block, ...] = ()
    """The blocks that only the file's formatting shows. `blocks` has these and those that the text shows."""
    grids: tuple[Grid, ...] = ()
    message_ids: tuple[str, ...] = ()
    """A mail's own id, and those of the messages that it answers."""

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """In order of their spans, each before those inside it."""
        headings = [Span(heading.start, heading.end) for heading, _ in self.headings()]
        found = recognised(self.text, headings, self.marked, [grid.span for grid in self.grids])
        return tuple(sorted(found, key=lambda block: (block.span.start, -block.span.end, block.kind == "item")))

    def blocks_over(self, span: Span) -> list[Block]:
        """Those that it overlaps, or whose lead-in, label or question it does."""
        first = bisect_right(self._reaches, span.start)
        last = bisect_right(self.blocks, span.end + LONGEST_LEAD, key=lambda block: block.span.start)
        near = self.blocks[first:last]
        return [one for one in near if one.span.overlaps(span) or (one.is_led and one.lead and one.lead.overlaps(span))]

    def items_of(self, listed: Block) -> list[Block]:
        """A list's own, and those of the lists inside it."""
        return [one for one in self.blocks_over(listed.span) if one.kind == "item" and listed.span.contains(one.span)]

    @cached_property
    def _reaches(self) -> list[int]:
        return list(accumulate((block.span.end for block in self.blocks), max))

    def sentences(self, within: Span | None = None) -> list[Span]:
        """No sentence runs from one cell of a table into the next."""
        start, end = (within.start, within.end) if within else (0, len(self.text))
        found = []
        for grid in self.grids[bisect_right(self.grids, start, key=lambda grid: grid.span.end) :]:
            if grid.span.start >= end:
                break
            found += [span.shifted(start) for span in split_sentences(self.text[start : grid.span.start])]
            cells = _CELL.finditer(self.text, max(start, grid.span.start), start := min(end, grid.span.end))
            for cell in cells:
                is_short = len(cell[0]) < _SHORT_CELL
                found += (
                    [Span(*cell.span())] if is_short else [s.shifted(cell.start()) for s in split_sentences(cell[0])]
                )
        rest = split_sentences(self.text[start:end])
        return found + ([span.shifted(start) for span in rest] if start else rest)

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tuple(Table(self.text, grid) for grid in self.grids)

    def table_at(self, position: int) -> Table | None:
        number = bisect_right(self.grids, position, key=lambda grid: grid.span.start) - 1
        return self.tables[number] if number >= 0 and position <= self.grids[number].span.end else None

    @property
    def date(self) -> str | None:
        stated = self.fields.get("date") or self.fields.get("year")
        return str(stated) if stated else None

    def headings(self) -> list[tuple[Extent, int]]:
        """Each heading, and where it stops applying: at the end of the section it opens, or at the next heading."""
        found: list[tuple[Extent, int]] = []
        open_ended = len(self.text) + 1
        for before, extent in pairwise([Extent("", 0, 0), *(e for e in self.extents if e.field != "page")]):
            if extent.field in ("heading", "head"):
                if found and found[-1][1] == open_ended:
                    found[-1] = found[-1][0], extent.start
                opens_section = before.field.endswith("section") and before.end >= extent.end
                found.append((extent, before.end if opens_section else open_ended))
        return found

    def headings_over(self, position: int) -> list[Span]:
        """Those that end before a character and still apply to it, from the outermost."""
        place = bisect_right(self._heading_chains, position, key=lambda chain: chain[-1][0].end) - 1
        return [span for span, until in self._heading_chains[place] if until > position] if place >= 0 else []

    def heading_starts(self, within: Span) -> list[int]:
        first, last = (
            bisect_left(self._heading_chains, edge, key=lambda chain: chain[-1][0].start)
            for edge in (within.start, within.end)
        )
        return [chain[-1][0].start for chain in self._heading_chains[first:last]]

    @cached_property
    def _heading_chains(self) -> list[list[tuple[Span, int]]]:
        chains: list[list[tuple[Span, int]]] = [[]]
        for heading, until in self.headings():
            chains.append([*(one for one in chains[-1] if one[1] > heading.start), (Span(*heading[1:]), until)])
        return chains[1:]

    def page_at(self, position: int) -> int | None:
        """The number, from 1, of the page that holds a character."""
        return bisect_right(self.page_starts, position) or None

    @cached_property
    def page_starts(self) -> list[int]:
        return sorted(extent.start for extent in self.extents if extent.field == "page")
