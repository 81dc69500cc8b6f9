"""Every ranking feature, under the stage that gives it, with the words that explain the stage's part in a rank.

A feature's name, "stage: what it measures", is stored with the shipped weights and with users' verdicts. So it must
keep its meaning: to measure something differently, declare a new one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from askwell.learning.trainer import sigmoid
from askwell.wording import counted

Features = dict["Feature", float]
"""A feature that is left out is 0."""


class Scale(NamedTuple):
    """How a quantity is turned into a feature's value, and back for display."""

    forward: Callable[[float], float]
    inverse: Callable[[float], float]


AS_IS = Scale(float, float)
LOG = Scale(math.log, math.exp)
LOG1P = Scale(math.log1p, math.expm1)
ROOT = Scale(math.sqrt, lambda value: value**2)


class Feature(str):
    """A declared name. Only `Stage.feature` makes one."""

    scale: Scale

    def of(self, quantity: float) -> Features:
        """This feature alone, with the quantity on its scale."""
        return {self: self.scale.forward(quantity)}

    def quantity(self, features: Features) -> float:
        """The inverse of `of`."""
        return self.scale.inverse(features.get(self, 0))


@dataclass(eq=False)
class Stage:
    prefix: str
    title: str
    explain: Callable[[Features], str]
    """What the stage saw in an answer, for its "why"."""
    features: list[Feature] = field(default_factory=list)

    def feature(self, name: str, scale: Scale = AS_IS) -> Feature:
        """Declare one of this stage's features."""
        feature = Feature(f"{self.prefix}: {name}" if self.prefix else name)
        feature.scale = scale
        self.features.append(feature)
        return feature

    def __str__(self) -> str:
        return self.title


class AgreementStage(Stage):
    """Whether the sentence has the same dates, or places, as the question."""

    def __init__(self, prefix: str, title: str) -> None:
        super().__init__(prefix, title, self._explain)
        self.agree, self.differ = self.feature("agree"), self.feature("differ")

    def _explain(self, seen: Features) -> str:
        return _first_present(seen, {self.agree: "agree", self.differ: "differ"}, "none to compare")


class ReaderStage(Stage):
    """Each neural reader has the same family of features."""

    def __init__(self, prefix: str, title: str) -> None:
        super().__init__(prefix, title, self._explain)
        self.read = self.feature("read")
        self.span_log_share = self.feature("span")
        self.span_share = self.feature("span share")
        self.first_choice = self.feature("first choice")
        self.over_no_answer = self.feature("over no answer")
        self.doubt = self.feature("doubt")
        self.strength = self.feature("strength")

    def _explain(self, seen: Features) -> str:
        doubt = ", but it doubts the passage" if seen.get(self.over_no_answer, 0) < 0 else ""
        return f"{seen[self.span_share]:.0%} for this span{doubt}" if self.read in seen else "not read"


def _first_present(seen: Features, words: dict[Feature, str], otherwise: str) -> str:
    return next((text for feature, text in words.items() if seen.get(feature)), otherwise)


def _explain_search(seen: Features) -> str:
    return f"passage {round(PASSAGE_RANK.quantity(seen)) + 1}, at {seen[PASSAGE_SCORE]:.0%} of the best"


SEARCH = Stage("search", "Primary search", _explain_search)
PASSAGE_SCORE = SEARCH.feature("score")
PASSAGE_RANK = SEARCH.feature("rank", LOG1P)
DOCUMENT_VOTES = SEARCH.feature("document")
TITLE_OVERLAP = SEARCH.feature("title and headings")
QUESTION_LENGTH = SEARCH.feature("question's words", LOG1P)


def _explain_form(seen: Features) -> str:
    words = {ENTITY: "a named entity", NUMBER: "a number", NOUN_PHRASE: "a noun phrase", LONG_PHRASE: "a phrase"}
    return _first_present(seen, words, "a reader's span")


FORM = Stage("form", "Candidate", _explain_form)
ENTITY = FORM.feature("entity")
NUMBER = FORM.feature("number")
NOUN_PHRASE = FORM.feature("noun phrase")
LONG_PHRASE = FORM.feature("long phrase")
OTHER_SPAN = FORM.feature("other span")
READERS_SPAN = FORM.feature("reader's span")
CANDIDATE_LENGTH = FORM.feature("length", LOG)
REPEATS_QUESTION = FORM.feature("repeats the question")
ONLY_REPEATS_QUESTION = FORM.feature("only repeats the question")
OPENS_WITH_PREPOSITION = FORM.feature("opens with a preposition")
CUTS_A_NAME = FORM.feature("cuts a name")


