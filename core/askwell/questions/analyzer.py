"""Reading a question with the shipped weights and a user's adapters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from askwell.errors import AskwellError
from askwell.language.wordnet import wordnet
from askwell.once import once
from askwell.progress import Progress, silent
from askwell.questions import crf, ground, methods, scheme, softmax
from askwell.questions.adapter import Adapter, Lesson
from askwell.questions.analysis import Analysis, Clue, Correction
from askwell.questions.linear import Classes, Rows, Weights, keys_of
from askwell.questions.parsing import Parsed, parse, places_of, span_of, unit
from askwell.questions.pool import Pool, Predictions, Prepared, Reader, stack_typed
from askwell.questions.relation import focus_of, lexical_type, relation_of
from askwell.questions.senses import senses_of
from askwell.questions.shipped import Shipped, shipped
from askwell.questions.type_features import VECTORS, Marked, sense_features
from askwell.spans import Span
from askwell.store.arrays import Arrays

Types = Mapping[str, Sequence[str]]
"""The types to predict, each with the shipped types whose weights it inherits: none if it is new, several if merged."""

STANDARD_TYPES: Types = {code: (code,) for code in scheme.TYPES}
PULLS = {"spans": 3.0, "types": 1.0, "ground": 1.0}
CLUES = 8


@dataclass(frozen=True, eq=False)
class Analyzer:
    """Immutable, so one may go on answering while its successor is trained."""

    reader: Reader
    types: Types = field(default_factory=lambda: STANDARD_TYPES)
    adapters: Mapping[str, Adapter] = field(default_factory=lambda: dict.fromkeys(PULLS, Adapter()))
    lessons: Mapping[str, tuple[Correction, dict[str, Lesson]]] = field(default_factory=dict, repr=False)

    @staticmethod
    @once
    def shipped() -> "Analyzer":
        return Analyzer(Reader(shipped()))

    @property
    def weights(self) -> Shipped:
        return self.reader.shipped

    def analyze(self, question: str, correction: Correction = Correction()) -> Analysis:  # noqa: B008
        parsed = parse(question)
        prepared, tokens = self.reader.one(parsed), parsed.tokens
        informer, certainty = methods.marked_places(parsed, correction), 1.0
        if not informer:
            (informer,), (certainty,) = self._informers(Pool([prepared]))
        marked = Marked(parsed, informer, _known(correction.sense))
        chances = self._type_probabilities(*stack_typed([prepared.typed(informer, marked.sense, parsed)]))[0]
        ranked = sorted(zip(self.types, chances.tolist(), strict=True), key=lambda pair: -pair[1])
        if correction.answer_type:
            ranked = [
                (correction.answer_type, 1.0),
                *((code, 0.0) for code, _ in ranked if code != correction.answer_type),
            ]
        answer_type = ranked[0][0] if ranked else ""
        senses = senses_of(tokens[informer.start : informer.stop])
        constants = correction.ground_constants
        focus = focus_of(parsed, informer)
        return Analysis(
            question,
            tokens,
            correction.informer if correction.informer and certainty == 1.0 else span_of(tokens, informer),
            answer_type,
            tuple(ranked),
            self._ground_constants(parsed, informer) if constants is None else constants,
            correction,
            sense=marked.sense or self._likeliest_sense(senses, answer_type),
            senses=senses,
            focus=span_of(tokens, focus) if focus else None,
            lexical_type=lexical_type(parsed, informer),
            relation=relation_of(parsed, informer, focus),
            informer_probability=float(certainty),
            clues=self._clues(marked, answer_type)[:CLUES],
        )

    def explain(self, analysis: Analysis, answer_type: str, against: str | None = None) -> tuple[Clue, ...]:
        """Every feature's part in the log-odds of a type against another, or against the average type."""
        parsed = parse(analysis.question)
        marked = Marked(parsed, places_of(parsed.tokens, analysis.informer), _known(analysis.correction.sense))
        return self._clues(marked, answer_type, against)

    def pool(self, questions: Sequence[str], progress: Progress = silent) -> Pool:
        """Read one or more questions, for `predict` by this analyzer or any adapted from it."""
        return Pool(self.reader.all(questions, progress))

    def predict(self, pool: Pool) -> Predictions:
        informers, certainties = self._informers(pool)
        chances = self._type_probabilities(*pool.typed)
        moved = [place for place, question in enumerate(pool.questions) if question.informer != informers[place]]
        if moved:
            typed = stack_typed([pool.questions[place].typed(informers[place]) for place in moved])
            chances[moved] = self._type_probabilities(*typed)
        spans = [span_of(question.tokens, places) for question, places in zip(pool.questions, informers, strict=True)]
        return Predictions(spans, certainties, tuple(self.types), chances)

    def adapted(
        self, labelled: Sequence[tuple[str, Correction]], types: Types = STANDARD_TYPES, progress: Progress = silent
    ) -> "Analyzer":
        """The shipped models, taught exactly these labels. It is quickest from an analyzer taught nearly the same.

        A labelled type that `types` lacks is added as a new one.
        """
        labels = dict(labelled)
        unknown = sorted({label.answer_type for label in labels.values() if label.answer_type} - types.keys())
        types = {**{code: tuple(sources) for code, sources in types.items()}, **dict.fromkeys(unknown, ())}
        successor = Analyzer(self.reader, types)
        lessons = {
            text: known for text, label in labels.items() if (known := self.lessons.get(text)) and known[0] == label
        }
        if list(types.items()) != list(self.types.items()):
            lessons = {}
        new = [text for text in labels if text not in lessons]
        for text, prepared in zip(new, self.reader.all(new, progress), strict=True):
            lessons[text] = labels[text], successor._lessons(prepared, labels[text])
        choices = {
            "spans": crf.Spans,
            "types": lambda lengths: Classes(sum(lengths), len(types)),
            "ground": lambda lengths: Classes(sum(lengths), 2),
        }
        adapters = {}
        for done, (name, adapter) in enumerate(self.adapters.items()):
            progress("Learning from labels", done, len(PULLS))
            taught = [parts[name] for _, parts in lessons.values() if name in parts]
            adapters[name] = adapter.retrained(taught, choices[name], PULLS[name])
        return replace(successor, adapters=adapters, lessons=lessons)

    def adapter_arrays(self) -> dict[str, np.ndarray]:
        """What `adapted` learned, to be stored and given to `with_adapter`."""
        arrays = {
            "stamp": np.array(self.weights.stamp),
            "type_names": np.array(list(self.types), str),
            "type_sources": np.array([" ".join(sources) for sources in self.types.values()], str),
        }
        for name, adapter in self.adapters.items():
            arrays |= adapter.weights.arrays(name) if adapter.weights else {}
        return arrays

    def is_stale(self, arrays: Arrays) -> bool:
        """Whether an adapter was trained against other shipped weights, and so should be trained again."""
        return int(arrays["stamp"]) != self.weights.stamp

    def with_adapter(self, arrays: Arrays) -> "Analyzer":
        """A stale adapter still applies, since its weights are keyed by the names of features and types."""
        types = {
            str(code): tuple(sources.split())
            for code, sources in zip(arrays["type_names"], arrays["type_sources"], strict=True)
        }
        adapters = {name: Adapter(Weights.load(arrays, name) if f"{name}_keys" in arrays else None) for name in PULLS}
        return Analyzer(self.reader, types, adapters)

    def _informers(self, pool: Pool) -> tuple[list[range], np.ndarray]:
        learned = self.adapters["spans"].weights
        return pool.spans.best(pool.span_scores + learned.scores(pool.span_rows) if learned else pool.span_scores)

    @cached_property
    def _inheritance(self) -> np.ndarray:
        """A row for each shipped type and a column for each of ours: 1 where ours inherits from it."""
        inherits = [[code in sources for sources in self.types.values()] for code in scheme.TYPES]
        return np.array(inherits, np.float64)

    def _inherited(self, shipped_scores: np.ndarray) -> np.ndarray:
        """A merged type has its sources' odds together, and a new type the average shipped type's."""
        return np.log(np.exp(shipped_scores.astype(np.float64)) @ self._inheritance + ~self._inheritance.any(axis=0))

    def _type_probabilities(self, rows: Rows, shipped_scores: np.ndarray) -> np.ndarray:
        scores = self.adapters["types"].added_to(self._inherited(shipped_scores), rows)
        if not self.types:
            return scores
        return softmax.probabilities(scores.ravel(), Classes(*scores.shape).sizes).reshape(scores.shape)

    def _ground_rows(self, question: Parsed, informer: range) -> tuple[list[int], Rows, np.ndarray]:
        places = ground.content_places(question)
        rows = ground.ground_rows(question, informer, places, self.weights.commonness, self.weights.tree)
        return places, rows.without_vectors(), self.weights.ground.scores(rows)

    def _ground_constants(self, question: Parsed, informer: range) -> tuple[Span, ...]:
        places, rows, scores = self._ground_rows(question, informer)
        odds = self.adapters["ground"].added_to(scores, rows) @ [-1, 1]
        # The likeliest word is always one, or there would be nothing to search for.
        chosen = [place for place, one in zip(places, odds, strict=True) if one > 0 or one == odds.max()]
        return tuple(question.tokens[place].span for place in chosen)

    def _lessons(self, question: Prepared, label: Correction) -> dict[str, Lesson]:
        lessons, length = {}, len(question.tokens)
        marked = places_of(question.tokens, label.informer) if label.informer else range(0)
        rows, scores = question.typed(marked or question.informer, _known(label.sense))
        topic = unit(rows.dense[0, : 2 * len(question.vector)])
        if marked:
            offsets = crf.Spans([length]).forward(question.span_scores)
            lessons["spans"] = Lesson(question.span_rows, offsets, crf.marking(length, marked), topic)
        if label.answer_type:
            right = np.array([code == label.answer_type for code in self.types])
            lessons["types"] = Lesson(rows, self._inherited(scores)[0], right, topic)
        if label.ground_constants is not None:
            places, rows, scores = self._ground_rows(
                Parsed.of(question.text, question.tokens), marked or question.informer
            )
            chosen = np.array(
                [any(map(question.tokens[place].span.overlaps, label.ground_constants)) for place in places]
            )
            if places:
                lessons["ground"] = Lesson(rows, scores.ravel(), np.column_stack([~chosen, chosen]).ravel(), topic)
        return lessons

    def _leanings(self, names: Sequence[str], answer_type: str, against: str | None = None) -> np.ndarray:
        """How each named feature, then each dense dimension, favours a type over another or over the average."""
        codes, keys = list(self.types), keys_of(names)
        for code in filter(None, (answer_type, against)):
            if code not in codes:
                raise AskwellError(f"There is no answer type “{code}”.")
        contrast = np.zeros(len(codes)) if against else np.full(len(codes), -1 / len(codes))
        contrast[codes.index(answer_type)] += 1
        if against:
            contrast[codes.index(against)] -= 1
        inherited = self._inheritance / np.maximum(self._inheritance.sum(axis=0), 1) @ contrast
        parts = (
            (self.weights.types, inherited.astype(np.float32)),
            (self.adapters["types"].weights, contrast.astype(np.float32)),
        )
        return np.sum([np.concatenate([part.lookup(keys) @ by, part.dense @ by]) for part, by in parts if part], axis=0)

    def _clues(self, marked: Marked, answer_type: str, against: str | None = None) -> tuple[Clue, ...]:
        if not answer_type or (answer_type not in self.types and against is None):
            return ()
        tokens = marked.question.tokens
        features = {name: (value, places) for name, value, places in marked.features(methods.TYPES.families)}
        named, dense = np.split(self._leanings(list(features), answer_type, against), [len(features)])
        clues = [
            Clue(name, value * weight, (span_of(tokens, places),) if places else ())
            for (name, (value, places)), weight in zip(features.items(), named.tolist(), strict=True)
            if weight
        ]
        for (name, vector), weights in zip(VECTORS.items(), dense.reshape(len(VECTORS), -1), strict=True):
            spans = (span_of(tokens, marked.informer),) if "informer" in name else ()
            clues.append(Clue(name, float(vector(marked) @ weights), spans))
        return tuple(sorted(clues, key=lambda clue: -clue.weight))

    def _likeliest_sense(self, senses: tuple[str, ...], answer_type: str) -> str | None:
        """The sense whose hypernyms speak most for the type, with a head start for the commoner ones."""
        if len(senses) < 2 or answer_type not in self.types:
            return next(iter(senses), None)
        anchors = {sense for code in self.types[answer_type] for sense in scheme.TYPES[code].senses}
        features = [sense_features((sense,)) for sense in senses[:12]]
        names = list({name for found in features for name in found})
        leanings = dict(zip(names, self._leanings(names, answer_type).tolist(), strict=False))
        scores = [
            sum(map(leanings.__getitem__, found)) / 2
            + 2 * (not anchors.isdisjoint(wordnet().ancestors(sense)))
            - np.log1p(rank)
            for rank, (sense, found) in enumerate(zip(senses, features, strict=False))
        ]
        return senses[int(np.argmax(scores))]


def _known(sense: str | None) -> str | None:
    return sense if sense and sense in wordnet() else None
