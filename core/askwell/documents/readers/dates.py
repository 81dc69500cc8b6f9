"""Dates that files state, as YYYY-MM-DD."""

import re
from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import Any

AS_TYPED = "date_as_typed"
_YEAR_FIRST = re.compile(r"(?:D:)?(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d\d)(\d\d)(?:\d{6}|$))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_SERIAL = re.compile(r"([345]\d{4})(?:\.\d+)?")
"""A spreadsheet's count of days, from 1982 to 2064."""
_NAMED_MONTH = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def iso_date(stated: object, day_first: bool | None = None) -> str:
    """Empty if `stated` is no whole date, or is one like 01/02/2024 that could be read in two ways."""
    text = str(stated).strip()
    if found := _SERIAL.fullmatch(text):
        return (date(1899, 12, 30) + timedelta(int(found[1]))).isoformat()
    if found := _YEAR_FIRST.match(text):
        return _valid(*map(int, filter(None, found.groups())))
    if found := _YEAR_LAST.match(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if day_first is None:
            day_first = True if first == second else puts_day_first([text])
        return "" if day_first is None else _valid(year, *((second, first) if day_first else (first, second)))
    words = " ".join(re.findall(r"[^\W\d]{3,}|\d+", text)[:3])
    for pattern in _NAMED_MONTH:
        try:
            return datetime.strptime(words, pattern).date().isoformat()
        except ValueError:
            continue
    return ""


def date_field(stated: Any, day_first: bool | None = None) -> dict[str, Any]:
    """A `date` field, but under another name if searching by it would be guessing which number is the month."""
    iso = iso_date(stated, day_first)
    return {AS_TYPED if not iso and _YEAR_LAST.match(str(stated)) else "date": iso or stated}


def puts_day_first(column: Collection[str]) -> bool | None:
    """The order of day and month in a column of dates, if its values show it."""
    dates = [found for text in column if (found := _YEAR_LAST.match(text))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in dates)
    month_first = any(int(found[3]) > 12 for found in dates)
    return day_first if day_first != month_first else None


def _valid(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""
