"""The zip archives and XML that office formats are made of."""

import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from lxml import etree

from askwell.documents import limits
from askwell.documents.decoding import Unreadable, check_unpacked_size
from askwell.documents.readers.source import TOO_DEEP, Source

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
EXCELS_OWN_PASSWORD = "VelvetSweatshop"
"""It opens a workbook that is only protected from change."""

Element: TypeAlias = etree._Element


def unlocked(source: Source) -> Source:
    """An Office file as it would be without its password."""
    if not source.data.startswith(COMPOUND_FILE):
        return source
    import msoffcrypto
    from msoffcrypto.exceptions import DecryptionError, InvalidKeyError

    try:
        file = msoffcrypto.OfficeFile(io.BytesIO(source.data))
        if not file.is_encrypted():
            return source
    except Exception:  # It knows fewer of the old formats than LibreOffice does.
        return source
    for password in filter(None, (source.password, EXCELS_OWN_PASSWORD)):
        with suppress(DecryptionError, InvalidKeyError), io.BytesIO() as plain:
            file.load_key(password=password)
            file.decrypt(plain)
            return replace(source, data=plain.getvalue())
    raise source.locked()


def open_package(source: Source) -> zipfile.ZipFile:
    """The archive, once it is known to be of a size that can be unpacked."""
    if source.data.startswith(COMPOUND_FILE):
        raise Unreadable("it is damaged, or in an older format than its ending says")
    try:
        package = zipfile.ZipFile(io.BytesIO(source.data))
    except zipfile.BadZipFile as error:
        raise Unreadable("it is damaged, or not the kind of file that its ending says") from error
    check_unpacked_size(sum(member.file_size for member in package.infolist()))
    return package


def parse_xml(data: bytes) -> Element:
    """Parse without fetching anything that the file refers to."""
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            TOO_DEEP if "Excessive depth" in error.msg else f"its XML is not well formed ({error.msg})"
        ) from error
    check_nesting(root)
    return root


def check_nesting(root: Element) -> None:
    if root.xpath(f"boolean({'/'.join('*' * limits.NESTING)})"):
        raise Unreadable(TOO_DEEP)
