"""The few lines of a result that show best why it was found."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from askwell.search.arrays import LOW, SHIFT, joined
from askwell.search.extents import Extents
from askwell.search.model import Snippet
from askwell.search.snapshot import Snapshot
from askwell.spans import Span

WORDS = 36
_LEAD_IN = 8
_MOST_MARKS = 2_000


def snippet(snapshot: Snapshot, hit: Extents, matches: Sequence[Extents], is_mention: bool) -> Snippet:
    """`hit` is one span, and `matches` has a list for each pattern. A mention is shown with the words around it."""
    number, begin, end = int(hit.documents[0]), int(hit.begins[0] & LOW), int(hit.ends[0] & LOW)
    layout = snapshot.layout(number)
    document, (starts, ends) = layout.document, layout.bounds
    text_words = bisect_left(starts, len(document.text))
    is_whole = end - begin == len(starts)
    if is_mention:
        matches = [hit, *matches]
        begin, end = (
            (max(begin - WORDS // 2, 0), min(begin + WORDS, text_words)) if begin < text_words else (begin, end)
        )

    def characters(first: int, last: int) -> Span:
        return Span(starts[first], ends[last - 1]) if first < last else Span(0, 0)

    low = number << SHIFT
    inside = [one[slice(*one.begins.searchsorted([low + begin, low + end]))][:_MOST_MARKS] for one in matches]
    rarities = [1 / math.log(2 + len(one)) for one in matches]
    first = (
        begin if end - begin <= WORDS else _densest([one.begins - low for one in inside], rarities, text_words, begin)
    )
    sentences = snapshot.elements("sentence").begins
    opening = int(sentences[sentences.searchsorted(low + first, "right") - 1]) - low if len(sentences) else -1
    first = max(begin, opening if 0 <= first - opening <= 2 * _LEAD_IN else first - _LEAD_IN * (first < text_words))
    shown = characters(first, min(first + WORDS, end, text_words if first < text_words else end))

    found = Extents.merged([hit[:0], *inside]).thinned()
    bounds = zip((found.begins - low).tolist(), (found.ends - low).tolist(), strict=True)
    marks = [characters(first, last) for first, last in bounds if 0 < last - first <= WORDS]
    own = characters(int(hit.begins[0] - low), min(int(hit.ends[0] - low), text_words))
    return Snippet(
        document.title or PurePath(document.name).name,
        document.path,
        document.page_at(shown.start) if first < text_words else None,
        shown.of(layout.text),
        tuple(
            Span(m.start, min(m.end, shown.end)).shifted(-shown.start)
            for m in marks
            if shown.start <= m.start < shown.end
        ),
        shown if first < text_words else Span(0, 0),
        None if is_whole or not own.end else own,
        tuple(mark for mark in marks if mark.end <= len(document.text)),
    )


def _densest(places: Sequence[np.ndarray], rarities: Sequence[float], text_words: int, default: int) -> int:
    """The match that starts the stretch with most of the rarer patterns: in the text, if there is one there."""
    starts = np.sort(joined(places))
    if not len(starts):
        return default
    worth = np.zeros(len(starts))
    for own, rarity in zip(places, rarities, strict=True):
        reach = np.minimum(starts + WORDS - _LEAD_IN, text_words)
        worth += rarity * np.maximum(own.searchsorted(reach) - own.searchsorted(starts), 0) ** 0.2
    return int(starts[worth.argmax()])
