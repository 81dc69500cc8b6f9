"""Numbers, lengths of time and periods, as cells and conditions write them."""

import math
import re
from datetime import date
from typing import NamedTuple

from askwell.documents.tables.values import CURRENCY, Notation, value_of
from askwell.language.text.dates import MONTHS, find_date, is_ambiguous, parse_date
from askwell.language.text.numbers import NUMBER_WORDS, find_number

MONTH_NAMES = MONTHS.split("|")
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800, "month": 2_629_800}
SECONDS["year"] = 12 * SECONDS["month"]
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SPELLED = NUMBER_WORDS | dict(zip((*_TEENS, *_TENS), (*range(13, 20), *range(20, 100, 10)), strict=True))
PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14})(?:\.\d+)?"
_PLAIN = re.compile(rf"(?P<unit>[$€£]?)(?P<digits>{PLAIN_NUMBER})", re.ASCII)
_WORD = "|".join(SPELLED)
_LENGTH = re.compile(
    rf"(?:\b(?P<words>(?:{_WORD})(?:[- ](?:{_WORD}))?|an?)\b|(?P<digits>\d+(?:\.\d+)?))\)?[- ]?"
    rf"(?:calendar |business |working )?(?P<unit>{'|'.join(SECONDS)})s?\b",
    re.IGNORECASE,
)
_MONTH = "|".join([*MONTH_NAMES, "Sept", *(name[:3] for name in MONTH_NAMES)])
_YEARLESS = re.compile(
    rf"(?:[a-z]+day,? |[a-z]{{3}}\.?, )?(?:\d\d?(?:st|nd|rd|th)?(?: of)?[ -])?"
    rf"(?:{_MONTH})\.?(?: \d\d?(?:st|nd|rd|th)?)?",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(rf"(\d\d?/\d\d?/|\d\d?[- ](?:{_MONTH})[- ]|(?:{_MONTH})-)(\d\d)", re.IGNORECASE)
_QUARTER = re.compile(r"Q([1-4])(?: (\d{4}))?", re.IGNORECASE)
_ISO = re.compile(r"([12]\d{3})-(0[1-9]|1[0-2])-([0-2]\d|3[01])(?:[ T].*)?", re.ASCII)
_HAS_MONTH = re.compile(rf"\b(?:{_MONTH})\b|\d[-/.]\d\d?[-/.]\d", re.IGNORECASE)
_ANY_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\bFY? ?\d\d\b")
_PART_OF_YEAR = re.compile(rf"\b(?:{_MONTH}|Q[1-4])\b")
_USUAL = Notation()
_LEAP_YEAR = 2000
_IS_CURRENCY = re.compile(CURRENCY)


class Quantity(NamedTuple):
    kind: str
    """`number`, `duration`, `date`, `loose` for a number among words, or empty."""
    amount: float = math.nan
    """A date is the number yyyymmdd, whose year is 0 if none is given."""
    unit: str = ""


class Period(NamedTuple):
    """Between two bounds written as yyyymmdd. One below 10,000 comes in every year."""

    first: int
    last: int


def quantity_of(text: str, notation: Notation = _USUAL) -> Quantity:
    if not notation.decimal_commas and (plain := _PLAIN.fullmatch(text)):
        return Quantity("number", float(plain["digits"].replace(",", "")), plain["unit"])
    if iso := _ISO.fullmatch(text):
        return Quantity("date", int("".join(iso.groups())))
    if len(text) > 80:
        return Quantity("")
    if _HAS_MONTH.search(text) and (period := _date_in(text, notation.day_first)):
        return Quantity("date", period.first)
    if is_ambiguous(text):
        return Quantity("")
    value = value_of(text, notation)
    if value and not isinstance(value.amount, date):
        return Quantity("duration" if value.kind == "duration" else "number", value.amount * value.scale, value.unit)
    if length := _LENGTH.search(text):
        words = re.split("[- ]", (length["words"] or "").lower())
        amount = float(length["digits"] or sum(SPELLED.get(word, 1) for word in words))
        return Quantity("duration", amount, length["unit"].lower())
    number = find_number(text)
    return Quantity("") if math.isnan(number) else Quantity("loose", number)


def period_of(text: str, day_first: bool | None = None) -> Period | None:
    """For a day, a month, a quarter or a year that is the whole text: `4 July`, `March 2025`, `Q2`."""
    if quarter := _QUARTER.fullmatch(text):
        first = int(quarter[2] or 0) * 10_000 + 300 * int(quarter[1]) - 199
        return Period(first, first + 230)
    if _YEARLESS.fullmatch(text):
        found = find_date(f"{text} {_LEAP_YEAR}")
        return Period(found.first % 10_000, found.last % 10_000) if found else None
    if short := _SHORT_YEAR.fullmatch(text):
        text = f"{short[1]}{20 if short[2] < '50' else 19}{short[2]}"
    found = parse_date(text, day_first=day_first)
    return Period(*found) if found else None


def _date_in(text: str, day_first: bool | None) -> Period | None:
    if whole := period_of(text, day_first):
        return whole
    found = find_date(text, day_first=day_first) if len(text) < 40 else None
    return Period(*found) if found and found.last - found.first < 100 else None


def days_of(number: float) -> float:
    """A count of days for a date written as yyyymmdd."""
    year, rest = divmod(int(number), 10_000)
    return date(year or _LEAP_YEAR, rest // 100, 1).toordinal() + rest % 100


def written(amount: float, unit: str = "", decimals: int = 0) -> str:
    """With two decimals at most, unless it is small. A whole number has at least the `decimals` of its cells."""
    places = 2 if abs(amount) >= 0.1 or not amount else min(2 - math.floor(math.log10(abs(amount))), 9)
    digits = f"{abs(amount):,.{max(places, decimals)}f}"
    is_money = bool(_IS_CURRENCY.fullmatch(unit))
    if not decimals and not (is_money and not digits.endswith(".00")):
        digits = digits.rstrip("0").rstrip(".")
    sign = "-" if amount < 0 and digits.strip("0.") else ""
    if is_money:
        return f"{sign}{unit}{' ' * unit[-1].isalpha()}{digits}"
    plural = "s" * (unit in SECONDS and digits != "1")
    return f"{sign}{digits}{' ' * (unit not in ('', '%'))}{unit}{plural}"


def latest_in(text: str) -> int:
    """The latest period that some words name, as yyyymmdd, or 0."""
    years = [int(year[-2:]) + 2000 if year[0] == "F" else int(year) for year in _ANY_YEAR.findall(text)]
    part = next(filter(None, (period_of(found[0]) for found in _PART_OF_YEAR.finditer(text))), None)
    return 10_000 * max(years, default=0) + (part.first if part else 0)
