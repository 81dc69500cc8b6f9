"""The identifiers, years and names of a question. Evidence that is about another one is no evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Literal

from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Excerpt, label_stems
from askwell.documents.tables.table import Table
from askwell.language.text.dates import YEAR
from askwell.language.text.names import TITLES, is_acronym, person_name
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Token
from askwell.spans import Span

LOOK_BACK = 20_000
"""How far before the evidence the identifier that it falls under is looked for."""
_TERM = re.compile(r"(?<![\w$€£.,:/-])\w+(?:[-/]\w+)*(?![\w%]|[.,:]\d)")
_CODE = re.compile(r"(?=.*\d\d)[A-Za-z]+[-/_]?\d[\w/-]*|\d+-[A-Z][\w-]*")
_PERIOD = re.compile(r"(?:FY|CY|Q[1-4]|H[12])[-\d/]*|covid-?19", re.IGNORECASE)
_LABEL = re.compile(
    r"(?i)(?:\b(order|invoice|ticket|case|claim|part|policy|account|room|item|id|number|no)\b\W{0,3}|#)$"
)
_FULL_NAME = re.compile(r"\W*((?:[A-Z][\w'’-]*\.? ){1,3}[A-Z][\w-]+)(?!['’]s)\b")
_NOT_NAMES = ("NORP", "LANGUAGE", "DATE", "TIME")


@dataclass(frozen=True)
class Constant:
    kind: Literal["identifier", "year", "name"]
    text: str
    needed: tuple[str, ...]
    """What its document must have. Of a name, only the words that are no ordinary ones."""
    rival: str = ""
    """A pattern for the other identifiers of its kind."""

    def is_in(self, text: str) -> bool:
        return bool(_pattern(self.text).search(text))

    def admits(self, excerpt: Excerpt, words: str, end: int) -> bool:
        """Whether some `words` of a passage, which stop at `end` in its document, can be about this."""
        if self.is_in(words):
            return True
        table = excerpt.document.table_at(excerpt.span.start)
        if self.kind != "year" and table and table.header_rows and _has_row_for(table, excerpt.document.text, self):
            return any(map(self.is_in, (excerpt.context, *excerpt.names)))
        if self.kind == "name" and table and not self._is_mentioned(excerpt):
            return False  # No row is for "the West region", so no total is its total.
        if self.rival:
            earlier = re.findall(self.rival, excerpt.document.text[max(end - LOOK_BACK, 0) : end], re.IGNORECASE)
            return not earlier or self.is_in(earlier[-1])
        return self.kind != "name" or not self._is_about_a_relative(words, excerpt, anywhere=bool(table))

    def _is_mentioned(self, excerpt: Excerpt) -> bool:
        known = _stems_of(excerpt.document.text).union(*map(label_stems, (excerpt.context, *excerpt.names)))
        return is_acronym(self.text) or not known.isdisjoint(label_stems(self.text))

    def _is_about_a_relative(self, words: str, excerpt: Excerpt, *, anywhere: bool) -> bool:
        """Whether a sentence opens with someone else of the same surname, or a row has them `anywhere`."""
        own = person_name(self.text)
        if not (own.given or own.title):
            return False
        found = _FULL_NAME.finditer(words) if anywhere else filter(None, [_FULL_NAME.match(words)])
        namesakes = [other for one in found if (other := person_name(one[1])).surname == own.surname]
        named = [other for other in namesakes if other.given or other.title]
        if not (own.generation or self.is_in(excerpt.document.text.replace(words, ""))):
            named = [replace(other, generation="") for other in named]  # "Jr" tells him from no one in this document.
        return bool(named) and not any(other.matches(own) for other in named)


def constants_of(query: Query) -> Iterator[Constant]:
    """Those of the part that asks. A person's own choice of ground constants is kept to."""
    analysis = query.analysis
    chosen = analysis.correction.ground_constants

    def counts(span: Span) -> bool:
        return analysis.asked.overlaps(span) if chosen is None else any(map(span.overlaps, chosen))

    taken = []
    for term in _TERM.finditer(analysis.question):
        if counts(span := Span(*term.span())) and (found := _coded(term, is_tested=analysis.form == "yes-no")):
            taken.append(span)
            yield found
    is_title_case = all(token.text[0].isupper() for token in analysis.tokens if token.text[3:].isalpha())
    tokens = [token for token in analysis.tokens if counts(token.span) and not any(map(token.span.overlaps, taken))]
    for is_name, group in groupby(tokens, lambda token: _is_name(token, token is tokens[0] or is_title_case)):
        run = list(group)
        if is_name:
            text = analysis.question[run[0].span.start : run[-1].span.end]
            yield Constant("name", text, tuple(token.text for token in run if _is_proper(token.text)))


def _coded(term: re.Match[str], *, is_tested: bool) -> Constant | None:
    """A year that a yes-or-no question puts to the test need not be the document's."""
    text, label = term[0], _LABEL.search(term.string, 0, term.start())
    if _CODE.fullmatch(text) and not _PERIOD.fullmatch(text):
        shape = re.sub(r"\d+", r"\\d+", r"[-/_ ]?".join(re.findall(r"[^\W\d_]+|\d+", text)))
        return Constant("identifier", text, (text,), rf"\b{shape}\b")
    if text.isdigit() and len(text) > 2 and (label or len(text) > 4) and not text.endswith("000"):
        opening = rf"\b{label[1]}\W{{0,3}}(?:number|no)?\W{{0,3}}" if label and label[1] else None
        return Constant("identifier", text, (text,), rf"{opening}\d{{{len(text)}}}\b" if opening else "")
    return Constant("year", text, (text,)) if YEAR.fullmatch(text) and not is_tested and text != "1000" else None


def _is_name(token: Token, case_says_nothing: bool) -> bool:
    if token.entity in _NOT_NAMES or token.text.lower() in STOPWORDS or not token.text[0].isalpha():
        return False
    if case_says_nothing or token.text.islower():
        return token.tag.startswith("NNP") and bool(token.entity) and _is_proper(token.text)
    return token.text[0].isupper()


def _is_proper(word: str) -> bool:
    """An acronym, and a word such as "Midterm", are often written out otherwise."""
    lower = word.lower().rstrip(".")
    if len(word) < 3 or is_acronym(word.rstrip("s")) or lower in TITLES or not word.replace("_", "").isalpha():
        return False
    senses = [sense for part in "nvar" for sense in wordnet().senses(lower, part)]
    return all(map(wordnet().is_instance, senses))


@lru_cache(16)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(map(stem, set(normal_words(text))))


@lru_cache(256)
def _pattern(text: str) -> re.Pattern[str]:
    parts = r"[\W_]{0,2}".join(re.findall(r"[^\W\d_]+|\d+", text))
    return re.compile(rf"(?<![^\W_]){parts}(?!\d)", re.IGNORECASE)


@lru_cache(64)
def _has_row_for(table: Table, text: str, constant: Constant) -> bool:
    return bool(_pattern(constant.text).search(text, table.row_span(table.header_rows).start, table.span.end))
