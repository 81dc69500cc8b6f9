"""The queries that a question could mean, built up from its filters, and each run."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Executor, Result
from askwell.answers.tables.frame import Frames
from askwell.answers.tables.parsing.features import Describer, prefixed, step
from askwell.answers.tables.parsing.filters import Filter, Filters
from askwell.answers.tables.parsing.links import Links, union
from askwell.answers.tables.parsing.wording import Wording, first_of, gap
from askwell.answers.tables.quantities import latest_in, period_of
from askwell.answers.tables.query import Condition, TableQuery

SELECTIONS, ORDERED, TARGETS, MEASURES, PAIRS = 14, 7, 5, 4, 6
"""How many are kept: sets of filters, those whose rows are also ranked, columns to show, columns of numbers, and
pairs of rows to compare."""
_AMOUNTS = ("number", "duration", "mixed")


class Candidate(NamedTuple):
    query: TableQuery
    result: Result
    parts: tuple[int, ...]
    used: int
    """The mask of the words that it accounts for."""


@dataclass(frozen=True)
class Lexicon:
    """What people's corrections have shown words to mean, by their stems."""

    columns: dict[str, str] = field(default_factory=dict)
    conditions: tuple[tuple[str, Condition], ...] = ()


class Selection(NamedTuple):
    """Some rows, and how they were chosen."""

    conditions: tuple[Condition, ...] = ()
    filters: tuple[Filter, ...] = ()
    parts: tuple[int, ...] = ()
    used: int = 0
    step: str = ""
    """What was done after filtering, if anything."""
    ranked_by: Column | None = None


class Candidates:
    """Of one question over one table. The first parts are the question's words, and the next is the question."""

    def __init__(self, wording: Wording, frames: Frames, context: frozenset[str], lexicon: Lexicon = Lexicon()) -> None:
        self.wording, self.frames, self._lexicon, self._context = wording, frames, lexicon, context
        self.links = Links(wording, frames.upright, lexicon.columns)
        self.describer = Describer(self.links, self.links, context)
        self._parts: list[list[str]] = []
        self._numbers: dict[Hashable, int] = {}

    @cached_property
    def all(self) -> list[Candidate]:
        """The first stands for there being no query at all."""
        self._parts += [*map(self.describer.unused, range(len(self.wording.words))), self.describer.question()]
        nothing = self.part("nothing", lambda: self.describer.shape("nothing"))
        found = [Candidate(TableQuery(), Result("", np.zeros(0, np.intp)), (nothing,), 0)]
        describers = [] if self.frames.table.runs_down and self.frames.turned else [self.describer]
        if turned := self.frames.turned:
            links = Links(self.wording, turned, self._lexicon.columns)
            is_read_so = (
                not turned.table.header_rows or sum(one.kind == "number" for one in self.links.frame.columns) > 1
            )
            describers += [Describer(links, self.links, self._context)] * is_read_so
        for describer in describers:
            found += _Grammar(self, describer, self._lexicon).candidates()
        return found

    @property
    def parts(self) -> list[list[str]]:
        """Each one's features."""
        return self._parts if self.all else []

    def part(self, key: Hashable, features: Callable[[], list[str]]) -> int:
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._parts)
            self._parts.append(features())
        return number


