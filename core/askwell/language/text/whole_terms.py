"""Terms that punctuation cuts into several words, or adds to: `K-1`, `3.1.4`, `7,40`, `C#`, a mail address."""

import re
from collections.abc import Iterator

import numpy as np

from askwell.language.text.words import normal, word_bounds

_ANY, _BETWEEN_DIGITS, _ENDING = 1, 2, 3
_MARKS = np.zeros(0x2013, np.uint8)
for _kind, _marks in ((_ANY, "-‐‑.@&"), (_BETWEEN_DIGITS, ",:/"), (_ENDING, "#+")):
    _MARKS[list(map(ord, _marks))] = _kind
_TAIL = re.compile(r"(?<=[^\W\d])(?:#|\+\+?)(?![\w#+])")
# Not "well-known" or "e.g.", which people write in several ways.
_IS_EXACT = re.compile(r"[\d@&#+]|\w\w\.\w\w")
_PLAIN = str.maketrans("‐‑", "--")


def whole_terms(text: str, bounds: tuple[np.ndarray, np.ndarray] | None = None) -> Iterator[tuple[int, int, str]]:
    """Each term's first word, the word after its last, and its normal form. `bounds` are the text's `word_bounds`."""
    starts, ends = bounds or word_bounds(text)
    codes = np.frombuffer(f"{text}  ".encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _MARKS.take(codes[ends], mode="clip")
    is_digit = (codes[ends - 1] - 48 < 10) & (codes[ends + 1] - 48 < 10)  # Unsigned, so those below "0" wrap round.
    joins = (np.append(starts[1:], -1) == ends + 1) & ((kinds == _ANY) | (kinds == _ENDING) | (is_digit & (kinds > 0)))
    follows = np.append(False, joins[:-1])
    lasts = np.flatnonzero(~joins & (follows | (kinds == _ENDING)))
    firsts = np.flatnonzero(~follows) if len(lasts) else lasts
    for first, last in zip(firsts[firsts.searchsorted(lasts, "right") - 1].tolist(), lasts.tolist(), strict=True):
        tail = _TAIL.match(text, end := int(ends[last]))
        term = text[starts[first] : tail.end() if tail else end]
        if (tail or first < last) and _IS_EXACT.search(term):
            yield first, last + 1, re.sub(r"^v(?=\d+\.\d)", "", normal(term.translate(_PLAIN)))
