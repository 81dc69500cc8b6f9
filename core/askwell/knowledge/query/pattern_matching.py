"""Patterns with variables, such as `?x is-a physicist; ?x born-in ?y; ?y located-in Poland`."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Fact, Origin
from askwell.knowledge.relations import IS_A, is_kind_of, meanings

_MOST_CLAUSES = 8
MOST_ROWS = 200_000
"""That may be held at once. It bounds the memory."""
_LEAST_CONFIDENCE = 0.2
_PART = re.compile(r'["“]([^"”]+)["”]|(\S+)')


@dataclass(frozen=True)
class Binding:
    values: tuple[str, ...]
    confidence: float
    """The product of its facts' confidences."""
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Bindings:
    variables: tuple[str, ...]
    rows: tuple[Binding, ...]


@dataclass(frozen=True)
class _TriplePattern:
    ends: tuple[str, str]
    """Each a variable or a name."""
    relation: str

    def __str__(self) -> str:
        return f" {self.relation} ".join(self.ends)


@dataclass(frozen=True)
class _Partial:
    entities: dict[str, int]
    confidence: float
    facts: tuple[Fact, ...]


def is_pattern(query: str) -> bool:
    return bool(re.search(r"(?<![^\s;])\?\w", query))


def match(graph: Graph, pattern: str, limit: int) -> Bindings:
    clauses = [_clause(graph, text) for text in re.split(r"[;\n]", pattern) if text.strip()]
    variables = tuple(dict.fromkeys(end for clause in clauses for end in clause.ends if end.startswith("?")))
    if not variables or len(clauses) > _MOST_CLAUSES:
        raise AskwellError(f"A pattern has a variable and up to {_MOST_CLAUSES} clauses, as in: ?x born-in Warsaw")
    names = {end for c in clauses for end in c.ends[: 1 if c.relation == IS_A else 2] if end not in variables}
    partials = [_Partial({name: graph.names.entity(name) for name in names}, 1.0, ())]
    while clauses and partials:
        # The clause with most ends already known narrows the rows most.
        clause = max(clauses, key=lambda clause: sum(end in partials[0].entities for end in clause.ends))
        clauses.remove(clause)
        # Any row may yet be completed by the clauses to come; after the last, only the surest are needed.
        wanted = MOST_ROWS + 1 if clauses else min(max(limit, 0), MOST_ROWS + 1)
        partials = list(islice(_joined(graph, partials, clause), wanted))
        if len(partials) > MOST_ROWS:
            way_out = "Put a narrower clause first, or name an entity" if clauses else "Ask for fewer"
            raise AskwellError(f"More than {MOST_ROWS:,} rows fit “{clause}”. {way_out}.")
    rows = (Binding(tuple(graph.names.text(p.entities[v]) for v in variables), p.confidence, p.facts) for p in partials)
    return Bindings(variables, tuple(rows))


def _clause(graph: Graph, text: str) -> _TriplePattern:
    """Names and relations may have spaces, so the relation is the longest run of inner words that names one."""
    parts = [quoted or bare for quoted, bare in _PART.findall(text)][:40]
    cuts = [(a, b) for a in range(1, len(parts)) for b in range(a + 1, len(parts))]
    for a, b in sorted(cuts, key=lambda cut: cut[0] - cut[1]):
        head, relation, tail = (" ".join(run) for run in (parts[:a], parts[a:b], parts[b:]))
        if not any(is_pattern(end) and " " in end for end in (head, tail)):
            if (IS_A, False) in meanings(relation):
                return _TriplePattern((head, tail), IS_A)
            if graph.relations.find(relation):
                return _TriplePattern((head, tail), relation)
    problem = "names no relation that the graph has" if cuts else "needs a head, a relation and a tail"
    raise AskwellError(f"“{text.strip()}” {problem}.")


def _joined(graph: Graph, partials: list[_Partial], clause: _TriplePattern) -> Iterator[_Partial]:
    """Surest first, and made only as they are taken."""
    known = {
        side: {p.entities[end] for p in partials} for side, end in enumerate(clause.ends) if end in partials[0].entities
    }
    is_typing = clause.relation == IS_A and not clause.ends[1].startswith("?")
    if is_typing:
        known.pop(1, None)
    found = _typed(graph, known, clause.ends[1]) if is_typing else _edges(graph, known, clause.relation)
    ends = clause.ends[:1] if is_typing else clause.ends
    best: dict[tuple[int, ...], dict[tuple[int, ...], Fact]] = defaultdict(dict)
    for pair, fact in sorted(found, key=lambda edge: -edge[1].confidence):
        if ends[0] != ends[-1] or pair[0] == pair[len(ends) - 1]:
            best[tuple(pair[side] for side in known)].setdefault(pair[: len(ends)], fact)

    def extended(partial: _Partial) -> Iterator[_Partial]:
        for pair, fact in best.get(tuple(partial.entities[ends[side]] for side in known), {}).items():
            entities = partial.entities | dict(zip(ends, pair, strict=True))
            yield _Partial(entities, partial.confidence * fact.confidence, (*partial.facts, fact))

    return heapq.merge(*map(extended, partials), key=lambda partial: -partial.confidence)


_Matches = Iterator[tuple[tuple[int, ...], Fact]]


def _edges(graph: Graph, known: Mapping[int, Collection[int]], relation: str) -> _Matches:
    edges = []
    for id, backward in graph.relations.find(relation):
        head, tail = (1, 0) if backward else (0, 1)
        for fact in graph.facts.of_relation(id, known.get(head), known.get(tail)):
            edges.append((fact.ids[::-2] if backward else fact.ids[::2], fact))
    rejected = {pair for pair, fact in edges if fact.verdict is False}
    return ((pair, fact) for pair, fact in edges if fact.confidence >= _LEAST_CONFIDENCE and pair not in rejected)


def _typed(graph: Graph, known: Mapping[int, Collection[int]], wanted: str) -> _Matches:
    yield from ((pair, fact) for pair, fact in _edges(graph, known, IS_A) if is_kind_of(fact.tail, wanted))
    for name in graph.names.typed():
        if (type := name.label or name.spread) and is_kind_of(type, wanted):
            confidence, origin = (1.0, Origin.ACCEPTED) if name.label else (name.spread_confidence, Origin.INFERRED)
            yield (name.entity,), Fact(name.text, IS_A, type, confidence, origin, None, (name.entity, -1, -name.entity))
