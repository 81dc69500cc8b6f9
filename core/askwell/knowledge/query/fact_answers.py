"""The facts that answer a question."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.inference.fact_chains import chains_of
from askwell.knowledge.model import CONCEPT, MENTIONED_IN, Fact, FactAnswer, Origin, path_in_words
from askwell.knowledge.relations import root, wordings
from askwell.language.text.names import name_key
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.questions.analysis import Analysis
from askwell.spans import Span

_LONGEST_NAME = 8
_LEAST_COVERAGE, _LEAST_CONFIDENCE = 0.6, 0.25
_MOST_ANSWERS, _MOST_FACTS = 8, 40
_NUMBER = re.compile(r"^\W*\d[\d.,:/-]*(?!\w)|\b\d{4}$")
"""As in "12 km" and "May 1815", but not "Apollo 11"."""
_KINDS = {
    "HUM:ind": {"person", "organisation", "thing"},
    "HUM:gr": {"organisation", "nationality", "person", "place", "thing"},
    "LOC": {"place", "organisation", "thing"},
    "NUM:date": {"date"},
    "NUM": set(),
}


@dataclass(frozen=True)
class _Wording:
    relation: int
    roots: frozenset[str]
    ending: str
    backward: bool


class FactAnswerer:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._named: tuple[int | None, dict[str, list[_Wording]]] = None, {}
        """The newest relation, and the wordings of the named ones up to it."""

    def answers_to(self, analysis: Analysis, documents: Collection[int] | None) -> list[FactAnswer]:
        graph = self._graph
        content = {place: root(word) for place, token in enumerate(analysis.tokens) for word in _content(token.text)}
        named = _names(graph, analysis, content)
        roles = analysis.relation.roles if analysis.relation else ()
        role = next((role.name for role in roles if role.asked), "value")
        typing = {place for place in content if analysis.informer.contains(analysis.tokens[place].span)}
        best: dict[int, tuple[float, Fact, bool]] = {}
        barred = {entity for entity, _ in named}
        for entity, places in named:
            rest = {place: word for place, word in content.items() if place not in places}
            wanted: dict[bool, dict[int, float]] = {False: {}, True: {}}
            for wording in self._wordings(frozenset(rest.values())):
                # What the fact leaves unexplained, as "first" in "Who was his first wife?", makes it a worse answer.
                unexplained = sum(word not in wording.roots and place not in typing for place, word in rest.items())
                if (coverage := (len(wording.roots) + 1) / (len(wording.roots) + 1 + unexplained)) >= _LEAST_COVERAGE:
                    shares = wanted[_asks_for_head(wording, role)]
                    shares[wording.relation] = max(coverage, shares.get(wording.relation, 0))
            for backward, shares in wanted.items():
                for fact in graph.facts.around(entity, backward, _MOST_FACTS, relations=shares) if shares else ():
                    answer, confidence = fact.ids[0 if backward else 2], fact.confidence * shares[fact.ids[1]]
                    if fact.verdict is False:  # Nor may the sentence's own wording bring it back.
                        barred.add(answer)
                    elif confidence > best.get(answer, (_LEAST_CONFIDENCE,))[0]:
                        best[answer] = confidence, fact, backward
        best = {answer: found for answer, found in best.items() if answer not in barred}
        kinds = {name.id: name.kind for name in graph.names.with_ids(best)} if best else {}
        fitting = (
            best[id] for id in sorted(best, key=lambda id: -best[id][0]) if _fits(graph, id, kinds[id], analysis)
        )
        answers = (_answer(graph, *found, documents) for found in fitting)
        return list(islice((answer for answer in answers if answer.evidence or documents is None), _MOST_ANSWERS))

    def _wordings(self, roots: frozenset[str]) -> Iterator[_Wording]:
        """The ways to say a relation that use no word but the question's."""
        if (newest := self._graph.relations.newest()) != self._named[0]:
            self._named = newest, _named_relations(self._graph)
        for word in roots:
            yield from (wording for wording in self._named[1].get(word, ()) if wording.roots <= roots)
            for id, words in self._graph.relations.worded(word):
                if all(part in roots or part in STOPWORDS for part in words):
                    yield _Wording(id, frozenset(words) - STOPWORDS, words[-1], False)


def _content(text: str) -> list[str]:
    return [word for word in normal_words(text) if word not in STOPWORDS]


def _names(graph: Graph, analysis: Analysis, content: Collection[int]) -> list[tuple[int, range]]:
    """The entities that the question names, each with its tokens. A longer name hides those inside it."""
    tokens = analysis.tokens
    runs = [range(a, b + 1) for a in content for b in content if a <= b < a + _LONGEST_NAME]
    keys = {name_key(analysis.question[tokens[run[0]].span.start : tokens[run[-1]].span.end]): run for run in runs}
    found: list[tuple[int, range]] = []
    for name in sorted(graph.names.with_keys(keys), key=lambda name: -len(keys[name.key])):
        run = keys[name.key]
        is_name = not name.kind or any(not tokens[place].text.islower() for place in run) or analysis.question.islower()
        if name.kind != CONCEPT and is_name and not any(set(run) & set(taken) for _, taken in found):
            found.append((name.entity, run))
    return found[:3]


def _named_relations(graph: Graph) -> dict[str, list[_Wording]]:
    """The ways to say the named relations, each under one of its roots."""
    found: dict[str, list[_Wording]] = {}
    for id, key in graph.relations.named():
        for words, backward in wordings(key):
            if roots := frozenset(map(root, _content(words))):
                found.setdefault(min(roots), []).append(_Wording(id, roots, words.split()[-1], backward))
    return found


def _asks_for_head(wording: _Wording, role: str) -> bool:
    if wording.ending == "by":
        asked_roles: Sequence[str] = ("object",)
    else:
        asked_roles = ("subject", "object", "value") if wording.ending in STOPWORDS else ("subject", "of")
    return (role in asked_roles) != wording.backward


def _fits(graph: Graph, entity: int, kind: str, analysis: Analysis) -> bool:
    kinds = _KINDS.get(analysis.answer_type, _KINDS.get(analysis.answer_type.partition(":")[0]))
    if kind == "":  # Of an imported name that no document mentions, there is only the spelling to go by.
        return kinds is None or bool(_NUMBER.search(graph.names.text(entity))) == analysis.answer_type.startswith("NUM")
    return kind != "date" if kinds is None else kind in kinds


def _answer(
    graph: Graph, confidence: float, fact: Fact, backward: bool, documents: Collection[int] | None
) -> FactAnswer:
    answer, reason, stating = fact.ids[0 if backward else 2], str(fact), fact
    if fact.origin is Origin.INFERRED:
        for chain in islice(chains_of(graph, fact), 1):
            reason, stating = f"{fact}, inferred from: {path_in_words(chain)}", chain[0 if backward else -1]
    places = graph.claims.places(stating.ids, 20) if stating.ids[1] != MENTIONED_IN else []
    spans: list[tuple[int, Span]] = [(id, head if stating.ids[0] == answer else tail) for id, head, tail in places]
    evidence = [
        (id, graph.mentions.nearest_name(id, answer, span))
        for id, span in spans
        if documents is None or id in documents
    ]
    return FactAnswer(
        fact.head if backward else fact.tail, confidence, fact.source, reason, tuple(dict.fromkeys(evidence))[:3]
    )
