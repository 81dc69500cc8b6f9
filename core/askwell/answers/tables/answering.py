"""A question's answers from tables."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from askwell.answers.model import COMPUTED, Answer, Answers, Computation, Evidence, Outdated, Reason, Verdict
from askwell.answers.tables.computations import computed, evidence_for
from askwell.answers.tables.execution import MOST_LISTED
from askwell.answers.tables.finding import Found
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.parsing.candidates import Candidates
from askwell.answers.tables.parsing.links import union
from askwell.answers.tables.parsing.operations import Candidate
from askwell.answers.tables.parsing.ranker import LEAST_GIVEN, Ranker
from askwell.answers.tables.parsing.wording import Wording, places_in
from askwell.answers.tables.query import TableQuery
from askwell.answers.tables.teaching import Taught
from askwell.documents.model import Document
from askwell.wording import counted

ANSWERS, LEAST_LISTED, LEAST_SHOWN = 4, 0.05, 0.5
UNMATCHED = 0.4
"""What is left of the confidence in a query that ignores one of the question's names or numbers."""
LEAST_COVERED = 0.5
"""Of a question's words, the share that a table must have to compete with prose."""
OUTDONE = 0.65
"""What is left of the confidence where another table has more of the question's words."""
LEFT_AS_A_CONDITION, LEFT_NOUN, LEFT_WORD = 0.6, 0.72, 0.92
"""And for each word that a query leaves over. "In the canteen" was surely meant to narrow a sum."""
_NARROWING = frozenset(["in", "at", "for", "from", "to", "by", "with"])
_ANY_ROW = frozenset(["people", "person", "staff", "item", "items", "thing", "things", "one", "ones", "money"])
ECHO = 0.4
"""And for a query that only gives back the value that it was asked about."""
UNMEASURED = 0.1
"""Of its chance, for a query that measures groups by something else than the numbers that the question names."""
_BOUNDS = frozenset(["over", "under", "above", "below", "than", "exceed", "exceeds", "exceeded", "exceeding"])
_DETERMINERS = frozenset(["the", "their", "its", "his", "her"])
RIVAL = 0.85
"""Another table's answer with this share of the first one's weight is shown beside it."""
_COMPUTING = frozenset(["sum", "average", "median", "count", "most", "least", "first", "last", "difference", "ratio"])


@dataclass(frozen=True, eq=False)
class Reading:
    """One text that some of a table's queries give, with the likeliest of those."""

    found: Found
    candidate: Candidate
    confidence: float
    unmatched: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.candidate.result.text

    @property
    def is_likely(self) -> bool:
        """Cells that are only shown are easier to check than a computation."""
        query, result, *_ = self.candidate
        if query.operation == "sum" and len(result.rows) == 1:
            query = replace(query, operation="show")
        return self.confidence >= (LEAST_SHOWN if query.is_lookup else LEAST_GIVEN)

    @property
    def weight(self) -> float:
        """Among the readings of several tables."""
        return self.confidence * (1 + self.found.relevance)

    @property
    def computation(self) -> Computation:
        return computed(self.found.document, self.found.number, self.candidate.query, self.candidate.result)


