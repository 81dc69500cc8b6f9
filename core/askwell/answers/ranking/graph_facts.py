"""The graph's facts as answers: they back an answer from the text, or stand as one of their own."""

from collections.abc import Sequence
from dataclasses import replace

from askwell.answers.model import Answer, Answers, Reason
from askwell.answers.query import Query
from askwell.answers.ranking.merging import value_of
from askwell.answers.results.citations import evidence_at
from askwell.knowledge.knowledge import Knowledge
from askwell.knowledge.model import FactAnswer

TRUST = {"imported": 0.95, "inferred": 0.7, "mined": 0.5}
"""What a sure fact is worth as an answer. A mined one is worth least: the readers judge its sentence better."""
ENOUGH = 0.4
"""The confidence at which a fact answers a question that the text left open."""


def with_facts(found: Answers, facts: Sequence[FactAnswer], query: Query, knowledge: Knowledge) -> Answers:
    facts = [fact for fact in facts if all(words.lower() in fact.reason.lower() for words in found.unmatched)]
    if not facts:
        return found

    def identity(text: str) -> object:
        return knowledge.same_entity(text) or value_of(text)

    answers = list(found.answers)
    places = {identity(text): place for place, one in reversed(list(enumerate(answers))) for text in one.spellings}
    for fact in facts:
        place = places.setdefault(identity(fact.text), len(answers))
        if place == len(answers):
            answers.append(_standing_alone(fact, query, knowledge))
        answers[place] = _backed(answers[place], fact)
    answers.sort(key=lambda answer: -answer.confidence)
    stages = (*found.stages, ("Facts", f"{len(facts)} found"))
    if answers[0].origin == "text" or answers[0].confidence < ENOUGH:
        # A weak fact does not take the place of the text's first answer.
        answers.sort(key=lambda answer: all(answer.text != first.text for first in found.answers[:1]))
        return replace(found, answers=_descending(answers), stages=stages)
    items = tuple(one for one in answers if one.origin != "text" and one.confidence >= ENOUGH)
    listed = items if found.form == "list" and len(items) > len(found.items) else found.items
    form = "fact" if found.form == "passage" else found.form
    return replace(found, answers=tuple(answers), answered=True, form=form, items=listed, stages=stages, unmatched=())


def _standing_alone(fact: FactAnswer, query: Query, knowledge: Knowledge) -> Answer:
    cited = [evidence_at(query, knowledge.index.library.get(id), span) for id, span in fact.evidence]
    text = cited[0].text if cited else fact.text
    variants = (fact.text,) if text != fact.text else ()
    return Answer(text, 0, tuple(one for one in cited if one.text == text), variants=variants)


def _backed(answer: Answer, fact: FactAnswer) -> Answer:
    confidence = TRUST[fact.source] * fact.confidence
    answer = replace(answer, why=(*answer.why, Reason("Facts", f"{fact.source}: {fact.reason}", 0)))
    if confidence <= answer.confidence:
        return answer
    return replace(answer, confidence=confidence, origin=fact.source, basis=fact.reason)


def _descending(answers: Sequence[Answer]) -> tuple[Answer, ...]:
    return tuple(replace(one, confidence=min(one.confidence, answers[0].confidence)) for one in answers)
