"""A region cut into cells, and its parts on several pages made one table."""

from dataclasses import dataclass
from functools import cached_property

from askwell.documents.readers.pdf.page.geometry import Box
from askwell.documents.readers.pdf.page.lines import is_figure
from askwell.documents.readers.pdf.tables.cells import Cell, body_cells
from askwell.documents.readers.pdf.tables.columns import Columns
from askwell.documents.readers.pdf.tables.header import header_cells, header_lines
from askwell.documents.readers.pdf.tables.region import Region
from askwell.documents.readers.pdf.tables.rows import rows_of


@dataclass(frozen=True, eq=False)
class Grid:
    """A table as far as it stands on one page."""

    region: Region
    columns: Columns
    cells: list[Cell]

    @classmethod
    def of(cls, region: Region) -> "Grid":
        columns = Columns(region)
        count = header_lines(region, columns)
        head = header_cells(count, region, columns)
        body = body_cells(rows_of(region.lines[count:], region, columns), region, columns)
        depth = max((cell.row + cell.rows for cell in head), default=0)
        for cell in body:
            cell.row += depth
        return cls(region, columns, sorted(head + body, key=lambda cell: (cell.row, cell.first)))

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The cells that start in each."""
        rows: list[list[Cell]] = [[] for _ in range(max(cell.row + cell.rows for cell in self.cells))]
        for cell in self.cells:
            rows[cell.row].append(cell)
        return rows

    @cached_property
    def stacks(self) -> list[list[Cell]]:
        """The cells that start in each column that has any."""
        stacks: list[list[Cell]] = [[] for _ in range(len(self.columns))]
        for cell in self.cells:
            stacks[cell.first].append(cell)
        return [stack for stack in stacks if stack]

    def stands_out(self, cell: Cell) -> bool:
        return cell.bold or self.region.is_shaded(cell.phrases[0])

    @property
    def is_headed(self) -> bool:
        """Whether its first row differs from the rest as a header does."""
        first, rest = self.rows[0], [row for row in self.rows[1:] if len(row) > 1]
        if not (first and rest):
            return bool(first) and all(cell.bold for cell in first)
        for marks in (lambda cell: cell.bold, lambda cell: self.region.is_shaded(cell.phrases[0])):
            if all(map(marks, first)) and 3 * sum(all(map(marks, row)) for row in rest[:9]) < len(rest[:9]):
                return True
        if any(cell.first and is_figure(cell.text) for cell in first):
            return False
        return any(
            not stack[0].row
            and len(stack) > 1
            and not is_figure(stack[0].text)
            and all(is_figure(cell.text) for cell in stack[1:4])
            for stack in self.stacks
        )

    def box_of(self, cell: Cell) -> Box:
        box, edges = cell.box, self.columns.edges
        return Box(min(box.left, edges[cell.first]), box.top - 1, max(box.right, edges[cell.last + 1]), box.bottom + 1)
