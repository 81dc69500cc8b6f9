"""RTF: paragraphs, lists and tables, then notes, text boxes and running heads."""

import re

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.formatting import is_page_number, raised, struck
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.office.rtf.tables import LAYOUT_WORDS, Rows
from askwell.documents.readers.office.rtf.tokens import tokens
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source

_OF_CHARACTERS = ("b", "strike", "striked", "super", "v", "deleted")
_OF_PARAGRAPHS = ("s", "outlinelevel", "ls", "ilvl", "intbl", "itap")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)\b[^{};]*?[Hh]eading (\d);")
_COLOURS = re.compile(r"\\colortbl([^{}]*)")
_SAVED = re.compile(r"\\revtim\s*\\yr([12]\d{3})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")

Settings = dict[str, int]


def read(source: Source) -> ReaderOutput:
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


class _RtfWalker:
    def __init__(self, rtf: str) -> None:
        self.pieces: list[Piece] = []
        self._heading_levels = {int(style): int(level) for style, level in _HEADING_STYLE.findall(rtf)}
        colours = (found[1] if (found := _COLOURS.search(rtf)) else "").split(";")
        shades = {at: "" if one.count("255") == 3 else one.strip() for at, one in enumerate(colours)}
        self._groups: list[Settings] = [{}]
        self._run: list[str] = []
        self._marker: str | None = None
        self._is_bold = True
        self._outer, self._inner = Rows(shades), Rows(shades)
        self._inner_tables: list[Piece] = []
        """A cell cannot hold a grid, so these follow the table that they are in."""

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
        elif word == "par" and (state.get("intbl") or self._outer.current.cells):
            (self._inner if state.get("itap", 1) > 1 else self._outer).lines.append(self._line())
        elif word in ("par", "sect", "page"):
            self._paragraph(state)
        elif word in ("cell", "nestcell"):
            (self._outer if word == "cell" else self._inner).end_cell(self._line(), is_bold=self._is_bold)
            self._is_bold = True
            if word == "cell" and (self._inner.finished or self._inner.current.cells):
                self._inner.end_row()
                self._inner_tables.append(Piece("table", "", table=self._inner.take_table()))
        elif word == "nestrow":
            self._inner.end_row()
        elif word == "row":
            self._outer.end_row()
            if state.get("furniture"):
                self._furniture(" ".join(cell.text for cell in self._outer.finished.pop().cells))
        elif word in LAYOUT_WORDS:
            (self._inner if state.get("nesttableprops") else self._outer).lay_out(word, number)
        else:
            state[word] = number

    def end_table(self) -> None:
        """Text that no end of a cell or a row came for is kept too."""
        if self._outer.lines:
            self._outer.end_cell("", is_bold=False)
        if self._outer.current.cells:
            self._outer.end_row()
        if self._outer.finished:
            self.pieces += [Piece("table", "", table=self._outer.take_table()), *self._inner_tables]
            self._inner_tables = []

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
