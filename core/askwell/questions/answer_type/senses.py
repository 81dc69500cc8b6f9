"""The WordNet senses of an informer, and how near they lie to each answer type."""

import re
from collections.abc import Sequence
from functools import lru_cache

from askwell.language.text.words import STOPWORDS, stem
from askwell.language.wordnet import part_of_speech, wordnet
from askwell.questions.analysis import Token
from askwell.questions.answer_type.scheme import TYPES
from askwell.questions.syntax.head_word import AUXILIARIES, WH_WORDS


def senses_of(informer: Sequence[Token]) -> tuple[str, ...]:
    """The senses of the longest ending of an informer that WordNet knows, or else of its last known word."""
    tokens = [token for token in informer if token.form.lower() not in WH_WORDS | AUXILIARIES and token.form.isalpha()]
    while tokens and tokens[-1].tag in ("IN", "RP", "TO"):
        tokens.pop()
    if not tokens:
        return ()
    for start in range(len(tokens)):
        phrase = " ".join(token.form.lower() for token in tokens[start:])
        for pos in dict.fromkeys([part_of_speech(tokens[-1].tag) or "n", "n", "v", "a"]):
            if senses := wordnet().senses(phrase, pos):
                return senses
    return ()


def lesk(senses: Sequence[str], words: Sequence[str]) -> str:
    """The sense whose gloss shares most with the question's words and their glosses; the commonest on a tie."""
    context = [word for word in words if word not in STOPWORDS and senses[0] not in wordnet().senses(word)]
    glosses = [_gloss_stems(sense) for word in context for sense in wordnet().senses(word)]
    around = frozenset(map(stem, context)).union(*glosses)
    return max(senses, key=lambda sense: len(_gloss_stems(sense) & around))


@lru_cache(1 << 14)
def _gloss_stems(sense: str) -> frozenset[str]:
    return frozenset(
        stem(word) for word in re.findall("[a-z]+", wordnet().gloss(sense).lower()) if word not in STOPWORDS
    )


@lru_cache(1 << 14)
def nearest_type(sense: str) -> str | None:
    """The answer type with the shortest path to a sense through a shared hypernym."""
    above = wordnet().ancestors(sense)
    paths = [
        (above[shared] + 2 * steps, kind.code)  # A step down to the type counts double: being below it says more.
        for kind in TYPES.values()
        for anchor in kind.senses
        for shared, steps in wordnet().ancestors(anchor).items()
        if shared in above
    ]
    return min(paths)[1] if paths else None
