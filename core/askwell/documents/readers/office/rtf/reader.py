"""RTF: paragraphs, lists and tables, then notes, text boxes and running heads."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.formatting import is_page_number, raised, struck
from askwell.documents.readers.markup.cells import Joins, ShadedCell, merged, shaded_table
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.office.rtf.tokens import tokens
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source
from askwell.documents.tables.raw import RawCell, RawTable

SAME_EDGE = 30
"""In twentieths of a point."""
_OF_CHARACTERS = ("b", "strike", "striked", "super", "v", "deleted")
_OF_PARAGRAPHS = ("s", "outlinelevel", "ls", "ilvl", "intbl")
_OF_CELLS = ("clmgf", "clmrg", "clvmgf", "clvmrg", "clcbpat")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)\b[^{};]*?[Hh]eading (\d);")
_COLOURS = re.compile(r"\\colortbl([^{}]*)")
_SAVED = re.compile(r"\\revtim\s*\\yr([12]\d{3})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")

Settings = dict[str, int]


def read(source: Source) -> Findings:
    rtf = source.text().strip()
    if not rtf.startswith(r"{\rtf"):
        raise Unreadable("it is not RTF")
    outline = Outline()
    for piece in rtf_pieces(rtf):
        if piece.kind == "furniture":
            outline.close_sections()
        piece.write(outline)
    saved = "{}-{:0>2}-{:0>2}".format(*found.groups()) if (found := _SAVED.search(rtf)) else ""
    return [outline.document(source, fields={"saved": saved})]


def rtf_pieces(rtf: str) -> list[Piece]:
    walker = _RtfWalker(rtf)
    for word, value in tokens(rtf):
        walker.text(value) if word == "text" else walker.control(word, int(value) if value.strip("-") else 1)
    walker.end_table()
    return walker.pieces


@dataclass
class _Row:
    cells: list[RawCell] = field(default_factory=list)
    layout: list[Settings] = field(default_factory=list)
    """For each cell. It may be given before or after them, or be that of the row above."""
    is_header: bool = False


class _RtfWalker:
    def __init__(self, rtf: str) -> None:
        self.pieces: list[Piece] = []
        self._heading_levels = {int(style): int(level) for style, level in _HEADING_STYLE.findall(rtf)}
        colours = (found[1] if (found := _COLOURS.search(rtf)) else "").split(";")
        self._shades = {at: "" if one.count("255") == 3 else one.strip() for at, one in enumerate(colours)}
        self._groups: list[Settings] = [{}]
        self._run: list[str] = []
        self._marker: str | None = None
        self._is_bold = True
        self._rows: list[_Row] = []
        self._row, self._next_cell = _Row(), Settings()

    def text(self, text: str) -> None:
        state = self._groups[-1]
        if state.get("listtext") or state.get("pntext"):
            self._marker = (self._marker or "") + text
        elif not (state.get("v") or state.get("deleted")):
            self._is_bold &= bool(state.get("b") or state.get("super") or text.isspace())
            text = raised(text) if state.get("super") else text
            self._run.append(struck(text) if state.get("strike") or state.get("striked") else text)

    def control(self, word: str, number: int) -> None:
        state = self._groups[-1]
        if word == "{":
            self._groups.append(dict(state))
        elif word == "}":
            self._groups = self._groups[:-1] or [{}]
        elif word in ("plain", "pard", "nosupersub"):
            for name in {"plain": _OF_CHARACTERS, "pard": _OF_PARAGRAPHS}.get(word, ("super",)):
                state.pop(name, None)
        elif word in ("nestcell", "nestrow") or (word == "par" and (state.get("intbl") or self._row.cells)):
            self._run = [self._line(), " "]
        elif word in ("par", "sect", "page"):
            self._paragraph(state)
        elif word == "cell":
            self._row.cells.append(RawCell(self._line(), is_bold=self._is_bold))
            self._is_bold = True
        elif word == "row":
            self._end_row(state)
        elif word == "trowd":
            self._row.layout, self._row.is_header = [], False
        elif word == "trhdr":
            self._row.is_header = True
        elif word == "cellx":
            self._row.layout.append(self._next_cell | {word: number})
            self._next_cell = {}
        else:
            (self._next_cell if word in _OF_CELLS else state)[word] = number

    def end_table(self) -> None:
        if self._rows:
            self.pieces.append(Piece("table", "", table=self._grid()))
            self._rows = []

    def _line(self) -> str:
        """With its number, but not its bullet."""
        marker, text, self._marker, self._run = (self._marker or "").strip(), "".join(self._run), None, []
        return f"{marker} {text}" if re.search(r"\d|\w[.)]", marker) and text.strip() else text

    def _paragraph(self, state: Settings) -> None:
        is_item, text, self._is_bold = self._marker is not None or state.get("ls"), self._line(), True
        level = state["outlinelevel"] + 1 if "outlinelevel" in state else self._heading_levels.get(state.get("s", 0), 0)
        self.end_table()
        if state.get("furniture"):
            self._furniture(text)
        elif 0 < level < 10:
            self.pieces.append(Piece("heading", text, level))
        elif text.strip():
            self.pieces.append(Piece("item" if is_item else "paragraph", text, state.get("ilvl", 0)))

    def _furniture(self, text: str) -> None:
        if not is_page_number(text) and (piece := Piece("furniture", text)) not in self.pieces[-20:]:
            self.pieces.append(piece)

    def _end_row(self, state: Settings) -> None:
        if state.get("furniture"):
            self._furniture(" ".join(cell.text for cell in self._row.cells))
        else:
            self._rows.append(self._row)
        self._row = _Row([], list(self._row.layout), self._row.is_header)

    def _grid(self) -> RawTable:
        """A cell that spans columns is as a rule only wider, so the columns are told by all the rows' edges."""
        edges: list[int] = []
        for edge in sorted({cell["cellx"] for row in self._rows for cell in row.layout}):
            edges += [] if edges and edge - edges[-1] <= SAME_EDGE else [edge]
        is_regular = len({len(row.cells) for row in self._rows}) == 1
        return shaded_table(merged(self._cells(row, [] if is_regular else edges) for row in self._rows))

    def _cells(self, row: _Row, edges: list[int]) -> Iterator[tuple[ShadedCell, Joins]]:
        column = 0
        for at, cell in enumerate(row.cells):
            layout = row.layout[at] if at < len(row.layout) else {}
            span = max(bisect_left(edges, layout.get("cellx", 0) - SAME_EDGE) + 1 - column, 1)
            colour = self._shades.get(layout.get("clcbpat", -1), "")
            joins: Joins = "above" if "clvmrg" in layout else "left" if "clmrg" in layout else ""
            yield (cell._replace(columns=span, is_header=row.is_header), colour), joins
            column += span