class _Grammar:
    def __init__(self, owner: Candidates, describer: Describer, lexicon: Lexicon) -> None:
        self.part, self.describer, self.links = owner.part, describer, describer.links
        self.wording, self.frame = describer.wording, describer.frame
        self.executor = Executor(self.frame)
        self.filters = Filters(self.links, self.executor, describer).all(lexicon.conditions)
        self.is_sideways = self.frame.turned and bool(self.frame.table.header_rows)
        """Whether this is only the other way to read a table that has headers."""

    def candidates(self) -> Iterator[Candidate]:
        selections = self._selections()
        for place, selection in enumerate(selections):
            yield from self._operations(selection)
            if place < ORDERED or not selection.filters:
                for stepped in self._steps(selection):
                    yield from self._operations(stepped)
                yield from self._groups(selection)
        if self.wording.has("difference", "ratio", "percent", "than", "more", "less") or "long" in self.wording.places:
            yield from self._comparisons(selections)

    # Columns

    def _likeliest(self, columns: Sequence[Column], mask: int, count: int) -> list[Column]:
        def rank(column: Column) -> float:
            match = self.links.headers.get(column)
            named = min(match.strength, 3) + 1 + bool(match.mask & mask) if match else 0
            is_first = column is self.frame.label or column.role == "heading"
            return named + 1.5 * is_first + 2 * max(self.links.nearness(column, mask)) + (column.kind != "mixed") / 4

        if self.is_sideways:
            columns = [one for one in columns if one in self.links.headers or one.role == "heading"]
        return sorted(columns, key=rank, reverse=True)[:count]

    @cached_property
    def periods(self) -> list[Column]:
        """The month or the year of a date, if the question speaks of one."""
        words = {word: self.wording.places.get(word, 0) for word in ("month", "quarter", "year")}
        return [one for one in self.frame.periods if words[one.role]][:3] if any(words.values()) else []

    def _named(self, column: Column) -> int:
        return self.links.named(column) or self.wording.places.get(column.role, 0) * (column in self.periods)

    @cached_property
    def targets(self) -> list[Column]:
        found = self._likeliest(self.frame.columns, self.wording.informer or self.describer.stray, TARGETS)
        if self.describer.opening == "when" or self.describer.kind == "NUM:date":
            found += [one for one in self.frame.columns if one.kind in ("date", "year") and one not in found][:1]
        return found + self.periods

    @cached_property
    def measures(self) -> list[Column]:
        amounts = [one for one in self.frame.columns if one.kind in _AMOUNTS and one.role == "cells"]
        return self._likeliest(amounts, self.describer.stray | self.describer.grading_words, MEASURES)

    @cached_property
    def orders(self) -> list[Column]:
        dated = [one for one in self.frame.columns if one.kind in ("date", "year")]
        return self.measures + self._likeliest(dated, self.describer.stray, 2)

    # Rows

    def _selections(self) -> list[Selection]:
        """The sets of filters that account for most of the question, and the empty set."""
        filters = sorted(self.filters, key=lambda one: -one.strength)
        level: list[tuple[Filter, ...]] = [(one,) for one in filters]
        found = list(level)
        for _ in range(3):
            grown = [
                (*some, one)
                for some in sorted(level, key=_weakness)[:10]
                for one in filters[filters.index(some[-1]) + 1 :]
                if self._goes_with(one, some)
            ]
            found += (level := grown)
        best = sorted(found, key=_weakness)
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
            named, rows = self.links.named(one.column) & ~one.core, self._rows([one])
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
                    ranked = self._then(selection, f"{way}ranked", condition, used=used | self.links.named(column))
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
            yield same._replace(parts=parts, used=same.used | self.links.named(column), ranked_by=column)
        for column in self.orders if wording.has("than", "after", "before") else ():
            if column is not named.column and (wording.has("than") or column.kind in ("date", "year")):
                for test, direction in ((">", "largest"), ("<", "smallest")):
                    if not np.isnan(column.numbers[row]) and (column.kind != "date" or _is_a_date(column, row)):
                        beyond = self._then(unfiltered, "beyond", Condition(column.name, test, (column.text(row),)))
                        parts = *beyond.parts, self._order_part(column, direction)
                        yield beyond._replace(
                            parts=parts, used=beyond.used | self.links.named(column), ranked_by=column
                        )

    # Operations

    def _operations(self, selection: Selection) -> Iterator[Candidate]:
        size, wording = len(self.executor.rows(selection.conditions)), self.wording
        if not size and selection.step:
            return
        is_plural = selection.step in ("", "below", "above", "same", "beyond") or selection.step.startswith("n ")
        for column in self.targets if size else self.targets[:2]:
            if not (self.is_sideways and column.role == "cells" and (size == 1 or selection.step)):
                yield from self._made("show", column, selection)
        if not is_plural:
            return
        if self.counts:
            yield from self._made("count", None, selection)
            for column in self.targets[:3] if size > 1 and not selection.step else ():
                if len(column.texts) < len(self.frame) and not self.is_sideways:
                    yield from self._made("distinct", column, selection)
        operations = ["sum", *(cue for cue in ("average", "median") if wording.has(cue))]
        for column in self.measures if size != 1 or wording.has("average", "sum") else ():
            for operation in operations:
                yield from self._made(operation, column, selection)

    @cached_property
    def counts(self) -> bool:
        return self.wording.has("count", "sum") or self.describer.kind[:3] == "NUM" or "amount" in self.wording.places

    def _made(self, operation: str, column: Column | None, selection: Selection) -> Iterator[Candidate]:
        query = TableQuery(operation, column.name if column else "", selection.conditions, turned=self.frame.turned)
        if operation == "show" and column is selection.ranked_by and selection.step == "ranked":
            extreme = "max" if selection.conditions[-1].test == "largest" else "min"
            query = replace(query, operation=extreme, conditions=selection.conditions[:-1])
        yield from self._candidate(query, query.operation if operation != "show" else operation, column, selection)

    def _candidate(
        self, query: TableQuery, shape: str, column: Column | None, selection: Selection, result: Result | None = None
    ) -> Iterator[Candidate]:
        result = result or self.executor.run(query)
        if not result.text and (len(result.rows) and shape != "show"):
            return
        parts, named, relation = [*selection.parts], 0, ""
        if column:
            role = "shown" if shape == "show" else "counted" if shape == "distinct" else "measured"
            parts.append(self.part((column, role), lambda: self.describer.target(column, role)))
            named = self._named(column)
            relation = next((one.kind for one in selection.filters if one.column is column), "")
            relation += "+ranks" * (column is selection.ranked_by)
            relation += "+taken" * (bool(named) and not named & ~selection.used and not relation)
        turned = "sideways" if self.is_sideways else "upright"
        parts.append(
            self.part(("shape", shape, turned), lambda: self.describer.shape(shape, turned, f"{shape} {turned}"))
        )
        rows = step(len(result.rows), 0, 1, 2, len(self.frame.data_rows) - 1)
        is_echo = result.is_quoted and result.text.casefold() in self._question
        outcome = (
            shape,
            selection.step,
            relation,
            min(result.size, 3) * bool(result.text),
            rows,
            is_echo,
            result.number == 0,
        )
        parts.append(self.part(outcome, lambda: self._outcome(*outcome)))
        yield Candidate(query, result, tuple(parts), selection.used | named)

    @cached_property
    def _question(self) -> str:
        return self.wording.text.casefold()

    def _outcome(
        self, shape: str, stepped: str, relation: str, size: int, rows: int, echo: bool, zero: bool
    ) -> list[str]:
        informer = self.wording.informer
        tag = self.wording.words[informer.bit_length() - 1].tag if informer else ""
        found = [f"{shape} {stepped}", f"{shape} of {relation}", f"{stepped} of {relation}", f"{shape} rows={rows}"]
        found += [f"size={size}", f"{shape} size={size},{tag == 'NNS'}", f"echo={echo},{self.wording.has('or')}"]
        found += [f"×{shape} {stepped}|{cue}" for cue in self.describer.free_cues] + [f"{shape} zero"] * bool(zero)
        return prefixed("gives", found)

    def _groups(self, selection: Selection) -> Iterator[Candidate]:
        keeps = ["most", "least"] * bool(self.describer.grading) + ["each"] * self.wording.has("each")
        rows = self.executor.rows(selection.conditions)
        if not keeps or len(rows) < 3 or self.is_sideways:
            return
        operations = [("count", None), *(("sum", one) for one in self.measures[:3])]
        operations += [("average", one) for one in self.measures[:2] if self.wording.has("average")]
        operations += [("distinct", one) for one in self.targets[:3] if self.wording.has("distinct")]
        for by in (
            one for one in self.targets if len(one.texts) < len(self.frame.data_rows) + self.frame.is_total.any()
        ):
            grouped = self.part((by, "grouped"), lambda by=by: self.describer.target(by, "grouped"))  # type: ignore[misc]
            repeats = self.part(key := f"repeats={len(np.unique(by.groups[rows])) < len(rows)}", lambda: [key])
            for keep in keeps:
                way = self.part(("keep", keep), lambda keep=keep: self.describer.shape(f"keep {keep}"))  # type: ignore[misc]
                chosen = selection._replace(
                    parts=(*selection.parts, grouped, way, repeats), used=selection.used | self._named(by)
                )
                for operation, column in operations:
                    query = TableQuery(
                        operation,
                        column.name if column else "",
                        selection.conditions,
                        by.name,
                        keep,
                        turned=self.frame.turned,
                    )
                    if column is not by and (keep != "each" or len(by.texts) <= 60):
                        yield from self._candidate(query, f"group {operation}", column, chosen._replace(step=keep))

    # Comparisons

    def _comparisons(self, selections: Sequence[Selection]) -> Iterator[Candidate]:
        columns = [*self.measures[:3], *(one for one in self.orders[len(self.measures) :] if not self.is_sideways)]
        for name, one, other in self._pairs(selections):
            both = Selection((), one.filters + other.filters, one.parts + other.parts, one.used | other.used)
            both = both._replace(parts=tuple(dict.fromkeys(both.parts)))
            sizes = [len(self.executor.rows(side.conditions)) for side in (one, other)]
            operation = "show" if sizes == [1, 1] else "average" if self.wording.has("average") else "sum"
            for column in (*columns, *[None] * (sizes != [1, 1] and not self.is_sideways)) if all(sizes) else ():
                query = TableQuery(operation if column else "count", column.name if column else "", one.conditions)
                yield from self._compared(replace(query, other_conditions=other.conditions), name, column, both)
        named = [one for one in self.orders if one in self.links.headers][:3]
        for column, second in combinations(sorted(named, key=lambda one: first_of(self.links.named(one))), 2):
            is_apart = self.links.headers[column].run != self.links.headers[second].run
            for selection in (*selections[:2], selections[-1]) if is_apart and column.kind == second.kind else ():
                size = len(self.executor.rows(selection.conditions))
                operation = "show" if size == 1 else "average" if self.wording.has("average") else "sum"
                if self.is_sideways and size == 1:
                    continue
                query = TableQuery(operation, column.name, selection.conditions, other_column=second.name)
                part = self.part((second, "measured"), lambda second=second: self.describer.target(second, "measured"))  # type: ignore[misc]
                both = selection._replace(
                    parts=(*selection.parts, part), used=selection.used | self.links.named(second)
                )
                yield from self._compared(
                    replace(query, other_conditions=selection.conditions), "columns", column, both
                )

    def _pairs(self, selections: Sequence[Selection]) -> Iterator[tuple[str, Selection, Selection]]:
        """Two sets of rows, in the order in which the question names them."""
        single = [one for one in self.filters if one.names_rows and one.kind != "union"]
        unions = [one for one in self.filters if one.kind == "union"][:2]
        pairs = [
            pair
            for pair in permutations([*single, *unions], 2)
            if pair[0].column is pair[1].column
            and pair[0].condition != pair[1].condition
            and (pair[0].kind == "balance") == (pair[1].kind == "balance")
            and first_of(pair[0].core) < first_of(pair[1].core)
            and not pair[0].core & pair[1].core
        ]
        for pair in sorted(pairs, key=_weakness)[:PAIRS]:
            shared = [one for one in single if all(self._goes_with(one, [side]) for side in pair)]
            for also in ((), *zip(shared[:1])):
                yield "rows", self._selection((pair[0], *also)), self._selection((pair[1], *also))
        whole = selections[-1]
        for selection in selections[:3] if self.wording.has("ratio", "percent") else ():
            if selection.filters:
                yield "part", selection, whole
                for row in np.flatnonzero(self.frame.is_total)[-1:].tolist():
                    if (label := self.frame.label).text(row):
                        total = Condition(label.name, "=", (label.text(row),))
                        yield "part of total", selection, whole._replace(conditions=(total,))
        if not pairs and self.wording.has("difference"):
            yield "ends", *(self._then(whole, test, Condition("", test)) for test in ("first", "last"))  # type: ignore[misc]
            for column in self.orders[-1:] if self.is_sideways else self.measures[:2]:
                ends = (Condition(column.name, test) for test in ("largest", "smallest"))
                yield "extremes", *(whole._replace(conditions=(end,)) for end in ends)  # type: ignore[misc]

    def _compared(self, query: TableQuery, name: str, column: Column | None, both: Selection) -> Iterator[Candidate]:
        query, wording = replace(query, turned=self.frame.turned), self.wording
        swapped = replace(query, conditions=query.other_conditions, other_conditions=query.conditions)
        if query.other_column:
            swapped = replace(swapped, column=query.other_column, other_column=query.column)
        later = self._later(query)
        comparisons = ["difference"] * (not name.startswith("part"))
        comparisons += ["ratio", "percentage", "change"] * wording.has("ratio", "percent")
        for comparison in comparisons:
            for is_swapped, one in enumerate((query, swapped)[: 1 if name.startswith("part") else 2]):
                one, is_later = replace(one, comparison=comparison), None if later is None else later != is_swapped
                result = self.executor.run(one)
                if comparison == "difference" and not self._is_subtracted_so(result, is_later, bool(is_swapped)):
                    continue
                way = (
                    f"{comparison} swapped={is_swapped} later={is_later}",
                    f"{name} by {query.operation}",
                    f"{comparison} of {name}",
                    f"{comparison} size={step(abs(result.number), 0.01, 1, 100)}",
                )
                part = self.part(way, lambda way=way: list(way))  # type: ignore[misc]
                yield from self._candidate(
                    one, comparison, column, both._replace(parts=(*both.parts, part), step=name), result
                )

    def _later(self, query: TableQuery) -> bool | None:
        """Whether the first side is the later, if the two are periods."""
        sides = (
            " ".join([column, *(value for one in conditions for value in one.values)])
            for column, conditions in (
                (query.column, query.conditions),
                (query.other_column or query.column, query.other_conditions),
            )
        )
        one, other = map(latest_in, sides)
        return None if one == other or not (one and other) else one > other

    def _is_subtracted_so(self, result: Result, is_later: bool | None, is_swapped: bool) -> bool:
        """A change is the later less the earlier, "more than" is as named, and any other gap is not negative."""
        if self.wording.has("than"):
            return is_swapped == (self.wording.has("less") and not self.wording.has("more"))
        if "minus" in self.wording.places:
            return not is_swapped
        if is_later is not None and "differ" not in self.wording.places:
            return is_later
        return result.number > 0 or (result.number == 0 and not is_swapped)


def _weakness(filters: Sequence[Filter]) -> float:
    return -sum(one.strength - 0.4 for one in filters)


def _is_a_date(column: Column, row: int) -> bool:
    return period_of(column.text(row), column.notation.day_first) is not None
