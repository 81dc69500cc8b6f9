"""Whether a candidate is plainly of an answer type, or plainly not. It is what makes a corrected type bite."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from askwell.answers.retrieval.candidates import Candidate
from askwell.answers.scoring.type_match import word_features
from askwell.language.text.words import split_words
from askwell.language.wordnet import wordnet
from askwell.questions.answer_type.scheme import TYPES, coarse

_NUMBERS = ("CARDINAL", "QUANTITY")
_ENTITIES = {
    "HUM:ind": ("PERSON",),
    "HUM:gr": ("ORG", "NORP"),
    "LOC:city": ("GPE",),
    "LOC:country": ("GPE",),
    "LOC:state": ("GPE",),
    "LOC": ("GPE", "LOC", "FAC"),
    "NUM:date": ("DATE", "TIME"),
    "NUM:period": ("DATE", "TIME"),
    "NUM:money": ("MONEY",),
    "NUM:perc": ("PERCENT",),
    "NUM:ord": ("ORDINAL",),
    "NUM:count": ("CARDINAL",),
    "NUM": _NUMBERS,
    "ENTY:cremat": ("WORK_OF_ART",),
    "ENTY:event": ("EVENT",),
    "ENTY:lang": ("LANGUAGE", "NORP"),
    "ENTY:product": ("PRODUCT",),
    "ENTY:religion": ("NORP",),
    "ENTY:veh": ("PRODUCT",),
}
_UNMISTAKABLE = frozenset({"PERSON", "GPE", "DATE", "TIME", "MONEY", "PERCENT", *_NUMBERS})
_PLACE_KINDS = {code: set(TYPES[code].senses[:1]) for code in _ENTITIES if code[:4] == "LOC:"}


@dataclass(frozen=True)
class Profile:
    """What the answers of a user's own type look like."""

    senses: frozenset[str] = frozenset()
    looks: Mapping[str, float] = field(default_factory=dict)
    """For each feature of a word, the share of the right answers that had it, less that of the wrong ones."""

    @classmethod
    def learned(cls, senses: Iterable[str], right: list[str], wrong: list[str]) -> "Profile":
        looks: dict[str, float] = {}
        for texts, sign in ((right, 1.0), (wrong, -0.5)):
            for text in texts:
                for feature in _looks(text):
                    looks[feature] = looks.get(feature, 0) + sign / len(texts)
        return cls(frozenset(senses), {name: share for name, share in looks.items() if share > 0.35})

    def fit(self, text: str) -> float:
        looks = _looks(text)
        if any(f"is a {sense}" in looks for sense in self.senses):
            return 1.0
        total = sum(share * share for share in self.looks.values())
        likeness = sum(self.looks.get(name, 0) ** 2 for name in looks) / total if total else 0
        return max(2 * likeness - 1, -0.5) if total else -0.5 * bool(self.senses)


def _looks(text: str) -> set[str]:
    words = [word.of(text) for word in split_words(text)] or [text]
    pattern = "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text)
    outline = "".join(c for place, c in enumerate(pattern) if c != pattern[place - 1 : place])
    return {*word_features(words[-1]), f"outline {outline}", f"ends {words[-1][-2:].lower()}"}


def type_fit(answer_type: str, candidate: Candidate, profiles: Mapping[str, Profile]) -> float:
    """From 1 for a candidate of the type to -1 for one that is clearly of another."""
    if answer_type not in TYPES:
        return profiles[answer_type].fit(candidate.text) if answer_type in profiles else 0
    entity = candidate.tokens.entity_at[candidate.head]
    if not entity and candidate.tokens.tags[candidate.head] == "CD":
        entity = "CARDINAL"
    kinds = wordnet().kinds(candidate.tokens.words[candidate.head])
    is_kind = not kinds.isdisjoint(TYPES[answer_type].senses)
    if entity in _ENTITIES.get(answer_type, _ENTITIES.get(coarse(answer_type), ())):
        is_other_place = answer_type in _PLACE_KINDS and any(not one.isdisjoint(kinds) for one in _PLACE_KINDS.values())
        return -1 if is_other_place and not is_kind else 1
    if (answer_type, entity) == ("NUM:period", "CARDINAL"):
        return 0  # An age often has no unit.
    if entity in _UNMISTAKABLE:
        return -1
    return 0.5 if is_kind else -0.5 if coarse(answer_type) in ("NUM", "HUM", "LOC") else 0
