"""Entities and facts, to look at: what is known of each, and on what evidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from askwell.documents.library import Library
from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.inference.fact_chains import chains_of
from askwell.knowledge.model import Entity, EntitySummary, Fact, GraphCounts, Origin, Quotation, Support
from askwell.knowledge.relations import IS_A
from askwell.language.text.sentences import LONGEST_SENTENCE, split_sentences
from askwell.spans import Span

_LEAST_SHOWN = 0.1
_MOST_FACTS, _MOST_QUOTATIONS = 300, 20


class Browser:
    def __init__(self, graph: Graph, library: Library) -> None:
        self.graph, self.library = graph, library

    def counts(self) -> GraphCounts:
        claims = self.graph.claims
        return GraphCounts(
            entities=self.graph.names.count_entities(),
            imported=claims.count_distinct(Origin.IMPORTED),
            mined=claims.count_distinct(Origin.MODEL, Origin.PATTERN),
            inferred=claims.count(Origin.INFERRED),
            judged=claims.count(Origin.ACCEPTED, Origin.REJECTED),
            unmined=self.graph.mined.count_unscored(),
        )

    def entities(self, words: str = "", limit: int = 200) -> list[EntitySummary]:
        """Those with the words in a name, or as their type: an exact name first, then the most mentioned."""
        return self.graph.names.search(words, limit)

    def entity(self, name: str) -> Entity:
        id = self.graph.names.entity(name)
        names = self.graph.names.of_entity(id)
        mentions = self.graph.mentions.of_names(alias.id for alias in names)
        written = self.graph.names.with_ids({written for *_, written in mentions if written})
        leading, *aliases = dict.fromkeys(alias.text for alias in names + written)
        facts = [
            fact
            for backward in (False, True)
            for fact in self.graph.facts.around(id, backward, _MOST_FACTS, least_confidence=_LEAST_SHOWN)
            if fact.ids[0] != fact.ids[2] or (not backward and fact.source != "mined")
        ]
        facts.sort(key=lambda fact: (fact.origin is Origin.WORDING, -fact.confidence))
        types = [(alias.label, 1.0, "labelled") for alias in names if alias.label]
        types += [
            (f.tail, f.confidence, "stated") for f in facts if f.ids[0] == id and f.relation == IS_A and f.confidence
        ]
        types += [(alias.spread, alias.spread_confidence, "spread") for alias in names if alias.spread]
        places = sorted(mentions)[:: len(mentions) // _MOST_QUOTATIONS + 1]
        quotations = tuple(self.quotation(document, [Span(start, end)]) for document, start, end, _ in places)
        return Entity(id, leading, names[0].kind, len(mentions), tuple(aliases), tuple(types), tuple(facts), quotations)

    def proposals(self, relation: str | None = None, limit: int = 200) -> list[Fact]:
        """The mined and inferred facts that nobody has judged, surest first."""
        relations = [id for id, _ in self.graph.relations.find(relation)] if relation else None
        return self.graph.facts.proposed(relations, limit)

    def fact(self, head: str, relation: str, tail: str) -> Fact:
        if found := self.graph.fact_named(head, relation, tail):
            return found
        raise AskwellError(f"The graph has no fact {head} — {relation} → {tail}.")

    def with_verdict(self, fact: Fact) -> Fact:
        """The fact as it was shown, unless its verdict has changed since."""
        now = self.graph.fact_named(fact.head, fact.relation, fact.tail) or replace(fact, verdict=None)
        return fact if now.verdict == fact.verdict else now

    def files(self) -> dict[str, int]:
        """How many facts each imported file gave."""
        return self.graph.claims.imported_files()

    def relation_names(self) -> list[str]:
        return self.graph.relations.in_use()

    def support(self, fact: Fact) -> Support:
        places = self.graph.claims.places(fact.ids, 5)
        paths = tuple(chains_of(self.graph, fact)) if fact.origin is Origin.INFERRED else ()
        for link in paths[0] if paths else ():
            places += self.graph.claims.places(link.ids, 1)
        quotations = dict.fromkeys(self.quotation(document, spans) for document, *spans in places)
        if files := self.graph.claims.notes(fact.ids, Origin.IMPORTED):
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
