"""What a neural reader makes of a few sentences: its own spans, and its score for any other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Excerpt, Sentence, label_stems
from askwell.language.models.neural import Reader
from askwell.spans import Span

LONGEST_ANSWER = 40
"""In word pieces."""
SPANS_TAKEN = 6
FULL_WINDOW = 1000
"""In characters."""
_FLOOR = -12.0


@dataclass(frozen=True)
class ReaderWindow:
    """Consecutive sentences of a passage, read as one text."""

    sentences: Sequence[Sentence]

    @property
    def span(self) -> Span:
        return Span(self.sentences[0].span.start, self.sentences[-1].span.end)

    @property
    def text(self) -> str:
        return self.span.of(self.sentences[0].excerpt.text)

    def preface(self, query: Query) -> str:
        """Its title and headings, and whom its pronouns mean, if they hold words of the question that it lacks."""
        excerpt = self.sentences[0].excerpt
        own = {word for sentence in self.sentences for word in excerpt.stems[sentence.number]}
        lacking = query.term_of.keys() - own
        parts = [excerpt.context, *(name for sentence in self.sentences for name in sentence.referents)]
        return "".join(f"{part}. " for part in dict.fromkeys(parts) if not lacking.isdisjoint(label_stems(part)))


def windows_around(
    chosen: Iterable[Sentence], before: int, after: int, sentences: Sequence[Sentence]
) -> Iterator[ReaderWindow]:
    """Runs of the `sentences` that cover each chosen one, with so many before it and after it."""
    numbers: defaultdict[Excerpt, set[int]] = defaultdict(set)
    for sentence in chosen:
        if sentence.excerpt.rendering.is_table:  # A reader would take the answer from the row above.
            yield ReaderWindow([sentence])
            continue
        numbers[sentence.excerpt].update(range(sentence.number - before, sentence.number + after + 1))
    for excerpt, wanted in numbers.items():
        known = (one for sentence in sentences for one in (sentence, *sentence.copies) if one.excerpt is excerpt)
        runs: list[list[Sentence]] = []
        for sentence in sorted((one for one in known if one.number in wanted), key=lambda one: one.number):
            if not runs or runs[-1][-1].number + 1 < sentence.number or len(ReaderWindow(runs[-1]).text) > FULL_WINDOW:
                runs.append([])
            runs[-1].append(sentence)
        yield from map(ReaderWindow, runs)


class WindowScores:
    """One reader's scores for the spans of one window."""

    def __init__(self, stage: F.ReaderStage, reader: Reader, query: Query, window: ReaderWindow) -> None:
        self.stage, self.window = stage, window
        # The readers never saw a line break in the middle of a sentence.
        text, preface = window.text, window.preface(query)
        kept = [place for place, c in enumerate(text) if not (c.isspace() and text[place - 1].isspace())]
        reading = reader.read(query.worded, preface + " ".join(text.split()))
        starts, ends = (reading.offsets - len(preface)).T
        filled, places = (starts >= 0) & (starts < ends), np.array(kept) + window.span.start
        self._starts, self._ends = places[starts[filled]], places[ends[filled] - 1] + 1
        self._start_logits, self._end_logits = reading.starts[filled], reading.ends[filled]
        self._no_answer = float(reading.no_answer.sum())
        self._best = list(self._best_spans())
        self._top = self._best[0][0] if self._best else self._no_answer + _FLOOR
        self._total = float(np.logaddexp.reduce(self._start_logits) + np.logaddexp.reduce(self._end_logits))

    def spans(self) -> list[tuple[Sentence, Span]]:
        """The reader's own choices, as far as they come near its first."""
        return [(sentence, span) for score, sentence, span in self._best if score > self._top - 7]

    def features(self, span: Span) -> Features:
        first, last = self._ends.searchsorted(span.start, "right"), self._starts.searchsorted(span.end) - 1
        if first > last:  # The window was longer than the reader could take.
            return {}
        score = float(self._start_logits[first] + self._end_logits[last])
        share, margin = max(score - self._total, _FLOOR), self._top - self._no_answer
        return {
            self.stage.read: 1,
            self.stage.span_log_share: share,
            self.stage.span_share: np.exp(share),
            self.stage.first_choice: score >= self._top - 1e-4,
            self.stage.over_no_answer: margin,
            self.stage.doubt: -np.logaddexp(0, -margin),
            self.stage.strength: self._top,
        }

    def _best_spans(self) -> Iterator[tuple[float, Sentence, Span]]:
        """Whole words within one sentence, likeliest first."""
        rendering = self.window.sentences[0].excerpt.rendering
        firsts, lasts = np.argsort(-self._start_logits)[:8], np.argsort(-self._end_logits)[:8]
        pairs = [(first, last) for first in firsts for last in lasts if 0 <= last - first < LONGEST_ANSWER]
        scored = [(float(self._start_logits[first] + self._end_logits[last]), first, last) for first, last in pairs]
        seen: set[Span] = set()
        for score, first, last in sorted(scored, reverse=True):
            span = _closed(rendering.text, Span(int(self._starts[first]), int(self._ends[last])))
            holder = next((sentence for sentence in self.window.sentences if sentence.span.contains(span)), None)
            is_new = span not in seen and len(seen) < SPANS_TAKEN
            if holder and is_new and _is_whole(rendering.text, span) and rendering.source(span):
                seen.add(span)
                yield score, holder, span


def _closed(text: str, span: Span) -> Span:
    """With the bracket that ends it, as in "3 mi (4.8 km)", where the reader stopped just short."""
    is_open = text.count("(", span.start, span.end) > text.count(")", span.start, span.end)
    return Span(span.start, span.end + (is_open and text.startswith(")", span.end)))


def _is_whole(text: str, span: Span) -> bool:
    """Whether a span has some word in it and cuts none. "40" in "40km" counts as whole."""

    def cuts(place: int) -> bool:
        pair = text[max(place - 1, 0) : place + 1]
        return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())

    words = span.of(text)
    is_paired = words.count("(") <= words.count(")")
    return (
        any(map(str.isalnum, words))
        and words[-1] not in ",;:"
        and is_paired
        and not any(map(cuts, (span.start, span.end)))
    )
