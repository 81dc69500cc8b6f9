"""A number as a sheet shows it under a format code (ECMA-376, part 1, 18.8.31).

Dates differ: one in figures is written year first, since the sheet's order is its reader's, and a year is in full.
"""

import operator
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from askwell.language.text.dates import MONTHS

DAY = 86400
LAST_DAY = 2958466
_MONTHS = MONTHS.split("|")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TOKEN = re.compile(
    r"""(?P<quoted>"[^"]*"?)|\\(?P<escaped>.)|(?P<padding>[_*].)|\[\$(?P<currency>[^\]-]*)[^\]]*\]
    |\[(?P<condition>[<>=]{1,2}\ ?-?\d+(?:\.\d+)?)\]|(?P<time>\[(?:h+|m+|s+)\]|y+|m+|d+|h+|s+(?:\.0+)?|am/pm|a/p)
    |(?P<colour>\[[^\]]*\])|(?P<general>general|standard|@)|(?P<exponent>e[-+]0+)|(?P<fraction>[#0?]+/(?:[#0?]+|\d+))
    |(?P<digits>[#0?.][#0?.,]*)|(?P<percent>%)|(?P<section>;)|(?P<text>.)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}


class _Section(NamedTuple):
    tokens: tuple[tuple[str, str], ...]
    kinds: frozenset[str]
    condition: str


def shown(value: float, code: str, since_1904: bool = False) -> str:
    if not (code and code != "General" and abs(value) < 1e15):
        return f"{value:.15g}"
    section, has_own_sign = _section_for(value, _sections(code))
    if "time" in section.kinds:
        return _time(value, section.tokens, since_1904)
    if not section.tokens:  # The sheet hides it.
        return ""
    text = _number(abs(value), section).strip()
    # A format may tell a loss by its colour alone.
    is_signed = has_own_sign and any(words.strip("$€£ ") for kind, words in section.tokens if kind == "text")
    return f"-{text}" if value < 0 and not is_signed and re.search("[1-9]", text) else text


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    parts: list[list[tuple[str, str]]] = [[]]
    for found in _TOKEN.finditer(code):
        kind = found.lastgroup or ""
        if kind == "section":
            parts.append([])
        elif kind in ("quoted", "escaped", "currency"):
            parts[-1].append(("text", found[kind].strip('"') if kind == "quoted" else found[kind]))
        elif kind not in ("padding", "colour"):
            parts[-1].append(("text" if found[kind] == "." and not _has(parts[-1], "digits") else kind, found[kind]))
    return tuple(
        _Section(
            tuple(t for t in tokens if t[0] != "condition"), frozenset(dict(tokens)), dict(tokens).get("condition", "")
        )
        for tokens in parts[:3]
    )


def _has(tokens: Sequence[tuple[str, str]], kind: str) -> bool:
    return any(token[0] == kind for token in tokens)


def _section_for(value: float, sections: Sequence[_Section]) -> tuple[_Section, bool]:
    """And whether it is one for negative numbers only."""
    if any(section.condition for section in sections):
        for section in sections:
            limit = section.condition.lstrip("<>=")
            test = _TESTS.get(section.condition.removesuffix(limit))
            if not test or test(value, float(limit)):
                return section, bool(re.search(r"[-(]", "".join(words for _, words in section.tokens)[:2]))
    place = 1 if value < 0 else 2 if value == 0 else 0
    if place >= len(sections) or sections[place].tokens == (("general", "@"),):
        return sections[0], False
    is_marked = bool(set(sections[place].tokens) - set(sections[0].tokens))
    return sections[place], place == 1 and is_marked


def _number(value: float, section: _Section) -> str:
    tokens = section.tokens
    size = Decimal(f"{value:.15g}") * (100 if "percent" in section.kinds else 1)
    if "fraction" in section.kinds:
        return _fraction(size, section)
    pattern = "".join(words for kind, words in tokens if kind == "digits")
    whole, _, decimals = pattern.rstrip(",").replace(",.", ".").partition(".")
    size = size.scaleb(-3 * sum(map(len, re.findall(r",+(?=\.|$)", pattern))))  # Each is a thousand.
    whole, places, power = whole.rstrip(","), min(len(decimals), 10), 0
    if "exponent" in section.kinds and size:
        power = size.adjusted() // (step := max(len(whole), 1)) * step
    rounded = size.scaleb(-power).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0") or bool(after.strip("0")))
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    slots = [at for at, (kind, _) in enumerate(tokens) if kind == "digits"]
    texts = [
        f"{value:.15g}" if kind == "general" else f"E{power:+0{len(words) - 1}}" if kind == "exponent" else words
        for kind, words in tokens
    ]
    if len(slots) > 1 and not decimals:  # As in a telephone number, the digits fill the places from the right.
        for at in reversed(slots[1:]):
            width = len(texts[at].replace(",", "").replace(".", ""))
            before, texts[at] = (before[:-width], before[-width:]) if width else (before, ".")
    elif slots:
        texts = ["" if at in slots else text for at, text in enumerate(texts)]
        before = f"{int(before):,}" if before and "," in whole else before
    if slots:
        texts[slots[0]] = f"{before}.{after}" if after else before
    return "".join(texts)


def _fraction(size: Decimal, section: _Section) -> str:
    whole = int(size) if "digits" in section.kinds else 0
    below, rest = dict(section.tokens)["fraction"].partition("/")[2], Fraction(size - whole)
    if below[0] in "#0?":
        above, parts = rest.limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    else:
        above, parts = round(rest * int(below)), int(below)
    whole, above = (whole + 1, 0) if above == parts else (whole, above)
    texts = {"digits": str(whole) if whole or not above else "", "fraction": f"{above}/{parts}" if above else ""}
    return "".join(texts.get(kind, words) for kind, words in section.tokens)


def _time(value: float, tokens: Sequence[tuple[str, str]], since_1904: bool) -> str:
    codes = {at: words.lower() for at, (kind, words) in enumerate(tokens) if kind == "time"}
    order = list(codes)
    for place, at in enumerate(order):  # An m is minutes after hours or before seconds, and is renamed n.
        follows_hours = place and "h" in codes[order[place - 1]]
        precedes_seconds = any(codes[later].startswith("s") for later in order[place + 1 : place + 2])
        if codes[at].startswith("[m") or (codes[at] in ("m", "mm") and (follows_hours or precedes_seconds)):
            codes[at] = codes[at].replace("m", "n")
    dated = [at for at, code in codes.items() if code[0] in "ymd"]
    if dated and 0 < value < 1:  # It lies on no day.
        return shown(value, "h:mm")
    if abs(value) >= LAST_DAY or (dated and value <= 0):
        return f"{value:.15g}"
    places = max(len(code.partition(".")[2]) for code in codes.values())
    seconds = round(abs(value) * DAY, places)
    # Excel takes 1900 for a leap year.
    epoch = datetime(1904, 1, 1) if since_1904 else datetime(1899, 12, 31 if value < 60 else 30)
    moment, has_noon = epoch + timedelta(seconds=seconds), any("/" in code for code in codes.values())
    texts = [_time_part(codes[at], moment, seconds, has_noon) if at in codes else t[1] for at, t in enumerate(tokens)]
    figures = [at for at in dated if codes[at] not in ("ddd", "dddd")]
    letters = {codes[at][0] for at in figures}
    if "m" in letters and len(letters) > 1 and not any(codes[at].startswith("mmm") for at in figures):
        iso = moment.date().isoformat()[: 10 if "d" in letters else 7]
        texts[figures[0] : figures[-1] + 1] = [iso]
    return ("-" if value < 0 else "") + "".join(texts).strip()


def _time_part(code: str, moment: datetime, seconds: float, has_noon: bool) -> str:
    letter, width = code.strip("[")[0], len(code.strip("[]"))
    if code[0] == "[":
        return f"{int(seconds // {'h': 3600, 'n': 60, 's': 1}[letter]):0{width}}"
    if letter in "md" and width > 2:
        name = _MONTHS[moment.month - 1] if letter == "m" else _WEEKDAYS[moment.weekday()]
        return name if width == 4 else name[:3]
    if letter == "a":
        return "AM" if moment.hour < 12 else "PM"
    if letter == "s" and "." in code:
        return f"{seconds % 60:0{width}.{len(code.partition('.')[2])}f}"
    hour = (moment.hour % 12 or 12) if has_noon else moment.hour
    parts = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}
    return f"{parts[letter]:0{min(width, 2)}}"
