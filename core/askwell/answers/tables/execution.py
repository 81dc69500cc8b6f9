"""Running a query on a frame."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from askwell.answers.tables.columns import Column, stems_of
from askwell.answers.tables.frame import Frame
from askwell.answers.tables.quantities import days_of, period_of, quantity_of, written
from askwell.answers.tables.query import RANK_TESTS, ROW_TESTS, Condition, TableQuery
from askwell.errors import AskwellError

MOST_LISTED = 100
"""Of the values or groups that an answer's text has."""
_ORDINAL = ("st", "nd", "rd", "th")
_NO_ROWS = np.zeros(0, np.intp)
_REDUCTIONS: dict[str, Callable[[Any], Any]] = {
    "sum": np.add.reduce,
    "average": lambda numbers: np.add.reduce(numbers) / len(numbers),
    "median": np.median,
    "max": np.maximum.reduce,
    "min": np.minimum.reduce,
}


class Result(NamedTuple):
    text: str
    """Empty if the query gives nothing."""
    rows: np.ndarray
    """Those that it was taken or computed from."""
    number: float = math.nan
    size: int = 1
    """How many values the text lists."""
    other_rows: np.ndarray = _NO_ROWS
    is_quoted: bool = False
    """Whether the text is cells' own, and not computed."""
    problem: str = ""


class Executor:
    """Remembers the rows that conditions leave, since the queries for one question share most of theirs."""

    def __init__(self, frame: Frame, *, mixes_currencies: bool = False) -> None:
        self.frame, self._mixes_currencies = frame, mixes_currencies
        self.has_mixed = False
        """Whether it has taken several currencies for one, so that its results are not to be shown."""
        self.matches = lru_cache(None)(self._matches)
        self._selected: dict[tuple[Condition, ...], np.ndarray] = {}

    def run(self, query: TableQuery) -> Result:
        frame = self.frame
        rows, column = self.rows(query.conditions), self._column(query.column) if query.column else None
        if not len(rows) and (unranked := self._unranked(query.conditions)):
            return _refused(*unranked)
        if query.group_by:
            return _grouped(query, column, frame.column(query.group_by), rows)
        if query.operation == "show" and 1 < len(rows) <= MOST_LISTED:
            rows = self._as_named(rows, query.conditions)
        result = evaluate(query.operation, column, rows)
        if not query.comparison:
            return result
        other = self._column(query.other_column) if query.other_column else column
        if column and other and (column.kind == "date") != (other.kind == "date"):
            raise AskwellError(f"{column.name} cannot be compared with {other.name}: only one of them has dates.")
        return compare(query, column, result, evaluate(query.operation, other, self.rows(query.other_conditions)))

    def rows(self, conditions: tuple[Condition, ...]) -> np.ndarray:
        """Rows of totals are left out, unless a condition names them."""
        if (rows := self._selected.get(conditions)) is None:
            frame = self.frame
            if not conditions:
                rows = frame.data_rows
            elif self._names_a_total(conditions[-1]) and not any(map(self._names_a_total, conditions[:-1])):
                rows = frame.all_rows
                for condition in conditions:
                    rows = self._narrowed(rows, condition)
            else:
                rows = self._narrowed(self.rows(conditions[:-1]), conditions[-1])
            self._selected[conditions] = rows
        return rows

    def _column(self, name: str) -> Column:
        column = self.frame.column(name)
        if self._mixes_currencies and column.in_one_currency is not column:
            self.has_mixed = True
            return column.in_one_currency
        return column

    def _unranked(self, conditions: tuple[Condition, ...]) -> tuple[Column, np.ndarray] | None:
        """The column and the rows that a condition could not put in order, for their different units."""
        for place, one in enumerate(conditions):
            if one.test in RANK_TESTS:
                column, rows = self._column(one.column), self.rows(conditions[:place])
                if _is_mixed(column, rows):
                    return column, rows
        return None

    def _as_named(self, rows: np.ndarray, conditions: Sequence[Condition]) -> np.ndarray:
        """In the order of a condition's values: "2018 and 2019 respectively"."""
        for one in conditions:
            if len(one.values) > 1 and one.test in ("=", "contains"):
                each = [self.matches(Condition(one.column, one.test, (value,)))[rows] for value in one.values]
                return rows[np.argmax(each, axis=0).argsort(kind="stable")]
        return rows

    def _names_a_total(self, condition: Condition) -> bool:
        if condition.test != "=" or len(self.frame.data_rows) == len(self.frame):
            return False
        each = (self.matches(Condition(condition.column, "=", (value,))) for value in condition.values)
        return any(found.any() and self.frame.is_total[found].all() for found in each)

    def _narrowed(self, rows: np.ndarray, condition: Condition) -> np.ndarray:
        test = condition.test
        if test not in ROW_TESTS and test not in RANK_TESTS:
            return rows[self.matches(condition)[rows]]
        count, data = int(condition.values[0]) if condition.values else 1, self.frame.data_rows
        if test in RANK_TESTS:
            return _ranked(self._column(condition.column), rows, test, count)
        if not len(rows) or test in ("first", "last"):
            return rows[:count] if test == "first" else rows[-count:]
        if test in ("next", "below"):
            return data[data > rows[-1]][: 1 if test == "next" else None]
        return data[data < rows[0]][-1 if test == "previous" else 0 :]

    def _matches(self, condition: Condition) -> np.ndarray:
        """For each row, whether it passes a test of its own cell."""
        column, test = self.frame.column(condition.column), condition.test
        if test in ("empty", "filled"):
            return column.blank == (test == "empty")
        if test in ("=", "!=", "contains", "lacks"):
            look = _equal if test in ("=", "!=") else _containing
            found = np.logical_or.reduce([look(column, value) for value in condition.values])
            return found if test in ("=", "contains") else ~found
        bounds = [_bounds(column, value) for value in condition.values]
        if column.kind == "text" or None in bounds:
            raise AskwellError(f"“{condition}” cannot be tested: it needs numbers, or dates, on both sides.")
        (numbers, low, high), (_, _, last) = bounds[0], bounds[-1]  # type: ignore[misc]
        if test == "between":
            return (numbers >= low) & (numbers <= last)
        return {">": numbers > high, ">=": numbers >= low, "<": numbers < low, "<=": numbers <= high}[test]


