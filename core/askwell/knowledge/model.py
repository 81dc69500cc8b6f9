"""Entities and facts as callers see them."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from askwell.spans import Span

Source = Literal["imported", "mined", "inferred"]
CONCEPT = "concept"
"""The kind of a common noun, such as "painkiller". An imported name's kind is empty until a document mentions it."""
BELIEVED = 0.5
"""From this confidence on, a mined fact counts as a premise."""
MENTIONED_IN = 0
"""Stands for the relation between an entity and a document, whose node is minus its id."""
FactIds = tuple[int, int, int]
"""Of a head, a relation and a tail."""


class Origin(IntEnum):
    """Why a claim is in the graph. The numbers are stored."""

    REJECTED = 0
    ACCEPTED = 1
    IMPORTED = 2
    MODEL = 3
    PATTERN = 4
    WORDING = 5
    """The words that link two names in a sentence, as they stand: an edge to walk, but not a fact to judge."""
    INFERRED = 6

    @property
    def source(self) -> Source:
        return "imported" if self <= Origin.IMPORTED else "inferred" if self is Origin.INFERRED else "mined"


@dataclass(frozen=True, slots=True)
class Fact:
    head: str
    relation: str
    tail: str
    confidence: float
    origin: Origin
    verdict: bool | None
    ids: FactIds
    """Of the head's entity, the relation and the tail's entity."""

    @property
    def source(self) -> Source:
        return self.origin.source

    @property
    def standing(self) -> str:
        """Its source or its verdict, in a word."""
        if self.verdict is not None:
            return "accepted" if self.verdict else "rejected"
        return "quoted" if self.origin is Origin.WORDING else self.source

    def __str__(self) -> str:
        return f"{self.head} — {self.relation} → {self.tail}"


@dataclass(frozen=True)
class Quotation:
    """The sentences in which a document mentions an entity, or both ends of a fact."""

    document: str
    title: str
    text: str
    start: int
    marks: tuple[Span, ...]
    """The mentions, as offsets in the document."""


@dataclass(frozen=True)
class Support:
    """Why a fact is believed."""

    quotations: tuple[Quotation, ...]
    paths: tuple[tuple[Fact, ...], ...]
    """For an inferred fact, the chains of facts that lead from its head to its tail."""
    note: str


@dataclass(frozen=True)
class EntitySummary:
    id: int
    name: str
    kind: str
    mentions: int


@dataclass(frozen=True)
class Entity(EntitySummary):
    aliases: tuple[str, ...]
    types: tuple[tuple[str, float, str], ...]
    """Each with its confidence, and whether it was `labelled`, `stated` or `spread`."""
    facts: tuple[Fact, ...]
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class FactAnswer:
    """The end of a fact that a question asks for."""

    text: str
    confidence: float
    source: Source
    reason: str
    """The fact in words and, if it was inferred, a path to it."""
    evidence: tuple[tuple[int, Span], ...]
    """The id of each document that names the answer in stating the fact, or the last step to it, and where."""


@dataclass(frozen=True)
class GraphCounts:
    entities: int
    imported: int
    mined: int
    inferred: int
    judged: int
    unmined: int
    """Documents that mining has yet to read."""

    def __str__(self) -> str:
        facts = f"{self.imported:,} imported, {self.mined:,} mined, {self.inferred:,} inferred, {self.judged:,} judged"
        return f"Entities: {self.entities:,}. Facts: {facts}." + f" Documents to mine: {self.unmined:,}." * bool(
            self.unmined
        )


def fact_json(fact: Fact) -> dict[str, object]:
    values = {"head": fact.head, "relation": fact.relation, "tail": fact.tail, "confidence": fact.confidence}
    return {**values, "source": fact.source, **({} if fact.verdict is None else {"accepted": fact.verdict})}


def path_in_words(path: tuple[Fact, ...]) -> str:
    return "; ".join(map(str, path))
