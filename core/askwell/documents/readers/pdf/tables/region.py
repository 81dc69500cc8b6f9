"""The part of a page that may be a table: its phrases, and the rules and shading among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from askwell.documents.readers.pdf.page.geometry import Box, centre
from askwell.documents.readers.pdf.page.graphics import SNAP, Rule, Ruling, joined
from askwell.documents.readers.pdf.page.lines import MARKER, Piece, by_baseline, is_figure

WORD_GAP = 0.5
"""In units of the type size. A wider gap may part two cells."""
CURRENCY = frozenset("$€£¥₹")
_LEADER = re.compile(r"(?:[.…·] ?){3,}$|^[.…·]+$|^[-_=]{5,}$")
_POINTED = re.compile(r"\d+[.,]\d\S*$")
_DASHES = frozenset("-–—±")

TextLine = list[Piece]


@dataclass(frozen=True)
class Region:
    box: Box
    lines: list[TextLine]
    horizontal: list[Rule]
    vertical: list[Rule]
    shades: list[Box]
    is_lattice: bool
    """Whether it was found by its rules, rather than by the alignment of its text."""

    @classmethod
    def of(cls, box: Box, words: Iterable[Piece], ruling: Ruling, sides: Sequence[Rule], is_lattice: bool) -> "Region":
        """`sides` are the vertical rules, with the edges of shading that serve as such."""
        vertical = [
            rule
            for rule in sides
            if box.left - SNAP < rule.at < box.right + SNAP and rule.start < box.bottom and box.top < rule.end
        ]
        lines = [found for line in by_baseline(words) if (found := list(_phrases(line, vertical)))]
        reach = box.grown(SNAP if is_lattice else 12)
        shades = [shade for shade in ruling.shades if box.meets(shade) and shade.height < box.height]
        borders = joined(Rule(y, shade.left, shade.right) for shade in shades for y in (shade.top, shade.bottom))
        drawn = [
            rule
            for rule in ruling.horizontal
            if reach.top < rule.at < reach.bottom and rule.start < box.right - SNAP and box.left + SNAP < rule.end
        ]
        horizontal = [rule for rule in drawn if not _is_on_text(rule, lines, vertical)]
        horizontal += [rule for rule in borders if rule.end - rule.start > 0.8 * box.width or _ends_on(rule, vertical)]
        return cls(box, lines, joined(horizontal), vertical, shades, is_lattice)

    @cached_property
    def size(self) -> float:
        sizes = sorted(phrase.size for line in self.lines for phrase in line)
        return sizes[len(sizes) // 2]

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        return self.horizontal[bisect_left(self.horizontal, (top,)) : bisect_left(self.horizontal, (bottom,))]

    def is_parted(self, x: float, top: float, bottom: float) -> bool:
        """Whether a rule lies across the way from one height down to another."""
        return any(rule.covers(x) for rule in self.rules_between(top, bottom))

    def is_shaded(self, phrase: Piece) -> bool:
        return any(shade.holds(phrase) for shade in self.shades[:500])


def middle(line: Sequence[Piece]) -> float:
    return max(line, key=lambda phrase: phrase.size).middle


def _phrases(words: TextLine, vertical: Sequence[Rule]) -> Iterator[Piece]:
    """The words of a line, joined where they cannot be in two cells. Leaders are only ink."""
    y = words[0].middle
    walls = [rule.at for rule in vertical if rule.covers(y)]
    words = list(_without_leaders(words))
    phrase: Piece | None = None
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if not (phrase and before):
            phrase = word
        elif bisect_right(walls, centre(before)) == bisect_right(walls, centre(word)) and _belong(phrase, word, after):
            phrase = phrase.followed_by(word)
        else:
            yield phrase
            phrase = word
    if phrase:
        yield phrase


def _without_leaders(words: TextLine) -> Iterator[Piece]:
    for word in words:
        if word.text[-1] not in ".…·-_=" or not (leader := _LEADER.search(word.text)):
            yield word
        elif text := word.text[: leader.start()]:
            share = len(text) / (len(text) + len(leader[0]) * (1 if word.monospaced else 0.55))
            yield word._replace(text=text, right=word.left + share * (word.right - word.left))
        elif 1 < len(word.text) < 4 or word.text == "…":  # Statisticians write ".." for a missing figure.
            yield word


def _belong(phrase: Piece, word: Piece, after: Piece | None) -> bool:
    size = max(phrase.size, word.size)
    gap = (word.left - phrase.right) / size - 0.35 * word.monospaced
    if gap < WORD_GAP:
        if not (is_figure(phrase.text) and is_figure(word.text)):
            return True
        # Figures a space apart are one as in 12 345 or 1.35 - 1.42, but not if each has its own points or commas.
        are_pointed = phrase.text[-1].isdigit() and all(_POINTED.match(it.text) for it in (phrase, word))
        is_a_part = len(word.text) < 4 or not phrase.text[-1].isdigit()
        return not are_pointed and (gap < 0.33 or is_a_part)
    if phrase.text in CURRENCY:
        return is_figure(word.text)
    if word.text in _DASHES:
        return gap < 1 and after is not None and after.left - word.right < size
    if word.text in ("%", ")", ")%") or (len(phrase.text) > 1 and phrase.text[-1] in _DASHES):
        return gap < 1
    reach = 1.2 if phrase.text[-1] == ")" else 3  # (75) may be a loss rather than the number of an item.
    return (
        gap < reach and not is_figure(word.text) and phrase.text not in _DASHES and bool(MARKER.fullmatch(phrase.text))
    )


def _is_on_text(rule: Rule, lines: Sequence[TextLine], vertical: Sequence[Rule]) -> bool:
    """An underline or a strike-out, which parts no cells."""
    at = bisect_left(lines, rule.at, key=middle)
    return any(
        -0.5 < (rule.at - phrase.baseline) / phrase.size < 0.28
        and phrase.left - 0.4 * phrase.size < rule.start
        and rule.end < phrase.right + 0.4 * phrase.size
        for line in lines[max(0, at - 2) : at + 1]
        for phrase in line
    ) and not _ends_on(rule, vertical)


def _ends_on(rule: Rule, vertical: Sequence[Rule]) -> bool:
    near = [side.at for side in vertical if side.start - SNAP < rule.at < side.end + SNAP]
    return all(any(abs(x - end) < 1.5 for x in near) for end in (rule.start, rule.end))
