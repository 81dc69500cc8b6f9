"""Answers as callers see them, and a person's verdicts on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

from askwell.answers.tables.query import TableQuery
from askwell.questions.analysis import Analysis
from askwell.spans import Span
from askwell.wording import one_line

if TYPE_CHECKING:
    from askwell.documents.tables.catalogue import ListedTable

Form = Literal["fact", "yes-no", "passage", "list", "comparison", "table"]
Origin = Literal["text", "imported", "mined", "inferred", "computed"]
COMPUTED = "computed in table"
"""The one feature of a computed answer: its table's number. A verdict on it is not one on its document's words."""
CONTEXT = 1000
"""The most characters kept on each side of a judged answer."""


@dataclass(frozen=True)
class Evidence:
    """A stretch of a document: `start` and `end` cover exactly the answer in its text, or what decides a yes or no."""

    document: str
    start: int
    end: int
    title: str
    path: str
    page: int | None
    date: str | None
    quotation: str
    """The passage or the row around it, as the document has it: 600 characters at most."""
    quotation_start: int
    matches: tuple[Span, ...] = ()
    """Where the question's ground constants stand in that passage, as offsets in the document."""
    headers: tuple[str, ...] = ()
    """For an answer in a table, those of its cell: its section, its row and its column."""
    sentence: str = ""
    """The one that gives the answer."""

    @property
    def shown(self) -> str:
        return one_line(self.quotation)

    @property
    def text(self) -> str:
        return self.quotation[self.start - self.quotation_start : self.end - self.quotation_start]

    def holds(self, document: str, offset: int) -> bool:
        """Whether its quotation has a place of some document."""
        return document == self.document and 0 <= offset - self.quotation_start < len(self.quotation)

    @property
    def source(self) -> str:
        """The title, page and date, as far as they are known."""
        return ", ".join(filter(None, [self.title or self.document, f"p. {self.page}" if self.page else "", self.date]))


@dataclass(frozen=True)
class Reason:
    """One stage's part in an answer's rank."""

    stage: str
    detail: str
    weight: float
    """What it adds to the answer's log-odds, against the average candidate's."""


@dataclass(frozen=True)
class Computation:
    """A query, and what it gives on a table. Rows and columns are the table's own, from 0, the headers among them."""

    query: TableQuery
    table: "ListedTable" = field(compare=False)
    text: str
    problem: str
    """Why the text is empty, if it is."""
    rows: tuple[int, ...] = field(repr=False)
    cells: tuple[tuple[int, int], ...] = field(repr=False)
    """The row and the column of each that was shown, counted or computed with."""
    can_turn: bool = False
    """Whether the table can also be read sideways."""
    is_corrected: bool = False

    @property
    def is_one_cell(self) -> bool:
        """Whether it only looks one up, so that the cell's row is all the evidence that there is."""
        return self.query.is_lookup and len(self.cells) == 1


@dataclass(frozen=True)
class Answer:
    text: str
    confidence: float
    evidence: tuple[Evidence, ...]
    """Empty only for a fact that no document states."""
    why: tuple[Reason, ...] = ()
    variants: tuple[str, ...] = ()
    """Other spellings that were merged into this answer."""
    conflicts: bool = False
    """Another source gives a different answer in much the same words."""
    verdict: bool | None = None
    """Whether the user marked it right or wrong."""
    features: Mapping[str, float] = field(default_factory=dict, repr=False)
    variant_evidence: tuple[Evidence, ...] = ()
    """Further sentences that support it, under one of those spellings."""
    origin: Origin = "text"
    """Whether it was read from a sentence, rests on a fact of the graph, or was computed from a table."""
    basis: str = ""
    """That fact in words and, if it was inferred, how; or the query."""
    conditions: tuple[str, ...] = ()
    """For a yes or no, the ifs and exceptions that its sentence has."""
    computation: Computation | None = None

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.text, *self.variants

    @property
    def provenance(self) -> str:
        """Such as "Inferred fact: ...", and empty for an answer that was read from a sentence."""
        if self.origin == "computed":
            return f"Computed: {self.basis}"
        return self.basis and f"{self.origin.capitalize()} fact: {self.basis}"

    @property
    def citation(self) -> str:
        quoted = [f"“{one.shown}” ({one.source}; {one.path})" for one in self.evidence[:1]]
        return "\n".join(filter(None, [self.text, self.provenance, *quoted]))


