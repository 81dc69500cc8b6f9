"""What every reader makes of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

FieldValue = str | int | float | bool | list[str | int | float]


class Extent(NamedTuple):
    """One element of the text: a `page`, `section`, `heading`, `paragraph`, or a tag of the file's own."""

    field: str
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    name: str
    """A record's `id`, or else the file's path. Adding the same name again replaces the document."""
    text: str
    title: str = ""
    path: str = ""
    """The file that it came from."""
    fields: Mapping[str, FieldValue] = field(default_factory=dict)
    """Metadata, indexed beside the text."""
    extents: tuple[Extent, ...] = ()
    """In document order, an element before those inside it. The n-th `page` is page n, even if empty."""
    links: tuple[tuple[str, str], ...] = ()
    """The name of each document that this one links to, with the link's words."""

    @property
    def date(self) -> str | None:
        stated = self.fields.get("date") or self.fields.get("year")
        return str(stated) if stated else None

    def headings(self) -> list[tuple[Extent, int]]:
        """Each heading, and where it stops applying: at the end of the section it opens, or at the next heading."""
        found: list[tuple[Extent, int]] = []
        open_ended = len(self.text) + 1
        for before, extent in pairwise([Extent("", 0, 0), *(e for e in self.extents if e.field != "page")]):
            if extent.field in ("heading", "head"):
                if found and found[-1][1] == open_ended:
                    found[-1] = found[-1][0], extent.start
                opens_section = before.field.endswith("section") and before.end >= extent.end
                found.append((extent, before.end if opens_section else open_ended))
        return found

    def page_at(self, position: int) -> int | None:
        """The number, from 1, of the page that holds a character."""
        return sum(extent.field == "page" and extent.start <= position for extent in self.extents) or None
