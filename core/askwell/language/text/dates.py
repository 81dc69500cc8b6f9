"""Dates in text. One that reads in two ways, as 01/02/2024 does, is read only if the caller says which is meant."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
YEAR = re.compile(r"(?<![\d.,])(?:1\d|20)\d\d(?![.,]?\d)")
"""A year on its own in running text."""

_ORDINAL = "(?:st|nd|rd|th)?"
_CAPITALISED = rf"(?:{MONTHS}|(?:Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.?)"
DATE_MENTION = re.compile(
    rf"(?<![\w.,$£€])(?:\d{{4}}-\d\d-\d\d"
    rf"|(?:\d\d?{_ORDINAL}\s+{_CAPITALISED}|{_CAPITALISED}\s+\d\d?{_ORDINAL}\b)(?:,?\s+\d{{3,4}})?"
    rf"|{_CAPITALISED},?\s+\d{{4}}|\d{{1,4}}\s(?:BCE?|AD|CE)|(?:1\d|20)\d\d)(?![\w%]|[.,]\d)"
)
"""Where running text names a date, which need not have a value: "4 July" and "44 BC" are among them."""

_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(MONTHS.lower().split("|"), 1) for length in range(3, 10)
}
_DAY, _YEAR, _GAP = rf"(?P<day>\d\d?){_ORDINAL}", r"(?P<year>\d{4})(?!\d)", r"[-\s.,/]"
_MONTH = rf"(?P<month>(?:{'|'.join(name for name in _MONTH_NUMBERS if len(name) == 3)})[a-z]*)"
ALL_FIGURES = re.compile(rf"(?<!\d)(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.]{_YEAR}")
"""A day and a month in either order, and then a year."""
_FORMS = [
    re.compile(rf"(?<!\d){_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?!\d)"),
    ALL_FIGURES,
    re.compile(rf"(?<!\d){_DAY}(?:\s+of)?{_GAP}*{_MONTH}{_GAP}*{_YEAR}", re.IGNORECASE),
    re.compile(rf"\b{_MONTH}{_GAP}*{_DAY}{_GAP}+{_YEAR}", re.IGNORECASE),
    re.compile(rf"\b{_MONTH}(?:\s+of)?{_GAP}+{_YEAR}", re.IGNORECASE),
    re.compile(rf"(?<!\d){_YEAR}-(?P<month>\d\d)(?![-\d])"),
    re.compile(r"(?<!\d)(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)(?:\d{6})?(?!\d)"),
    re.compile(r"(?<!\d)(?P<year>[12]\d{3})(?!\d)"),
]
_LEAD_IN = re.compile(r"\A(?:\W|[^\W\d]{1,2}\b)+")
"""A word such as "on", or the "D:" of a PDF."""
_SERIAL = re.compile(r"([345]\d{4})(?:\.\d+)?")
"""A spreadsheet's count of days, from 1982 to 2064."""


class Period(NamedTuple):
    """A day, a month or a year, between two bounds written as the number yyyymmdd."""

    first: int
    last: int


def find_date(text: str, *, day_first: bool | None = None) -> Period | None:
    """The most exact date anywhere in a text."""
    return _only(_readings((form.search(text) for form in _FORMS), day_first))


def parse_date(text: str, *, day_first: bool | None = None) -> Period | None:
    """The date that is the whole text."""
    return _only(_readings((form.fullmatch(text) for form in _FORMS), day_first))


def iso_date(stated: object, *, day_first: bool | None = None) -> str:
    """The day with which a file's metadata or cell begins, as YYYY-MM-DD; empty if it names no one day."""
    text = str(stated).strip()
    if serial := _SERIAL.fullmatch(text):
        return (date(1899, 12, 30) + timedelta(int(serial[1]))).isoformat()
    text = _LEAD_IN.sub("", text)
    period = _only(_readings((form.match(text) for form in _FORMS), day_first))
    return date.fromisoformat(f"{period.first:08}").isoformat() if period and period.first == period.last else ""


def is_ambiguous(text: str) -> bool:
    """Whether a text holds a date that is one day in Britain and another in America."""
    return len(_readings([ALL_FIGURES.search(text)], None)) > 1


def puts_day_first(column: Iterable[str]) -> bool | None:
    """The order of day and month in a column of dates, if its values show it."""
    dates = [found for text in column if (found := ALL_FIGURES.match(text))]
    day_first = any(int(found["first"]) > 12 or found["mark"] == "." for found in dates)
    month_first = any(int(found["second"]) > 12 for found in dates)
    return day_first if day_first != month_first else None


def _only(readings: list[Period]) -> Period | None:
    return readings[0] if len(readings) == 1 else None


def _readings(matches: Iterable[re.Match[str] | None], day_first: bool | None) -> list[Period]:
    """What the first match that is a real date can mean."""
    for found in filter(None, matches):
        parts = found.groupdict()
        if found.re is ALL_FIGURES:
            orders = [(parts["first"], parts["second"]), (parts["second"], parts["first"])]
            if day_first or parts["mark"] == ".":  # Only those who put the day first write dots.
                orders.reverse()
        else:
            orders = [(parts.get("month", ""), parts.get("day", ""))]
        periods = list(dict.fromkeys(filter(None, (_period(parts["year"], *order) for order in orders))))
        if periods:
            is_settled = day_first is not None or parts.get("mark") == "."
            return periods[:1] if is_settled else periods
    return []


def _period(year: str, month: str, day: str) -> Period | None:
    with suppress(ValueError):
        first = date(int(year), _MONTH_NUMBERS.get(month.lower()) or int(month or 1), int(day or 1))
        number = first.year * 10_000 + first.month * 100 + first.day
        return Period(number, number + (0 if day else 30 if month else 1130))
    return None
