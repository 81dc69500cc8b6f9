"""From a PDF's pages to an outline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from askwell.documents.decoding import Unreadable
from askwell.documents.readers import ocr
from askwell.documents.readers.hyphens import LineJoiner
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.pdf.columns import Grid
from askwell.documents.readers.pdf.lines import Line, PageText
from askwell.documents.readers.pdf.margins import without_margins
from askwell.documents.readers.pdf.paragraphs import Paragraph, blocks_of, runs_on
from askwell.documents.readers.source import Findings, Loss, Source
from askwell.language.text.dates import iso_date
from askwell.wording import some_of

STAMP_CHARACTERS = 60
"""A scanned page may carry this much real text, such as a stamp or a page number."""
SCAN_PIXELS = 3300
"""The longer side of a page as Tesseract gets it: about 300 to the inch."""
HEADING_CHARACTERS = 150
_PROPERTIES = ("Title", "Author", "Keywords", "CreationDate")
_REMARK_KEYS = {raw.FPDF_ANNOT_TEXT: b"Contents", raw.FPDF_ANNOT_FREETEXT: b"Contents", raw.FPDF_ANNOT_WIDGET: b"V"}


@dataclass
class _Page:
    lines: list[Line]
    asides: list[str]
    """Comments, filled-in fields, running heads, footnotes and scanned text: all that is not in the flow."""
    blocks: list[Paragraph | Grid] = field(default_factory=list)


def read(source: Source) -> Findings:
    pages, unread = [], []
    title, fields = "", {}
    with closing(_open(source)) as pdf:
        with source.part("its properties"):
            title, author, keywords, created = map(pdf.get_metadata_value, _PROPERTIES)
            fields = {"author": author, "keywords": keywords, "saved": iso_date(created)}
        for index in range(len(pdf)):
            pages.append(found := _Page([], []))  # A page that is lost keeps its number.
            with source.part(f"page {index + 1}"), closing(pdf[index]) as page:
                found.lines += PageText(page).lines()
                found.asides += _remarks(page)
                if _is_scan(page, found.lines):
                    if ocr.has_tesseract():
                        found.asides += ocr.recognize(source, _picture_of(page))
                    else:
                        unread.append(str(index + 1))
            source.still_working()
    yield _Typesetter(pages).outline().document(source, title, fields)
    if unread:
        where = "" if len(unread) == len(pages) else f" on page {some_of(unread)}"
        yield Loss(f"it has no text{where}, only pictures; {ocr.ADVICE}")


def _open(source: Source) -> pypdfium2.PdfDocument:
    # A folder's password is offered to all its files, and PDFium refuses a wrong one even where none is needed.
    for password in dict.fromkeys([source.password, ""]):
        try:
            return pypdfium2.PdfDocument(source.data, password or None)
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise Unreadable("it is protected in a way that only its own viewer opens") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise Unreadable("it is damaged, or not a PDF") from error
    raise source.locked()


def _is_scan(page: pypdfium2.PdfPage, lines: Sequence[Line]) -> bool:
    if sum(len(line.text) for line in lines) > STAMP_CHARACTERS:
        return False
    bounds = [picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(bounds) and (not lines or 2 * covered > page.get_width() * page.get_height())


def _picture_of(page: pypdfium2.PdfPage) -> bytes:
    """The page as a PGM file."""
    bitmap = page.render(SCAN_PIXELS / max(page.get_size()), grayscale=True)
    return b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy().tobytes()


def _remarks(page: pypdfium2.PdfPage) -> Iterator[str]:
    """The comments on a page, and what was typed into its form fields."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        key = _REMARK_KEYS.get(raw.FPDFAnnot_GetSubtype(annotation))
        if key and (text := _annotation_text(annotation, key)) not in ("", "Off"):
            label = _annotation_text(annotation, b"TU") or _annotation_text(annotation, b"T")
            yield f"{label}: {text}" if label else text
        raw.FPDFPage_CloseAnnot(annotation)


