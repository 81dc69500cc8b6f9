"""Blocks that are not yet written, for a reader that must see what follows before it knows whose they are."""

from dataclasses import dataclass
from typing import Literal

from askwell.documents.readers.outline import Outline
from askwell.documents.tables.raw import RawTable

PieceKind = Literal["paragraph", "heading", "item", "pair", "code", "furniture", "table"]


@dataclass(frozen=True)
class Piece:
    kind: PieceKind
    text: str
    """Of a table, its caption."""
    level: int = 0
    label: str = ""
    table: RawTable | None = None
    depth: int = 0
    """How many quotations it lies in."""

    def write(self, outline: Outline) -> None:
        match self.kind:
            case "heading":
                outline.heading(self.text, self.level)
            case "item":
                outline.item(self.text, self.level)
            case "pair":
                outline.pair(self.label, self.text)
            case "code":
                outline.code(self.text)
            case "furniture":
                outline.furniture(self.text)
            case "table":
                outline.table(self.table or [], self.text)
            case "paragraph":
                outline.paragraph(self.text)
