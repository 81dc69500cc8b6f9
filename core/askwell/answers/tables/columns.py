"""One column of a table, as arrays: each distinct text is read once."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from askwell.answers.tables.quantities import MONTH_NAMES, PLAIN_NUMBER, SECONDS, Quantity, period_of, quantity_of
from askwell.documents.tables.values import CURRENCY, Notation
from askwell.language.text.dates import puts_day_first
from askwell.language.text.numbers import has_decimal_commas
from askwell.language.text.words import normal, normal_words, stem

BLANKS = frozenset(["", "-", "–", "—", "−", "--", "?", "n/a", "na", "none", "null", "nil", "$ -", "$-", "$—", "$ —"])
SAMPLED = 500
"""So many distinct texts tell how a column is written."""
_CODE = re.compile(r"(?!FY?\d|Rs|[A-Z]{3}\d+[.,])(?:#\d{3}|[^\W\d])[\w./@-]*")
INDEXED = 3000
_YEARS = frozenset(range(1500, 2101))
_DECIMALS = re.compile(r"\.(\d{1,4})\D*$")


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(map(stem, normal_words(text)))


class Column:
    def __init__(self, name: str, place: int, cells: Sequence[str], role: str = "cells") -> None:
        """`role` says what the `place` counts: the table's `cells`, a `heading`'s level, or nothing for `section`s.

        The `month`, `quarter` and `year` of a column of dates have its place.
        """
        self.name, self.place, self.role = name, place, role
        self.heading, self.section = name, ""
        """Its name without the section, if it is a row of one."""
        known: dict[str, int] = {}
        self.codes = np.array([known.setdefault(text, len(known)) for text in cells], np.intp)
        self.texts = list(known)
        """The distinct ones. `codes` says which each row has."""

    def text(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def spelled(self, text: str) -> list[int]:
        """The codes of a text, whatever its case."""
        wanted = text.casefold().strip()
        return [code for code, folded in enumerate(self._folded) if folded == wanted]

    @cached_property
    def _folded(self) -> list[str]:
        return [text.casefold().strip() for text in self.texts]

    @cached_property
    def groups(self) -> np.ndarray:
        """For each row, one code for all the ways to write its text."""
        firsts: dict[str, int] = {}
        return np.array([firsts.setdefault(text, code) for code, text in enumerate(self._folded)], np.intp)[self.codes]

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """For each stem of the first texts, the codes of those that have it."""
        found = defaultdict(list)
        for code, text in enumerate(self.texts[:INDEXED]):
            for word in dict.fromkeys(stems_of(text)):
                found[word].append(code)
        return dict(found)

    def holding(self, word: str) -> list[int]:
        """The codes of all the texts that have a stem. Scanning a long column is quicker than indexing it."""
        start = word if word.isdigit() or len(word) < 4 else word[:-1]  # The stem of "city" is "citi".
        pattern = re.compile(rf"{re.escape(start)}(?<!\w{re.escape(start)})\w*")
        later = (
            code
            for code, text in enumerate(self._unindexed, INDEXED)
            if start in text and word in map(stem, pattern.findall(text))
        )
        return [*self.holders.get(word, ()), *later]

    @cached_property
    def _unindexed(self) -> list[str]:
        return list(map(normal, self.texts[INDEXED:]))

    @cached_property
    def blank(self) -> np.ndarray:
        return np.array([len(text) < 5 and text.lower() in BLANKS for text in self.texts], bool)[self.codes]

    @cached_property
    def notation(self) -> Notation:
        sample = self.texts[:SAMPLED]
        return Notation(has_decimal_commas(text.strip("$€£%()+ ") for text in sample), puts_day_first(sample))

    @cached_property
    def is_code(self) -> bool:
        """Whether it holds identifiers, such as `A-11`, whose digits are no amount."""
        return all(_CODE.fullmatch(text) or not any(map(str.isdigit, text)) for text in self.texts[:SAMPLED])

    @cached_property
    def kind(self) -> str:
        """`number`, `year`, `date`, `duration`, `mixed` for numbers among words, or `text`."""
        if self.is_code and not all(map(period_of, filter(None, self.texts[:3]))):
            return "text"
        sample = self._sample
        kinds, half = Counter(one.kind for one in sample), len(sample) / 2
        if kinds["date"] > half or (kinds["date"] and kinds["date"] + sum(map(_is_year, sample)) > 1.5 * half):
            return "date"
        if kinds["duration"] > half:
            return "duration"
        if sum(map(_is_year, sample)) > 1.6 * half and not any(re.search(r"\d,\d{3}", text) for text in self.texts[:9]):
            return "year"
        if kinds["number"] + kinds["duration"] > half:
            return "number"
        return "mixed" if len(sample) - kinds[""] > half else "text"

    @cached_property
    def _sample(self) -> list[Quantity]:
        return [quantity_of(text, self.notation) for text in self.texts[:SAMPLED] if text.lower() not in BLANKS]

    @cached_property
    def _quantities(self) -> list[Quantity]:
        notation = self.notation
        return [quantity_of(text, notation) for text in self.texts]

    @cached_property
    def _plain_numbers(self) -> np.ndarray | None:
        """If each text is a plain number in the column's unit. A long column is read several times as fast so."""
        if self.kind != "number" or self.notation.decimal_commas or self.unit not in ("", "$", "€", "£"):
            return None
        lines = "\n".join(self.texts)
        if re.search(rf"^(?!(?:{re.escape(self.unit)}{PLAIN_NUMBER})?$)", lines, re.MULTILINE | re.ASCII):
            return None
        return np.array([float(text or "nan") for text in re.sub("[$€£,]", "", lines).split("\n")])

    @cached_property
    def numbers(self) -> np.ndarray:
        """For each row, or NaN. Lengths of time are in the column's `unit`."""
        if self.kind == "text":
            return np.full(len(self.codes), np.nan)
        if self._plain_numbers is not None:
            return self._plain_numbers[self.codes]
        return np.array(list(map(self.amount, self._quantities)), float)[self.codes]

    def amount(self, quantity: Quantity) -> float:
        """On this column's scale."""
        if self.kind == "date" and quantity.kind != "date":
            return quantity.amount * 10_000 + 101 if _is_year(quantity) else np.nan
        if self.kind != "date" and quantity.kind == "date":
            return quantity.amount // 10_000 if self.kind == "year" else np.nan
        if quantity.unit in SECONDS and self.time_unit:
            return quantity.amount * SECONDS[quantity.unit] / SECONDS[self.time_unit]
        return quantity.amount

    def amount_of(self, text: str) -> float:
        return self.amount(quantity_of(text, self.notation))

    @cached_property
    def time_unit(self) -> str:
        """That of its cells or else of its name, if it holds lengths of time."""
        named = (word.rstrip("s") for word in normal_words(self.name) if word.endswith("s"))
        return next((unit for unit in (self.unit, *named) if unit in SECONDS), "")

    @cached_property
    def unit(self) -> str:
        """The commonest that the cells themselves print, or the shortest length of time."""
        units = Counter(one.unit for one in self._sample if one.unit) if self.kind != "text" else Counter()
        if self.kind == "duration":
            return min((unit for unit in units if unit in SECONDS), key=SECONDS.__getitem__, default="")
        unit, count = units.most_common(1)[0] if units and self.kind == "number" else ("", 0)
        # Accounts print a currency only in their first row and their last.
        return unit if 2 * count > len(self._sample) or re.fullmatch(CURRENCY, unit) else ""

    @cached_property
    def units(self) -> np.ndarray | None:
        """Each row's, if they differ in a way that no arithmetic can bridge, as dollars and euros do."""
        if self.kind != "number" or self._plain_numbers is not None:
            return None
        units = [one.unit.lower().rstrip("s") for one in self._quantities]
        return np.array(units)[self.codes] if len(set(units) - {""}) > 1 else None

    @cached_property
    def in_one_currency(self) -> "Column":
        """Itself or, if it has several currencies, a copy that takes them for one."""
        units = set() if self.units is None else {one.unit for one in self._quantities}
        if sum(bool(re.fullmatch(CURRENCY, unit)) for unit in units) < 2:
            return self
        alike = copy(self)
        alike.units = None
        return alike

    @cached_property
    def decimals(self) -> int:
        """How many all of its numbers are written with."""
        found = (_DECIMALS.search(text) for text in self.texts[:SAMPLED] if any(map(str.isdigit, text)))
        return 0 if self.notation.decimal_commas else min((len(one[1]) if one else 0 for one in found), default=0)

    def by(self, period: str) -> "Column":
        """The `month`, `quarter` or `year` of each of its dates."""
        dates, rows = np.unique(np.nan_to_num(self.numbers).astype(int), return_inverse=True)
        has_years = period == "year" or len({one // 10_000 for one in dates.tolist() if one}) > 1
        texts = []
        for number in dates.tolist():
            year, month = number // 10_000, number // 100 % 100
            part = {"month": MONTH_NAMES[month - 1], "quarter": f"Q{(month + 2) // 3}"}.get(period, "")
            texts.append(f"{part} {year if has_years and year else ''}".strip() if number else "")
        return Column(
            f"{period.capitalize()} of {self.name}", self.place, [texts[row] for row in rows.tolist()], period
        )


def _is_year(quantity: Quantity) -> bool:
    return quantity.kind in ("number", "loose") and quantity.amount in _YEARS and not quantity.unit
