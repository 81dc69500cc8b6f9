"""Keyword search over the graph: the smallest trees that connect some entities (Bhalotia et al., 2002)."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from askwell.errors import AskwellError
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Fact, Origin
from askwell.language.text.words import STOPWORDS

_MOST_KEYWORDS, _MOST_WORDS = 6, 60
_MEANINGS, _FACTS_A_NODE, _MOST_VISITS = 4, 400, 600
_ASKING = STOPWORDS | {"related", "connected", "linked", "relation", "connection", "link", "relate", "common"}

Trail = tuple[float, tuple[Fact, ...]]


@dataclass(frozen=True)
class Connection:
    facts: tuple[Fact, ...]
    cost: float
    """About one for each sure fact; more for a doubtful one, or for passing through a hub."""


def connect(graph: Graph, keywords: str | Sequence[str], limit: int) -> list[Connection]:
    """Search outward from every keyword at once; a node that all the searches reach is the root of a tree."""
    names = _names_in(graph, keywords) if isinstance(keywords, str) else keywords
    groups = [graph.names.candidates(name, _MEANINGS) or [graph.names.entity(name.strip())] for name in names]
    if not 2 <= len(groups) <= _MOST_KEYWORDS:
        raise AskwellError(f"Name from 2 to {_MOST_KEYWORDS} things that the graph knows, as in: Tesla, Morgan.")
    edges = cache(lambda node: list(_edges(graph, node)))
    # A later meaning of a keyword starts a little behind the first.
    reached: list[dict[int, Trail]] = [{node: (0.3 * n, ()) for n, node in enumerate(group)} for group in groups]
    waiting = sorted((trail[0], group, node) for group, trails in enumerate(reached) for node, trail in trails.items())
    trees: dict[frozenset[Fact], Connection] = {}
    for _ in range(_MOST_VISITS):
        if not waiting or (len(trees) >= 3 * limit and waiting[0][0] > 1):
            break
        cost, group, node = heapq.heappop(waiting)
        if cost > reached[group][node][0]:
            continue
        trail = reached[group][node][1]
        toll = math.log10(1 + len(edges(node))) / 2 if trail else 0
        for step, other, fact in edges(node):
            trails = [found.get(other) for found in reached]
            longer = trails[group] = cost + toll + step, (*trail, fact)
            if tree := _tree(trails, groups):
                trees[frozenset(tree.facts)] = min(tree, trees.get(frozenset(tree.facts), tree), key=lambda t: t.cost)
            if longer[0] < reached[group].get(other, (math.inf,))[0]:
                reached[group][other] = longer
                heapq.heappush(waiting, (longer[0], group, other))
    return sorted(trees.values(), key=lambda tree: tree.cost)[:limit]


def _tree(trails: Sequence[Trail | None], groups: Sequence[Sequence[int]]) -> Connection | None:
    """The trails as one tree, unless they form a loop or a branch that ends at no keyword."""
    found = [trail for trail in trails if trail]
    if len(found) < len(trails):
        return None
    facts = dict.fromkeys([*found[0][1], *(fact for _, facts in found[1:] for fact in reversed(facts))])
    degrees = Counter(end for fact in facts for end in fact.ids[::2])
    leaves = {node for node, degree in degrees.items() if degree == 1}
    is_needed = all(any(degrees.keys() & group == {leaf} for group in groups) for leaf in leaves)
    is_tree = len(degrees) == len(facts) + 1
    return Connection(tuple(facts), sum(cost for cost, _ in found)) if is_tree and is_needed else None


def _edges(graph: Graph, node: int) -> Iterator[tuple[float, int, Fact]]:
    """The surest fact that joins the node to each neighbour. Sharing a year is no connection."""
    best: dict[int, Fact] = {}
    for backward in (False, True):
        for fact in graph.facts.around(node, backward, _FACTS_A_NODE, to_dates=False):
            neighbour = fact.ids[0 if backward else 2]
            if fact.confidence >= 0.3 and fact.confidence > (best[neighbour].confidence if neighbour in best else 0):
                best[neighbour] = fact
    for neighbour, fact in best.items():
        yield 1 - math.log(fact.confidence) + (fact.origin in (Origin.INFERRED, Origin.PATTERN)), neighbour, fact


def _names_in(graph: Graph, query: str) -> list[str]:
    """What stands between commas, or else the longest runs of words that are names."""
    if re.search("[,;]", query):
        return [name for name in re.split("[,;]", query.rstrip("? ")) if name.strip()]
    words, names = query.rstrip("? ").split()[:_MOST_WORDS], []
    while words:
        runs = (words[:size] for size in range(min(len(words), 8), 1, -1))
        run = next(
            (run for run in runs if run[0].lower() not in _ASKING and graph.names.find(" ".join(run))), words[:1]
        )
        if len(run) > 1 or run[0].lower() not in _ASKING or (run[0].isupper() and len(run[0]) > 1):
            names.append(" ".join(run))
        words = words[len(run) :]
    return names
