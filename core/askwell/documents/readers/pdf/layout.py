"""A page as lines in reading order, with its tables and its blocks of labels set among them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from statistics import median_low

import pypdfium2

from askwell.documents.readers.pdf.line_numbers import without_line_numbers
from askwell.documents.readers.pdf.page.forms import Annotations, Form
from askwell.documents.readers.pdf.page.geometry import Box, Sheet
from askwell.documents.readers.pdf.page.graphics import Rule, Ruling, drawing_of
from askwell.documents.readers.pdf.page.lines import Line, Piece, by_baseline, is_figure, spaced
from askwell.documents.readers.pdf.page.text import PageText
from askwell.documents.readers.pdf.pairs import LABEL_WORDS, Pair, glossary, pairs_in, pairs_in_boxes
from askwell.documents.readers.pdf.panels import by_panel, framed, is_labelled, panels, side_by_side
from askwell.documents.readers.pdf.tables.charts import is_chart
from askwell.documents.readers.pdf.tables.columns import MOST_COLUMNS
from askwell.documents.readers.pdf.tables.grid import Grid
from askwell.documents.readers.pdf.tables.lattice import (
    lattices,
    ruled_boxes,
    upright,
    with_shading,
    with_unruled_parts,
)
from askwell.documents.readers.pdf.tables.region import Region
from askwell.documents.readers.pdf.tables.screening import is_table
from askwell.documents.readers.pdf.tables.stream import runs
from askwell.documents.readers.pdf.tables.table import Table
from askwell.documents.readers.pdf.tables.typed import TypedTables, has_prompt

MOST_PIECES = 20_000
"""A page with more is a map, and is not searched for tables."""
MOST_LATTICES = 100
MOST_TURNED = 200
LOWEST_FRAME = 100
"""In points. A lower one may be around a table's header only."""


@dataclass(frozen=True, eq=False)
class Inset(Line):
    """A table or a block of labels, which is moved about as one tall line."""

    height: float = 0
    content: Table | Sequence[Pair] = ()

    @property
    def top(self) -> float:
        return self.baseline - self.height


def lines_of(
    page: pypdfium2.PdfPage, annotations: Annotations, open_table: Table | None
) -> tuple[list[Line], list[str]]:
    """Those on the page, and any text that lies off its edge.

    `open_table` is the last of the page before. A row or two that go on from it are a table too.
    """
    text, drawing = PageText(page), drawing_of(page)
    ruling_at = cache(lambda turn: Ruling(drawing, turn))

    @cache
    def strikes(turn: int) -> list[Rule]:
        marked = (box.turned(turn) for box in annotations.strikes)
        return sorted([*ruling_at(turn).horizontal, *(Rule(b.top + 0.52 * b.height, b.left, b.right) for b in marked)])

    sheet, characters = Sheet(Box.from_pdf(*page.get_bbox()), page.get_rotation()), Counter[int]()
    waiting, unseen = _on_and_off(text.lines(strikes), sheet)
    for line in waiting:
        characters[line.turn] += len(line.text)
    found: list[Line] = []
    for number, (turn, _) in enumerate(characters.most_common() or [(sheet.rotation, 0)]):
        lines = [line for line in waiting if line.turn == turn]
        waiting = [line for line in waiting if line.turn != turn]
        if not number:
            lines = Form(lines, text, turn).filled(annotations.fields, drawing)
        lines = without_line_numbers(lines, text, ruling_at(turn).horizontal)
        found += _Layout(sheet, text, ruling_at(turn), turn, open_table).arranged(lines, waiting)
    return found, unseen


def _on_and_off(lines: Iterable[Line], sheet: Sheet) -> tuple[list[Line], list[str]]:
    edges, seen, unseen = cache(sheet.box.turned), list[Line](), list[str]()
    for line in lines:
        off = [piece for piece in line.pieces if not edges(line.turn).meets(piece)]
        unseen += [piece.text for piece in off]
        if rest := line.keeping([piece for piece in line.pieces if piece not in off]) if off else line:
            seen.append(rest)
    return seen, unseen


def _is_listing(pieces: Sequence[Piece], panel: Sequence[Piece]) -> bool:
    """Code, or what a console printed, whose figures line up as a table's do."""
    if not all(piece.monospaced for piece in pieces):
        return False
    return 3 * sum(is_figure(piece.text) for piece in pieces) < len(pieces) or has_prompt(panel)


