"""Which form the answer takes: softmax regression over how the question opens, its words and its vector."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from askwell.language.text.dates import YEAR
from askwell.language.wordnet import wordnet
from askwell.learning.linear import FeatureRows
from askwell.questions.analysis import Token
from askwell.questions.syntax.asking import INVERTING, opens_question, past_lead_in
from askwell.questions.syntax.head_word import BE, COMMANDS, WH_WORDS, outline

VECTOR_SCALE = 3
SYNTAX_SCALE = 2
"""Syntax carries over to other subjects and words seldom do, so its weights are held less tightly."""
_DEGREES = {"JJR": "comparative", "RBR": "comparative", "JJS": "superlative", "RBS": "superlative"}
_AGGREGATES = frozenset({"total", "sum", "average", "mean", "median", "combined"})
_WIDENING = frozenset({"other", "otherwise", "any", "similar", "more", "something", "anything"})
_COMPARING = ("differ", "compar", "contrast", "vs", "versus", "similarit", "distinguish", "between")


def form_rows(tokens: Sequence[Token], vector: np.ndarray) -> FeatureRows:
    tokens = tokens[_main_clause(tokens) :]
    words = [token.form.lower() for token in tokens]
    features = dict.fromkeys(_wording(words), 1.0) | dict.fromkeys(_syntax(tokens, words), SYNTAX_SCALE)
    return FeatureRows.of([features], VECTOR_SCALE * vector[None])


def _main_clause(tokens: Sequence[Token]) -> int:
    """The place past "Can you tell me", or past "For short trips," with or without its comma."""
    words = [token.form.lower() for token in tokens]
    if (start := past_lead_in(words)) or opens_question(words) or words[0] in COMMANDS:
        return start
    later = [place for place in range(1, len(words) - 1) if opens_question(words[place:]) or words[place] in COMMANDS]
    set_off = [place for place in later if words[place - 1] in (",", ":", "-")]
    fronted = tokens[0].tag in ("IN", "WRB") and WH_WORDS.isdisjoint(words[1:])
    return next(iter(set_off or later * fronted), 0)


def _wording(words: Sequence[str]) -> Iterator[str]:
    words = ["YEAR" if YEAR.fullmatch(word) else word for word in words]
    yield from (f"opens={' '.join(words[:size])}" for size in (1, 2, 3))
    yield from (f"word={word}" for word in words)
    yield from (f"pair={before} {after}" for before, after in pairwise([*words, "$"]))


def _syntax(tokens: Sequence[Token], words: Sequence[str]) -> Iterator[str]:
    tags, parts = [token.tag for token in tokens], outline(tokens, words)
    asks = "keywords" if parts.wh is None else words[parts.wh]
    if words[0] in INVERTING or words[0] in ("if", "whether", "that"):
        asks = "auxiliary"
    elif asks == "how":
        following = [*words, ""][words.index("how") + 1]
        asks += " " + ("auxiliary" if following in INVERTING else following if following in ("many", "to") else "much")
    yield from ("bias", f"asks={asks}", f"asks, tags={asks} {' '.join(tags[1:3])}")
    yield from (f"asks, degree={asks} {_DEGREES[tag]} {'or' in words}" for tag in tags if tag in _DEGREES)
    yield f"years={min(2, sum(bool(YEAR.fullmatch(word)) for word in words))}"
    if asks == "keywords":
        yield from _keywords(words, tags)
    if aggregate := next((place + 1 for place, word in enumerate(words) if word in _AGGREGATES), 0):
        over = tokens[aggregate:]
        several = any(token.tag == "NNS" or token.lemma in ("all", "and") for token in over)
        numbered = any(token.tag == "CD" and not YEAR.fullmatch(token.form) for token in over)
        yield from (f"aggregate of several={words[aggregate - 1]} {several}", f"aggregate of a number={numbered}")
    if any(word.startswith(_COMPARING) for word in words):
        yield from ("compares", f"asks, compares={asks}")
    if not {"i", "we", "my", "our"}.isdisjoint(words):
        yield f"asks, first person={asks}"
    if parts.head is not None and asks != "auxiliary":
        yield from (f"head={tokens[parts.head].lemma}", f"asks, head's tag={asks} {tags[parts.head]}")
    elif asks == "what" and not BE.isdisjoint(words[1:2]) and not any(tag[0] in "VI" for tag in tags[2:]):
        yield "defines"
    if "or" in words[1:-1] and words[-1] != "not":
        yield from (f"or, {asks}={name}" for name in _alternatives(words, tags, words.index("or", 1)))


def _keywords(words: Sequence[str], tags: Sequence[str]) -> Iterator[str]:
    """What tells "pets allowed", which says something of pets and asks if it is so, from "allowed pets"."""
    yield from (f"keywords open with={tags[0][:2]}", f"keywords end with={tags[-1]}")
    predicates = [
        place
        for place, word in enumerate(words)
        if (wordnet().senses(word, "a") or tags[place] in ("VBN", "VBD"))
        and not wordnet().count(word, "n")
        and (place + 1 == len(words) or not tags[place + 1].startswith(("NN", "JJ")))
    ]
    yield f"keywords have a predicate={bool(predicates)}"


def _alternatives(words: Sequence[str], tags: Sequence[str], place: int) -> Iterator[str]:
    """What tells "online or in person?", which asks for a choice, from "any fees or charges?", which does not."""
    yield "at all"
    yield f"opens {'be' if words[0] in BE else words[0]}"
    yield f"before {words[place + 1]}"
    yield f"before a {'clause' if words[place + 1] in INVERTING else tags[place + 1][:2]}"
    yield f"after a {tags[place - 1][:2]}"
    yield f"from the end {min(4, len(words) - place)}"
    yield f"widens {not _WIDENING.isdisjoint(words[place + 1 : place + 3])}"
    yield f"modal {words[0] in ('can', 'could', 'may', 'must') or 'need' in words[:place]}"
    yield f"repeats {words[place + 1] in words[:place]}"
    yield f"any {any(word.startswith('any') or word in ('there', 'if') for word in words[:place])}"
