"""All the queries over one frame: those of one set of rows, and those that compare two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Result
from askwell.answers.tables.parsing.features import step
from askwell.answers.tables.parsing.operations import Candidate, Operations
from askwell.answers.tables.parsing.selections import Selection, weakness
from askwell.answers.tables.parsing.wording import first_of
from askwell.answers.tables.quantities import latest_in
from askwell.answers.tables.query import Condition, TableQuery

ORDERED, PAIRS = 7, 6
"""How many are kept: sets of rows that are also ranked and grouped, and pairs of them to compare."""


class Grammar(Operations):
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
            for selection in (*selections[:3], selections[-1]) if is_apart and column.kind == second.kind else ():
                size = len(self.executor.rows(selection.conditions))
                operation = "show" if size == 1 else "average" if self.wording.has("average") else "sum"
                if self.is_sideways and size == 1:
                    continue
                query = TableQuery(operation, column.name, selection.conditions, other_column=second.name)
                part = self.part((second, "measured"), partial(self.describer.target, second, "measured"))
                both = selection._replace(parts=(*selection.parts, part), used=selection.used | self._named(second))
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
        for pair in sorted(pairs, key=weakness)[:PAIRS]:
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
            first, last = (self._then(whole, test, Condition("", test)) for test in ("first", "last"))
            yield "ends", first, last
            for column in self.orders[-1:] if self.is_sideways else self.measures[:2]:
                most, least = (
                    whole._replace(conditions=(Condition(column.name, test),)) for test in ("largest", "smallest")
                )
                yield "extremes", most, least

    def _compared(self, query: TableQuery, name: str, column: Column | None, both: Selection) -> Iterator[Candidate]:
        query, wording = replace(query, turned=self.frame.turned), self.wording
        swapped = replace(query, conditions=query.other_conditions, other_conditions=query.conditions)
        if query.other_column:
            swapped = replace(swapped, column=query.other_column, other_column=query.column)
        later = self._later(query)
        comparisons = ["difference"] * (not name.startswith("part"))
        comparisons += ["ratio", "percentage", "change"] * wording.has("ratio", "percent")
        if name.startswith("part") and not {"ratio", "proport", "fraction"} & wording.places.keys():
            comparisons = ["percentage"]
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
                part = self.part(way, partial(list, way))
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
