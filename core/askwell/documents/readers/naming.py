"""A document's title and date. What a file's properties say is often left over from a program or a template."""

import re
from collections.abc import Sequence

from askwell.documents.known_as import OPENING
from askwell.language.text.dates import iso_date, parse_date
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.spans import Span

_PLACEHOLDER = re.compile(
    r"\(?(untitled|anonymous|unknown( title)?|unspecified|no title)\)?( document)?[ -]?\d*"
    r"|(word document|document|sheet|tabelle|feuil|hoja|book|slide|page|presentation|title) ?\d*"
    r"|powerpoint presentation|python-docx|openpyxl|microsoft (word|excel|powerpoint) - .*"
    r"|.*\.(docx?|xlsx?|pptx?|od[tsp]|rtf|txt|html?|dvi|indd|qxd|pdf|e?ps|exe|tmp|wpd|tex|fm|pmd)|[a-z]:\\.*",
    re.IGNORECASE,
)
"""What programs put down when the author gave none."""
_TEMPLATE_DATES = frozenset({"2006-08-16", "2006-09-16", "2013-01-27", "2013-12-23", "2015-06-05", "2000-01-01"})
"""Those of the blank files of PowerPoint, Excel, python-pptx, python-docx and ReportLab."""
_DATELINE = re.compile(
    r"^(?:(?:(?:(?:invoice|issue|report|document|statement|meeting|publication) )?date(?: of issue)?"
    r"|dated|issued|published|(?:last )?(?:updated|revised))(?: on)?:?[ \t]+)?(?P<date>[\w ,./-]{6,30}?)\.?$",
    re.IGNORECASE | re.MULTILINE,
)


def stated(value: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(value) else value


def title_of(claimed: str, text: str, headings: Sequence[tuple[int, Span]], file_title: str) -> str:
    """The title that a file claims, if its words bear that out; or else its opening heading; or else its name."""
    opening = _opening_heading(text, headings)
    words = set(normal_words(claimed := stated(claimed))) - STOPWORDS
    if any(map(str.isalpha, claimed)):
        shared = words.intersection(normal_words(f"{file_title} {text[: 20 * OPENING]}"))
        # A file that was made from another keeps the other's title.
        if shared or not (opening and words) or len(text) < OPENING:
            return claimed
    return opening or file_title


def _opening_heading(text: str, headings: Sequence[tuple[int, Span]]) -> str:
    """One that has peers near by only heads the first part, unless it is all that the first page opens with."""
    if not headings or headings[0][1].start:
        return ""
    level, span = headings[0]
    larger = [other for other_level, other in headings[1:] if other_level < level and other.start < OPENING // 5]
    return stated((larger[0] if larger else span).of(text))


def date_of(text: str, saved: str) -> str:
    """The date that a document gives itself at its top, or else the one on which it was saved."""
    lines = [found for found in _DATELINE.finditer(text[:OPENING]) if parse_date(found["date"])]
    labelled = [found for found in lines if found.start("date") > found.start()]
    # Several dates on lines of their own are a timetable.
    for found in labelled[:1] or (lines if len(lines) == 1 and lines[0].start() < OPENING // 3 else []):
        if date := iso_date(found["date"]):
            return date
    return "" if saved in _TEMPLATE_DATES else saved
