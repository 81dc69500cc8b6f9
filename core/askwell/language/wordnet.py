"""WordNet 3.0, read from the compact table that `training/wordnet.py` builds.

A sense is named as nltk names it, such as `city.n.01`. Parts of speech are `n`, `v`, `a` and `r`.

nltk's reader builds the table but does not serve it: it takes over 2 s and 180 MB to import and open, against 0.1 s
and 30 MB, and needs WordNet's own files. Its morphology is a method of that reader, so the rules are repeated here.
"""

from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from askwell.learning.npz import unpack
from askwell.load_once import once
from askwell_resources import FOLDER

TABLES = FOLDER / "wordnet"

_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_DETACHMENTS = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}


def part_of_speech(tag: str) -> str:
    """WordNet's name for a Penn Treebank tag; empty for the closed classes."""
    return {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}.get(tag[:2], "")


class _Lists:
    """Numbered lists, stored end to end."""

    def __init__(self, arrays: dict[str, np.ndarray], name: str) -> None:
        self._items = arrays[name].data
        self._bounds = np.concatenate([[0], np.cumsum(arrays[f"{name}_sizes"], dtype=np.int64)]).data

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def numbers(self, index: int) -> memoryview:
        return self._items[self._bounds[index] : self._bounds[index + 1]]

    def __getitem__(self, index: int) -> str:
        return str(self.numbers(index), "ascii")

    def find(self, text: str) -> int | None:
        """The place of a text, where the lists are texts in order."""
        index = bisect_left(self._texts, text)
        return index if self._texts[index : index + 1] == [text] else None

    @cached_property
    def _texts(self) -> list[str]:
        joined = str(self._items, "ascii")
        return [joined[start:end] for start, end in pairwise(self._bounds)]


class WordNet:
    def __init__(self) -> None:
        arrays = unpack(TABLES / "senses.npz")
        self._entries, self._senses = _Lists(arrays, "entries"), _Lists(arrays, "senses")
        self._synonyms, self._hypernyms = _Lists(arrays, "synonyms"), _Lists(arrays, "hypernyms")
        self._related = _Lists(arrays, "related")
        self._irregular, self._bases = _Lists(arrays, "irregular"), _Lists(arrays, "bases")
        self._ranks, self._categories = arrays["ranks"].data, arrays["categories"].data
        self._instances, self._counts = arrays["instances"].data, arrays["counts"].data
        self.lemmas = lru_cache(1 << 16)(self._lemmas)
        self.senses = lru_cache(1 << 16)(self._senses_of)
        self.ancestors = lru_cache(1 << 16)(self._ancestors)
        self.kinds = lru_cache(1 << 16)(self._kinds)

    def __contains__(self, sense: str) -> bool:
        try:
            self._number(sense)
        except KeyError:
            return False
        return True

    def _lemmas(self, word: str, pos: str = "n") -> tuple[str, ...]:
        """The dictionary forms of a word or phrase, in lower case: "geese" gives ("goose",)."""
        word = "_".join(word.lower().split())
        irregular = self._irregular.find(f"{word}.{pos}")
        forms = [word, *(self._bases[irregular].split() if irregular is not None else ())]
        forms += [word.removesuffix(old) + new for old, new in _DETACHMENTS[pos] if word.endswith(old)]
        return tuple(form.replace("_", " ") for form in dict.fromkeys(forms) if self._entry(form, pos) is not None)

    def _senses_of(self, word: str, pos: str = "n") -> tuple[str, ...]:
        """The senses of a word or phrase, inflected or not: those of its commonest lemma first, commonest first."""
        entries = [entry for lemma in self.lemmas(word, pos) if (entry := self._entry(lemma, pos)) is not None]
        entries.sort(key=lambda entry: -self._counts[entry])
        return tuple(dict.fromkeys(self._name(number) for entry in entries for number in self._senses.numbers(entry)))

    def _ancestors(self, sense: str) -> dict[str, int]:
        """A sense and all above it, nearest first, each with the fewest steps up to it. Do not change the result."""
        steps = {sense: 0}
        for parent in self.hypernyms(sense):
            for ancestor, distance in self.ancestors(parent).items():
                steps[ancestor] = min(distance + 1, steps.get(ancestor, distance + 1))
        return dict(sorted(steps.items(), key=lambda item: item[1]))

    def _kinds(self, word: str, pos: str = "n") -> frozenset[str]:
        """Everything that some sense of a word is a kind or an instance of, those senses included."""
        return frozenset(ancestor for sense in self.senses(word, pos) for ancestor in self.ancestors(sense))

    def hypernyms(self, sense: str) -> tuple[str, ...]:
        """The senses directly above one, whether it is a kind or an instance of them."""
        return tuple(map(self._name, self._hypernyms.numbers(self._number(sense))))

    def related(self, sense: str) -> tuple[str, ...]:
        """Senses of derived words and attributes: "weigh" leads to weight, "tall" to stature."""
        return tuple(map(self._name, self._related.numbers(self._number(sense))))

    def synonyms(self, sense: str) -> tuple[str, ...]:
        """The words that have a sense, in lower case."""
        entries = self._synonyms.numbers(self._number(sense))
        return tuple(self._entries[entry][:-2].replace("_", " ") for entry in entries)

    def gloss(self, sense: str) -> str:
        return self._glosses[self._number(sense)]

    def category(self, sense: str) -> int:
        """The number of its lexicographer file, a broad class: 5 is animals, 15 places, 18 people."""
        return self._categories[self._number(sense)]

    def is_instance(self, sense: str) -> bool:
        """Whether it is one named thing, as Oslo is, and not a kind of thing."""
        return bool(self._instances[self._number(sense)])

    def count(self, word: str, pos: str = "n") -> int:
        """How often a word's lemmas occur as this part of speech in WordNet's sense-tagged texts."""
        entries = (self._entry(lemma, pos) for lemma in self.lemmas(word, pos))
        return sum(self._counts[entry] for entry in entries if entry is not None)

    def irregular_forms(self, lemma: str, pos: str = "v") -> tuple[str, ...]:
        """The inflections that no rule gives: "write" has "written" and "wrote"."""
        return tuple(self._inflections.get(f"{lemma}.{pos}", ()))

    @cached_property
    def _inflections(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for index in range(len(self._irregular)):
            form, _, pos = self._irregular[index].rpartition(".")
            for base in self._bases[index].split():
                forms.setdefault(f"{base}.{pos}", []).append(form.replace("_", " "))
        return forms

    @cached_property
    def _glosses(self) -> _Lists:
        return _Lists(unpack(TABLES / "glosses.npz"), "glosses")

    def _entry(self, lemma: str, pos: str) -> int | None:
        return self._entries.find(f"{lemma.replace(' ', '_')}.{pos}")

    def _name(self, number: int) -> str:
        return f"{self._entries[self._synonyms.numbers(number)[0]]}.{self._ranks[number]:02}"

    def _number(self, sense: str) -> int:
        key, _, rank = sense.rpartition(".")
        entry = self._entries.find(key)
        if entry is None or not rank.isdecimal() or not 1 <= int(rank) <= len(self._senses.numbers(entry)):
            raise KeyError(sense)
        return self._senses.numbers(entry)[int(rank) - 1]


@once
def wordnet() -> WordNet:
    return WordNet()


def describe_sense(sense: str) -> tuple[str, str] | None:
    """A sense's words and its gloss, or None if WordNet has no such sense."""
    table = wordnet()
    return (", ".join(table.synonyms(sense)).replace("_", " "), table.gloss(sense)) if sense in table else None
