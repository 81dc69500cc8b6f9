"""Distant supervision: known facts and verdicts label the pairs in the documents, which train the relation model."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell.atomic_write import replacing
from askwell.knowledge.extraction.pairs import Pairs
from askwell.knowledge.extraction.relation_model import Network, TrainingPassage
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import meanings, relation_key
from askwell.language.text.names import name_key
from askwell.learning.npz import pack, unpack
from askwell.store.database import Store
from askwell_resources import FOLDER

SHIPPED = FOLDER / "knowledge" / "relations.npz"

_MOST_DOCUMENTS, _MOST_PASSAGES = 2000, 700
_ENOUGH_PASSAGES = 60
_ENOUGH_EXAMPLES = 3
_VERDICT_WEIGHT, _SAMPLED_WEIGHT = 4.0, 0.03
_PASSES, _LEAST_READINGS = 14, 1200

Known = Mapping[tuple[int, int], Mapping[str, Origin]]
"""For a pair of entities, what people said of each relation between them."""


@dataclass(frozen=True)
class _Passage:
    pairs: Pairs
    labels: dict[int, dict[str, Origin]]
    """By the pair's place."""

    @property
    def involved(self) -> np.ndarray:
        """Whether each thing is an end of a labelled pair."""
        return np.isin(np.arange(len(self.pairs.names)), self.pairs.ends[list(self.labels)])


def model_file(project: Path, files: Mapping[int, Path], folder: Path) -> Path:
    """The file of the model that fits what the project knows now, trained if it is not in the folder yet."""
    store = Store(project, create=False)
    graph = Graph(store)
    known = _known_facts(graph)
    shown = _shown_by_document(graph, known)
    if not shown:
        return SHIPPED
    stamp = hashlib.sha256(
        repr([SHIPPED.stat().st_size, *((files[id].name, shown[id]) for id in shown if id in files)]).encode()
    )
    model = folder / f"model-{stamp.hexdigest()[:16]}.npz"
    if not model.exists():
        richest = sorted(files, key=lambda id: -len(shown.get(id, ())))[
            : min(len(shown) + _ENOUGH_PASSAGES, _MOST_DOCUMENTS)
        ]
        entities = graph.names.entities_by_key()
        network = taught(Network(unpack(SHIPPED)), (Pairs(**unpack(files[id])) for id in richest), known, entities)
        with replacing(model, store.mode) as scratch:
            scratch.write_bytes(pack(network.arrays))
    return model


def _known_facts(graph: Graph) -> Known:
    known: dict[tuple[int, int], dict[str, Origin]] = defaultdict(dict)
    for head, tail, relation, origin in graph.claims.given():
        known[head, tail][relation] = Origin(origin)
    return known


