"""The ids and extra columns of the rows that a question came from."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from askwell.documents.tables.rows import column_key
from askwell.safe_csv import cell_text

Cells = frozenset[tuple[str, str]]


class SourceRows:
    """One question's source rows, for the length of one import."""

    def __init__(self, connection: sqlite3.Connection, question: int) -> None:
        self._connection, self._question = connection, question
        stored = connection.execute("SELECT id, fields FROM question_sources WHERE question = ?", [question])
        self._unmatched = {_cells(values): (id, values) for id, fields in stored for values in [json.loads(fields)]}
        self._known = set(self._unmatched)

    def add(self, values: Mapping[str, Any]) -> bool:
        """Whether the row said anything new. One that lost or gained columns in another tool is still the same row."""
        cells = _cells(values)
        self._unmatched.pop(cells, None)
        if not cells or cells in self._known or any(cells < earlier for earlier in self._unmatched):
            return False
        self._known.add(cells)
        if grown := next((earlier for earlier in self._unmatched if earlier < cells), None):
            id, old = self._unmatched.pop(grown)
            kept = {key: value for key, value in old.items() if cell_text(value)}
            self._connection.execute(
                "UPDATE question_sources SET fields = ? WHERE id = ?", [json.dumps({**values, **kept}), id]
            )
        else:
            self._connection.execute(
                "INSERT INTO question_sources VALUES (NULL, ?, ?)", [self._question, json.dumps(values)]
            )
        return True


def _cells(values: Mapping[str, Any]) -> Cells:
    """As text, since a spreadsheet makes text of every value."""
    return frozenset((column_key(key), text) for key, value in values.items() if (text := cell_text(value)))
