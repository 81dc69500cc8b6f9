"""A web page as a document."""

import re

from bs4.dammit import EncodingDetector
from lxml import etree

from askwell.documents.decoding import decode_declared
from askwell.documents.readers.markup.html.walker import HtmlWalker
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.office.packages import Element, check_nesting
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.language.text.dates import iso_date

DATE_NAMES = ("date", "article:published_time", "citation_publication_date", "citation_date", "dc.date", "dcterms.date")
SAVED_NAMES = ("article:modified_time", "dcterms.modified", "last-modified", "changed")
# Browsers show what follows the end of the body; old pages never close <font>; in XHTML <title/> is closed.
_TRIPS_PARSER = re.compile(
    r"</(?:body|html)\s*>|</?font\b[^<>]*>|<(?:title|script|style|iframe|textarea)\b[^<>]*/>", re.IGNORECASE
)


def read(source: Source) -> ReaderOutput:
    outline = Outline()
    root = write_html(outline, source, page_text(source.data))
    metadata = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "") for meta in root.iter("meta")
    }
    fields = {name: metadata.get(name, "") for name in ("author", "description", "keywords")}
    for field, names in (("date", DATE_NAMES), ("saved", SAVED_NAMES)):
        fields[field] = next((iso_date(metadata[name]) for name in names if name in metadata), "")
    return [outline.document(source, root.findtext("head/title") or "", fields)]


def page_text(data: bytes) -> str:
    return decode_declared(data, EncodingDetector.find_declared_encoding(data, is_html=True))


def write_html(outline: Outline, source: Source, markup: str) -> Element:
    """Add a page's blocks to an outline, and return its tree."""
    root = parse_html(markup)
    for piece in html_pieces(outline, source, root):
        piece.write(outline)
    return root


def parse_html(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_TRIPS_PARSER.sub("", markup).encode(errors="replace") + b"<p></p>", parser)
    check_nesting(root)
    return root


def html_pieces(outline: Outline, source: Source, root: Element) -> list[Piece]:
    """A page's blocks. Only its links go to the outline."""
    walker = HtmlWalker(root)
    walker.block(root)
    for link in walker.links:
        outline.link(source, link.get("href", ""), "".join(link.itertext()))
    return walker.pieces
