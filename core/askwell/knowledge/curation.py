"""What people say about the graph. Mining never overrules it."""

from askwell.errors import AskwellError
from askwell.knowledge.exchange import checked
from askwell.knowledge.graph import CLAIMS, THE_FACT, Graph
from askwell.knowledge.model import Origin
from askwell.language.names import name_key


class Curation:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.store = graph, graph.store

    def judge(self, head: str, relation: str, tail: str, verdict: bool | None) -> None:
        """Accept a fact, reject it, or take the verdict back. To accept one that nobody proposed is to add it."""
        try:
            triple = checked([head, relation, tail])
        except AskwellError as error:
            raise AskwellError(f"The fact {error}.") from None
        with self.graph.edit() as connection:
            # A verdict on "born in" is one on the "place of birth" that was proposed.
            if (meant := self.graph.fact_named(*triple)) and meant.origin is not Origin.WORDING:
                triple = meant.head, meant.relation, meant.tail
            (ids,) = self.graph.ids_of([triple])
            entities = self.graph.entity(triple[0]), ids[1], self.graph.entity(triple[2])
            earlier = f"SELECT c.id FROM {CLAIMS} WHERE {THE_FACT} AND +origin < {Origin.IMPORTED:d}"
            connection.execute(f"DELETE FROM claims WHERE id IN ({earlier})", entities)
            if verdict is not None:
                connection.execute(
                    "INSERT INTO claims (head, relation, tail, origin, confidence) VALUES (?, ?, ?, ?, ?)",
                    [*ids, Origin.ACCEPTED if verdict else Origin.REJECTED, verdict],
                )

    def forget(self, file: str) -> int:
        """Take out the facts imported from a file of this name, and say how many. The next mining infers anew."""
        imported = "origin = ? AND note = ?", [Origin.IMPORTED, file]
        if not self.store.rows(f"SELECT 1 FROM claims WHERE {imported[0]} LIMIT 1", imported[1]):
            raise AskwellError(f"No facts were imported from a file named {file}.")
        with self.graph.edit():
            removed = self.graph.forget(*imported)
            self.store.set_setting("knowledge_inferred", None)
        self.graph.forget("origin = ?", [Origin.INFERRED])
        return removed

    def merge(self, name: str, into: str) -> None:
        """Make one entity of two. It goes by the second one's name."""
        with self.graph.edit() as connection:
            ids = self.graph.entity(name), self.graph.entity(into)
            if ids[0] == ids[1]:
                raise AskwellError(f"{name} and {into} are one entity already.")
            connection.execute(
                """UPDATE names SET placed = max(placed, entity = ?1 OR id = ?2 OR key = ?3), entity = ?2,
                   mentions = (SELECT sum(mentions) FROM names WHERE id IN (?1, ?2)) WHERE entity IN (?1, ?2)""",
                [*ids, name_key(into)],
            )

    def split(self, alias: str) -> None:
        """Make an alias an entity of its own. The documents that use it are read again at the next mining."""
        with self.graph.edit() as connection:
            entity = self.graph.entity(alias)
            ((id,),) = self.store.rows("SELECT id FROM names WHERE key = ?", [name_key(alias)])
            others = self.store.rows("SELECT id FROM names WHERE entity = ? AND id != ? ORDER BY id", [entity, id])
            borrowed = self.store.rows("SELECT document FROM mentions WHERE written = ?1 AND name != ?1", [id])
            if not others and not borrowed:
                raise AskwellError(f"{alias} is not an alias of anything else.")
            if others and entity == id:
                connection.execute("UPDATE names SET entity = ? WHERE entity = ?", [others[0][0], id])
            connection.execute("UPDATE names SET entity = id, placed = 2 WHERE id = ?", [id])
            connection.executemany("DELETE FROM mined WHERE document = ?", borrowed)
            connection.execute("UPDATE mentions SET name = ?1 WHERE written = ?1", [id])

    def label(self, name: str, type: str | None) -> None:
        """Give an entity a type, or none. The next mining spreads it to entities like it."""
        with self.graph.edit() as connection:
            connection.execute(
                "UPDATE names SET label = iif(id = ?1, ?2, NULL) WHERE entity = ?1",
                [self.graph.entity(name), " ".join((type or "").lower().split()) or None],
            )
