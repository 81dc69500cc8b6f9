"""A sheet as a file: the values first, and then where each came from."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from askwell.answers.model import Evidence
from askwell.answers.sheets.model import Cell, FilledSheet
from askwell.answers.sheets.values import DAYS, magnitude
from askwell.documents.tables.export import EXCEL_CHARACTERS, EXCEL_ROWS, workbook_text
from askwell.errors import AskwellError
from askwell.safe_csv import write_csv

SUFFIXES = (".csv", ".xlsx")
DOCUMENT = "Document"
DETAILS = ("unit", "confidence", "checked", "page", "quotation")
SOURCE = "Source file"

Cite = Callable[[Cell], Evidence | None]


def write_sheet(filled: FilledSheet, suffix: str, path: Path, cite: Cite, named: Callable[[str], str]) -> None:
    """`named` gives the name to write for a document or a file."""
    names = [column.name for column in filled.sheet.columns]
    details = [
        (place, detail)
        for place in range(len(names))
        for detail in DETAILS
        if detail != "unit" or any(unit_of(row.cells[place]) for row in filled.rows)
    ]
    header = [DOCUMENT, *names, SOURCE, *(f"{names[place]} {detail}" for place, detail in details)]

    def rows() -> Iterator[list[Any]]:
        for row in filled.rows:
            known = [_details(cell, cite(cell)) for cell in row.cells]
            source = named(row.document.path)
            yield [named(row.document.name), *row.cells, source, *(known[place][detail] for place, detail in details)]

    if suffix == ".csv":
        write_csv(path, header, ([plain_value(one) if isinstance(one, Cell) else one for one in row] for row in rows()))
    else:
        _write_workbook(filled, header, rows(), path)


def _details(cell: Cell, evidence: Evidence | None) -> dict[str, Any]:
    return {
        "unit": unit_of(cell),
        "confidence": None if cell.confidence is None else round(cell.confidence, 3),
        "checked": " ".join(
            filter(None, ["confirmed." if cell.warning else "confirmed" * cell.is_confirmed, cell.warning])
        ),
        "page": evidence and evidence.page,
        "quotation": evidence and evidence.shown,
    }


def unit_of(cell: Cell) -> str:
    return cell.value.unit if cell.value and cell.value.kind == "number" else ""


def _decimals(cell: Cell) -> int:
    assert cell.value
    found = re.search(r"\.(\d+)", cell.text)
    return len(found[1]) if found and cell.value.scale == 1 else 0


def plain_value(cell: Cell) -> str:
    """An amount is a bare number, which any spreadsheet reads as one. Its unit has a column of its own."""
    is_amount = cell.value and cell.value.kind == "number"
    return f"{magnitude(cell.value):.{_decimals(cell)}f}" if cell.value and is_amount else cell.text


def _write_workbook(filled: FilledSheet, header: Sequence[str], rows: Iterator[list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(filled.rows) >= EXCEL_ROWS:
        raise AskwellError("The sheet has more rows than Excel allows. Export it as .csv.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet(" ".join(re.findall(r"\w+", filled.sheet.name))[:31].strip() or "Sheet")
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", f"A1:{get_column_letter(len(header))}{len(filled.rows) + 1}"
    for number, name in enumerate(header, 1):
        is_wide = name in (DOCUMENT, SOURCE) or name.endswith(" quotation")
        sheet.column_dimensions[get_column_letter(number)].width = 40 if is_wide else max(len(name) + 4, 18)
    # Durations sort only if a column counts them all in one unit: the finest that it has.
    durations = [
        (cell.column.name, cell.value.unit) for cell in filled.cells if cell.value and cell.value.kind == "duration"
    ]
    units = dict(sorted(durations, key=lambda pair: -DAYS.get(pair[1], 1)))

    def written(one: Any, font: Font | None = None) -> WriteOnlyCell:
        value, form = _typed(one, units.get(one.column.name, "")) if isinstance(one, Cell) else (one, "General")
        cell = WriteOnlyCell(sheet, workbook_text(value[:EXCEL_CHARACTERS]) if isinstance(value, str) else value)
        cell.number_format = form
        if isinstance(value, str) and value:
            cell.data_type = "s"  # Or one that starts with = would be a formula.
        if font:
            cell.font = font
        return cell

    sheet.append([written(name, Font(bold=True)) for name in header])
    for row in rows:
        sheet.append(list(map(written, row)))
    book.save(path)


def _typed(cell: Cell, time_unit: str) -> tuple[Any, str]:
    """A value with its number format."""
    if not (value := cell.value):
        return cell.text, "General"
    if isinstance(value.amount, date):
        return value.amount, "yyyy-mm-dd" if len(cell.text) > len("yyyy-mm") else "yyyy-mm"
    if value.kind == "duration":
        return round(magnitude(value) / DAYS.get(time_unit, 1), 2), f'General" {time_unit}s"'
    digits = "0" + f".{'0' * _decimals(cell)}" * bool(_decimals(cell))
    if value.kind == "percent":
        return value.amount / 100, f"{digits}%"
    grouped = f"#,##{digits}" if value.unit or "," in cell.text or value.scale > 1 else digits
    return magnitude(value), f'"{value.unit}{" " * value.unit.isalpha()}"{grouped}' if value.unit else grouped
