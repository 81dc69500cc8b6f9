"""PDF: the text of each page in reading order, with paragraphs kept whole across columns and pages."""

from askwell.documents.readers.pdf.reader import read

__all__ = ["read"]
