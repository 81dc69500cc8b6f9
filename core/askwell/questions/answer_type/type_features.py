"""What the answer type classifier sees of a question and its informer, in families that a method picks from."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from askwell.language.models.neural import encoder
from askwell.language.text.words import stem
from askwell.language.wordnet import wordnet
from askwell.learning.linear import FeatureRows
from askwell.questions.answer_type.senses import lesk, nearest_type, senses_of
from askwell.questions.informer.span_features import shape
from askwell.questions.syntax.parsing import Parsed, unit

Feature = tuple[str, float, range]
"""A name, a value, and the tokens that it was read from."""

_NOWHERE = range(0)
_SEVEN_ENTITIES = {
    **dict.fromkeys(["GPE", "LOC"], "LOCATION"),
    **{label: label for label in ("PERSON", "ORG", "DATE", "TIME", "PERCENT", "MONEY")},
}


@dataclass(frozen=True)
class Marked:
    """A question with its informer marked, and the informer's sense if a person chose one."""

    question: Parsed
    informer: range
    sense: str | None = None

    @cached_property
    def senses(self) -> tuple[str, ...]:
        if self.sense:
            return (self.sense,)
        return senses_of(self.question.tokens[self.informer.start : self.informer.stop])

    def features(self, families: Collection[str]) -> list[Feature]:
        named = (feature for family in families if family in FAMILIES for feature in FAMILIES[family](self))
        return [("bias", 1.0, _NOWHERE), *named]

    def rows(self, families: Collection[str]) -> FeatureRows:
        vectors = [VECTORS[family](self) for family in families if family in VECTORS]
        dense = np.concatenate(vectors, dtype=np.float32)[None] if vectors else None
        return FeatureRows.of([{name: value for name, value, _ in self.features(families)}], dense)


def _grams(
    name: str, words: Sequence[str], lengths: Sequence[int], value: float = 1.0, at: int = 0
) -> Iterator[Feature]:
    for length in lengths:
        for start in range(len(words) - length + 1):
            yield f"{name}={' '.join(words[start : start + length])}", value, range(at + start, at + start + length)


def _stems(marked: Marked) -> Iterator[Feature]:
    return _grams("stems", [stem(word) for word in marked.question.words], (1, 2, 3))


def _stems_and_entities(marked: Marked) -> Iterator[Feature]:
    words: list[str] = []
    for token, word in zip(marked.question.tokens, marked.question.words, strict=True):
        entity = _SEVEN_ENTITIES.get(token.entity)
        if not entity or words[-1:] != [entity]:
            words.append(entity or stem(word))
    return ((name, value, _NOWHERE) for name, value, _ in _grams("stems", words, (1, 2, 3)))


def _unigrams(marked: Marked) -> Iterator[Feature]:
    return _grams("word", marked.question.words, (1,))


def _bigrams(marked: Marked) -> Iterator[Feature]:
    return _grams("words", marked.question.words, (2,))


def _informer_grams(marked: Marked) -> Iterator[Feature]:
    words = marked.question.words[marked.informer.start : marked.informer.stop]
    return _grams("informer", words, range(1, len(words) + 1), at=marked.informer.start)


def _all_hypernyms(marked: Marked) -> Iterator[Feature]:
    for sense in marked.senses:
        for ancestor in wordnet().ancestors(sense):
            yield f"kind of={ancestor}", 1.0, marked.informer


def _question_word(marked: Marked) -> Iterator[Feature]:
    wh = marked.question.outline.wh
    yield ("asks=none", 1.0, _NOWHERE) if wh is None else (f"asks={marked.question.words[wh]}", 1.0, range(wh, wh + 1))


def _shapes(marked: Marked) -> Iterator[Feature]:
    for place, token in enumerate(marked.question.tokens[1:], 1):
        yield f"shape={shape(token.form)}", 1.0, range(place, place + 1)


def _head_word(marked: Marked) -> Iterator[Feature]:
    """Huang's head word, its Lesk sense's hypernyms to depth 6, and the type most like it."""
    question, place = marked.question, marked.question.outline.head
    if place is None:
        words = " ".join(question.words[place] for place in question.outline.informer)
        yield f"head={words}", 1.0, question.outline.informer
        return
    places = range(place, place + 1)
    yield f"head={question.tokens[place].lemma}", 1.0, places
    if senses := senses_of([question.tokens[place]]):
        sense = lesk(senses, question.words)
        yield f"head is like={nearest_type(sense)}", 1.0, places
        yield from ((f"head is a={kind}", 1.0, places) for kind, up in wordnet().ancestors(sense).items() if up <= 6)


def _ranked_hypernyms(marked: Marked) -> Iterator[Feature]:
    return ((name, value, marked.informer) for name, value in sense_features(marked.senses).items())


@lru_cache(1 << 12)
def sense_features(senses: tuple[str, ...]) -> dict[str, float]:
    """Hypernyms, each worth more the commoner the senses below it. A verb or adjective lends its nouns'."""
    lexicon, values = wordnet(), dict[str, float]()
    shares = 1 / np.arange(1, len(senses[:6]) + 1)
    for sense, share in zip(senses, (shares / shares.sum()).tolist(), strict=False):
        nouns = [] if ".n." in sense else [other for other in lexicon.related(sense) if ".n." in other][:2]
        names = [f"kind of={kind}" for start in (sense, *nouns) for kind in lexicon.ancestors(start)]
        names += [f"is like={nearest_type(start)}" for start in (sense, *nouns)]
        for name in dict.fromkeys(names):
            values[name] = values.get(name, 0.0) + share
    return {name: 0.7 * value**0.5 for name, value in values.items()}


