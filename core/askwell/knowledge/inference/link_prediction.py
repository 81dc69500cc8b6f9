"""Puts the graph to path ranking, and keeps the facts that come of it with the documents that they rest on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.inference.fact_chains import chains, documents_behind, to_note
from askwell.knowledge.inference.path_ranking import Links, rank_links
from askwell.knowledge.inference.random_walks import uses_any
from askwell.knowledge.model import MENTIONED_IN, Origin
from askwell.progress import Progress

LEAST_PROBABILITY = 0.002
_LEAST_FROM_TEXT, _MOST_FROM_TEXT = 0.2, 10_000
_COMMONEST_WORDINGS = 400
_SAVED_AT_ONCE = 1000


@dataclass(frozen=True)
class Edges:
    """Rows of head, relation and tail. Nodes are places in `ids`, which has entities' ids and minus documents'."""

    ids: np.ndarray
    given: np.ndarray
    mined: np.ndarray
    textual: np.ndarray
    """Mentions, and what the patterns and wordings link."""
    rejected: np.ndarray

    @classmethod
    def of(cls, graph: Graph) -> "Edges":
        mentions = [(entity, MENTIONED_IN, -id, Origin.WORDING) for entity, id in graph.mentions.entity_documents()]
        rows = np.array(graph.claims.edges() + mentions, np.int64).reshape(-1, 4)
        ids, nodes = np.unique(rows[:, ::2], return_inverse=True)
        triples, origins = np.column_stack([nodes[:, 0], rows[:, 1], nodes[:, 1]]), rows[:, 3]
        textual = triples[origins > Origin.MODEL]
        common = np.argsort(-np.bincount(textual[:, 1]), kind="stable")[:_COMMONEST_WORDINGS]
        given = triples[(origins == Origin.ACCEPTED) | (origins == Origin.IMPORTED)]
        mined, rejected = triples[origins == Origin.MODEL], triples[origins == Origin.REJECTED]
        return cls(ids, given, mined, textual[np.isin(textual[:, 1], common)], rejected)


@dataclass(frozen=True)
class Inferred:
    ids: np.ndarray
    probabilities: np.ndarray
    notes: list[str]
    premises: dict[int, set[int]]
    """The documents that a fact rests on, by its place."""


def infer(project: Path) -> tuple[str, Inferred | None]:
    """A stamp of the graph, and what follows from the graph unless that stamp is the last one."""
    graph = Graph.open(project)
    edges = Edges.of(graph)
    parts = (edges.ids, edges.given, edges.mined, edges.textual, edges.rejected)
    stamp = hashlib.sha256(b"|".join(part.tobytes() for part in parts)).hexdigest()
    if stamp == graph.inference_stamp:
        return stamp, None
    from_text = {*edges.mined[:, 1].tolist(), *edges.textual[:, 1].tolist()}
    settled = {tuple(row) for row in np.vstack([edges.rejected, edges.textual]).tolist()}
    ids, probabilities, textual = [np.empty((0, 3), np.int64)], [np.empty(0)], [np.empty(0, bool)]
    notes: list[str] = []
    for links in rank_links(np.vstack([edges.given, edges.mined]), edges.textual, LEAST_PROBABILITY):
        is_textual = np.array([*(uses_any(path, from_text) for path in links.paths), False])[links.reasons].any(axis=1)
        is_textual |= links.relation in from_text
        triples = np.column_stack([links.heads, np.full(len(links.heads), links.relation), links.tails])
        kept = ~is_textual | (links.probabilities >= _LEAST_FROM_TEXT)
        if settled:
            kept[kept] = [tuple(triple) not in settled for triple in triples[kept].tolist()]
        triples[:, ::2] = edges.ids[triples[:, ::2]]
        kept &= (triples > 0).all(axis=1)
        ids.append(triples[kept])
        probabilities.append(links.probabilities[kept])
        textual.append(is_textual[kept])
        notes += _notes(links, kept)
    found = Inferred(np.vstack(ids), np.concatenate(probabilities), notes, {})
    return stamp, _grounded(graph, found, np.concatenate(textual))


def save(graph: Graph, inferred: Inferred, progress: Progress) -> None:
    """Put the inferred facts in place of the earlier ones, in short transactions."""
    graph.claims.delete_inferred()
    for first in range(0, len(inferred.ids), _SAVED_AT_ONCE):
        progress("Saving inferred facts", first, len(inferred.ids))
        some = slice(first, first + _SAVED_AT_ONCE)
        ids, confidences = inferred.ids[some].tolist(), inferred.probabilities[some].round(6).tolist()
        premises = (inferred.premises.get(first + place, ()) for place in range(len(ids)))
        graph.claims.add_inferred(zip(ids, confidences, inferred.notes[some], premises, strict=True))


def _notes(links: Links, kept: np.ndarray) -> Iterator[str]:
    distinct, places = np.unique(links.reasons[kept], axis=0, return_inverse=True)
    notes = [to_note(links.paths[place] for place in reasons if place >= 0) for reasons in distinct.tolist()]
    return map(notes.__getitem__, places.tolist())


def _grounded(graph: Graph, found: Inferred, is_textual: np.ndarray) -> Inferred:
    """The facts in the order of the table's index. One that rests on text stays only with a chain to show."""
    kept, premises = ~is_textual, {}
    textual = np.flatnonzero(is_textual)
    for place in textual[np.argsort(-found.probabilities[textual])][:_MOST_FROM_TEXT].tolist():
        head, _, tail = found.ids[place].tolist()
        for chain in islice(chains(graph, head, found.notes[place], tail), 1):
            kept[place], premises[place] = True, set(documents_behind(graph, chain))
    order = np.flatnonzero(kept)
    order = order[np.lexsort(found.ids[order].T[::-1])].tolist()
    moved = {new: premises[old] for new, old in enumerate(order) if old in premises}
    return Inferred(found.ids[order], found.probabilities[order], [found.notes[place] for place in order], moved)
