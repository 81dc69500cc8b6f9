"""The characters of a page as PDFium gives them: where each stands, in what type, and what it is meant as."""

import math
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer

import pypdfium2
from pypdfium2 import raw

from askwell.documents.readers.pdf.page import glyphs
from askwell.documents.readers.pdf.page.geometry import direction


class Characters:
    """Places are measured along `_direction`, which is to be set to that of the text in question."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        count = self._page.count_chars()
        self._text = self._page.get_text_range(errors="replace") if count else ""
        if len(self._text) != count:  # Some characters were dropped or paired, so positions would not match.
            self._text = "".join(chr(raw.FPDFText_GetUnicode(self._handle, at) or 0x20) for at in range(count))
        self._matrix, self._box, self._x, self._y = raw.FS_MATRIX(), raw.FS_RECTF(), c_double(), c_double()
        self._font, self._unused = create_string_buffer(128), c_double()
        self._direction = direction(0)

    def _mendings(self) -> Iterator[tuple[int, str]]:
        """What to write in place of some characters."""
        text = self._text
        for found in glyphs.DINGBAT.finditer(text):
            at, is_monospaced = found.start(), self._style(found.start())[1]
            if (meant := glyphs.dingbat(found[0], self._font.value.decode("latin-1"))) != found[0]:
                yield at, meant
            elif is_monospaced and text[max(at - 1, 0) : at + 2] == "\no " and not self._style(at + 2)[1]:
                yield at, "◦"  # Word's second bullet is a typewriter's letter.
        for found in glyphs.ACCENT.finditer(text):
            at = found.start()
            for near in (at + 1, at - 1, at + 2, at - 2):
                letter = glyphs.accented(text[near], found[0]) if 0 <= near < len(text) else ""
                if letter and self._stands_on(at, near):
                    yield from ((at, ""), (near, letter))
                    for space in (at - 1, at + 1):  # PDFium takes the step back to the letter for the end of a word.
                        if 0 < space < len(text) - 1 and text[space] == " " and self._adjoin(space, at):
                            yield space, ""
                    break

    def _stands_on(self, accent: int, letter: int) -> bool:
        size = self._size(letter)
        self._direction = direction(self._turn())
        left, bottom, right, top = self._page.get_charbox(accent)
        cos, sin = self._direction
        x, y = self._origin(letter)
        is_over = x < ((left + right) * cos + (top + bottom) * sin) / 2 < self._right(letter)
        return is_over and abs(self._origin(accent)[1] - y) < 0.6 * size

    def _adjoin(self, space: int, accent: int) -> bool:
        before, after = space - 1 - (space - 1 == accent), space + 1 + (space + 1 == accent)
        return (
            before >= 0
            and after < len(self._text)
            and (abs(self._origin(after)[0] - self._right(before)) < 0.12 * self._size(after))
        )

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(self._matrix.c, self._matrix.d) or 1.0

    def _turn(self) -> int:
        """Of the character whose size was last taken. A scan's text is a little askew."""
        degrees = math.degrees(math.atan2(self._matrix.b, self._matrix.a))
        square = 90 * round(degrees / 90)
        return (square if abs(degrees - square) < 4 else round(degrees)) % 360

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y, (cos, sin) = self._x.value, self._y.value, self._direction
        return x * cos + y * sin, x * sin - y * cos

    def _right(self, index: int) -> float:
        raw.FPDFText_GetLooseCharBox(self._handle, index, box := self._box)
        cos, sin = self._direction
        return (box.right if cos > 0 else box.left) * cos + (box.top if sin > 0 else box.bottom) * sin

    def _style(self, index: int) -> tuple[bool, bool]:
        if not raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None):
            self._font.value = b""
        return glyphs.style_of(self._font.value)
