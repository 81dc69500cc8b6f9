"""Which words of a question name a table's columns and values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from itertools import chain
from operator import or_

import numpy as np
from rapidfuzz import fuzz, process

from askwell.answers.tables.columns import Column, stems_of
from askwell.answers.tables.frame import Frame
from askwell.answers.tables.parsing.wording import CUES, Wording, first_of, places_in
from askwell.language.models import neural
from askwell.language.text.words import STOPWORDS, split_words, stem

VALUES_TRIED, MOST_ENCODED = 40, 30
LIKENESS = 84
"""How like a cell's word a question's must be, out of 100, to be taken for a slip."""
_STOP = frozenset(map(stem, STOPWORDS))
_ASIDE = re.compile(r"\s*(?:\(\w?\d?\)|\[\w{1,3}\])|(?<=[a-z]{3})\d$")
"""The mark of a footnote."""
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


@dataclass(frozen=True)
class Match:
    """Of a header or a value, in the question."""

    mask: int
    run: int
    """The longest stretch of the question that it has word for word."""
    share: float
    """Of its own words, those that the question has."""
    is_whole: bool
    is_loose: bool
    lacks_a_number: bool

    @property
    def strength(self) -> float:
        return (self.mask.bit_count() + self.run.bit_count()) / 2 * (self.share + self.is_whole / 2) - self.is_loose / 3


@lru_cache(1 << 16)
def meaning(text: str) -> np.ndarray:
    return neural.encoder().embed_tokens(text)[0]


@lru_cache(1 << 14)
def _stems(text: str) -> tuple[str, ...]:
    return stems_of(_ASIDE.sub("", text).replace("%", " percent "))[:40]


def header_stems(column: Column) -> tuple[str, ...]:
    return _stems(_CAMEL.sub(" ", column.heading))


class Links:
    def __init__(self, wording: Wording, frame: Frame, synonyms: Sequence[tuple[str, str]] = ()) -> None:
        """`synonyms` gives, for the stem of a word, the column that a person has shown it to mean."""
        self.wording, self.frame = wording, frame
        searched = [
            one for one in frame.columns if one.role == "heading" or not frame.turned or not frame.table.header_rows
        ]
        self.searched = searched
        """The columns whose values the question may name."""
        worded = [column for column in searched if column.kind != "number" or len(column.texts) < VALUES_TRIED]
        self._places, self._loose = dict(wording.places), 0
        self._allow_for_slips(worded)
        self.headers = {one: found for one in frame.columns if (found := self._match(header_stems(one)))}
        for column, match in self.headers.items():
            if column.section and (section := self._match(_stems(column.section))):
                self.headers[column] = replace(match, mask=match.mask | section.mask)
        for column in frame.columns if synonyms else ():
            if mask := sum(wording.places.get(word, 0) for word, name in synonyms if name == column.name):
                self.headers[column] = Match(mask, mask, 1, True, False, False)
        self.values = {column: named for column in worded if (named := self._values(column))}

    @cached_property
    def header_words(self) -> int:
        return union(match.mask for match in self.headers.values())

    @cached_property
    def value_words(self) -> int:
        return union(match.mask for found in self.values.values() for _, match in found)

    @cached_property
    def whole_values(self) -> int:
        return union(match.mask for found in self.values.values() for _, match in found if match.share == 1)

    def named(self, column: Column) -> int:
        return self.headers[column].mask if column in self.headers else 0

    @cached_property
    def likeness(self) -> dict[Column, np.ndarray]:
        """For each word of the question, how near it is in meaning to a column's name, and to what the column holds."""
        wording, frame = self.wording, self.frame
        vectors = np.zeros((len(wording.words), 384), np.float32)
        for place, word in enumerate(wording.words):
            if word.text.isalpha() and (word.is_content or wording.informer >> place & 1) and not frame.turned:
                vectors[place] = meaning(word.text)
        found = {column: np.zeros((2, len(vectors))) for column in frame.columns}
        for column in frame.columns[: 0 if frame.turned else MOST_ENCODED]:
            found[column][0] = vectors @ meaning(column.name.lower()[:60])
            if column.kind == "text":
                found[column][1] = vectors @ meaning(", ".join(text[:24] for text in column.texts[:4]).lower())
        return found

    def _allow_for_slips(self, columns: list[Column]) -> None:
        """A word that the table lacks may stand for one that is spelled nearly so, or that shortens it."""
        headers = {word for column in self.frame.columns for word in header_stems(column)}
        known = [*headers, *chain.from_iterable(column.holders for column in columns)]
        known = [word for word in known if len(word) > 2 and word.isalpha() and word not in _STOP]
        for place, word in enumerate(self.wording.words):
            own = word.forms[0]
            if not (word.is_content and own.isalpha()) or len(word.text) < 4 or word.text in CUES:
                continue
            if any(form in headers or any(column.holding(form) for column in columns) for form in word.forms):
                continue
            alike = [one for one, *_ in process.extract(own, known, scorer=fuzz.ratio, score_cutoff=LIKENESS, limit=2)]
            alike += [one for one in known if one[:3] == own[:3] and _is_akin(word.text, one, one in headers)][:3]
            for other in alike:
                self._places[other] = self._places.get(other, 0) | 1 << place
                self._loose |= 1 << place

    def _values(self, column: Column) -> list[tuple[int, Match]]:
        """The codes of the texts that the question names, or names in part, with the best first."""
        shared: Counter[int] = Counter()
        for word, mask in self._places.items():
            if mask & self.wording.content:
                shared.update(column.holding(word))
            else:
                shared.update(one for one in column.holders.get(word, ())[:99] if len(column.texts[one]) < 9)
        tried = sorted(shared, key=lambda code: len(column.texts[code]) - 1000 * shared[code])[:VALUES_TRIED]
        found = [(code, match) for code in tried if (match := self._match(_stems(column.texts[code])))]
        return sorted(found, key=lambda pair: -pair[1].strength)

    def _match(self, stems: tuple[str, ...]) -> Match | None:
        masks, content = [self._places.get(word, 0) for word in stems], self.wording.content
        if not any(masks):
            return None
        best, longest = 0, 0
        for start in range(len(masks)):
            ends, length = masks[start], 1
            while ends:
                run = ((1 << length) - 1) << (first_of(ends) - length + 1)
                if (weight := 100 * (run & content).bit_count() + length) > longest:
                    best, longest = run, weight
                ends, length = (ends << 1) & masks[start + length] if start + length < len(masks) else 0, length + 1
        is_whole = best.bit_count() == len(stems)
        own = [mask for word, mask in zip(stems, masks, strict=True) if word not in _STOP] or masks
        if not (best & content or (is_whole and stems not in (("a",), ("i",), ("s",), ("to",), ("in",), ("of",)))):
            return None
        mask = best | (union(masks) & content)
        lacks_a_number = any(word[-1].isdigit() and not found for word, found in zip(stems, masks, strict=True))
        return Match(mask, best, sum(map(bool, own)) / len(own), is_whole, bool(mask & self._loose), lacks_a_number)

    def words_of(self, text: str, run: int) -> str:
        """The stretch of a cell's text that stands for some words of the question."""
        spans, size = split_words(text), run.bit_count()
        fits = [bool(self._places.get(stem(span.of(text)), 0) & run) for span in spans]
        start = next((at for at in range(len(spans) - size + 1) if all(fits[at : at + size])), None)
        return "" if start is None else text[spans[start].start : spans[start + size - 1].end]

    def nearness(self, column: Column, mask: int) -> tuple[float, float]:
        """Of the nearest in meaning among some words: to the column's name, and to its values."""
        name, values = self.likeness[column][:, places_in(mask)].max(axis=1, initial=0).tolist()
        return name, values


def _is_akin(word: str, other: str, is_header: bool) -> bool:
    """As "Swedish" is to "Sweden", and "position" to "Pos"."""
    if len(other) == 3:
        return is_header
    return word[:4] == other[:4] and (word.startswith(other) or word.endswith(("an", "ans", "ish", "ese")))


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
