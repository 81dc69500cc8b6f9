"""A yes-or-no question: the best chunk is found, and the judge says what it implies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.corpus import Corpus
from askwell.answers.features import Features
from askwell.answers.model import Answer, Answers, Form, Reason
from askwell.answers.passage_search import by_chance, relevance, reranked_chunks
from askwell.answers.query import Query
from askwell.answers.ranking.linear import question_class
from askwell.answers.ranking.outcome import UNMATCHED, shared_features
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.results.citations import NEAREST_SHOWN, evidence_in, quotation_around
from askwell.answers.retrieval.chunks import Chunk
from askwell.documents.structure.renderings import chunk_text
from askwell.learning.trainer import sigmoid, softmax
from askwell.search.ranking.bm25 import Passage
from askwell.spans import Span

JUDGED_CHARACTERS = 800
SURE_ENOUGH = 0.55
"""Below this the passage is shown for the reader to decide."""
_PLAIN_REPLY = re.compile(r"(?i)(?:A(?:nswer)?[:.] *)?(?:(?:yes|no)(?=[.,;:!]| [-–—])|[^.?!\n]{1,40}, (?:yes|no)\.)")
_CONDITION = re.compile(
    r"\b(?:(?:only |even )?if|unless|(?:as|so) long as|provided(?: that)?|subject to|except"
    r"|only (?:when|with|for|after)|on condition that)\b(?:[^,;.:()]|[.,:](?=\d))*",
    re.IGNORECASE,
)


class YesOrNo:
    def __init__(
        self, query: Query, ranker: Ranker, sources: Corpus, scope: Scope, passages: Sequence[Passage]
    ) -> None:
        self.query, self.ranker, self.sources, self.scope = query, ranker, sources, scope
        self.kind = question_class("")
        self.chunks = by_chance(reranked_chunks(query, scope, passages, sources), ranker, self.kind)

    @cached_property
    def logits(self) -> np.ndarray:
        """Of no, yes, and "it does not say"."""
        document, chunk = self.chunks[0].excerpt.document, self.chunks[0].span
        for block in document.blocks_over(self._deciding):
            opens = block.kind == "question" and self._deciding.start <= block.span.start
            if opens and block.lead and (said := _PLAIN_REPLY.match(document.text, block.span.start, block.span.end)):
                return self._by_reply(block.lead.of(document.text), is_yes="yes" in said[0][-4:].lower())
        text = chunk_text(document, quotation_around(document, chunk, JUDGED_CHARACTERS))
        return self.sources.judge().judge(self.query.text, text)

    def _by_reply(self, question: str, *, is_yes: bool) -> np.ndarray:
        """An FAQ says yes or no itself. The judge takes its question for a claim, so it is asked only whether that
        claim is ours or the opposite of ours."""
        logits = self.sources.judge().judge(self.query.text, " ".join(question.split()).rstrip("?") + ".")
        return logits if is_yes else logits[[1, 0, 2]]

    @property
    def word(self) -> str:
        return "yes" if self.logits[1] > self.logits[0] else "no"

    @property
    def features(self) -> Features:
        no, yes, unstated = softmax(self.logits).tolist()
        judged = {
            F.JUDGE_MARGIN: abs(np.log(yes / no)),
            F.JUDGE_STATED: np.log((yes + no) / unstated),
            F.JUDGE_YES: yes > no,
        }
        return shared_features(self.query, self.chunks[0]) | judged

    def answers(self) -> Answers:
        analysis, best = self.query.analysis, self.chunks[:NEAREST_SHOWN]
        nearest = tuple(evidence_in(self.query, chunk.excerpt.document, chunk.span, chunk.span) for chunk in best)
        if not self.chunks:
            return Answers(analysis, (), False, "yes-no")
        features = self.features
        right, found = (self.ranker.models[f"yes-no/{name}"].chance(features, self.kind) for name in ("right", "found"))
        right *= UNMATCHED if self.scope.unmatched else 1
        deciding = self._deciding
        evidence = evidence_in(self.query, self.chunks[0].excerpt.document, deciding, self.chunks[0].span)
        why = tuple(Reason(stage.title, stage.explain(features), self._weight(stage)) for stage in (F.CHUNK, F.JUDGE))
        answer = Answer(self.word, right, (evidence,), why, conditions=_conditions(self.chunks[0], deciding))
        other = "no" if self.word == "yes" else "yes"
        contrary = replace(
            answer, text=other, confidence=min(right, (1 - right) * sigmoid(features[F.JUDGE_STATED]).item())
        )
        is_given = not self.scope.unmatched and (right >= SURE_ENOUGH or found >= self.ranker.thresholds["yes-no"])
        stages = (F.CHUNK.title, f"{len(self.chunks)} reranked"), (F.JUDGE.title, "1 read")
        form: Form = "passage" if is_given and right < SURE_ENOUGH else "yes-no"
        return Answers(analysis, (answer, contrary), is_given, form, nearest=nearest, stages=stages)

    def _weight(self, stage: F.Stage) -> float:
        model = self.ranker.models["yes-no/right"]
        parts = (model.matrix([self.features])[0] - model.means) * model.weights[self.kind]
        return float(sum(part for name, part in zip(model.names, parts, strict=True) if F.STAGE_OF[name] is stage))

    @cached_property
    def _deciding(self) -> Span:
        """The best chunk's sentence that speaks most to the question."""
        chunk = self.chunks[0]
        rendering = chunk.excerpt.rendering
        pairs = zip(rendering.sentences, rendering.quotations, strict=True)
        own = [(sentence.of(rendering.text), quoted) for sentence, quoted in pairs if quoted.overlaps(chunk.span)]
        if len(own) < 2:
            return own[0][1] if own else chunk.span
        return own[relevance(self.query, [text for text, _ in own], self.sources).mean(axis=1).argmax()][1]


def _conditions(chunk: Chunk, deciding: Span) -> tuple[str, ...]:
    """The sentence's own ifs and exceptions, and the items of a list that "... if:" leads into."""
    document = chunk.excerpt.document
    for block in document.blocks_over(deciding):
        if block.kind == "list" and block.lead and _CONDITION.search(block.lead.of(document.text)):
            return tuple(" ".join(item.span.of(document.text).split()) for item in document.items_of(block))
    found = (" ".join(clause[0].split()) for clause in _CONDITION.finditer(deciding.of(document.text)))
    return tuple(clause for clause in found if clause.count(" ") > 1)
