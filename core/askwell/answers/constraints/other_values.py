"""Values that stand near the question's words but belong to something else: another column, month, or a mail itself."""

import re

from askwell.answers.query import Query
from askwell.answers.retrieval.candidates import Candidate
from askwell.answers.retrieval.sentences import label_stems
from askwell.language.text.dates import MONTHS

_MONTH = re.compile(rf"\b(?:{MONTHS})\b")
_NUMBER = re.compile(r"[-($€£]*\d[\d.,]*[%)]*")
_OF_THE_MAIL = re.compile(
    r"(?i)\b(?:sen[dt]|e?-?mail|messag|wr[io]t|repl|subject|say|said|tell|told|ask|announc|receiv)"
)


def is_of_something_else(query: Query, candidate: Candidate) -> bool:
    return any(test(query, candidate) for test in (_is_given, _of_another_month, _of_the_mail))


def _is_given(query: Query, candidate: Candidate) -> bool:
    """The question's own identifier, unless it offers a choice."""
    words = query.text.rstrip("?").split()
    return candidate.text in words and "or" not in words and bool(re.search(r"[A-Z]\W?\d\d", candidate.text))


def is_in_another_column(query: Query, candidate: Candidate) -> bool:
    """A number under headers that the question lacks, in a row that has a number under one that it names."""
    place, table = candidate.source, candidate.table
    if not (place and table and table.header_rows and _NUMBER.fullmatch(candidate.text)):
        return False

    def is_named(column: int, *, synonyms: bool = False) -> bool:
        stems = [word for header in table.column_headers(column) for word in label_stems(header.text)]
        return bool(query.terms_in(stems) or (synonyms and query.terms_in(stems, synonyms=True)))

    own = table.cell_at(place.start)
    others = table.cells(own.row)[max(table.header_columns, 1) :]
    unsaid = (one for one in others if _NUMBER.fullmatch(one.text) and not query.terms_in(label_stems(one.text)))
    is_value = own in others and own.row >= table.header_rows
    return is_value and not is_named(own.column, synonyms=True) and any(is_named(one.column) for one in unsaid)


def _of_another_month(query: Query, candidate: Candidate) -> bool:
    """March's sales are not April's. The date by which April's are due may well be in May."""
    asked, sentence = set(_MONTH.findall(query.analysis.asked.of(query.analysis.question), 1)), candidate.sentence
    if not asked or not query.analysis.answer_type.startswith("NUM") or query.analysis.answer_type == "NUM:date":
        return False
    said = set(_MONTH.findall(sentence.text))
    return (
        bool(said) and asked.isdisjoint(said) and not re.search(r"\b(?:from|until|to|between|since)\b", sentence.text)
    )


def _of_the_mail(query: Query, candidate: Candidate) -> bool:
    """The day on which a mail was sent is not that of the event that it speaks of."""
    is_header = candidate.sentence.text.startswith(("Date: ", "Sent: "))
    return is_header and "thread" in candidate.sentence.excerpt.document.fields and not _OF_THE_MAIL.search(query.text)
