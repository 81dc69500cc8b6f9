"""EPUB: a book's chapters in their reading order."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote

from askwell.documents.decoding import Unreadable, decode
from askwell.documents.readers.dates import iso_date
from askwell.documents.readers.html import write_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.packages import open_package, parse_xml
from askwell.documents.readers.source import Findings, Source

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> Findings:
    package = open_package(source)
    contents_path = parse_xml(package.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    contents = parse_xml(package.read(contents_path))
    addresses = {item.get("id"): unquote(item.get("href", "")) for item in contents.iter("{*}item")}
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(contents_path), addresses[entry.get("idref")]))
        for entry in contents.iter("{*}itemref")
    ]
    if _ENCRYPTION in package.namelist():
        encrypted = parse_xml(package.read(_ENCRYPTION)).iter("{*}CipherReference")
        if any(unquote(part.get("URI", "")) in chapters for part in encrypted):
            raise Unreadable("it is copy-protected (DRM)")
    outline = Outline()
    for chapter in dict.fromkeys(chapters):
        write_html(outline, source, decode(package.read(chapter)))
    title, author, date = (
        contents.findtext(f"{{*}}metadata//{{*}}{name}", "") for name in ("title", "creator", "date")
    )
    # Its links lead to its own chapters.
    return [replace(outline.document(source, title, {"author": author, "date": iso_date(date)}), links=())]
