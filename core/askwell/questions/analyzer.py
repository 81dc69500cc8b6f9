"""Reading a question with the shipped weights and a user's adapters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from askwell.language.models.downloads import fetch_all
from askwell.language.wordnet import wordnet
from askwell.learning.adapter import Adapter, TrainingExample
from askwell.learning.linear import CandidateRows, Classes, FeatureRows, Weights, keys_of
from askwell.learning.npz import Arrays
from askwell.learning.trainer import softmax
from askwell.load_once import once
from askwell.progress import Progress, silent
from askwell.questions import ground_constants
from askwell.questions.analysis import FORMS, Analysis, Clue, Correction
from askwell.questions.answer_type.classifier import STANDARD_TYPES, Classifier, Types
from askwell.questions.answer_type.senses import senses_of
from askwell.questions.answer_type.type_features import Marked
from askwell.questions.featurized_pool import Predictions, Prepared, QuestionPool, QuestionPreparer, stack_typed
from askwell.questions.form.sides import sides_of
from askwell.questions.informer import crf
from askwell.questions.shipped_weights import Shipped, shipped
from askwell.questions.syntax.parsing import Parsed, asked_span, asking_part, parse, places_of, span_of, tokenize, unit
from askwell.questions.syntax.relation import focus_of, lexical_type, relation_of
from askwell.spans import Span

L2 = {"spans": 3.0, "types": 1.0, "ground": 1.0, "forms": 1.0}
"""The strength of the L2 penalty that keeps each adapter near the shipped weights."""
CLUES = 8
UNCORRECTED = Correction()


@dataclass(frozen=True, eq=False)
class Analyzer:
    """Immutable, so one may go on answering while its successor is trained."""

    preparer: QuestionPreparer
    types: Types = field(default_factory=lambda: STANDARD_TYPES)
    adapters: Mapping[str, Adapter] = field(default_factory=lambda: dict.fromkeys(L2, Adapter()))
    examples: Mapping[str, tuple[Correction, dict[str, TrainingExample]]] = field(default_factory=dict, repr=False)
    """Each question that it was adapted to, with its label and what that gave each adapter to train on."""
    base: "Analyzer | None" = None
    """Another project's analyzer, whose adapters this one keeps and adds to."""

    @staticmethod
    @once
    def shipped() -> "Analyzer":
        return Analyzer(QuestionPreparer(shipped()))

    @property
    def weights(self) -> Shipped:
        return self.preparer.shipped

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier(self.types, self.weights.types, self.adapters["types"].weights)

    def warm_up(self, progress: Progress = silent) -> None:
        """Download and load the models, so that the first question is as quick as the rest."""
        fetch_all(["spacy", "encoder"], progress)
        self.analyze("Which model is ready?")

    def analyze(self, question: str, correction: Correction = UNCORRECTED) -> Analysis:
        """Read a question. Each part that the correction gives overrules the models."""
        whole = parse(question)
        parsed, prepared = self.preparer.around(whole, correction.informer)
        tokens = parsed.tokens
        span, informer, certainty = correction.informer, places_of(tokens, correction.informer), 1.0
        if not span or not informer:
            (informer,), (certainty,) = self._informers(QuestionPool([prepared]))
            span = span_of(tokens, informer)
        marked = Marked(parsed, informer, _sense(correction))
        chances = self.classifier.probabilities(*stack_typed([prepared.typed(informer, marked.sense, parsed)]))[0]
        ranked = _ranked(self.types, chances, correction.answer_type)
        forms = _ranked(FORMS, self._form_probabilities(self.preparer.one(whole)), correction.form)
        answer_type = ranked[0][0] if ranked else ""
        senses, focus = senses_of(tokens[informer.start : informer.stop]), focus_of(parsed, informer)
        constants = correction.ground_constants
        return Analysis(
            question,
            tokenize(question),
            span,
            answer_type,
            ranked,
            self._ground_constants(whole, places_of(whole.tokens, span)) if constants is None else constants,
            correction,
            sense=marked.sense or self.classifier.likeliest_sense(senses, answer_type),
            senses=senses,
            focus=span_of(tokens, focus) if focus else None,
            lexical_type=lexical_type(parsed, informer),
            relation=relation_of(parsed, informer, focus),
            informer_probability=float(certainty),
            clues=self.classifier.clues(marked, answer_type)[:CLUES] if answer_type in self.types else (),
            form=forms[0][0],
            form_probabilities=forms,
            asked=asked_span(whole),
            sides=sides_of(asking_part(whole).tokens) if forms[0][0] == "comparison" else (),
        )

    def explain(self, analysis: Analysis, answer_type: str, against: str | None = None) -> tuple[Clue, ...]:
        """Every feature's part in the log-odds of a type against another, or against the average type."""
        parsed, _ = self.preparer.around(parse(analysis.question), analysis.informer)
        marked = Marked(parsed, places_of(parsed.tokens, analysis.informer), _sense(analysis.correction))
        return self.classifier.clues(marked, answer_type, against)

    def pool(self, questions: Sequence[str], progress: Progress = silent) -> QuestionPool:
        """Read one or more questions, for `predict` by this analyzer or any adapted from it."""
        return QuestionPool(self.preparer.all(questions, progress))

    def predict(self, pool: QuestionPool) -> Predictions:
        """Each question's informer and type, without the rest of `analyze`."""
        informers, certainties = self._informers(pool)
        chances = self.classifier.probabilities(*pool.typed)
        moved = [place for place, question in enumerate(pool.questions) if question.informer != informers[place]]
        if moved:
            typed = stack_typed([pool.questions[place].typed(informers[place]) for place in moved])
            chances[moved] = self.classifier.probabilities(*typed)
        spans = [span_of(question.tokens, places) for question, places in zip(pool.questions, informers, strict=True)]
        return Predictions(spans, certainties, tuple(self.types), chances)

    def adapted(
        self, labelled: Sequence[tuple[str, Correction]], types: Types = STANDARD_TYPES, progress: Progress = silent
    ) -> "Analyzer":
        """The shipped models, adapted to exactly these labels. It is quickest from an analyzer with nearly the same.

        A labelled type that `types` lacks is added as a new one.
        """
        labels = dict(labelled)
        unknown = sorted({label.answer_type for label in labels.values() if label.answer_type} - types.keys())
        types = {**{code: tuple(sources) for code, sources in types.items()}, **dict.fromkeys(unknown, ())}
        successor = Analyzer(self.preparer, types, base=self.base)
        known = self.examples if list(types.items()) == list(self.types.items()) else {}
        examples = {
            text: pair for text, pair in known.items() if (now := labels.get(text)) is pair[0] or now == pair[0]
        }
        new = [text for text in labels if text not in examples]
        for text, prepared in zip(new, self.preparer.all(new, progress), strict=True):
            examples[text] = labels[text], successor._training_examples(prepared, labels[text])
        choices: dict[str, Callable[[list[int]], CandidateRows]] = {
            "spans": crf.Spans,
            "types": lambda lengths: Classes(sum(lengths), len(types)),
            "ground": lambda lengths: Classes(sum(lengths), 2),
            "forms": lambda lengths: Classes(sum(lengths), len(FORMS)),
        }
        adapters = {}
        for done, (name, adapter) in enumerate(self.adapters.items()):
            progress("Learning from labels", done, len(L2))
            own = [parts[name] for _, parts in examples.values() if name in parts]
            adapters[name] = adapter.retrained(own, choices[name], L2[name], successor._base_weights(name))
        return replace(successor, adapters=adapters, examples=examples)

    def adapter_arrays(self) -> dict[str, np.ndarray]:
        """What `adapted` learned, to be stored and given to `with_adapter`."""
        arrays = {
            "stamp": np.array(self.weights.stamp),
            "type_names": np.array(list(self.types), str),
            "type_sources": np.array([" ".join(sources) for sources in self.types.values()], str),
        }
        for name, adapter in self.adapters.items():
            parts = vars(adapter.weights) if adapter.weights else {}
            arrays |= {f"{name}_{part}": array for part, array in parts.items()}
        return arrays

    def with_adapter(self, arrays: Arrays) -> "Analyzer":
        """An adapter outlasts the shipped weights it was trained on: it is keyed by names of features and types."""
        names, sources = arrays["type_names"].tolist(), arrays["type_sources"].tolist()
        types = {code: tuple(inherited.split()) for code, inherited in zip(names, sources, strict=True)}
        adapters = {name: Adapter(Weights.load(arrays, name) if f"{name}_keys" in arrays else None) for name in L2}
        return Analyzer(self.preparer, types, adapters)

    def on_top_of(self, arrays: Arrays) -> "Analyzer":
        """As `with_adapter`, but `adapted` then adds to those weights, where it would have replaced them."""
        loaded = self.with_adapter(arrays)
        return replace(loaded, base=loaded)

    def _base_weights(self, name: str) -> Weights | None:
        weights = self.base.adapters[name].weights if self.base else None
        if not self.base or not weights or name != "types":
            return weights
        same = np.array([[theirs == ours for ours in self.types] for theirs in self.base.types], np.float32)
        return Weights(weights.keys, weights.sparse @ same, weights.dense @ same)

    def _form_probabilities(self, question: Prepared) -> np.ndarray:
        rows, scores = question.formed()
        learned = self.adapters["forms"].weights
        return softmax(scores + learned.scores(rows)[0] if learned else scores)

    def _informers(self, pool: QuestionPool) -> tuple[list[range], np.ndarray]:
        learned = self.adapters["spans"].weights
        return pool.spans.best(pool.span_scores + learned.scores(pool.span_rows) if learned else pool.span_scores)

    def _ground_rows(self, question: Parsed, informer: range) -> tuple[list[int], FeatureRows, np.ndarray]:
        places = ground_constants.content_places(question)
        rows = ground_constants.ground_rows(question, informer, places, self.weights.commonness, self.weights.tree)
        return places, rows.without_vectors(), self.weights.ground.scores(rows)

    def _ground_constants(self, question: Parsed, informer: range) -> tuple[Span, ...]:
        places, rows, scores = self._ground_rows(question, informer)
        if learned := self.adapters["ground"].weights:
            scores = scores + learned.scores(rows)
        odds = (scores[:, 1] - scores[:, 0]).tolist()
        # The likeliest word is always one, or there would be nothing to search for.
        least = min(0, max(odds, default=0))
        return tuple(question.tokens[place].span for place, one in zip(places, odds, strict=True) if one >= least)

    def _training_examples(self, question: Prepared, label: Correction) -> dict[str, TrainingExample]:
        examples = {}
        if label.form:
            right = np.array([form == label.form for form in FORMS])
            examples["forms"] = TrainingExample(*question.formed(), right, question.vector)
        if len(question.tokens) < len(question.all_tokens):
            _, question = self.preparer.around(parse(question.text), label.informer)
        tokens = question.tokens
        marked = places_of(tokens, label.informer)
        informer = marked or question.informer
        rows, scores = question.typed(informer, _sense(label))
        topic = unit(rows.dense[0, : 2 * len(question.vector)])
        if marked:
            offsets = crf.Spans([len(tokens)]).forward(question.span_scores)
            examples["spans"] = TrainingExample(question.span_rows, offsets, crf.marking(len(tokens), marked), topic)
        if label.answer_type:
            right = np.array([code == label.answer_type for code in self.types])
            head = keys_of([f"informer's head={tokens[informer[-1]].lemma}"])
            new_word = () if self.weights.types.lookup(head).any() else tuple(head.tolist())
            examples["types"] = TrainingExample(rows, self.classifier.inherited(scores)[0], right, topic, new_word)
        if label.ground_constants is not None:
            tokens, informer = question.all_tokens, places_of(question.all_tokens, span_of(tokens, informer))
            places, rows, scores = self._ground_rows(Parsed.of(question.text, tokens), informer)
            chosen = np.array([any(map(tokens[place].span.overlaps, label.ground_constants)) for place in places])
            if places:
                examples["ground"] = TrainingExample(
                    rows, scores.ravel(), np.column_stack([~chosen, chosen]).ravel(), topic
                )
        return examples


def _ranked(names: Iterable[str], chances: np.ndarray, chosen: str | None) -> tuple[tuple[str, float], ...]:
    """Likeliest first, or a person's choice first and certain."""
    ranked = sorted(zip(names, chances.tolist(), strict=True), key=lambda pair: -pair[1])
    return ((chosen, 1.0), *((name, 0.0) for name, _ in ranked if name != chosen)) if chosen else tuple(ranked)


def _sense(correction: Correction) -> str | None:
    return correction.sense if correction.sense and correction.sense in wordnet() else None
