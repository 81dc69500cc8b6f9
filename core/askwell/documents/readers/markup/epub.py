"""EPUB: a book's chapters in their reading order."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote

from askwell.documents.decoding import Unreadable, unzipped
from askwell.documents.readers.markup.html.reader import page_text, write_html
from askwell.documents.readers.office.packages import open_package, parse_xml
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.language.text.dates import iso_date

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> ReaderOutput:
    package = open_package(source)
    contents_path = parse_xml(package.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    contents = parse_xml(package.read(contents_path))
    folder = posixpath.dirname(contents_path)
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in contents.iter("{*}item")
    }
    chapters = [paths.get(id := entry.get("idref"), id) for entry in contents.iter("{*}itemref")]
    encrypted: set[str] = set()
    if _ENCRYPTION in package.namelist():
        with source.part(_ENCRYPTION):
            references = parse_xml(unzipped(package, _ENCRYPTION)).iter("{*}CipherReference")
            encrypted = {unquote(reference.get("URI", "")) for reference in references}
    if not encrypted.isdisjoint(chapters):
        raise Unreadable("it is copy-protected (DRM)")
    outline = Outline()
    for number, chapter in enumerate(dict.fromkeys(chapters), 1):
        with source.part(f"chapter {number}"):
            write_html(outline, source, page_text(unzipped(package, chapter)))
    title, author, date = (
        contents.findtext(f"{{*}}metadata//{{*}}{name}", "") for name in ("title", "creator", "date")
    )
    # Its links lead to its own chapters.
    return [replace(outline.document(source, title, {"author": author, "date": iso_date(date)}), links=())]
