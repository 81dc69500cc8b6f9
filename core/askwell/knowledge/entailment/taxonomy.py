"""What is a kind of what: by the graph, and by the documents that mining has yet to read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from askwell.knowledge.extraction.patterns import find_statements
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import IS_A
from askwell.language.models.downloads import is_fetched
from askwell.language.parse.coreference import find_mentions
from askwell.language.parse.tree import Tree
from askwell.language.text.names import name_key
from askwell.language.wordnet import wordnet
from askwell.search.index.index import Index
from askwell.spans import Span

_LEAST_CONFIDENCE = 0.3
_MOST_SENTENCES = 30
_CLASSIFIES = re.compile(r"\b(?:(?:is|was|,) an?|are|such as|including|like|other)\b")

Sentence = tuple[int, Span, str]
"""Its document's id, its place there and its text."""


class Taxonomy:
    def __init__(self, pairs: Iterable[tuple[str, str, str]], wider: "Taxonomy | None" = None) -> None:
        """Each pair is a key of the specific, its name, and the name of the general. It adds to a `wider` taxonomy."""
        self._wider = wider
        self._above: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._below: dict[str, list[str]] = defaultdict(list)
        for key, specific, general in pairs:
            self._above[key].append((specific, general))
            self._below[general.lower().rpartition(" ")[2]].append(specific)

    def above(self, name: str) -> list[tuple[str, str]]:
        """The name as it is known, with each class that it is in."""
        opening, _, last = name_key(name).rpartition(" ")
        return [pair for form in noun_forms(last) for pair in self.above_key(f"{opening} {form}".strip())]

    def above_key(self, key: str) -> list[tuple[str, str]]:
        return self._above.get(key, []) + (self._wider.above_key(key) if self._wider else [])

    def below(self, noun: str) -> list[str]:
        """The members of the classes whose names end with a noun."""
        own = [name for form in wordnet().lemmas(noun) or [noun] for name in self._below.get(form, ())]
        return own + (self._wider.below(noun) if self._wider else [])


def noun_forms(word: str) -> list[str]:
    """A word as it might name a class's member: itself, in the singular, or a verb with "-ing"."""
    doings = (f"{verb.removesuffix('e')}ing" for verb in wordnet().lemmas(word, "v"))
    return list(dict.fromkeys([word, *wordnet().lemmas(word), *doings]))


def taxonomy_of(graph: Graph) -> Taxonomy:
    return Taxonomy(graph.types.labelled_and_stated(_LEAST_CONFIDENCE))


def unmined_pairs(graph: Graph, index: Index, sentences: Sequence[Sentence]) -> Iterator[tuple[str, str, str]]:
    """The pairs for a `Taxonomy` that sentences state, if mining has not yet read them."""
    # A search may parse on demand, but never downloads the parser.
    can_parse = index.annotations.enabled and is_fetched("spacy")
    unmined = graph.mined.unread({sentence[0] for sentence in sentences}, annotated_only=not can_parse)
    chosen = [one for one in sentences if one[0] in unmined and _CLASSIFIES.search(one[2])][:_MOST_SENTENCES]
    parses = index.annotations.of_sentences([(document, span) for document, span, _ in chosen])
    for (_, span, text), parse in zip(chosen, parses, strict=True):
        tree = Tree.of_part(text, parse, span.start)
        for found in find_statements(tree, find_mentions(tree)):
            if found.relation == IS_A and found.origin is Origin.PATTERN:
                yield name_key(found.head.text), found.head.text, found.tail.text
