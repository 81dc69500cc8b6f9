"""Finding a quotation again, in a document that was edited or read anew."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from askwell.answers.results.citations import sentences_around
from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.findings.model import Citation
from askwell.spans import Span

PLACES_TRIED = 100
"""On each side of where a quotation was."""
LIKENESS, WORDS_COMPARED, SEARCHED_AROUND = 60, 200, 200_000
"""For a changed passage: how alike its successor is, in percent, on how many characters, and how far away."""


@dataclass(frozen=True)
class Anchor:
    version: str = ""
    """The digest that the document had. While it has that, nothing needs looking for."""
    before: str = ""
    after: str = ""
    """The rest of the quotation's sentences. Without them, "30 days" would be found in any other clause."""
    table: str = ""
    """For a computed answer, a digest of the whole table, and where that began."""
    table_start: int = 0

    @classmethod
    def of(cls, citation: Citation, text: str, version: str) -> "Anchor":
        quoted = _quoted(citation)
        whole = sentences_around(text, quoted)
        return cls(version, text[whole.start : quoted.start], text[quoted.end : whole.end])

    @classmethod
    def of_table(cls, table: Table, text: str, version: str) -> "Anchor":
        return cls(version, table=_digest(table, text), table_start=table.span.start)


def follow(citation: Citation, anchor: Anchor, document: Document) -> Citation | None:
    """With its words and places as the document has them now. None if it no longer has them."""
    text, start = document.text, citation.quotation_start
    if anchor.table:
        same = [
            table.span.start - anchor.table_start for table in document.tables if _digest(table, text) == anchor.table
        ]
        if not same:
            return None
        start += min(same, key=abs)
        return replace(citation, page=document.page_at(start), quotation_start=start, start=start, end=start)
    for moved in _places(citation, anchor, text):
        said = sentences_around(text, _quoted(moved)).of(text)
        if said.split() == (anchor.before + citation.quotation + anchor.after).split():
            return replace(moved, page=document.page_at(moved.start))
    return None


def likeliest_place(citation: Citation, text: str) -> int:
    """Where a passage that has changed probably is now."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    start = min(citation.quotation_start, len(text))
    first = max(start - SEARCHED_AROUND, 0)
    opening, near = citation.quotation[:WORDS_COMPARED], text[first : start + SEARCHED_AROUND]
    found = partial_ratio_alignment(opening, near, score_cutoff=LIKENESS)
    return first + found.dest_start if found else start


def _places(citation: Citation, anchor: Anchor, text: str) -> Iterator[Citation]:
    """As it was written, and then with the blanks left out, since a new reader may wrap the lines otherwise."""
    quotation, sought = citation.quotation, anchor.before + citation.quotation + anchor.after
    indent = len(quotation) - len(quotation.lstrip())
    for place in _occurrences(text, sought, citation.quotation_start - len(anchor.before)):
        yield _moved(citation, text, place + len(anchor.before) + indent)
    lead = len(_squeezed(anchor.before))
    was_at = len(_squeezed(text[: citation.quotation_start])) - lead
    for place in _occurrences(_squeezed(text), _squeezed(sought), was_at):
        yield _moved(citation, text, _past(text, 0, place + lead + 1) - 1)


def _moved(citation: Citation, text: str, first: int) -> Citation:
    """`first` is the place of the first character that is not blank. A row may begin with empty cells."""
    quotation, was_at = citation.quotation, citation.quotation_start
    start = first - (len(quotation) - len(quotation.lstrip()))
    if start >= 0 and text.startswith(quotation, start):
        shift = start - was_at
        return replace(citation, quotation_start=start, start=citation.start + shift, end=citation.end + shift)
    cuts = citation.start - was_at, citation.end - was_at, len(quotation)
    before, through, whole = (len(_squeezed(quotation[:cut])) for cut in cuts)
    words = text[first : _past(text, first, whole)]
    headers = citation.headers if words.count("\t") == quotation.count("\t") else ""
    start, end = _past(text, first, before + 1) - 1, _past(text, first, through)
    return replace(citation, quotation=words, quotation_start=first, start=min(start, end), end=end, headers=headers)


def _occurrences(text: str, sought: str, near: int) -> list[int]:
    """Nearest first."""
    later, earlier = [max(near, 0) - 1], [max(near, 0)]
    while len(later) <= PLACES_TRIED and (place := text.find(sought, later[-1] + 1)) >= 0:
        later.append(place)
    while len(earlier) <= PLACES_TRIED and (place := text.rfind(sought, 0, earlier[-1] + len(sought) - 1)) >= 0:
        earlier.append(place)
    return sorted(later[1:] + earlier[1:], key=lambda place: abs(place - near))


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _past(text: str, start: int, count: int) -> int:
    """The place after so many characters that are not blank."""
    found = re.compile(rf"(?:\s*+\S){{{count}}}+").match(text, start)
    return found.end() if found else len(text)


def _quoted(citation: Citation) -> Span:
    return Span(0, len(citation.quotation)).shifted(citation.quotation_start)


def _digest(table: Table, text: str) -> str:
    return hashlib.sha256(table.span.of(text).encode()).hexdigest()[:16]
