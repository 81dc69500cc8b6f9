"""Names as they are spelled: their keys, their acronyms, and whether two can be one person's."""

import re
from dataclasses import dataclass
from functools import lru_cache

from askwell.language.text.words import normal, normal_words

MALE_TITLES = frozenset(["mr", "sir", "lord", "king", "prince", "emperor", "pope", "duke", "count", "sultan"])
FEMALE_TITLES = frozenset(["mrs", "ms", "miss", "dame", "lady", "queen", "princess", "empress"])
GENDERED_TITLES = MALE_TITLES | FEMALE_TITLES
COURTESY_TITLES = frozenset(["mr", "mrs", "ms", "miss"])
TITLES = GENDERED_TITLES | frozenset(
    """dr professor prof president senator governor general colonel captain admiral major lieutenant bishop archbishop
    minister prime secretary mayor judge justice chancellor chairman director ceo reverend rev vice marshal ambassador
    officer mp""".split()  # noqa: SIM905
)
LEGAL_FORMS = frozenset(["inc", "ltd", "corp", "corporation", "company", "co", "plc", "llc", "gmbh", "group", "fc"])

_BEFORE_A_NAME = TITLES | {"the", "doctor", "saint"}
_WIVES_TITLES = ("mrs", "lady")
_PARTICLES = frozenset(["al", "da", "de", "del", "den", "der", "di", "du", "el", "la", "le", "van", "von"])
GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_NUMERAL = re.compile(r"x{0,2}(?:ix|iv|v?i{0,3})")
_MARKS = re.compile(r"""\.(?!\d)|["'’“”,]""")
_NICKNAME_OR_APOSTROPHE = re.compile(r"""(?<= )["“][^"“”]+["”](?= )|['’]""")
_LAST_HYPHEN = re.compile(r"(?<=\w{3})[-–](?=\w+$)")


@lru_cache(1 << 16)
def name_key(name: str) -> str:
    """What spellings of one name share: "The U.S." and "US" are both `us`. Projects store it, so it must not change."""
    words = re.sub(r"(?<=\w)[-–](?=\w)", " ", _MARKS.sub("", normal(name))).split()
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words) or name.strip()


def acronyms(name: str) -> set[str]:
    """The acronyms that a name of several words could have, as keys."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"^[Tt]he |['’]s\b", "", name))
    every, capitals = "".join(word[0] for word in words), "".join(word[0] for word in words if word[0].isupper())
    return {letters.lower() for letters in (every, capitals) if len(letters) > 1}


def is_acronym(name: str) -> bool:
    return " " not in name and sum(map(str.isupper, name)) >= max(2, len(name.replace(".", "")) - 1)


@dataclass(frozen=True, slots=True)
class PersonName:
    """The parts of a person's name, in their normal forms. Any may be empty."""

    title: str
    """Only one that tells a man from a woman."""
    given: tuple[str, ...]
    surname: str
    generation: str
    """`jr`, `sr` or a Roman numeral."""

    def conflicts_with(self, other: "PersonName") -> bool:
        """Whether the two share a surname, but a title, a generation or a given name tells them apart."""
        if self.surname != other.surname:
            return False
        titles = {self.title, other.title}
        if (titles & MALE_TITLES and titles & FEMALE_TITLES) or titles == {"miss", "mrs"}:
            return True
        if self.generation and other.generation and self.generation != other.generation:
            return True
        short, long = sorted((self.given, other.given), key=len)
        goes_by_middle_name = bool(short) and short[0] in long[1:] and len(short[0]) > 1
        return not (_agree(short, long) or goes_by_middle_name)

    def matches(self, other: "PersonName") -> bool:
        """Whether, with nothing else to go by, the two name one person: "A. Lincoln" and "President Lincoln" do."""
        if (self.surname, self.generation) != (other.surname, other.generation) or not self.surname:
            return False
        if self.conflicts_with(other) or not _agree(self.given, other.given) or "and" in self.given + other.given:
            return False
        if self.generation not in ("", "jr", "sr") and bool(self.given) != bool(other.given):
            return False  # Paul II is not John Paul II.
        # "Mrs Lincoln" and "Mrs Abraham Lincoln" are both his wife.
        pairs = ((self, other), (other, self))
        return not any(one.title in _WIVES_TITLES and two.given and not two.title for one, two in pairs)

    def abridges(self, other: "PersonName") -> bool:
        """Whether the other matches it, and has all of its given names and more, or more fully spelled."""
        if self.given == other.given or len(self.given) > len(other.given):
            return False
        return all(map(str.startswith, other.given, self.given)) and self.matches(other)


@lru_cache(1 << 16)
def person_name(text: str) -> PersonName:
    """A text read as a person's name, whether or not it is one."""
    text = text.strip()
    words = normal_words(_LAST_HYPHEN.sub("_", _NICKNAME_OR_APOSTROPHE.sub("", text).replace("&", " and ")))
    title = generation = ""
    if words[1:] and (words[-1] in GENERATIONS or _NUMERAL.fullmatch(words[-1])):
        generation = GENERATIONS.get(words[-1], words[-1])
        words.pop()
    while words[1:] and words[0] in _BEFORE_A_NAME:
        title = words[0] if words[0] in GENDERED_TITLES else title
        words.pop(0)
    given = tuple(word for place, word in enumerate(words[:-1]) if not _is_particle(word, place, text))
    return PersonName(title, given, words[-1] if words else "", generation)


def _is_particle(word: str, place: int, text: str) -> bool:
    """As in "van Gogh" and "Martin Van Buren", but not in "Al Gore"."""
    return word in _PARTICLES and (place > 0 or text[0].islower())


def _agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether given names are the same place by place, as far as both go. An initial stands for a name."""
    return all(first in (second, second[0]) or second == first[0] for first, second in zip(one, other, strict=False))
