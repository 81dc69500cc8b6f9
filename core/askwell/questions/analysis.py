"""How a question was read, and a person's corrections to that reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from askwell.language.parse.dependencies import Dependencies
from askwell.spans import Span

FORMS = {
    "fact": "A name, number, date or short phrase",
    "yes-no": "Yes or no",
    "passage": "An explanation, a procedure or what a document says",
    "list": "Several things of one kind",
    "comparison": "Two or more things side by side",
    "table": "A computation over a table's rows",
}
"""The forms that an answer can take. Weights have an output for each, in this order."""


@dataclass(frozen=True, slots=True)
class Token:
    span: Span
    text: str
    form: str
    """As the models read it: with a slip mended, and in its usual case."""
    lemma: str
    tag: str
    """Penn Treebank part of speech."""
    dependency: str
    head: int
    """The index of the governing token; its own for a root."""
    entity: str
    """spaCy's entity label, or empty."""


def dependencies_of(tokens: Sequence[Token]) -> Dependencies:
    return Dependencies([token.head for token in tokens], [token.dependency for token in tokens])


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
    form: str | None = None


@dataclass(frozen=True)
class Role:
    """One party to a relation."""

    name: str
    """`subject`, `object`, `time`, `place`, `manner`, `reason`, `owner`, or a preposition."""
    span: Span
    asked: bool = False
    """Whether this is the part that the answer fills."""


@dataclass(frozen=True)
class Relation:
    """What a question asks about: write(subject: ?, object: Hamlet)."""

    name: str
    span: Span
    roles: tuple[Role, ...]


@dataclass(frozen=True)
class Clue:
    """A feature's part in choosing the answer type."""

    feature: str
    weight: float
    """What it adds to the type's log-odds, against the average type's."""
    spans: tuple[Span, ...] = ()
    """The words it was read from."""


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
    senses: tuple[str, ...] = ()
    """All the senses that the informer could have, commonest first."""
    focus: Span | None = None
    """The words that the answer could replace: "Which Danish city" in "Which Danish city has a mermaid?"."""
    lexical_type: str | None = None
    """The noun that names what the answer is, in its dictionary form: "city"."""
    relation: Relation | None = None
    informer_probability: float = 1.0
    clues: tuple[Clue, ...] = ()
    """The features that weighed most for the answer type, heaviest first."""
    form: str = "fact"
    """Which of `FORMS` the answer should take."""
    form_probabilities: tuple[tuple[str, float], ...] = ()
    """Every form, likeliest first. A corrected form comes first with probability 1."""
    asked: Span = field(default=Span(0, 0))
    """The sentence or clause that asks, without the asker's situation: the whole question, if it has only one."""
    sides: tuple[Span, ...] = ()
    """For a comparison, the things compared, if the question names them."""
