"""The visible text of a web page. Markdown, EPUB and mail are read through this too."""

import re

from bs4.dammit import EncodingDetector
from lxml import etree

from askwell.documents.decoding import decode_declared
from askwell.documents.readers.formatting import count, raised
from askwell.documents.readers.office.packages import Element, check_nesting
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source
from askwell.documents.tables.raw import RawCell, RawTable
from askwell.language.text.dates import iso_date

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
UNSEEN = frozenset({"script", "style", "template", "title", "noscript", "iframe", "datalist", "desc", "metadata", "rp"})
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    header hr legend li main menu nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
SET_APART = frozenset({"button", "option", "label", "textarea", "text", "img", "input", "rt"})
DATE_NAMES = ("date", "article:published_time", "citation_publication_date", "citation_date", "dc.date", "dcterms.date")
# Browsers show what follows the end of the body; old pages never close <font>; in XHTML <title/> is closed.
_TRIPS_PARSER = re.compile(
    r"</(?:body|html)\s*>|</?font\b[^<>]*>|<(?:title|script|style|iframe|textarea)\b[^<>]*/>", re.IGNORECASE
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def read(source: Source) -> Findings:
    outline = Outline()
    root = write_html(outline, source, page_text(source.data))
    metadata = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "") for meta in root.iter("meta")
    }
    fields = {name: metadata.get(name, "") for name in ("author", "description", "keywords")}
    fields["date"] = next((iso_date(metadata[name]) for name in DATE_NAMES if name in metadata), "")
    return [outline.document(source, root.findtext("head/title") or "", fields)]


def page_text(data: bytes) -> str:
    return decode_declared(data, EncodingDetector.find_declared_encoding(data, is_html=True))


def write_html(outline: Outline, source: Source, markup: str) -> Element:
    """Add a page's blocks to an outline, and return its tree."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_TRIPS_PARSER.sub("", markup).encode(errors="replace") + b"<p></p>", parser)
    check_nesting(root)
    writer = _HtmlWalker(outline, source)
    writer.children(root)
    writer.end_block()
    return root


def _is_hidden(element: Element) -> bool:
    style = element.get("style")
    return element.tag in UNSEEN or "hidden" in element.attrib or bool(style and _HIDING_STYLE.search(style))


class _HtmlWalker:
    def __init__(self, outline: Outline, source: Source) -> None:
        self._outline = outline
        self._source = source
        self._run: list[str] = []
        self._marker = ""
        self._inline = False
        """Inside a heading or a cell, where blocks are only words apart."""
        self._preformatted = False

    def children(self, element: Element) -> None:
        self._text(element.text)
        number = count(element.get("start")) if element.tag == "ol" else 0
        for child in element:
            if not _is_hidden(child):
                if number and child.tag == "li":
                    self.end_block()
                    self._marker, number = f"{number}. ", number + 1
                self._element(child)
            self._text(child.tail)

    def end_block(self) -> None:
        if self._inline:
            self._run.append(" ")
        elif self._run:
            if text := "".join(self._run).strip():
                self._outline.paragraph(self._marker + text)
                self._marker = ""
            self._run = []

    def _text(self, text: str | None) -> None:
        if text:
            self._run.append(text if self._preformatted else text.replace("\n", " "))

    def _element(self, element: Element) -> None:
        tag = element.tag
        if tag in HEADING_LEVELS and not self._inline:
            self.end_block()
            self._outline.heading(self._line_of(element).rstrip("¶ "), HEADING_LEVELS[tag])
        elif tag == "table" and not self._inline and _holds_data(element):
            self.end_block()
            self._table(element)
        elif tag in BLOCKS or tag in HEADING_LEVELS:
            self.end_block()
            outer, self._preformatted = self._preformatted, self._preformatted or tag == "pre"
            self.children(element)
            self._preformatted = outer
            self.end_block()
        elif tag == "br":
            self._line_break()
        elif tag == "sup":
            self._run.append(raised(self._line_of(element)))
        else:
            margin = " " if tag in SET_APART else ""
            self._text(margin)
            self.children(element)
            self._text(margin)
            if tag == "a":
                self._outline.link(self._source, element.get("href", ""), "".join(element.itertext()))

    def _line_break(self) -> None:
        """Two in a row part paragraphs."""
        if "".join(self._run[-2:]).rstrip(" ").endswith("\n"):
            self.end_block()
        else:
            self._run.append("\n")

    def _line_of(self, element: Element) -> str:
        outer = self._run, self._inline, self._marker
        self._run, self._inline = [], True
        self.children(element)
        line = "".join(self._run)
        self._run, self._inline, self._marker = outer
        return line

    def _table(self, table: Element) -> None:
        caption = " ".join(map(self._line_of, table.iter("caption")))
        rows = [[cell for cell in row.iter("td", "th") if not _is_hidden(cell)] for row in _shown_rows(table)]
        grid = RawTable.spread(
            [
                RawCell(self._line_of(cell), count(cell.get("colspan")), count(cell.get("rowspan")), cell.tag == "th")
                for cell in row
            ]
            for row in rows
        )
        self._outline.table(grid, caption)


def _shown_rows(table: Element) -> list[Element]:
    return [row for row in table.iter("tr") if not _is_hidden(row)]


_LAYS_OUT = etree.XPath(
    """@role = 'presentation' or .//table or .//h1 or .//h2 or .//h3 or .//td[count(.//p) > 2]
    or .//text()[normalize-space()][not(ancestor::td[1]/parent::tr | ancestor::th[1]/parent::tr | ancestor::caption)]"""
)


def _holds_data(table: Element) -> bool:
    """Whether a table is one of rows and cells, and not a way to lay out a page."""
    return not _LAYS_OUT(table)
