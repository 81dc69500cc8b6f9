"""Plain text, stored as it is, but for the colour codes of a terminal's log."""

import re
from collections.abc import Iterator

from askwell.documents.model import Document, Extent
from askwell.documents.readers.source import ReaderOutput, Source

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[ \t]*\r|\u2029")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_TREC_OPENING = re.compile(r"\s*<DOC>.{0,500}?<DOCNO>", re.IGNORECASE | re.DOTALL)


def read(source: Source) -> ReaderOutput:
    text = _COLOUR_CODE.sub("", source.text())  # It would run into the word that it colours.
    if _TREC_OPENING.match(text):  # TREC's own files have no telling ending.
        from askwell.documents.readers.markup.tagged import read_trec

        return read_trec(source)
    path = str(source.path)
    return [Document(path, text, source.plain_title, path, extents=tuple(paragraphs(text)))]


def paragraphs(text: str) -> Iterator[Extent]:
    """The stretches between blank lines, without the space around them."""
    start = 0
    for end in [*(gap.start() for gap in _BLANK_LINE.finditer(text)), len(text)]:
        block = text[start:end].lstrip()
        if block:
            yield Extent("paragraph", end - len(block), end - len(block) + len(block.rstrip()))
        start = end
