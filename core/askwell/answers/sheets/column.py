"""One column's cells: the candidates of each document, weighed by what the column's corrections have taught."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from askwell.answers.ranking.verdicts import locate
from askwell.answers.sheets.candidates import Candidates
from askwell.answers.sheets.model import Alternative, Cell, Column
from askwell.answers.sheets.reading.context import Cue
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import ColumnQuestion, kind_wanted
from askwell.answers.sheets.storage import Said, version_of
from askwell.answers.sheets.values import kind_of, meaning, normalised, value_in
from askwell.documents.library import DocumentGone, Library, Summary
from askwell.documents.tables.values import Notation
from askwell.learning import linear
from askwell.learning.linear import FeatureRows, Weights
from askwell.learning.trainer import softmax
from askwell.spans import Span
from askwell.wording import one_line

LEAST_FILLED = 0.35
L2, MOST_FREEDOM = 1.5, 3
MARGIN = 1.5
"""The log-odds by which a confirmed value must win, so that its like still wins where some of its context differs."""
ALTERNATIVES = 4
LEAST_OFFERED = 0.03
"""Words that are less likely are mostly scraps of a sentence. A value is worth offering however unlikely."""
MOST_CUES = 20


@dataclass(frozen=True)
class _Lesson:
    """A confirmed cell, as its document now bears it out."""

    text: str
    span: Span | None
    cue: Cue | None = None
    warning: str = ""
    day_first: bool | None = None
    looks: Cue | None = None


class ColumnFiller:
    """It keeps what it has worked out, so that a correction or a new row costs only what that changes."""

    def __init__(self, library: Library, question: Callable[[], ColumnQuestion]) -> None:
        self._library, self.question = library, question
        self.read: dict[int, Candidates] = {}
        self._extended: dict[int, tuple[Candidates, Candidates, set[Cue]]] = {}
        """Each document's candidates as they were read, with what the cues added, and the cues that were tried."""
        self._lessons: dict[tuple[int, Said], _Lesson] = {}
        self._taught: tuple[object, Weights | None] = None, None
        self._chances: dict[int, tuple[Candidates, list[Alternative], float]] = {}

    def cells(self, column: Column, documents: Sequence[Summary], said: Mapping[int, Said]) -> list[Cell]:
        """`said` is by document, and may teach from documents that are not among the rows."""
        lessons = self._lessons_in(said)
        cues = self._cues(lessons, kind_wanted(column.answer_type or ""))
        rows = [one.id for one in documents if one.id in self.read]
        offered = {id: self._offered(id, cues) for id in {*rows, *(lessons.keys() & self.read.keys())}}
        self._learn({id: lesson for id, lesson in lessons.items() if id in offered and not lesson.warning}, offered)
        self._weigh({id: offered[id] for id in rows})
        cells = [self._cell(Cell(document, column), lessons.get(document.id)) for document in documents]
        orders = {one.day_first for one in lessons.values()} - {None} or {one.day_first for one in offered.values()} - {
            None
        }
        notation = Notation(day_first=orders.pop() if len(orders) == 1 else None)
        return [_with_value(cell, notation) if cell.text else cell for cell in cells]

    def _cell(self, cell: Cell, lesson: _Lesson | None) -> Cell:
        _, ranked, nothing = self._chances.get(cell.document.id, (None, [], None))
        if lesson:
            cell = replace(cell, text=lesson.text, confidence=1.0, span=lesson.span, is_confirmed=True)
            others = tuple(one for one in ranked if meaning(one.text) != meaning(lesson.text))
            return replace(cell, warning=lesson.warning, alternatives=others[:ALTERNATIVES])
        if nothing is not None and ranked and ranked[0].confidence >= max(nothing, LEAST_FILLED):
            text, span, confidence = ranked[0]
            return replace(cell, text=text, confidence=confidence, span=span, alternatives=tuple(ranked[1:]))
        return replace(cell, confidence=nothing, alternatives=tuple(ranked[:ALTERNATIVES]))

    def _lessons_in(self, said: Mapping[int, Said]) -> dict[int, _Lesson]:
        lessons = {}
        for id, one in said.items():
            with suppress(DocumentGone):
                lessons[id, one] = self._lessons.get((id, one)) or self._lesson(Layout(self._library.get(id)), one)
        self._lessons = lessons
        return {id: lesson for (id, _), lesson in lessons.items()}

    @staticmethod
    def _lesson(layout: Layout, said: Said) -> _Lesson:
        if not said.context:
            is_same = said.version in ("", version_of(layout.document))
            return _Lesson(said.text, None, None, "" if is_same else "The document has changed since.")
        if span := locate(said.judgement, layout.document):
            cue, written = None if said.text in ("yes", "no") else Cue.at(layout, span), span.of(layout.text)
            orders = [order for order in (True, False) if normalised(written, Notation(day_first=order)) == said.text]
            looks = (
                Cue.of_looks(written) if cue and cue.way != "label" and cue.kind not in ("duration", "money") else None
            )
            return _Lesson(said.text, span, cue, "", orders[0] if len(orders) == 1 else None, looks)
        words = one_line(said.judgement.verdict.text)
        return _Lesson(said.text, None, None, f"The document no longer has “{words[:80]}” as it did.")

    def _cues(self, lessons: Mapping[int, _Lesson], wanted: str) -> list[Cue]:
        """The newest. Looks are a weak cue, and are tried only where the reading came nowhere near the value."""
        cues = []
        for id, lesson in reversed(list(lessons.items())):
            is_surprise = id in self.read and lesson.span not in self.read[id].spans[:2]
            is_sought = wanted == "date" and lesson.cue and lesson.cue.kind == wanted  # Every date was weighed already.
            cues += [lesson.cue, lesson.looks if is_surprise and not is_sought else None]
        return list(dict.fromkeys(filter(None, cues)))[:MOST_CUES]

    def _offered(self, id: int, cues: Sequence[Cue]) -> Candidates:
        read = self.read[id]
        source, offered, tried = self._extended.get(id, (None, read, set()))
        if source is not read or not tried.issubset(cues):
            offered, tried = read, set()
        if new := [cue for cue in cues if cue not in tried]:
            known = np.isin(linear.keys_of(cue.feature for cue in new), offered.rows.keys)
            with suppress(DocumentGone):
                if lacking := [cue for cue, is_known in zip(new, known, strict=True) if not is_known]:
                    layout = Layout(self._library.load(id))
                    if spans := [span for cue in lacking for span in cue.find(layout)]:
                        offered = offered.including(spans, self.question(), layout)
        self._extended[id] = read, offered, set(cues)
        return offered

    def _learn(self, lessons: Mapping[int, _Lesson], offered: Mapping[int, Candidates]) -> None:
        state = [(lesson, offered[id]) for id, lesson in sorted(lessons.items())]
        if state != self._taught[0]:
            examples = [self._example(id, lesson, offered[id]) for id, lesson in sorted(lessons.items())]
            self._taught, self._chances = (state, _fitted([one for one in examples if one[1].any()])), {}

    def _example(self, id: int, lesson: _Lesson, offered: Candidates) -> tuple[Candidates, np.ndarray]:
        """The candidates, and which are right. The same value elsewhere, as in a subtotal, is not what was meant."""
        if lesson.span and lesson.cue:
            with suppress(DocumentGone):
                if lesson.span not in offered.spans:
                    offered = offered.including([lesson.span], self.question(), Layout(self._library.get(id)))
            return offered, np.array([False, *(span == lesson.span for span in offered.spans)])
        meant = meaning(lesson.text)
        return offered, np.array([not lesson.text, *(bool(lesson.text) and one == meant for one in offered.meanings)])

    def _weigh(self, offered: Mapping[int, Candidates]) -> None:
        new = {id: one for id, one in offered.items() if id not in self._chances or self._chances[id][0] is not one}
        if not new:
            return
        scores = np.concatenate([one.scores for one in new.values()])
        if weights := self._taught[1]:
            scores = scores + weights.scores(FeatureRows.stack([one.rows for one in new.values()])).ravel()
        parts = np.split(scores, np.cumsum([len(one.scores) for one in new.values()])[:-1])
        for (id, candidates), part in zip(new.items(), parts, strict=True):
            nothing, *chances = softmax(part).tolist()
            self._chances[id] = candidates, _ranked(candidates, chances), nothing