def _context(marked: Marked) -> Iterator[Feature]:
    """The informer with the words around it, and the question's outline."""
    question, informer = marked.question, marked.informer
    tokens, words, wh = question.tokens, question.words, question.outline.wh or 0
    head, asks = tokens[informer[-1]].lemma, "none" if question.outline.wh is None else words[wh]
    places = [place for place, word in enumerate(words) if word[0].isalnum()] or [0]
    final, whole = places[-1], " ".join(token.lemma for token in tokens[informer.start : informer.stop])
    yield f"informer's head={head}", 1.5, informer[-1:]
    yield f"informer's ending={head[-3:]}", 0.5, informer[-1:]
    yield f"asks for={asks} {head}", 1.0, informer
    if informer.start:
        yield f"before informer={words[informer.start - 1]}", 0.5, range(informer.start - 1, informer.start)
    for place in [place for place in places if place >= informer.stop][:1]:
        yield f"informer, next={whole} {words[place]}", 1.0, range(informer.start, place + 1)
    yield f"opens={' '.join(words[wh : wh + 3])}", 0.7, range(wh, min(wh + 3, len(words)))
    yield f"asks, last word={asks} {words[final]}", 0.7, range(final, final + 1)
    yield f"informer, length={whole} {min(len(places), 8)}", 1.0, informer
    outline = " ".join(
        token.tag[:2] if token.tag[0] in "NJVRC" else token.lemma for token in tokens[wh : final + 1][:6]
    )
    yield f"outline={outline}", 0.7, _NOWHERE
    for place in places:
        token, here = tokens[place], range(place, place + 1)
        yield f"lemma={token.lemma}", 0.5, here
        if token.form.isupper() and len(token.form) > 1:
            yield f"informer, acronym={whole}", 1.0, here
        if token.dependency in ("ROOT", "nsubj", "nsubjpass", "attr", "dobj") and place not in informer:
            yield f"informer, {token.dependency}={whole} {token.lemma}", 0.7, here
            if wh in informer:
                yield (
                    f"informer, {token.dependency} class={whole} {_category(token.form.lower(), token.tag)}",
                    0.7,
                    here,
                )


def _category(word: str, tag: str) -> str:
    """A word's broad class. A short word that WordNet lacks may be an acronym typed in lower case."""
    senses = wordnet().senses(word, "v" if tag.startswith("V") else "n")
    return str(wordnet().category(senses[0])) if senses else "short" if len(word) <= 4 else "unknown"


@lru_cache(1 << 13)
def _meaning(phrase: str) -> np.ndarray:
    return encoder().embed_tokens(phrase)[0]


def _informer_meaning(marked: Marked) -> np.ndarray:
    if marked.sense:
        return _meaning(wordnet().gloss(marked.sense))
    return _meaning(" ".join(marked.question.words[marked.informer.start : marked.informer.stop]))


def _in_context(question: Parsed, places: range) -> np.ndarray:
    return unit(question.token_vectors[places.start : places.stop].sum(axis=0))


_WORDINGS = {
    "bias": "how common the type is",
    "asks": "asks with “{}”",
    "word": "the word “{}”",
    "words": "the words “{}”",
    "lemma": "a form of “{}”",
    "informer": "informer has “{}”",
    "kind of": "informer is a kind of {}",
    "is like": "informer's nearest type is {}",
    "informer's head": "informer's head is “{}”",
    "informer's ending": "informer ends in “{}”",
    "asks for": "question word and head: “{}”",
    "before informer": "informer follows “{}”",
    "informer, next": "informer and next word: “{}”",
    "opens": "opens with “{}”",
    "asks, last word": "question word and last word: “{}”",
    "informer, acronym": "“{}” with an acronym",
    "outline": "the pattern {}",
}
_ABSENCES = {"asks=none": "has no question word", "is like=None": "informer is near no type"}


def in_words(feature: str) -> str:
    """A feature's name, for people. The names themselves are the keys of the weights, so they cannot change."""
    kind, _, value = feature.partition("=")
    if feature in _ABSENCES:
        return _ABSENCES[feature]
    if kind in _WORDINGS:
        return _WORDINGS[kind].format(value)
    informer, _, detail = value.rpartition(" ")
    if kind == "informer, length":
        return f"“{informer}” in a question of {detail.replace('8', '8 or more')} words"
    role = kind.removeprefix("informer, ").replace("nsubjpass", "subject").replace("nsubj", "subject")
    role = role.replace("dobj", "object").replace("attr", "complement").replace("ROOT", "verb")
    return f"“{informer}” with {role.replace(' class', ' of WordNet class')} “{detail}”"


FAMILIES: dict[str, Callable[[Marked], Iterator[Feature]]] = {
    "stems": _stems,
    "stems and entities": _stems_and_entities,
    "unigrams": _unigrams,
    "bigrams": _bigrams,
    "informer": _informer_grams,
    "hypernyms": _all_hypernyms,
    "question word": _question_word,
    "shapes": _shapes,
    "head word": _head_word,
    "ranked hypernyms": _ranked_hypernyms,
    "context": _context,
}
VECTORS: dict[str, Callable[[Marked], np.ndarray]] = {
    "the question's meaning": lambda marked: 3 * marked.question.vector,
    "the informer's meaning": lambda marked: 3 * _informer_meaning(marked),
    "the informer in context": lambda marked: 3 * _in_context(marked.question, marked.informer),
}
