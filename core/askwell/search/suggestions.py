"""Did you mean: the collection's own words, in place of those that it lacks."""

import re
from collections.abc import Iterable
from functools import partial
from string import ascii_lowercase

from askwell.language.text.spelling import correction
from askwell.language.text.words import normal
from askwell.search.index.snapshot import Snapshot

_SHORTEST, _LONGEST, _MOST_WORDS = 4, 30, 5
_MOST_ENDINGS = 1_000


def corrected_query(snapshot: Snapshot, query: str, words: Iterable[str]) -> str | None:
    """The query with those of its words mended that no document has, if any can be."""
    unknown = [w for w in dict.fromkeys(words) if _SHORTEST <= len(w) <= _LONGEST and not _frequency(snapshot, w)]
    mended = {word: found for word in unknown[:_MOST_WORDS] if word.isalpha() and (found := _nearest(snapshot, word))}
    return re.sub(r"(?<![#.\w])\w+", lambda word: mended.get(normal(word[0]), word[0]), query) if mended else None


def with_unfinished_word(snapshot: Snapshot, query: str) -> str:
    """Plain words, with a wildcard on the last if the collection has only longer words that start so."""
    last = re.search(r"(?<!\w)[^\W\d]{3,}\Z", query[-_LONGEST:])
    if not last or _frequency(snapshot, last[0]):
        return query
    return query + "*" if 0 < len(snapshot.words_starting(normal(last[0]))) <= _MOST_ENDINGS else query


def _nearest(snapshot: Snapshot, word: str) -> str | None:
    # Looking only at words that start nearly alike keeps this quick in a large vocabulary.
    beginnings = {word[0], word[1] + word[0], word[1:3], *(letter + word[1:3] for letter in ascii_lowercase)}
    known = {other for start in beginnings for other in snapshot.words_starting(start)}
    return correction(word, known, partial(_frequency, snapshot))


def _frequency(snapshot: Snapshot, word: str) -> float:
    return snapshot.postings(snapshot.stem(word))[1].sum()
