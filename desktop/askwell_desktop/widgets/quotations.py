"""A document's words outside the document: on one line, with bars between a row's cells."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from askwell.spans import Span, Spans
from askwell.wording import one_line

_EDGE = "\ufdd0"
"""A noncharacter, which holds the place of each end of a mark while the text is tidied."""


def header_path(headers: Sequence[str]) -> str:
    return " › ".join(map(one_line, headers))


def pieces(text: str, marks: Iterable[Span]) -> list[str]:
    """The text as `one_line` gives it, cut at each end of a mark, so that every second piece is marked."""
    parts, done, text = [], 0, text.replace(_EDGE, "\ufffd")
    for mark in Spans(Span(max(mark.start, 0), mark.end) for mark in marks):
        if words := mark.of(text).strip():
            start = text.index(words, mark.start)
            parts += [text[done:start], words]
            done = start + len(words)
    return one_line(_EDGE.join([*parts, text[done:]])).split(_EDGE)


def as_markup(cut: Sequence[str], style: str = "") -> str:
    """With the marked pieces in bold, and the rest of the words escaped."""
    return "".join(
        f"<b style='{style}'>{escape(piece)}</b>" if number % 2 else escape(piece) for number, piece in enumerate(cut)
    )


def shortened(cut: Sequence[str], around: int) -> list[str]:
    """To whole words within so many characters of the marks."""
    if len(cut) < 3:
        return list(cut)
    before, *middle, after = cut
    if len(before) > around:
        before = "…" + re.sub(r"^\S*", "", before[-around:])
    if len(after) > around:
        after = re.sub(r"\S*$", "", after[:around]) + "…"
    return [before, *middle, after]