class Ranking:
    """A question's queries over one table, with their probabilities."""

    def __init__(self, found: Found, candidates: Candidates, taught: Taught, *, is_outdone: bool) -> None:
        self._factor = OUTDONE if is_outdone else 1
        self.found, self.candidates = found, candidates
        self.chances = taught.chances(candidates)
        kept = (self.chances * np.where(_measures_amiss(candidates), UNMEASURED, 1))[1:]
        if kept.any():  # What they lose goes to the other queries, and not to there being none.
            self.chances[1:] = kept * self.chances[1:].sum() / kept.sum()

    @property
    def fit(self) -> float:
        """How likely it is that this is the table meant."""
        return (1.001 - self.chances[0]) * (1 + self.found.relevance) * self._factor

    @property
    def likeliest(self) -> Reading:
        """Even if it gives nothing."""
        first = self.candidates.all[1 + int(self.chances[1:].argmax())]
        return Reading(self.found, first, 0, _ignored(self.candidates, first))

    @property
    def computes(self) -> bool:
        """Whether more is asked for than a cell's own text. Where no query fits, the question's words must say so."""
        chance = self.chances[[not one.query.is_lookup for one in self.candidates.all]].sum()
        form = dict(self.candidates.wording.analysis.form_probabilities).get("table", 0)
        is_said = form > 0.3 or not _COMPUTING.isdisjoint(self.candidates.describer.free_cues)
        is_likely = chance > 0.7 * self.chances[1:].sum() and (chance > 0.5 or is_said)
        return is_likely or bool(_bounding_columns(self.candidates))

    def readings(self, also: Container[str]) -> Iterator[Reading]:
        """The likeliest, and those that give `also` one of some texts."""
        chances, by_text = self.chances, defaultdict(list)
        for place in np.argsort(-chances, kind="stable").tolist():
            by_text[self.candidates.all[place].result.text].append(place)
        nothing = chances[by_text.pop("")].sum()
        ranked = sorted(by_text.items(), key=lambda pair: -chances[pair[1]].sum())
        for places in (own for rank, (text, own) in enumerate(ranked) if rank < ANSWERS or text in also):
            ignored = _ignored(self.candidates, candidate := self.candidates.all[places[0]])
            confidence = Ranker.shipped().confidence(chances, places, nothing, self.candidates.traits(candidate))
            confidence *= self._explained(candidate)
            yield Reading(self.found, candidate, confidence * self._factor * (UNMATCHED if ignored else 1), ignored)

    def _explained(self, candidate: Candidate) -> float:
        """The ranker was told which table to ask. Among other documents, a word left over may point to them."""
        wording, placed = self.candidates.wording, _placed(self.candidates, candidate)
        factor = min(1, 0.6 + self.found.relevance / 2) if self.found.has_rivals else 1.0
        factor *= ECHO if _echoes(candidate.query) and not wording.has("or") else 1
        factor *= UNMATCHED if _bounding_columns(self.candidates) & ~candidate.used else 1
        factor *= UNMATCHED if self.found.is_among_others and self._is_column_guessed(candidate.query) else 1
        for place in places_in(_subject(self.candidates) & ~placed):
            word = wording.words[place]
            is_noun = word.tag[:2] in ("NN", "JJ") and word.text not in _ANY_ROW
            before = wording.at(place - 1 - (wording.at(place - 1) == "the"))
            if is_noun and before in _NARROWING and candidate.query.operation != "show" and not candidate.query.turned:
                factor *= LEFT_AS_A_CONDITION
            elif self.found.is_among_others and word.text not in _ANY_ROW:
                factor *= LEFT_NOUN if is_noun else LEFT_WORD
        return factor

    def _is_column_guessed(self, query: TableQuery) -> bool:
        """Whether bare keywords, with no "who" or "when" to go by, leave unsaid which number a lookup shows."""
        describer = self.candidates.describer
        if query.turned or not query.is_lookup or any(word.tag[:1] == "W" for word in describer.wording.words):
            return False
        column = describer.frame.column(query.column)
        return column.kind == "number" and not describer.meant(column)


def rankings_of(wording: Wording, tables: Sequence[Found], taught: Taught) -> list[Ranking]:
    """For the tables that the question may be about, the likeliest first."""
    made = ((one, Candidates(wording, frames_of(one.table), one.context, taught.lexicon)) for one in tables)
    likely = [(one, own, _covered(own)) for one, own in made if _is_about(own, one)]
    most = max((covered for *_, covered in likely), default=0)
    found = [
        Ranking(one, own, taught, is_outdone=covered < most)
        for one, own, covered in likely
        if covered >= most - 1 and len(own.all) > 1
    ]
    return sorted(found, key=lambda one: -one.fit)


