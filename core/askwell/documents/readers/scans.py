"""Pictures of text, read by Tesseract."""

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.hyphens import LineJoiner
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.programs import find_program, run_program
from askwell.documents.readers.source import Findings, Source

ADVICE = "install Tesseract to have scans read"
_SIGNATURES = (b"II*\0", b"MM\0*", b"\x89PNG", b"\xff\xd8\xff")


def read(source: Source) -> Findings:
    # Tesseract takes any other input for a list of files or addresses to read.
    if not source.data.startswith(_SIGNATURES):
        raise Unreadable("it is not a TIFF, PNG or JPEG picture")
    if not has_tesseract():
        raise Unreadable(f"it has no text, only pictures; {ADVICE}")
    pages = recognize(source, source.data)
    joiner = LineJoiner("\n".join(paragraph for page in pages for paragraph in page))
    outline = Outline()
    for page in pages:
        outline.new_page()
        for paragraph in page:
            outline.paragraph(joiner.join(paragraph))
    return [outline.document(source)]


def has_tesseract() -> bool:
    return find_program("tesseract") is not None


def recognize(source: Source, picture: bytes) -> list[list[str]]:
    """The paragraphs of each page of a picture file, with their line breaks."""
    output = run_program("tesseract", ["stdin", "stdout"], source, picture)
    pages = output.decode(errors="replace").replace("\r\n", "\n").removesuffix("\f").split("\f")
    return [[paragraph.strip() for paragraph in page.split("\n\n") if paragraph.strip()] for page in pages]
