"""A quotation laid out for reading: paragraphs, list items and rows kept apart, with some words marked."""

import re
from itertools import groupby

from PySide6.QtCore import QEvent, Qt

from askwell.answers import Evidence
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.basics import Text
from askwell_desktop.widgets.quotations import as_markup, pieces, shortened

QUOTED_AROUND = 110
"""Characters on each side of the mark, in a brief quotation."""
WRAPPED_FROM = 55
"""A shorter line was ended on purpose, and not by the width of its file."""
GRID_CHARACTERS = 52
"""Wider rows would not fit a card as a grid, and have bars between their cells."""
_OWN_LINE = re.compile(r"\s*(?:[-*•◦▪–☐☒]\s|\(?\w{1,2}[.)]\s|[A-Z][\w ]{0,30}:\s)")


class Passage(Text):
    def __init__(self, evidence: Evidence, role: str = "", *, marked: bool = True, brief: bool = False) -> None:
        """A `brief` one has only the words near the mark."""
        super().__init__(role=role, wrap=True)
        self._quotation, self._is_brief = evidence.quotation, brief
        self._mark = Span(evidence.start, evidence.end).shifted(-evidence.quotation_start) if marked else Span(0, 0)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.text():
            self._lay_out()
        super().changeEvent(event)

    def _lay_out(self) -> None:
        colours = theme.colours()
        style = f"background-color: {colours.answer_soft}; color: {colours.text}"
        self.setText((brief_markup if self._is_brief else passage_markup)(self._quotation, self._mark, style))


def passage_markup(text: str, mark: Span, style: str = "") -> str:
    def words(span: Span) -> str:
        return as_markup(_cut(text, span, mark), style)

    parts = []
    for is_row, group in groupby(_blocks(text), lambda span: _is_row(span.of(text))):
        blocks = list(group)
        rows = [_split(text, block, "\t") for block in blocks]
        if is_row and _fit_a_grid(rows):
            lines = ("".join(f"<td style='padding: 1px 10px 1px 0'>{words(cell)}</td>" for cell in row) for row in rows)
            parts.append(f"<table cellspacing='0'>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")
        else:
            parts += [f"<p style='margin: 4px 0'>{words(block)}</p>" for block in blocks]
    return "".join(parts)


def brief_markup(text: str, mark: Span, style: str = "") -> str:
    holders = [block for block in _blocks(text) if block.overlaps(mark)] or [Span(0, len(text))]
    return as_markup(shortened(_cut(text, Span(holders[0].start, holders[-1].end), mark), QUOTED_AROUND), style)


def _cut(text: str, span: Span, mark: Span) -> list[str]:
    return pieces(span.of(text), [mark.shifted(-span.start)] if mark.overlaps(span) else [])


def _blocks(text: str) -> list[Span]:
    """Each paragraph, item or row. Lines that were only wrapped are joined again."""
    blocks: list[Span] = []
    above = ""
    for span in _split(text, Span(0, len(text)), "\n"):
        line = span.of(text)
        runs_on = len(above.strip()) >= WRAPPED_FROM or (above.strip() and line.lstrip()[:1].islower())
        if line.strip() and runs_on and not (_is_row(above) or _is_row(line) or _OWN_LINE.match(line)):
            blocks[-1] = Span(blocks[-1].start, span.end)
        elif line.strip():
            blocks.append(span)
        above = line
    return blocks


def _fit_a_grid(rows: list[list[Span]]) -> bool:
    if len(rows) < 2 or len({*map(len, rows)}) > 1:  # A row that is cut short would put cells under wrong headers.
        return False
    return sum(2 + max(cell.end - cell.start for cell in cells) for cells in zip(*rows, strict=True)) <= GRID_CHARACTERS


def _is_row(line: str) -> bool:
    return "\t" in line


def _split(text: str, span: Span, separator: str) -> list[Span]:
    parts, start = [], span.start
    for part in span.of(text).split(separator):
        parts.append(Span(start, start + len(part)))
        start += len(part) + 1
    return parts