def taught(
    base: Network, documents: Iterator[Pairs], known: Known, entities: Mapping[str, int], passes: int = _PASSES
) -> Network:
    """`base` with a column for each relation that the documents show, trained on them."""
    passages = _chosen([_labelled(passage, known, entities) for pairs in documents for passage in pairs.by_passage()])
    examples = Counter(
        (relation, origin)
        for passage, _ in passages
        for said in passage.labels.values()
        for relation, origin in said.items()
    )
    if not examples:
        return base
    columns = {relation_key(name): column for column, name in enumerate(base.relations)}
    likes = {
        name: next((columns[key] for key, back in meanings(name) if key in columns and not back), None)
        for name in sorted({relation for relation, _ in examples})
    }
    likes |= {name: column for column, name in enumerate(base.relations) if column not in likes.values()}
    relations, like = list(likes), list(likes.values())
    beliefs = [_beliefs(base, passage.pairs, like) for passage, _ in passages]
    # Where the table lists about as much of a relation as the model expects, what it leaves out is false.
    # Elsewhere its silence says nothing, and the model keeps its beliefs.
    expected = sum(belief.sum(axis=0) for belief, (_, is_covered) in zip(beliefs, passages, strict=True) if is_covered)
    is_open = np.array([examples[name, Origin.IMPORTED] for name in relations]) <= 0.5 * expected
    training = [
        _training_passage(passage, is_covered, belief * is_open, relations)
        for (passage, is_covered), belief in zip(passages, beliefs, strict=True)
    ]
    network = base.grown(relations, like, training)
    network.learn(training, max(passes, min(_LEAST_READINGS // len(training), 150)))
    return network


def _beliefs(base: Network, pairs: Pairs, like: Sequence[int | None]) -> np.ndarray:
    """What the model says of each relation under dropout: as targets, these leave it where it is."""
    random = np.random.default_rng(len(pairs.ends))
    mean = np.mean([base.probabilities(pairs, random) for _ in range(6)], axis=0)
    return np.pad(mean, ((0, 0), (0, 1)))[:, [-1 if column is None else column for column in like]]


def _shown_by_document(graph: Graph, known: Known) -> dict[int, list[tuple[int, int, str]]]:
    """The known facts whose two ends each document mentions."""
    tails: dict[int, set[int]] = defaultdict(set)
    for head, tail in known:
        tails[head].add(tail)
    mentioned: dict[int, set[int]] = defaultdict(set)
    if known:
        for entity, document in graph.mentions.entity_documents():
            mentioned[document].add(entity)
    shown = {
        document: sorted(
            (head, tail, repr(sorted(known[head, tail].items())))
            for head in here & tails.keys()
            for tail in tails[head] & here
        )
        for document, here in sorted(mentioned.items())
    }
    return {document: facts for document, facts in shown.items() if facts}


def _labelled(pairs: Pairs, known: Known, entities: Mapping[str, int]) -> _Passage:
    things = [{entities.get(name_key(name), -1) for name in names} for names in pairs.spellings]
    labels: dict[int, dict[str, Origin]] = {}
    for place, (head, tail) in enumerate(pairs.ends.tolist()):
        for ends in ((one, other) for one in things[head] for other in things[tail]):
            if ends in known:
                labels.setdefault(place, {}).update(known[ends])
    return _Passage(pairs, labels)


def _chosen(passages: Sequence[_Passage]) -> list[tuple[_Passage, bool]]:
    """The passages to learn from, each with whether the known facts cover it.

    A passage that shows a known fact or two by chance has many true facts unlabelled, which would teach "unrelated".
    """
    coverage = np.array([passage.involved.mean() for passage in passages])
    sizes = np.array([len(passage.labels) for passage in passages])
    if not sizes.any():
        return []
    is_covered = coverage >= 0.6 * np.median(coverage.repeat(sizes))
    chosen: list[tuple[_Passage, bool]] = []
    examples = Counter[str]()
    for place in np.argsort(-coverage, kind="stable").tolist():
        said = [(name, origin) for labels in passages[place].labels.values() for name, origin in labels.items()]
        is_needed = any(examples[name] < _ENOUGH_EXAMPLES or origin != Origin.IMPORTED for name, origin in said)
        if is_needed or len(chosen) < (_MOST_PASSAGES if is_covered[place] else _ENOUGH_PASSAGES):
            chosen.append((passages[place], bool(is_covered[place])))
            examples.update(name for name, _ in said)
    return chosen


def _training_passage(
    passage: _Passage, is_covered: bool, targets: np.ndarray, relations: list[str]
) -> TrainingPassage:
    # An unlabelled pair is surely unrelated only where something is known of one of its ends.
    involved = passage.involved
    is_sure = involved[passage.pairs.ends].any(axis=1) & is_covered
    weights = np.where(is_sure, 1.0, max(involved.mean() ** 2 * is_covered, _SAMPLED_WEIGHT))
    for place, said in passage.labels.items():
        weights[place] = 1.0 if min(said.values()) == Origin.IMPORTED else _VERDICT_WEIGHT
        for relation, origin in said.items():
            targets[place, relations.index(relation)] = origin != Origin.REJECTED
    return TrainingPassage(passage.pairs, targets, weights)
