"""The queries that a question could mean on one table, each with its result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askwell.answers.tables.columns import stems_of
from askwell.answers.tables.execution import Result
from askwell.answers.tables.frame import Frames
from askwell.answers.tables.parsing.features import Describer
from askwell.answers.tables.parsing.grammar import Grammar
from askwell.answers.tables.parsing.links import Links
from askwell.answers.tables.parsing.operations import Candidate
from askwell.answers.tables.parsing.selections import Parts
from askwell.answers.tables.parsing.wording import Wording
from askwell.answers.tables.query import Condition, TableQuery


@dataclass(frozen=True)
class Lexicon:
    """What people's corrections have shown words to mean, by their stems."""

    columns: tuple[tuple[str, str], ...] = ()
    conditions: tuple[tuple[str, Condition], ...] = ()

    def for_question(self, question: str) -> "Lexicon":
        words = stems_of(question)
        columns = tuple(pair for pair in self.columns if pair[0] in words)
        return Lexicon(columns, tuple(pair for pair in self.conditions if pair[0] in words))


class Candidates:
    """Of one question over one table. The first parts are the question's words, and the next is the question."""

    def __init__(self, wording: Wording, frames: Frames, context: frozenset[str], lexicon: Lexicon = Lexicon()) -> None:
        self.wording, self.frames, self._lexicon, self._context = wording, frames, lexicon, context
        self.links = Links(wording, frames.upright, lexicon.columns)
        self.describer = Describer(self.links, self.links, context)

    @cached_property
    def _parts(self) -> Parts:
        return Parts([*map(self.describer.unused, range(len(self.wording.words))), self.describer.question()])

    @cached_property
    def all(self) -> list[Candidate]:
        """The first stands for there being no query at all."""
        nothing = self._parts.number("nothing", lambda: self.describer.shape("nothing"))
        found = [Candidate(TableQuery(), Result("", np.zeros(0, np.intp)), (nothing,), 0)]
        describers = [] if self.frames.table.runs_down and self.frames.turned else [self.describer]
        if turned := self.frames.turned:
            links = Links(self.wording, turned, self._lexicon.columns)
            is_read_so = (
                not turned.table.header_rows or sum(one.kind == "number" for one in self.links.frame.columns) > 1
            )
            describers += [Describer(links, self.links, self._context)] * is_read_so
        for describer in describers:
            found += Grammar(self._parts, describer, self._lexicon.conditions).candidates()
        return found

    @property
    def parts(self) -> list[list[str]]:
        """Each one's features."""
        return self._parts.features if self.all else []

    def traits(self, one: Candidate) -> tuple[int, ...]:
        """How many of the question's words of each kind it leaves unused, and what manner of query it is."""
        describer, query = self.describer, one.query
        left = self.wording.content & ~(one.used | describer.cue_words)
        counts = (
            min((left & mask).bit_count(), 3) for mask in (describer.stray, self.links.whole_values, describer.figures)
        )
        return *counts, not left, query.is_lookup, query.turned, query.operation == "count", self._is_of_amounts

    @cached_property
    def _is_of_amounts(self) -> bool:
        return all(column.kind == "number" or column.role != "cells" for column in self.links.frame.columns[1:])