@dataclass(frozen=True)
class SubQuestion:
    """One of the simpler questions that a question was split into."""

    question: str
    answer: Answer | None


@dataclass(frozen=True)
class Outdated:
    """An answer that was confirmed in a sentence which is no longer there."""

    text: str
    document: str
    quotation: str
    is_gone: bool
    """Whether the whole document has left the project."""

    def __str__(self) -> str:
        change = (
            "is no longer in the project" if self.is_gone else "no longer says" if self.quotation else "has changed"
        )
        said = f" “{self.quotation}”" if self.quotation and not self.is_gone else "."
        return f"You confirmed “{' '.join(self.text.split())}”, but {PurePath(self.document).name} {change}{said}"


@dataclass(frozen=True)
class Answers:
    analysis: Analysis
    """Of the question standing alone, with any follow-up resolved."""
    answers: tuple[Answer, ...]
    answered: bool
    """False when no answer is likely enough to give; `answers` then holds only long shots."""
    form: Form = "fact"
    """Of what is given. It is `passage` too where a fact was asked for, and only its passage is likely enough."""
    items: tuple[Answer, ...] = ()
    """For a list question, the members of the list. For a comparison, see `steps`."""
    steps: tuple[SubQuestion, ...] = ()
    nearest: tuple[Evidence, ...] = ()
    """The passages closest to the question, to read when there is no answer."""
    stages: tuple[tuple[str, str], ...] = ()
    """Each stage that ran, and what it left: ("Primary search", "300 passages")."""
    outdated: tuple[Outdated, ...] = ()
    superseded: tuple[Answer, ...] = ()
    """What an earlier document or mail says, which the first answer overrules."""
    within: tuple[str, ...] = ()
    """The question's words that chose where to look: they name a file, a folder, or whom a document is about."""
    unmatched: tuple[str, ...] = ()
    """Its names and numbers that no document has, or none together with the rest."""
    computation: Computation | None = None
    """That of the answer given. If none is, the likeliest query over the table that the question seems to be about."""

    @property
    def best(self) -> Answer | None:
        return self.answers[0] if self.answered else None

    @property
    def lack(self) -> str:
        """Why nothing was found, where that is for want of one of the question's names or numbers."""
        quoted = " or ".join(f"“{words}”" for words in self.unmatched)
        return quoted and f"No document that fits the rest of the question has {quoted}."

    @property
    def explanation(self) -> str | None:
        """The passage, where that is the answer."""
        evidence = self.best.evidence if self.best and self.form == "passage" else ()
        return evidence[0].quotation if evidence else None


@dataclass(frozen=True)
class Verdict:
    """A person's judgement of an answer to some question."""

    text: str
    right: bool
    document: str
    """Empty for a fact that no document states."""
    start: int
    end: int
    features: Mapping[str, float] = field(default_factory=dict, repr=False)
    """What the ranker saw when the answer was judged; empty if it was picked from the document."""

    @classmethod
    def on(cls, answer: Answer, right: bool) -> "Verdict":
        document, start, end = next(((one.document, one.start, one.end) for one in answer.evidence), ("", 0, 0))
        return cls(answer.text, right, document, start, end, answer.features)


@dataclass(frozen=True)
class Judgement:
    """A verdict with the paragraph it was made on, which outlives the document."""

    verdict: Verdict
    context: str = ""
    context_start: int = 0
    person: str = ""
    at: str = ""

    @classmethod
    def on(cls, verdict: Verdict, text: str, person: str = "", at: str = "") -> "Judgement":
        """`text` is that of the verdict's document."""
        before = text[max(0, verdict.start - CONTEXT) : verdict.start].split("\n\n")[-1]
        after = text[verdict.end : verdict.end + CONTEXT].split("\n\n")[0]
        context = before + text[verdict.start : verdict.end] + after
        return cls(verdict, context, verdict.start - len(before) if context else 0, person, at)

    @property
    def span(self) -> Span:
        """Of the answer, in the context."""
        return Span(self.verdict.start, self.verdict.end).shifted(-self.context_start)
