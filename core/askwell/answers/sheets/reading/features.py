"""What is known of a candidate for a cell, in terms that hold for any column. The shipped weights are over these."""

import math
import re
from functools import cached_property

from askwell.answers.sheets.reading.names import is_common
from askwell.answers.sheets.reading.question import ANY, vector_of
from askwell.answers.sheets.reading.search import CellSearch
from askwell.answers.sheets.reading.thesaurus import ANY_FIELD, fields_labelled, label_words
from askwell.answers.sheets.reading.wording import OPENING
from askwell.answers.sheets.values import magnitude, meaning, value_in
from askwell.spans import Span

Features = dict[str, float]
LONG = 4000
"""The characters from which a document is sure to have values that look right and are not."""
CROSSED = 0.7


class CellFeatures:
    def __init__(self, search: CellSearch) -> None:
        self._search, self._question, self._layout = search, search.question, search.layout
        self._text, self._wording = search.text, search.wording

    def of(self, span: Span) -> Features:
        parts = self._of_kind, self._of_label, self._of_field, self._of_place, self._of_models
        return {name: float(value) for part in parts for name, value in part(span).items() if value}

    def of_nothing(self) -> Features:
        """For the choice to leave the cell empty."""
        readings = [window.reading.best for window in self._search.windows if window.reading]
        return {
            "nothing": 1,
            "nothing, length": math.log(len(self._text) / 1000 + 1) / 2,
            "nothing, a usual field": bool(self._question.field),
            "nothing, words wanted": self._question.kinds["text"],
            "nothing, any kind wanted": self._question.kinds[ANY],
            "nothing, reader's best": _clipped(max(readings, default=0)),
            "nothing, terms in the document": self._wording.share(0, len(self._layout.stems)),
        }

    def crossed(self, features: Features) -> Features:
        """Each also has a weight of its own for words and for values, and for long documents and for short."""
        cases = "words" if self._question.wants_words else "value", "long" if len(self._text) > LONG else "short"
        return features | {f"{case}: {name}": CROSSED * value for case in cases for name, value in features.items()}

    def _of_kind(self, span: Span) -> Features:
        search, question, words, kind = self._search, self._question, span.of(self._text), self._layout.kind(span)
        fit, own, entity = search.fit(span), label_words(words), search.entities.get(span)
        features = {
            "misfit": max(1 - fit - question.kinds[ANY], 0) ** 2 * (not search.is_named(span)),
            "reader's span": span in search.read_spans,
            "figures, a name wanted": question.wants_someone and bool(re.search(r"[\d@]", words)),
        }
        if kind == "text":
            return features | {
                "words, as wanted": fit,
                "the wanted kind of name": entity in question.entities,
                "another kind of name": bool(entity) and entity not in question.entities,
                "the wanted kind of place": span in search.named_places,
                "no capital, a name wanted": bool(question.entities) and words.islower(),
                "capitalised, a name wanted": bool(question.entities) and " " in words and words.istitle(),
                "common words, a name wanted": bool(question.entities) and is_common(words),
                "repeats the question": len(own & question.query.term_of.keys()) / max(len(own), 1),
                "length": math.log(len(words.split()) + 1) / 2 * (span not in self._layout.fields),
                "length of a field": math.log(len(words.split()) + 1) / 2 * (span in self._layout.fields),
                "is a label": words in self._labels,
                "blank": not own,
            }
        shown, alike, is_date = self._layout.shown(span), self._layout.of_kind[kind], kind == "date"
        return features | {
            "fits": fit,
            "a value, any kind wanted": question.kinds[ANY],
            "rivals": math.log(len(alike) + 1) / 2,
            "repeated": self._layout.repeats[meaning(shown)] > 1,
            "date in part": is_date and len(re.findall(r"\w+", shown)) < 3,
            "first date": is_date and alike[:1] == [span],
            "date at the top": is_date and span.start < OPENING,
            "date at the end": is_date and span.end > len(self._text) - OPENING > 2 * OPENING,
        }

    @cached_property
    def _labels(self) -> set[str]:
        return set(self._layout.fields.values()) - {span.of(self._text) for span in self._layout.opening}

    @cached_property
    def _first_labelled(self) -> dict[str, Span]:
        return {label: span for span, label in reversed(self._layout.fields.items())}

    def _of_label(self, span: Span) -> Features:
        if not (label := self._layout.label(span)):
            return {}
        query, own, name = self._question.query, label_words(label), label_words(self._question.name)
        asked = own & (name | query.term_of.keys() | query.synonym_of.keys())
        vector = vector_of(label.lower()[:100])
        to_name, to_question = (float(vector @ vector_of(words.lower())) for words in (self._question.name, query.text))
        is_whole = span in self._layout.fields
        return {
            "labelled": 1,
            "a whole field": is_whole,
            "a whole field of words": is_whole and self._layout.kind(span) == "text",
            "label has the question": len(query.terms_in(own)) / max(len(query.terms), 1),
            "label has the name": len(own & name) / max(len(name), 1),
            "label is what was asked": self._search.is_named(span),
            "words under the very label": is_whole
            and self._layout.kind(span) == "text"
            and self._search.is_named(span),
            "first with its label": self._first_labelled.get(label, span).overlaps(span),
            "label says nothing else": bool(own) and own == asked,
            "label says more": bool(asked) and len(own - asked) / len(own),
            "label like the name": 2 * to_name,
            "label like the question": 2 * to_question,
            "label much like either": 4 * max(max(to_name, to_question) - 0.5, 0),
        }

    def _of_field(self, span: Span) -> Features:
        if not (field := self._question.field):
            return {}
        layout, (own, rival), kind = self._layout, self._wording.cue_gaps(span), self._layout.kind(span)
        labelled, headed = fields_labelled(layout.label(span)), fields_labelled(layout.heading(span.start))
        alike = [one for one in layout.of_kind[kind][:20] if self._search.fit(one) > 0.5]
        is_bare, is_first = label_words(layout.label(span)) <= ANY_FIELD, field.habit == "first"
        value = value_in(layout.shown(span))
        return {
            "label of the field": field in labelled and not is_bare,
            "bare label of the field": field in labelled and is_bare,
            "label of another field": bool(labelled) and field not in labelled,
            "heading of the field": field in headed,
            "heading of another field": bool(headed) and field not in headed,
            "cue beside it": own <= 2,
            "cue near": own <= 8,
            "cue in its sentence": own < math.inf,
            "cue, said of the document": own < math.inf and self._wording.has_itself_as_subject(span),
            "rival cue in its sentence": rival < math.inf,
            "rival cue nearer": rival < own,
            "rival cue beside it": rival <= 3 and rival < own,
            "first, as usual": is_first and (layout.opening if kind == "text" else alike)[:1] == [span],
            "at the top, as usual": is_first and span.start < OPENING and (field in labelled or not labelled),
            "further down than usual": is_first and OPENING < span.start < len(self._text) - OPENING,
            "largest, as usual": field.habit == "largest" and bool(value and magnitude(value) == self._largest),
            "shorter than usual": field.habit == "months" and bool(value and value.unit not in ("month", "year")),
            "of the usual form": field.habit in ("mail", "web", "phone") and self._search.fit(span),
        }

    @cached_property
    def _largest(self) -> float:
        amounts = (value_in(self._layout.shown(span)) for span in self._search.values if self._search.fit(span) > 0.5)
        return max(map(magnitude, filter(None, amounts)), default=math.nan)

    def _of_place(self, span: Span) -> Features:
        layout, share, name_share = self._layout, self._wording.share, self._wording.name_share
        (first, last), (begin, end) = layout.words_of(span), layout.sentence_words(span)
        return {
            "said of the document": self._wording.has_itself_as_subject(span),
            "said of the document just before": self._wording.has_itself_as_subject(span, 20),
            "said of a namesake": self._wording.follows_a_namesake(span),
            "terms just before": share(max(first - 4, begin), first),
            "terms before": share(max(first - 14, begin), first),
            "terms just after": share(last, min(last + 4, end)),
            "terms in the sentence": share(max(first - 50, begin), min(last + 25, end)),
            "terms around": share(first - 30, last + 15),
            "name just before": name_share(max(first - 4, begin), first),
            "name just after": name_share(last, min(last + 2, end)),
            "at the top": span.start < OPENING,
            "name before": name_share(first - 35, first),
            "heading has the name": bool(label_words(layout.heading(span.start)) & label_words(self._question.name)),
            "first line": layout.opening[:1] == [span] and bool(self._question.entities),
            "opening line": span in layout.opening,
            "quoted or running": bool(layout.aside.at(span.start)),
            "far into its sentence": math.log(max(first - begin, 0) + 1) / 3,
        }

    def _of_models(self, span: Span) -> Features:
        windows, alone = self._search.windows, self._search.own_relevance
        holding = [window for window in windows if window.span.contains(span)]
        features: Features = {"in no window": not holding}
        if span in alone:
            behind = min(max(alone.values()) - alone[span], 10)
            features |= {"shown alone": 1, "relevance alone": alone[span] / 5 + 1, "less relevant alone": behind / 5}
        if relevances := [window.relevance for window in holding if window.relevance is not None]:
            top = max(window.relevance for window in windows if window.relevance is not None)
            features |= {"relevance": max(relevances) / 5 + 1, "less relevant": min(top - max(relevances), 10) / 5}
        readings = [window.reading for window in holding if window.reading]
        if read := [(*scores, reading.best) for reading in readings if (scores := reading.scores(span))]:
            exact, overlapping, best = max(read, key=lambda scores: scores[1])
            features |= {
                "read": 1,
                "reader's odds": _clipped(overlapping),
                "reader believes": math.tanh(overlapping / 3),
                "reader prefers another": min(best - overlapping, 10) / 5,
                "reader's bounds differ": self._layout.kind(span) == "text"
                and min(max(overlapping - exact, 0), 10) / 5,
                "reader's first": exact >= best - 1e-4,
            }
        return features


def _clipped(odds: float) -> float:
    return min(max(odds, -15), 15) / 5
