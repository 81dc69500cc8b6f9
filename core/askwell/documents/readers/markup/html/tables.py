"""Which rows of a table hold data, and which only lay out the page."""

from collections.abc import Callable, Iterator
from itertools import groupby

from lxml import etree

from askwell.documents.readers.formatting import count
from askwell.documents.readers.markup.cells import shaded_table
from askwell.documents.readers.markup.html.looks import Looks, is_hidden
from askwell.documents.readers.office.packages import Element
from askwell.documents.tables.raw import RawCell, RawTable

SHORT_CELL = 80
_HAS_STRAY_TEXT = etree.XPath(
    """boolean((. | thead | tbody | tfoot | tr | */tr)/text()[normalize-space()]
    | (. | thead | tbody | tfoot | tr | */tr)/*[not(self::caption or self::script or self::style)]
      [not(descendant-or-self::td or descendant-or-self::th)][normalize-space()])"""
)
_HOLDS_BLOCKS = etree.XPath(
    """boolean(.//table | .//blockquote | .//nav | .//pre[contains(normalize-space(), ' ')] | *[count(.//p) > 2]
    | *[.//h1 or .//h2 or .//h3][normalize-space() != normalize-space(.//h1 | .//h2 | .//h3)
      or normalize-space() = normalize-space(..)])"""
)


def row_groups(table: Element) -> Iterator[tuple[bool, list[Element]]]:
    """The table's own rows, in runs that hold data or do not. Nothing, if it is no grid at all."""
    rows = sorted(_own(table, "tr"), key=lambda row: {"thead": 0, "tfoot": 2}.get(row.getparent().tag, 1))
    if _HAS_STRAY_TEXT(table) or all(len(_cells(row)) < 2 for row in rows):
        return
    opening = next(cells for cells in map(_cells, rows) if len(cells) > 1)
    if all(map(_is_header, opening[1:])) and len(rows) > 1 and not _HOLDS_BLOCKS(opening[0].getparent()):
        yield True, rows
        return
    is_layout = table.get("role") in ("presentation", "none")
    # A receipt in a mail calls its table a layout all the same.
    for holds_data, run in groupby(rows, lambda row: not _HOLDS_BLOCKS(row) and (not is_layout or _is_terse(row))):
        group = list(run)
        # Among rows that lay out a page, one of bare words is more of the same.
        may_state = len(rows) == 1 or any(mark.isdigit() or mark == ":" for mark in "".join(group[0].itertext()))
        yield holds_data and (len(group) > 1 or (may_state and _is_terse(group[0]))), group


def grid_of(rows: list[Element], looks: Looks, line_of: Callable[[Element], str]) -> RawTable:
    def raw(cell: Element, row: Element, rows_left: int) -> RawCell:
        down = rows_left if cell.get("rowspan") == "0" else count(cell.get("rowspan"))
        is_bold = looks.is_bold(cell) or looks.has_bold_style(row)
        return RawCell(line_of(cell), count(cell.get("colspan")), down, _is_header(cell), is_bold)

    table = shaded_table(
        [
            [(raw(cell, row, len(rows) - at), looks.background(cell) or looks.background(row)) for cell in _cells(row)]
            for at, row in enumerate(rows)
        ]
    )
    if (0, 1) in table.headers and not "".join(table.rows[0]).strip():
        # Markdown cannot leave the header row out. An empty one says that the names run down the side.
        table.headers = {(row, 0) for row in range(len(rows))}
    return table


def _own(element: Element, *tags: str) -> Iterator[Element]:
    """Through a form or the like that wraps them, but not those of a table inside."""
    for child in element:
        if is_hidden(child):
            continue
        if child.tag in tags:
            yield child
        elif child.tag != "table":
            yield from _own(child, *tags)


def _cells(row: Element) -> list[Element]:
    return list(_own(row, "td", "th"))


def _is_header(cell: Element) -> bool:
    return cell.tag == "th" or cell.get("scope") in ("col", "row") or cell.getparent().getparent().tag == "thead"


def _is_terse(row: Element) -> bool:
    lengths = [len(words) for cell in _cells(row) if (words := " ".join("".join(cell.itertext()).split()))]
    return len(lengths) > 1 and max(lengths) <= SHORT_CELL
