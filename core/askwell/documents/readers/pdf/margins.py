"""Running heads and page numbers, which would otherwise land in the middle of sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from askwell.documents.readers.pdf.page.lines import ASCENT, Line

LINES_IN_A_MARGIN = 4
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"\W*(page\s*)?(\d{1,4}|[ivx]{1,5})(\s*(of|/)\s*\d+)?\W*", re.IGNORECASE)

Key = tuple[str | int, int]


def without_margins(pages: Sequence[Sequence[Line]], body_size: float) -> Iterator[tuple[list[Line], list[str]]]:
    """Each page's own lines, and the running heads that first appear on it."""
    margins = [
        {line: set(_keys(line, number, body_size)) for line in _margin_lines(lines, body_size)}
        for number, lines in enumerate(pages)
    ]
    repeats = Counter(key for margin in margins for key in set().union(*margin.values()))
    enough = 2 if len(pages) < 6 else 3
    seen: set[str] = set()
    for number, (lines, margin) in enumerate(zip(pages, margins, strict=True)):
        running = [line for line, keys in margin.items() if any(repeats[key] >= enough for key in keys)]
        running += [  # Text may reach down to a page's number, which is still where the other pages have theirs.
            line
            for line in lines
            if _NUMBER.fullmatch(line.text) and repeats[round(line.baseline), int(line.text) - number] >= enough
        ]
        heads = {_NUMBER.sub("", line.text): line.text for line in running if not _PAGE_NUMBER.fullmatch(line.text)}
        yield [line for line in lines if line not in running], [text for key, text in heads.items() if key not in seen]
        seen.update(heads)


def _margin_lines(lines: Sequence[Line], body_size: float) -> list[Line]:
    """The outermost lines at the top and the bottom, where a gap parts them from the rest."""
    downward = sorted(lines, key=lambda line: line.baseline)
    steps = [step for above, below in pairwise(downward) if (step := _step(above, below)) > 0]
    # Double-spaced lines stand well apart too, but all alike.
    gap = max(1.6 * body_size, min(3 * body_size, 1.3 * median(steps or [0])))
    margin = []
    for inward in (downward, downward[::-1]):
        depths = range(1, min(LINES_IN_A_MARGIN, len(inward) - 1) + 1)
        apart = (n for n in depths if _step(inward[n - 1], inward[n]) > gap)
        outer = inward[: max(apart, default=0)]
        margin += [line for line in outer if abs(line.baseline - inward[0].baseline) < 1.6 * body_size]
    return [line for line in margin if line.size <= 1.25 * body_size and line.bottom - line.top < 5 * body_size]


def _step(one: Line, other: Line) -> float:
    """From baseline to baseline, where the lower may be a table, with several."""
    above, below = sorted((one, other), key=lambda line: line.baseline)
    return below.top + ASCENT * below.size - above.baseline


def _keys(line: Line, page: int, body_size: float) -> Iterator[Key]:
    """What may stay the same from page to page: a line, but for a number that counts the pages, or its place."""
    text = line.text
    yield text, 0
    is_large = line.size > 1.05 * body_size
    if _PAGE_NUMBER.fullmatch(text) or not (text.endswith((".", "?", "!")) or (is_large and line.bold)):
        for number in _NUMBER.findall(text):
            yield _NUMBER.sub("", text), int(number) - page
            if not is_large and number in (
                text.strip(" -|")[: len(number)],
                text.strip(" -|")[-len(number) :],
            ):  # The words beside the number change with each chapter.
                yield round(line.baseline), int(number) - page
