"""What a search asks for, and what it gives back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

from askwell.errors import AskwellError
from askwell.spans import Span

Kind = Literal["match", "near", "inferred", "literal"]
KINDS: tuple[Kind, ...] = ("match", "near", "inferred", "literal")
DIVIDERS = {
    "near": "Without the exact phrase",
    "inferred": "Inferred: these lack the field",
    "literal": "Only the words: these do not say so",
}
"""What to write on the line above each kind of hit that comes after the matches."""


@dataclass(frozen=True)
class Feedback:
    """Widen a query with words from its top results, or from the results `marked`."""

    documents: int = 10
    words: int = 20
    weight: float = 0.5
    """The share of the added words in the score."""
    marked: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if min(self.documents, self.words) < 0 or not 0 <= self.weight <= 1:
            raise AskwellError("Feedback needs counts of 0 or more, and a weight from 0 to 1.")


@dataclass(frozen=True)
class SearchRequest:
    query: str
    limit: int = 10
    rule: str | None = None
    """Smoothing rules. Even an empty one makes the query Indri's."""
    feedback: Feedback | None = None
    """None leaves it to Askwell: plain words get feedback, and Indri's queries get none."""
    dropped: tuple[str, ...] = ()
    """Words that feedback must not add."""
    dependence: bool = False
    """Reward an Indri query's neighbouring words for standing together, as plain words always are."""
    stopwords: tuple[str, ...] | None = None
    """In place of the project's."""
    best: str = ""
    """Rank the elements of this field, or of several with commas between, by hierarchical language models."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Changes to those models' weights: `parent`, `section.own`, or a field for its say among its siblings."""
    entities: str = ""
    """Rank the names in this field, such as `person` or `authors`, in place of documents."""
    within: tuple[str, ...] = ()
    """Keep to these documents, files or folders."""
    file_type: str = ""
    since: str = ""
    until: str = ""
    mentioning: str = ""
    """Keep to documents that name this person, organization or place."""
    typing: bool = False
    """The last plain word may be unfinished: if no document has it, it stands for the words that start so."""
    words_only: bool = False
    """Leave out the meaning of plain words, so that every result has one of them."""

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise AskwellError("The limit must be at least 1.")
        if self.best and self.entities:
            raise AskwellError("Rank either elements or entities, not both.")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "SearchRequest":
        def tupled(values: Mapping[str, Any]) -> dict[str, Any]:
            return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}

        feedback = stored.get("feedback")
        return cls(**tupled({**stored, "feedback": feedback and Feedback(**tupled(feedback))}))


def read_weights(text: str) -> dict[str, float]:
    """A request's `weights`, from a text such as `parent=0.2 heading=5`."""
    pairs = (pair.partition("=") for pair in re.sub(r"\s*=\s*", "=", text).replace(",", " ").split())
    try:
        return {part: float(number) for part, _, number in pairs}
    except ValueError:
        raise AskwellError("A weight is a part and a number, such as parent=0.2.") from None


class Options(TypedDict, total=False):
    """The settings of a `SearchRequest`, as keywords."""

    limit: int
    rule: str | None
    feedback: Feedback | None
    dropped: tuple[str, ...]
    dependence: bool
    stopwords: tuple[str, ...] | None
    best: str
    weights: Mapping[str, float]
    entities: str
    file_type: str
    since: str
    until: str
    mentioning: str
    typing: bool
    words_only: bool


class Hit(NamedTuple):
    document: str
    score: float
    begin: int
    end: int
    """`begin` and `end` count words."""
    kind: Kind = "match"
    """`near` lacks a quoted phrase; `inferred` lacks a field that was asked for; `literal` lacks the meaning."""
    entity: str | None = None
    """The name that was ranked, if names were; the words are then its best mention."""


class Implication(Protocol):
    """A sentence that implies what a query describes."""

    @property
    def score(self) -> float: ...
    @property
    def span(self) -> Span: ...
    @property
    def marks(self) -> tuple[Span, ...]: ...
    @property
    def chain(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class ScorePart:
    """One line of how a score was reached. Its `parts` are the lines under it."""

    label: str
    value: float | None
    detail: str = ""
    parts: tuple["ScorePart", ...] = ()


@dataclass(frozen=True)
class Snippet:
    title: str
    path: str
    page: int | None
    text: str
    marks: tuple[Span, ...]
    """The matches in `text`."""
    shown: Span
    """Where `text`, but for an ellipsis at a cut, stands in the document's text."""
    extent: Span | None
    """The hit's characters there, unless it is the whole document."""
    matches: tuple[Span, ...]
    """The hit's matches there."""
