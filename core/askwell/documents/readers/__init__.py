"""One reader for each kind of file. A reader's libraries load when it is first used."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from askwell.documents.decoding import Unreadable, suffix_of
from askwell.documents.model import Document
from askwell.documents.readers.source import Loss, Source, failure

EDITION = 1
"""Raise it when the readers make something else of the same file: every project then reads its files again."""


@dataclass(frozen=True)
class FileFormat:
    name: str
    suffixes: str
    reader: str
    """`module.function` in this package."""
    isolated: bool = False
    """Read in a worker process, since a damaged file could hang or crash its reader."""

    def read(self, source: Source) -> list[Document | Loss]:
        """Raises `Unreadable`, however the reader fails."""
        module, _, function = self.reader.rpartition(".")
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        source = replace(source, losses=[])
        try:
            contents = list(reader(source)) if source.data else []
        except Unreadable:
            raise
        except Exception as error:
            raise Unreadable(failure(error, f"it is not a readable {self.name} file")) from error
        return contents + source.losses


TEXT = FileFormat("Text", ".txt .text .rst .log .tex .org .adoc", "plain.read")
SCAN = FileFormat("Scan", ".tif .tiff", "ocr.read", isolated=True)
FORMATS = (
    TEXT,
    FileFormat("Markdown", ".md .markdown", "markup.markdown.read"),
    FileFormat("HTML", ".html .htm .xhtml", "markup.html.reader.read"),
    FileFormat("CSV", ".csv .tsv .tab", "records.read_delimited"),
    FileFormat("JSON Lines", ".jsonl .ndjson .json", "records.read_json"),
    FileFormat("TREC text", ".trectext .trec .sgml", "markup.tagged.read_trec"),
    FileFormat("XML", ".xml", "markup.tagged.read_xml"),
    FileFormat("PDF", ".pdf", "pdf.read", isolated=True),
    FileFormat("Word", ".docx .docm .dotx", "office.word.reader.read", isolated=True),
    FileFormat("PowerPoint", ".pptx .pptm", "office.slides.reader.read", isolated=True),
    FileFormat("Excel", ".xlsx .xlsm", "office.sheets.xlsx.read", isolated=True),
    FileFormat("Excel 97", ".xls", "office.sheets.xls.read", isolated=True),
    FileFormat("OpenDocument", ".odt .odp .ods", "office.opendocument.reader.read", isolated=True),
    FileFormat("RTF", ".rtf", "office.rtf.reader.read", isolated=True),
    FileFormat("EPUB", ".epub", "markup.epub.read", isolated=True),
    FileFormat("Mail", ".eml .mbox", "mail.mime.read", isolated=True),
    FileFormat("Outlook", ".msg", "mail.outlook.read", isolated=True),
    FileFormat("Old Office", ".doc .ppt", "office.libreoffice.read", isolated=True),
    SCAN,
)
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes.split()}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def format_of(path: Path, *, named: bool = False) -> FileFormat | None:
    """The format that a file's ending stands for. One `named` on its own is tried whatever its ending."""
    suffix = suffix_of(path)
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if named and suffix in PICTURE_SUFFIXES:
        return SCAN
    return TEXT if named or not suffix else None
