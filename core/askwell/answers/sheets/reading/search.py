"""The places of a document that might fill a column's cell.

Values of the wanted kind and labelled fields are found by rule. The reranker sees a few lines around the likeliest,
and the reader only the best two or three of those, so a cell costs much the same however long the document is.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from heapq import nlargest

from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.names import is_common, is_kind_of_document, names_in, places_in, whole_name
from askwell.answers.sheets.reading.question import ANY, SPACED_CODE, ColumnQuestion
from askwell.answers.sheets.reading.thesaurus import fields_labelled, label_words
from askwell.answers.sheets.reading.windows import AFTER, Reading, Window
from askwell.answers.sheets.reading.wording import Wording
from askwell.language.models import neural
from askwell.language.parse.parses import parse_sentences
from askwell.spans import Span

VALUES, FIELDS, PLACES, ALONE = 30, 30, 40, 8
"""The most that are looked at of each source, and the most that the reranker is shown alone."""
VALUES_WEIGHED = 1000
RERANKED, READ, OVERHEAD = 2000, 800, 60
"""The characters that each model is given for one cell, and what one call costs beyond its own."""
LEAST_FIT = 0.08
SHORT_FIELD = 80


class CellSearch:
    def __init__(self, question: ColumnQuestion, layout: Layout) -> None:
        self.question, self.layout, self.text = question, layout, layout.text
        self.wording = Wording(question, layout)
        self.windows: list[Window] = []
        self.read_spans: set[Span] = set()
        self.entities: dict[Span, str] = {}
        self.named_places: set[Span] = set()
        self.own_relevance: dict[Span, float] = {}

    def run(self, *, neural_models: bool) -> list[Span]:
        if not self.layout.stems:
            return []
        self._open_windows()
        names = [
            span for window in (self._read() if neural_models else self.windows[:3]) for span in self._names(window)
        ]
        self.read_spans = set(map(self._tidied, self.read_spans))
        self.entities = {self._tidied(span): label for span, label in self.entities.items()}
        wanted = [span for span, label in self.entities.items() if label in self.question.entities]
        words = [*sorted(self.read_spans | self.named_places), *wanted, *map(self._tidied, names)]
        spans = list(filter(self._may_be, dict.fromkeys([*self.values, *self._fields(), *self._opening(), *words])))
        if neural_models:
            self._rerank_alone(spans)
        return spans

    def fit(self, span: Span) -> float:
        return self.question.fit(self.layout.kind(span), span.of(self.text))

    def is_named(self, span: Span) -> bool:
        return self.question.is_named_by(self.layout.label(span))

    @cached_property
    def values(self) -> list[Span]:
        """Those of a kind that may be wanted, likeliest first."""
        vague = 0.5 * self.question.kinds[ANY]
        fits = {span: self.fit(span) + vague * (kind != "number") for span, kind in self.layout.values.items()}
        suited = [span for span, fit in fits.items() if fit >= LEAST_FIT]
        if len(suited) > VALUES_WEIGHED:
            near = self.wording.thickest(PLACES)
            kept = {*suited[: VALUES_WEIGHED // 2], *suited[-VALUES_WEIGHED // 2 :]}
            suited = [one for one in suited if one in kept or any(abs(one.start - at.start) < 200 for at in near)]
        return nlargest(VALUES, suited, key=lambda span: fits[span] * (self.wording.promise(span) + 0.5))

    def _fields(self) -> list[Span]:
        asked, fields = label_words(self.question.name) | self.question.query.term_of.keys(), self.layout.fields

        def likeness(span: Span) -> int:
            return len(label_words(fields[span]) & asked) + 2 * (self.question.field in fields_labelled(fields[span]))

        return nlargest(FIELDS, fields, key=likeness)

    def _opening(self) -> list[Span]:
        """A letterhead may be the name that is wanted, unless it is only a word such as "Invoice"."""
        if self.question.entities:
            return [
                span for span in self.layout.opening if " " in (words := span.of(self.text)) or not is_common(words)
            ]
        return self.layout.opening if label_words(self.question.query.text) & label_words("title name called") else []

    def _may_be(self, span: Span) -> bool:
        """Where a value is surely wanted, words are offered only if the reader or a label has them stand for it."""
        if span.start >= span.end or self.layout.void.at(span.start) or "__" in span.of(self.text):
            return False
        if self.question.wants_someone and span in self.layout.opening and is_kind_of_document(span.of(self.text)):
            return False
        if self.layout.kind(span) == "time" and self.is_named(span) and self.layout.field_spans.at(span.start):
            return span in self.layout.fields  # A time means little without the day beside it.
        if self.question.kinds[ANY] > 0.1 or self.fit(span) >= LEAST_FIT:
            return True
        if span in self.layout.fields and self.is_named(span) and not self.question.is_insisted_on:
            return True
        if self.layout.kind(span) != "text":
            return self.question.wants_words and span in self.read_spans
        has_value = any(one.overlaps(span) for one in self.values)
        is_its_field = span in self.layout.fields and self.question.field in fields_labelled(self.layout.label(span))
        return not has_value and (span in self.read_spans or is_its_field)

    def _open_windows(self) -> None:
        places, opening = self.wording.thickest(PLACES), self.layout.sentences[:PLACES]
        values = [(span, AFTER) for span in self.values]
        elsewhere = [(span, 2 * AFTER) for span in (*places[:2], *opening[:1], *places[2:], *opening[1:])]
        room = RERANKED
        named = [(span, AFTER) for span in self._fields() if self.is_named(span)][:2]
        others = [*elsewhere, *values] if self.question.wants_words else [*values[:4], *elsewhere[:1], *values[4:]]
        for place, after in (*named, *others):
            sentence = self.layout.sentence_at(place.start)
            needed = Span(max(sentence.start, place.start - 80), min(sentence.end, place.end + after // 3))
            if room > 0 and not any(window.span.contains(needed) for window in self.windows):
                window = Window.around(self.layout, Span(place.start, min(place.end, place.start + AFTER)), after)
                self.windows += [window] if window.text else []
                room -= len(window.text) + OVERHEAD

    def _read(self) -> list[Window]:
        asked = self.question.query.worded
        scores = neural.reranker().scores(asked, [window.text for window in self.windows]).tolist()
        for window, score in zip(self.windows, scores, strict=True):
            window.relevance = score
        # The reranker knows nothing of the column's name or its field, which chose the first window.
        first, ranked = self.windows[:1], sorted(self.windows, key=lambda window: -(window.relevance or 0))
        chosen, room = [], READ
        for window in dict.fromkeys([*ranked[:1], *(first if self.question.field else ()), *ranked]):
            if room > 0:
                window.reading = Reading(neural.reader(), asked, window)
                self.read_spans.update(map(self._value_alone, window.reading.spans()))
                chosen.append(window)
                room -= len(window.text) + OVERHEAD
        return chosen

    def _rerank_alone(self, spans: Iterable[Span]) -> None:
        """A window holds several values. Here each is shown with only its label, or the words that lead up to it."""
        chosen = nlargest(
            ALONE, spans, key=lambda one: self.wording.promise(one) + (one in self.read_spans) + self.fit(one)
        )
        shown = []
        for span in chosen:
            sentence, label = self.layout.sentence_at(span.start), self.layout.label(span)
            lead = " ".join(self.text[max(sentence.start, span.start - 120) : span.start].split()[-14:])
            rest = " ".join(self.text[span.end : min(sentence.end, span.end + 60)].split()[:4])
            is_field = label and (self.layout.field_spans.at(span.start) or len(lead) <= len(label) + 2)
            words = span.of(self.text)[:SHORT_FIELD]
            shown.append(f"{label}: {words} " if is_field else f"{lead} {words} {rest}")
        scores = neural.reranker().scores(self.question.query.worded, shown)
        self.own_relevance = dict(zip(chosen, scores.tolist(), strict=True))

    def _names(self, window: Window) -> list[Span]:
        """Note the names of the wanted kind, and give those that only their capitals show."""
        question = self.question
        self.named_places.update(places_in(self.text, window.span, question.place_kinds))
        if question.entities and not self.named_places:
            for label, start, end in parse_sentences([(0, window.text)])[0].entities:
                if span := window.source(start, end):
                    self.entities[span] = label
        if question.kinds["code"] > 0.3:
            return [Span(*code.span()) for code in SPACED_CODE.finditer(self.text, window.span.start, window.span.end)]
        return names_in(self.text, window.span) if question.wants_someone else []

    def _value_alone(self, span: Span) -> Span:
        """Of "for a period of two years", only the duration, if one is wanted."""
        inside = [one for one in self.values if one.overlaps(span) and (self.fit(one) > 0.5 or one.contains(span))]
        return next(iter(inside or places_in(self.text, span, self.question.place_kinds)), span)

    def _tidied(self, span: Span) -> Span:
        """Part of a name stands for all of it. So does part of a short field, unless it is just what is wanted."""
        field = self.layout.field_spans.at(span.start)
        if span in self.named_places or span in self.values:
            return span
        if self.question.entities:
            span = whole_name(self.text, span, is_address=self.question.answer_type == "LOC:other")
        if not field or field not in self.layout.fields or field.end - field.start > SHORT_FIELD:
            return span
        span = Span(max(span.start, field.start), min(span.end, field.end))
        is_one_name = self.question.wants_someone and (
            self.text.startswith(",", span.end) or span.start > field.start + 5
        )
        has_remark = re.match(r" ?[<(]", self.text[span.end : span.end + 2])
        return span if is_one_name or has_remark or self.text[field.end - 1] == "." else field
