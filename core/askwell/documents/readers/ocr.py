"""Pictures of text, read by Tesseract."""

import io
import warnings
from itertools import count

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.external_converters import find_program, run_program
from askwell.documents.readers.hyphens import LineJoiner
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source

ADVICE = "install Tesseract to have scans read"
_TIFF = (b"II*\0", b"MM\0*")
_SIGNATURES = (*_TIFF, b"\x89PNG", b"\xff\xd8\xff")


def read(source: Source) -> ReaderOutput:
    # Tesseract takes any other input for a list of files or addresses to read.
    if not source.data.startswith(_SIGNATURES):
        raise Unreadable("it is not a TIFF, PNG or JPEG picture")
    if not has_tesseract():
        raise Unreadable(f"it has no text, only pictures; {ADVICE}")
    pages = _tiff_pages(source) if source.data.startswith(_TIFF) else [recognize(source, source.data)]
    joiner = LineJoiner("\n".join(paragraph for page in pages for paragraph in page))
    outline = Outline()
    for page in pages:
        outline.new_page()
        for paragraph in page:
            outline.paragraph(joiner.join(paragraph))
    return [outline.document(source)]


def has_tesseract() -> bool:
    return find_program("tesseract") is not None


def recognize(source: Source, picture: bytes) -> list[str]:
    """The paragraphs of a picture of one page, with their line breaks."""
    output = run_program("tesseract", ["stdin", "stdout"], source, picture)
    paragraphs = output.decode(errors="replace").replace("\r\n", "\n").split("\n\n")
    return [paragraph.strip() for paragraph in paragraphs if paragraph.strip()]


def _tiff_pages(source: Source) -> list[list[str]]:
    """Given the whole file, Tesseract stops at a damaged page without a word, and has one time limit for all."""
    from PIL import Image

    pages: list[list[str]] = []
    # Of damage, which is named as a loss.
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(source.data)) as tiff:
        for index in count():
            with source.part(f"page {index + 1}"):
                try:
                    tiff.seek(index)
                except EOFError:
                    break
                pages.append([])
                picture = tiff if tiff.mode in ("1", "L", "I;16", "I;16B", "RGBA") else tiff.convert("RGB")
                picture.save(png := io.BytesIO(), "PNG", dpi=tiff.info.get("dpi"), compress_level=1)
                pages[-1] = recognize(source, png.getvalue())
            if len(pages) == index:  # Each page says where the next one is, so none can be found beyond this.
                break
    return pages
