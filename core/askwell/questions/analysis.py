"""How a question was read, and a person's corrections to that reading."""

from dataclasses import dataclass

from askwell.spans import Span


@dataclass(frozen=True)
class Token:
    span: Span
    text: str
    lemma: str
    tag: str
    """Penn Treebank part of speech."""
    dependency: str
    head: int
    """The index of the governing token; its own for a root."""
    entity: str
    """spaCy's entity label, or empty."""


@dataclass(frozen=True)
class Turn:
    """An earlier question of a conversation."""

    question: str
    answer: str | None = None


@dataclass(frozen=True)
class Correction:
    """What a person said about a question. A part left as None is the models' to predict."""

    informer: Span | None = None
    answer_type: str | None = None
    ground_constants: tuple[Span, ...] | None = None
    sense: str | None = None


@dataclass(frozen=True)
class Analysis:
    question: str
    tokens: tuple[Token, ...]
    informer: Span
    answer_type: str
    """Such as `LOC:city`."""
    type_probabilities: tuple[tuple[str, float], ...]
    """Every type, likeliest first. A corrected type comes first with probability 1."""
    ground_constants: tuple[Span, ...]
    """One span for each word, in order."""
    correction: Correction = Correction()
    sense: str | None = None
    """The informer's WordNet sense, such as `city.n.01`."""
