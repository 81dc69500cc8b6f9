"""Words: where they stand in a text, and the forms under which they are compared."""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import numpy as np
import regex
import Stemmer

from askwell.spans import Span

STOPWORDS = frozenset(
    """
    a about above after again against all also am among an and any anyone anything are as at be because been before
    being below between both but by can cannot could did do does doing done down during each either else etc ever few
    for from further had has have having he her here hers herself him himself his how however i if in into is it its
    itself just ll me might more most much must my myself neither no nor not of off on once only onto or other our ours
    ourselves out over own re s same shall she should so some such t than that the their theirs them themselves then
    there these they this those though through thus to too under until up upon ve very was we were what when where
    whether which while who whom whose why will with within without would yet you your yours yourself
    """.split()  # noqa: SIM905
)

_GAP, _LETTER, _JOINER, _ALONE = range(4)
_KINDS = (
    (_LETTER, r"[\p{L}\p{Nd}\p{Nl}_₀-₉]+"),  # Not superscripts: "10²" is not 102, and "Paris²" has a footnote.
    (_JOINER, r"[[\p{M}\u00ad\u200c\u200d\u2060]--[\ufe00-\ufe0f]]+"),
    (_ALONE, r"[[\p{Han}\p{Hiragana}\p{Katakana}]&&\p{L}]+"),  # These scripts leave no spaces between words.
)
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_LAST_CHARACTER = 0x323AF  # No letter lies beyond.
_IGNORED = dict.fromkeys([*range(0x300, 0x370), 0xAD, 0x200C, 0x200D, 0x2060])
_UNACCENTED = _IGNORED | str.maketrans("øØłŁđĐ", "oOlLdD") | str.maketrans({"æ": "ae", "œ": "oe"})
_stemmers = threading.local()
PRONOUNS = {
    **dict.fromkeys(["he", "him", "his"], "he"),
    **dict.fromkeys(["she", "her", "hers"], "she"),
    **dict.fromkeys(["it", "its"], "it"),
    **dict.fromkeys(["they", "them", "their", "theirs"], "they"),
}
"""Each personal pronoun, and the form that stands for all that agree with it."""


def word_bounds(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The start and the end of each word: a run of letters, digits and `_`, with its accents and soft hyphens."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _character_kinds().take(codes, mode="clip")
    joiners = np.flatnonzero(kinds == _JOINER)
    if len(joiners):
        # A run of accents belongs to the letter before it, if there is one.
        run_starts = np.maximum.accumulate(np.where(kinds[joiners - 1] != _JOINER, joiners, 0))
        kinds[joiners] = np.where(kinds[run_starts - 1] == _LETTER, _LETTER, _GAP)
    before, after = kinds[:-1], kinds[1:]
    edges = np.flatnonzero((before != after) | (after == _ALONE))
    return edges[after[edges] != _GAP], edges[before[edges] != _GAP]


def split_words(text: str) -> list[Span]:
    starts, ends = word_bounds(text)
    return list(map(Span, starts.tolist(), ends.tolist()))


def normal_words(text: str) -> list[str]:
    """Each word of a text, in its normal form."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    starts, ends = word_bounds(text)
    return [normal(text[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def unaccented(word: str) -> str:
    """Without accents, ligatures or soft hyphens."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", word).translate(_UNACCENTED))


def normal(word: str) -> str:
    """The form under which a word is indexed: `Oﬃce` is `office`, and `Café` is `cafe`."""
    return word.lower() if word.isascii() else unaccented(word.casefold()).lower()


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The English stem of a word's normal form."""
    return stemmer("english").stemWord(normal(word))


def stemmer(name: str) -> Stemmer.Stemmer:
    """One of Snowball's stemmers. They keep state, so each thread has its own."""
    if not hasattr(_stemmers, name):
        setattr(_stemmers, name, Stemmer.Stemmer(name, 0))
    return getattr(_stemmers, name)


@cache
def _character_kinds() -> np.ndarray:
    kinds = np.full(_LAST_CHARACTER + 2, _GAP, np.uint8)
    characters = np.arange(_LAST_CHARACTER + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for kind, pattern in _KINDS:
        for run in regex.finditer(pattern, characters, regex.VERSION1):
            kinds[run.start() : run.end()] = kind
    return kinds
