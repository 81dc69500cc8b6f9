"""Spelling correction: the likeliest of the known words that are a few edits from a typed one."""

from collections.abc import Callable, Iterable

WORDS, NAMES = 0.74, 0.6
"""The least share of its letters that a correction keeps: in a large vocabulary, and in a short list of names."""
_ANY_SLIP = 6
"""A shorter word is one edit from too many others, so only swapped and doubled letters count as slips in it."""
_VOWELS = frozenset("aeiou")


def correction(
    typed: str, known: Iterable[str], frequency: Callable[[str], float] = lambda _: 1, likeness: float = WORDS
) -> str | None:
    """The known word that takes the fewest edits; among equals a slip, then the most frequent. Frequency 0 bars one."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    close = process.extract(typed, list(known), scorer=OSA.normalized_similarity, score_cutoff=likeness, limit=None)
    ranked = [
        (OSA.distance(typed, word), not is_slip(typed, word), -count, word)
        for word, _, _ in close
        if (count := frequency(word))
    ]
    return min(ranked)[-1] if ranked else None


def is_slip(typed: str, meant: str) -> bool:
    """Whether one key went wrong after the first, in a way that is common enough to mend without asking."""
    from rapidfuzz.distance import OSA, Prefix

    place = Prefix.similarity(typed, meant)
    if not place or OSA.distance(typed, meant) != 1:
        return False
    if len(typed) > len(meant):
        return typed[place] == typed[place - 1] or len(typed) > _ANY_SLIP
    if len(typed) < len(meant):  # A letter more at the end makes another word, such as a plural.
        return len(typed) >= _ANY_SLIP and (place < len(typed) or meant[-1] == meant[-2])
    is_swap = sorted(typed) == sorted(meant)
    return is_swap or (len(typed) >= _ANY_SLIP and {typed[place], meant[place]} <= _VOWELS)
