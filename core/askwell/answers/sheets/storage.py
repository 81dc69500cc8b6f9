"""All the SQL of sheets: what people made and said, in the journal, and the candidates that were read."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection

from askwell.answers.model import Judgement, Verdict
from askwell.answers.sheets.candidates import WEIGHTS, Candidates
from askwell.answers.sheets.model import Column, Sheet
from askwell.documents.identities import identity_of
from askwell.documents.model import Document
from askwell.load_once import once
from askwell.spans import Span
from askwell.store.database import Store, among, listed
from askwell.store.journal import now


@dataclass(frozen=True)
class Said:
    """A cell as a person confirmed it."""

    text: str
    start: int = 0
    end: int = 0
    context: str = ""
    context_start: int = 0
    version: str = ""

    @classmethod
    def on(cls, document: Document, text: str, span: Span | None) -> "Said":
        if not span:
            return cls(text, version=version_of(document))
        kept = Judgement.on(Verdict(span.of(document.text), True, document.name, span.start, span.end), document.text)
        return cls(text, span.start, span.end, kept.context, kept.context_start, version_of(document))

    @property
    def judgement(self) -> Judgement:
        words = Span(self.start, self.end).shifted(-self.context_start).of(self.context)
        return Judgement(Verdict(words, True, "", self.start, self.end), self.context, self.context_start)


def version_of(document: Document) -> str:
    """It outlasts a move, and a reader that only breaks the lines otherwise."""
    return hashlib.sha256("".join(document.text.split()).encode("utf-8", "replace")).hexdigest()[:16]


def reading_of(column: Column) -> str:
    """Names all that a column's candidates depend on, but for the document."""
    asked = json.dumps([column.name, column.question, column.answer_type, _edition()])
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


@once
def _edition() -> int:
    return zlib.crc32(WEIGHTS.read_bytes())


def sheets(store: Store) -> list[Sheet]:
    columns = store.rows("SELECT sheet, name, question, answer_type, id FROM sheet_columns ORDER BY position, id")
    return [
        Sheet(name, tuple(Column(*rest) for sheet, *rest in columns if sheet == id), tuple(json.loads(within)), id)
        for id, name, within in store.rows("SELECT id, name, within FROM sheets ORDER BY id")
    ]


def save(connection: Connection, sheet: Sheet) -> None:
    """Make the stored sheet this one. A column that has an id keeps its confirmed cells."""
    row = [sheet.id or None, sheet.name, json.dumps(sheet.within)]
    id = _put(connection, "sheets", ("name", "within"), row)
    names, kept = ("sheet", "position", "name", "question", "answer_type"), []
    for position, one in enumerate(sheet.columns):
        row = [one.id or None, id, position, one.name, one.question, one.answer_type]
        kept.append(_put(connection, "sheet_columns", names, row))
    _delete_columns(connection, f"sheet = ? AND NOT {among('id')}", [id, listed(kept)])


def delete(connection: Connection, sheet: Sheet) -> None:
    _delete_columns(connection, "sheet = ?", [sheet.id])
    connection.execute("DELETE FROM sheets WHERE id = ?", [sheet.id])


def said_in(store: Store, column: Column) -> dict[str, Said]:
    """By the present names of their documents."""
    rows = store.rows(
        """SELECT coalesce(name, document), text, start, end, context, context_start, version
            FROM sheet_cells LEFT JOIN identities ON identity = document
            WHERE sheet_column = ? AND coalesce(state, 'present') = 'present' ORDER BY id""",
        [column.id],
    )
    return {name: Said(*rest) for name, *rest in rows}


def say(connection: Connection, column: Column, document: str, said: Said | None, person: str) -> None:
    cell = [column.id, document]
    connection.execute(f"DELETE FROM sheet_cells WHERE sheet_column = ?1 AND document = {identity_of('?2')}", cell)
    if said:
        values = [*cell, *vars(said).values(), person, now()]
        connection.execute(f"INSERT INTO sheet_cells VALUES (NULL, ?1, {identity_of('?2')}{', ?' * 8})", values)


def first_places(store: Store, place: str) -> list[tuple[str, str]]:
    """The identity and the present name of each document whose identity begins with a path."""
    present = "SELECT identity, name FROM identities WHERE state = 'present' AND identity BETWEEN ? AND ?"
    return store.rows(present, [place, place + "\U0010ffff"])


def read_documents(store: Store, reading: str) -> dict[int, bool]:
    """Those that have candidates, and whether these are rough."""
    rows = store.rows("SELECT document, is_rough FROM sheet_candidates WHERE reading = ?", [reading])
    return {id: bool(is_rough) for id, is_rough in rows}


def load_candidates(store: Store, reading: str, documents: Iterable[int]) -> Iterator[tuple[int, Candidates]]:
    query = f"SELECT document, candidates, is_rough FROM sheet_candidates WHERE reading = ? AND {among('document')}"
    for id, stored, is_rough in store.rows(query, [reading, listed(documents)]):
        found = None
        with suppress(zlib.error, ValueError, TypeError):
            found = Candidates.from_bytes(stored, bool(is_rough))
        if found:
            yield id, found
        else:  # It is damaged, and will be read again.
            with store.transaction() as db:
                db.execute("DELETE FROM sheet_candidates WHERE reading = ? AND document = ?", [reading, id])


def save_candidates(store: Store, document: int, found: Iterable[tuple[str, Candidates]]) -> None:
    rows = [(reading, one.is_rough, one.to_bytes(), document) for reading, one in found]
    with store.transaction() as db:
        db.conn.executemany(
            "INSERT OR REPLACE INTO sheet_candidates SELECT ?, id, ?, ? FROM documents WHERE id = ?", rows
        )


def keep_candidates(store: Store, readings: Iterable[str]) -> None:
    """Drop all the others."""
    others = f"FROM sheet_candidates WHERE NOT {among('reading')}", [listed(readings)]
    if store.rows(f"SELECT 1 {others[0]} LIMIT 1", others[1]):
        with store.transaction() as db:
            db.execute(f"DELETE {others[0]}", others[1])


def _put(connection: Connection, table: str, names: Sequence[str], row: Sequence[object]) -> int:
    """A row that is as it was is left alone, so that saving no change is no step to undo."""
    own, new = ", ".join(names), ", ".join(f"excluded.{name}" for name in names)
    cursor = connection.execute(
        f"""INSERT INTO {table} (id, {own}) VALUES (?{", ?" * len(names)})
            ON CONFLICT DO UPDATE SET ({own}) = ({new}) WHERE ({own}) != ({new})""",
        row,
    )
    return int(str(row[0] or cursor.lastrowid))


def _delete_columns(connection: Connection, condition: str, values: Sequence[object]) -> None:
    columns = f"FROM sheet_columns WHERE {condition}"
    connection.execute(f"DELETE FROM sheet_cells WHERE sheet_column IN (SELECT id {columns})", values)
    connection.execute(f"DELETE {columns}", values)
