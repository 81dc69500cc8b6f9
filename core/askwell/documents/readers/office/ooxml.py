"""What Word, PowerPoint and Excel files have in common: their properties, and parts that name each other."""

import posixpath
from typing import IO
from urllib.parse import unquote
from zipfile import ZipFile

from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.office.salvage import target_of
from askwell.language.text.dates import iso_date

RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
TRUE = ("1", "true", "on")
_PROPERTIES = "docProps/core.xml"


def properties(file: IO[bytes]) -> tuple[str, dict[str, str]]:
    """The title that a file states, and its fields. The date on which it was created is often its template's."""
    package = ZipFile(file)
    stated = parse_xml(package.read(_PROPERTIES) if _PROPERTIES in package.namelist() else b"<none/>")
    title, author, keywords, modified, created = (
        stated.findtext(f"{{*}}{name}", "") for name in ("title", "creator", "keywords", "modified", "created")
    )
    return title, {"author": author, "keywords": keywords, "saved": iso_date(modified or created)}


def related(package: ZipFile, part: str, kind: str) -> dict[str, str]:
    """The names of the parts of one kind that a part refers to, by their ids. The package itself is the part ""."""
    folder, name = posixpath.split(part)
    relations, names = posixpath.join(folder, "_rels", f"{name}.rels"), package.NameToInfo
    if relations not in names:
        return {}
    found = (one for one in parse_xml(package.read(relations)) if one.get("Type", "").endswith(f"/{kind}"))
    targets = {one.get("Id"): target_of(relations, one) for one in found if one.get("TargetMode") != "External"}
    return {id: target if target in names else unquote(target) for id, target in targets.items()}


def choose_content(root: Element) -> None:
    """Of content that is there in two forms, keep the newer. For an equation, the older is only a picture."""
    for both in list(root.iter(COMPATIBILITY + "AlternateContent")):
        for chosen in list(both[0]) if len(both) else []:
            both.addprevious(chosen)
        both.getparent().remove(both)
