"""The numbers down the margin of a transcript, a pleading or a manuscript."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import clusters
from askwell.documents.readers.pdf.page.graphics import Rule
from askwell.documents.readers.pdf.page.lines import Line, Piece, by_baseline, spaced
from askwell.documents.readers.pdf.page.text import PageText

FEWEST = 10
FULL_PAGE = 20
"""So many, from 1 and with some beside nothing, number lines whatever those hold."""


def without_line_numbers(lines: list[Line], text: PageText, rules: Sequence[Rule]) -> list[Line]:
    opening = [line for line in lines if _is_number(line.pieces[0].text.partition(" ")[0])]
    if len(opening) < FEWEST:
        return lines
    words = {line: text.words(line.pieces[0], line.turn) for line in opening}
    numbered: set[Line] = set()
    for stack in clusters(opening, lambda line: line.left, 2 * opening[0].size):
        stack.sort(key=lambda line: line.baseline)
        runs = [stack[:1]]
        for above, below in pairwise(stack):
            if int(words[below][0].text) != int(words[above][0].text) + 1:
                runs.append([])
            runs[-1].append(below)
        for run in runs:
            if len(run) >= FEWEST and _number_lines([words[line][0] for line in run], lines, rules):
                numbered.update(run)
    kept = (_without_number(line, words[line]) if line in numbered else line for line in lines)
    return [line for line in kept if line]


def _is_number(word: str) -> bool:
    return word.isdecimal() and len(word) < 5


def _number_lines(numbers: Sequence[Piece], lines: Sequence[Line], rules: Sequence[Rule]) -> bool:
    """Rather than the rows of a table or the items of a list, which sentences do not run across."""
    top, bottom, right = numbers[0].top, numbers[-1].bottom, max(number.right for number in numbers)
    if sum(top < rule.at < bottom and rule.covers(right) for rule in rules) > 2:
        return False
    own = {number.start for number in numbers}
    beside = []
    for piece in (piece for line in lines for piece in line.pieces if top < piece.middle < bottom):
        rest = piece.text.partition(" ")[2] if piece.start in own else piece.text
        if rest and piece.right > right:
            beside.append(piece._replace(text=rest))
    rows = [spaced(row) for row in by_baseline(beside)]
    steps = [below.baseline - above.baseline for above, below in pairwise(numbers)]
    is_even = max(steps) < 1.15 * min(steps)
    if 2 * sum(len(row) > 1 for row in rows) > len(rows) and not (is_even and len(rows) != len(numbers) >= FULL_PAGE):
        return False
    running = sum(
        row[0].text.count(" ") > 2 and (row[0].text[0].islower() or row[0].text[:2] in ("Q.", "A.", "Q ", "Q:"))
        for row in rows
    )
    if is_even and numbers[0].text == "1" and len(numbers) >= FULL_PAGE and len(rows) != len(numbers):
        return True
    return 5 * running > len(rows) and (is_even or len(rows) <= 1.1 * len(numbers))


def _without_number(line: Line, words: Sequence[Piece]) -> Line | None:
    pieces = list(line.pieces[1:])
    if len(words) > 1:
        first = line.pieces[0]
        pieces.insert(
            0, first._replace(text=first.text.partition(" ")[2].lstrip(), left=words[1].left, start=words[1].start)
        )
    return replace(line, pieces=tuple(pieces), bold=all(piece.bold for piece in pieces)) if pieces else None
