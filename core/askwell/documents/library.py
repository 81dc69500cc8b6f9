"""The documents of a project."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from askwell.documents.identities import Identities
from askwell.documents.ingest.scanning import absolute
from askwell.documents.model import Document, Extent, FieldValue
from askwell.documents.structure.storage import structure_fields, structure_json
from askwell.documents.tables.corrections import with_corrections
from askwell.errors import AskwellError
from askwell.store.database import Store, among, listed

Outcome = Literal["added", "replaced", "unchanged"]
ROW = ("path", "title", "fields", "links", "extents", "text", "structure", "digest")
"""The columns that a document's digest is made from, and the digest."""


class DocumentGone(AskwellError):
    """The document was removed, perhaps by another process, after its id was looked up."""


@dataclass(frozen=True)
class Summary:
    """A document without its text."""

    id: int
    name: str
    path: str
    title: str
    length: int
    fields: dict[str, FieldValue]


class Library:
    """A document's id stands for its content: replacing a document gives it a new, higher id."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.identities = Identities(store)
        self.get = lru_cache(maxsize=512)(self.load)
        """`load`, remembering the documents last used."""

    def __len__(self) -> int:
        return self.store.rows("SELECT count(*) FROM documents")[0][0]

    def ids(self) -> list[int]:
        return [id for (id,) in self.store.rows("SELECT id FROM documents ORDER BY id")]

    def id_of(self, name: str) -> int | None:
        found = self.store.rows("SELECT id FROM documents WHERE name = ?", [name])
        return found[0][0] if found else None

    def ids_within(self, places: Iterable[str]) -> set[int]:
        """The documents that have one of these names, or came from one of these files or folders."""
        ids: set[int] = set()
        for place in places:
            if (named := self.id_of(place)) is not None:
                ids.add(named)
                continue
            path = absolute(place)
            below = path.rstrip(os.sep) + os.sep
            found = self.store.rows(
                "SELECT id FROM documents WHERE path = ? OR path BETWEEN ? AND ?", [path, below, below + "\U0010ffff"]
            )
            if not found:
                ending = os.sep + place
                alike = self.store.rows(
                    "SELECT path FROM documents WHERE substr(path, ?) = ? LIMIT 1", [-len(ending), ending]
                )
                hint = "".join(f" Did you mean {path}?" for (path,) in alike)
                raise AskwellError(f"The project has no document, file or folder named {place}.{hint}")
            ids.update(id for (id,) in found)
        return ids

    @property
    def revision(self) -> int:
        """Rises with every change to the documents, whichever process made it."""
        return self.store.setting("documents_revision", 0)

    def summaries(self, ids: Iterable[int] | None = None) -> list[Summary]:
        """Oldest first, of all the documents or of some."""
        chosen, values = ("TRUE", []) if ids is None else (among("id"), [listed(ids)])
        columns = "id, name, path, title, length, fields"
        rows = self.store.rows(f"SELECT {columns} FROM documents WHERE {chosen} ORDER BY id", values)
        return [
            Summary(id, name, path, title, length, json.loads(fields)) for id, name, path, title, length, fields in rows
        ]

    def load(self, id: int) -> Document:
        found = self.store.rows(
            "SELECT name, text, title, path, fields, extents, links, structure FROM documents WHERE id = ?", [id]
        )
        if not found:
            raise DocumentGone("That document is no longer in the project.")
        name, text, title, path, fields, extents, links, structure = found[0]
        return Document(
            name,
            text,
            title,
            path,
            json.loads(fields),
            tuple(Extent(*extent) for extent in json.loads(extents)),
            tuple(map(tuple, json.loads(links))),
            **structure_fields(structure),
        )

    def put(self, document: Document) -> Outcome:
        document = with_corrections(document, self.store)
        structure = structure_json(document)
        parts = [json.dumps(part, ensure_ascii=False) for part in (document.fields, document.links, document.extents)]
        digest = _digest([document.path, document.title, *parts, document.text], structure)
        with self.store.transaction() as db:
            before = self.store.rows("SELECT digest FROM documents WHERE name = ?", [document.name])
            if before == [(digest,)]:
                return "unchanged"
            self.remove([document.name])
            opening = [document.name, document.path, digest, document.title, len(document.text)]
            db.execute(f"INSERT INTO documents VALUES (NULL{', ?' * 10})", [*opening, *parts, document.text, structure])
        return "replaced" if before else "added"

    def move(self, id: int, name: str, path: str) -> None:
        """Give a document another name and file. It keeps its annotations."""
        self._put_again(id, replace(self.load(id), name=name, path=path))

    def follow_corrections(self) -> None:
        """Give the tables the headers that people have now said they have."""
        judged = """SELECT id FROM judged_documents JOIN identities i USING (identity)
            JOIN documents d ON d.name = i.name WHERE state = 'present' AND structure != ''"""
        for (id,) in self.store.rows(judged):
            if (corrected := with_corrections(stored := self.load(id), self.store)).grids != stored.grids:
                self._put_again(id, corrected)

    def _put_again(self, id: int, document: Document) -> None:
        """With the same text, and so the same annotations."""
        with self.store.transaction() as db:
            db.execute("UPDATE documents SET name = '' WHERE id = ?", [id])
            self.put(document)
            for table in ("annotations", "annotated"):
                db.execute(f"UPDATE {table} SET document = ? WHERE document = ?", [self.id_of(document.name), id])
            self.remove([""])

    def remove(self, names: Iterable[str]) -> int:
        with self.store.transaction() as db:
            removed = db.conn.executemany("DELETE FROM documents WHERE name = ?", zip(names)).rowcount
            self.store.set_setting("documents_revision", self.revision + 1)
        return removed


def is_intact(row: Mapping[str, Any]) -> bool:
    """Whether a row of the documents table is as it was stored."""
    return _digest((str(row[column]) for column in ROW[:-2]), row.get("structure", "")) == row["digest"]


def _digest(parts: Iterable[str], structure: str) -> str:
    return hashlib.sha256(("\0".join(parts) + structure).encode()).hexdigest()
