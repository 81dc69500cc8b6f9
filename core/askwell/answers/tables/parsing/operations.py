"""The queries that show, count, add up or group one set of rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.execution import Result
from askwell.answers.tables.parsing.features import prefixed, step
from askwell.answers.tables.parsing.selections import Selection, Selector
from askwell.answers.tables.query import TableQuery


class Candidate(NamedTuple):
    query: TableQuery
    result: Result
    parts: tuple[int, ...]
    used: int
    """The mask of the words that it accounts for."""


class Operations(Selector):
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
        result = self.strict.run(query) if self.executor.has_mixed else result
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
        operations += [("average", one) for one in self.measures[:3] if self.wording.has("average")]
        operations += [("distinct", one) for one in self.targets[:3] if self.wording.has("distinct")]
        for by in self.groupings:
            grouped = self.part((by, "grouped"), partial(self.describer.target, by, "grouped"))
            repeats = self.part(key := f"repeats={len(np.unique(by.groups[rows])) < len(rows)}", partial(list, [key]))
            for keep in keeps:
                way = self.part(("keep", keep), partial(self.describer.shape, f"keep {keep}"))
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
