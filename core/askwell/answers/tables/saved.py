"""The queries that people have corrected."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from askwell.answers.model import Computation
from askwell.answers.tables.computations import ColumnChoice, column_choices, computed
from askwell.answers.tables.query import TableQuery
from askwell.documents.identities import identity_of
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.tables.corrections import anchors
from askwell.errors import AskwellError
from askwell.store.journal import Journal, now, quoted


@dataclass(frozen=True)
class SavedQuery:
    question: str
    document: str
    anchor: str
    query: TableQuery


class TableQueries:
    """A table is named by its document and its number there, from 1."""

    def __init__(self, library: Library, journal: Journal) -> None:
        self._library, self._journal = library, journal

    def columns(self, document: str, number: int, *, turned: bool = False) -> tuple[ColumnChoice, ...]:
        """Those that a query may name, with their values."""
        return column_choices(self._document(document), number, turned=turned)

    def run(self, document: str, number: int, query: TableQuery) -> Computation:
        """Nothing is saved."""
        return computed(self._document(document), number, query)

    def correct(self, question: str, document: str, number: int, query: TableQuery) -> Computation:
        """Say what a question means. It is answered so from now on, and similar questions learn from it."""
        if not question.strip():
            raise AskwellError("A query needs the question that it answers.")
        computation, anchor = self.run(document, number, query), anchors(self._document(document))[number - 1]
        with self._journal.step(f"Correct the query for {quoted(question)}") as connection:
            connection.execute("DELETE FROM table_queries WHERE question = ?", [question])
            connection.execute(
                f"INSERT INTO table_queries VALUES (NULL, ?1, {identity_of('?2')}, ?3, ?4, ?5, ?6)",
                [question, document, anchor, json.dumps(computation.query.as_json()), self._journal.person, now()],
            )
        return computation

    def forget(self, question: str) -> bool:
        """Whether there was a corrected query to forget."""
        with self._journal.step(f"Forget the query for {quoted(question)}") as connection:
            return bool(connection.execute("DELETE FROM table_queries WHERE question = ?", [question]).rowcount)

    def all(self) -> list[SavedQuery]:
        """The oldest first."""
        rows = self._journal.store.rows(
            """SELECT question, coalesce(i.name, document), anchor, query FROM table_queries q
                LEFT JOIN identities i ON i.identity = q.document ORDER BY q.id"""
        )
        return [
            SavedQuery(question, name, anchor, TableQuery.from_json(json.loads(query)))
            for question, name, anchor, query in rows
        ]

    def _document(self, name: str) -> Document:
        if (id := self._library.id_of(name)) is None:
            raise AskwellError(f"The project has no document named {name}.")
        return self._library.get(id)


def run_again(saved: SavedQuery, document: Document) -> Computation | None:
    """On the table that it was made for or, if that one's first row was edited, on another that has its columns."""

    def attempts() -> Iterator[Computation]:
        numbered = sorted(enumerate(anchors(document), 1), key=lambda pair: pair[1] != saved.anchor)
        for number, _ in numbered:
            with suppress(AskwellError):
                yield computed(document, number, saved.query)

    return next(attempts(), None)
