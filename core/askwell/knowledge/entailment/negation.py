"""What a text denies. It imports nothing heavy, since every search asks `is_description`."""

import re
from collections.abc import Iterator

from askwell.spans import Span

MOST_WORDS = 12

DENIAL = re.compile(
    r"\b(?:not(?! only)|no|never|none|neither|nor|without|cannot"
    r"|lack(?:s|ed|ing)?|free (?:of|from)|fail(?:s|ed)? to|unable)\b"
    r"|\b\w+n['’]t\b|(?<=\w)-free\b",
    re.IGNORECASE,
)
_SCOPE_END = re.compile(
    r"[;:.!?()]|,(?!\s*(?:\w+,? )*n?or\b)|\band\s+\w+\s+\w"
    r"|\b(?:but|whereas|although|though|while|because|yet|so|which|except)\b",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r",|\b(?:n?or|and)\b", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"\w+ ?\Z")
_AFTER_THE_THING = re.compile(r"\s(?:that|which|who|whose|with)\s", re.IGNORECASE)
_PLAIN = re.compile(r"(?i)(?!\s*(?:wh(?:o|at|en|ere|y|ich)|how)\b)(?:[\w\s,.'’]|(?<=\w)-)+")
_THING_AND_CLAUSE = re.compile(r"\s*(?:\S+\s+){1,3}(?:that|which|who)\s+\S", re.IGNORECASE)


def is_description(query: str) -> bool:
    """Whether a query is a few plain words such as "cake without nuts" or "farm that grows fruit"."""
    is_plain = len(query.split()) <= MOST_WORDS and _PLAIN.fullmatch(query) and " OR " not in query
    return bool(is_plain and (DENIAL.search(query) or _THING_AND_CLAUSE.match(query)))


def thing_in(description: str) -> Span:
    """The words that name what is described. With nothing to mark their end, the first word."""
    cues = [cue for pattern in (_AFTER_THE_THING, DENIAL) if (cue := pattern.search(description))]
    if not cues:
        return Span(0, len(re.split(r"(?<=\S)\s", description)[0]))
    cue = min(cues, key=lambda cue: cue.start())
    if cue[0].lower() == "-free" and description[cue.end() :].strip():
        return Span(cue.end(), len(description))
    return Span(0, cue.start())


def denied_stretches(text: str) -> Iterator[Span]:
    """From each negation to the end of its clause. Each member of a list is a stretch of its own."""
    for cue in DENIAL.finditer(text):
        before = _WORD_BEFORE.search(text, max(cue.start() - 40, 0), cue.start())
        if cue[0].lower() == "-free":
            yield Span(before.start() if before else cue.start(), cue.start())
            continue
        # "burns no fuel" denies the burning too.
        start = before.start() if before and cue[0].lower() == "no" else cue.end()
        end = found.start() if (found := _SCOPE_END.search(text, cue.end())) else len(text)
        for alternative in _ALTERNATIVE.finditer(text, cue.end(), end):
            yield Span(start, alternative.start())
            start = alternative.end()
        yield Span(start, end)