def answers_from(rankings: Sequence[Ranking], verdicts: Collection[Verdict] = ()) -> Answers:
    """`verdicts` are those on this question's computed answers."""
    wording, marks = rankings[0].candidates.wording, {one.text: one.right for one in verdicts}
    readings: dict[str, Reading] = {}
    for one in sorted((one for ranking in rankings for one in ranking.readings(marks)), key=lambda one: -one.weight):
        if one.text in marks or not readings or (len(readings) < ANSWERS and one.confidence >= LEAST_LISTED):
            readings.setdefault(one.text, one)
    sure = [one for one in readings.values() if one.is_likely and one.text not in marks]
    rivals = [one for one in sure if one.weight > RIVAL * sure[0].weight]

    def answer(reading: Reading) -> Answer:
        made = answer_of(reading.found.document, reading.computation, reading.confidence, wording)
        if reading.text in marks:
            return replace(made, confidence=float(marks[reading.text]), verdict=marks[reading.text])
        is_contested = len(rivals) > 1 and reading in rivals
        return replace(made, conflicts=True, confidence=made.confidence / len(rivals)) if is_contested else made

    answers = sorted(map(answer, readings.values()), key=lambda one: (one.verdict is False, not one.verdict))
    # Tables of one layout may disagree. Different queries over different tables only show that the question is unclear.
    are_alike = len({one.candidate.query for one in rivals}) == 1
    is_first_sure = bool(sure) and sure[0].text == answers[0].text and are_alike
    answered = is_first_sure or any(one.verdict for one in answers)
    queries, likeliest = sum(len(one.chances) - 1 for one in rankings), rankings[0].likeliest
    stale = (one for one in verdicts if one.right and one.text not in readings)
    return Answers(
        wording.analysis,
        tuple(answers),
        answered,
        "table",
        _items(answers[0], readings[answers[0].text].found.document, wording) if answered else (),
        stages=(("Tables", f"{counted(len(rankings), 'table')}, {queries:,} queries"),),
        outdated=tuple(Outdated(one.text, one.document, "", is_gone=False) for one in stale),
        unmatched=() if answered else likeliest.unmatched,
        computation=answers[0].computation if answered else likeliest.computation,
    )


def _items(whole: Answer, document: Document, wording: Wording) -> tuple[Answer, ...]:
    """The cells shown, each with its own evidence, if a list was asked for."""
    work = whole.computation
    if not work or wording.analysis.form != "list" or work.query.operation != "show" or work.query.comparison:
        return ()
    members: dict[str, Evidence] = {}
    for evidence in evidence_for(document, work, _said(wording), MOST_LISTED):
        members.setdefault(evidence.text, evidence)
    items = (replace(whole, text=text, evidence=(one,), features={}) for text, one in members.items())
    return tuple(items) if len(members) > 1 and len(work.cells) <= MOST_LISTED else ()


def _said(wording: Wording) -> frozenset[str]:
    return frozenset(word.forms[0] for word in wording.words if word.is_content)


def answer_of(document: Document, computation: Computation, confidence: float, wording: Wording) -> Answer:
    detail = "as you corrected it" if computation.is_corrected else f"over {counted(len(computation.rows), 'row')}"
    return Answer(
        computation.text,
        confidence,
        evidence_for(document, computation, _said(wording)),
        (Reason("Table query", f"{computation.query}, {detail}", 0),),
        features={COMPUTED: computation.table.number},
        origin="computed",
        basis=str(computation.query),
        computation=computation,
    )


def seems_to_compute(wording: Wording) -> bool:
    form = dict(wording.analysis.form_probabilities).get("table", 0)
    return form > 0.1 or wording.has("sum", "average", "median", "most", "least")


def _subject(candidates: Candidates) -> int:
    """The words that say what the question is about."""
    return candidates.wording.content & ~candidates.describer.cue_words


