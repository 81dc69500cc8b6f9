"""The numbers and dates that elements hold, and that queries compare them with."""

import math
import re
from datetime import date

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})(?!\d)"
_DATE_FORMS = [
    re.compile(r"(?<!\d)" + form, re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"(?P<month>\d\d?)[-/]{_DAY}[-/]{_YEAR}",
        rf"{_DAY}[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"{_DAY}(?:\s+of)?[-\s.]+(?P<month>{MONTH})[-\s,]+{_YEAR}",
        rf"\b(?P<month>{MONTH})[-\s]+{_DAY}[-\s,]+{_YEAR}",
        rf"\b(?P<month>{MONTH})(?:\s+of)?[-\s,]+{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)(?![-\d])",
        r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
        r"(?P<year>[12]\d{3})(?!\d)",
    )
]
_NUMBER = re.compile(
    r"(?P<sign>(?<!\w)[-−])?[$€£¥]?(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+(?:e[-+]?\d+)?)"
    r"\s*(?P<scale>thousand|million|billion|trillion)?",
    re.IGNORECASE,
)
_SCALES = {"": 1, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}


def number_in(text: str) -> float:
    """The first number in a text such as `$1.5 million`, or NaN."""
    found = _NUMBER.search(text)
    if not found:
        return math.nan
    value = float(found["digits"].replace(",", "")) * _SCALES.get((found["scale"] or "").lower(), 1)
    return -value if found["sign"] else value


def days_in(text: str, *, whole: bool = False) -> tuple[int, int] | None:
    """The first and last day, as yyyymmdd, of the day, month or year named in a text, or by the `whole` text."""
    for form in _DATE_FORMS:
        if found := (form.fullmatch if whole else form.search)(text):
            parts = found.groupdict()
            try:
                first = date(int(parts["year"]), _month(parts.get("month", "1")), int(parts.get("day", 1)))
            except ValueError:
                continue
            day = first.year * 10_000 + first.month * 100 + first.day
            return day, day + (0 if "day" in parts else 30 if "month" in parts else 1130)
    return None


def date_in(text: str) -> float:
    """The first day of the date in a text, or NaN."""
    days = days_in(text)
    return days[0] if days else math.nan


def _month(name: str) -> int:
    if name.isdigit():
        return int(name)
    return next((n for n, month in enumerate(_MONTHS, 1) if month.startswith(name.lower().rstrip("."))), 0)
