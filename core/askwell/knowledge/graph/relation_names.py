"""The relations that the graph has: named ones, and the wordings of sentences."""

from collections.abc import Collection, Mapping

from askwell.knowledge.graph.sql import GraphPart, origin_in
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import WORDING_MARK, meanings, relation_key, wording_key
from askwell.store.database import among, listed

_IS_NAMED = f"key NOT LIKE '{WORDING_MARK}%'"


class RelationNames(GraphPart):
    def find(self, name: str) -> list[tuple[int, bool]]:
        """The ids of the relations that a name may stand for, its own first, each with whether it runs backward."""
        keys = dict([*meanings(name), (wording_key(relation_key(name)), False)])
        ids = self._ids(keys)
        return [(ids[key], backward) for key, backward in keys.items() if key in ids]

    def named(self) -> list[tuple[int, str]]:
        """The id and key of each relation that is not a mere wording."""
        return self._store.rows(f"SELECT id, key FROM relations WHERE {_IS_NAMED}")

    def worded(self, first_root: str) -> list[tuple[int, list[str]]]:
        """The id and roots of each wording that starts with a root."""
        starting = "SELECT id, key FROM relations WHERE key BETWEEN ?1 AND ?1 || ' ~'"
        return [(id, key[1:].split()) for id, key in self._store.rows(starting, [WORDING_MARK + first_root])]

    def in_use(self) -> list[str]:
        """The names of the relations that have a fact, in order."""
        is_fact = origin_in(set(Origin) - {Origin.REJECTED, Origin.WORDING})
        used = f"EXISTS (SELECT 1 FROM claims WHERE relation = r.id AND {is_fact})"
        return self._column(f"SELECT text FROM relations r WHERE {_IS_NAMED} AND {used} ORDER BY key")

    def newest(self) -> int | None:
        return self._column("SELECT max(id) FROM relations")[0]

    def add(self, keys: Mapping[str, str]) -> dict[str, int]:
        """The id of each relation, given its key, which is added if it is new."""
        self._write("INSERT OR IGNORE INTO relations (text, key) VALUES (?, ?)", keys.items())
        ids = self._ids(keys.values())
        return {text: ids[key] for text, key in keys.items()}

    def _ids(self, keys: Collection[str]) -> dict[str, int]:
        return dict(self._store.rows(f"SELECT key, id FROM relations WHERE {among('key')}", [listed(keys)]))
