"""What a document is known by, besides its title: its file, its folders, and whom or what it is about."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import PurePath

from askwell.documents.model import Document
from askwell.spans import Span

OPENING = 1500
"""The characters in which a document says what it is, and what it is about."""
LONGEST_NAME = 80
ALIAS_FIELDS = ("aliases", "alias", "aka", "subject", "tags")
_SUBJECT_LABEL = re.compile(
    r"(?:(?:full |\w+ )?name|customer|client|patient|employee|applicant|candidate|student|tenant|insured|bill(?:ed)? to"
    r"|company|project|product|model|course|property|matter|subject|re|title|case|claim|invoice|order|policy|ref(?:erence)?"
    r"|(?:invoice|order|claim|case|policy|account|contract|ticket|serial|part|reference) ?(?:number|no\.?|id|#)) ?:?",
    re.IGNORECASE,
)
_OPENING_LINE = re.compile(rf"\s*([^\W_][^\n\r\t:]{{2,{LONGEST_NAME}}}(?<![.!?,:;]))[ \r]*\n")
_INSIDE_A_NAME = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[^\W\d_]{3})(?=\d)|(?<=\d{4})(?=[^\W\d_]{3})")


def file_name(document: Document) -> str:
    """Empty for a record: the name of a file of thousands says nothing of any one."""
    if document.name == document.path:
        return PurePath(document.path).name
    attachment = re.fullmatch(r"(?::\d+)+:(?:.*:)?([^:]+\.\w+)", document.name.removeprefix(document.path))
    return attachment[1] if attachment else ""


def folders_of(folder: str, watched: Collection[str]) -> tuple[str, ...]:
    """The names from the outermost folder that was added down to this one. None if it lies in no such folder."""
    line = [PurePath(folder), *PurePath(folder).parents]
    depth = max((depth for depth, one in enumerate(line, 1) if str(one) in watched), default=0)
    return tuple(one.name for one in reversed(line[:depth]) if one.name)


def in_words(name: str) -> str:
    """`lease_millLane2024` is `lease mill Lane 2024`."""
    return _INSIDE_A_NAME.sub(" ", name).strip()


def aliases(document: Document) -> list[str]:
    stated = (document.fields.get(key, []) for key in ALIAS_FIELDS) if file_name(document) else ()
    return [str(one) for value in stated for one in (value if isinstance(value, list) else [value])]


def subjects(document: Document) -> list[Span]:
    """Where it says whom or what it is about, as in `Customer: Tansy Nursery`, or in the first line of a plain text."""
    text = document.text
    if not file_name(document):
        return []
    labelled = [(label.of(text).lower(), value) for label, value in _labelled_values(document)]
    uses = Counter(label for label, _ in labelled)  # A file of many claims is about no one of them.
    found = [
        value
        for label, value in labelled
        if value.end < OPENING and uses[label] == 1 and 0 < value.end - value.start <= LONGEST_NAME
        if _SUBJECT_LABEL.fullmatch(label)
    ]
    if not (found or document.headings() or document.table_at(0)) and (line := _OPENING_LINE.match(text)):
        found += [Span(*line.span(1))] * (len(line[1].split()) <= 8 and not text[line.end() :][:1].islower())
    return found


def _labelled_values(document: Document) -> Iterator[tuple[Span, Span]]:
    yield from ((block.lead, block.span) for block in document.blocks if block.kind == "pair" and block.lead)
    for table in document.tables:
        if table.span.start < OPENING and table.width == 2 and not table.header_rows:
            yield from ((label.span, value.span) for label, value in map(table.cells, range(min(len(table), 50))))