def _bounds(column: Column, value: str) -> tuple[np.ndarray, float, float] | None:
    """A column's numbers, with the least and the most that a value stands for among them."""
    if column.kind == "date":
        if not (period := period_of(value, column.notation.day_first)):
            return None
        return column.numbers % 10_000 if period.first < 10_000 else column.numbers, *period
    amount = column.amount_of(value)
    return None if math.isnan(amount) else (column.numbers, amount, amount)


def _having(column: Column, codes: Sequence[int]) -> np.ndarray:
    flags = np.zeros(len(column.texts), bool)
    flags[list(codes)] = True
    return flags[column.codes]


def _equal(column: Column, value: str) -> np.ndarray:
    codes = column.spelled(value)
    is_measure = column.kind in ("date", "year", "number", "duration") or (column.kind == "mixed" and not codes)
    is_a_quantity = column.kind == "date" or not codes or quantity_of(value).kind == "number"
    if is_measure and is_a_quantity and (bounds := _bounds(column, value)):
        return _having(column, codes) | ((bounds[0] >= bounds[1]) & (bounds[0] <= bounds[2]))
    return _having(column, codes)


def _containing(column: Column, value: str) -> np.ndarray:
    holders = [set(column.holding(word)) for word in stems_of(value)]
    return _having(column, list(set.intersection(*holders)) if holders else [])


def _ranked(column: Column, rows: np.ndarray, test: str, count: int) -> np.ndarray:
    numbers = column.numbers[rows] * (-1 if test in ("largest", "top") else 1)
    if not len(rows) or _is_mixed(column, rows):
        return _NO_ROWS
    if test in ("top", "bottom"):
        order = numbers.argsort(kind="stable")[:count]
        return rows[order[~np.isnan(numbers[order])]]
    if count == 1:
        return rows[numbers == np.fmin.reduce(numbers)]
    distinct = np.unique(numbers)
    return rows[numbers == distinct[count - 1]] if count <= len(distinct) else _NO_ROWS


def _is_mixed(column: Column, rows: np.ndarray) -> bool:
    return column.units is not None and len(set(column.units[rows].tolist()) - {""}) > 1


def _refused(column: Column, rows: np.ndarray) -> Result:
    return Result("", rows, problem=f"{column.name} has different units in those rows.")


def evaluate(operation: str, column: Column | None, rows: np.ndarray) -> Result:
    if not len(rows):
        return Result("", rows, problem="No row meets the conditions.")
    if column is None:
        return Result(f"{len(rows):,}", rows, len(rows))
    if operation == "show" and len(rows) == 1:
        text = column.text(rows[0])
        return Result(text, rows, column.numbers[rows[0]], is_quoted=True, problem="" if text else "The cell is empty.")
    numbers = column.numbers[rows]
    used = rows[~np.isnan(numbers) if operation in _REDUCTIONS else ~column.blank[rows]]
    if not len(used):
        return Result("", rows, problem=f"Those rows have no {'numbers' if operation in _REDUCTIONS else 'values'}.")
    if operation == "show":
        return _listed(column, used)
    if operation not in _REDUCTIONS:
        count = len(used) if operation == "count" else int(np.count_nonzero(np.bincount(column.groups[used])))
        return Result(f"{count:,}", used, count)
    if _is_mixed(column, used):
        return _refused(column, used)
    numbers = column.numbers[used]
    number = float(_REDUCTIONS[operation](numbers))
    if operation in ("max", "min"):
        return Result(column.text((used := used[numbers == number])[0]), used, number, is_quoted=True)
    unit = _unit(column, used)
    if column.kind == "date" or (unit in _ORDINAL and operation == "sum"):
        return Result("", used, problem="Dates and ordinals cannot be added up.")
    return Result(written(number, "" if unit in _ORDINAL else unit, column.decimals), used, number)


