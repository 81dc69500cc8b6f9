"""ODT, ODP and ODS. A note, comment or frame follows its paragraph."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from zipfile import ZipFile

from askwell.documents.decoding import Unreadable, unzipped
from askwell.documents.readers.formatting import count, form_fields, is_page_number, without_entries
from askwell.documents.readers.office.opendocument import tables
from askwell.documents.readers.office.opendocument.lists import ITEM, LIST, STYLE, TEXT, Numbering
from askwell.documents.readers.office.opendocument.runs import PARAGRAPHS, UNSEEN, Runs
from askwell.documents.readers.office.opendocument.styles import (
    DRAW,
    FO,
    OFFICE,
    PRESENTATION,
    SVG,
    TABLE,
    Look,
    Styles,
    is_bold,
)  # fmt: skip
from askwell.documents.readers.office.packages import Element, open_package, parse_xml
from askwell.documents.readers.office.slides.arrangement import Box, Slide, write_slides
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.documents.tables.raw import RawCell
from askwell.language.text.dates import iso_date

_LENGTH = re.compile(r"(-?[\d.]+)(cm|mm|in|pt)")
_POINTS = {"cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72, "pt": 1}
_FURNITURE = ("footer", "header", "date-time", "page-number")


def read(source: Source) -> ReaderOutput:
    package = open_package(source)
    if _side_part(source, package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable("it is encrypted; save a copy without the password")
    content = parse_xml(package.read("content.xml"))
    styles, meta = (_side_part(source, package, name) for name in ("styles.xml", "meta.xml"))
    writer, body = _OpenDocumentWalker(source, content, styles), content.find(OFFICE + "body")
    if (deck := body.find(OFFICE + "presentation")) is not None:
        writer.slides(deck, styles)
    else:
        writer.blocks(body)
    if body.find(OFFICE + "text") is not None:
        writer.running_heads(styles)
    title, author, modified, created = (
        meta.findtext(f"*/{{*}}{name}", "") for name in ("title", "initial-creator", "date", "creation-date")
    )
    if body.find(OFFICE + "spreadsheet") is not None:  # The first sheet's name is no title.
        title = title or source.plain_title
    return [writer.outline.document(source, title, {"author": author, "saved": iso_date(modified or created)})]


def _side_part(source: Source, package: ZipFile, name: str) -> Element:
    """A part that the text can do without."""
    if name in package.namelist():
        with source.part(f"its part {name}"):
            return parse_xml(unzipped(package, name))
    return parse_xml(b"<none/>")


def _points(length: str | None) -> float:
    return float(found[1]) * _POINTS[found[2]] if (found := _LENGTH.fullmatch(length or "")) else 0


class _OpenDocumentWalker:
    def __init__(self, source: Source, content: Element, styles: Element) -> None:
        self.outline = Outline()
        self._source = source
        self._numbering, self._styles = Numbering(styles, content), Styles(styles, content)
        self._runs = Runs(self._styles, content, self._link)
        self._listing: list[str] = []

    def blocks(self, blocks: Iterable[Element]) -> None:
        for block in blocks:
            name = f"table {block.get(TABLE + 'name', '')}".strip() if block.tag == TABLE + "table" else "a paragraph"
            with self._source.part(name):
                self._block(block)
            asides, self._runs.asides = self._runs.asides, []
            self.blocks(asides)

    def running_heads(self, styles: Element) -> None:
        self.outline.close_sections()
        runs = Runs(Styles(styles), styles, self._link)
        margins = (one for page in styles.iter(STYLE + "master-page") for one in page)
        shown = (one for one in margins if one.get(STYLE + "display") != "false")
        for line in dict.fromkeys(without_entries(runs.text(p, {})) for one in shown for p in one.iter(*PARAGRAPHS)):
            if not is_page_number(line):
                self.outline.furniture(line)

    def slides(self, deck: Element, styles: Element) -> None:
        sheets = (one for one in styles.iter(STYLE + "page-layout-properties"))
        sizes = [(_points(one.get(FO + "page-width")), _points(one.get(FO + "page-height"))) for one in sheets]
        width, height = next((size for size in sizes if size[0] > size[1] > 0), (794, 446))
        footers = {one.get(PRESENTATION + "name"): one.text or "" for one in deck.iter(PRESENTATION + "footer-decl")}
        slides = []
        for number, page in enumerate(deck.iter(DRAW + "page"), 1):
            slides.append(slide := Slide(footers=[footers.get(page.get(PRESENTATION + "use-footer-name"), "")]))
            with self._source.part(f"slide {number}"):
                slide.boxes += self._boxes(page, slide, width, height)
                for notes in page.iterfind(PRESENTATION + "notes"):
                    slide.notes += self._boxes(notes, slide, width, height)
        write_slides(self.outline, self._source, slides)

    def _boxes(self, holder: Element, slide: Slide, width: float, height: float) -> Iterator[Box]:
        for shape in (child for child in holder if child.tag.startswith(DRAW)):
            role, is_table = shape.get(PRESENTATION + "class"), shape.find(TABLE + "table") is not None
            paragraphs = [one for one in shape.iter(*PARAGRAPHS) if "".join(one.itertext()).strip()]
            lines = [without_entries(self._runs.text(one, {})) for one in paragraphs]
            if shape.tag == DRAW + "g":
                yield from self._boxes(shape, slide, width, height)
            elif role == "title" and not slide.title:
                slide.title = " ".join(lines)
            elif role in _FURNITURE:
                slide.footers += lines
            elif lines:
                left, top, across = (_points(shape.get(SVG + name)) for name in ("x", "y", "width"))
                looks = [] if is_table else list(self._runs.looks(shape, {}))
                yield Box(
                    left / width,
                    top / height,
                    (left + across) / width,
                    () if is_table else lines,
                    partial(self.blocks, [shape]),
                    bool(looks) and all(map(is_bold, looks)),
                    max((_points(look.get(FO + "font-size")) for look in looks), default=0),
                    paragraphs[0].getparent().tag == ITEM,
                )

    def _block(self, block: Element) -> None:
        if block.tag in PARAGRAPHS:
            self._paragraph(block)
        elif block.tag == TABLE + "table":
            self._table(block)
        elif block.tag == DRAW + "control":
            self.outline.paragraph(without_entries(self._runs.control(block)))
        elif block.tag not in UNSEEN:
            self.blocks(block)

    def _paragraph(self, paragraph: Element) -> None:
        text = self._runs.text(paragraph, {})
        line, following = self._numbered(paragraph, text), paragraph.getnext()
        if paragraph.tag == TEXT + "h":
            self.outline.heading(line, count(paragraph.get(TEXT + "outline-level")))
        elif self._has_style(paragraph, "Title"):
            self.outline.heading(line, 0)
        elif self._has_style(paragraph, "Preformatted_20_Text"):
            self._listing.append(line)
            if (
                following is None
                or following.tag != TEXT + "p"
                or not self._has_style(following, "Preformatted_20_Text")
            ):
                self.outline.code("\n".join(self._listing))
                self._listing = []
        elif paragraph.getparent().tag == ITEM and paragraph.getprevious() is None:
            self.outline.item(line, len(list(paragraph.iterancestors(LIST))) - 1)
        elif fields := form_fields(text):
            for label, entry in fields:
                self.outline.pair(label, entry)
        else:
            self.outline.paragraph(line)

    def _has_style(self, paragraph: Element, name: str) -> bool:
        """Itself, or through the automatic style that holds its own formatting."""
        own, *bases = self._styles.lineage(paragraph.get(TEXT + "style-name", ""))
        return own == name or (bases[:1] == [name] and own[1:].isdecimal())

    def _link(self, address: str, words: str) -> None:
        self.outline.link(self._source, address, without_entries(words))

    def _numbered(self, paragraph: Element, text: str) -> str:
        number, text = self._numbering.number(paragraph), without_entries(text)
        return number + text if text.strip() else ""

    def _table(self, table: Element) -> None:
        rows, name = list(tables.own_rows(table)), table.get(TABLE + "name", "")
        if table.getparent().tag == OFFICE + "spreadsheet":
            if self._styles.look(table, {}).get(TABLE + "display") != "false":
                self.outline.sheet(name, tables.grid_of(table, rows, self._styles, self._cell))
                self._runs.asides += table.iterfind(TABLE + "shapes")
                if lost := tables.unvalued(table):
                    self._source.lose(
                        f"sheet {name}: no value was saved for {lost:,} of its formulas; open and save it"
                    )
            return
        is_grid, is_headed = any(len(row) > 1 for row in rows), len(rows) > 1 and tables.is_header(rows[0])
        for holds_data, run in groupby(rows, lambda row: is_grid and (is_headed or not tables.lays_out(row))):
            if holds_data:
                self.outline.table(tables.grid_of(table, list(run), self._styles, self._cell))
            else:
                self.blocks(run)

    def _cell(self, cell: Element, look: Look) -> RawCell:
        """A cell cannot hold a grid, so a table in one follows the table that it is in."""
        if not len(cell):
            return RawCell(tables.saved_value(cell))
        is_aside = {child: not child.tag.startswith(TEXT) for child in cell}
        self._runs.asides += [child for child in cell if is_aside[child]]
        paragraphs = [one for child in cell if not is_aside[child] for one in _paragraphs(child)]
        text = " ".join(self._numbered(one, self._runs.text(one, look)) for one in paragraphs)
        looks = [found for one in paragraphs for found in self._runs.looks(one, look)]
        return RawCell(text, is_bold=bool(looks) and all(map(is_bold, looks)))


def _paragraphs(element: Element) -> Iterator[Element]:
    """The outermost, so not those of a note."""
    if element.tag in PARAGRAPHS:
        yield element
    else:
        for child in element:
            yield from _paragraphs(child)
