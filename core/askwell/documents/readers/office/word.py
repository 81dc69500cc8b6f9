"""DOCX as Word shows it with every change accepted. A note, comment or text box follows its paragraph."""

import re
from collections.abc import Iterator
from typing import Any

from docx.package import Package

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.formatting import count, raised
from askwell.documents.readers.office.ooxml import GRAPHICS, RELATION, properties, write_graphic
from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.office.salvage import is_stand_in, salvaged
from askwell.documents.readers.office.word_styles import Styles, W, is_on, value_of
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Loss, Source
from askwell.documents.tables.raw import RawCell, RawTable

PARAGRAPH, TABLE, ROW, CELL, RUN, TEXT = (W + name for name in ("p", "tbl", "tr", "tc", "r", "t"))
MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNSEEN = frozenset({W + "del", W + "moveFrom", W + "pPr", W + "rPr", W + "sdtPr", FALLBACK})
CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
NOTE_KINDS = ("footnote", "endnote", "comment")
_PAGE_NUMBER = re.compile(r"\W*(page)?[\W\d]*(of)?[\W\d]*", re.IGNORECASE)


def read(source: Source) -> Findings:
    file = salvaged(source)
    title, fields = properties(file)
    part = Package.open(file).main_document_part
    body = _tree(part)
    if is_stand_in(body):
        raise Unreadable("its text is damaged")
    writer = _WordWalker(source, part)
    writer.blocks(body)
    writer.running_heads()
    yield writer.outline.document(source, title, fields)
    if body.find(f"{W}body/{W}altChunk") is not None:
        yield Loss("part of it is an embedded file; open and save it in Word to have that read")


def _tree(part: Any) -> Element:
    return part.element if hasattr(part, "element") else parse_xml(part.blob)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and other wrappers."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN:
            yield from _within(child, *tags)


class _WordWalker:
    def __init__(self, source: Source, part: Any) -> None:
        self.outline = Outline()
        self._source = source
        self._part = part
        self._styles = Styles(self._related("styles"), self._related("numbering"))
        self._notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in NOTE_KINDS
            for notes in self._related(f"{kind}s")
            for note in notes
        }
        self._asides: list[Element] = []

    def blocks(self, container: Element) -> None:
        for block in _within(container, PARAGRAPH, TABLE):
            with self._source.part("a table" if block.tag == TABLE else "a paragraph"):
                self._block(block)
            asides, self._asides = self._asides, []
            for aside in asides:
                if aside.tag in GRAPHICS:
                    write_graphic(self.outline, self._source, aside, self._part)
                else:
                    self.blocks(aside)

    def running_heads(self) -> None:
        """Headers and footers, once each, after the text."""
        self.outline.close_sections()
        lines = []
        for margin in self._related("header") + self._related("footer"):
            with self._source.part("a header or footer"):
                lines += [self._inline(paragraph) for paragraph in _within(margin, PARAGRAPH)]
        lines += [self._inline(box) for box in self._asides[:]]
        for line in dict.fromkeys(lines):
            if not _PAGE_NUMBER.fullmatch(line[:100]):
                self.outline.paragraph(line)

    def _block(self, block: Element) -> None:
        if block.tag == TABLE:
            self._table(block)
        elif level := self._styles.heading_level(block):
            self.outline.heading(self._line(block), level)
        else:
            self.outline.paragraph(self._line(block))

    def _related(self, kind: str) -> list[Element]:
        relations = self._part.rels.values()
        return [_tree(one.target_part) for one in relations if one.reltype.endswith(f"/{kind}") and not one.is_external]

    def _line(self, paragraph: Element) -> str:
        text = self._inline(paragraph)
        return self._styles.number(paragraph) + text if text.strip() else ""

    def _inline(self, element: Element) -> str:
        parts = []
        for child in element:
            tag = child.tag
            if tag in (TEXT, MATH_TEXT):
                parts.append(child.text or "")
            elif tag == RUN:
                parts.append(self._run(child))
            elif tag in CHARACTERS:
                parts.append(CHARACTERS[tag])
            elif tag == W + "txbxContent" or tag in GRAPHICS:
                self._asides.append(child)
            elif (tag, child.get(W + "id")) in self._notes:
                self._asides.append(self._notes.pop((tag, child.get(W + "id"))))
            elif tag not in UNSEEN:
                parts.append(self._inline(child))
                if tag == W + "hyperlink" and (link := self._part.rels.get(child.get(RELATION + "id"))):
                    self.outline.link(self._source, link.target_ref, parts[-1])
        return "".join(parts)

    def _run(self, run: Element) -> str:
        style = run.find(W + "rPr")
        if style is None:
            return self._inline(run)
        if is_on(style.find(W + "vanish")):
            return ""
        text = self._inline(run)
        return raised(text) if value_of(style, "vertAlign") == "superscript" else text

    def _table(self, table: Element) -> None:
        rows = [list(_within(row, CELL)) for row in _within(table, ROW)]
        if any(self._lays_out(cell) for row in rows for cell in row):
            for row in rows:
                for cell in row:
                    self.blocks(cell)
            return
        grid = RawTable.spread(map(self._cells, _within(table, ROW)))
        self.outline.table(grid)

    def _lays_out(self, cell: Element) -> bool:
        """Whether a cell holds part of the page, not a value."""
        return any(block.tag == TABLE or self._styles.heading_level(block) for block in _within(cell, PARAGRAPH, TABLE))

    def _cells(self, row: Element) -> Iterator[RawCell]:
        if skipped := value_of(row, f"trPr/{W}gridBefore").lstrip("0"):
            yield RawCell("", count(skipped))
        for cell in _within(row, CELL):
            merge = cell.find(f"{W}tcPr/{W}vMerge")
            is_covered = merge is not None and merge.get(W + "val") != "restart"
            text = "" if is_covered else " ".join(map(self._line, _within(cell, PARAGRAPH)))
            yield RawCell(text, count(value_of(cell, f"tcPr/{W}gridSpan")))
