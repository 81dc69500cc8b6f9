"""What the parts of the graph's store share.

In their queries, `+column` keeps SQLite from using an index on that column, and `CROSS JOIN` fixes the order of a join.
Without them it picks plans that read most of a large graph.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from askwell.knowledge.model import Origin
from askwell.store.database import Store

ROWS_AT_ONCE = 1000
"""So many rows take a few milliseconds to write, which is as long as a saved label should wait."""
CLAIMS = "claims c JOIN names h ON h.id = c.head JOIN names t ON t.id = c.tail"
THE_FACT = "h.entity = ? AND c.relation = ? AND t.entity = ?"
INSERT_CLAIM = "INSERT INTO claims (head, relation, tail, confidence, note, origin) VALUES (?, ?, ?, ?, ?, ?)"


def origin_in(origins: Iterable[Origin]) -> str:
    """A condition on a claim. The numbers are written out, so that SQLite plans for just these."""
    return f"origin IN ({', '.join(f'{origin:d}' for origin in sorted(origins))})"


class GraphPart:
    """The queries of one job."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def _column(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return [value for (value,) in self._store.rows(sql, parameters)]

    def _write(self, sql: str, rows: Iterable[Sequence[Any]], then: str = "") -> None:
        """Run a statement for each row, in short transactions that each end with `then`."""
        waiting = iter(rows)
        while some := list(islice(waiting, ROWS_AT_ONCE)):
            with self._store.transaction() as db:
                db.conn.executemany(sql, some)
                db.conn.execute(then)

    def _delete_claims(self, condition: str, parameters: Sequence[Any]) -> None:
        doomed = self._store.rows(f"SELECT id FROM claims WHERE {condition}", parameters)
        self._write("DELETE FROM claims WHERE id = ?", doomed)
