"""The columns and the sets of rows that a question is likeliest to mean."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Executor
from askwell.answers.tables.frame import PERIODS
from askwell.answers.tables.parsing.features import Describer, prefixed, step
from askwell.answers.tables.parsing.filters import Filter, Filters
from askwell.answers.tables.parsing.links import header_stems, union
from askwell.answers.tables.parsing.wording import first_of, gap
from askwell.answers.tables.quantities import period_of
from askwell.answers.tables.query import Condition

SELECTIONS, TARGETS, MEASURES = 14, 5, 4
"""How many are kept: sets of filters, columns to show, and columns of numbers."""
_AMOUNTS = ("number", "duration", "mixed")


class Selection(NamedTuple):
    """Some rows, and how they were chosen."""

    conditions: tuple[Condition, ...] = ()
    filters: tuple[Filter, ...] = ()
    parts: tuple[int, ...] = ()
    used: int = 0
    step: str = ""
    """What was done after filtering, if anything."""
    ranked_by: Column | None = None


class Parts:
    """Numbers the parts that a question's queries have, and keeps each one's features."""

    def __init__(self, first: Sequence[list[str]]) -> None:
        self.features = list(first)
        self._numbers: dict[Hashable, int] = {}

    def number(self, key: Hashable, features: Callable[[], list[str]]) -> int:
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.features)
            self.features.append(features())
        return number


class Selector:
    def __init__(self, parts: Parts, describer: Describer, taught: Sequence[tuple[str, Condition]]) -> None:
        self.part, self.describer, self.links = parts.number, describer, describer.links
        self.wording, self.frame = describer.wording, describer.frame
        # Were a query over several currencies left out, its chance would go to one over the wrong column.
        self.executor, self.strict = Executor(self.frame, mixes_currencies=True), Executor(self.frame)
        self.filters = Filters(self.links, self.executor, describer).all(taught)
        self.is_sideways = self.frame.turned and bool(self.frame.table.header_rows)
        """Whether this is only the other way to read a table that has headers."""

    def _likeliest(self, columns: Sequence[Column], mask: int, count: int) -> list[Column]:
        def rank(column: Column) -> float:
            match = self.links.headers.get(column)
            named = min(match.strength, 3) + 1 + bool(match.mask & mask) if match else column in self.describer.implied
            is_first = column is self.frame.label or column.role == "heading" or "total" in header_stems(column)
            return named + 1.5 * is_first + 2 * max(self.links.nearness(column, mask)) + (column.kind != "mixed") / 4

        if self.is_sideways:
            columns = [one for one in columns if one in self.links.headers or one.role == "heading"]
        return sorted(columns, key=rank, reverse=True)[:count]

    @cached_property
    def periods(self) -> list[Column]:
        """The month or the year of a date, if the question speaks of one."""
        words = {word: self.wording.places.get(word, 0) & ~self.links.whole_values for word in PERIODS}
        return [one for one in self.frame.periods if words[one.role]][:3] if any(words.values()) else []

    def _named(self, column: Column) -> int:
        return self.describer.meant(column) or self.wording.places.get(column.role, 0) * (column in self.periods)

    @cached_property
    def targets(self) -> list[Column]:
        found = self._likeliest(self.frame.columns, self.wording.informer or self.describer.stray, TARGETS)
        if self.describer.opening == "when" or self.describer.kind == "NUM:date":
            found += [one for one in self.frame.columns if one.kind in ("date", "year") and one not in found][:1]
        return list(dict.fromkeys([*found, *self.frame.columns[: not self.is_sideways], *self.periods]))

    @cached_property
    def groupings(self) -> list[Column]:
        """Columns whose values repeat."""
        worded = [one for one in self.frame.columns if one.kind == "text"]
        likely = dict.fromkeys([*self.targets, *self._likeliest(worded, self.describer.stray, 2)])
        return [one for one in likely if len(one.texts) < len(self.frame.data_rows) + self.frame.is_total.any()]

    @cached_property
    def measures(self) -> list[Column]:
        amounts = [one for one in self.frame.columns if one.kind in _AMOUNTS and one.role == "cells"]
        return self._likeliest(amounts, self.describer.stray | self.describer.grading_words, MEASURES)

    @cached_property
    def orders(self) -> list[Column]:
        dated = [one for one in self.frame.columns if one.kind in ("date", "year")]
        return self.measures + self._likeliest(dated, self.describer.stray, 2)

    def _selections(self) -> list[Selection]:
        """The sets of filters that account for most of the question, and the empty set."""
        filters = sorted(self.filters, key=lambda one: -one.strength)
        level: list[tuple[Filter, ...]] = [(one,) for one in filters]
        found = list(level)
        for _ in range(3):
            grown = [
                (*some, one)
                for some in sorted(level, key=weakness)[:10]
                for one in filters[filters.index(some[-1]) + 1 :]
                if self._goes_with(one, some)
            ]
            found += (level := grown)
        best = sorted(found, key=weakness)
        kept = dict.fromkeys([*best[: SELECTIONS - 5], *found[: min(5, len(filters))]])
        return [*map(self._selection, kept), self._selection(())]

    def _goes_with(self, one: Filter, others: Sequence[Filter]) -> bool:
        for other in others:
            is_range = {one.condition.test[0], other.condition.test[0]} == {"<", ">"} or "not" in (one.kind, other.kind)
            if one.core & other.core or (one.column is other.column and not is_range and one.kind != "words"):
                return False
        before = self._rows(others)
        after = self.executor.rows((*(other.condition for other in others), one.condition))
        # Rows that a plainly stated condition rules out must not be answered for by a query that leaves it out.
        return len(after) > 0 or (len(before) > 0 and one.strength >= 1.4)

    def _rows(self, filters: Sequence[Filter]) -> np.ndarray:
        return self.executor.rows(tuple(one.condition for one in filters))

    def _selection(self, filters: Sequence[Filter]) -> Selection:
        filters = tuple(sorted(filters, key=lambda one: first_of(one.core)))
        size = len(self._rows(filters))
        is_idle = any(len(self._rows([one for one in filters if one is not left])) == size for left in filters)
        shares_a_name = any(one.mask & other.mask for one, other in combinations(filters, 2))
        aspects = f"filters={len(filters)}", f"rows={step(size, 0, 1, 2, 5)}", f"idle={is_idle},{shares_a_name}"
        parts = *map(self._filter_part, filters), self.part(aspects, lambda: list(aspects))
        return Selection(tuple(one.condition for one in filters), filters, parts, union(one.mask for one in filters))

    def _filter_part(self, one: Filter) -> int:
        def features() -> list[str]:
            named, rows = self.describer.meant(one.column) & ~one.core, self._rows([one])
            own = [one.kind, f"{one.kind} on {one.column.kind}", *one.features, *self.describer.around(one.core)]
            own += [f"{one.kind} from its column={min(gap(named, one.core), 5) if named else None}"]
            own += [f"{one.kind} leaves={step(len(rows), 0, 1, len(self.frame.data_rows) - 1)}"]
            own += [f"×{one.kind} after {self.describer.token(first_of(one.core) - 1)}"]
            own += ["total"] * bool(self.frame.is_total[rows].any())
            return prefixed("filter", own) + prefixed("filtered", self.describer.column(one.column))

        return self.part(one, features)

    def _then(self, selection: Selection, name: str, *conditions: Condition, used: int = 0) -> Selection:
        part = self.part(("step", name), lambda: self.describer.shape(name))
        return selection._replace(
            conditions=selection.conditions + conditions,
            parts=(*selection.parts, part),
            used=selection.used | used,
            step=name,
        )

    def _steps(self, selection: Selection) -> Iterator[Selection]:
        wording, rows = self.wording, self.executor.rows(selection.conditions)
        if len(rows) > 1 and (
            self.describer.grading or wording.has("or", "after", "before") or "won" in wording.places
        ):
            yield from self._rankings(selection)
        if (
            len(rows)
            and selection.filters
            and all(one.names_rows for one in selection.filters)
            and not self.is_sideways
        ):
            for cue, tests in {"after": ("next", "below"), "before": ("previous", "above")}.items():
                for test in tests if wording.has("after", "before") else ():
                    if wording.has(cue) or test == tests[0]:
                        yield self._then(selection, test, Condition("", test))
            if len(rows) == 1 and len(selection.filters) == 1:
                yield from self._relative_to(selection, int(rows[0]))

    def _rankings(self, selection: Selection) -> Iterator[Selection]:
        counts = [one for one in self.wording.numbers if 1 < one.amount <= 20 and not one.mask & selection.used]
        counts = [one for one in counts if gap(one.mask, self.describer.grading_words) == 1 and one.amount % 1 == 0][:1]
        ways = [
            ("", (), 0),
            *(((one.kind == "ordinal" and "nth ") or "n ", (f"{one.amount:.0f}",), one.mask) for one in counts),
        ]
        for way, values, used in ways:
            for test in ("first", "last") if way != "nth " and not self.is_sideways else ():
                yield self._then(selection, way + test, Condition("", test, values), used=used)
            for column in self.orders:
                for direction, test in (("largest", "top"), ("smallest", "bottom")):
                    condition = Condition(column.name, test if way == "n " else direction, values)
                    ranked = self._then(selection, f"{way}ranked", condition, used=used | self._named(column))
                    yield ranked._replace(parts=(*ranked.parts, self._order_part(column, direction)), ranked_by=column)

    def _order_part(self, column: Column, direction: str) -> int:
        return self.part((column, direction), lambda: self.describer.order(column, direction))

    def _relative_to(self, selection: Selection, row: int) -> Iterator[Selection]:
        """The rows that have the same as one that is named, or more, or less."""
        (named,), wording = selection.filters, self.wording
        unfiltered = selection._replace(conditions=())
        alike = [one for one in self.links.headers if one is not named.column][:3] if wording.has("same", "not") else []
        for column in (one for one in alike if one.text(row)):
            others = Condition(named.column.name, "!=", (named.column.text(row),))
            same = self._then(unfiltered, "same", Condition(column.name, "=", (column.text(row),)), others)
            parts = *same.parts, self._order_part(column, "same")
            yield same._replace(parts=parts, used=same.used | self._named(column), ranked_by=column)
        for column in self.orders if wording.has("than", "after", "before") else ():
            if column is not named.column and (wording.has("than") or column.kind in ("date", "year")):
                for test, direction in ((">", "largest"), ("<", "smallest")):
                    if not np.isnan(column.numbers[row]) and (column.kind != "date" or _is_a_date(column, row)):
                        beyond = self._then(unfiltered, "beyond", Condition(column.name, test, (column.text(row),)))
                        parts = *beyond.parts, self._order_part(column, direction)
                        yield beyond._replace(parts=parts, used=beyond.used | self._named(column), ranked_by=column)


def weakness(filters: Sequence[Filter]) -> float:
    return -sum(one.strength - 0.4 for one in filters)


def _is_a_date(column: Column, row: int) -> bool:
    return period_of(column.text(row), column.notation.day_first) is not None
