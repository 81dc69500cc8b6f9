"""One reader for each kind of file. A reader's libraries load when it is first used."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from askwell.documents.decoding import suffix_of
from askwell.documents.readers.source import Findings, Source


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: str
    reader: str
    """`module.function` in this package."""
    isolated: bool = False
    """Read in a worker process, since a damaged file could hang or crash its reader."""

    def read(self, source: Source) -> Findings:
        module, function = self.reader.split(".")
        return getattr(import_module(f"{__name__}.{module}"), function)(source)


TEXT = Format("Text", ".txt .text .rst .log .tex .org .adoc", "plain.read")
SCAN = Format("Scan", ".tif .tiff", "scans.read", isolated=True)
FORMATS = (
    TEXT,
    Format("Markdown", ".md .markdown", "markdown.read"),
    Format("HTML", ".html .htm .xhtml", "html.read"),
    Format("CSV", ".csv .tsv .tab", "records.read_delimited"),
    Format("JSON Lines", ".jsonl .ndjson .json", "records.read_json"),
    Format("TREC text", ".trectext .trec .sgml", "tagged.read_trec"),
    Format("XML", ".xml", "tagged.read_xml"),
    Format("PDF", ".pdf", "pdf.read", isolated=True),
    Format("Word", ".docx .docm .dotx", "word.read", isolated=True),
    Format("PowerPoint", ".pptx .pptm", "slides.read", isolated=True),
    Format("Spreadsheet", ".xlsx .xlsm .xls .xlsb .ods", "sheets.read", isolated=True),
    Format("OpenDocument", ".odt .odp", "opendocument.read", isolated=True),
    Format("RTF", ".rtf", "rtf.read", isolated=True),
    Format("EPUB", ".epub", "epub.read", isolated=True),
    Format("Mail", ".eml .mbox", "mail.read", isolated=True),
    Format("Old Word or PowerPoint", ".doc .ppt", "libreoffice.read", isolated=True),
    SCAN,
)
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes.split()}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def format_of(path: Path, *, named: bool = False) -> Format | None:
    """The format that a file's ending stands for. One `named` on its own is tried whatever its ending."""
    suffix = suffix_of(path)
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if named and suffix in PICTURE_SUFFIXES:
        return SCAN
    return TEXT if named or not suffix else None
