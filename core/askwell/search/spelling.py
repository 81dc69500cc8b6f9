"""Did you mean: the collection's own words, in place of those that it lacks."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from askwell.language.text.words import normal
from askwell.search.index.snapshot import Snapshot

_SHORTEST, _LONGEST, _MOST_WORDS = 4, 30, 5
_MOST_ENDINGS = 1_000


def corrected(snapshot: Snapshot, query: str, words: Iterable[str]) -> str | None:
    unknown = [w for w in dict.fromkeys(words) if _SHORTEST <= len(w) <= _LONGEST and not _uses(snapshot, w)]
    mended = {word: found for word in unknown[:_MOST_WORDS] if word.isalpha() and (found := _nearest(snapshot, word))}
    return re.sub(r"(?<![#.\w])\w+", lambda word: mended.get(normal(word[0]), word[0]), query) if mended else None


def with_unfinished_word(snapshot: Snapshot, query: str) -> str:
    """Plain words, with a wildcard on the last if the collection has only longer words that start so."""
    last = re.search(r"(?<!\w)[^\W\d]{3,}\Z", query[-_LONGEST:])
    if not last or _uses(snapshot, last[0]):
        return query
    return query + "*" if 0 < len(snapshot.words_starting(normal(last[0]))) <= _MOST_ENDINGS else query


def _nearest(snapshot: Snapshot, word: str) -> str | None:
    beginnings = {
        word[0],
        word[1] + word[0],
        word[1:3],
        *(letter + word[1:3] for letter in "abcdefghijklmnopqrstuvwxyz"),
    }
    similar = {w for start in beginnings for w in snapshot.words_starting(start) if abs(len(w) - len(word)) <= 2}

    def merit(other: str) -> tuple[float, float, str]:
        likeness = 0.95 if sorted(other) == sorted(word) else SequenceMatcher(None, word, other).ratio()
        return round(likeness, 1), _uses(snapshot, other), other

    return max((w for w in get_close_matches(word, similar, 8, 0.74) if _uses(snapshot, w)), key=merit, default=None)


def _uses(snapshot: Snapshot, word: str) -> float:
    return snapshot.postings(snapshot.stem(word))[1].sum()
