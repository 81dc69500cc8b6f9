"""Which printed character each stored one came from.

Stored text has had its hyphens, ligatures and reading order mended, so words are matched by their letters and digits:
first within the cell that they are known to lie in, then in runs that the page has only once, and last by nearness.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence

from askwell.spans import Span

RUNS = (8, 3, 1)
"""In words."""
LEAST_FOUND = 0.5
"""The share of the letters that a page must still have, to be the page that was read."""
_TAKEN = "\0"
_WORD = re.compile(r"[^\W_]+")


def aligned(stored: str, printed: Sequence[str], cells: Iterable[tuple[Span, Collection[int]]] = ()) -> dict[int, int]:
    """From a place in `stored` to one in `printed`. `cells` has spans of the one with their places in the other."""
    words = _Words(stored, printed)
    for span, places in cells:
        words.match_within(span, places)
    for length in RUNS:
        words.match_unique(length)
    for whole in (True, False):
        words.match_nearest(whole=whole)
    found = words.places()
    if len(found) < LEAST_FOUND * sum(map(str.isalnum, stored)):
        return {}
    _match_signs(stored, printed, found)
    return found


class _Words:
    def __init__(self, stored: str, printed: Sequence[str]) -> None:
        self._free, self._places = _letters(printed)
        """The printed letters, with those that are matched blanked out."""
        ends = (at for at in range(1, len(self._places)) if self._places[at] - self._places[at - 1] > 1)
        self._edges = {0, *ends, len(self._places)}
        found = ((word.start(), *_letters(word[0])) for word in _WORD.finditer(stored))
        self._words = [(letters, [start + place for place in places]) for start, letters, places in found if letters]
        self._at: dict[int, int] = {}
        """For each matched word, its first printed letter."""

    def match_within(self, span: Span, places: Collection[int]) -> None:
        first, end = (bisect_left(self._words, at, key=lambda word: word[1][0]) for at in (span.start, span.end))
        if places:
            low, high = bisect_left(self._places, min(places)), bisect_left(self._places, max(places) + 1)
            for word in range(first, end):
                starts = self._starts(self._words[word][0], low, high, whole=False)
                if (start := next((at for at in starts if self._places[at] in places), None)) is not None:
                    self._take(word, start)

    def match_unique(self, length: int) -> None:
        for first in range(len(self._words) - length + 1):
            run = range(first, first + length)
            if not any(word in self._at for word in run):
                starts = self._starts("".join(self._words[word][0] for word in run))
                if (start := next(starts, None)) is not None and next(starts, None) is None:
                    self._take(first, start)
                    self._spread(first)

    def match_nearest(self, *, whole: bool) -> None:
        """The first place after the word before, or else the last one ahead of it."""
        last = 0
        for word, (letters, _) in enumerate(self._words):
            if word not in self._at and (starts := list(self._starts(letters, whole=whole))):
                self._take(word, next((start for start in starts if start >= last), starts[-1]))
            last = self._at.get(word, last)

    def places(self) -> dict[int, int]:
        return {
            place: self._places[start + letter]
            for word, start in self._at.items()
            for letter, place in enumerate(self._words[word][1])
        }

    def _starts(self, letters: str, low: int = 0, high: int | None = None, *, whole: bool = True) -> Iterator[int]:
        while (low := self._free.find(letters, low, high) + 1) > 0:
            if not whole or (low - 1 in self._edges and low - 1 + len(letters) in self._edges):
                yield low - 1

    def _take(self, word: int, start: int) -> None:
        self._at[word], length = start, len(self._words[word][0])
        self._free = self._free[:start] + _TAKEN * length + self._free[start + length :]

    def _spread(self, first: int) -> None:
        """To the words on each side, as far as the print goes on with them."""
        for step in (1, -1):
            for word in range(first + step, len(self._words) if step > 0 else -1, step):
                letters, beside = self._words[word][0], self._at[word - step]
                start = beside + (len(self._words[word - 1][0]) if step > 0 else -len(letters))
                is_whole = (start + len(letters) if step > 0 else start) in self._edges
                if word in self._at or not (is_whole and self._free.startswith(letters, start)):
                    break
                self._take(word, start)


def _match_signs(stored: str, printed: Sequence[str], found: dict[int, int]) -> None:
    """Punctuation and signs, from the letters beside them."""
    taken = set(found.values())
    for step in (1, -1):
        at = None
        for place in range(len(stored))[::step]:
            if place in found:
                at = found[place]
            elif at is not None and not stored[place].isspace():
                at += step
                while 0 <= at < len(printed) and printed[at].isspace():
                    at += step
                if 0 <= at < len(printed) and at not in taken and printed[at] == stored[place]:
                    found[place] = at
                    taken.add(at)
                else:
                    at = None


def _letters(characters: Sequence[str]) -> tuple[str, list[int]]:
    kept = [
        (letter, place)
        for place, character in enumerate(characters)
        for letter in unicodedata.normalize("NFKD", character)
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in kept), [place for _, place in kept]
