"""Where the documents mention each name."""

from collections.abc import Iterable

from askwell.knowledge.graph.sql import GraphPart
from askwell.knowledge.model import MENTIONED_IN, Fact, Origin
from askwell.language.text.names import name_key
from askwell.spans import Span
from askwell.store.database import among, listed


class Mentions(GraphPart):
    def of_names(self, names: Iterable[int]) -> list[tuple[int, int, int, int | None]]:
        """Each mention's document, start and end, and the name that is written there if one is."""
        return self._store.rows(
            f"SELECT document, start, end, written FROM mentions WHERE {among('name')}", [listed(names)]
        )

    def documents(self, name: str) -> set[int]:
        """The ids of the documents that mention a name itself, not just one of its entity's aliases."""
        return set(
            self._column("SELECT document FROM mentions JOIN names ON name = id WHERE key = ?", [name_key(name)])
        )

    def usage(self) -> list[tuple[int | None, int, int]]:
        """Each written name, or None for a pronoun or description, with a name that it stands for and how often."""
        return self._store.rows("SELECT written, name, count(*) FROM mentions GROUP BY name, written")

    def entity_documents(self) -> list[tuple[int, int]]:
        """Each entity with each document that mentions it."""
        return self._store.rows(
            "SELECT DISTINCT entity, document FROM mentions JOIN names ON id = name ORDER BY 1, 2 DESC"
        )

    def referents(self, document: int, span: Span) -> list[tuple[Span, str]]:
        """The pronouns and descriptions in a stretch of a document, each with the name that it stands for."""
        rows = self._store.rows(
            """SELECT start, end, text FROM mentions CROSS JOIN names ON id = name
               WHERE document = ? AND start >= ? AND start < ? AND written IS NULL ORDER BY start""",
            [document, span.start, span.end],
        )
        return [(Span(start, end), name) for start, end, name in rows]

    def nearest_name(self, document: int, entity: int, span: Span) -> Span:
        """A mention itself or, for a pronoun, the last place before it where the entity is named."""
        found = self._store.rows(
            """SELECT start, end FROM mentions CROSS JOIN names ON id = name
               WHERE document = ? AND start <= ? AND entity = ? AND written ORDER BY start DESC LIMIT 1""",
            [document, span.start, entity],
        )
        return Span(*found[0]) if found else span

    def steps(self, starts: Iterable[int], backward: bool, goal: int | None, limit: int) -> list[Fact]:
        """The `MENTIONED_IN` facts that lead from some entities or, `backward`, from some documents' nodes."""
        start, end = ("d.id", "n.entity") if backward else ("n.entity", "-d.id")
        rows = self._store.rows(
            f"""SELECT DISTINCT n.text, iif(d.title = '', d.name, d.title), n.entity, -d.id
                FROM mentions m JOIN names n ON n.id = m.name JOIN documents d ON d.id = m.document
                WHERE {among(start)} AND {end} = coalesce(?, {end}) LIMIT ?""",
            [listed(map(abs, starts)), goal, limit],
        )
        return [Fact(a, "is mentioned in", b, 1.0, Origin.WORDING, None, (x, MENTIONED_IN, y)) for a, b, x, y in rows]
