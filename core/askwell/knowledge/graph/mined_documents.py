"""Which documents mining has read and scored, and storing what it found in each."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from askwell.knowledge.graph.sql import GraphPart
from askwell.knowledge.model import FactIds, Origin
from askwell.spans import Span
from askwell.store.database import among, listed


class MinedClaim(NamedTuple):
    ids: FactIds
    """Of the names as they stand, not of their entities."""
    origin: Origin
    confidence: float
    head: Span
    tail: Span


class MinedDocuments(GraphPart):
    @property
    def cache_folder(self) -> Path:
        """For each document's pairs, and the relation model trained on them. It may be missing."""
        return self._store.cache_folder / "knowledge"

    def exclusive(self, waiting: Callable[[], None]) -> AbstractContextManager[None]:
        """Be the only one to change what was mined, among threads and processes alike."""
        return self._store.exclusive("mining", waiting)

    def digests(self) -> dict[int, str]:
        """Of every document in the project, mined or not."""
        return dict(self._store.rows("SELECT id, digest FROM documents"))

    def lengths(self) -> dict[int, int]:
        return dict(self._store.rows("SELECT id, length FROM documents"))

    def read(self) -> set[int]:
        """The documents whose mentions and patterns are stored."""
        return set(self._column("SELECT document FROM mined"))

    def unread(self, documents: Iterable[int], *, annotated_only: bool) -> set[int]:
        table = "(SELECT document id FROM annotated)" if annotated_only else "documents"
        unread = f"SELECT id FROM {table} WHERE {among('id')} AND id NOT IN (SELECT document FROM mined)"
        return set(self._column(unread, [listed(documents)]))

    def not_scored_by(self, model: str) -> list[int]:
        return self._column("SELECT document FROM mined WHERE model != ?", [model])

    def count_unscored(self) -> int:
        scored = "SELECT document FROM mined WHERE model != ''"
        return self._column(f"SELECT count(*) FROM documents WHERE id NOT IN ({scored})")[0]

    def save(
        self, document: int, model: str, mentions: Iterable[tuple[Span, int, int | None]], claims: Iterable[MinedClaim]
    ) -> None:
        """A mention has the name that it stands for and the one written there. `model` is empty before scoring."""
        with suppress(sqlite3.IntegrityError):  # The document was removed meanwhile.
            self._write(
                "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)",
                ((document, span.start, span.end, name, written) for span, name, written in mentions),
            )
            self._write(
                "INSERT INTO claims VALUES (NULL, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?)",
                (
                    (*ids, origin, round(confidence, 5), document, head.start, head.end, tail.start, tail.end)
                    for ids, origin, confidence, head, tail in claims
                ),
            )
            self._write("INSERT OR REPLACE INTO mined VALUES (?, ?)", [(document, model)])

    def clear(self, document: int) -> None:
        """Delete all that was found in a document."""
        for table in ("mined", "mentions"):
            self._write(f"DELETE FROM {table} WHERE document = ?", [[document]])
        self._delete_claims("document = ?", [document])

    def clear_scores(self, document: int) -> None:
        """Delete what the relation model found in a document."""
        self._delete_claims("document = ? AND +origin = ?", [document, Origin.MODEL])
