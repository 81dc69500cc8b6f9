"""Entities and facts, to look at: what is known of each, and on what evidence."""

from collections.abc import Sequence
from pathlib import PurePath

from askwell.documents.library import Library
from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import CLAIMS, Graph, among, listed
from askwell.knowledge.inference.fact_chains import chains_of
from askwell.knowledge.model import CONCEPT, Entity, EntitySummary, Fact, GraphCounts, Origin, Quotation, Support
from askwell.knowledge.relations import IS_A
from askwell.language.text.names import name_key
from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences
from askwell.spans import Span

_LEAST_SHOWN = 0.1
_MOST_FACTS, _MOST_QUOTATIONS = 300, 20
# Until the next mining, the names of a removed document are still in the table.
_IN_USE = """(EXISTS (SELECT 1 FROM mentions WHERE name = a.id) OR EXISTS (SELECT 1 FROM claims WHERE head = a.id)
    OR EXISTS (SELECT 1 FROM claims WHERE tail = a.id))"""
_ENTITY_IN_USE = f"EXISTS (SELECT 1 FROM names a WHERE a.entity = e.id AND {_IN_USE})"


class Browser:
    def __init__(self, graph: Graph, library: Library) -> None:
        self.graph, self.store, self.library = graph, graph.store, library

    def counts(self) -> GraphCounts:
        claims = dict(self.store.rows("SELECT origin, count(*) FROM claims GROUP BY origin"))
        ((entities, mined, unmined),) = self.store.rows(
            f"""SELECT (SELECT count(*) FROM names e
                    WHERE id = entity AND kind NOT IN ('date', '{CONCEPT}') AND {_ENTITY_IN_USE}),
                (SELECT count(*) FROM (SELECT DISTINCT head, relation, tail FROM claims WHERE origin IN (?, ?))),
                (SELECT count(*) FROM documents WHERE id NOT IN (SELECT document FROM mined WHERE model != ''))""",
            [Origin.MODEL, Origin.PATTERN],
        )
        judged = claims.get(Origin.ACCEPTED, 0) + claims.get(Origin.REJECTED, 0)
        return GraphCounts(
            entities, self.graph.count_imported(), mined, claims.get(Origin.INFERRED, 0), judged, unmined
        )

    def entities(self, words: str = "", limit: int = 200) -> list[EntitySummary]:
        """Those with the words in a name, or as their type: an exact name first, then the most mentioned."""
        key = name_key(words)
        rows = self.store.rows(
            f"""SELECT e.id, e.text, coalesce(e.label, e.kind), e.mentions FROM names n JOIN names e ON e.id = n.entity
                WHERE iif(?1 = '', e.kind NOT IN ('date', 'nationality', '{CONCEPT}') AND n.id = e.id,
                          instr(n.key, ?1) OR coalesce(n.label, n.spread) = ?1)
                GROUP BY e.id HAVING {_ENTITY_IN_USE} ORDER BY max(n.key = ?1) DESC, e.mentions DESC, e.id LIMIT ?2""",
            [key, limit],
        )
        return [EntitySummary(*row) for row in rows]

    def entity(self, name: str) -> Entity:
        id = self.graph.entity(name)
        names = self.store.rows(
            "SELECT id, text, kind, label, spread, spread_confidence FROM names WHERE entity = ?1 ORDER BY id != ?1",
            [id],
        )
        ids = listed(row[0] for row in names)
        mentions = self.store.rows(f"SELECT document, start, end, written FROM mentions WHERE {among('name')}", [ids])
        written = self.store.rows(f"SELECT text FROM names WHERE {among('id')}", [listed({row[3] for row in mentions})])
        aliases = dict.fromkeys([*(row[1] for row in names), *(text for (text,) in written)])
        shown = f"(c.confidence >= {_LEAST_SHOWN} OR +c.origin = {Origin.REJECTED:d})"
        facts = [
            fact
            for end in "ht"
            for fact in self.graph.facts(f"{end}.entity = ? AND {shown}", [id], _MOST_FACTS)
            if fact.ids[0] != fact.ids[2] or (end == "h" and fact.source != "mined")
        ]
        facts.sort(key=lambda fact: (fact.origin is Origin.WORDING, -fact.confidence))
        types = [(row[3], 1.0, "labelled") for row in names if row[3]]
        types += [
            (f.tail, f.confidence, "stated") for f in facts if f.ids[0] == id and f.relation == IS_A and f.confidence
        ]
        types += [(row[4], row[5], "spread") for row in names if row[4]]
        places = sorted(mentions)[:: len(mentions) // _MOST_QUOTATIONS + 1]
        quotations = tuple(self.quotation(document, [Span(start, end)]) for document, start, end, _ in places)
        _, text, kind, *_ = names[0]
        return Entity(id, text, kind, len(mentions), tuple(aliases)[1:], tuple(types), tuple(facts), quotations)

    def proposals(self, relation: str | None = None, limit: int = 200) -> list[Fact]:
        """The mined and inferred facts that nobody has judged, surest first."""
        chosen = f"AND {among('relation')}" if relation else ""
        rows = self.store.rows(
            f"""SELECT h.entity, relation, t.entity FROM {CLAIMS} WHERE +origin IN (?, ?, ?) {chosen}
                AND h.entity != t.entity AND (h.entity, relation, t.entity)
                    NOT IN (SELECT h.entity, relation, t.entity FROM {CLAIMS} WHERE origin <= ?)
                ORDER BY confidence DESC LIMIT ?""",
            [
                Origin.MODEL,
                Origin.PATTERN,
                Origin.INFERRED,
                *([listed(id for id, _ in self.graph.relations(relation))] if relation else ()),
                Origin.IMPORTED,
                4 * limit,
            ],
        )
        return list(filter(None, map(self.graph.fact, list(dict.fromkeys(rows))[:limit])))

    def fact(self, head: str, relation: str, tail: str) -> Fact:
        if found := self.graph.fact_named(head, relation, tail):
            return found
        raise AskwellError(f"The graph has no fact {head} — {relation} → {tail}.")

    def files(self) -> dict[str, int]:
        """How many facts each imported file gave."""
        return self.graph.imported_files()

    def relation_names(self) -> list[str]:
        used = "EXISTS (SELECT 1 FROM claims WHERE relation = r.id AND origin IN (1, 2, 3, 4, 6))"
        return [
            text
            for (text,) in self.store.rows(
                f"SELECT text FROM relations r WHERE key NOT LIKE '~%' AND {used} ORDER BY key"
            )
        ]

    def support(self, fact: Fact) -> Support:
        places = self.graph.places(fact.ids, 5)
        paths = tuple(chains_of(self.graph, fact)) if fact.origin is Origin.INFERRED else ()
        for link in paths[0] if paths else ():
            places += self.graph.places(link.ids, 1)
        quotations = dict.fromkeys(self.quotation(document, spans) for document, *spans in places)
        if files := self.graph.notes(fact.ids, Origin.IMPORTED):
            note = f"Imported from {', '.join(PurePath(file).name for file in files)}."
        elif fact.origin is Origin.INFERRED:
            note = "Inferred, not stated" + (
                "." if paths else ": entities with the same kinds of facts have this one too."
            )
        else:
            note = "" if places else "Given by you."
        return Support(tuple(quotations), paths, note)

    def quotation(self, document: int, marks: Sequence[Span]) -> Quotation:
        found = self.library.get(document)
        covered = Span(min(marks).start, max(marks).end)
        offset = max(covered.start - LONGEST_SENTENCE, 0)
        near = (span.shifted(offset) for span in split_sentences(found.text[offset : covered.end + LONGEST_SENTENCE]))
        sentences = [sentence for sentence in near if sentence.overlaps(covered)]
        start, end = sentences[0].start, sentences[-1].end
        return Quotation(found.name, found.title or found.name, found.text[start:end], start, tuple(sorted(set(marks))))