def _explain_type(seen: Features) -> str:
    if seen.get(KNOWN_AS_INFORMER):
        return "the documents call it what is asked for"
    fit = seen[TYPE_FITS]
    return "of the type asked for" if fit > 0 else "of another type" if fit < 0 else "by its shape and meaning"


TYPE = Stage("type", "Type match", _explain_type)
TYPE_MATCH = TYPE.feature("match")
TYPE_FITS = TYPE.feature("fits")
HOLDS_INFORMER = TYPE.feature("holds the informer")
KIND_OF_INFORMER = TYPE.feature("is a kind of the informer")
CALLED_INFORMER = TYPE.feature("called the informer")
KNOWN_AS_INFORMER = TYPE.feature("known as the informer")


def _explain_label(seen: Features) -> str:
    return f"{seen.get(LABEL_ASKED, 0):.0%} of its label is in the question" if IS_VALUE in seen else "it has no label"


LABEL = Stage("label", "Label or column", _explain_label)
IS_VALUE = LABEL.feature("a whole cell or value")
LABEL_ASKED = LABEL.feature("its words in the question")
LABEL_ALL_ASKED = LABEL.feature("all its words in the question")
LABEL_COVERS = LABEL.feature("the question's words in it")
LABEL_IS_INFORMER = LABEL.feature("has the informer")
LABEL_UNASKED = LABEL.feature("none of its words in the question")


def _explain_proximity(seen: Features) -> str:
    near = sum(seen.get(band, 0) for distance, band in WITHIN.items() if distance <= 8)
    return f"{near:.0%} of the question within 8 words"


PROXIMITY = Stage("proximity", "Proximity", _explain_proximity)
WITHIN = {distance: PROXIMITY.feature(f"within {distance}") for distance in (1, 2, 4, 8, 16, 1000)}
"""Each band of distance has a weight of its own: that is the learned decay."""

FILTER = Stage("filter", "Soft filter", lambda seen: f"{SENTENCE_CHANCE.quantity(seen):.0%} for its sentence")
SENTENCE_CHANCE: Feature = FILTER.feature("sentence", LOG)

OVERLAP = Stage(
    "overlap", "Word overlap", lambda seen: f"{seen[OVERLAP_WITH_TITLE]:.0%} of the question in its sentence and title"
)
SENTENCE_OVERLAP = OVERLAP.feature("sentence")
OVERLAP_WITH_TITLE: Feature = OVERLAP.feature("with title")
PASSAGE_OVERLAP = OVERLAP.feature("passage")
OVERLAP_BEFORE = OVERLAP.feature("sentence before")
OVERLAP_AFTER = OVERLAP.feature("sentence after")
CONSTANTS_FOUND = OVERLAP.feature("ground constants")
WORDS_FOUND = OVERLAP.feature("words", ROOT)
SYNONYMS_FOUND = OVERLAP.feature("synonyms")
NAMES_MISSING = OVERLAP.feature("names missing")
SENTENCE_LENGTH = OVERLAP.feature("length", LOG1P)
OPENS_PASSAGE = OVERLAP.feature("opens passage")


def _explain_sequence(seen: Features) -> str:
    return f"{counted(round(WORD_PAIRS.quantity(seen)), 'word pair')} as in the question"


SEQUENCE = Stage("sequence", "Word sequence", _explain_sequence)
WORD_PAIRS = SEQUENCE.feature("word pairs", ROOT)
RUN_BEFORE = SEQUENCE.feature("words before", ROOT)
RUN_AFTER = SEQUENCE.feature("words after", ROOT)


def _explain_grammar(seen: Features) -> str:
    return "same role as the asking word" if seen[SAME_ROLE] else "by its place in the parse"


GRAMMAR = Stage("grammar", "Dependency alignment", _explain_grammar)
EDGES_ALIGNED = GRAMMAR.feature("edges aligned")
NEAR_QUESTION_WORDS = GRAMMAR.feature("near the question's words")
NEAR_GOVERNOR = GRAMMAR.feature("near its governor")
SAME_ROLE = GRAMMAR.feature("same role")
SAME_PREPOSITION = GRAMMAR.feature("same preposition")

DATES = AgreementStage("dates", "Dates")
PLACES = AgreementStage("places", "Places")


def _explain_reranker(seen: Features) -> str:
    return f"{sigmoid(seen[RERANKER_SCORE]):.0%} that its sentence is relevant" if RERANKED in seen else "not scored"