def _covered(candidates: Candidates) -> int:
    """How many of those the table has in its headers, its title or a whole value; a word of a long note is no sign."""
    links, describer = candidates.links, candidates.describer
    named = union(match.mask for found in links.values.values() for _, match in found if match.share > 0.3)
    if any(column.kind == "date" for column in links.frame.columns):  # However they are written.
        named |= union(one.mask for one in candidates.wording.periods)
    return (_subject(candidates) & (links.header_words | named | describer.context)).bit_count()


def _named_measures(candidates: Candidates) -> int:
    """The words that name a column of numbers in full."""
    headers = candidates.links.headers.items()
    return union(match.mask for column, match in headers if column.kind == "number" and match.share == 1)


def _measures_amiss(candidates: Candidates) -> list[bool]:
    """For each query, whether it groups by an unnamed measure and leaves a named one unused."""
    measures, named = _named_measures(candidates), {column.name for column in candidates.links.headers}
    return [
        bool(one.query.group_by and one.query.column not in named and measures & ~one.used) for one in candidates.all
    ]


def _bounding_columns(candidates: Candidates) -> int:
    """Those of them that stand where a number would, as in "over budget". No condition compares two columns."""
    wording = candidates.wording
    places = places_in(_named_measures(candidates) & ~candidates.describer.figures)
    return sum(1 << at for at in places if wording.at(at - 1 - (wording.at(at - 1) in _DETERMINERS)) in _BOUNDS)


def _echoes(query: TableQuery) -> bool:
    named = [one for one in query.conditions if one.test == "=" and len(one.values) == 1]
    return query.is_lookup and len(query.conditions) == 1 and any(one.column == query.column for one in named)


def _is_about(candidates: Candidates, found: Found) -> bool:
    words = _subject(candidates) & ~candidates.describer.figures
    least = LEAST_COVERED / (1 + seems_to_compute(candidates.wording))
    return not found.has_rivals or (words & ~candidates.describer.stray).bit_count() >= least * words.bit_count()


def _ignored(candidates: Candidates, candidate: Candidate) -> tuple[str, ...]:
    """The question's names and numbers that the query does not use, and that do not only say which table is meant."""
    wording, describer = candidates.wording, candidates.describer
    figures = union(one.mask for one in (*wording.numbers, *wording.periods) if one.kind not in ("spelled", "ordinal"))
    figures |= sum(1 << place for place, word in enumerate(wording.words) if word.text.isdigit())
    names = sum(1 << place for place, word in enumerate(wording.words) if word.is_name)
    chosen = names & candidate.used & ~candidates.links.header_words
    names &= describer.stray | chosen << 1 | chosen >> 1  # Ana Novak is not Ana Chen, though the table has a Novak.
    left = (figures | names & ~describer.cue_words) & ~_placed(candidates, candidate)
    runs: list[int] = []
    for place in places_in(left):
        runs.append(1 << place | (runs.pop() if runs and runs[-1] >> place - 1 else 0))
    return tuple(map(wording.said, runs))


def _placed(candidates: Candidates, candidate: Candidate) -> int:
    """The words that need no further explaining."""
    wording, links = candidates.wording, candidates.links
    placed = candidate.used | candidates.describer.context | links.header_words
    placed |= union(wording.places.get(word, 0) for word in ("quarter", "of", "the", "fy"))
    if candidate.query.turned:  # Its headers are the rows' labels, and "the 3 years" only counts its periods.
        placed |= links.value_words & ~union(one.mask for one in wording.periods if one.kind == "year")
        placed |= union(one.mask for one in wording.numbers if one.unit and not one.tests)
    if all(column.kind != "date" for column in links.frame.columns):  # Accounts headed 2019 are as of its last day.
        days = (one.mask for one in wording.periods if one.mask.bit_count() > 2)
        placed |= union(mask for mask in days if candidate.used >> mask.bit_length() - 1 & 1)
    return placed
