"""Dates, durations, amounts and codes: where running text has them, and one way to write each."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from askwell.answers.ranking.merging import spelling
from askwell.documents.tables.values import CURRENCY, Notation, Value, value_of
from askwell.language.text.dates import MONTHS, find_date, puts_day_first
from askwell.language.text.numbers import NUMBER_WORDS, SCALES, has_decimal_commas
from askwell.spans import Span

Kind = Literal["date", "time", "duration", "percent", "money", "code", "number", "text"]
DAYS = {"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4375, "year": 365.25}
LONGEST_VALUE = 60

_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_CARDINALS = NUMBER_WORDS | {word: n for n, word in enumerate(_TEENS, 13)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_COUNTS = _CARDINALS | {word: number for number, word in enumerate(_ORDINALS, 1)}
_CURRENCY_WORDS = {"dollars": "$", "euros": "€", "yen": "¥"}

_WORD = rf"(?:{'|'.join(sorted(_CARDINALS, key=len, reverse=True))})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})[-\s])?{_WORD}"
_IN_WORDS = rf"(?i:{_BELOW_100}(?:\s+hundred(?:(?:\s+and)?\s+{_BELOW_100})?)?)"
_DIGITS = r"\d{1,3}(?:[,.'\u00a0\u202f]\d{3}){1,4}(?:[.,]\d{1,2})?(?!\d)|\d{1,15}(?:[.,]\d{1,6})?"
_SCALE = rf"(?:\s?(?i:{'|'.join(filter(None, SCALES))})\b)"
_MONTH = rf"(?i:{MONTHS}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
_DAY, _YEAR, _GAP = r"\d\d?(?i:\s?(?:st|nd|rd|th))?", r"(?:1[6-9]|2[01])\d\d", r"(?:[^\S\t]|[,_]){1,5}"
_AFTER_AMOUNT = rf"[ \u00a0]?(?:{CURRENCY}|{'|'.join(_CURRENCY_WORDS)})"
_CLOCK = r"(?:(?:[01]?\d|2[0-3])(?::[0-5]\d(?:[ ]?(?i:[ap]\.?m\b))?|(?:\.[0-5]\d)?[ ]?(?i:[ap]\.?m\b)))"
_PATTERNS = {
    "date": rf"""{_YEAR}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]{_YEAR} | \d\d?/\d\d?/\d\d
        | [0-3]?\d-[0-3]\d-\d\d | [0-3]?\d\.[0-3]\d\.\d\d
        | \d\d?-{_MONTH}-\d\d(?:\d\d)? | {_DAY}(?i:{_GAP}(?:day\s+)?of)?{_GAP}(?=[A-Z]){_MONTH}(?:{_GAP}{_YEAR})?
        | (?=[A-Z]){_MONTH}{_GAP}(?:(?:of\s)?{_YEAR}|{_DAY}(?:{_GAP}{_YEAR})?)
        | (?i:spring|summer|autumn|fall|winter|q[1-4])[ ]{_YEAR}""",
    "time": rf"{_CLOCK}(?:[ ]?(?:[-–]|to)[ ]?{_CLOCK})? | \d\d?[ ]?[-–][ ]?{_CLOCK}",
    "duration": rf"""(?:{_IN_WORDS}|\d{{1,4}}(?:\.\d+)?\+?)(?:\s?\(\w{{1,12}}\))?[-\s]{{1,2}}
        (?i:(?:(?:business|calendar|working|full|consecutive)\s+)?(?:year|month|week|day|hour|minute)s?(?:\s+anniversary)?)
        | (?i:(?:{"|".join(_ORDINALS)}|\d\d?(?:st|nd|rd|th))(?:\s?\(\w{{1,4}}\))?\s+(?:year\s+)?anniversary)""",
    "percent": rf"[-−]?(?:{_DIGITS})\s?(?:%|per\s?cent)",
    "money": rf"""[-−]?{CURRENCY}\s?[-−]?(?:{_DIGITS})(?:{_SCALE}|(?:bn|[kKmM])\b)?
        | [-−]?(?:{_DIGITS})(?:(?<=,\d\d){_AFTER_AMOUNT} | {_SCALE}?{_AFTER_AMOUNT}(?![ \u00a0]?\d))""",
    "code": r"""[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+ | https?://[^\s<>]{1,200}[\w/]
        | (?:\+\d{1,3}[ ]|\(\d{2,5}\)[ ]?|0\d{2,4}[ ])\d{2,6}(?:[ -]\d{2,6}){0,3}
        | (?=[\w/-]{0,30}\d)(?:[A-Z]+\d\w*|\d+[A-Z]\w*|[A-Z\d]+(?=[-/][A-Z\d]))(?:[-/][A-Z\d]+){0,6}""",
    "number": rf"[-−]?(?:{_DIGITS}){_SCALE}? | (?!(?i:one)\b){_IN_WORDS}(?!{_SCALE})",
}
_MENTION = re.compile(
    rf"(?<![\w.,@/-])(?:{'|'.join(f'(?P<{kind}>{form})' for kind, form in _PATTERNS.items())})(?!\w|[.,]\d)", re.VERBOSE
)
_WEEKDAY = re.compile(r"^(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? ")
_SHORT_YEAR = re.compile(r"^(\d\d?[-/.]\w+[-/.])(\d\d)$")
_UNKNOWN = Notation()
_LAST_CENTURY = 60
"""A year of two figures from here up is read as 19.."""


class Mention(NamedTuple):
    span: Span
    kind: Kind


def mentions(text: str) -> Iterator[Mention]:
    return (Mention(Span(*found.span()), cast(Kind, found.lastgroup)) for found in _MENTION.finditer(text))


def value_at(text: str, start: int) -> Mention | None:
    found = _MENTION.match(text, start)
    return Mention(Span(*found.span()), cast(Kind, found.lastgroup)) if found else None


def kind_of(text: str) -> Kind:
    found = _MENTION.fullmatch(text) if len(text) <= LONGEST_VALUE else None
    return cast(Kind, found.lastgroup) if found else "text"


def notation_of(dates: list[str], amounts: list[str]) -> Notation:
    """How a document writes its figures, as far as they show it. Where people pay in £ or €, the day comes first."""
    digits = (re.sub(r"^\D+|\D+$", "", amount) for amount in amounts)
    day_first = puts_day_first(map(_with_century, dates))
    is_european = bool(amounts) and all(re.search("[£€]|GBP|EUR", amount) for amount in amounts)
    return Notation(has_decimal_commas(digits), True if day_first is None and is_european else day_first)


def normalised(words: str, notation: Notation = _UNKNOWN) -> str:
    """`2005-05-31` for "31st day of May, 2005", and `2 years` for "second anniversary". Other words stay."""
    text = " ".join(words.split())
    if kind_of(rest := _WEEKDAY.sub("", text)) == "date":
        text = rest
    match kind_of(text):
        case "date":
            plain = re.sub(r"(?i)\bday of\b|_|(?<=\d) ?(?:st|nd|rd|th)\b", " ", _with_century(text))
            period = find_date(plain, day_first=notation.day_first)
            if period and period.last - period.first <= 30:
                return date.fromisoformat(f"{period.first:08}").isoformat()[: 10 if period.first == period.last else 7]
        case "duration":
            return _duration(text.lower())
        case "number" if text[0].isalpha():
            return f"{_count(text.lower()):g}"
        case "money" | "number" | "percent" if not value_of(text) or notation.decimal_commas:
            if (value := value_of(text, Notation(decimal_commas=True))) and re.search(r"\d[,.]\d", text):
                return written(value)
    return text


def written(value: Value) -> str:
    """An amount with its unit and its scale, as `$4.6 million`."""
    assert isinstance(value.amount, float)
    figures = Decimal(repr(abs(value.amount))).normalize()
    digits = f"{figures:,.2f}" if value.scale == 1 and round(figures, 2) == figures != int(figures) else f"{figures:,f}"
    digits += "".join(f" {word}" for word, scale in SCALES.items() if word and scale == value.scale)
    sign, unit = "-" * (value.amount < 0), value.unit
    if re.fullmatch(CURRENCY, unit):
        return f"{sign}{unit}{' ' * unit.isalpha()}{digits}"
    return f"{sign}{digits}{' ' * (unit not in ('', '%'))}{unit}"


@lru_cache(1 << 14)
def value_in(text: str) -> Value | None:
    """What a normalised text means. A code means nothing, though it may look like a number."""
    if re.fullmatch(r"\d{4}-\d\d(?:-\d\d)?", text):
        return value_of(text)
    if kind_of(text) not in ("duration", "percent", "money", "number"):
        return None
    plain = re.sub(r"(?:business|working) (?=day)", "", re.sub(r" ?per ?cent$", "%", text))
    return value_of(re.sub("|".join(_CURRENCY_WORDS), lambda word: _CURRENCY_WORDS[word[0]], plain))


def magnitude(value: Value) -> float:
    """What values of one kind sort by."""
    if isinstance(value.amount, date):
        return value.amount.toordinal()
    return value.amount * (DAYS.get(value.unit, 1) if value.kind == "duration" else value.scale)


@lru_cache(1 << 14)
def meaning(text: str) -> object:
    """Equal for two normalised texts that say the same."""
    return (value.kind, round(magnitude(value), 6)) if (value := value_in(text)) else spelling(text)


def _with_century(text: str) -> str:
    return _SHORT_YEAR.sub(lambda found: f"{found[1]}{19 if int(found[2]) >= _LAST_CENTURY else 20}{found[2]}", text)


def _count(text: str) -> float:
    if figures := re.search(r"\d+(?:\.\d+)?", text):
        return float(figures[0])
    count = 0
    for word in re.findall(r"\w+", text.partition("(")[0]):
        count = 100 * count if word == "hundred" else count + _COUNTS.get(word, 0)
    return count


def _duration(text: str) -> str:
    count, unit = _count(text), re.search(r"(?:business|working) day|month|week|day|hour|minute", text)
    return f"{count:g} {unit[0] if unit else 'year'}{'s' * (count != 1)}"
