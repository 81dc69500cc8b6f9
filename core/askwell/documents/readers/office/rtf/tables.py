"""An RTF table, which is only rows that follow each other."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from askwell.documents.readers.markup.cells import Joins, ShadedCell, merged, shaded_table
from askwell.documents.tables.raw import RawCell, RawTable

SAME_EDGE = 30
"""In twentieths of a point."""
LAYOUT_WORDS = ("trowd", "trhdr", "cellx", "clmgf", "clmrg", "clvmgf", "clvmrg", "clcbpat")


@dataclass
class Row:
    cells: list[RawCell] = field(default_factory=list)
    layout: list[dict[str, int]] = field(default_factory=list)
    """For each cell. It may be given before or after them, or be that of the row above."""
    is_header: bool = False


class Rows:
    def __init__(self, shades: Mapping[int, str]) -> None:
        self.finished: list[Row] = []
        self.current = Row()
        self.lines: list[str] = []
        """The paragraphs so far of the next cell."""
        self._shades, self._next_cell = shades, dict[str, int]()

    def lay_out(self, word: str, number: int) -> None:
        if word == "trowd":
            self.current.layout, self.current.is_header = [], False
        elif word == "trhdr":
            self.current.is_header = True
        elif word == "cellx":
            self.current.layout.append(self._next_cell | {word: number})
            self._next_cell = {}
        else:
            self._next_cell[word] = number

    def end_cell(self, line: str, *, is_bold: bool) -> None:
        self.current.cells.append(RawCell(" ".join([*self.lines, line]), is_bold=is_bold))
        self.lines = []

    def end_row(self) -> None:
        self.finished.append(self.current)
        self.current = Row([], list(self.current.layout), self.current.is_header)

    def take_table(self) -> RawTable:
        """A cell that spans columns is as a rule only wider, so the columns are told by all the rows' edges."""
        rows, self.finished, edges = self.finished, [], list[int]()
        if len({len(row.cells) for row in rows}) > 1:
            for edge in sorted({cell["cellx"] for row in rows for cell in row.layout}):
                edges += [] if edges and edge - edges[-1] <= SAME_EDGE else [edge]
        return shaded_table(merged(self._cells(row, edges) for row in rows))

    def _cells(self, row: Row, edges: list[int]) -> Iterator[tuple[ShadedCell, Joins]]:
        column = 0
        for at, cell in enumerate(row.cells):
            layout = row.layout[at] if at < len(row.layout) else {}
            span = max(bisect_left(edges, layout.get("cellx", 0) - SAME_EDGE) + 1 - column, 1)
            colour = self._shades.get(layout.get("clcbpat", -1), "")
            joins: Joins = "above" if "clvmrg" in layout else "left" if "clmrg" in layout else ""
            yield (cell._replace(columns=span, is_header=row.is_header), colour), joins
            column += span
