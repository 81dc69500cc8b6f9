"""Building a document's text, block by block, together with its extents."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from askwell.documents import limits
from askwell.documents.decoding import Unreadable
from askwell.documents.model import Document, Extent
from askwell.documents.readers.formatting import STRIKE_OFF, STRIKE_ON, link_target
from askwell.documents.readers.naming import date_of, stated, title_of
from askwell.documents.readers.source import Source
from askwell.documents.structure.blocks import Block, Kind
from askwell.documents.tables.raw import RawTable
from askwell.documents.tables.segmentation import Segment, segments
from askwell.documents.tables.table import BOX_STEPS, Grid
from askwell.spans import Span

BLOCK_BREAK = "\n\n"
CAPTION_LENGTH = 200
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_PLAIN_FORMS = _LIGATURES | {"\uf0a7": "•", "\uf0b7": "•"}  # Word's bullets, from its symbol fonts.
_TYPESETTING = re.compile("[ﬀ-ﬆ\uf0a7\uf0b7\u00ad\u200b\ufeff\0]")
_STRIKE = re.compile(f"([{STRIKE_ON}{STRIKE_OFF}])")
_STRIKE_EDGES = (
    (re.compile(f"{STRIKE_OFF}( ?){STRIKE_ON}"), r"\1"),
    (re.compile(f"({STRIKE_ON}+) "), r" \1"),
    (re.compile(f" ({STRIKE_OFF}+)"), r"\1 "),
)
_NUMBERED_CAPTION = re.compile(r"(?i:table|tab\.|exhibit|schedule)\s+(?:\d|[A-Z]\b|[A-Z]\d|[IVX]+\b)")
_NOTE_MARK = re.compile(r"\^?\d{1,3}|\[\d{1,3}\]|[*†‡§]+")
_METADATA = re.compile(r"^#|^\w[\w ]*:.*\d[-/.]\d\d?[-/.]\d")


def single_line(text: str) -> str:
    """One line with single spaces, and no ligatures or soft hyphens to hide its words."""
    line = " ".join(_TYPESETTING.sub(lambda found: _PLAIN_FORMS.get(found[0], ""), text).split())
    if STRIKE_ON in line or STRIKE_OFF in line:
        for edge, tidied in _STRIKE_EDGES:
            line = edge.sub(tidied, line)
        return " ".join(line.split())
    return line


def check_length(characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise Unreadable(f"it holds a document past the limit of {limits.DOCUMENT_CHARACTERS:,} characters")


@dataclass
class _Element:
    field: str
    start: int = 0
    end: int = 0


class Outline:
    """Blocks are parted by a blank line. A heading opens a section that lasts until the next of its level or above."""

    def __init__(self) -> None:
        self._links: list[tuple[str, str]] = []
        self._parts: list[str] = []
        self._length = 0
        self._elements: list[_Element] = []
        self._unstarted: list[_Element] = []
        self._sections: list[tuple[int, _Element]] = []
        self._headings: list[tuple[int, Span]] = []
        self._page = _Element("page")
        self._block = _Element("paragraph")
        self._marked: list[Block] = []
        self._grids: list[Grid] = []
        self._strikes: list[int] = []
        self._caption: Span | None = None
        """What would name a table that came next."""

    def paragraph(self, text: str) -> Span | None:
        """Line breaks in `text` are kept; other runs of space become one. Gives its place, unless it is empty."""
        return self._paragraph("\n".join(filter(None, map(single_line, text.split("\n")))))

    def continue_paragraph(self, text: str) -> None:
        """Add to the last paragraph, which runs on to a new page."""
        if text := single_line(text):
            end, span = self._length, self._write(text, " ")
            if self._marked and (last := self._marked[-1]).span.end == end and last.kind != "struck":
                self._marked[-1] = replace(last, span=Span(last.span.start, span.end))

    def item(self, text: str, level: int = 0) -> None:
        """An item of a list, `level` lists deep. It starts with its number, if it has one, and never with a bullet."""
        self._mark("item", self.paragraph(text), level=level)

    def pair(self, label: str, value: str) -> None:
        label, value = single_line(label), single_line(value)
        span = self._paragraph((" " if label.endswith(":") else "\t").join(filter(None, [label, value])))
        if span and label and value:
            end = span.start + len(_STRIKE.sub("", label))
            self._mark("pair", Span(end + 1, span.end), Span(span.start, end))

    def code(self, text: str) -> None:
        """Its indentation is kept."""
        lines = _TYPESETTING.sub(lambda found: _PLAIN_FORMS.get(found[0], ""), text).expandtabs(4).splitlines()
        self._mark("code", self._paragraph("\n".join(line.rstrip() for line in lines).strip("\n")))

    def furniture(self, text: str) -> None:
        caption = self._caption
        self._mark("furniture", self.paragraph(text))
        self._caption = caption

    @contextmanager
    def block(self, kind: Kind, lead: Span | None = None, level: int = 0) -> Iterator[None]:
        """Around the writing of several paragraphs."""
        start = self._length and self._length + len(BLOCK_BREAK)
        yield
        self._mark(kind, Span(start, self._length) if start < self._length else None, lead, level)

    def heading(self, text: str, level: int) -> None:
        if not (text := single_line(text)):
            return
        self.close_sections(level)
        self._sections.append((level, self._open("section")))
        self._block = self._open("heading")
        self._caption = self._write(text, BLOCK_BREAK)
        self._headings.append((level, self._caption))

    def close_sections(self, level: int = 0) -> None:
        while self._sections and self._sections[-1][0] >= level:
            self._sections.pop()[1].end = self._length
        self._caption = None

    def table(self, table: RawTable | Sequence[Sequence[str]], caption: str = "") -> None:
        """With no caption, a title in the table serves as one, or else a short block just above it."""
        found = table if isinstance(table, RawTable) else RawTable(list(map(list, table)))
        found = replace(found, rows=[[text and single_line(text) for text in row] for row in found.rows])
        pages, title = sorted(found.page_starts, reverse=True), self.paragraph(single_line(caption))
        for piece in segments(found):
            if isinstance(piece, Segment):
                self._grid(piece, title or self._caption, pages)
                title = None
            else:
                self._turn_pages(pages, piece.row)
                above, span = self._caption, self._line(piece.cells)
                is_title = self._caption == span and not (piece.is_note or _METADATA.search(piece.cells[0]))
                self._caption = self._caption if is_title else above
                if span and is_title:  # The unit may be on a line of its own, under the title.
                    is_second = title and title.end + len(BLOCK_BREAK) == span.start
                    is_short = title and span.end - title.start <= CAPTION_LENGTH
                    title = Span(title.start, span.end) if title and is_second and is_short else span
        self._turn_pages(pages, len(found.rows))

    def sheet(self, name: str, table: RawTable) -> None:
        """A spreadsheet's sheet, as a section if it was given a name."""
        self.close_sections()
        self.heading(stated(name), 1)
        self.table(replace(table, is_sheet=True))

    def link(self, source: Source, address: str, words: str) -> None:
        if target := link_target(source, address):
            self._links.append((target, _STRIKE.sub("", single_line(words))))

    def new_page(self) -> None:
        self._start_elements()
        self._page = self._open("page")

    def document(self, source: Source, title: str = "", fields: Mapping[str, str] | None = None) -> Document:
        """The finished document; fields with no value are left out.

        A `saved` field is when a program made or last saved the file. It is the `date` only if nothing else tells one.
        """
        self._start_elements()
        self.close_sections()
        text = "".join(self._parts)
        known = {name: words for name, value in (fields or {}).items() if (words := stated(single_line(value)))}
        if (saved := known.pop("saved", None)) is not None or (fields and "saved" in fields):
            known |= {"date": date} if (date := known.get("date") or date_of(text, saved or "")) else {}
        extents = tuple(Extent(element.field, element.start, element.end) for element in self._elements)
        return Document(
            name=str(source.path),
            text=text,
            title=title_of(single_line(title), text, self._headings, source.plain_title),
            path=str(source.path),
            fields=known,
            extents=extents,
            links=tuple(dict.fromkeys(self._links)),
            marked=tuple(self._marked),
            grids=tuple(self._captioned_below(grid, text) for grid in self._grids),
        )

    def _paragraph(self, text: str) -> Span | None:
        if not _STRIKE.sub("", text).strip():
            return None
        self._block = self._open("paragraph")
        span = self._write(text, BLOCK_BREAK)
        if _NOTE_MARK.fullmatch(text):  # It has wrapped to a line of its own, and names nothing.
            return span
        is_caption = _NUMBERED_CAPTION.match(text) or not (text.endswith((".", "?", "!")) or "\n" in text)
        heading = self._headings[-1][1] if self._sections and self._headings else None
        self._caption = span if is_caption and len(text) <= CAPTION_LENGTH else heading
        return span

    def _mark(self, kind: Kind, span: Span | None, lead: Span | None = None, level: int = 0) -> None:
        if span:
            self._marked.append(Block(kind, span, lead, level))
            self._caption = self._headings[-1][1] if self._sections and self._headings else None

    def _line(self, cells: list[str]) -> Span | None:
        """A row outside any table."""
        if len(cells) == 1 or not all(label.endswith(":") for label in cells[::2]):
            return self._paragraph("\t".join(cells))
        for label, value in zip(cells[::2], [*cells[1::2], ""], strict=False):
            self.pair(label, value)
        return None

    def _grid(self, piece: Segment, caption: Span | None, pages: list[int]) -> None:
        table, spans = piece.table, list[Span]()
        for cells, row in zip(table.rows, piece.rows, strict=True):
            self._turn_pages(pages, row)
            self._block = self._open("paragraph")
            spans.append(self._write("\t".join(cells), "\n" if spans else BLOCK_BREAK))
        places = ((row, column) for row in range(len(spans)) for column in range(len(table.rows[0])))
        boxes = (side for place in places for side in table.boxes.get(place, (0, 0, 0, 0))) if table.boxes else ()
        self._grids.append(
            Grid(
                Span(spans[0].start, spans[-1].end),
                piece.headers.rows,
                piece.headers.columns,
                caption,
                tuple(piece.headers.sections()),
                tuple((*place, *size) for place, size in sorted(table.merges.items())),
                tuple(round(side * BOX_STEPS) for side in boxes),
            )
        )
        self._caption = None

    def _captioned_below(self, grid: Grid, text: str) -> Grid:
        """Some houses print "Table 3" under the table."""
        start = grid.span.end + len(BLOCK_BREAK)
        below = Span(start, start + len(text[start : start + 2 * CAPTION_LENGTH].partition("\n")[0]))
        is_named = grid.caption and _NUMBERED_CAPTION.match(grid.caption.of(text))
        is_next_ones = text.startswith("\t", below.end) or any(other.caption == below for other in self._grids)
        return (
            replace(grid, caption=below)
            if _NUMBERED_CAPTION.match(text, start) and not (is_named or is_next_ones)
            else grid
        )

    def _turn_pages(self, starts: list[int], row: int) -> None:
        while starts and starts[-1] <= row:
            starts.pop()
            self.new_page()

    def _open(self, field: str) -> _Element:
        """An element that will start with the next text, past any separator."""
        element = _Element(field)
        self._elements.append(element)
        self._unstarted.append(element)
        return element

    def _start_elements(self) -> None:
        while self._unstarted:
            element = self._unstarted.pop()
            element.start = element.end = self._length

    def _write(self, text: str, separator: str) -> Span:
        if self._length:
            self._parts.append(separator)
            self._length += len(separator)
        self._start_elements()
        start = self._length
        for part in _STRIKE.split(text):
            if part == STRIKE_ON:
                self._strikes.append(self._length)
            elif part != STRIKE_OFF:
                self._parts.append(part)
                self._length += len(part)
            elif self._strikes and (opening := self._strikes.pop()) < self._length and not self._strikes:
                self._marked.append(Block("struck", Span(opening, self._length)))
        self._block.end = self._page.end = self._length
        check_length(self._length)
        return Span(start, self._length)