RERANKER = Stage("reranker", "Reranker", _explain_reranker)
RERANKED = RERANKER.feature("scored")
RERANKER_SCORE = RERANKER.feature("score")
RERANKER_ABOVE_4 = RERANKER.feature("above 4")


def _explain_chunk(seen: Features) -> str:
    return (
        f"{sigmoid(seen[CHUNK_RELEVANCE]):.0%} that its passage answers"
        if CHUNK_RELEVANCE in seen and CHUNK_UNLISTED not in seen
        else "not among the best"
    )


CHUNK = Stage("passage", "Passage", _explain_chunk)
CHUNK_WORDS = CHUNK.feature("search by words")
CHUNK_MEANING = CHUNK.feature("search by meaning")
CHUNK_FUSION = CHUNK.feature("both searches", LOG)
CHUNK_OVERLAP = CHUNK.feature("overlap")
CHUNK_LENGTH = CHUNK.feature("length", LOG)
CHUNK_RELEVANCE: Feature = CHUNK.feature("reranker")
CHUNK_ABOVE_0 = CHUNK.feature("reranker above 0")
CHUNK_FOR_SITUATION = CHUNK.feature("gain by the situation")
CHUNK_FOR_ASKING = CHUNK.feature("gain without the situation")
CHUNK_SITUATED_MEANING = CHUNK.feature("meaning, with a situation")
CHUNK_CHANCE = CHUNK.feature("chance", LOG)
CHUNK_UNLISTED: Feature = CHUNK.feature("not among the best")
LEAST_CHANCE = 1e-4


def _explain_judge(seen: Features) -> str:
    return f"{sigmoid(seen[JUDGE_MARGIN]):.0%} for this word, {sigmoid(seen[JUDGE_STATED]):.0%} that the passage says"


JUDGE = Stage("judge", "Yes-or-no judge", _explain_judge)
JUDGE_MARGIN = JUDGE.feature("margin")
JUDGE_STATED = JUDGE.feature("stated")
JUDGE_YES = JUDGE.feature("yes")

READER = ReaderStage("reader", "Reader")
LARGE_READER = ReaderStage("large reader", "Large reader")

_CHEAP_STAGES = SEARCH, FORM, TYPE, LABEL, PROXIMITY, FILTER, OVERLAP, SEQUENCE, GRAMMAR, DATES, PLACES
STAGES = {stage.prefix: stage for stage in (*_CHEAP_STAGES, CHUNK, RERANKER, READER, LARGE_READER)}
"""Those that rank candidates, in the order of the "why"."""

# Only the confidence sees these, once mentions are merged into answers. They are no part of the "why".
CONFIDENCE = Stage("", "Confidence", lambda seen: "")
BIAS = CONFIDENCE.feature("bias")
SPELLING_CHANCE = CONFIDENCE.feature("merging: spelling", LOG)
NO_OTHER_SPELLING = CONFIDENCE.feature("merging: no other spelling")
POOLED_CHANCE = CONFIDENCE.feature("merging: pooled", LOG)
NO_OTHER_ANSWER = CONFIDENCE.feature("merging: no other answer")
SHIPPED_ODDS = CONFIDENCE.feature("confidence: shipped log-odds")
"""Kept with a judged answer's features: how sure the shipped models were of it."""
SHORT_ODDS = CONFIDENCE.feature("outcome: short answer")
SHORT_SHARE = CONFIDENCE.feature("outcome: share of the candidates", LOG)
SHORT_SHARE_OF_FACT = CONFIDENCE.feature("outcome: share, for a fact")
ASKS_FOR_FACT = CONFIDENCE.feature("outcome: asks for a fact")
FACT_WITHOUT_READING = CONFIDENCE.feature("outcome: a fact that the reader doubts")
HAS_SITUATION = CONFIDENCE.feature("outcome: has a situation")
FIRST_PERSON = CONFIDENCE.feature("outcome: first person")

# No model weighs these. They rule a candidate out.
OBJECTIONS = Stage("objection", "Objections", lambda seen: "")
NO_LONGER_SO = OBJECTIONS.feature("denied or replaced")
OTHER_TYPE = OBJECTIONS.feature("of another type")
OTHER_COLUMN = OBJECTIONS.feature("not in the column that is asked for")
OTHER_SUBJECT = OBJECTIONS.feature("the value of something else")

STAGE_OF: dict[str, Stage] = {
    feature: stage for stage in (*STAGES.values(), JUDGE, CONFIDENCE, OBJECTIONS) for feature in stage.features
}
"""Has every declared name."""
