"""Asking for a part of a query, and then for whatever that part needs, so that each correction is a whole query."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from askwell.answers import (
    ARITHMETIC,
    COMPARISONS,
    GROUPS,
    OPERATIONS,
    RANK_TESTS,
    ROW_TESTS,
    TESTS,
    VALUE_TESTS,
    ColumnChoice,
    Condition,
    TableQuery,
)
from askwell.wording import one_line
from askwell_desktop.widgets.chooser import Choice, Chooser

SIGNS = {"!=": "≠", ">=": "≥", "<=": "≤"}
SEVERAL_VALUES = ("=", "!=", "contains", "lacks")
COUNTED = (*RANK_TESTS, "first", "last")
"""These tests take a whole number, which is 1 if it is left out."""
ROWS = "rows"
_ROW_TEST = "\t"
"""It sets a test of the rows' order apart from the columns beside it. No column's name has one."""

TakesQuery = Callable[[TableQuery], object]
TakesCondition = Callable[[Condition], object]
TakesText = Callable[[str], object]


class Prompts:
    """Each method calls `then` with the outcome, unless the person leaves a list without choosing."""

    def __init__(self, opener: QWidget, columns: Sequence[ColumnChoice]) -> None:
        self._opener, self._columns = opener, {column.name: column for column in columns}

    def operation(self, query: TableQuery, then: TakesQuery) -> None:
        def take(operation: str) -> None:
            changed = replace(query, operation=operation)
            if operation == "show":
                changed = replace(changed, group_by="", keep="each")
            lacks_numbers = operation in ARITHMETIC and self._kind(query.column) == "text"
            if lacks_numbers or not (query.column or operation == "count"):
                self.column(changed, then)
            else:
                then(changed)

        self._choose("Find an operation", _described(OPERATIONS), take, query.operation)

    def column(self, query: TableQuery, then: TakesQuery, part: str = "column") -> None:
        """`part` is the field that names it."""
        choices = self._column_choices(numbers_first=query.operation in ARITHMETIC)
        if query.operation == "count" and part == "column":
            choices.insert(0, Choice("", ROWS, "Every row that meets the conditions"))
        self._choose("Find a column", choices, partial(_set, query, part, then), getattr(query, part))

    def grouping(self, query: TableQuery, then: TakesQuery) -> None:
        """Cells cannot be shown by group, so those are added up or, if they are words, counted."""
        if query.operation == "show":
            query = replace(query, operation="sum" if self._kind(query.column) == "number" else "count")
        query = replace(query, comparison="", other_conditions=(), other_column="")
        self._choose("Group by", self._column_choices(), partial(_set, query, "group_by", then), query.group_by)

    def groups_kept(self, query: TableQuery, then: TakesQuery) -> None:
        self._choose("Which groups", _described(GROUPS), partial(_set, query, "keep", then), query.keep)

    def comparison(self, query: TableQuery, then: TakesQuery) -> None:
        """A new one starts with the same rows on both sides."""
        if not query.comparison:
            query = replace(query, other_conditions=query.conditions, group_by="", keep="each")
        self._choose("Compare by", _described(COMPARISONS), partial(_set, query, "comparison", then), query.comparison)

    def condition(self, before: Condition | None, then: TakesCondition) -> None:
        """A new one, or one on another column."""

        def take(name: str) -> None:
            if name.startswith(_ROW_TEST):
                then(Condition("", name.removeprefix(_ROW_TEST)))
            elif before and name == before.column:
                return
            elif before and before.column and before.test not in VALUE_TESTS:
                then(replace(before, column=name))
            elif self._kind(name) == "text":
                self._fill(Condition(name, before.test if before and before.test in SEVERAL_VALUES else "="), then)
            elif before and before.column:
                self._fill(Condition(name, before.test), then)
            else:
                self.test(Condition(name), then)

        steps = [Choice(_ROW_TEST + test, test.upper(), TESTS[test].capitalize(), "rows") for test in ROW_TESTS]
        chosen = (before.column or _ROW_TEST + before.test) if before else None
        self._choose("Find a column", [*self._column_choices(), *steps], take, chosen)

    def test(self, before: Condition, then: TakesCondition) -> None:
        def take(test: str) -> None:
            is_alike = any(test in kind and before.test in kind for kind in (VALUE_TESTS, COUNTED))
            most = None if test in SEVERAL_VALUES else 2 if test == "between" else 1
            self._fill(Condition(before.column, test, before.values[:most] if is_alike else ()), then)

        is_text = self._kind(before.column) == "text"
        fitting = (*SEVERAL_VALUES, "empty", "filled") if is_text else [one for one in TESTS if one not in ROW_TESTS]
        choices = [Choice(test, SIGNS.get(test, test.upper()), f"{before.column} {TESTS[test]}") for test in fitting]
        self._choose("Find a comparison", choices, take, before.test)

    def value(self, before: Condition, place: int, then: TakesCondition) -> None:
        """With a `place` past the last value, one more."""

        def take(value: str) -> None:
            self._fill(replace(before, values=(*before.values[:place], value, *before.values[place + 1 :])), then)

        column = self._columns.get(before.column)
        values = tuple(map(str, range(1, 11))) if before.test in COUNTED else column.values if column else ()
        # A name is picked by its first letters, but "10" must not become the "100" that the column has.
        is_named = before.test in ("=", "!=") and self._kind(before.column) == "text"
        choices, chosen = [Choice(value, one_line(value)) for value in values], before.values[place : place + 1]
        prompt = f"Type or pick a value for {before.column or 'the rows'}"
        chooser = Chooser(self._opener, prompt, choices, take, typed="last" if is_named else "first")
        chooser.select("".join(chosen))

    def _fill(self, condition: Condition, then: TakesCondition) -> None:
        needed = 2 if condition.test == "between" else int(condition.test in VALUE_TESTS)
        if len(condition.values) < needed:
            self.value(condition, len(condition.values), then)
        else:
            then(condition)

    def _kind(self, name: str) -> str:
        return self._columns[name].kind if name in self._columns else ""

    def _column_choices(self, *, numbers_first: bool = False) -> list[Choice]:
        columns = sorted(self._columns.values(), key=lambda one: numbers_first and one.kind == "text")
        return [Choice(one.name, one.name, ", ".join(one.values[:5])[:120], one.kind) for one in columns]

    def _choose(self, prompt: str, choices: Sequence[Choice], take: TakesText, present: str | None) -> None:
        Chooser(self._opener, prompt, choices, take).select(present)


def _described(names: Mapping[str, str]) -> list[Choice]:
    return [Choice(name, name.upper(), meaning) for name, meaning in names.items()]


def _set(query: TableQuery, part: str, then: TakesQuery, value: str) -> None:
    then(replace(query, **{part: value}))  # type: ignore[arg-type]
