"""The few lines of a result that show best why it was found."""

import math
import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from askwell.search.index.arrays import LOW, SHIFT, joined
from askwell.search.index.extents import Extents
from askwell.search.index.layout import Layout
from askwell.search.index.snapshot import Snapshot
from askwell.search.model import Implication, Snippet
from askwell.spans import Span

WORDS = 36
_LEAD_IN = 8
_MOST_MARKS = 2_000
_JOINERS = ("'", "’", "-", ".", ",")
_RUNS_INTO, _RUNS_OUT = re.compile(r"[\w,;:)] ?\(?\Z"), re.compile(r"[,;:]? ?[-\w(]")
_CLOSING_MARKS = ".!?…)]”’\"'%"


def snippet(snapshot: Snapshot, hit: Extents, matches: Sequence[Extents], is_mention: bool) -> Snippet:
    """`hit` is one span, and `matches` has a list for each pattern. A mention is shown with the words around it."""
    number = int(hit.documents[0])
    layout, low = snapshot.layout(number), number << SHIFT
    begin, end = int(hit.begins[0] & LOW), int(hit.ends[0] & LOW)
    text_words = int(layout.starts.searchsorted(len(layout.document.text)))
    is_whole = end - begin == len(layout.starts)
    extent = None if is_whole or begin >= text_words else layout.characters(begin, min(end, text_words))
    if is_mention:
        matches = [hit, *matches]
        if begin < text_words:
            begin = max(_opening(snapshot, low + begin) - low, 0)
            end = min(begin + WORDS, text_words)

    inside = [one[slice(*one.begins.searchsorted([low + begin, low + end]))][:_MOST_MARKS] for one in matches]
    first = begin
    if end - begin > WORDS or is_whole:
        rarities = [1 / math.log(2 + len(one)) for one in matches]
        densest = _densest([one.begins - low for one in inside], rarities, text_words, begin)
        first = max(begin, _opening(snapshot, low + densest) - low) if densest < text_words else densest
        while first < densest and layout.text[layout.starts[first] - 1 : layout.starts[first]] in _JOINERS:
            first += 1
    shown = layout.characters(first, min(first + WORDS, end, text_words if first < text_words else end))

    found = Extents.merged([hit[:0], *inside]).thinned()
    found = found[(found.lengths > 0) & (found.lengths <= WORDS)]
    marks = map(Span, layout.starts[found.begins - low].tolist(), layout.ends[found.ends - low - 1].tolist())
    return _snippet(layout, shown, extent, list(marks))


def implying_snippet(layout: Layout, implication: Implication) -> Snippet:
    return _snippet(layout, implication.span, implication.span, implication.marks)


def _snippet(layout: Layout, shown: Span, extent: Span | None, marks: Sequence[Span]) -> Snippet:
    document, following = layout.document, layout.text[shown.end : shown.end + 3]
    shown = Span(shown.start, shown.end + len(following) - len(following.lstrip(_CLOSING_MARKS)))
    lead = "… " if _runs_on(layout.text, shown.start) else ""
    is_in_text = shown.start < len(document.text)
    visible = (Span(mark.start, min(mark.end, shown.end)) for mark in marks if shown.start <= mark.start < shown.end)
    return Snippet(
        document.title or PurePath(document.name).name,
        document.path,
        document.page_at(shown.start) if is_in_text else None,
        lead + shown.of(layout.text) + (" …" if _runs_on(layout.text, shown.end) else ""),
        tuple(mark.shifted(len(lead) - shown.start) for mark in visible),
        shown if is_in_text else Span(0, 0),
        extent,
        tuple(mark for mark in marks if mark.end <= len(document.text)),
    )


def _runs_on(text: str, cut: int) -> bool:
    """Whether a cut falls between two words of one sentence."""
    return bool(_RUNS_INTO.search(text, max(cut - 3, 0), cut) and _RUNS_OUT.match(text, cut))


def _opening(snapshot: Snapshot, key: int) -> int:
    """Where to start showing a match: with its sentence or row if that has just begun, or else a few words before."""
    is_in_table = snapshot.elements("table").holds(Extents(np.array([key]), np.array([key + 1])))[0]
    sentences = snapshot.elements("paragraph" if is_in_table else "sentence").begins
    opening = int(sentences[sentences.searchsorted(key, "right") - 1]) if len(sentences) else -1
    return opening if 0 <= key - opening <= 2 * _LEAD_IN else key - _LEAD_IN


def _densest(places: Sequence[np.ndarray], rarities: Sequence[float], text_words: int, default: int) -> int:
    """The match that starts the stretch with most of the rarer patterns: in the text, if there is one there."""
    starts = np.sort(joined(places))
    if not len(starts):
        return default
    worth, reach = np.zeros(len(starts)), np.minimum(starts + WORDS - 2 * _LEAD_IN, text_words)
    for own, rarity in zip(places, rarities, strict=True):
        worth += rarity * np.maximum(own.searchsorted(reach) - own.searchsorted(starts), 0) ** 0.2
    return int(starts[worth.argmax()])
