"""A column's question, read once for all its documents."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

import numpy as np

from askwell.answers.query import Query
from askwell.answers.sheets.reading.thesaurus import ANY_FIELD, Field, field_asked_for, label_words
from askwell.answers.sheets.values import Kind
from askwell.documents.known_as import in_words
from askwell.language.models import neural
from askwell.language.text.dates import YEAR
from askwell.questions.analysis import Analysis
from askwell.questions.answer_type.scheme import TYPES, coarse

ANY = "any"
_KINDS = {"NUM:date": "date", "NUM:period": "duration", "NUM:money": "money", "NUM:perc": "percent", "NUM:code": "code"}
_VAGUE = ("DESC:def", "ABBR:exp", "ENTY:termeq", "NUM:ord")
"""What "What is the deposit?" seems to ask for. No column wants a definition, so any kind of value will do."""
_ENTITIES = {
    "HUM:ind": ("PERSON",),
    "HUM:desc": ("PERSON", "ORG"),
    "HUM:gr": ("ORG", "PERSON"),
    "LOC": ("GPE", "LOC", "FAC"),
}
SPACED_CODE = re.compile(r"\b[A-Z][\w-]{1,12} \d[\w-]{1,8}\b")
_PLACES = ("LOC:city", "LOC:state", "LOC:country")
_ADDRESSES = {"mail": re.compile(".+@.+"), "web": re.compile("https?:.+"), "phone": re.compile(r"[-+()\d\s]{7,}")}


def guessed_type(name: str, analysis: Analysis) -> str:
    """Empty where neither the name nor the question says what kind of value is wanted."""
    if analysis.correction.answer_type:
        return analysis.correction.answer_type
    if (field := _field(name, analysis)) and not (analysis.answer_type in _PLACES and field.answer_type in _PLACES):
        return field.answer_type
    return "" if analysis.answer_type in _VAGUE else analysis.answer_type


def _field(name: str, analysis: Analysis) -> Field | None:
    """A column's name alone does not outweigh a question that asks for another kind of value."""
    field = field_asked_for(in_words(name), analysis.question)
    if not field or field_asked_for("", analysis.question) or field.habit in _ADDRESSES:
        return field
    kinds = {kind_wanted(code) for code, chance in analysis.type_probabilities if chance > 0.01}
    return field if kinds & {ANY, kind_wanted(field.answer_type)} or not field.answer_type else None


def kind_wanted(answer_type: str) -> str:
    if answer_type in _VAGUE or answer_type not in TYPES:
        return ANY
    return _KINDS.get(answer_type, "number" if coarse(answer_type) == "NUM" else "text")


@lru_cache(1 << 12)
def vector_of(words: str) -> np.ndarray:
    return neural.encoder().embed_tokens(words)[0]


@dataclass(frozen=True, eq=False)
class ColumnQuestion:
    query: Query
    name: str
    answer_type: str
    kinds: Mapping[str, float]
    """How likely each kind of value is to be wanted."""
    field: Field | None
    is_insisted_on: bool
    """Whether a person chose another type than the one that was guessed."""

    @classmethod
    def of(cls, query: Query, name: str, answer_type: str) -> "ColumnQuestion":
        analysis, kinds = query.analysis, dict.fromkeys((*get_args(Kind), ANY), 0.0)
        field = _field(name, analysis)
        if field and answer_type and kind_wanted(field.answer_type) not in (ANY, kind_wanted(answer_type)):
            field = None
        is_predicted = answer_type == analysis.answer_type and not field
        for code, probability in analysis.type_probabilities if is_predicted else [(answer_type, 1.0)]:
            kinds[kind_wanted(code)] += probability
        is_insisted_on = answer_type != guessed_type(name, analysis)
        name = in_words(name) or " ".join(term.word for term in query.terms) or query.text
        return cls(query, name, answer_type, kinds, field, is_insisted_on)

    @property
    def wants_words(self) -> bool:
        return self.kinds["text"] + self.kinds[ANY] > 0.3

    @property
    def wants_someone(self) -> bool:
        return bool(self.entities) and coarse(self.answer_type) == "HUM"

    @property
    def habit(self) -> str:
        return self.field.habit if self.field else ""

    @property
    def entities(self) -> tuple[str, ...]:
        """The kinds of name that would answer it."""
        return _ENTITIES.get(self.answer_type, _ENTITIES.get(coarse(self.answer_type), ()))

    @property
    def place_kinds(self) -> frozenset[str]:
        """Where it asks for a city, a state or a country, WordNet's sense of that."""
        return frozenset(TYPES[self.answer_type].senses[:1] if self.answer_type in _PLACES else ())

    def is_named_by(self, label: str) -> bool:
        """Whether a label says just what the column's name or its question does, whatever kind of value follows."""
        own = label_words(re.sub(r"\(.*\)", "", label))
        return bool(own - ANY_FIELD) and own in (label_words(self.name), label_words(self.query.text))

    def fit(self, kind: Kind, words: str) -> float:
        """The chance that a value of this kind is what is wanted. A bare number may be an amount, a code or a year."""
        for habit, form in _ADDRESSES.items():
            if self.habit == habit or (self.field and kind == "code" and habit != "phone" and form.fullmatch(words)):
                return float(self.habit == habit and bool(form.fullmatch(words)))
        fit = self.kinds[kind]
        if kind == "number":
            has_cents = words[-3:-2] in (".", ",")
            fit += self.kinds["money"] * (0.9 if has_cents else 0.3 * (len(words) > 2))
            fit += self.kinds["code"] * 0.8 * (words.isdigit() and len(words) > 2)
            fit += self.kinds["date"] * 0.2 * bool(YEAR.fullmatch(words) and not self.field)
        elif kind == "time" and not self.field:
            asked = label_words(f"{self.name} {self.query.text}")
            fit += self.kinds["date"] * (1 if asked & {"time", "hour"} else 0.3 * ("date" not in asked))
        elif kind == "text":  # A code may have words in it, as "CHEM 122" has.
            fit += self.kinds["code"] * 0.8 * bool(SPACED_CODE.fullmatch(words))
        elif kind == "duration":  # "How many days ...?"
            fit += self.kinds["number"] * bool(label_words(words) & self.query.term_of.keys())
        return fit
