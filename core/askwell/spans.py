"""Ranges of characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Python characters `start` to `end` of a stored text, `end` exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)


class Spans:
    """The characters that some spans cover, to look places up in. Spans that overlap become one."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: list[Span] = []
        for span in sorted(spans):
            if self._spans and span.start < self._spans[-1].end:
                span = Span(self._spans[-1].start, max(self._spans.pop().end, span.end))
            self._spans.append(span)
        self._starts = [span.start for span in self._spans]

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans)

    def at(self, position: int) -> Span | None:
        place = bisect_right(self._starts, position) - 1
        return self._spans[place] if place >= 0 and position < self._spans[place].end else None

    def next_start(self, position: int, otherwise: int) -> int:
        place = bisect_left(self._starts, position)
        return self._starts[place] if place < len(self._starts) else otherwise
