"""What a question says before any table is in sight: its words, numbers, periods, and its hints at operations.

A set of its words is a *mask*, an integer with a bit for each.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from askwell.answers.tables.quantities import MONTH_NAMES, SECONDS, SPELLED, period_of
from askwell.language.text.numbers import SCALES
from askwell.language.text.words import STOPWORDS, normal, split_words, stem
from askwell.questions.analysis import Analysis
from askwell.spans import Span

MOST_WORDS = 60
_CUES = {
    "sum": "total totals sum combined altogether overall together cumulative aggregate add",
    "average": "average avg mean typical averaged",
    "median": "median",
    "count": "many number count times often",
    "distinct": "different distinct unique various kinds types",
    "most": "most largest biggest highest greatest max maximum longest tallest heaviest priciest dearest peak busiest",
    "least": "least fewest smallest lowest min minimum shortest cheapest lightest quietest",
    "more": "more larger bigger higher greater longer taller heavier dearer",
    "less": "less fewer smaller lower shorter cheaper lighter",
    "best": "best top better leading fastest faster winner",
    "worst": "worst bottom worse slowest slower",
    "first": "first earliest earlier soonest sooner initial",
    "last": "last latest later final recent recently newest newer current",
    "old": "oldest older",
    "young": "youngest younger",
    "after": "after next following below behind succeeded followed under",
    "before": "before previous prior preceding above ahead preceded previously",
    "difference": "difference gap change changed increase decrease increased decreased grow grew growth rise rose fall "
    "fell drop dropped decline minus variance movement between apart up down",
    "ratio": "ratio proportion fraction share",
    "percent": "percent percentage pct",
    "not": "not no without never except besides excluding other outside aside apart non t missing blank empty lack "
    "else addition neither",
    "each": "each per by breakdown every",
    "same": "same tied equal",
    "or": "or",
    "than": "than",
    "common": "common frequent frequently popular commonest majority",
    "filler": "list listed show give tell name table chart sheet spreadsheet row rows entries records please value "
    "respectively respective amount much got get",
}
CUES: dict[str, list[str]] = defaultdict(list)
for _cue, _words in _CUES.items():
    for _word in _words.split():
        CUES[_word].append(_cue)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_RESULTS = {"w win won": "win won wins winning victory victories beat", "l loss lost": "lose lost loss losses losing"}
_RESULTS |= {"d t draw tie": "draw draws drew drawn tie ties tied", "usa us": "american america", "f": "female women"}
_RESULTS |= {"m": "male men", "h": "home", "qty": "quantity"}
_ALSO = {word: forms.split() for forms, words in _RESULTS.items() for word in words.split()}
_MONTH = "|".join([*MONTH_NAMES, "Sept", *(name[:3] for name in MONTH_NAMES)])
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:1[5-9]|20)\d\d"
_PERIOD = re.compile(
    rf"""\b(?:\d{{4}}-\d\d(?:-\d\d)?(?!\d) | \d\d?[/.]\d\d?[/.]\d{{4}}
    | (?:{_DAY}\ (?:of\ )?(?:{_MONTH})|(?:{_MONTH})\.?(?:\ {_DAY}\b)?)(?:,?\ (?:of\ )?{_YEAR})?
    | (?:q(?P<q>[1-4])|(?P<quarter>first|second|third|fourth|1st|2nd|3rd|4th)\ quarter)(?:\ (?:of\ )?(?P<of>{_YEAR}))?
    | (?<!the\ )(?P<shift>this|last|next)\ (?P<step>year|month)
    | (?:fy)?(?P<year>{_YEAR})(?P<decade>'?s)?)\b(?![.,]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(
    rf"""(?<![\w.,])(?<![^\W\d]-)(?:(?P<clock>\d+:\d\d(?:[:.]\d+)?)
    |(?P<digits>(?:(?<!\w)-)?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|\.\d+)(?P<ordinal>st|nd|rd|th)?
    |(?P<word>{"|".join((*SPELLED, *ORDINALS, "once", "twice", "a(?= (?:year|month|week|thousand|million))"))})\b)
    (?:\ ?(?P<scale>hundred|thousand|million|billion|grand|k|bn|m(?<=\dm))s?\b)?
    (?:[ -](?P<unit>{"|".join(SECONDS)})s?\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_SCALES = SCALES | {"hundred": 100, "k": 1e3, "grand": 1e3, "m": 1e6, "bn": 1e9}
_NAMED_NUMBERS = SPELLED | {word: place for place, word in enumerate(ORDINALS, 1)} | {"once": 1, "twice": 2, "a": 1}
_MORE = "more|greater|larger|bigger|longer|later|taller|heavier|dearer"
_LESS = "less|fewer|smaller|shorter|earlier|cheaper|lighter"
_EITHER = "higher|lower|better|worse|older|younger|faster|slower"
_THAN = r"(?: \w+){0,3} th[ae]n"
_BOUNDS_BEFORE = [
    (re.compile(rf"(?:^|\b|(?<= ))(?:{words})(?: (?:the|a|year|of|fiscal))* ?\W?$"), tests.split())
    for words, tests in {
        rf"at least|minimum of|since|starting|(?:no|not) (?:{_LESS}) than|>=|≥|on or after": ">=",
        rf"at most|up to|until|till|maximum of|within|(?:no|not) (?:{_MORE}) than|<=|≤|on or before": "<=",
        rf"over|after|exceed\w*|beyond|past|excess|(?:{_MORE}){_THAN}|>": ">",
        rf"under|before|prior to|previous to|(?:{_LESS}){_THAN}|<": "<",
        rf"above|below|(?:{_EITHER}){_THAN}": "> <",
        "top|first": "<=",
    }.items()
]
_BOUNDS_AFTER = [
    (re.compile(rf"%?(?: \w+){{0,2}}? ?(?:{words})"), tests.split())
    for words, tests in {
        rf"(?:or|and) (?:{_MORE}|over|after|up)\b|onwards?\b|(?<! )\+": ">=",
        rf"(?:or|and) (?:{_LESS}|under|before)\b|at most\b": "<=",
        rf"(?:or|and) (?:{_EITHER}|above|below)\b": ">= <=",
    }.items()
]
_RANGE = re.compile(r" ?(?:-|–|to|and|through|thru|until) ?(?:the year )?\W?")


@dataclass(frozen=True)
class Word:
    text: str
    """In its normal form."""
    span: Span
    tag: str
    forms: tuple[str, ...]
    """The stems that a cell may have for it, its own first."""
    is_content: bool
    is_name: bool
    """Whether it was typed as one: with a capital, or with digits among its letters."""


@dataclass(frozen=True)
class Constant:
    """A number or a period, with the comparison that the words around it make."""

    text: str
    mask: int
    span: Span
    kind: str
    """`number`, `ordinal`, `spelled`, `year` or `period`."""
    amount: float = 0
    scale: float = 1
    unit: str = ""
    tests: tuple[str, ...] = ()
    test_mask: int = 0
    until: str = ""
    """The last year of a decade."""


class Wording:
    def __init__(self, analysis: Analysis, today: date | None = None) -> None:
        self.analysis, self.text, self._today = analysis, analysis.question, today or date.today()
        self.words = [self._word(place, span) for place, span in enumerate(split_words(self.text)[:MOST_WORDS])]
        self.places: dict[str, int] = defaultdict(int)
        """The mask of each stem."""
        self.cues: dict[str, int] = defaultdict(int)
        for place, word in enumerate(self.words):
            for form in word.forms:
                self.places[form] |= 1 << place
            for cue in CUES.get(word.text, ["graded"] * (word.tag in ("JJS", "RBS", "JJR", "RBR"))):
                self.cues[cue] |= 1 << place
        self.places, self.cues = dict(self.places), dict(self.cues)
        if "%" in self.text:
            self.cues.setdefault("percent", 0)
        self.content = sum(1 << place for place, word in enumerate(self.words) if word.is_content)
        self.informer = self.mask(analysis.informer)

    def has(self, *cues: str) -> bool:
        return not self.cues.keys().isdisjoint(cues)

    def mask(self, span: Span) -> int:
        return sum(1 << place for place, word in enumerate(self.words) if word.span.overlaps(span))

    def said(self, mask: int) -> str:
        """From the first of some words to the last, as typed."""
        return self.text[self.words[first_of(mask)].span.start : self.words[mask.bit_length() - 1].span.end]

    def at(self, place: int) -> str:
        return self.words[place].text if 0 <= place < len(self.words) else "^" if place < 0 else "$"

    @cached_property
    def periods(self) -> list[Constant]:
        return [one for found in _PERIOD.finditer(self.text) if (one := self._period(found)) and one.mask]

    @cached_property
    def numbers(self) -> list[Constant]:
        dated = sum(one.mask for one in self.periods if one.kind == "period")
        return [one for found in _NUMBER.finditer(self.text) if (one := self._number(found)).mask & ~dated]

    def ranges(self, constants: list[Constant]) -> Iterator[tuple[Constant, Constant]]:
        for one, other in pairwise(constants):
            gap = self.text[one.span.end : other.span.start].lower().lstrip("%")
            if _RANGE.fullmatch(gap) and ("and" not in gap or "between" in self.text[: one.span.start].lower()):
                yield one, other

    def _word(self, place: int, span: Span) -> Word:
        typed = span.of(self.text)
        text, token = normal(typed), next((one for one in self.analysis.tokens if one.span.overlaps(span)), None)
        forms = [text, *_ALSO.get(text, ()), *([token.lemma, token.form] if token and token.span == span else ())]
        if token and token.span == span and token.form.lower() in CUES:
            text = token.form.lower()  # With its slip mended.
        if text in ORDINALS or text in SPELLED:
            number = _NAMED_NUMBERS[text]
            forms.append(f"{number}{({1: 'st', 2: 'nd', 3: 'rd'}).get(number, 'th') * (text in ORDINALS)}")
        elif year := re.fullmatch(r"(?:fy?)?(?:20|(?<=[fy]))(\d\d)", text):
            forms += [f"{prefix}{year[1]}" for prefix in ("20", "fy20", "fy", "f")]
        elif text.capitalize() in MONTH_NAMES:
            forms.append(text[:3])
        is_capital = place > 0 and typed[0].isupper() and typed != "I" and not self.text.isupper()
        is_name = is_capital or not (text.isalpha() or text[0].isdigit())
        is_content = text not in STOPWORDS or (is_capital and not self.text.istitle())
        return Word(text, span, token.tag if token else "", tuple(dict.fromkeys(map(stem, forms))), is_content, is_name)

    def _period(self, found: re.Match[str]) -> Constant | None:
        text, span, kind, until = found[0], Span(*found.span()), "period", ""
        if found["year"]:
            text, kind, until = found["year"], "year", str(int(found["year"]) + 9) if found["decade"] else ""
        elif found["shift"]:
            shift, day = ("last", "this", "next").index(found["shift"].lower()) - 1, self._today
            month = day.replace(day=15) + timedelta(30 * shift)
            is_year = found["step"].lower() == "year"
            text = str(day.year + shift) if is_year else f"{MONTH_NAMES[month.month - 1]} {month.year}"
        elif quarter := (found["q"] or found["quarter"] or "").lower():
            text = f"Q{quarter[0] if quarter[0].isdigit() else ORDINALS.index(quarter) + 1} {found['of'] or ''}".strip()
        elif text.lower() == "may" and any(one.tag == "MD" and one.span == span for one in self.words):
            return None
        else:
            text = re.sub("[a-z]{3,}", lambda name: name[0].capitalize(), text.lower().replace(" of ", " "))
        if not (period_of(text, day_first=True) or period_of(text, day_first=False)):
            return None
        tests, mask = self._bound(span)
        return Constant(text, self.mask(span), span, kind, tests=tests, test_mask=mask, until=until)

    def _number(self, found: re.Match[str]) -> Constant:
        span, word = Span(*found.span()), (found["word"] or "").lower()
        amount = _NAMED_NUMBERS[word] if word else float((found["digits"] or "0").replace(",", ""))
        kind = "ordinal" if found["ordinal"] or word in ORDINALS else "spelled" if word else "number"
        text = found["clock"] or found["digits"] or str(amount)
        scale, unit = _SCALES[(found["scale"] or "").lower()], (found["unit"] or "").lower()
        return Constant(text, self.mask(span), span, kind, amount, scale, unit, *self._bound(span))

    def _bound(self, span: Span) -> tuple[tuple[str, ...], int]:
        before, after = self.text[: span.start].lower(), self.text[span.end :].lower()
        for pattern, tests in _BOUNDS_AFTER:
            if found := pattern.match(after):
                return tuple(tests), self.mask(Span(*found.span()).shifted(span.end)) & self._comparing
        for pattern, tests in _BOUNDS_BEFORE:
            if found := pattern.search(before):
                return tuple(tests), self.mask(Span(*found.span())) & self._comparing
        return (), 0

    @cached_property
    def _comparing(self) -> int:
        """A comparison may have a column's name inside it, which is not its own: "more goals than"."""
        return ~sum(1 << at for at, word in enumerate(self.words) if word.tag[:2] == "NN" and word.text not in CUES)


def first_of(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def places_in(mask: int) -> list[int]:
    return [place for place in range(mask.bit_length()) if mask >> place & 1]


def gap(one: int, other: int) -> int:
    """The fewest steps from a word of one mask to a word of another."""
    return next((steps for steps in range(9) if (one << steps | one >> steps) & other), 9)
