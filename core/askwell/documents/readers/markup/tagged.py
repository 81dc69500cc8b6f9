"""TREC text and XML. Every element becomes an extent under its own name; tags part words and take no position."""

import html
import re
from dataclasses import dataclass, field
from html.entities import name2codepoint

from askwell.documents import limits
from askwell.documents.decoding import Unreadable
from askwell.documents.model import Document, Extent
from askwell.documents.readers.outline import BLOCK_BREAK
from askwell.documents.readers.source import TOO_DEEP, Loss, ReaderOutput, Source

_DOC = re.compile(r"<DOC(?:\s[^<>]*)?>", re.IGNORECASE)
_DOC_END = re.compile(r"</DOC\s*>", re.IGNORECASE)
_MARKUP = re.compile(r"<(/?)([A-Za-z_][\w.:-]*+)(?:\s[^<>]*?)?(/?)>|<[!?][^<>]*>")
_ENTITY = re.compile(r"&#?\w+;")
_NAMED_ENTITY = re.compile(rb"&([A-Za-z]\w*);")
_DOCNO = re.compile(r"<DOCNO>([^<]*)</DOCNO>", re.IGNORECASE)
_UNINDEXED = re.compile(r"<(DOCNO|DOCID|DOCOLDNO|DOCHDR)>[^<]*</\1>", re.IGNORECASE)
_TOUCHES_LEFT = tuple(".,;:!?)]}")
_BLOCK_TAGS = ("p", "para", "paragraph", "title", "head", "heading", "headline", "section", "sec", "abstract")


@dataclass
class _TaggedText:
    """Text and extents from a stream of tags, which need not be balanced."""

    parts: list[str] = field(default_factory=list)
    length: int = 0
    extents: list[Extent] = field(default_factory=list)
    open_indexes: list[int] = field(default_factory=list)
    unstarted: int = 0
    """The extents from this index on have had no text yet."""
    separator: str = ""

    def start(self, tag: str) -> None:
        if len(self.open_indexes) >= limits.NESTING:
            raise Unreadable(TOO_DEEP)
        self.open_indexes.append(len(self.extents))
        self.extents.append(Extent(tag, self.length, self.length))
        self._part_words(tag)

    def end(self, tag: str) -> None:
        self._part_words(tag)
        if any(self.extents[index].field == tag for index in self.open_indexes):
            while self._close_innermost() != tag:
                pass

    def write(self, text: str) -> None:
        words = text.strip()
        self._note_space(text[: len(text) - len(text.lstrip())])
        if not words:
            return
        if self.length and (self.separator != " " or not words.startswith(_TOUCHES_LEFT) or words[1:2].isalnum()):
            self.parts.append(self.separator)
            self.length += len(self.separator)
        for index in self.open_indexes:
            if index >= self.unstarted:
                self.extents[index] = self.extents[index]._replace(start=self.length)
        self.parts.append(words)
        self.length += len(words)
        self.separator, self.unstarted = " ", len(self.extents)
        self._note_space(text[len(text.rstrip()) :])

    def document(self, name: str, source: Source) -> Document:
        while self.open_indexes:
            self._close_innermost()
        # An empty element keeps its place in the order, though the one around it starts after a separator.
        extents, start = [], 0
        for extent in self.extents:
            start = max(start, extent.start)
            extents.append(Extent(extent.field, start, max(start, extent.end)))
        return Document(name, "".join(self.parts), path=str(source.path), extents=tuple(extents))

    def _close_innermost(self) -> str:
        index = self.open_indexes.pop()
        self.extents[index] = self.extents[index]._replace(end=self.length)
        return self.extents[index].field

    def _part_words(self, tag: str) -> None:
        self.separator = BLOCK_BREAK if tag in _BLOCK_TAGS else self.separator or " "

    def _note_space(self, space: str) -> None:
        if "\n" in space and self.separator != BLOCK_BREAK:
            self.separator = BLOCK_BREAK if space.count("\n") > 1 else "\n"


def read_trec(source: Source) -> ReaderOutput:
    entries = _DOC.split(source.text().replace("\r\n", "\n").replace("\r", "\n"))[1:]
    if not entries:
        raise Unreadable("it holds no <DOC> element")
    for number, entry in enumerate(entries, 1):
        body, *after = _DOC_END.split(entry, maxsplit=1)
        name = html.unescape(found[1]).strip() if (found := _DOCNO.search(body)) else ""
        if after:
            with source.part(f"document {name or number}", may_hide_records=True):
                yield _trec_text(_UNINDEXED.sub(" ", body)).document(name or f"{source.path}:{number}", source)
        else:
            yield Loss(f"document {name or number} has no closing </DOC>", may_hide_records=True)


def _trec_text(body: str) -> _TaggedText:
    """TREC text is loose SGML: a bare `&` or `<` is text, and a tag that is never closed lasts until its next."""
    text, position = _TaggedText(), 0
    tags = list(_MARKUP.finditer(body + "<!>"))
    ever_closed = {tag[2].lower() for tag in tags if tag[1]}
    for tag in tags:
        text.write(_ENTITY.sub(lambda entity: html.unescape(entity[0]), body[position : tag.start()]))
        position, name = tag.end(), (tag[2] or "").lower()
        if name not in ("", "text"):
            if name not in ever_closed:
                text.end(name)
            if not tag[1]:
                text.start(name)
            if tag[1] or tag[3]:
                text.end(name)
    return text


def _numbered(entity: re.Match[bytes]) -> bytes:
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]


def read_xml(source: Source) -> ReaderOutput:
    from lxml import etree

    from askwell.documents.readers.office.packages import parse_xml

    if _DOC.search(opening := source.data[:1000].decode("latin-1")) and _DOCNO.search(opening):
        return read_trec(source)
    # The DTD that would define these is in another file, which is never fetched.
    data = _NAMED_ENTITY.sub(_numbered, source.data) if "<!DOCTYPE" in opening else source.data
    text = _TaggedText()
    for event, element in etree.iterwalk(parse_xml(data), events=("start", "end")):
        name = str(element.tag).rpartition("}")[2].lower() if isinstance(element.tag, str) else ""
        if event == "start" and name:
            text.start(name)
            text.write(element.text or "")
        elif event == "end":
            text.end(name)
            text.write(element.tail or "")
    return [text.document(str(source.path), source)]
