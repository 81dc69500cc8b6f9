"""A finding, and the words of a document that it rests on."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import Literal

from askwell.spans import Span
from askwell.wording import counted, one_line

Currency = Literal["current", "changed", "gone"]


@dataclass(frozen=True)
class Citation:
    """`start` and `end` cover the words that were pointed at: an answer, a match or a selection."""

    document: str = ""
    """Its present name. Empty for a fact that no document states."""
    title: str = ""
    page: int | None = None
    date: str | None = None
    quotation: str = ""
    """As the document had it. For a computed answer, the first of the rows that were used."""
    quotation_start: int = 0
    start: int = 0
    end: int = 0
    headers: str = ""
    """If the quotation is whole rows of a table, the names of their columns, parted by tabs as the cells are."""
    rows_left_out: int = 0

    @property
    def mark(self) -> Span:
        """The words pointed at, in the quotation. It is empty where they are all of it."""
        mark = Span(self.start, self.end).shifted(-self.quotation_start)
        return Span(0, 0) if mark.of(self.quotation).strip() == self.quotation.strip() else mark

    @property
    def source(self) -> str:
        """The title, page and date, as far as they are known."""
        name = one_line(self.title) or PurePath(self.document).name
        return ", ".join(filter(None, [name, f"p. {self.page}" if self.page else "", self.date]))

    @property
    def omission(self) -> str:
        return f"… and {counted(self.rows_left_out, 'more row')}" if self.rows_left_out else ""


@dataclass(frozen=True)
class Finding:
    id: int
    heading: str
    """At first the question or the search that led to it."""
    note: str
    answer: str
    """Empty for a passage or a search hit."""
    basis: str
    """The query that computed the answer, or the fact that it rests on."""
    person: str
    at: str
    citation: Citation
    """Its places are those in the document as it is now, while that is `current`."""
    state: Currency = "current"
    is_computed: bool = False
    """Such an answer rests on its whole table, and so is `changed` by any change to that."""

    @property
    def title(self) -> str:
        return self.heading or self.citation.source or one_line(self.answer)

    @property
    def gist(self) -> str:
        """What was kept, on one line."""
        return one_line(self.answer or self.citation.quotation)

    @property
    def warning(self) -> str:
        if self.state == "current":
            return ""
        what = "The table" if self.is_computed else "The passage"
        change = "The document is not in the project now" if self.state == "gone" else f"{what} has changed since"
        return f"{change}. This is what it said on {datetime.fromisoformat(self.at).astimezone():%Y-%m-%d}."