class _Layout:
    """Of the text that runs one way."""

    def __init__(self, sheet: Sheet, text: PageText, ruling: Ruling, turn: int, open_table: Table | None) -> None:
        self._sheet, self._text, self._ruling, self._turn, self._open_table = sheet, text, ruling, turn, open_table
        self._rules = with_shading(ruling)
        self._taken: dict[Piece, tuple[Line, ...]] = {}
        """For each piece that has left its line, what stands for it and its fellows."""

    def arranged(self, lines: list[Line], turned: list[Line]) -> list[Line]:
        """Those of the `turned` lines that stand in a table's cells are taken out of that list."""
        pieces = [piece for line in lines for piece in line.pieces]
        if len(pieces) > MOST_PIECES:
            return lines
        frames = self._set_lattices(pieces, turned)
        pieces = [piece for piece in pieces if piece not in self._taken]
        if any(len(line) > 1 and len(spaced(line)) > 1 for line in by_baseline(pieces)):
            found = [panel for part in framed(pieces, frames) for panel in panels(part, self._ruling.horizontal)]
            for panel in found:
                self._set_typed(panel)
                for run in runs([piece for piece in panel if piece not in self._taken], self._rules.horizontal):
                    self._set_run(run, panel)
            lines = by_panel(lines, found)
        return list(self._flow(lines)) if self._taken else lines

    def _set_lattices(self, pieces: list[Piece], turned: list[Line]) -> list[Box]:
        """The smallest first, since one may lie within another. Gives the frames that are around other things."""
        found = sorted(lattices(self._rules), key=lambda it: it.box.width * it.box.height)[-MOST_LATTICES:]
        walled = [lattice for lattice in found if 0 < len({round(wall.at) for wall in lattice.walls}) < MOST_COLUMNS]
        loose = [piece for piece in pieces if not any(lattice.box.holds(piece) for lattice in walled)]
        for lattice in walled:
            own = self._free(pieces, lattice.box)
            for box in ruled_boxes(lattice, own):
                if inside := self._free(own, box):
                    box = with_unruled_parts(box, inside, [piece for piece in loose if piece not in self._taken])
                    self._set_lattice(box, self._free(pieces, box), turned)
        return [lattice.box for lattice in found if len(lattice.vertical) > 1 and lattice.box.height > LOWEST_FRAME]

    def _free(self, pieces: Sequence[Piece], box: Box) -> list[Piece]:
        return [piece for piece in pieces if box.holds(piece) and piece not in self._taken]

    def _set_lattice(self, box: Box, pieces: list[Piece], turned: list[Line]) -> None:
        sideways = [line for line in turned[:MOST_TURNED] if line.turn % 90 == 0]
        levelled = {line: upright(line, self._turn, self._rules.horizontal) for line in sideways}
        levelled = {line: piece for line, piece in levelled.items() if box.holds(piece)}
        grid = self._grid(box, [*pieces, *levelled.values()], is_lattice=True)
        if grid and (content := pairs_in_boxes(grid) or self._table(grid)):
            self._set(content, pieces, box)
            turned[:] = [line for line in turned if line not in levelled]

    def _set_typed(self, panel: Sequence[Piece]) -> None:
        if any(piece.monospaced for piece in panel):
            typed = TypedTables(partial(self._text.words, turn=self._turn), partial(self._sheet.shown, turn=self._turn))
            page = self._sheet.box.turned(self._turn)
            for table, pieces in typed.among(panel, self._open_table, page.top + page.height / 6):
                self._set(table, pieces, Box.around(pieces))

    def _set_run(self, run: list[list[Piece]], panel: Sequence[Piece]) -> None:
        pieces = [piece for line in run for piece in line]
        box, pairs = Box.around(pieces), pairs_in(run)
        if pairs:
            if len(run) > 1 or len(pairs) > 1 or pairs[0].value.count(" ") < LABEL_WORDS:  # A longer one may wrap.
                self._set(pairs, pieces, box)
            return
        if _is_listing(pieces, panel):
            return
        columns = side_by_side(run)
        may_be_table = (len(run) > 1 or self._open_table) and not (columns and all(map(is_labelled, columns)))
        grid = self._grid(box.grown(1), pieces, is_lattice=False) if may_be_table else None
        if grid and (table := self._table(grid)):
            self._set(table, pieces, box)
        elif columns:
            lines = tuple(Line((it,), it.baseline, it.size, it.bold, self._turn) for column in columns for it in column)
            self._taken |= dict.fromkeys(pieces, lines)
        elif grid and (terms := glossary(grid)):
            self._set(terms, pieces, box)

    def _grid(self, box: Box, pieces: Sequence[Piece], *, is_lattice: bool) -> Grid | None:
        words = [word for piece in pieces for word in self._text.words(piece, self._turn)]
        region = Region.of(box, words, self._ruling, self._rules.vertical, is_lattice)
        return Grid.of(region) if region.lines else None

    def _table(self, grid: Grid) -> Table | None:
        shown = partial(self._sheet.shown, turn=self._turn)
        if is_table(grid, self._ruling):
            return Table.of(grid, shown)
        page, above = self._sheet.box.turned(self._turn), self._open_table
        if not above or grid.region.box.top > page.top + page.height / 6 or is_chart(grid, self._ruling):
            return None
        table = Table.of(grid, shown)
        is_as_wide = table.is_lattice or len(table.extents) == len(above.extents)
        return table if is_as_wide and table.columns_in(above) else None

    def _set(self, content: Table | Sequence[Pair], pieces: Sequence[Piece], box: Box) -> None:
        top, baseline = min(piece.top for piece in pieces), max(piece.baseline for piece in pieces)
        size = median_low(piece.size for piece in pieces)
        whole = Piece(" ".join(piece.text for piece in pieces), box.left, box.right, baseline, size)
        inset = Inset((whole,), baseline, size, False, self._turn, baseline - top, content)
        self._taken |= dict.fromkeys(pieces, (inset,))

    def _flow(self, lines: Iterable[Line]) -> Iterator[Line]:
        placed: set[Line] = set()
        for line in lines:
            for stand_ins in filter(None, map(self._taken.get, line.pieces)):
                if stand_ins[0] not in placed:
                    placed.add(stand_ins[0])
                    yield from stand_ins
            if rest := line.keeping([piece for piece in line.pieces if piece not in self._taken]):
                yield rest
