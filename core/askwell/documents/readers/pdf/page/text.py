"""The text of a page, with its places and type, in the order that the page draws it."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

import pypdfium2
from pypdfium2 import raw

from askwell.documents.readers.formatting import struck
from askwell.documents.readers.pdf.page.characters import Characters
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


class PageText(Characters):
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        super().__init__(page)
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
        if not piece.end or _is_one_word(piece) or _RIGHT_TO_LEFT.search(piece.text):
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
            right = max(left, self._right(end - 1))
            # PDFium writes no space for a gap that is made by spacing the letters, as one between two cells may be.
            for at in range(start + 1, end) if _is_stretched(word[0], (right - left) / piece.size) else ():
                (x, y), edge = self._origin(at), self._right(at - 1)
                if x - edge > 0.6 * piece.size:
                    yield start, at, left, edge, baseline
                    start, left, baseline = at, x, y
            yield start, end, left, right, baseline

    def _may_have_gaps(self, line: Piece) -> bool:
        """A quick look, which spares most lines the measuring of every word."""
        if _is_one_word(line):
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


def _is_stretched(word: str, width: float) -> bool:
    letter = 0.7 if word.isalpha() else LETTER_WIDTH
    return width > 0.5 + letter * (len(word) - (word.count(",") + word.count(".")) / 2) and word.isascii()


def _is_one_word(piece: Piece) -> bool:
    return " " not in piece.text and not _is_stretched(piece.text, (piece.right - piece.left) / piece.size)
