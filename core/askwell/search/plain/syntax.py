"""Plain words with `-word`, `OR`, "phrases", `field:value` and `field = value`. No text is ever a syntax error."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from askwell.language.text.dates import parse_date
from askwell.language.text.numbers import find_number
from askwell.language.text.whole_terms import whole_terms
from askwell.language.text.words import normal_words
from askwell.search.index.layout import WHOLE, term_value
from askwell.search.indri.operators import phrase
from askwell.search.indri.tree import Elements, Pattern, Prefix, Synonyms, Within, Word
from askwell.spans import Span

# How people word a request, as opposed to what they are asking for.
FRAMING = frozenset(
    """
    articles papers interested especially particularly find like want exist exists deal dealing deals discussions
    discuss describe describing descriptions please looking regarding concerning relating include including examples
    """.split()  # noqa: SIM905
)
FRAMING_OR_SUBJECT = frozenset(
    """
    article paper interest particular discussion description information available need related topic topics subject
    example written e g
    """.split()  # noqa: SIM905
)
_SHORTEST_REQUEST = 6
"""Fewer words than this are keywords, and each is meant."""

_QUOTED = r'["“][^"“”]*["”]'
_CLAUSE = re.compile(
    rf"""(?P<minus>(?<!\S)-(?=[^\W\d]|["“]))?
    (?: (?P<wanted>\w++)\s*=\s*(?P<described>{_QUOTED}|(?:(?!\s(?:\w++\s*+=|\w++:\S|-\w|["“]))[^;=])+)
      | (?P<field>\w++):(?P<value>{_QUOTED}|[^\s"“]+)
      | (?<!\w)(?P<quoted>{_QUOTED})
      | \w[^\s"“]* )""",
    re.VERBOSE,
)
_COMPARISON = re.compile(r"(?P<sign>[<>]=?)?(?P<low>-?\d[\w,./-]*?)(?:\.\.(?P<high>-?\d[\w,./-]*))?")


@dataclass
class PlainQuery:
    terms: list[Pattern] = field(default_factory=list)
    """What is scored, in the order typed."""
    phrases: list[Pattern] = field(default_factory=list)
    """Results with all of these come first."""
    required: list[Pattern] = field(default_factory=list)
    excluded: list[Pattern] = field(default_factory=list)
    described: list[tuple[str, list[Word]]] = field(default_factory=list)
    """Each `field = value`."""
    unread_dates: list[str] = field(default_factory=list)
    """Each `date:` value in figures that is no one date, and so was taken as words."""
    wording: str = ""
    """What was typed, without its filters and what it excludes."""
    skipped: int = 0
    """How many words were typed but are not among the terms."""

    @property
    def is_only_words(self) -> bool:
        return not (self.phrases or self.required or self.excluded or self.described)


@dataclass(frozen=True)
class _Clause:
    pattern: Pattern
    words: list[Pattern]
    is_quoted: bool = False
    is_filter: bool = False
    wholes: tuple[Pattern, ...] = ()
    """Its terms such as `K-1`, each as one."""


def read_plain(text: str, fields: Collection[str], stopwords: Collection[str]) -> PlainQuery:
    known = {name.lower(): name for name in sorted(fields, reverse=True)} | {name: name for name in fields}
    query, groups = PlainQuery(), list[list[_Clause]]()
    position, is_alternative = 0, False
    while found := _CLAUSE.search(text, position):
        typed = found["wanted"] or found["field"] or ""
        name = known.get(typed) or known.get(typed.lower())
        position = found.end()
        if typed and not name:
            position = found.end("wanted" if found["wanted"] else "field")
        if name == "date" and re.search(r"\d", value := found["value"] or "") and not _bounds(name, value):
            query.unread_dates.append(value)
        if found[0] == "OR" and groups:
            is_alternative = True
        elif name and found["wanted"] and not found["minus"] and (words := _words(found["described"])):
            query.described.append((name, words))
        elif clause := _clause(found, name, Span(found.start(), position)):
            if found["minus"]:
                query.excluded.append(clause.pattern)
            else:
                query.wording += "" if clause.is_filter else f" {text[found.start() : position]}"
                groups.append([*groups.pop(), clause] if is_alternative else [clause])
            is_alternative = False
    for group in groups:
        _add(query, group)
    telling = _telling(query.terms, stopwords)
    query.terms, query.skipped = telling, len(query.terms) - len(telling)
    return query


def _telling(terms: list[Pattern], stopwords: Collection[str]) -> list[Pattern]:
    """Without stopwords, or the framing of a request: "papers on" goes, and "paper tape" stays."""
    words = [term.text if isinstance(term, Word) else "" for term in terms]
    is_idle = [word in stopwords for word in words]
    if len(terms) >= _SHORTEST_REQUEST and stopwords:
        for place in reversed(range(len(words))):
            leads_nowhere = place + 1 == len(words) or is_idle[place + 1]
            is_idle[place] |= words[place] in FRAMING or (words[place] in FRAMING_OR_SUBJECT and leads_nowhere)
    return [term for term, skipped in zip(terms, is_idle, strict=True) if not skipped] or terms


def _words(text: str, *, exact: bool = False) -> list[Word]:
    return [Word(word, exact) for word in normal_words(text)]


def _clause(found: re.Match[str], name: str | None, at: Span) -> _Clause | None:
    text = (found["value"] or found["described"]) if name else at.of(found.string)
    words: list[Pattern] = [*_words(text)]
    if not words:
        return None
    terms = [(last - first, Elements(WHOLE, (term_value(term),) * 2, term)) for first, last, term in whole_terms(text)]
    wholes = tuple(whole for _, whole in terms)
    if found["quoted"]:
        return _Clause(phrase(_words(text, exact=True)), words, is_quoted=True, wholes=wholes)
    if isinstance(last := words[-1], Word) and text.lower().endswith(f"{last.text}*") and len(last.text) > 2:
        words[-1] = Prefix(last.text, at)
        terms, wholes = [], ()
    if not name:
        is_one_term = [length for length, _ in terms] == [len(words)]
        return _Clause(wholes[0] if is_one_term else phrase(words), words, wholes=wholes)
    if bounds := _bounds(name, text):
        return _Clause(Elements(name, bounds, f"{name}:{text}"), [], is_filter=True)
    return _Clause(Within(phrase(words), (name,)), words, is_filter=True)


def _bounds(name: str, text: str) -> tuple[float, float] | None:
    """For `1990..1995`, `>10`, `<=10`, and any date."""
    text = text.strip('"“” ')
    if name == "date" and (period := parse_date(text)):
        return period.first, period.last
    found = _COMPARISON.fullmatch(text)
    if not found or not (found["sign"] or found["high"]):
        return None
    ends = found["low"], found["high"] or found["low"]
    first, last = (parse_date(end) if name == "date" else (find_number(end),) * 2 for end in ends)
    if not (first and last):
        return None
    low, high = first[0], last[1]
    return {
        "<": (-math.inf, math.nextafter(low, -math.inf)),
        "<=": (-math.inf, high),
        ">": (math.nextafter(high, math.inf), math.inf),
        ">=": (low, math.inf),
    }.get(found["sign"], (low, high))


def _add(query: PlainQuery, group: list[_Clause]) -> None:
    """Clauses joined by OR are one thing that may be met in several ways."""
    either = group[0].pattern if len(group) == 1 else Synonyms(tuple(clause.pattern for clause in group))
    if all(clause.is_filter for clause in group):
        query.required.append(either)
    elif any(clause.is_quoted for clause in group):
        query.phrases.append(either)
    elif len(group) > 1:
        query.terms.append(either)
        return
    query.phrases += group[0].wholes if len(group) == 1 else ()
    query.terms += [word for clause in group for word in clause.words]
