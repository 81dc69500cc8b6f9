"""Lines of print, and the pieces that wide gaps cut them into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from askwell.documents.readers.formatting import STRIKE_OFF, STRIKE_ON
from askwell.documents.structure.blocks import TICKED, UNTICKED

MARKER = re.compile(
    r"[•◦▪■●○‣·*–➢➤►▶❖◆♦✓✔❑☒☐\x7f\uf020-\uf0ff-]|\(?(\d{1,2}(\.\d+)*|[a-z]|[ivx]+)[.)]|\(([A-Z]|[IVX]+)\)|[QA][.:]"
)
"""What opens an item of a list, or a turn in a transcript."""
CAPTION = re.compile(r"(?i:table|tab\.|figure|fig\.|exhibit|chart)\s+[A-Z]{0,3}[-.]?[\dIVX]")
ASCENT, DESCENT = 0.75, 0.2
"""In units of the type size."""
_NUMBERING = re.compile(r"\d+(\.\d+)+\.|[A-Z]\.|[IVX]+\.|\[\d+\]|[^\w$€£#%]{1,3}|o")
_FIGURE = re.compile(
    rf"[{STRIKE_ON}]?(?:\W*+(?:\d[\d\W]*+[a-zA-Z]{{0,2}}\W*+)?|[nN][./]?[aA]\.?|\([XNSD]\))[{STRIKE_OFF}]?"
)
_LEFT_HANGING = re.compile(r"(?:[,&/-]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|is|was|are|were))$")


class Piece(NamedTuple):
    """A word, or words that a gap parts from the rest of their line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    monospaced: bool = False
    start: int = 0
    end: int = 0
    """Among the page's characters. Both are 0 for what is not printed as text, such as a form's field."""

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + DESCENT * self.size

    @property
    def middle(self) -> float:
        return self.baseline - 0.3 * self.size

    @property
    def is_filled_in(self) -> bool:
        return not self.end and self.text[0] not in (TICKED, UNTICKED)

    def followed_by(self, other: "Piece") -> "Piece":
        """The two as one, in the type of the longer."""
        gap = (other.left - self.right) / self.size
        is_note = other.text.isdigit() and self.baseline - other.baseline > 0.2 * self.size and gap < 0.3
        is_shifted = abs(self.baseline - other.baseline) > 0.1 * self.size and abs(self.size - other.size) > 0.5
        is_one_word = -0.3 < gap < 0.1 and is_shifted
        text = self.text + ("^" if is_note else "" if is_one_word else " ") + other.text
        main = self if (round(self.size), len(self.text)) >= (round(other.size), len(other.text)) else other
        return Piece(text, self.left, max(self.right, other.right), *main[3:7], self.start, other.end)


@dataclass(frozen=True, eq=False)
class Line:
    pieces: tuple[Piece, ...]
    baseline: float
    size: float
    bold: bool
    turn: int = 0
    """The angle of its text. Its places are those that a reader sees who turns the page to match."""

    @cached_property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.baseline

    @property
    def monospaced(self) -> bool:
        return all(piece.monospaced for piece in self.pieces)

    def keeping(self, pieces: Sequence[Piece]) -> "Line | None":
        """With only these of its pieces."""
        if len(pieces) == len(self.pieces) or not pieces:
            return self if pieces else None
        main, bold = max(pieces, key=lambda piece: len(piece.text)), all(piece.bold for piece in pieces)
        return replace(self, pieces=tuple(pieces), baseline=main.baseline, size=main.size, bold=bold)


def by_baseline(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """The pieces as the eye lines them up, whatever order they are drawn in."""
    lines: list[list[Piece]] = []
    main = Piece("", 0, 0, float("-inf"), 0)
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if piece.baseline - main.baseline > 0.45 * max(piece.size, main.size):
            lines.append([])
            main = piece
        elif piece.size > 1.1 * main.size:  # What came first was raised.
            main = piece
        lines[-1].append(piece)
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def spaced(line: list[Piece]) -> list[Piece]:
    """With a list's marker joined to its item, since the gap after one parts no columns."""
    pieces = line[:1]
    for piece in line[1:]:
        last = pieces[-1]
        gap = (piece.left - last.right) / piece.size
        is_note = len(last.text) < 3 and last.size < 0.85 * piece.size
        if len(pieces) == 1:
            is_marker = is_note or bool(_NUMBERING.fullmatch(last.text) or MARKER.fullmatch(last.text))
        else:
            is_marker = bool(MARKER.fullmatch(last.text)) and not (last.text in "-–*" or last.text[1:-1].isdigit())
        is_close = gap < 0.6 and not (piece.is_filled_in or last.is_filled_in)
        if is_close or (is_marker and gap < 6 and not is_figure(piece.text)):
            pieces[-1] = last.followed_by(piece)
        else:
            pieces.append(piece)
    return pieces


def text_of(pieces: Sequence[Piece]) -> str:
    """With a line end wherever the page has one."""
    if len(pieces) == 1:
        return pieces[0].text
    return "\n".join(" ".join(piece.text for piece in line) for line in by_baseline(pieces))


def is_figure(text: str) -> bool:
    """A number, a date in digits, or what stands in for a missing one."""
    return bool(_FIGURE.fullmatch(text))


def is_left_hanging(text: str) -> bool:
    return bool(_LEFT_HANGING.search(text[-6:]))
