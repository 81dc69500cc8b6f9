"""The names of relations, and the everyday ways to say those that the shipped model finds."""

import re
from functools import lru_cache

from askwell.language.parse.tree import lemma_of
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.language.wordnet import wordnet

IS_A, PART_OF, HAS_ATTRIBUTE = "is a", "part of", "has attribute"
IS_A_KEYS = (IS_A, "isa", "instance of", "subclass of")
WORDING_MARK = "~"
"""Starts the key of a relation that is only a sentence's wording, and keeps it apart from those of facts."""

_LOCATED_IN, _CONTAINS = (
    "located in the administrative territorial entity",
    "contains administrative territorial entity",
)
SHORTENED = {_LOCATED_IN: "located in", _CONTAINS: "contains"}
"""The shipped model's names for two of Wikidata's relations."""
# A wording after "<" runs from the tail to the head: "author" leads from a book to who wrote it.
_EVERYDAY = {
    "place of birth": "born in, birthplace",
    "date of birth": "born on, birthday",
    "place of death": "died in",
    "date of death": "died on",
    "employer": "works for, works at, employed by, <employs",
    "located in": f"lies in, situated in, {_LOCATED_IN}",
    _LOCATED_IN: "located in, lies in, situated in",
    "contains": _CONTAINS,
    "country": "located in",
    "continent": "located in",
    "location": "held in, took place in",
    "headquarters location": "based in, headquartered in, headquarters",
    "author": "written by, <wrote",
    "founded by": "founder, established by, <founded",
    "inception": "founded on, established on",
    "educated at": "studied at, graduated from, attended",
    "spouse": "married, married to, wife, husband",
    "sibling": "brother, sister",
    "child": "son, daughter",
    "country of citizenship": "nationality, citizen of",
    "publication date": "published on, released on",
    "publisher": "published by",
    "director": "directed by, <directed",
    "composer": "composed by, <composed",
    "developer": "developed by, <developed",
    "creator": "created by, <created",
    "manufacturer": "made by, built by",
    "performer": "performed by, sung by, recorded by",
    "owned by": "owner, <owns",
    "award received": "won, received",
    "member of": "belongs to",
    "member of sports team": "plays for",
    "residence": "lives in",
    IS_A: ", ".join(IS_A_KEYS[1:]),
}


def relation_key(name: str) -> str:
    """The same for `born-in`, `born_in` and "Born in"."""
    return " ".join(re.split(r"[\s_-]+", name.casefold())).strip().lstrip(WORDING_MARK) or name


def wording_key(words: str) -> str:
    """The same for "wrote" and "writes"."""
    return WORDING_MARK + " ".join(map(root, normal_words(words)))


@lru_cache(1 << 14)
def root(word: str) -> str:
    """A stem that irregular forms share too."""
    if word in STOPWORDS:
        return stem(word)
    if not word.endswith("s") and wordnet().count(word, "n") < wordnet().count(word, "v"):
        return stem(lemma_of(word, "VBD"))
    return stem(word if word in wordnet().lemmas(word) else lemma_of(word, "NNS"))


def wordings(key: str) -> list[tuple[str, bool]]:
    """The ways to say a relation, its own name first, each with whether it runs from the tail to the head."""
    others = _EVERYDAY[key].split(", ") if key in _EVERYDAY else []
    return [(key, False), *((words.lstrip("<"), words.startswith("<")) for words in others)]


def meanings(name: str) -> list[tuple[str, bool]]:
    """The keys of the relations that a name may stand for, in the same form."""
    key = relation_key(name)
    return [
        (key, False),
        *((known, back) for known in _EVERYDAY for words, back in wordings(known)[1:] if words == key),
    ]


def is_kind_of(phrase: str, wanted: str) -> bool:
    """Whether a "nuclear physicist" is a "physicist", or by WordNet a "scientist"."""
    phrase, wanted = phrase.lower(), wanted.lower()
    if f" {phrase}".endswith(f" {wanted}"):
        return True
    senses = wordnet().senses(phrase) or wordnet().senses(phrase.rpartition(" ")[2])
    return any(goal in wordnet().ancestors(sense) for sense in senses[:1] for goal in wordnet().senses(wanted)[:2])
