"""Decides, with the whole document in view, what is heading, body, listing, running head and footnote."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from askwell.documents.readers.hyphens import LineJoiner
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.pdf.layout import Inset
from askwell.documents.readers.pdf.margins import without_margins
from askwell.documents.readers.pdf.page.lines import CAPTION, Line
from askwell.documents.readers.pdf.paragraphs import Paragraph, blocks_of, is_code, listing, runs_on
from askwell.documents.readers.pdf.tables.table import Table, raw_table
from askwell.documents.structure.blocks import TICKED, UNTICKED

HEADING_CHARACTERS = 150
CAPTION_PARTS = 4
_CONTINUED = re.compile(r"(?i)\bcontinued\b|\bcont'?d\b|\(cont\.?\)")
_BEFORE_BOX = re.compile(rf" (?=[{TICKED}{UNTICKED}] ?\w)")

Block = Paragraph | Inset


@dataclass
class Page:
    lines: list[Line]
    asides: list[str]
    """Comments, footnotes and scanned text: all that is not in the flow."""
    unseen: list[str] = field(default_factory=list)
    """The lines that lie off its edge."""
    heads: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


class Typesetter:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages, self._outline = pages, Outline()
        lines = [line for page in pages for line in page.lines]
        characters: Counter[tuple[float, bool]] = Counter()
        for line in lines:
            # A table's type is often smaller, and counts only where there is little else.
            characters[round(line.size * 2) / 2, line.bold] += len(line.text) // (4 if isinstance(line, Inset) else 1)
        self._body_size, self._body_is_bold = max(characters, key=characters.__getitem__, default=(10.0, False))
        self._has_code = sum(len(line.text) for line in lines if line.monospaced) < 0.8 * characters.total()
        texts = [line.text for line in lines] + [aside for page in pages for aside in page.asides]
        self._joiner = LineJoiner("\n".join(texts))
        for page, (own, heads) in zip(pages, without_margins([p.lines for p in pages], self._body_size), strict=True):
            page.blocks, page.heads = list(blocks_of(own, self._has_code)), heads
            page.asides[:0] = self._take_footnotes(page.blocks)
        if any(page.unseen for page in pages):
            self._keep_unseen(set(" ".join(texts).split()))
        self._waiting: list[Page] = []
        """Those whose asides and running heads are not written yet."""

    def outline(self) -> Outline:
        outline, carried, continuing, turned = self._outline, "", False, 0
        for number, page in enumerate(self._pages):
            if number >= turned:
                outline.new_page()
                self._waiting.append(page)
            captions = _take_captions(page.blocks)
            for block in page.blocks:
                if isinstance(block, Inset):
                    if isinstance(block.content, Table):
                        turned = self._write_table(block, block.content, number, captions.get(block, ""))
                    else:
                        self._write_pairs(block)
                    continue
                if self._has_code and is_code(block) and not continuing:
                    outline.code(listing(block))
                    continue
                text, level = carried + _text_of(block), self._heading_level(block)
                goes_on = not level and block is page.blocks[-1] and self._goes_on(block, number + 1)
                if goes_on and not continuing:  # Notes go before a paragraph that would carry them to the next page.
                    self._write_asides()
                text, carried = _hold_back_broken_word(text) if goes_on else (text, "")
                if continuing:
                    outline.continue_paragraph(self._joiner.join(text))
                elif level:
                    outline.heading(self._joiner.join(text), level)
                else:
                    self._write_paragraph(text)
                continuing = goes_on
            if not continuing and number + 1 >= turned:
                self._write_asides()
        return outline

    def _keep_unseen(self, words: set[str]) -> None:
        """Unless they are printed on another page, as they are where a spread was cut in two."""
        for page in self._pages:
            page.asides.append("\n".join(text for text in page.unseen if not words.issuperset(text.split())))

    def _write_paragraph(self, lines: str) -> None:
        for text in _BEFORE_BOX.split(self._joiner.join(lines)):
            self._outline.paragraph(text)

    def _write_pairs(self, inset: Inset) -> None:
        for label, value in inset.content if not isinstance(inset.content, Table) else ():
            if label and not _BEFORE_BOX.search(f" {value}"):
                self._outline.pair(self._joiner.join(label), self._joiner.join(value))
            else:
                self._write_paragraph(f"{label} {value}")

    def _write_table(self, inset: Inset, table: Table, number: int, caption: str) -> int:
        """With its parts on later pages, which are taken from those. Gives the number of pages begun."""
        parts, last = [table], inset
        while number + 1 < len(self._pages) and _is_last(last, self._pages[number].blocks):
            page = self._pages[number + 1]
            notices = page.blocks[:1] if page.blocks and _is_notice(page.blocks[0]) else []
            first = next(iter(page.blocks[len(notices) :]), None)
            if not (isinstance(first, Inset) and isinstance(first.content, Table) and first.content.columns_in(table)):
                break
            for blocks, at in ((self._pages[number].blocks, -1), (page.blocks, 0)):
                if _is_notice(notice := blocks[at]) and isinstance(notice, tuple):
                    page.heads.append(self._joiner.join(_text_of(notice)))
                    del blocks[at]
            parts.append(first.content)
            self._waiting.append(page)
            if len(parts) > 2:
                self._pages[number].blocks.clear()
            last, number = first, number + 1
        if len(parts) > 1:
            self._pages[number].blocks.remove(last)
        self._outline.table(raw_table(parts, self._joiner.join), self._joiner.join(caption))
        return number + 1

    def _write_asides(self) -> None:
        for page in self._waiting:
            for aside in page.asides:
                self._outline.paragraph(self._joiner.join(aside))
            for head in page.heads:
                self._outline.furniture(head)
        self._waiting.clear()

    def _goes_on(self, paragraph: Paragraph, following: int) -> bool:
        blocks = self._pages[following].blocks if following < len(self._pages) else []
        opening = blocks[0] if blocks else None
        return (
            isinstance(opening, tuple)
            and not CAPTION.match(opening[0].text)
            and not (self._has_code and is_code(opening))
            and runs_on(paragraph, opening[0])
        )

    def _take_footnotes(self, blocks: list[Block]) -> list[str]:
        """Remove and return the paragraphs in small type that end a page."""
        notes: list[str] = []
        while len(blocks) > 1 and isinstance(last := blocks[-1], tuple) and last[0].size < 0.92 * self._body_size:
            if self._has_code and is_code(last):
                break
            notes.insert(0, _text_of(last))
            blocks.pop()
        return notes

    def _heading_level(self, paragraph: Paragraph) -> int:
        """Lower for larger type; 0 for a paragraph that is no heading."""
        text, line = _text_of(paragraph), paragraph[0]
        stands_out = line.size > 1.12 * self._body_size or (line.bold and not self._body_is_bold)
        is_worded = any(map(str.isalpha, text)) and TICKED not in text and UNTICKED not in text
        if stands_out and len(text) <= HEADING_CHARACTERS and not text.endswith(".") and is_worded:
            return max(1, round(100 * self._body_size / line.size))
        return 0


def _text_of(paragraph: Paragraph) -> str:
    return "\n".join(line.text for line in paragraph)


def _take_captions(blocks: list[Block]) -> dict[Inset, str]:
    """A numbered caption may be long, and is often set in several types: its number, its title and then the unit."""
    captions = {}
    for end in range(len(blocks) - 1, 0, -1):
        table = blocks[end] if end < len(blocks) else None
        if isinstance(table, Inset) and isinstance(table.content, Table):
            parts: list[Paragraph] = []
            for block in reversed(blocks[max(0, end - CAPTION_PARTS) : end]):
                below = parts[0][0] if parts else table
                if isinstance(block, Inset) or not 0 < below.top - block[-1].top < 3.5 * below.size:
                    break
                parts.insert(0, block)
                if CAPTION.match(block[0].text):
                    if 1 < sum(map(len, parts)) < 8:
                        captions[table] = "\n".join(map(_text_of, parts))
                        del blocks[end - len(parts) : end]
                    break
    return captions


def _is_notice(block: Block) -> bool:
    """That a table is continued."""
    return isinstance(block, tuple) and len(block) < 4 and bool(_CONTINUED.search(_text_of(block)))


def _is_last(inset: Inset, blocks: Sequence[Block]) -> bool:
    return blocks[-1] is inset or (_is_notice(blocks[-1]) and blocks[-2] is inset)


def _hold_back_broken_word(text: str) -> tuple[str, str]:
    """Part a page's last paragraph from a word that a hyphen breaks, which is to start the next page."""
    *rest, word = text.rsplit(maxsplit=1)
    return (rest[0], word + "\n") if rest and word.endswith("-") else (text, "")
