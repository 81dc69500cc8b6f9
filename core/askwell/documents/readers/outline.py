"""Building a document's text, block by block, together with its extents."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from askwell.documents import limits
from askwell.documents.decoding import Unreadable
from askwell.documents.model import Document, Extent
from askwell.documents.readers.formatting import link_target
from askwell.documents.readers.source import Source
from askwell.documents.tables.grids import CAPTION_LENGTH, table_paragraphs

BLOCK_BREAK = "\n\n"
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_PLAIN_FORMS = _LIGATURES | {"\uf0a7": "•", "\uf0b7": "•"}  # Word's bullets, from its symbol fonts.
_PLACEHOLDER = re.compile(
    r"\(?(untitled|anonymous|unknown title)\)?|(word document|document|sheet) ?\d*|powerpoint presentation"
    r"|.*\.(docx?|dvi|indd|pdf)",
    re.IGNORECASE,
)
"""What programs put down when the author gave none."""
_TYPESETTING = re.compile("[ﬀ-ﬆ\uf0a7\uf0b7\u00ad\u200b\ufeff\0]")


def single_line(text: str) -> str:
    """One line with single spaces, and no ligatures or soft hyphens to hide its words."""
    return " ".join(_TYPESETTING.sub(lambda found: _PLAIN_FORMS.get(found[0], ""), text).split())


def _stated(value: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(value) else single_line(value)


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
        self._opening_heading = ""
        self._parts: list[str] = []
        self._length = self._list_end = 0
        self._elements: list[_Element] = []
        self._unstarted: list[_Element] = []
        self._sections: list[tuple[int, _Element]] = []
        self._page = _Element("page")
        self._block = _Element("paragraph")
        self._heading = ""

    def paragraph(self, text: str) -> None:
        """Line breaks in `text` are kept; other runs of space become one."""
        if text := "\n".join(filter(None, map(single_line, text.split("\n")))):
            self._block = self._open("paragraph")
            self._write(text, BLOCK_BREAK)

    def continue_paragraph(self, text: str) -> None:
        """Add to the last paragraph, which runs on to a new page."""
        if text := single_line(text):
            self._write(text, " ")

    def heading(self, text: str, level: int) -> None:
        if not (text := single_line(text)):
            return
        if not self._length:
            self._opening_heading = text
        self.close_sections(level)
        self._sections.append((level, self._open("section")))
        self._heading, self._block = text, self._open("heading")
        self._write(text, BLOCK_BREAK)

    def close_sections(self, level: int = 0) -> None:
        while self._sections and self._sections[-1][0] >= level:
            self._sections.pop()[1].end = self._length
        self._heading = ""

    def end_list(self) -> None:
        """Its last item, however short, is no caption for a table below."""
        self._list_end = self._length

    def table(self, rows: Sequence[Sequence[str]], *, headed: bool = False, caption: str = "") -> None:
        """`headed` says that the file marks a header row. With no caption, a short block above serves as one."""
        above = self._parts[-1] if self._length > self._list_end and len(self._parts[-1]) <= CAPTION_LENGTH else ""
        caption = single_line(caption) or (self._heading if above.endswith(".") else above or self._heading)
        for text in table_paragraphs([[single_line(cell) for cell in row] for row in rows], headed, caption):
            self.paragraph(text)

    def sheet(self, name: str, rows: Sequence[Sequence[str]], book_title: str) -> None:
        """A spreadsheet's sheet, as a section if it was given a name."""
        name = _stated(name)
        self.close_sections()
        self.heading(name, 1)
        self.table(rows, headed=True, caption=name or book_title)

    def link(self, source: Source, address: str, words: str) -> None:
        if target := link_target(source, address):
            self._links.append((target, single_line(words)))

    def new_page(self) -> None:
        self._start_elements()
        self._page = self._open("page")

    def document(self, source: Source, title: str = "", fields: Mapping[str, str] | None = None) -> Document:
        """The finished document; fields with no value are left out."""
        self._start_elements()
        self.close_sections()
        return Document(
            name=str(source.path),
            text="".join(self._parts),
            title=_stated(title) or self._opening_heading or source.plain_title,
            path=str(source.path),
            fields={name: text for name, value in (fields or {}).items() if (text := _stated(value))},
            extents=tuple(Extent(element.field, element.start, element.end) for element in self._elements),
            links=tuple(dict.fromkeys(self._links)),
        )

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

    def _write(self, text: str, separator: str) -> None:
        if self._length:
            self._parts.append(separator)
            self._length += len(separator)
        self._start_elements()
        self._parts.append(text)
        self._length += len(text)
        self._block.end = self._page.end = self._length
        check_length(self._length)
