"""Search for sentences that imply a description, such as "painkiller that does not upset the stomach"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from askwell.errors import AskwellError
from askwell.knowledge.entailment.description import Description, content_words
from askwell.knowledge.entailment.negation import DENIAL
from askwell.knowledge.entailment.taxonomy import Sentence, Taxonomy, noun_forms, taxonomy_of, unmined_pairs
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Quotation
from askwell.language.text.sentences import split_sentences
from askwell.language.text.words import normal_words, stem
from askwell.search.index.index import Index
from askwell.spans import Span

_MOST_WORDS, _PASSAGES = 40, 40
_LEAST_SCORE = 0.3


@dataclass(frozen=True)
class Match:
    quotation: Quotation
    score: float
    chain: tuple[str, ...]
    """The steps from the sentence to the query, such as "Tylenol — is a → painkiller"."""

    @property
    def span(self) -> Span:
        return Span(self.quotation.start, self.quotation.start + len(self.quotation.text))

    @property
    def marks(self) -> tuple[Span, ...]:
        return self.quotation.marks


class EntailmentSearch:
    def __init__(self, graph: Graph, index: Index) -> None:
        self._graph, self._index = graph, index
        self._known: tuple[object, Taxonomy] = None, Taxonomy([])
        """A revision of the graph, and its taxonomy then."""

    def search(self, query: str) -> list[Match]:
        """Best first."""
        graph, index = self._graph, self._index
        words = [word.text.lower() for word in content_words(query)]
        if not 0 < len(words) <= _MOST_WORDS:
            raise AskwellError(f"Describe a thing in up to {_MOST_WORDS} words, as in: bird that cannot fly.")
        # Each word is sought alone too: a sentence that says what a painkiller is has none of the others.
        searches = [dict.fromkeys(words, 1.0), *(dict.fromkeys(noun_forms(word), 1.0) for word in words)]
        background = dict.fromkeys(one for weights in searches for one in _sentences(index, weights, _PASSAGES // 4))
        description = Description(query, self._taxonomy(list(background)))
        matches = []
        for id, span, text in {
            one for weights in description.searches() for one in _sentences(index, weights, _PASSAGES)
        }:
            if description.denies and not DENIAL.search(text):
                continue
            referents = [(name, place.shifted(-span.start)) for place, name in graph.mentions.referents(id, span)]
            score, marks, chain = description.fit(text, referents)
            if score >= _LEAST_SCORE:
                document, marked = index.library.get(id), tuple(sorted({mark.shifted(span.start) for mark in marks}))
                quotation = Quotation(document.name, document.title or document.name, text, span.start, marked)
                matches.append(Match(quotation, round(score, 4), chain))
        return sorted(matches, key=lambda one: (-one.score, len(one.quotation.text), one.quotation.document, one.span))

    def _taxonomy(self, sentences: Sequence[Sentence]) -> Taxonomy:
        """All that the graph has, and what those of the sentences say that are not yet mined."""
        if (revision := (self._graph.claims.newest(), *self._graph.state())) != self._known[0]:
            self._known = revision, taxonomy_of(self._graph)
        return Taxonomy(unmined_pairs(self._graph, self._index, sentences), self._known[1])


def _sentences(index: Index, weights: Mapping[str, float], passages: int) -> Iterator[Sentence]:
    """Those that have one of the words, in the best passages for them."""
    stems = set(map(stem, weights))
    for id, start, end, _ in index.snapshot().passages(weights, passages):
        passage = index.library.get(id).text[start:end]
        for span in split_sentences(passage):
            if not stems.isdisjoint(map(stem, normal_words(span.of(passage)))):
                yield id, span.shifted(start), span.of(passage)
