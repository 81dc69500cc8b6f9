"""DOCX as Word shows it with every change accepted. A note, comment or text box follows its paragraph."""

import re
from typing import Any

from docx.package import Package

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.formatting import form_fields, is_page_number, without_entries
from askwell.documents.readers.office.drawings import GRAPHICS, write_graphic
from askwell.documents.readers.office.ooxml import properties
from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.office.salvage import is_stand_in, salvaged
from askwell.documents.readers.office.word.runs import CONTROL, PARAGRAPH, TABLE, Runs, within
from askwell.documents.readers.office.word.styles import Styles, W, value_of
from askwell.documents.readers.office.word.tables import CELL, grid_of, row_groups
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Loss, ReaderOutput, Source
from askwell.documents.tables.raw import RawCell

NOTE_KINDS = ("footnote", "endnote", "comment")
_CODE_STYLE = re.compile(r"(?:source )?code(?: block| listing)?|html preformatted|preformatted text|macro(?: text)?")


def read(source: Source) -> ReaderOutput:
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


class _WordWalker:
    def __init__(self, source: Source, part: Any) -> None:
        self.outline = Outline()
        self._source = source
        self._part = part
        self._styles = Styles(self._related("styles"), self._related("numbering"))
        notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in NOTE_KINDS
            for notes in self._related(f"{kind}s")
            for note in notes
        }
        self._runs = Runs(self._styles, notes, self._link)
        self._listing: list[str] = []
        self._caption = ""

    def blocks(self, container: Element) -> None:
        for block in within(container, PARAGRAPH, TABLE):
            with self._source.part("a table" if block.tag == TABLE else "a paragraph"):
                self._table(block) if block.tag == TABLE else self._paragraph(block)
            self._write_asides()

    def running_heads(self) -> None:
        """Headers and footers, once each, after the text."""
        self.outline.close_sections()
        lines: list[str] = []
        for margin in self._related("header") + self._related("footer"):
            with self._source.part("a header or footer"):
                lines += map(self._runs.text, within(margin, PARAGRAPH))
        lines += [self._runs.text(line) for box in self._runs.asides[:] for line in within(box, PARAGRAPH)]
        for line in dict.fromkeys(map(without_entries, lines)):
            if not is_page_number(line):
                self.outline.furniture(line)

    def _write_asides(self) -> None:
        asides, self._runs.asides = self._runs.asides, []
        for aside in asides:
            if aside.tag in GRAPHICS:
                write_graphic(self.outline, self._source, aside, self._part)
            elif aside.tag == TABLE:
                self._table(aside)
            else:
                self.blocks(aside)

    def _paragraph(self, paragraph: Element) -> None:
        text, style, following = self._runs.text(paragraph), self._styles.name(paragraph), paragraph.getnext()
        line = self._numbered(paragraph, text)
        if level := self._styles.heading_level(paragraph):
            self.outline.heading(line, level)
        elif _CODE_STYLE.fullmatch(style):
            self._listing.append(line)
            if following is None or self._styles.name(following) != style:
                self.outline.code("\n".join(self._listing))
                self._listing = []
        elif (depth := self._styles.list_level(paragraph)) is not None:
            self.outline.item(line, depth)
        elif style == "caption" and following is not None and following.tag == TABLE:
            self._caption = line
        elif fields := form_fields(text) or [(label, line) for label in _control_titles(paragraph) if line]:
            for label, entry in fields:
                self.outline.pair(label, entry)
        else:
            self.outline.paragraph(line)

    def _related(self, kind: str) -> list[Element]:
        relations = self._part.rels.values()
        return [_tree(one.target_part) for one in relations if one.reltype.endswith(f"/{kind}") and not one.is_external]

    def _link(self, id: str, words: str) -> None:
        if link := self._part.rels.get(id):
            self.outline.link(self._source, link.target_ref, without_entries(words))

    def _numbered(self, paragraph: Element, text: str) -> str:
        text = without_entries(text)
        return self._styles.number(paragraph) + text if text.strip() else ""

    def _table(self, table: Element) -> None:
        caption, self._caption = self._caption, ""
        for holds_data, rows in row_groups(table, self._styles):
            if holds_data:
                self.outline.table(grid_of(table, rows, self._styles, self._cell), caption)
                self._write_asides()
            else:
                self.outline.paragraph(caption)
                for cell in (cell for row in rows for cell in within(row, CELL)):
                    self.blocks(cell)
            caption = ""
        self.outline.paragraph(caption)

    def _cell(self, cell: Element) -> RawCell:
        """A cell cannot hold a grid, so a table in one follows the table that it is in."""
        blocks = list(within(cell, PARAGRAPH, TABLE))
        lines = [self._numbered(block, self._runs.text(block)) for block in blocks if block.tag == PARAGRAPH]
        self._runs.asides += [block for block in blocks if block.tag == TABLE]
        return RawCell(" ".join(lines), is_bold=self._runs.is_bold(cell))


def _control_titles(paragraph: Element) -> list[str]:
    """The title on the tab of a control that is all of a paragraph, unless it shows one of the file's properties."""
    holder, parts = paragraph.getparent(), [child for child in paragraph if child.tag in (CONTROL, W + "r")]
    control = holder.getparent() if holder.tag == W + "sdtContent" and len(holder) == 1 else None
    control = parts[0] if len(parts) == 1 and parts[0].tag == CONTROL else control
    if control is None or control.find(f"{W}sdtPr/{W}dataBinding") is not None:
        return []
    return [title] if (title := value_of(control, f"sdtPr/{W}alias")) else []
