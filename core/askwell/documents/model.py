"""What every reader makes of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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

    def page_at(self, position: int) -> int | None:
        """The number, from 1, of the page that holds a character."""
        return sum(extent.field == "page" and extent.start <= position for extent in self.extents) or None
