"""A Word table's rows as a grid."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from askwell.documents.readers.formatting import count
from askwell.documents.readers.markup.cells import Joins, ShadedCell, merged, shaded_table
from askwell.documents.readers.office.ooxml import TRUE
from askwell.documents.readers.office.packages import Element
from askwell.documents.readers.office.word.runs import PARAGRAPH, TABLE, within
from askwell.documents.readers.office.word.styles import Styles, W, fill_of, is_on, value_of
from askwell.documents.tables.raw import RawCell, RawTable

ROW, CELL = W + "tr", W + "tc"
_LOOKS = {"firstRow": ("firstRow", 0x20), "firstCol": ("firstColumn", 0x80)}
"""For a part of a table's style, the attribute that turns it on, and the bit that did in Word 2007."""


def row_groups(table: Element, styles: Styles) -> Iterator[tuple[bool, list[Element]]]:
    """The rows, in runs that hold data or only lay out the page."""
    rows = [row for row in within(table, ROW) if row.find(f"{W}trPr/{W}del") is None]
    is_grid = any(len(list(within(row, CELL))) > 1 for row in rows)
    is_headed = len(rows) > 1 and _is_header(rows[0])
    for holds_data, run in groupby(rows, lambda row: is_grid and (is_headed or not _lays_out(row, styles))):
        yield holds_data, list(run)


def grid_of(table: Element, rows: Sequence[Element], styles: Styles, read: Callable[[Element], RawCell]) -> RawTable:
    """`read` gives a cell's text and whether it is bold."""
    is_first = rows[0] is next(within(table, ROW))
    first_row, first_column = (_is_shown(table, part) and styles.sets_apart(table, part) for part in _LOOKS)

    def cells(row: Element) -> Iterator[tuple[ShadedCell, Joins]]:
        if skipped := value_of(row, f"trPr/{W}gridBefore").lstrip("0"):
            yield (RawCell("", count(skipped)), ""), ""
        is_header, is_set_apart = _is_header(row), first_row and is_first and row is rows[0]
        for place, cell in enumerate(within(row, CELL)):
            found, span = read(cell), count(value_of(cell, f"tcPr/{W}gridSpan"))
            is_bold = found.is_bold or is_set_apart or (first_column and not (place or skipped))
            joins: Joins = "above" if _continues(cell, "vMerge") else "left" if _continues(cell, "hMerge") else ""
            yield (RawCell(found.text, span, 1, is_header, is_bold), fill_of(cell.find(f"{W}tcPr/{W}shd"))), joins

    return shaded_table(merged(map(cells, rows)))


def _continues(cell: Element, merge: str) -> bool:
    stated = cell.find(f"{W}tcPr/{W}{merge}")
    return stated is not None and stated.get(W + "val") != "restart"


def _is_header(row: Element) -> bool:
    return is_on(row.find(f"{W}trPr/{W}tblHeader"))


def _is_shown(table: Element, part: str) -> bool:
    look, (attribute, bit) = table.find(f"{W}tblPr/{W}tblLook"), _LOOKS[part]
    if look is None:
        return True
    stated = look.get(W + attribute)
    return stated in TRUE if stated else bool(int(look.get(W + "val") or "0", 16) & bit)


def _lays_out(row: Element, styles: Styles) -> bool:
    """A heading's style on all of a cell, beside other cells, only marks a header."""
    cells = [list(within(cell, PARAGRAPH, TABLE)) for cell in within(row, CELL)]
    if any(block.tag == TABLE for blocks in cells for block in blocks):
        return True
    worded = [[block for block in blocks if block.find(f".//{W}t") is not None] for blocks in cells]
    headed = [blocks for blocks in worded if any(map(styles.heading_level, blocks))]
    return bool(headed) and (sum(map(bool, worded)) == 1 or any(len(blocks) > 1 for blocks in headed))
