"""A few lines of a document as the models are shown them, and what the reader makes of those."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from askwell.answers.sheets.reading.layout import Layout
from askwell.documents.structure.renderings import render
from askwell.language.models.neural import Reader
from askwell.spans import Span

BEFORE, AFTER = 210, 110
"""The characters shown around a place: what a value is comes before it more often than after."""
SHORT_LINE = 60
LONGEST_ANSWER = 30
"""In word pieces."""
SPANS_TAKEN = 3


@dataclass(eq=False)
class Window:
    span: Span
    text: str
    source_text: str
    origins: np.ndarray
    """For each character of `text`, its place in the document, or -1."""
    relevance: float | None = None
    reading: "Reading | None" = None

    @classmethod
    def around(cls, layout: Layout, place: Span, after: int = AFTER) -> "Window":
        span = _extent(layout, place, after)
        rendering = render(layout.document, span)
        is_own = rendering.copies is None
        first, last = (span.start, span.end) if is_own else (0, len(rendering.text))
        sources = np.arange(first, last) if is_own else np.full(last, -1)
        for copy, start in rendering.copies or ():
            sources[copy.start : copy.end] = np.arange(start, start + copy.end - copy.start)
        text, origins = "", list[int]()
        for sentence in rendering.sentences:
            for word in re.finditer(r"\S+", sentence.of(rendering.text)):
                start = sentence.start + word.start() - first
                text += word[0] + " "
                origins += [*sources[start : start + len(word[0])].tolist(), -1]
            if text[-2:-1].isalnum():  # The readers know no line breaks.
                text = text[:-1] + ". "
                origins.append(-1)
        return cls(span, text.rstrip(), layout.text, np.array(origins, int))

    def source(self, start: int, end: int) -> Span | None:
        """Where the document has some of its characters, if it has them together in one paragraph or cell."""
        words = re.search(r"[\w$€£¥(+-](?:.*[\w%)])?", self.text[start:end])
        if not words:
            return None
        places = self.origins[start + words.start() : start + words.end()]
        own = places[places >= 0]
        is_whole = len(own) == len(words[0].replace(" ", "")) and bool((np.diff(own) > 0).all())
        if not is_whole or own[-1] - own[0] > 2 * len(places) + 8:
            return None
        span = Span(int(own[0]), int(own[-1]) + 1)
        return None if re.search(r"\t|\n\s*\n", span.of(self.source_text)) else span


class Reading:
    """A reader's scores for the spans of a window, as log-odds against its holding no answer."""

    def __init__(self, reader: Reader, question: str, window: Window) -> None:
        logits = reader.read(question, window.text)
        filled = logits.offsets[:, 0] < logits.offsets[:, 1]
        self._window, self._offsets = window, logits.offsets[filled]
        self._starts, self._ends = (
            logits.starts[filled] - logits.no_answer[0],
            logits.ends[filled] - logits.no_answer[1],
        )
        self._firsts, self._lasts = window.origins[self._offsets[:, 0]], window.origins[self._offsets[:, 1] - 1]
        pairs = self._starts[:, None] + self._ends
        self._pairs = np.where(np.tril(np.triu(np.ones_like(pairs, bool)), LONGEST_ANSWER), pairs, -np.inf)
        self.best = float(self._pairs.max(initial=-20))

    def spans(self) -> Iterator[Span]:
        """The reader's own choices, as far as they come near its first."""
        text = self._window.text
        for place in np.argsort(-self._pairs, axis=None)[:SPANS_TAKEN]:
            first, last = divmod(int(place), len(self._pairs))
            start, end = int(self._offsets[first, 0]), int(self._offsets[last, 1])
            cuts = any(text[max(edge - 1, 0) : edge + 1].isalnum() and 0 < edge < len(text) for edge in (start, end))
            if self._pairs[first, last] > self.best - 5 and not cuts and (span := self._window.source(start, end)):
                yield span

    def scores(self, span: Span) -> tuple[float, float] | None:
        """Of exactly these words, and of the best answer that overlaps them. None if it was not shown them."""
        inside = np.flatnonzero((self._lasts >= span.start) & (self._firsts >= 0) & (self._firsts < span.end))
        if not len(inside):
            return None
        first, last = inside[0], inside[-1]
        return float(self._starts[first] + self._ends[last]), float(self._pairs[: last + 1, first:].max())


def _extent(layout: Layout, place: Span, after: int) -> Span:
    """Whole sentences where they fit, and else whole words. In a table it is the row."""
    document, (starts, ends) = layout.document, layout.bounds
    if table := document.table_at(place.start):
        return table.row_span(table.row_at(place.start))
    low, high = max(place.start - BEFORE, 0), min(place.end + after, len(layout.text))
    for grid in document.grids:
        low = max(low, grid.span.end + 1) if grid.span.end < place.start else low
        high = min(high, grid.span.start) if grid.span.start >= place.end else high
    first, last = layout.sentence_at(low), layout.sentence_at(high - 1)
    own_first, own_last = layout.sentence_at(place.start), layout.sentence_at(place.end - 1)
    first_word, last_word = layout.words_of(Span(low, high))
    if first.start >= low - SHORT_LINE * (first == own_first):
        low = first.start
    else:
        low = starts[min(first_word + 1, len(starts) - 1)] if first == own_first else first.end
    cut = ends[max(last_word - 1, 0)] if last == own_last else last.start
    return Span(min(low, place.start), max(last.end if last.end <= high + SHORT_LINE else cut, place.end))
