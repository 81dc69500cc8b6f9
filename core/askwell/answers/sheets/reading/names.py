"""Names of people, firms and places, by their capitals and by what WordNet knows."""

import re
from collections.abc import Collection, Iterator

from askwell.language.text.words import STOPWORDS
from askwell.language.wordnet import wordnet
from askwell.spans import Span

_WORD = r"(?:(?:Dr|Mrs?|Ms|St|[A-Z])\.|[A-ZÀ-Þ][\w'’-]*+)"
_NAME = re.compile(rf"(?<!\w){_WORD}(?: (?:(?:of|&|de|van|von) )?{_WORD})*(?:,? (?:plc|Inc\.|LLC|Ltd))?")
_ADDRESS = re.compile(rf"(?<!\w)(?:\d\w*+ )?{_WORD}(?:,? (?:{_WORD}|\d\w*+))*")
_PLACE = re.compile(r"[A-Z][^\W\d_]+(?:\s[A-Z][^\W\d_]+){0,5}")
_GREETING = re.compile(r"(?:Dear|Hello|Hi) ")
_OPENER = re.compile(r"(?:Dear|Hello|Hi|The|By|In|At|From|To|For|On) ")


def whole_name(text: str, span: Span, *, is_address: bool = False) -> Span:
    """All of "McGill University" for "McGill", and a street with its town."""
    for name in (_ADDRESS if is_address else _NAME).finditer(text, max(span.start - 60, 0), span.end + 80):
        if name.start() <= span.start and span.end <= name.end():
            opener = _OPENER.match(text, name.start(), span.start) or _GREETING.match(text, *name.span())
            return Span(opener.end() if opener else name.start(), name.end())
    return span


def names_in(text: str, within: Span) -> list[Span]:
    """Those of two words or more. spaCy misses many in letterheads and lists."""
    found = (name for name in _NAME.finditer(text, within.start, within.end) if " " in name[0])
    return [whole_name(text, Span(name.end() - 1, name.end())) for name in found]


def places_in(text: str, within: Span, kinds: Collection[str]) -> Iterator[Span]:
    """The places that lie under some senses, as "New York" in "the State of New York"."""
    for name in _PLACE.finditer(text, within.start, within.end) if kinds else ():
        words = [Span(*word.span()).shifted(name.start()) for word in re.finditer(r"\S+", name[0])]
        taken = 0
        for first, last in ((a, b) for a in range(len(words)) for b in reversed(range(a, len(words)))):
            span = Span(words[first].start, words[last].end)
            if span.start >= taken and _is_under(span.of(text), kinds):
                taken = span.end
                yield span


def is_common(words: str) -> bool:
    """Whether it is a title such as "Tax invoice", and names nobody."""
    known = wordnet()
    senses = [known.senses(word) for word in words.split() if word.lower() not in STOPWORDS]
    return len(senses) < 3 and all(own and not any(map(known.is_instance, own)) for own in senses)


def is_kind_of_document(words: str) -> bool:
    """Such as "Invoice" or "Receipt", which stands where a letterhead's name might."""
    known = wordnet()
    return is_common(words) and any("commercial_document.n.01" in known.ancestors(one) for one in known.senses(words))


def _is_under(name: str, kinds: Collection[str]) -> bool:
    known = wordnet()
    senses = filter(known.is_instance, known.senses(name) if name.lower() not in STOPWORDS else ())
    return any(kind in known.ancestors(sense) for sense in senses for kind in kinds)