def _fitted(examples: Sequence[tuple[Candidates, np.ndarray]]) -> Weights | None:
    """A feature is freer to take weight the more of the confirmed values have it, as what they share is the rule."""
    if not examples:
        return None
    rows = FeatureRows.stack([candidates.rows for candidates, _ in examples])
    right = np.concatenate([right for _, right in examples])
    keys, places = np.unique(rows.keys, return_inverse=True)
    shared = np.bincount(places, np.repeat(right, rows.sizes), len(keys))
    freedom = np.clip(shared, 1, MOST_FREEDOM).astype(np.float32)
    offsets = np.concatenate([candidates.scores for candidates, _ in examples]) - MARGIN * right
    choices = linear.Rivals([len(candidates.scores) for candidates, _ in examples])
    freed = replace(rows, values=rows.values * freedom[places])
    weights = linear.train(freed, choices, right, L2, offsets=offsets, tolerance=0.01)
    return replace(weights, sparse=weights.sparse * freedom[:, None])


def _ranked(candidates: Candidates, chances: Sequence[float]) -> list[Alternative]:
    """Places that say the same are one answer, given by the likeliest of them."""
    totals, best = defaultdict[object, float](float), {}
    for chance, place in sorted(zip(chances, range(len(chances)), strict=True)):
        totals[candidates.meanings[place]] += chance
        best[candidates.meanings[place]] = place
    ranked = [
        Alternative(candidates.texts[best[key]], candidates.spans[best[key]], min(total, 1.0))
        for key, total in sorted(totals.items(), key=lambda pair: -pair[1])[: 2 * ALTERNATIVES]
    ]
    return [one for one in ranked if one.confidence >= LEAST_OFFERED or kind_of(one.text) != "text"][: ALTERNATIVES + 1]


def _with_value(cell: Cell, notation: Notation) -> Cell:
    """A date such as 03/04/2025 is read as the other rows write theirs. If they differ, it stays as it is written."""
    if cell.column.answer_type == "NUM:code":
        return cell
    text = normalised(cell.text, notation) if kind_of(cell.text) == "date" and not cell.is_confirmed else cell.text
    return replace(cell, text=text, value=value_in(text))
