"""What is a kind of what: by the graph, and by the documents that mining has yet to read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from askwell.knowledge.extraction.patterns import find_statements
from askwell.knowledge.graph.graph import Graph, among, listed
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import IS_A, IS_A_KEYS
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

    @classmethod
    def of(cls, graph: Graph, index: Index, sentences: Sequence[Sentence]) -> "Taxonomy":
        """All that the graph has, and what those of the sentences say that are not yet mined."""
        ((newest,),) = graph.store.rows("SELECT max(id) FROM claims")
        return cls(_stated(graph, index, sentences), _of_graph(graph, (newest, *graph.state())))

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


@lru_cache(1)
def _of_graph(graph: Graph, revision: tuple[int, ...]) -> Taxonomy:
    """`revision` is there to make the cache miss when the graph changes."""
    relations = listed(
        id for (id,) in graph.store.rows(f"SELECT id FROM relations WHERE {among('key')}", [listed(IS_A_KEYS)])
    )
    believed = graph.store.rows(
        f"""SELECT a.key, a.text, iif(min(origin) = {Origin.PATTERN:d}, lower(t.text), t.text)
            FROM claims c CROSS JOIN names h ON h.id = c.head
                CROSS JOIN names t ON t.id = c.tail CROSS JOIN names a ON a.entity = h.entity
            WHERE origin IN (0, 1, 2, 3, 4) AND {among("relation")} GROUP BY a.id, t.entity
            HAVING min(origin) != {Origin.REJECTED:d} AND max(confidence) >= {_LEAST_CONFIDENCE}
            ORDER BY max(confidence) DESC""",
        [relations],
    )
    labelled = graph.store.rows(
        "SELECT a.key, a.text, h.label FROM names h CROSS JOIN names a ON a.entity = h.entity WHERE h.label NOT NULL"
    )
    return Taxonomy([*labelled, *believed])


def _stated(graph: Graph, index: Index, sentences: Sequence[Sentence]) -> Iterator[tuple[str, str, str]]:
    # A search may parse on demand, but never downloads the parser.
    parsed = "documents" if index.annotations.enabled and is_fetched("spacy") else "(SELECT document id FROM annotated)"
    rows = graph.store.rows(
        f"SELECT id FROM {parsed} WHERE {among('id')} AND id NOT IN (SELECT document FROM mined)",
        [listed({sentence[0] for sentence in sentences})],
    )
    unmined = {document for (document,) in rows}
    chosen = [one for one in sentences if one[0] in unmined and _CLASSIFIES.search(one[2])][:_MOST_SENTENCES]
    parses = index.annotations.of_sentences([(document, span) for document, span, _ in chosen])
    for (_, span, text), parse in zip(chosen, parses, strict=True):
        tree = Tree.of_part(text, parse, span.start)
        for found in find_statements(tree, find_mentions(tree)):
            if found.relation == IS_A and found.origin is Origin.PATTERN:
                yield name_key(found.head.text), found.head.text, found.tail.text
