"""A question's words as a careful typist would have written them, which is how the models read them.

There is one form for each typed word, so every span still points into the question as it was typed.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from askwell.language.text.spelling import correction, is_slip
from askwell.language.wordnet import wordnet
from askwell.learning.npz import unpack
from askwell.load_once import once
from askwell.questions.syntax.head_word import AUXILIARIES, COMMANDS, WH_WORDS
from askwell_resources import FOLDER

VOCABULARY = FOLDER / "questions" / "vocabulary.npz"
_OPENERS = WH_WORDS | AUXILIARIES | COMMANDS
_SLIPS = {
    slip: word
    for word, slips in {
        "what": "wat wht wut waht whta hwat whar",
        "which": "wich whch wihch whcih",
        "who": "woh whoo",
        "when": "wen whn wehn",
        "where": "wher whre wehre wer",
        "why": "wy wyh",
        "how": "hw hwo",
        "many": "mny manny",
        "the": "teh hte",
        "was": "wsa",
        "does": "deos",
        "n't": "nt",
    }.items()
    for slip in slips.split()
}


@once
def _vocabulary() -> dict[str, tuple[int, str]]:
    """Each word's rank by frequency, and its case in the middle of a sentence."""
    words = unpack(VOCABULARY)["words"].tobytes().decode().split()
    return {word.lower(): (rank, word) for rank, word in enumerate(words)}


def normal_forms(words: Sequence[str]) -> list[str]:
    """Mend slips and apostrophes, and restore the case if the typist's says nothing."""
    forms, caseless = list[str](), _is_caseless(words)
    for place, word in enumerate(word.replace("’", "'") for word in words):
        lower = word.lower()
        if lower == "s" and place and forms[-1].lower() in WH_WORDS:
            word = "'s"
        elif caseless or word.islower() or (place == 0 and word.istitle()):
            # An unknown capitalised word is a name, unless it is a slip for a question word.
            mended = _mended(lower)
            if caseless and (place or not word.istitle()):
                word = _cased(mended)
            elif word.islower() or mended in _OPENERS:
                word = mended
        forms.append(word.capitalize() if place == 0 and word.lower() in _OPENERS and word != "WHO" else word)
    return forms


def _is_caseless(words: Sequence[str]) -> bool:
    """Whether the words are all in lower case, all in capitals, or all capitalised as in a title."""
    first, later = words[0], [word for word in words[1:] if word.isalpha() and len(word) > 1]
    if all(word.islower() for word in later):
        return len(first) == 1 or not first.isupper()
    shouted = all(word.isupper() for word in (first, *later))
    return shouted or (first.lower() in _OPENERS and len(later) > 1 and all(word.istitle() for word in later))


def _cased(word: str) -> str:
    if known := _vocabulary().get(word):
        return known[1]
    senses = wordnet().senses(word)
    is_name = senses and all(map(wordnet().is_instance, senses)) and not wordnet().lemmas(word, "v")
    return word.capitalize() if is_name else word


@lru_cache(1 << 14)
def _mended(word: str) -> str:
    if word in _SLIPS:
        return _SLIPS[word]
    vocabulary = _vocabulary()
    if word in vocabulary or not (3 < len(word) < 20 and word.isascii() and word.isalpha()):
        return word
    if any(wordnet().lemmas(word, pos) for pos in "nvar"):
        return word

    def frequency(other: str) -> float:
        """By Zipf's law. Nobody is asked here, as they are in a search, so only slips are mended."""
        return 1 / (1 + vocabulary[other][0]) if is_slip(word, other) else 0

    return correction(word, _words_starting(word[0]), frequency) or word


@cache
def _words_starting(letter: str) -> list[str]:
    return [word for word in _vocabulary() if word[0] == letter]
