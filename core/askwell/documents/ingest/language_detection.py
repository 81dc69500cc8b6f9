"""Telling English from other languages, well enough to warn that answers will be poorer."""

import re
from collections.abc import Sequence

from askwell.documents.model import Document

SAMPLE_CHARACTERS = 2000
_LAST_LATIN_LETTER = "\u024f"
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset("the of and to is was that for with are it by this from be at which have has were".split())  # noqa: SIM905
# The commonest words of languages in the Latin alphabet, less those that are English too.
_OTHER = frozenset(
    """der das und ist nicht ein eine mit von zu im dem auf für wurde sich le la les des du est et une dans pour qui
    que de el los las del es en un una por para con se il di che è della nel não uma os da em het een van zijn
    niet och att är det på av og er ikke som się nie jest na że je ve bir bu yang dan ja oli și în az egy""".split()  # noqa: SIM905
)


def is_foreign(documents: Sequence[Document]) -> bool:
    """Judge by the middle of some of a file's documents, away from titles, names and references."""
    sampled = documents[:: len(documents) // 5 + 1]
    starts = [max(0, len(document.text) - SAMPLE_CHARACTERS) // 2 for document in sampled]
    middles = (document.text[at : at + SAMPLE_CHARACTERS] for document, at in zip(sampled, starts, strict=True))
    sample = " ".join(middles)
    english = sum(map(_ENGLISH.__contains__, sample.lower().split()))
    if 10 * english > sample.count(" "):
        return False
    words = _WORD.findall(sample)
    return sum(map(_is_foreign_word, words)) > max(2 * english, len(words) / 6)


def _is_foreign_word(word: str) -> bool:
    """An accent counts only in lower case, since English text is full of foreign names."""
    return word in _OTHER or (not word.isascii() and (word.islower() or word[0] > _LAST_LATIN_LETTER))
