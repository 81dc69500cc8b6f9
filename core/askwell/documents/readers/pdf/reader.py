"""From a PDF's pages to an outline."""

from collections.abc import Sequence
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from askwell.documents.decoding import Unreadable
from askwell.documents.readers import ocr
from askwell.documents.readers.pdf.layout import Inset, lines_of
from askwell.documents.readers.pdf.page.forms import annotations_of
from askwell.documents.readers.pdf.page.lines import Line
from askwell.documents.readers.pdf.tables.table import Table
from askwell.documents.readers.pdf.typesetter import Page, Typesetter
from askwell.documents.readers.source import Loss, ReaderOutput, Source
from askwell.language.text.dates import iso_date
from askwell.wording import some_of

STAMP_CHARACTERS = 60
"""A scanned page may carry this much real text, such as a stamp or a page number."""
SCAN_PIXELS = 3300
"""The longer side of a page as Tesseract gets it: about 300 to the inch."""
_PROPERTIES = ("Title", "Author", "Keywords", "CreationDate")


def read(source: Source) -> ReaderOutput:
    pages, unread = list[Page](), []
    title, fields = "", {}
    with closing(_open(source)) as pdf:
        with source.part("its properties"):
            title, author, keywords, created = map(pdf.get_metadata_value, _PROPERTIES)
            fields = {"author": author, "keywords": keywords, "saved": iso_date(created)}
        with source.part("its form"):
            pdf.init_forms()
        for index in range(len(pdf)):
            open_table = _last_table(pages[-1].lines) if pages else None
            pages.append(found := Page([], []))  # A page that is lost keeps its number.
            with source.part(f"page {index + 1}"), closing(pdf[index]) as page:
                annotations = annotations_of(page)
                found.lines, found.unseen = lines_of(page, annotations, open_table)
                found.asides += annotations.remarks
                if _is_scan(page, found.lines):
                    if ocr.has_tesseract():
                        found.asides += ocr.recognize(source, _picture_of(page))
                    else:
                        unread.append(str(index + 1))
            source.still_working()
    yield Typesetter(pages).outline().document(source, title, fields)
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


def _last_table(lines: Sequence[Line]) -> Table | None:
    tables = [(it.baseline, it.content) for it in lines if isinstance(it, Inset) and isinstance(it.content, Table)]
    return max(tables, key=lambda table: table[0])[1] if tables else None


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
