"""Setting aside the damaged parts of a Word, PowerPoint or Excel file. Their libraries load all parts or none."""

import io
import posixpath
import re
from contextlib import suppress
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from askwell.documents.decoding import Unreadable, unzipped
from askwell.documents.readers.office.packages import Element, open_package, parse_xml, unlocked
from askwell.documents.readers.source import Source

_STAND_IN = b"<damaged/>"
_NO_RELATIONS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_STRICT_NAME = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


def salvaged(source: Source) -> io.BytesIO:
    """The file without its password, with a stand-in for each part that is damaged or missing, which is named.

    Strict Open XML gets the usual namespaces, which are all that sets its text apart.
    """
    source = unlocked(source)
    package = open_package(source)
    names, replaced = set(package.namelist()), {}
    for name in sorted(names):
        if not _is_sound(package, name):
            replaced[name] = _NO_RELATIONS if name.endswith(".rels") else _STAND_IN
            if _is_xml(name):  # A picture's text is not read anyway.
                source.lose(f"its part {name} is damaged")
        elif name.endswith(".rels"):
            relations = parse_xml(package.read(name))
            for relation in relations.xpath("*[not(@TargetMode = 'External')]"):
                if (target := target_of(name, relation)) in names or unquote(target) in names:
                    continue
                if not _is_xml(target):
                    relations.remove(relation)
                    replaced[name] = etree.tostring(relations)
                elif target not in replaced:
                    replaced[target] = _STAND_IN
                    source.lose(f"its part {target} is missing")
    is_strict = "_rels/.rels" in names - replaced.keys() and _STRICT_NAME.search(package.read("_rels/.rels"))
    if not (replaced or is_strict):
        return io.BytesIO(source.data)
    with ZipFile(copy := io.BytesIO(), "w") as mended:
        for name in dict.fromkeys([*package.namelist(), *replaced]):
            data = replaced.get(name) or package.read(name)
            if is_strict and _is_xml(name):
                data = _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
            mended.writestr(name, data)
    return copy


def is_stand_in(root: Element) -> bool:
    return root.tag == "damaged"


def _is_xml(name: str) -> bool:
    return name.endswith((".xml", ".rels"))


def _is_sound(package: ZipFile, name: str) -> bool:
    with suppress(Unreadable, etree.XMLSyntaxError):
        data = unzipped(package, name)
        if _is_xml(name):
            etree.fromstring(data, etree.XMLParser(target=_NoTree(), resolve_entities=False, huge_tree=True))
        return True
    return False


class _NoTree:
    """A large sheet's tree would take many times its size."""

    def close(self) -> None:
        pass


def target_of(relations_name: str, relation: Element) -> str:
    folder = posixpath.dirname(posixpath.dirname(relations_name))
    return posixpath.normpath(posixpath.join("/", folder, relation.get("Target", ""))).lstrip("/")
