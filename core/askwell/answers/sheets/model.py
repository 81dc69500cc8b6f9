"""A sheet as callers see it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from askwell.answers.sheets.values import magnitude
from askwell.documents.library import Summary
from askwell.documents.tables.values import Value
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell.wording import counted

SURE = 0.8
"""A cell of less confidence is worth a look."""


@dataclass(frozen=True)
class Column:
    name: str
    question: str
    answer_type: str | None = None
    """Such as `NUM:date`. Empty for any kind of value. None has it guessed when the column is saved."""
    id: int = 0


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: tuple[Column, ...]
    within: tuple[str, ...] = ()
    """The documents, files and folders that are its rows. With none, all the documents are."""
    id: int = 0

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name.casefold() == name.strip().casefold():
                return column
        names = ", ".join(column.name for column in self.columns)
        raise AskwellError(f"The sheet “{self.name}” has no column named “{name}”. It has: {names}.")


class Alternative(NamedTuple):
    text: str
    span: Span
    confidence: float


@dataclass(frozen=True)
class Cell:
    document: Summary
    column: Column
    text: str = ""
    """The value alone, with a date as `2025-04-10` and a duration as `2 years`. Empty if the document has none."""
    confidence: float | None = None
    """In the text, or in there being none. None until the document has been read."""
    span: Span | None = None
    value: Value | None = None
    """For a date, an amount or a duration."""
    is_confirmed: bool = False
    warning: str = ""
    """How the document has changed since the cell was confirmed."""
    alternatives: tuple[Alternative, ...] = ()

    @property
    def is_waiting(self) -> bool:
        return self.confidence is None

    @property
    def needs_checking(self) -> bool:
        return bool(self.warning) or not (self.is_confirmed or self.is_waiting)

    @property
    def doubt(self) -> float:
        return 1.0 if self.warning else 0.0 if self.confidence is None else 1 - self.confidence

    @property
    def mark(self) -> str:
        """One sign for its state: `✓` confirmed, `!` its document has changed since, and `?` in doubt."""
        return "!" if self.warning else "✓" if self.is_confirmed else "?" if self.doubt > 1 - SURE else ""

    @property
    def order(self) -> tuple[int, float, str]:
        """Values by kind and size, then words, then empty cells."""
        if self.value:
            rank = 0 if isinstance(self.value.amount, date) else 1 if self.value.kind == "duration" else 2
            return rank, magnitude(self.value), ""
        return 3 if self.text else 4, 0, self.text.casefold()


@dataclass(frozen=True)
class Row:
    document: Summary
    cells: tuple[Cell, ...]

    @property
    def title(self) -> str:
        """A file's name, or a record's title."""
        document = self.document
        return (document.name != document.path and document.title) or PurePath(document.name).name

    @property
    def doubt(self) -> float:
        """How many of its cells are expected to be wrong."""
        return sum(cell.doubt for cell in self.cells)


@dataclass(frozen=True)
class FilledSheet:
    sheet: Sheet
    rows: tuple[Row, ...]

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.cells]

    @property
    def summary(self) -> str:
        marks = Counter(cell.mark for cell in self.cells)
        unread = sum(any(cell.is_waiting for cell in row.cells) for row in self.rows)
        counts = {"not read yet": unread, "changed since confirmed": marks["!"], "in doubt": marks["?"]}
        said = [f"{number:,} {words}" for words, number in (counts | {"confirmed": marks["✓"]}).items() if number]
        return " · ".join([counted(len(self.rows), "document"), *said])

    def least_sure(self) -> list[Cell]:
        """The cells that nobody has confirmed, after those whose documents have changed since."""
        return sorted((cell for cell in self.cells if cell.needs_checking), key=lambda cell: -cell.doubt)


@dataclass(frozen=True)
class SheetAnswer:
    """What a query over a sheet's cells gives."""

    text: str
    """Empty if no query is likely enough."""
    confidence: float = 0
    basis: str = ""
    """The query in words: the likeliest, even if it was in doubt."""
    documents: tuple[str, ...] = ()
    """The names of the rows that it used."""
    column: str = ""
    caveat: str = ""
    """Why there is no answer, or which of the cells that it rests on are not to be trusted yet."""

    def __str__(self) -> str:
        first = f"{self.text} ({self.confidence:.0%})" if self.text else "No answer"
        return "\n".join(filter(None, [" · ".join(filter(None, [first, self.basis])), self.caveat]))
