"""What a cell's text means: an amount, a percentage, a date or a duration."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from askwell.language.text.dates import YEAR, is_ambiguous, parse_date
from askwell.language.text.numbers import SCALES, cell_number

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩₽]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|RMB|INR|SEK|NOK|DKK|Rs\.?)"
_SHORT_SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "mm": 1e6, "MM": 1e6, "b": 1e9, "B": 1e9, "bn": 1e9}
_SCALE_WORD = "|".join(filter(None, SCALES))
_AMOUNT = re.compile(
    rf"""[~≈]?\s?(?P<opening>[-−–+(]?)\s?(?P<before>{CURRENCY})?\s?(?P<inner>[-−–(]?)\s?
    (?P<digits>\d(?:[\d.,'\s]*\d)?(?:[eE][-+]\d\d?)?|\.\d+)\s?(?P<early>\))?\s?
    (?:(?P<scale>(?i:{_SCALE_WORD}))s?\b\s?)?(?P<unit>%|{CURRENCY}|[^\W\d][^\s\d()^]{{0,11}}|°[CF]?)?\s?(?P<closing>\))?
    (?:\s?\^\d+|[*†]+)?""",
    re.VERBOSE,
)
_TIME_UNITS = {
    "second": "sec secs", "minute": "min mins", "hour": "h hr hrs", "day": "", "week": "wk wks", "month": "mo mos",
    "year": "yr yrs",
}  # fmt: skip
_TIME_UNIT = {form: unit for unit, short in _TIME_UNITS.items() for form in (unit, f"{unit}s", *short.split())}
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))?")
_FIGURES = re.compile(r"(?:m(?:ax|in)\.?)?[\W\d]*\d[\W\d]*(?:to[\W\d]+)?")
"""Such as a range, a bound or a score."""
_YEARS = re.compile(r"(?:FY ?)?(?:1\d|20)\d\d ?[-–/] ?(?:\d\d){1,2}|FY ?\d\d(?:\d\d)?|\d+(?:st|nd|rd|th)")
_UNIT = re.compile(
    rf"\(?(?:%|{CURRENCY}? ?['’]?(?:000s?|{'|'.join(_SHORT_SCALES)}|{_SCALE_WORD})|{CURRENCY}"
    rf"|\w{{1,3}}/\w{{1,3}}(?: ?\^?\d)?)\)?"
)
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d.*")
_STATED_SCALE = re.compile(
    rf"(?i:\b(?P<word>{_SCALE_WORD})s?\b)(?<!\d )|(?P<zeros>(?<![\d,.])['’]?000['’]?s?\b(?![,.]\d))"
    rf"|{CURRENCY}['’ ]?(?P<short>{'|'.join(_SHORT_SCALES)})\b"
)
_NUMBER_BEFORE = re.compile(r"\d\s?$")
_PERCENT = re.compile(r"%|\bper ?cent(?:age)?\b", re.IGNORECASE)
_CURRENCY = re.compile(rf"(?<![A-Za-z]){CURRENCY}(?![A-Z])")


@dataclass(frozen=True)
class Value:
    kind: Literal["number", "percent", "date", "duration"]
    amount: float | date
    """As printed: `(1.5)` is -1.5, and `12%` is 12. A month is its first day."""
    unit: str = ""
    """A currency, a unit of time, or any other that the cell names."""
    scale: float = 1
    """What the amount counts: 1e6 for `$1.5m`, and under "in millions"."""


@dataclass(frozen=True)
class Notation:
    """How a column is written, as its cells and its headers show."""

    decimal_commas: bool = False
    day_first: bool | None = None
    unit: str = ""
    scale: float = 1


def stated_unit(label: str) -> tuple[str, float]:
    """The unit and the scale that a header or caption gives, as `Revenue ($m)` does. 0 for no scale."""
    scale = 0.0
    for found in _STATED_SCALE.finditer(label):
        if not _NUMBER_BEFORE.search(label, 0, found.start()):  # "Over 5 million" names a class of rows.
            scale = 1e3 if found["zeros"] else _SHORT_SCALES.get(found["short"]) or SCALES[found["word"].lower()]
    if _PERCENT.search(label):
        return "%", 1
    times = (
        _TIME_UNIT.get(word) for word in re.findall(r"\b(?:hours|minutes|seconds|days|weeks|hrs)\b", label.lower())
    )
    currency = _CURRENCY.search(label)
    return currency[0] if currency else next(times, None) or "", scale


def value_of(text: str, notation: Notation = Notation()) -> Value | None:
    """None for words, for a code, and for a date that reads in two ways."""
    if not text or len(text) > 40 or text.isalpha():
        return None
    if clock := _CLOCK.fullmatch(text):
        return _clock(clock, notation)
    if not text.isdigit() and (period := parse_date(_TIME_OF_DAY.sub("", text), day_first=notation.day_first)):
        return Value("date", date.fromisoformat(f"{period.first:08}"))
    found = _AMOUNT.fullmatch(text)
    number = cell_number(found["digits"], notation.decimal_commas) if found else None
    if not found or number is None:
        return None
    signs, unit = found["opening"] + found["inner"], found["unit"] or ""
    if ("(" in signs) != bool(found["early"] or found["closing"]):
        return None
    amount, scale = -number if signs.strip("+") else number, SCALES[(found["scale"] or "").lower()]
    if found["before"] and unit in _SHORT_SCALES:
        unit, scale = "", _SHORT_SCALES[unit]
    unit = found["before"] or unit or notation.unit
    if unit == "%":
        return Value("percent", amount, unit)
    if unit.lower().rstrip(".") in _TIME_UNIT:
        return Value("duration", amount, _TIME_UNIT[unit.lower().rstrip(".")])
    return Value("number", amount, unit, scale if scale > 1 else notation.scale)


def _clock(found: re.Match[str], notation: Notation) -> Value:
    """`3:45` may be hours or minutes, so it has a unit only if its header names one."""
    first, second, third = (float(part or 0) for part in found.groups())
    unit = "hour" if found[3] else notation.unit if notation.unit in ("hour", "minute") else ""
    return Value("duration", first + second / 60 + third / 3600, unit)


def shape_of(text: str) -> Literal["", "words", "time", "amount"]:
    """A `time` is a year, a date or an ordinal. Those may head a column, which an `amount` seldom does."""
    if not any(map(str.isalnum, text)):
        return ""
    if text.isalpha() or len(text) > 40:
        return "words"
    if YEAR.fullmatch(text) or _YEARS.fullmatch(text) or (len(text) <= 10 and is_ambiguous(text)):
        return "time"
    value = value_of(text) or value_of(text, Notation(decimal_commas=True))
    if value and value.kind == "number" and value.unit.isalpha() and len(value.unit) > 3:
        return "words"  # "10 Downing" is no more an amount than "2019 Budget".
    return (
        "time"
        if value and value.kind == "date"
        else "amount"
        if value or text.isdigit() or _FIGURES.fullmatch(text)
        else "words"
    )


def is_unit(text: str) -> bool:
    """Whether a cell holds only a unit, such as `$m`, `%` or `N/mm²`."""
    return bool(_UNIT.fullmatch(text)) and text.lower() not in ("n/a", "m", "b", "k")
