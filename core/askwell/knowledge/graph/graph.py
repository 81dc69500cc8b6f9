"""The one door to the graph's tables. Each part has the queries of one job; what spans several is here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from askwell.knowledge.graph.claims import Claims
from askwell.knowledge.graph.entity_types import EntityTypes
from askwell.knowledge.graph.facts import Facts
from askwell.knowledge.graph.mentions import Mentions
from askwell.knowledge.graph.mined_documents import MinedDocuments
from askwell.knowledge.graph.names import Names
from askwell.knowledge.graph.relation_names import RelationNames
from askwell.knowledge.graph.sql import GraphPart, origin_in
from askwell.knowledge.model import Fact, FactIds, Origin
from askwell.knowledge.relations import relation_key
from askwell.store.database import Store


class Graph(GraphPart):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.names, self.relations, self.types = Names(store), RelationNames(store), EntityTypes(store)
        self.claims, self.facts = Claims(store), Facts(store)
        self.mentions, self.mined = Mentions(store), MinedDocuments(store)

    @classmethod
    def open(cls, project: Path) -> "Graph":
        """For a worker process, which cannot share its parent's connections."""
        return cls(Store(project, create=False))

    @property
    def path(self) -> Path:
        return self._store.path

    @property
    def is_empty(self) -> bool:
        return not self._store.rows("SELECT 1 FROM names LIMIT 1")

    def state(self) -> list[int]:
        """Changes whenever the documents do, or a person changes the graph."""
        return [self._store.setting(f"{part}_revision", 0) for part in ("documents", "knowledge")]

    @property
    def mined_state(self) -> list[int]:
        """The state that the last whole mining started from."""
        return self._store.setting("knowledge_mined", [0, 0])

    @mined_state.setter
    def mined_state(self, state: list[int]) -> None:
        self._store.set_setting("knowledge_mined", state)

    @property
    def inference_stamp(self) -> str | None:
        """Of the edges that the inferred facts came from. With None, the next mining infers anew."""
        return self._store.setting("knowledge_inferred")

    @inference_stamp.setter
    def inference_stamp(self, stamp: str | None) -> None:
        self._store.set_setting("knowledge_inferred", stamp)

    @contextmanager
    def edit(self, *, durable: bool = True) -> Iterator[Database]:
        """A person's change, made as one step."""
        with self._store.transaction(durable=durable) as db:
            yield db
            self._store.set_setting("knowledge_revision", self.state()[1] + 1)

    def fact_named(self, head: str, relation: str, tail: str) -> Fact | None:
        """By any names of its ends, and any wording of its relation."""
        one, other = self.names.find(head), self.names.find(tail)
        if one is None or other is None:
            return None
        ids = ((other, id, one) if backward else (one, id, other) for id, backward in self.relations.find(relation))
        return next(filter(None, map(self.facts.get, ids)), None)

    def ids_of(self, triples: Sequence[tuple[str, str, str]]) -> list[FactIds]:
        """For facts that a person gives, whose first spelling then replaces the documents' and the shipped model's."""
        names = self.names.add({name: "" for head, _, tail in triples for name in (head, tail)})
        relations = self.relations.add({name: relation_key(name) for name in dict.fromkeys(t[1] for t in triples)})
        is_given = origin_in([Origin.REJECTED, Origin.ACCEPTED, Origin.IMPORTED])
        for table, ids, use in (("names", names, "head = ?2 OR tail = ?2"), ("relations", relations, "relation = ?2")):
            given = f"SELECT 1 FROM claims WHERE ({use}) AND {is_given}"
            self._write(
                f"UPDATE {table} SET text = ?1 WHERE id = ?2 AND text != ?1 AND NOT EXISTS ({given})",
                reversed(ids.items()),
            )
        return [(names[head], relations[relation], names[tail]) for head, relation, tail in triples]

    def drop_unused(self) -> None:
        """Delete the names and relations that came only from documents which are gone."""
        self.names.drop_unused()
        with self._store.transaction() as db:
            if db.execute("DELETE FROM relations WHERE id NOT IN (SELECT relation FROM claims)").rowcount:
                self.inference_stamp = None
