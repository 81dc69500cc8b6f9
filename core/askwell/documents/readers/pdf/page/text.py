"""The text of a page, with its places and type, in the order that the page draws it."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_double, create_string_buffer
from functools import cache
from itertools import groupby, pairwise

import pypdfium2
from pypdfium2 import raw

from askwell.documents.readers.formatting import struck
from askwell.documents.readers.pdf.page import glyphs
from askwell.documents.readers.pdf.page.geometry import direction
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import Line, Piece, is_figure

LETTER_WIDTH = 0.55
CELL_GAP = 0.9
WIDEST_SPACE = 4.0
"""All three in units of the type size."""
# PDFium joins a line that ends in a hyphen to the next, and writes the hyphen as U+FFFE or U+0002.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_WORD = re.compile(r"\S+")
_TRAILING_DIGITS = re.compile(r"\d(?<=\S\d)(?![\w,.]\w)(?!\w)")
_HYPHEN = re.compile(r"[\ufffe\x02\xad]$")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_ENDS_AS_A_ROW = re.compile(r"[\d%)]$")


class PageText:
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
        self._struck: set[int] = set()
        self._mended = dict(self._mendings())
        self._altered = sorted(self._mended)

    def lines(self, strikes: Callable[[int], Sequence[Rule]]) -> list[Line]:
        """`strikes` gives, for text at some angle, the rules that may run through it."""
        lines: list[Line] = []
        for start, end in self._spans():
            # The start of a line may be a bullet or a note's mark, in a type of its own.
            middle = next(at for at in range((start + end) // 2, end) if not self._text[at].isspace())
            size, turn = self._size(middle), self._turn()
            self._direction = direction(turn)
            whole = self._piece(start, end, middle, size)
            if self._strike(whole, strikes(turn)):
                whole = whole._replace(text=self._spelling(start, end, size))
            is_suspect = (lines and len(lines[-1].pieces) > 1) or self._may_have_gaps(whole)
            pieces = self._pieces(whole) if is_suspect and not _RIGHT_TO_LEFT.search(whole.text) else (whole,)
            if pieces := tuple(piece for piece in pieces if piece.text.strip()):
                lines.append(Line(pieces, whole.baseline, size, whole.bold and pieces[0].bold, turn))
        return lines

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Of the lines. PDFium may run one on into text that is turned another way."""

        def angle(index: int) -> int:
            return round(raw.FPDFText_GetCharAngle(self._handle, index) / (math.pi / 2)) % 4

        for found in _LINE.finditer(self._text):
            start, end = found.start(), found.start() + len(found[0].rstrip())
            if angle(start) == angle(end - 1):
                yield start, end
                continue
            for _, run in groupby(_WORD.finditer(self._text, start, end), lambda word: angle(word.start())):
                words = list(run)
                yield words[0].start(), words[-1].end()

    def words(self, piece: Piece, turn: int) -> list[Piece]:
        if not piece.end or " " not in piece.text or _RIGHT_TO_LEFT.search(piece.text):
            return [piece]
        self._direction = direction(turn)
        return [
            Piece(text, left, right, baseline, piece.size, piece.bold, piece.monospaced, start, end)
            for start, end, left, right, baseline in self._measures(piece)
            if (text := self._spelling(start, end, piece.size))
        ]

    def _measures(self, piece: Piece) -> Iterator[tuple[int, int, float, float, float]]:
        for word in _WORD.finditer(self._text, piece.start, piece.end):
            start, end = word.span()
            left, baseline = self._origin(start)
            yield start, end, left, max(left, self._right(end - 1)), baseline

    def _may_have_gaps(self, line: Piece) -> bool:
        """A quick look, which spares most lines the measuring of every word."""
        if " " not in line.text:
            return False
        width = 0.62 if line.monospaced else LETTER_WIDTH
        if (
            self._direction[0] != 1
            or not 0 < line.right - line.left < width * line.size * len(line.text)
            or _ENDS_AS_A_ROW.match(line.text[-1])
        ):
            return True
        count = raw.FPDFText_CountRects(self._handle, line.start, line.end - line.start)
        boxes = map(self._rectangle, range(count)) if count > 1 else ()
        return any(abs(right[0] - left[1]) > CELL_GAP * line.size for left, right in pairwise(boxes))

    def _rectangle(self, index: int) -> tuple[float, float]:
        """The left and the right of one of those that were last counted."""
        raw.FPDFText_GetRect(self._handle, index, self._x, self._unused, self._y, self._unused)
        return self._x.value, self._y.value

    def _pieces(self, line: Piece) -> tuple[Piece, ...]:
        words, size = list(self._measures(line)), line.size
        gaps = [(b[2] - a[3]) / size if abs(b[4] - a[4]) < size / 2 else math.inf for a, b in pairwise(words)]
        is_even = len(gaps) > 1 and max(gaps) < min(WIDEST_SPACE, min(gaps) + 0.15)
        if is_even and 2 * sum(map(is_figure, line.text.split())) < len(words):  # Justified text.
            return (line,)
        pieces, start = [], line.start
        for (before, word), gap in zip(pairwise(words), gaps, strict=True):
            ends_sentence = line.monospaced and self._text[before[1] - 1] in ".?!"  # A typist leaves two spaces.
            if gap > CELL_GAP + ends_sentence or gap < -2:
                pieces.append(self._part(start, before[1]))
                start = word[0]
        return (*pieces, self._part(start, line.end)) if pieces else (line,)

    def _part(self, start: int, end: int) -> Piece:
        middle = next(at for at in range((start + end - 1) // 2, end) if not self._text[at].isspace())
        return self._piece(start, end, middle, self._size(middle))

    def _piece(self, start: int, end: int, middle: int, size: float) -> Piece:
        bold, monospaced = self._style(middle)
        if (bold or monospaced) and end - start > 1:
            first, last = self._style(start), self._style(end - 1)
            bold, monospaced = bold and first[0] and last[0], monospaced and first[1] and last[1]
        text, left, right = self._spelling(start, end, size), self._origin(start)[0], self._right(end - 1)
        if right < left and _RIGHT_TO_LEFT.search(text):
            left, right = self._origin(end - 1)[0], self._right(start)
        return Piece(text, left, right, self._origin(middle)[1], size, bold, monospaced, start, end)

    def _spelling(self, start: int, end: int, size: float) -> str:
        text = self._text[start:end]
        notes = [at for digit in _TRAILING_DIGITS.finditer(text) for at in self._note(start, start + digit.end(), size)]
        if notes or bisect_left(self._altered, start) < bisect_left(self._altered, end):
            # Unmarked, a note's number would turn 1815¹ into 18151.
            characters = {at: "^" * (at in notes) + self._mended.get(at, self._text[at]) for at in range(start, end)}
            characters[end - 1] = _HYPHEN.sub("-", characters[end - 1])
            runs = (
                (out, "".join(map(characters.__getitem__, run)))
                for out, run in groupby(characters, self._struck.__contains__)
            )
            text = "".join(struck(run) if out else run for out, run in runs)
        if not text.isascii() or text.endswith("\x02"):
            text = _HYPHEN.sub("-", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text

    def _note(self, start: int, end: int, size: float) -> list[int]:
        """Where the raised digits start that end here, if there are any."""
        at, limit = end, self._origin(start)[1] - 0.2 * size
        while at > start + 1 and self._text[at - 1].isdigit() and self._origin(at - 1)[1] < limit:
            at -= 1
        return [at] * (at < end)

    def _strike(self, line: Piece, rules: Sequence[Rule]) -> bool:
        """A rule strikes text out if it runs through the small letters, and stops where the text does."""
        first, last = (bisect_left(rules, (line.baseline - rise * line.size,)) for rise in (0.48, 0.14))
        reach = 0.7 * line.size
        through = [
            rule for rule in rules[first:last] if line.left - reach < rule.start and rule.end < line.right + reach
        ]
        if not through:
            return False
        places = {at: (self._origin(at)[0] + self._right(at)) / 2 for at in range(line.start, line.end)}
        found = False
        for rule in through:
            under = [at for at, place in places.items() if rule.covers(place) and not self._text[at].isspace()]
            is_snug = under and self._origin(under[0])[0] - rule.start < reach > rule.end - self._right(under[-1])
            if is_snug and any(self._text[at].isalnum() for at in under):
                self._struck.update(range(under[0], under[-1] + 1))
                self._altered += range(under[0], under[-1] + 1)
                found = True
        self._altered.sort()
        return found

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
        return _style_of(self._font.value)


@cache
def _style_of(font: bytes) -> tuple[bool, bool]:
    """Whether it is bold, and whether monospaced. A font's own flags are too often wrong."""
    bold = re.search(rb"(?i)bold|black|heavy|demi|-medi\b|-bd|cmbx|sfbx", font)
    monospaced = re.search(
        rb"(?i)courier|mono(?!type)|consol|menlo|monaco|typewriter|code|cmtt|sftt|txtt|nimbusmon", font
    )
    return bool(bold), bool(monospaced) and b"nicode" not in font
