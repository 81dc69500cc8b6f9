"""The usual names of the usual fields, so that a column of totals knows "Balance due", and that "Subtotal" is not it.

A column that is none of these has only its own words and the neural models to go by, until it is corrected.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell_resources import FOLDER

Phrase = tuple[str, ...]
_SHORT_FOR = {"no": "number", "nr": "number", "num": "number", "tel": "phone", "ref": "refer"}
_TELLING = frozenset({"to", "from", "for", "until", "re", "how", "who", "whose", "where", "your", "our"})
"""Stop words that tell one field from another."""
_ANY_DOCUMENT = frozenset(
    map(stem, "agreement contract lease invoice document mail letter report meeting candidate many much state".split())  # noqa: SIM905
)
ANY_FIELD = frozenset(map(stem, ["date", "amount", "number", "name"]))


@dataclass(frozen=True, eq=False)
class Field:
    answer_type: str
    habit: str
    """Its value is usually the `first` of its kind, the `largest` or `months` long, or a `phone`, `mail` or `web`."""
    names: frozenset[frozenset[str]]
    cues: frozenset[Phrase]
    """Words that stand near it in running text, its names among them."""


@lru_cache(1 << 12)
def label_words(label: str) -> frozenset[str]:
    """The stems that matter."""
    words = normal_words(label.replace("#", " number "))
    return frozenset(_SHORT_FOR.get(word, stem(word)) for word in words if word in _SHORT_FOR or word not in STOPWORDS)


@lru_cache(1 << 12)
def fields_labelled(label: str) -> frozenset[Field]:
    """A rate, a currency or a remark in brackets makes it no other field."""
    plain = re.sub(r"\((?!incl|excl).*?\)|(?:\bat )?[\d.,]+ ?%?|\b(?:USD|EUR|GBP)\b", " ", label)
    words = _name(plain)
    return frozenset(field for field in fields() if words in field.names)


def field_asked_for(name: str, question: str) -> Field | None:
    """The field with a name that is all that the question says, or else the one that has the column's name."""
    asked, named = _name(question), _name(name)
    content = asked - _ANY_DOCUMENT - _TELLING
    matches = [
        (len(one), named in field.names, -place)
        for place, field in enumerate(fields())
        for one in field.names
        if content <= one <= asked and one - _TELLING
    ]
    if not matches and not named <= ANY_FIELD:
        matches = [(0, True, -place) for place, field in enumerate(fields()) if named in field.names]
    return fields()[-max(matches)[2]] if matches else None


@cache
def fields() -> tuple[Field, ...]:
    found = []
    for line in (FOLDER / "answers" / "fields.tsv").read_text("utf-8").splitlines():
        answer_type, habit, *lists = line.split("\t")
        names, cues = ([one for one in listed.split(", ") if one] for listed in lists)
        cues += [name for name in names if label_words(name) - ANY_FIELD]
        phrases = frozenset(tuple(map(stem, cue.split())) for cue in cues)
        found.append(Field(answer_type, habit, frozenset(map(_name, names)), phrases))
    return tuple(found)


@cache
def cues_by_first_word() -> dict[str, list[tuple[Phrase, Field]]]:
    found = defaultdict(list)
    for field in fields():
        for cue in field.cues:
            found[cue[0]].append((cue, field))
    return dict(found)


def _name(words: str) -> frozenset[str]:
    return label_words(words) | _TELLING.intersection(normal_words(words))
