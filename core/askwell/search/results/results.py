"""The results of a search. They stay arrays until they are looked at."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from askwell.documents.model import Document
from askwell.search.index.arrays import LOW, SHIFT, best
from askwell.search.index.extents import Extents
from askwell.search.indri.matching import Matcher
from askwell.search.indri.tree import Pattern, Word, walk
from askwell.search.model import KINDS, Hit, Implication, Kind, ScorePart, SearchRequest, Snippet
from askwell.search.results.snippets import implying_snippet, snippet
from askwell.search.suggestions import corrected_query
from askwell.spans import Span


@dataclass(frozen=True)
class Ranking:
    """What a model makes of a query: scored spans in no order."""

    spans: Extents
    scores: np.ndarray
    patterns: Callable[[], Sequence[Pattern]]
    """Those that a snippet marks."""
    explain: Callable[[int], ScorePart]
    kinds: np.ndarray | None = None
    """Places in `KINDS`."""
    entities: Sequence[str] | None = None
    added: Mapping[str, float] = field(default_factory=dict)
    implications: Mapping[int, Implication] = field(default_factory=dict)
    """By document."""
    passages: Mapping[int, Span] = field(default_factory=dict)
    """For a document that was found more by its meaning than by its words, the chunk to show."""

    def best(self, limit: int, name_order: np.ndarray) -> np.ndarray:
        return best(self.scores, limit, name_order[self.spans.documents])


class Results:
    """Hits, best first. A *rank* counts them from 0."""

    def __init__(
        self, request: SearchRequest, ranking: Ranking, matcher: Matcher, coverage: float, notes: Sequence[str]
    ) -> None:
        self.request, self.notes = request, tuple(notes)
        self.coverage = coverage
        """The share of the collection's words that had the annotations the query needs."""
        self.added = ranking.added
        """The words that feedback added, with their weights."""
        self.has_extras = bool(ranking.entities or ranking.implications or ranking.kinds is not None)
        """Whether a hit may be more than a span that matches: a name, an implication, or another kind."""
        self.total = len(ranking.scores)
        self._ranking, self._matcher, self._snapshot = ranking, matcher, matcher.snapshot
        self._places = ranking.best(request.limit, self._snapshot.name_order)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __getitem__(self, rank: int) -> Hit:
        return self.hits[rank]

    @cached_property
    def hits(self) -> list[Hit]:
        return list(map(tuple.__new__, repeat(Hit), self.rows()))  # Twice as quick as calling Hit.

    def rows(self) -> Iterator[tuple[str, float, int, int, Kind, str | None]]:
        """The hits as bare tuples, which are quicker to make."""
        ranking, places = self._ranking, self._places
        begins = ranking.spans.begins[places]
        return zip(
            self._snapshot.names[begins >> SHIFT].tolist(),
            ranking.scores[places].tolist(),
            (begins & LOW).tolist(),
            (ranking.spans.ends[places] & LOW).tolist(),
            repeat(KINDS[0]) if ranking.kinds is None else map(KINDS.__getitem__, ranking.kinds[places].tolist()),
            repeat(None) if ranking.entities is None else map(ranking.entities.__getitem__, places.tolist()),
            strict=False,
        )

    def document(self, rank: int) -> Document:
        return self._snapshot.document(self._number(rank))

    def chain(self, rank: int) -> tuple[str, ...]:
        """The steps from a hit's words to the query's, if it was found by what it implies."""
        implication = self._ranking.implications.get(self._number(rank))
        return implication.chain if implication else ()

    def snippet(self, rank: int) -> Snippet:
        place, number = self._places[rank], self._number(rank)
        if implication := self._ranking.implications.get(number):
            return implying_snippet(self._snapshot.layout(number), implication)
        hit = self._ranking.spans[place : place + 1]
        if chunk := self._ranking.passages.get(number):
            begin, end = self._snapshot.layout(number).words_in(chunk.start, chunk.end)
            hit = Extents(hit.begins + begin, hit.begins + end)
        return snippet(self._snapshot, hit, self._marked, bool(self[rank].entity))

    def explain(self, rank: int) -> ScorePart:
        with np.errstate(all="ignore"):
            return self._ranking.explain(int(self._places[rank]))

    def suggestion(self) -> str | None:
        """The query with its unknown words mended, if any can be."""
        words = [one.text for pattern in self._ranking.patterns() for one in walk(pattern) if isinstance(one, Word)]
        return corrected_query(self._snapshot, self.request.query, words)

    def _number(self, rank: int) -> int:
        return int(self._ranking.spans.documents[self._places[rank]])

    @cached_property
    def _marked(self) -> list[Extents]:
        return [self._matcher.matches(pattern) for pattern in dict.fromkeys(self._ranking.patterns())]
