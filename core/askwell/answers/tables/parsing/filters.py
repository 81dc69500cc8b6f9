"""The conditions that a question's words could set on a table's rows, each with what speaks for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Executor
from askwell.answers.tables.parsing.features import Describer, step
from askwell.answers.tables.parsing.links import Links, Match, union
from askwell.answers.tables.parsing.wording import CUES, Constant, first_of, gap, places_in
from askwell.answers.tables.quantities import period_of, written
from askwell.answers.tables.query import Condition
from askwell.errors import AskwellError

MOST_NAMED, MOST_OF_A_COLUMN = 12, 5
_OF_SIZE = re.compile(
    r"(?:over|under|above|below|exceed\w*|(?:more|less|greater|fewer) than|at least|at most) \W?$", re.I
)
"""The 2000 of "over 2000" is no year."""
_NEGATED = {"=": "!=", "contains": "lacks"}


@dataclass(frozen=True, eq=False)
class Filter:
    kind: str
    column: Column
    condition: Condition
    core: int
    """The words that give its value. No two filters of a query share them."""
    mask: int
    """All the words that it accounts for."""
    strength: float
    """A rough rank, by which the unlikely ones are dropped before any query is made."""
    features: tuple[str, ...] = ()

    @property
    def names_rows(self) -> bool:
        return self.condition.test in _NEGATED and self.kind != "absent"


class Filters:
    def __init__(self, links: Links, executor: Executor, describer: Describer) -> None:
        self.links, self.executor, self.describer = links, executor, describer
        self.wording, self.frame = links.wording, links.frame

    def all(self, taught: Sequence[tuple[str, Condition]] = ()) -> list[Filter]:
        """`taught` pairs the stem of a word with a condition that a person has shown it to mean."""
        found: dict[tuple[Condition, int], Filter] = {}
        for one in sorted((*self._taught(taught), *self._values(), *self._periods(), *self._numbers()), key=_weakness):
            if self._can_run(one):
                found.setdefault((one.condition, one.core), one)
        named = [one for one in found.values() if one.names_rows][:MOST_NAMED]
        bounded = [one for one in found.values() if not one.names_rows][:MOST_NAMED]
        others = (*self._unions(named), *self._negations(named), *self._blanks(), *self._absent())
        return [*named, *bounded, *filter(self._can_run, others)]

    def _can_run(self, one: Filter) -> bool:
        try:
            self.executor.rows((one.condition,))
        except AskwellError:
            return False
        return True

    def _make(
        self, kind: str, column: Column, test: str, values: Sequence[str], core: int, strength: float, *notes: str
    ) -> Filter:
        named = (self.describer.meant if kind in ("bound", "range", "period") else self.links.named)(column) & ~core
        strength += 0.5 * bool(named) + 0.5 * (gap(named, core) < 3)
        condition = Condition(column.name, test, tuple(values))
        return Filter(kind, column, condition, core, core | named, strength, notes)

    def _taught(self, taught: Sequence[tuple[str, Condition]]) -> Iterator[Filter]:
        for word, condition in taught:
            column = next((one for one in self.frame.columns if one.name == condition.column), None)
            if column and (mask := self.wording.places.get(word)):
                notes = self.describer.match(Match(mask, mask, 1, True, False, False), [])
                yield self._make("value", column, condition.test, condition.values, mask, 3, *notes)

    def _values(self) -> Iterator[Filter]:
        rivals = [match for found in self.links.values.values() for _, match in found[:MOST_OF_A_COLUMN]]
        rivals += self.links.headers.values()
        figures = union(one.mask for one in (*self.wording.numbers, *self.wording.periods))
        for column, found in self.links.values.items():
            by_run = defaultdict(list)
            for code, match in found:
                is_figure = not match.mask & ~figures
                if not (is_figure and (column.kind in ("number", "date") or (match.share < 0.3))):
                    by_run[match.run].append((code, match))
            kept = 0
            for run, alike in list(by_run.items())[:MOST_OF_A_COLUMN]:
                best = alike[0][1]
                if len(alike) > 1 and run & self.wording.content:
                    whole = replace(best, mask=run)
                    notes = [*self.describer.match(whole, rivals), f"values={step(len(alike), 2, 3, 6)}"]
                    strength = max(0.9 * whole.strength, 0.8 * run.bit_count())
                    yield self._make(
                        "words", column, "contains", [self._as_written(column, alike[0][0], run)], run, strength, *notes
                    )
                for place, (code, match) in enumerate(alike[:3]):
                    if (len(alike) == 1 or match.share > 0.5 or match.mask != alike[-1][1].mask) and kept < 7:
                        kept += 1
                        notes = [*self.describer.match(match, rivals), f"alike={min(len(alike), 3)},{place}"]
                        strength = max(match.strength, 0.7 * (len(alike) == 1))
                        one = self._make("value", column, "=", [column.texts[code]], run, strength, *notes)
                        yield replace(one, mask=one.mask | match.mask)

    def _as_written(self, column: Column, code: int, run: int) -> str:
        """The cell's own words for those of the question, which may have been misspelled."""
        return self.links.words_of(column.texts[code], run) or self.wording.said(run)

    def _periods(self) -> Iterator[Filter]:
        periods = self.wording.periods
        for column in (one for one in self.links.searched if one.kind in ("date", "year")):
            fitting = [one for one in periods if column.kind == "date" or one.text.isdigit()]
            for one in fitting:
                size, note = one.mask.bit_count() + 0.5, f"period={one.kind}"
                if one.until:
                    yield self._make("range", column, "between", [one.text, one.until], one.mask, size, note)
                    continue
                yield self._make(
                    "period",
                    column,
                    "=",
                    [one.text],
                    one.mask,
                    size - bool(one.tests),
                    note,
                    f"bounded={bool(one.tests)}",
                )
                if self.links.named(column) or not _OF_SIZE.search(self.wording.text, 0, one.span.start):
                    yield from self._bounds(column, one, one.text, size, note)
                if self.frame.turned and self.wording.has("average") and one.text.isdigit():
                    # Accounts average a year's closing balance with the one before it.
                    yield self._make("balance", column, "=", [one.text, str(int(one.text) - 1)], one.mask, size - 0.1)
            for one, other in self.wording.ranges(fitting):
                year = other.text[-5:] if other.text[-4:].isdigit() and not one.text[-4:].isdigit() else ""
                ends = sorted([one.text + year, other.text], key=lambda text: period_of(text, True) or ())
                yield self._make("range", column, "between", ends, one.mask | other.mask, 3.5)

    def _numbers(self) -> Iterator[Filter]:
        links, numbers = self.links, self.wording.numbers
        dated = union(one.mask for one in self.wording.periods)
        for column in self.frame.columns if numbers else ():
            named = self.describer.meant(column)
            if column.kind not in ("number", "mixed", "duration") or not (named or column in links.searched):
                continue
            low, high = np.fmin.reduce(column.numbers), np.fmax.reduce(column.numbers)
            for one in numbers:
                text, amount = _on_the_scale(column, one, high)
                is_near, is_inside = gap(named, one.mask) < 4, bool(low <= amount <= high)
                notes = [f"number={one.kind}", f"inside={is_inside}", f"year={bool(one.mask & dated)}"]
                notes += [self.describer.unit(column, one), f"bounded={bool(one.tests)}"]
                if not self.frame.turned and ((column.numbers == amount).any() or ":" in text):
                    strength = (0.6 if one.kind != "number" else 1) - bool(one.tests) / 2 + (amount > 99) / 2
                    yield self._make("number", column, "=", [text], one.mask, strength, *notes)
                if is_near or is_inside or (not one.mask & dated and (named or column.kind == "number")):
                    yield from self._bounds(column, one, text, 0.5 + is_inside, *notes)
            for one, other in self.wording.ranges(numbers):
                ends = sorted((_on_the_scale(column, end, high) for end in (one, other)), key=lambda end: end[1])
                if ends[0][1] <= high and ends[1][1] >= low and (named or not one.mask & dated):
                    yield self._make("range", column, "between", [end[0] for end in ends], one.mask | other.mask, 3)

    def _bounds(self, column: Column, one: Constant, text: str, strength: float, *notes: str) -> Iterator[Filter]:
        cue = "+".join(self.wording.at(place) for place in places_in(one.test_mask)[:1])
        for test in one.tests:
            crossed = f"×{test}|{cue}", f"×{test}|{cue}|{column.kind}", f"{test}|{cue}|{self.describer.is_rank(column)}"
            made = self._make("bound", column, test, [text], one.mask, strength + 1, *notes, *crossed)
            yield replace(made, mask=made.mask | one.test_mask)

    def _unions(self, named: Sequence[Filter]) -> Iterator[Filter]:
        by_column = defaultdict(list)
        for one in named:
            if one.kind != "balance":
                by_column[one.column].append(one)
        for alike in by_column.values():
            apart: list[Filter] = []
            for one in alike:
                if not any(one.core & other.core or one.condition == other.condition for other in apart):
                    apart.append(one)
            pairs = [pair for pair in combinations(alike[:4], 2) if not pair[0].core & pair[1].core][:3]
            for members in (*pairs, *(apart[:size] for size in range(3, len(apart) + 1))):
                yield self._union(sorted(members, key=lambda one: first_of(one.core)))

    def _union(self, members: Sequence[Filter]) -> Filter:
        weakest = max(members, key=_weakness)
        test = "=" if all(one.condition.test == "=" for one in members) else "contains"
        values = tuple(dict.fromkeys(value for one in members for value in one.condition.values))
        joint = self.wording.at(first_of(members[-1].core) - 1)
        notes = *weakest.features, f"members={min(len(members), 4)}", f"joined by={joint}"
        core, mask = union(one.core for one in members), union(one.mask for one in members)
        strength = sum(one.strength for one in members) - 0.1
        return Filter(
            "union", weakest.column, Condition(weakest.column.name, test, values), core, mask, strength, notes
        )

    def _negations(self, named: Sequence[Filter]) -> Iterator[Filter]:
        denials = self.wording.cues.get("not", 0)
        for one in (*named[:5], *list(self._unions(named))[:1]) if denials else ():
            if near := denials & ~one.core & (one.core >> 1 | one.core >> 2 | one.core >> 3 | one.core >> 4):
                condition = replace(one.condition, test=_NEGATED[one.condition.test])
                notes = *one.features, f"denied by={self.wording.at(first_of(near))}", f"denial={gap(near, one.core)}"
                yield Filter("not", one.column, condition, one.core, one.mask | near, one.strength + 0.5, notes)

    def _blanks(self) -> Iterator[Filter]:
        """For a column that is named without a value: "no email", "won a medal", "not paid"."""
        denials = self.wording.cues.get("not", 0)
        for column, match in sorted(self.links.headers.items(), key=lambda pair: -pair[1].strength)[:4]:
            near = denials & ~match.mask if gap(denials & ~match.mask, match.mask) < 5 else 0
            tests: list[tuple[str, tuple[str, ...]]] = []
            if column.blank.any() and not self.frame.turned:
                tests.append(("empty" if near else "filled", ()))
            if column.kind == "number" and (column.numbers == 0).any() and not self.frame.turned:
                tests.append(("=" if near else ">", ("0",)))
            for word, sign in (("negat", "<"), ("posit", ">")):
                if column.kind == "number" and (mask := self.wording.places.get(word, 0) & ~match.mask):
                    yield self._make("sign", column, sign, ["0"], mask, 1)
            for words in (("no", "yes"), ("n", "y"), ("false", "true")):
                if len(column.texts) < 5 and (codes := column.spelled(words[not near])):
                    tests.append(("=", (column.texts[codes[0]],)))
            for test, values in tests:
                kind = "flag" if values and values != ("0",) else "none" if near else "some"
                condition, strength = Condition(column.name, test, values), 0.8 + bool(near) + (kind == "flag")
                yield Filter(kind, column, condition, match.run, match.mask | near, strength)

    def _absent(self) -> Iterator[Filter]:
        """A value that no row has, beside the name of its column: "the West region"."""
        stray = self.describer.stray & ~union(one.mask for one in self.wording.periods)
        stray &= ~sum(1 << place for place, word in enumerate(self.wording.words) if word.text in CUES)
        for column, match in self.links.headers.items():
            near = stray & (match.run << 1 | match.run >> 1)
            if near and column.kind in ("text", "mixed") and match.share == 1 and not self.frame.turned:
                near = 1 << first_of(near)
                yield self._make("absent", column, "=", [self.wording.said(near)], near, 0)


def _weakness(one: Filter) -> float:
    return -one.strength


def _on_the_scale(column: Column, number: Constant, highest: float) -> tuple[str, float]:
    """A table of accounts may count in thousands or millions, and not say so."""
    if number.unit and column.time_unit:
        text = written(number.amount, number.unit)
        return text, column.amount_of(text)
    if number.scale == 1:
        return number.text, column.amount_of(number.text)
    amount = number.amount * number.scale
    while amount > 50 * abs(highest) and amount >= 1000 * number.amount:
        amount /= 1000
    return written(amount), amount
