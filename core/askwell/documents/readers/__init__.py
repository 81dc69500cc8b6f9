"""One reader for each kind of file. A reader's libraries load when it is first used."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from askwell.documents.decoding import Unreadable, suffix_of
from askwell.documents.model import Document
from askwell.documents.readers.source import Loss, Source, failure


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: str
    reader: str
    """`module.function` in this package."""
    isolated: bool = False
    """Read in a worker process, since a damaged file could hang or crash its reader."""

    def read(self, source: Source) -> list[Document | Loss]:
        """Raises `Unreadable`, however the reader fails."""
        module, function = self.reader.split(".")
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        source = replace(source, losses=[])
        try:
            findings = list(reader(source)) if source.data else []
        except Unreadable:
            raise
        except Exception as error:
            raise Unreadable(failure(error, f"it is not a readable {self.name} file")) from error
        return findings + source.losses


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
    Format("Excel", ".xlsx .xlsm", "sheets.read", isolated=True),
    Format("OpenDocument", ".odt .odp .ods", "opendocument.read", isolated=True),
    Format("RTF", ".rtf", "rtf.read", isolated=True),
    Format("EPUB", ".epub", "epub.read", isolated=True),
    Format("Mail", ".eml .mbox", "mail.read", isolated=True),
    Format("Old Office", ".doc .ppt .xls", "libreoffice.read", isolated=True),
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
