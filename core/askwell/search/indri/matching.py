"""Patterns become lists of matches."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from askwell.errors import AskwellError
from askwell.search.collection import Collection
from askwell.search.index.arrays import SHIFT, runs
from askwell.search.index.extents import NOTHING, Extents
from askwell.search.indri.tree import Elements, Pattern, Prefix, Proximity, QueryError, Synonyms, Within, Word
from askwell.search.indri.windows import ordered, unordered

MOST_EXPANSIONS = 5_000
MOST_MATCHES = 15_000_000
"""That a query may hold at once. It bounds the memory."""
_WORTH_CUTTING, _MOST_STACKED = 1_000, 500_000


class Matcher:
    """It remembers what it has matched, so it lasts for one query."""

    def __init__(self, collection: Collection) -> None:
        self.collection, self.snapshot = collection, collection.snapshot
        self._known: dict[Pattern, Extents] = {}
        self._cut: dict[tuple[Pattern, ...], list[Extents]] = {}
        self._held = 0

    def matches(self, pattern: Pattern) -> Extents:
        if isinstance(pattern, Word):
            if pattern.exact:
                return self.snapshot.positions(self.snapshot.settings.stem(pattern.text), pattern.text)
            return self.snapshot.positions(self.snapshot.stem(pattern.text))
        if pattern not in self._known:
            self._known[pattern] = found = self._find(pattern)
            self._held += len(found)
        return self._known[pattern]

    def document_counts(self, patterns: Sequence[Pattern]) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each pattern, the documents that it matches, and its count in each."""
        found: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        alike = defaultdict(list)
        for place, pattern in enumerate(patterns):
            if isinstance(pattern, Word) and not pattern.exact:
                found[place] = self.snapshot.postings(self.snapshot.stem(pattern.text))
            elif isinstance(pattern, Proximity):
                alike[pattern.kind, pattern.limit, len(pattern.operands)].append((place, pattern))
            else:
                found[place] = _per_document(self.matches(pattern))
        for group in alike.values():
            places, windows = zip(*group, strict=True)
            found.update(zip(places, self._window_counts(windows), strict=True))
        return [found[place] for place in range(len(patterns))]

    def _window_counts(self, windows: Sequence[Proximity]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Windows of one shape are found in one pass, each in a copy of the collection numbered after the last."""
        operands = list(map(self._operands, windows))
        if sum(len(matches) for lists in operands for matches in lists) > _MOST_STACKED:
            return [_per_document(_window(*pair)) for pair in zip(windows, operands, strict=True)]
        firsts = np.arange(len(windows) + 1) * len(self.snapshot)
        stacked = []
        for lists in zip(*operands, strict=True):
            whole, shifts = Extents.chained(lists), (firsts[:-1] << SHIFT).repeat(list(map(len, lists)))
            stacked.append(Extents(whole.begins + shifts, whole.ends + shifts, whole.weights))
        documents, counts = _per_document(_window(windows[0], stacked))
        cuts = documents.searchsorted(firsts).tolist()
        documents = documents % max(len(self.snapshot), 1)
        return [(documents[rows], counts[rows]) for rows in map(slice, cuts, cuts[1:])]

    def _operands(self, window: Proximity) -> list[Extents]:
        """A much commoner operand is cut down to the documents of the rarest."""
        if window.operands not in self._cut:
            lists = {operand: self.matches(operand) for operand in window.operands}
            rarest = min(lists.values(), key=len)
            for operand, matches in lists.items():
                if len(matches) > max(_WORTH_CUTTING, 4 * len(rarest)):
                    lists[operand] = matches.in_documents_of(rarest)
                    self._held += len(lists[operand])
            self._cut[window.operands] = self._checked([lists[operand] for operand in window.operands])
        return self._cut[window.operands]

    def _lists(self, patterns: Sequence[Pattern]) -> list[Extents]:
        return self._checked(list(map(self.matches, patterns)))

    def _checked(self, lists: list[Extents]) -> list[Extents]:
        if self._held + sum(map(len, lists)) > MOST_MATCHES:
            raise AskwellError(f"The query's patterns have more than {MOST_MATCHES:,} matches. Use rarer words.")
        return lists

    def _find(self, pattern: Pattern) -> Extents:
        match pattern:
            case Proximity():
                return _window(pattern, self._operands(pattern))
            case Synonyms(operands, None):
                return Extents.merged(self._lists(operands))
            case Synonyms(operands, tuple(weights)):
                lists = zip(self._lists(operands), weights, strict=True)
                return Extents.merged([_weighed(matches, weight / sum(weights)) for matches, weight in lists])
            case Elements(field, bounds):
                elements = self.collection.elements(field)
                if bounds is None:
                    return elements
                values = elements.values
                return NOTHING if values is None else elements[(bounds[0] <= values) & (values <= bounds[1])]
            case Within(inner, fields):
                (matches,) = self._lists([inner])
                for field in fields:
                    matches = matches.within(self.collection.elements(field))
                return matches
        assert isinstance(pattern, Prefix)
        words = self.snapshot.words_starting(pattern.text)
        if len(words) > MOST_EXPANSIONS:
            raise QueryError(f"more than {MOST_EXPANSIONS:,} words start so; give more letters.", pattern.span)
        return Extents.merged([NOTHING, *(self.matches(Word(word, exact=True)) for word in words)])


def _window(window: Proximity, operands: Sequence[Extents]) -> Extents:
    return (ordered if window.kind == "od" else unordered)(operands, window.limit)


def _weighed(matches: Extents, weight: float) -> Extents:
    return replace(matches, weights=weight * (np.ones(len(matches)) if matches.weights is None else matches.weights))


def _per_document(matches: Extents) -> tuple[np.ndarray, np.ndarray]:
    counted = matches.thinned()
    firsts, counts = runs(counted.documents)
    if counted.weights is not None and len(counted):
        counts = np.add.reduceat(counted.weights, firsts)
    return counted.documents[firsts], counts.astype(np.float64)
