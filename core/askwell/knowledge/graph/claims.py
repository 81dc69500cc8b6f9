"""Claims: each is one reason to believe a fact, such as a sentence, a row of a file or a verdict."""

import sqlite3
from collections.abc import Collection, Iterable
from contextlib import suppress

from askwell.knowledge.graph.sql import CLAIMS, INSERT_CLAIM, THE_FACT, GraphPart, origin_in
from askwell.knowledge.model import BELIEVED, FactIds, Origin
from askwell.spans import Span


class Claims(GraphPart):
    def notes(self, ids: FactIds, origin: Origin) -> list[str]:
        """The files that a fact was imported from, or the path types by which it was inferred."""
        return self._column(f"SELECT note FROM {CLAIMS} WHERE {THE_FACT} AND +origin = ?", [*ids, origin])

    def places(self, ids: FactIds, limit: int) -> list[tuple[int, Span, Span]]:
        """Surest first, each document that states a fact, with where its head and its tail stand."""
        rows = self._store.rows(
            f"""SELECT document, head_start, head_end, tail_start, tail_end FROM {CLAIMS}
                WHERE {THE_FACT} AND +document IS NOT NULL ORDER BY confidence DESC LIMIT ?""",
            [*ids, limit],
        )
        return [(document, Span(a, b), Span(c, d)) for document, a, b, c, d in rows]

    def given(self) -> list[tuple[int, int, str, int]]:
        """What people said of mentioned entities: head, tail, relation and origin, with the verdicts last."""
        return self._store.rows(
            f"""SELECT h.entity, t.entity, r.text, origin FROM {CLAIMS} JOIN relations r ON r.id = c.relation
                WHERE origin <= {Origin.IMPORTED:d} AND h.mentions AND t.mentions ORDER BY origin DESC"""
        )

    def believed(self) -> list[FactIds]:
        """The facts that have a believed claim which is not inferred."""
        return self._store.rows(
            f"""SELECT DISTINCT h.entity, c.relation, t.entity FROM {CLAIMS}
                WHERE origin BETWEEN {Origin.ACCEPTED:d} AND {Origin.WORDING:d} AND confidence >= {BELIEVED}"""
        )

    def edges(self) -> list[tuple[int, int, int, int]]:
        """The ids and lowest origin of each fact that is given, judged, or believed from text and not a loop."""
        return self._store.rows(
            f"""SELECT h.entity, c.relation, t.entity, min(origin) FROM {CLAIMS}
                WHERE origin < {Origin.INFERRED:d} AND confidence >= {BELIEVED} AND h.entity != t.entity
                OR origin <= {Origin.IMPORTED:d} GROUP BY 1, 2, 3"""
        )

    def imported_files(self) -> dict[str, int]:
        """How many facts each imported file gave."""
        return dict(
            self._store.rows("SELECT note, count(*) FROM claims WHERE origin = ? GROUP BY 1", [Origin.IMPORTED])
        )

    def count(self, *origins: Origin) -> int:
        return self._column(f"SELECT count(*) FROM claims WHERE {origin_in(origins)}")[0]

    def count_distinct(self, *origins: Origin) -> int:
        """What several files or sentences state in the same names counts once."""
        distinct = f"SELECT DISTINCT head, relation, tail FROM claims WHERE {origin_in(origins)}"
        return self._column(f"SELECT count(*) FROM ({distinct})")[0]

    def newest(self) -> int | None:
        return self._column("SELECT max(id) FROM claims")[0]

    def add_imported(self, facts: Iterable[FactIds], file: str, file_name: str) -> int:
        """Call it inside `Graph.edit`. Gives how many were new.

        Each file that states a fact has a claim of its own, so that forgetting one leaves the others.
        """
        same = f"FROM claims WHERE head = ?1 AND relation = ?2 AND tail = ?3 AND +origin = {Origin.IMPORTED:d}"
        added = 0
        with self._store.reading() as db:  # The edit's connection: a transaction within it would cost a savepoint.
            for ids in facts:
                files = [note for (note,) in db.conn.execute(f"SELECT note {same}", ids)]
                added += not files
                if file_name in files:  # Format 1 kept only a file's name.
                    db.conn.execute(f"DELETE {same} AND note = ?4", [*ids, file_name])
                if file not in files:
                    db.conn.execute(INSERT_CLAIM, [*ids, 1, file, Origin.IMPORTED])
        return added

    def add_inferred(self, facts: Iterable[tuple[FactIds, float, str, Collection[int]]]) -> None:
        """Each comes with its confidence, its path types, and the documents that it rests on and goes with."""
        origin = int(Origin.INFERRED)  # sqlite3 binds a plain int much faster.
        with self._store.transaction() as db:
            for ids, confidence, note, documents in facts:
                row = *ids, confidence, note, origin
                if documents:
                    with suppress(sqlite3.IntegrityError), db.atomic():  # A document was removed meanwhile.
                        claim = db.conn.execute(INSERT_CLAIM, row).lastrowid
                        db.conn.executemany("INSERT INTO premises VALUES (?, ?)", ((claim, id) for id in documents))
                else:
                    db.conn.execute(INSERT_CLAIM, row)

    def delete_imported(self, file: str) -> None:
        self._delete_claims("origin = ? AND note = ?", [Origin.IMPORTED, file])

    def delete_inferred(self) -> None:
        self._delete_claims("origin = ?", [Origin.INFERRED])
