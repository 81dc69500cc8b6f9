"""Tables as files for a spreadsheet."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from askwell.documents.tables.cells import Cell
from askwell.documents.tables.table import Table
from askwell.documents.tables.values import CURRENCY
from askwell.errors import AskwellError
from askwell.safe_csv import write_csv

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_BARE_AMOUNT = re.compile(
    rf"[-−+(]?(?P<before>{CURRENCY})? ?[-−(]?(?P<digits>[\d.,' ]*\d)\)? ?(?P<after>%|{CURRENCY})?\)?"
)


def write_tables(tables: Sequence[Table], suffix: str, path: Path) -> None:
    if suffix not in (".csv", ".xlsx"):
        raise AskwellError("Tables are exported as .csv or .xlsx, so the file's name must end in one of those.")
    if not tables:
        raise AskwellError("There is no table to export.")
    if suffix == ".xlsx":
        _write_workbook(tables, path)
    elif len(tables) > 1:
        raise AskwellError(f"A CSV file holds one table, not {len(tables):,}. Choose one, or export them as .xlsx.")
    else:
        first, *rest = tables[0].rows
        write_csv(path, first, rest)


def _write_workbook(tables: Sequence[Table], path: Path) -> None:
    """A sheet for each table, with numbers and dates that sort."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.cell_range import CellRange

    book, bold = Workbook(write_only=True), Font(bold=True)
    if any(len(table) > EXCEL_ROWS or table.width > EXCEL_COLUMNS for table in tables) or any(
        len(text) > EXCEL_CHARACTERS for table in tables for row in table.rows for text in row
    ):
        raise AskwellError("The table, or a cell of it, is larger than Excel allows. Export it as .csv.")
    for number, table in enumerate(tables, 1):
        words = re.findall(r"\w+", table.caption) or ["Table"]
        sheet = book.create_sheet(" ".join([str(number), *words])[:31].strip())
        for column, texts in enumerate(zip(*map(table.row, range(min(len(table), 200))), strict=True), 1):
            sheet.column_dimensions[get_column_letter(column)].width = min(max(map(len, texts)) + 3, 60)
        for top, left, rows, columns in table.grid.merges:
            sheet.merged_cells.add(CellRange(None, left + 1, top + 1, left + columns, top + rows))
        for row in range(len(table)):
            written, stands_out = [], table.kind(row) != "data"
            for column, cell in enumerate(table.cells(row)):
                value, form = _typed(table, cell) if (cell.row, cell.column) == (row, column) else (None, "")
                written.append(one := WriteOnlyCell(sheet, value))
                one.number_format = form or "General"
                if isinstance(value, str):
                    one.data_type = "s"  # Or one that starts with = would be a formula.
                if stands_out:
                    one.font = bold
            sheet.append(written)
    book.save(path)


def _typed(table: Table, cell: Cell) -> tuple[Any, str]:
    """A value with its number format. What a number would not show whole, such as `5 kg`, stays text."""
    value, bare = table.value(cell), _BARE_AMOUNT.fullmatch(cell.text)
    amount = value.amount if value else None
    if isinstance(amount, date) and len(re.findall(r"\d+|[^\W\d]{3,}", cell.text)) == 3:
        return amount, "yyyy-mm-dd"
    if isinstance(amount, float) and bare:
        form = _number_format(amount, bare["digits"])
        if bare["after"] == "%":
            return amount / 100, f"{form}%"
        before, after = (f'"{sign}"' if sign else "" for sign in (bare["before"], bare["after"]))
        return amount, before + form + after
    return workbook_text(cell.text), ""


def workbook_text(text: str) -> str | None:
    """Without the characters that a workbook cannot hold."""
    return re.sub("[\0-\x1f\ufffe\uffff]", "\ufffd", text) or None


def _number_format(amount: float, digits: str) -> str:
    whole = str(int(abs(amount)))
    decimals = len(re.sub(r"\D", "", digits).removeprefix(whole))
    is_grouped = len(whole) > 3 and not digits.startswith(whole)
    return ("#,##0" if is_grouped else "0") + f".{'0' * decimals}" * bool(decimals)