def _unit(column: Column, rows: np.ndarray) -> str:
    if column.units is None:
        return column.unit
    return next(filter(None, (quantity_of(column.text(row), column.notation).unit for row in rows.tolist())), "")


def _listed(column: Column, rows: np.ndarray) -> Result:
    codes = column.codes[rows]
    firsts = np.full(len(column.texts), len(rows))
    firsts[codes[::-1]] = np.arange(len(rows))[::-1]
    codes = codes[firsts[codes] == np.arange(len(rows))]
    texts = [column.texts[code] for code in codes[:MOST_LISTED].tolist()]
    number = column.numbers[rows[0]] if len(codes) == 1 else math.nan
    return Result(_joined(texts, len(codes)), rows, number, len(codes), is_quoted=True)


def _joined(texts: list[str], count: int) -> str:
    separator = "; " if any(", " in text for text in texts) else ", "
    return separator.join(texts) + f"{separator}and {count - len(texts):,} more" * (count > len(texts))


def _grouped(query: TableQuery, column: Column | None, by: Column, rows: np.ndarray) -> Result:
    rows = rows[~by.blank[rows]]
    measured = column.in_one_currency if column and query.keep == "each" else column  # Each group may have its own.
    whole = evaluate("sum" if query.operation in _REDUCTIONS else "count", measured, rows)
    if not whole.text:
        return whole
    rows, groups = whole.rows, by.groups[whole.rows]
    codes = np.flatnonzero(sizes := np.bincount(groups))
    if column is None or query.operation == "count":
        amounts = sizes[codes].astype(float)
    elif query.operation in ("sum", "average"):
        amounts = np.bincount(groups, column.numbers[rows])[codes] / (sizes[codes] if query.operation != "sum" else 1)
    else:
        parts = np.split(rows[groups.argsort(kind="stable")], sizes[codes].cumsum()[:-1])
        amounts = np.array([evaluate(query.operation, column, part).number for part in parts])
    if query.keep == "each":
        shown = [evaluate(query.operation, column, rows[groups == code]) for code in codes[:MOST_LISTED]]
        if refused := [one for one in shown if one.problem]:
            return refused[0]
        texts = [f"{by.texts[code]}: {one.text}" for code, one in zip(codes.tolist(), shown, strict=False)]
        return Result(_joined(texts, len(codes)), rows, size=len(codes))
    kept = codes[np.isclose(amounts, amounts.max() if query.keep == "most" else amounts.min(), 1e-12)]
    texts = [by.texts[code] for code in kept[:MOST_LISTED].tolist()]
    return Result(_joined(texts, len(kept)), rows[np.isin(groups, kept)], size=len(kept), is_quoted=True)


def compare(query: TableQuery, column: Column | None, one: Result, other: Result) -> Result:
    """A dash beside a number is a nought, as in accounts."""
    is_counted = column is None or query.operation in ("count", "distinct")
    is_dated = column is not None and column.kind == "date" and not is_counted
    dashes = () if is_dated else ("-", "–", "—")
    first, second = (0.0 if side.text.strip("$ ") in dashes else side.number for side in (one, other))
    problem = one.problem or other.problem
    if not problem and (math.isnan(first) or math.isnan(second)):
        problem = "Each side must give one number."
    elif not problem and query.comparison != "difference" and (is_dated or not second):
        problem = "Dates cannot be divided." if is_dated else "That would divide by zero."
    elif not (problem or is_counted) and column and _is_mixed(column, np.concatenate([one.rows, other.rows])):
        problem = f"{column.name} has different units in those rows."
    if problem:
        return Result("", one.rows, other_rows=other.rows, problem=problem)
    if is_dated:
        number, unit = days_of(first) - days_of(second), "day"
    elif query.comparison == "difference":
        number, unit = first - second, "" if is_counted or column is None else _unit(column, one.rows)
    elif query.comparison == "ratio":
        number, unit = first / second, ""
    else:
        number, unit = 100 * (first / second if query.comparison == "percentage" else first / second - 1), "%"
    return Result(written(round(number, 9), unit), one.rows, number, other_rows=other.rows)
