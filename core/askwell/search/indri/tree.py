"""A parsed query. Patterns give matches; beliefs give scores. Each node prints as a query that means the same."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from askwell.errors import AskwellError
from askwell.spans import Span


class QueryError(AskwellError):
    """A fault in a query, with the characters at fault."""

    def __init__(self, hint: str, span: Span) -> None:
        super().__init__(f"At character {span.start + 1} of the query: {hint}")
        self.hint, self.span = hint, span


@dataclass(frozen=True)
class Word:
    text: str
    exact: bool = False

    def __str__(self) -> str:
        return f'"{self.text}"' if self.exact else self.text


@dataclass(frozen=True)
class Prefix:
    text: str
    span: Span = field(compare=False)

    def __str__(self) -> str:
        return f"{self.text}*"


@dataclass(frozen=True)
class Proximity:
    kind: Literal["od", "uw", "band"]
    limit: int | None
    operands: tuple["Pattern", ...]

    def __str__(self) -> str:
        return f"#{self.kind}{'' if self.limit is None else self.limit}({_listed(self.operands)})"


@dataclass(frozen=True)
class Synonyms:
    operands: tuple["Pattern", ...]
    weights: tuple[float, ...] | None = None

    def __str__(self) -> str:
        return f"#{'wsyn' if self.weights else 'syn'}({_listed(self.operands, self.weights)})"


@dataclass(frozen=True)
class Elements:
    """A field's elements, or those whose value lies between two bounds, inclusive."""

    field: str
    bounds: tuple[float, float] | None = None
    written: str = ""

    def __str__(self) -> str:
        return self.written or f"#any:{self.field}"


@dataclass(frozen=True)
class Within:
    pattern: "Pattern"
    fields: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.pattern}.{','.join(self.fields)}"


Pattern = Word | Prefix | Proximity | Synonyms | Elements | Within
CHILD, DESCENDANT, PARENT = "/", "//", "\\"


@dataclass(frozen=True)
class Fields:
    names: tuple[str, ...]

    def __str__(self) -> str:
        return ",".join(self.names)


@dataclass(frozen=True)
class Path:
    steps: tuple[tuple[str, str], ...]
    """Each a sign and a field."""
    span: Span = field(compare=False)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.steps[-1][1],)

    def __str__(self) -> str:
        return "." + "".join(sign + name for sign, name in self.steps)


@dataclass(frozen=True)
class PassageGrid:
    width: int
    step: int

    def __str__(self) -> str:
        return f"passage{self.width}:{self.step}"


@dataclass(frozen=True)
class Leaf:
    pattern: Pattern
    context: Fields | Path | None = None

    def __str__(self) -> str:
        return f"{self.pattern}.({self.context})" if self.context else str(self.pattern)


@dataclass(frozen=True)
class Combination:
    operator: str
    """`combine`, `wsum`, `or`, `max` or `not`."""
    operands: tuple["Belief", ...]
    weights: tuple[float, ...] | None = None
    scope: Fields | Path | PassageGrid | None = None

    @property
    def opening(self) -> str:
        weighted = {"combine": "weight"} if self.weights else {"wsum": "sum"}
        return f"#{weighted.get(self.operator, self.operator)}{f'[{self.scope}]' if self.scope else ''}"

    def weighted(self) -> Iterator[tuple[float, "Belief"]]:
        return zip(self.weights or [1.0] * len(self.operands), self.operands, strict=True)

    def __str__(self) -> str:
        return f"{self.opening}({_listed(self.operands, self.weights)})"


@dataclass(frozen=True)
class FilteredBelief:
    pattern: Pattern
    belief: "Belief"
    required: bool

    def __str__(self) -> str:
        return f"#{'filreq' if self.required else 'filrej'}({self.pattern} {self.belief})"


@dataclass(frozen=True)
class Prior:
    name: str
    span: Span = field(compare=False)

    def __str__(self) -> str:
        return f"#prior({self.name})"


Belief = Leaf | Combination | FilteredBelief | Prior
Node = Belief | Pattern


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Combination | Proximity | Synonyms):
        return node.operands
    if isinstance(node, FilteredBelief):
        return node.pattern, node.belief
    return (node.pattern,) if isinstance(node, Leaf | Within) else ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def fields_named(query: Node) -> set[str]:
    names: set[str] = set()
    for node in walk(query):
        place = node.scope if isinstance(node, Combination) else node.context if isinstance(node, Leaf) else None
        if isinstance(place, Path):
            names.update(name for _, name in place.steps)
        names.update(place.names if isinstance(place, Fields) else ())
        names.update(node.fields if isinstance(node, Within) else [node.field] if isinstance(node, Elements) else ())
    return names


def _listed(operands: tuple[Node, ...], weights: tuple[float, ...] | None = None) -> str:
    if weights is None:
        return " ".join(map(str, operands))
    return " ".join(f"{weight:g} {operand}" for weight, operand in zip(weights, operands, strict=True))
