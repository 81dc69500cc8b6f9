"""The actual chains of facts behind an inferred one."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import BELIEVED, MENTIONED_IN, Fact, Origin

_MOST_FACTS = 5000


def to_note(paths: Iterable[Sequence[int]]) -> str:
    """Shortest first, as those explain best."""
    return "|".join(" ".join(map(str, path)) for path in sorted(paths, key=len))


def chains(graph: Graph, head: int, note: str, tail: int) -> Iterator[tuple[Fact, ...]]:
    """One chain for each path type in a claim's note that still leads from its head to its tail."""
    for path in filter(None, note.split("|")):
        steps = list(map(int, path.split()))
        trails: dict[int, tuple[Fact, ...]] = {head: ()}
        for place, step in enumerate(steps, 1):
            relation, backward = divmod(step, 2)
            ahead: dict[int, tuple[Fact, ...]] = {}
            for fact in _edges(graph, trails, relation, bool(backward), tail if place == len(steps) else None):
                origin, target = fact.ids[::-2] if backward else fact.ids[::2]
                # A walk may double back, but a chain that does not reads better.
                if target not in ahead or origin not in (head, tail):
                    ahead[target] = (*trails[origin], fact)
            trails = ahead
        if tail in trails:
            yield trails[tail]


def chains_of(graph: Graph, fact: Fact) -> Iterator[tuple[Fact, ...]]:
    for note in graph.claims.notes(fact.ids, Origin.INFERRED)[:1]:
        yield from chains(graph, fact.ids[0], note, fact.ids[2])


def documents_behind(graph: Graph, chain: Iterable[Fact]) -> Iterator[int]:
    """A document for each link that only documents vouch for."""
    for fact in chain:
        if fact.ids[1] == MENTIONED_IN:
            yield -fact.ids[2]
        elif fact.source == "mined" and not fact.verdict:
            yield from (document for document, *_ in graph.claims.places(fact.ids, 1))


def _edges(graph: Graph, origins: Collection[int], relation: int, backward: bool, goal: int | None) -> Iterable[Fact]:
    if relation == MENTIONED_IN:
        return graph.mentions.steps(origins, backward, goal, _MOST_FACTS)
    facts = graph.facts.steps(origins, relation, backward, goal, _MOST_FACTS)
    return [fact for fact in facts if fact.confidence >= BELIEVED]