def _annotation_text(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    buffer = create_string_buffer(raw.FPDFAnnot_GetStringValue(annotation, key, None, 0))
    raw.FPDFAnnot_GetStringValue(annotation, key, cast(buffer, POINTER(c_ushort)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _text_of(paragraph: Paragraph) -> str:
    return "\n".join(line.text for line in paragraph)


class _Typesetter:
    """Decides, with the whole document in view, what is heading, body, running head and footnote."""

    def __init__(self, pages: Sequence[_Page]) -> None:
        self._pages = pages
        lines = [line for page in pages for line in page.lines]
        characters: Counter[tuple[float, bool]] = Counter()
        for line in lines:
            characters[round(line.size * 2) / 2, line.bold] += len(line.text)
        self._body_size, self._body_is_bold = max(characters, key=characters.__getitem__, default=(10.0, False))
        texts = [line.text for line in lines] + [aside for page in pages for aside in page.asides]
        self._joiner = LineJoiner("\n".join(texts))
        for page, (own, heads) in zip(pages, without_margins([p.lines for p in pages], self._body_size), strict=True):
            page.blocks = list(blocks_of(own))
            page.asides[:0] = [*self._take_footnotes(page.blocks), *heads]

    def outline(self) -> Outline:
        outline = Outline()
        asides: list[str] = []
        carried, continuing = "", False
        for page, following in zip(self._pages, [*self._pages[1:], None], strict=True):
            outline.new_page()
            asides += page.asides
            for block in page.blocks:
                if isinstance(block, list):
                    outline.table(block)
                    continue
                text, level = carried + _text_of(block), self._heading_level(block)
                goes_on = not level and block is page.blocks[-1] and self._goes_on(block, following)
                if goes_on and not continuing:  # Notes go before a paragraph that would carry them to the next page.
                    self._write_asides(outline, asides)
                text, carried = _hold_back_broken_word(text) if goes_on else (text, "")
                if continuing:
                    outline.continue_paragraph(self._joiner.join(text))
                elif level:
                    outline.heading(self._joiner.join(text), level)
                else:
                    outline.paragraph(self._joiner.join(text))
                continuing = goes_on
            if not continuing:
                self._write_asides(outline, asides)
        return outline

    def _write_asides(self, outline: Outline, asides: list[str]) -> None:
        while asides:
            outline.paragraph(self._joiner.join(asides.pop(0)))

    @staticmethod
    def _goes_on(paragraph: Paragraph, following: _Page | None) -> bool:
        opening = following.blocks[0] if following and following.blocks else None
        return isinstance(opening, tuple) and runs_on(paragraph, opening[0])

    def _take_footnotes(self, blocks: list[Paragraph | Grid]) -> list[str]:
        """Remove and return the paragraphs in small type that end a page."""
        notes: list[str] = []
        while len(blocks) > 1 and isinstance(last := blocks[-1], tuple) and last[0].size < 0.92 * self._body_size:
            notes.insert(0, _text_of(last))
            blocks.pop()
        return notes

    def _heading_level(self, paragraph: Paragraph) -> int:
        """Lower for larger type; 0 for a paragraph that is no heading."""
        text, line = _text_of(paragraph), paragraph[0]
        stands_out = line.size > 1.12 * self._body_size or (line.bold and not self._body_is_bold)
        if stands_out and len(text) <= HEADING_CHARACTERS and not text.endswith(".") and any(map(str.isalpha, text)):
            return max(1, round(100 * self._body_size / line.size))
        return 0


def _hold_back_broken_word(text: str) -> tuple[str, str]:
    """Part a page's last paragraph from a word that a hyphen breaks, which is to start the next page."""
    *rest, word = text.rsplit(maxsplit=1)
    return (rest[0], word + "\n") if rest and word.endswith("-") else (text, "")
