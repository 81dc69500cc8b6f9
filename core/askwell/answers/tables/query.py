"""A query over one table. It names columns and values in the table's words, so it outlasts new rows and columns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from askwell.errors import AskwellError

OPERATIONS = {
    "show": "The cells themselves",
    "count": "How many rows",
    "distinct": "How many different values",
    "sum": "The total",
    "average": "The mean",
    "median": "The middle value",
    "max": "The largest value",
    "min": "The smallest value",
}
ARITHMETIC = ("sum", "average", "median", "max", "min")
"""The operations that need numbers."""
TESTS = {
    "=": "is one of the values, or lies in a period such as March 2025",
    "!=": "is none of the values",
    "contains": "has the words",
    "lacks": "does not have the words",
    ">": "is more, or later",
    ">=": "is at least",
    "<": "is less, or earlier",
    "<=": "is at most",
    "between": "lies from one value to another",
    "empty": "has nothing in it",
    "filled": "has something in it",
    "largest": "is the largest or the latest; with a value, the N-th",
    "smallest": "is the smallest or the earliest; with a value, the N-th",
    "top": "is among the N largest",
    "bottom": "is among the N smallest",
    "first": "the first row; with a value, the first N",
    "last": "the last row; with a value, the last N",
    "next": "the row after those chosen so far",
    "previous": "the row before them",
    "below": "all the rows after them",
    "above": "all the rows before them",
}
ROW_TESTS = ("first", "last", "next", "previous", "below", "above")
"""These go by the order of the rows, and have no column."""
RANK_TESTS = ("largest", "smallest", "top", "bottom")
VALUE_TESTS = ("=", "!=", "contains", "lacks", ">", ">=", "<", "<=", "between")
"""These need a value."""
GROUPS = {"each": "A result for each group", "most": "The group with the most", "least": "The group with the least"}
COMPARISONS = {
    "difference": "The one less the other",
    "ratio": "The one divided by the other",
    "percentage": "The one as a percentage of the other",
    "change": "The change from the other, in percent",
}
_COMPARED = {"difference": "MINUS", "ratio": "DIVIDED BY", "percentage": "AS % OF", "change": "AS % CHANGE FROM"}
_SIGNS = {"!=": "≠", ">=": "≥", "<=": "≤"}
_ROWS = {"next": "THE NEXT ROW", "previous": "THE PREVIOUS ROW", "below": "THE ROWS BELOW", "above": "THE ROWS ABOVE"}


@dataclass(frozen=True, slots=True)
class Condition:
    column: str
    """Empty for one of `ROW_TESTS`."""
    test: str = "="
    """One of `TESTS`."""
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        test, first = self.test, "".join(self.values[:1])
        if test in ROW_TESTS:
            return _ROWS.get(test) or f"THE {test.upper()} {f'{first} ROWS' if first else 'ROW'}"
        if test in ("top", "bottom"):
            return f"{self.column} IS IN THE {test.upper()} {first or 1}"
        if test not in VALUE_TESTS:
            return f"{self.column} IS {test.upper()}{first and f' (NO. {first})'}"
        values = {"between": " AND ", "!=": " NOR ", "lacks": " NOR "}.get(test, " OR ").join(self.values)
        return f"{self.column} {_SIGNS.get(test, test.upper())} {values}"

    def check(self) -> None:
        _check_choice(self.test, TESTS, "test")
        if self.test not in ROW_TESTS and not self.column:
            raise AskwellError(f"The test “{self.test}” needs a column.")
        if self.test in VALUE_TESTS:
            needed = 2 if self.test == "between" else 1 if self.test[0] in "<>" else 0
            if not self.values or (needed and len(self.values) != needed):
                raise AskwellError(f"The test “{self.test}” needs {'two values' if needed == 2 else 'one value'}.")
        elif not all(value.isdecimal() and len(value) < 10 and int(value) for value in self.values):
            raise AskwellError(f"The test “{self.test}” takes a whole number, such as 3, or no value.")


@dataclass(frozen=True, slots=True)
class TableQuery:
    """`conditions` apply in order, so that "largest" is the largest of the rows that those before it left."""

    operation: str = "show"
    """One of `OPERATIONS`."""
    column: str = ""
    """Counting rows needs none."""
    conditions: tuple[Condition, ...] = ()
    group_by: str = ""
    keep: str = "each"
    """Which of the `GROUPS`."""
    comparison: str = ""
    """One of `COMPARISONS`, with the same operation on `other_column` in the rows of `other_conditions`."""
    other_conditions: tuple[Condition, ...] = ()
    other_column: str = ""
    """Empty for the same column."""
    turned: bool = False
    """Whether the table is read sideways: each of its rows is then a column, named by its label."""

    def __str__(self) -> str:
        words = self._side(self.column, self.conditions)
        if self.comparison:
            other = self._side(self.other_column or self.column, self.other_conditions)
            return f"({words}) {self.compared} ({other})"
        if self.group_by and self.keep != "each":
            return f"{self.group_by} WITH THE {self.keep.upper()} {words}"
        return f"{words} FOR EACH {self.group_by}" if self.group_by else words

    def _side(self, column: str, conditions: Sequence[Condition]) -> str:
        words = f"{'COUNT DISTINCT' if self.operation == 'distinct' else self.operation.upper()} {column or 'rows'}"
        for place, condition in enumerate(conditions):
            is_step = condition.test in ROW_TESTS
            words += f"{', THEN' if is_step and place else ' IN' if is_step else ' AND' if place else ' WHERE'}"
            words += f" {condition}"
        return words

    @property
    def compared(self) -> str:
        """The words between the two sides of a comparison."""
        return _COMPARED.get(self.comparison, "")

    @property
    def is_lookup(self) -> bool:
        """Whether it only shows the cells of rows that it names."""
        is_plain = self.operation == "show" and not self.comparison
        return is_plain and all(one.test in ("=", "contains") for one in self.conditions)

    def check(self) -> None:
        """Raises `AskwellError` if a part is unknown or missing, whatever the table."""
        _check_choice(self.operation, OPERATIONS, "operation")
        _check_choice(self.keep, GROUPS, "choice of groups")
        if self.comparison:
            _check_choice(self.comparison, COMPARISONS, "comparison")
        if not self.column and self.operation != "count":
            raise AskwellError(f"The operation “{self.operation}” needs a column.")
        if self.group_by and (self.comparison or self.operation == "show"):
            raise AskwellError("Groups need an operation such as count or sum, and no comparison.")
        for condition in (*self.conditions, *self.other_conditions):
            condition.check()

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "TableQuery":
        try:
            parts = {key: tuple(map(_condition, values.get(key, ()))) for key in ("conditions", "other_conditions")}
            query = cls(**{**values, **parts})
            texts = query.operation, query.column, query.group_by, query.keep, query.comparison, query.other_column
            if not all(isinstance(text, str) for text in texts):
                raise TypeError
        except (AttributeError, TypeError) as error:
            raise AskwellError("That is not a query over a table.") from error
        query.check()
        return query


def _condition(values: Mapping[str, Any]) -> Condition:
    given = values.get("values", ())
    texts = tuple(map(str, [given] if isinstance(given, str) else given))
    return Condition(str(values.get("column", "")), str(values.get("test", "=")), texts)


def _check_choice(given: str, choices: Mapping[str, str], what: str) -> None:
    if given not in choices:
        raise AskwellError(f"There is no {what} “{given}”. Choose from {', '.join(choices)}.")
