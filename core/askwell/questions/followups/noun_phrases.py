"""The things that a conversation mentions, and which pronouns and descriptions could stand for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from askwell.language.models.neural import encoder
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.language.wordnet import wordnet
from askwell.learning import trainer
from askwell.learning.linear import FeatureRows, Weights, keys_of
from askwell.learning.npz import unpack
from askwell.load_once import once
from askwell.questions.analysis import Token
from askwell.questions.shipped_weights import WEIGHTS, shipped
from askwell.questions.syntax.parsing import spaced_forms, span_of, tokenize

AGREEMENTS = ("he", "she", "it", "they")
_QUANTITIES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_MODIFIERS = frozenset({"amod", "compound", "nmod", "nummod"})
_JOINERS = frozenset({"of", "the", "&", "-", "de", "van", "von", "'s"})

_WORKS = frozenset({"creation.n.02", "writing.n.02", "show.n.03", "music.n.01", "medium.n.01", "structure.n.01"})

_weights = once(lambda: unpack(WEIGHTS / "followups.npz"))


@dataclass(frozen=True)
class NounPhrase:
    text: str
    """With its article, ready to stand in a question."""
    is_name: bool
    head: str
    """The lemma of its main noun."""
    plural: bool = False
    entity: str = ""
    places: range = range(0)

    @property
    def words(self) -> frozenset[str]:
        return frozenset(normal_words(self.text)) - STOPWORDS

    def agreement(self, pronoun: str) -> float:
        """How likely it is to be called "he", "she", "it" or "they"."""
        if self.is_name:
            name = self.text.title() if self.text.islower() else self.text
            return float(_name_agreements(name)[AGREEMENTS.index(pronoun)])
        if self.plural:
            return float(pronoun == "they")
        kinds = wordnet().ancestors(senses[0]) if (senses := wordnet().senses(self.head)) else {}
        if "person.n.01" in kinds:
            machine = "device.n.01" in wordnet().kinds(self.head)  # To WordNet a router is first of all a worker.
            return {"he": 0.4, "she": 0.4, "it": 0.9 * machine}.get(pronoun, 0.0)
        return {"it": 0.9, "they": 0.4 if "social_group.n.01" in kinds else 0.04}.get(pronoun, 0.0)

    @property
    def is_person(self) -> bool:
        return self.is_name and self.agreement("he") + self.agreement("she") > 0.5

    def could_be(self, noun: str) -> bool:
        """Whether a name that WordNet cannot place could be "the singer", "the band" or "the album"."""
        senses = wordnet().senses(noun)[:2]
        if not self.is_name or not senses or noun == "article":
            return False
        if "person.n.01" in wordnet().ancestors(senses[0]):
            return self.is_person
        kinds = {kind for sense in senses for kind in wordnet().ancestors(sense)}
        if "social_group.n.01" in kinds:
            return not self.is_person or self.entity == "ORG"
        return not kinds.isdisjoint(_WORKS) and self.agreement("it") > 0.3

    def is_a(self, noun: str) -> bool:
        """Whether "the <noun>" could mean it, by its own words or by WordNet."""
        if noun == self.head or (self.is_name and noun in self.words):
            return True
        senses = wordnet().senses(noun)[:3]
        own = wordnet().senses(self.text.removeprefix("the ") if self.is_name else self.head)[:2]
        return any(sense in wordnet().ancestors(one) for one in own for sense in senses)


def text_rows(texts: Sequence[str]) -> FeatureRows:
    """What the two follow-up models see of a name or a question: its words, how rare they are, and its vector."""
    features = []
    for text in texts:
        words = normal_words(text) or [""]
        names = [
            "bias",
            f"first={words[0]}",
            f"last={words[-1]}",
            f"ending={words[-1][-1:]}",
            f"length={min(len(words), 9)}",
        ]
        names += [f"word={word}" for word in words] + [f"end={' '.join(words[-2:])}"]
        content = [word for word in words if word not in STOPWORDS]
        commonness = shipped().commonness.lookup(keys_of(map(stem, content)))
        capitals = 0 if text.isupper() else sum(word[0].isupper() for word in text.split()[1:])
        names += [
            f"rarest={commonness.min(initial=9):.0f}",
            f"content={min(len(content), 6)}",
            f"capitals={min(capitals, 3)}",
        ]
        features.append(dict.fromkeys(names, 1.0))
    return FeatureRows.of(features, 4 * encoder().embed(texts))


def _classify(text: str, model: str) -> np.ndarray:
    return trainer.softmax(Weights.load(_weights(), model).scores(text_rows([text]))[0])


@lru_cache(1024)
def _name_agreements(name: str) -> np.ndarray:
    """By the sound of the name, corrected by WordNet where it knows who or what that is."""
    chances, senses = _classify(name, "agreement"), wordnet().senses(name.removeprefix("the "))
    if not senses or not (wordnet().is_instance(senses[0]) or " " in name.removeprefix("the ")):
        return chances
    kinds = wordnet().ancestors(senses[0])
    being = not kinds.keys().isdisjoint({"person.n.01", "spiritual_being.n.01", "imaginary_being.n.01"})
    chances = (chances + 0.02) * (
        [1, 1, 0.05, 0.05] if being else [0.01, 0.01, 1, 1 if "group.n.01" in kinds else 0.05]
    )
    return chances / chances.sum()


@lru_cache(1024)
def needs_topic(question: str) -> float:
    """How likely a question without pronouns is to lean on the conversation, as "Who was the drummer?" does."""
    return float(_classify("".join(spaced_forms(tokenize(question))), "dependence")[1])


@lru_cache(1024)
def mentions(text: str) -> tuple[NounPhrase, ...]:
    """The names and noun phrases of a text, in order."""
    tokens = tokenize(text)
    found = [_mention(text, tokens, places, is_name=True) for places in _names(tokens)]
    taken = {place for mention in found for place in mention.places}
    for place in reversed(range(len(tokens))):
        token = tokens[place]
        if token.tag.startswith("NN") and place not in taken and token.entity not in _QUANTITIES:
            first = place
            while first and first - 1 not in taken and _modifies(tokens, first - 1):
                first -= 1
            taken.update(range(first, place))
            found.append(_mention(text, tokens, range(first, place + 1), is_name=token.tag.startswith("NNP")))
    return tuple(sorted(found, key=lambda mention: mention.places.start))


def whole(text: str) -> NounPhrase:
    """A topic or a short answer, as one mention."""
    tokens = tokenize(text)
    is_name = any(token.form[0].isupper() or token.tag.startswith("NNP") for token in tokens[-2:])
    head = next((token for place, token in enumerate(tokens) if token.head == place), tokens[-1])
    plural = head.tag in ("NNS", "NNPS") or any(token.tag == "CC" for token in tokens)
    return NounPhrase(text, is_name, head.lemma, plural, tokens[-1].entity)


def is_quantity(text: str) -> bool:
    return any(token.entity in _QUANTITIES and token.head == place for place, token in enumerate(tokenize(text)))


def _is_measure(token: Token) -> bool:
    """As "March" is, and "Voyager" is not, though spaCy takes "Voyager 1" for a date."""
    return not token.tag.startswith("NNP") or "measure.n.02" in wordnet().kinds(token.form) or len(token.form) < 4


def _modifies(tokens: Sequence[Token], place: int) -> bool:
    token = tokens[place]
    return token.tag == "HYPH" or (
        token.dependency in _MODIFIERS and token.lemma not in STOPWORDS and token.lemma != "many"
    )


def _names(tokens: Sequence[Token]) -> list[range]:
    """Runs of capitalised words, through the small words inside names such as "Bank of England"."""
    runs: list[range] = []
    for place, token in enumerate(tokens):
        opens = place == 0 or tokens[place - 1].tag == "."
        capital = token.tag.startswith("NNP") or (token.form[0].isupper() and token.form != "I" and not opens)
        if not capital or (token.entity in _QUANTITIES and _is_measure(token)):
            continue
        gap = [other.form for other in tokens[runs[-1].stop : place]] if runs else ["."]
        if len(gap) <= 2 and _JOINERS.issuperset(gap) and gap[:1] != ["the"]:
            runs[-1] = range(runs[-1].start, place + 1)
        else:
            runs.append(range(place, place + 1))
    named = []
    for run in runs:
        stop = run.stop
        while stop < len(tokens) and tokens[stop - 1].dependency in _MODIFIERS and tokens[stop].tag in ("NN", "NNS"):
            stop += 1  # "Lyme disease"
        if stop == run.stop < len(tokens) and tokens[stop].text.isdigit() and len(tokens[stop].text) < 4:
            stop += 1  # "Apollo 11"
        if stop > run.stop or tokens[stop - 1].entity != "NORP":
            named.append(range(run.start, stop))
    return named


def _mention(text: str, tokens: Sequence[Token], places: range, is_name: bool) -> NounPhrase:
    head = tokens[places[-1]]
    if places.start and tokens[places.start - 1].text.lower() in ("the", "a", "an"):
        places = range(places.start - 1, places.stop)
    is_name = is_name and (not head.form.islower() or head.tag.startswith("NNP"))
    return NounPhrase(
        span_of(tokens, places).of(text), is_name, head.lemma, head.tag in ("NNS", "NNPS"), head.entity, places
    )
