"""An OpenDocument table's or sheet's rows as a grid."""

from collections.abc import Callable, Iterator, Sequence

from askwell.documents.readers.formatting import count
from askwell.documents.readers.markup.cells import ShadedCell, shade, shaded_table
from askwell.documents.readers.office.opendocument.lists import TEXT
from askwell.documents.readers.office.opendocument.styles import DRAW, FO, OFFICE, TABLE, Look, Styles
from askwell.documents.readers.office.packages import Element
from askwell.documents.tables.raw import RawCell, RawTable, check_cell_count

ROW, CELL, COVERED = (TABLE + name for name in ("table-row", "table-cell", "covered-table-cell"))
_NOTHING: ShadedCell = (RawCell(""), "")


def own_rows(holder: Element) -> Iterator[Element]:
    for child in holder:
        if child.tag == ROW:
            yield child
        elif child.tag.startswith((TABLE + "table-row", TABLE + "table-header-rows")):
            yield from own_rows(child)


def is_header(row: Element) -> bool:
    return row.getparent().tag == TABLE + "table-header-rows"


def lays_out(row: Element) -> bool:
    """Whether it holds a table, or a heading with text of its own."""
    cells = [cell for cell in row.iterfind(CELL) if "".join(cell.itertext()).strip()]
    headed = [cell for cell in cells if cell.find(TEXT + "h") is not None]
    is_part = headed and (len(cells) == 1 or any(len(cell) > 1 for cell in headed))
    return bool(is_part) or row.find(f"{CELL}/{TABLE}table") is not None


def unvalued(table: Element) -> int:
    """How many of its formulas were saved without a value."""
    formulas = table.iterfind(f".//{CELL}[@{TABLE}formula]")
    return sum(not (len(cell) or saved_value(cell)) for cell in formulas)


def saved_value(cell: Element) -> str:
    """A script may save a cell's value without its text."""
    names = ("value", "date-value", "string-value", "boolean-value")
    return next(filter(None, (cell.get(OFFICE + name) for name in names)), "")


def grid_of(
    table: Element, rows: Sequence[Element], styles: Styles, read: Callable[[Element, Look], RawCell]
) -> RawTable:
    """`read` gives a cell's text and whether it is bold."""
    column_styles = [
        column.get(TABLE + "default-cell-style-name", "")
        for column in table.iter(TABLE + "table-column")
        for _ in range(count(column.get(TABLE + "number-columns-repeated")))
    ]
    has_first_row = table.get(TABLE + "use-first-row-styles") == "true"
    grid: list[list[ShadedCell]] = []
    size = 0
    for row in rows:
        cells: list[ShadedCell] = []
        column, is_heading = 0, is_header(row) or (has_first_row and not grid)
        for cell in row.iterchildren(CELL, COVERED):
            times = count(cell.get(TABLE + "number-columns-repeated"))
            if cell.tag == CELL:
                default = row.get(TABLE + "default-cell-style-name") or "".join(column_styles[column : column + 1])
                look = styles.named(cell.get(TABLE + "style-name", default))
                across, down = (count(cell.get(f"{TABLE}number-{way}-spanned")) for way in ("columns", "rows"))
                found = read(cell, look)._replace(columns=across, rows=down, is_header=is_heading)
                is_blank = not found.text and across * down == 1
                fill = look.get(DRAW + "fill-color") if look.get(DRAW + "fill") == "solid" else None  # On a slide.
                cells += [_NOTHING if is_blank else (found, shade(fill or look.get(FO + "background-color")))] * times
            column += times
        # Sheets are padded to their full size with repeated empty cells and rows.
        while cells and cells[-1] is _NOTHING:
            cells.pop()
        times = count(row.get(TABLE + "number-rows-repeated")) if cells or row.find(COVERED) is not None else 1
        check_cell_count(size := size + times * len(cells))
        grid += [cells] * times
    return shaded_table(grid)
