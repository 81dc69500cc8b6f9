"""The lines of a PDF page, with their places and type sizes, in the order the page draws them."""

import math
import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

MARKER = re.compile(r"[•◦▪■●○‣·*–\x7f\uf0a7\uf0b7-]|\(?(\d{1,2}(\.\d+)*|[a-z]|[ivx]+)[.)]")
"""What opens an item of a list."""
LETTER_WIDTH = 0.55
CELL_GAP = 1.0
WIDEST_SPACE = 4.0
"""All three in units of the type size."""
# PDFium joins a line that ends in a hyphen to the next, and writes the hyphen as U+FFFE or U+0002.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_WORD = re.compile(r"\S+")
_TRAILING_DIGITS = re.compile(r"(?<=\S)\d(?![\w,.]\w)(?!\w)")
_HYPHEN = re.compile(r"[\ufffe\x02\xad]$")


class Piece(NamedTuple):
    """Words that a wide gap parts from the rest of their line."""

    text: str
    left: float
    right: float


@dataclass(frozen=True)
class Line:
    pieces: tuple[Piece, ...]
    baseline: float
    """Rises toward the top of the page, whichever way the text is turned."""
    size: float
    bold: bool

    @cached_property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right


class PageText:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        count = self._page.count_chars()
        self._text = self._page.get_text_range(errors="replace") if count else ""
        if len(self._text) != count:  # Some characters were dropped or paired, so positions would not match.
            self._text = "".join(chr(raw.FPDFText_GetUnicode(self._handle, at) or 0x20) for at in range(count))
        self._matrix, self._x, self._y = raw.FS_MATRIX(), c_double(), c_double()
        self._font = create_string_buffer(128)
        self._direction = (1.0, 0.0)

    def lines(self) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            start, end = found.start(), found.start() + len(found[0].rstrip())
            # The start of a line may be a bullet or a note's mark, in a type of its own.
            middle = next(at for at in range((start + end) // 2, end) if not self._text[at].isspace())
            size = self._size(middle)
            scale = math.hypot(self._matrix.a, self._matrix.b) or 1
            self._direction = (self._matrix.a / scale, self._matrix.b / scale)
            pieces = self._pieces(start, end, size)
            bold = self._is_bold(middle) and self._is_bold(start) and self._is_bold(end - 1)
            yield Line(pieces, self._origin(middle)[1], size, bold)

    def _pieces(self, start: int, end: int, size: float) -> tuple[Piece, ...]:
        whole = self._piece(start, end, size)
        sparse = whole.right - whole.left > 1.2 * LETTER_WIDTH * size * (end - start)
        if not (sparse or self._is_drawn_apart(start, end, size)):
            return (whole,)
        words = list(_WORD.finditer(self._text, start, end))
        gaps = [(self._origin(b.start())[0] - self._origin(a.end())[0]) / size for a, b in pairwise(words)]
        if len(gaps) > 1 and max(gaps) < min(WIDEST_SPACE, min(gaps) + 0.15):  # Justified text, stretched evenly.
            return (whole,)
        pieces = []
        for (before, word), gap in zip(pairwise(words), gaps, strict=True):
            if gap > CELL_GAP and not (before is words[0] and MARKER.fullmatch(before[0])):
                pieces.append(self._piece(start, before.end(), size))
                start = word.start()
        return (*pieces, self._piece(start, end, size))

    def _is_drawn_apart(self, start: int, end: int, size: float) -> bool:
        """A quick look for wide gaps, which spares most lines the measuring of every word."""
        count = raw.FPDFText_CountRects(self._handle, start, end - start)
        boxes = map(self._page.get_rect, range(count)) if count > 1 else ()
        return any(right[0] - left[2] > CELL_GAP * size for left, right in pairwise(boxes))

    def _piece(self, start: int, end: int, size: float) -> Piece:
        text = self._text[start:end]
        for digit in reversed(list(_TRAILING_DIGITS.finditer(text))):
            at = digit.end()
            while at > 1 and text[at - 1].isdigit() and self._is_raised(start + at - 1, start, size):
                at -= 1
            if at < digit.end():  # Unmarked, a note's number would turn 1815¹ into 18151.
                text = f"{text[:at]}^{text[at:]}"
        text = _HYPHEN.sub("-", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Piece(text, self._origin(start)[0], self._origin(end - 1)[0] + LETTER_WIDTH * size)

    def _is_raised(self, index: int, line_start: int, size: float) -> bool:
        return self._origin(index)[1] - self._origin(line_start)[1] > 0.2 * size

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(self._matrix.c, self._matrix.d) or 1.0

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y, (along, up) = self._x.value, self._y.value, self._direction
        return x * along + y * up, y * along - x * up

    def _is_bold(self, index: int) -> bool:
        found = raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bool(found and re.search(rb"Bold|Black|-Medi\b|CMBX", self._font.value))
