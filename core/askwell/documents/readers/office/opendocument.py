"""ODT, ODP and ODS. A note, comment or frame follows its paragraph."""

from collections.abc import Iterator
from zipfile import ZipFile

from askwell.documents.decoding import Unreadable, unzipped
from askwell.documents.readers.formatting import count, raised
from askwell.documents.readers.office.opendocument_lists import STYLE, TEXT, Numbering
from askwell.documents.readers.office.packages import Element, open_package, parse_xml
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source
from askwell.documents.tables.raw import RawCell, RawTable
from askwell.language.text.dates import iso_date

TABLE, DRAW, OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "drawing", "office")
)
LINK = "{http://www.w3.org/1999/xlink}href"
UNSEEN = frozenset(TEXT + name for name in ("tracked-changes", "page-number", "page-count", "note-citation", "number"))
CHARACTERS = {TEXT + "s": " ", TEXT + "tab": " ", TEXT + "line-break": "\n"}


def read(source: Source) -> Findings:
    package = open_package(source)
    if _side_part(source, package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable("it is encrypted; save a copy without the password")
    content = parse_xml(package.read("content.xml"))
    styles, meta = (_side_part(source, package, name) for name in ("styles.xml", "meta.xml"))
    writer = _OpenDocumentWalker(source, content, styles)
    writer.blocks(content.find(OFFICE + "body"))
    writer.outline.close_sections()
    if content.find(f"{OFFICE}body/{OFFICE}text") is not None:
        for page in styles.iter(STYLE + "master-page"):
            writer.blocks(page)
    title, author, created = (
        meta.findtext(f"*/{{*}}{name}", "") for name in ("title", "initial-creator", "creation-date")
    )
    return [writer.outline.document(source, title, {"author": author, "date": iso_date(created)})]


def _side_part(source: Source, package: ZipFile, name: str) -> Element:
    """A part that the text can do without."""
    if name in package.namelist():
        with source.part(f"its part {name}"):
            return parse_xml(unzipped(package, name))
    return parse_xml(b"<none/>")


class _OpenDocumentWalker:
    def __init__(self, source: Source, content: Element, styles: Element) -> None:
        self.outline = Outline()
        self._source = source
        self._numbering = Numbering(styles, content)
        self._asides: list[Element] = []
        positions = content.iterfind(f".//{STYLE}text-properties[@{STYLE}text-position]")
        self._raised_styles = {
            style.getparent().get(STYLE + "name")
            for style in positions
            if not style.get(STYLE + "text-position").startswith(("sub", "-", "0"))
        }

    def blocks(self, container: Element) -> None:
        for block in container:
            name = f"table {block.get(TABLE + 'name', '')}".strip() if block.tag == TABLE + "table" else "a paragraph"
            with self._source.part(name):
                self._block(block)
            asides, self._asides = self._asides, []
            for aside in asides:
                self.blocks(aside)

    def _block(self, block: Element) -> None:
        if block.tag == TEXT + "h":
            self.outline.heading(self._line(block), count(block.get(TEXT + "outline-level")))
        elif block.get(TEXT + "style-name") == "Title":
            self.outline.heading(self._inline(block), 0)
        elif block.tag == TEXT + "p":
            self.outline.paragraph(self._line(block))
        elif block.tag == TABLE + "table" and block.find(f".//{TABLE}table") is None:
            self._table(block)
        elif block.tag not in UNSEEN:
            if block.tag == DRAW + "page":
                self.outline.new_page()
            self.blocks(block)

    def _line(self, paragraph: Element) -> str:
        number, text = self._numbering.number(paragraph), self._inline(paragraph)
        return number + text if text.strip() else ""

    def _inline(self, element: Element) -> str:
        parts = [(element.text or "").replace("\n", " ")]
        for child in element:
            if child.tag in CHARACTERS:
                parts.append(CHARACTERS[child.tag])
            elif child.tag in (TEXT + "note", OFFICE + "annotation") or child.tag.startswith(DRAW):
                self._asides.append(child)
            elif child.tag not in UNSEEN:
                text = self._inline(child)
                parts.append(raised(text) if child.get(TEXT + "style-name") in self._raised_styles else text)
                if child.tag == TEXT + "a":  # Addresses are relative to the inside of the package.
                    self.outline.link(self._source, child.get(LINK, "").removeprefix("../"), text)
            parts.append((child.tail or "").replace("\n", " "))
        return "".join(parts)

    def _table(self, table: Element) -> None:
        grid = RawTable.spread(self._rows(table))
        if table.getparent().tag == OFFICE + "spreadsheet":
            self.outline.sheet(table.get(TABLE + "name", ""), grid)
        else:
            self.outline.table(grid)

    def _rows(self, table: Element) -> Iterator[list[RawCell]]:
        for row in table.iter(TABLE + "table-row"):
            cells = [cell for element in row.iterfind(TABLE + "table-cell") for cell in self._cells(element)]
            # Sheets are padded to their full size with repeated empty cells and rows.
            while cells and cells[-1] == RawCell(""):
                cells.pop()
            yield from [cells] * (count(row.get(TABLE + "number-rows-repeated")) if cells else 1)

    def _cells(self, cell: Element) -> list[RawCell]:
        paragraphs = cell.xpath(
            "*[local-name() = 'p' or local-name() = 'h'] | *[local-name() = 'list']//*[local-name() = 'p']"
        )
        self._asides += [child for child in cell if child.tag == OFFICE + "annotation" or child.tag.startswith(DRAW)]
        columns, rows = (count(cell.get(f"{TABLE}number-{way}-spanned")) for way in ("columns", "rows"))
        text = " ".join(map(self._line, paragraphs))
        return [RawCell(text, columns, rows)] * count(cell.get(TABLE + "number-columns-repeated"))
