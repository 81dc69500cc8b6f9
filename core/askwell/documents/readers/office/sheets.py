"""XLSX: each visible sheet under its name, with values as its cells show them."""

import re
import warnings
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader

from askwell.documents.readers.office.ooxml import drawn_paragraphs, properties
from askwell.documents.readers.office.packages import parse_xml
from askwell.documents.readers.office.salvage import salvaged
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source
from askwell.documents.tables.raw import RawTable, check_cell_count

_DIGITS = re.compile(r"(?P<before>[^#0?]*)(?P<whole>[#,]*0*)(?:\.(?P<decimals>0+))?(?P<after>[^#0?,]*)")
_PADDING = re.compile(r'[_*].|\[(?!\$)[^\]]*\]|["\\]')
_CURRENCY = re.compile(r"\[\$([^\]-]*)[^\]]*\]")


class _CellsOnly(ExcelReader):
    """openpyxl refuses a workbook for a fault in any of these, and none of them holds a cell."""

    def _skip(self, *arguments: object) -> None:
        pass

    read_properties = read_custom = read_chartsheet = _skip


def read(source: Source) -> Findings:
    file = salvaged(source)
    title, fields = properties(file)
    title = title or source.plain_title
    outline = Outline()
    with warnings.catch_warnings(action="ignore"):  # Of features that openpyxl would lose on saving.
        book = _CellsOnly(file, read_only=True, data_only=True, keep_links=False)
        book.read()
        for sheet in book.wb.worksheets:
            with source.part(f"sheet {sheet.title}"):
                if sheet.sheet_state == "visible" and (grid := _grid(sheet)):
                    outline.sheet(sheet.title, RawTable(grid))
    outline.close_sections()
    package = ZipFile(file)
    for name in package.namelist():
        if re.fullmatch(r"xl/(comments|drawings/drawing).*\.xml", name):
            with source.part(f"its part {name}"):
                tree = parse_xml(package.read(name))
                comments = ("".join(comment.itertext("{*}t")) for comment in tree.iter("{*}comment"))
                for text in [*comments, *drawn_paragraphs(tree)]:
                    outline.paragraph(text)
    return [outline.document(source, title, fields)]


def _grid(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs state the wrong ones.
    grid: list[list[str]] = []
    size = 0
    for row in sheet.rows:
        cells = ["" if cell.value is None else _shown(cell.value, cell.number_format or "") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells or (grid and grid[-1]):
            grid.append(cells)
        size += len(cells)
        check_cell_count(size)
    return grid


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return _number(value, number_format) if isinstance(value, int | float) else str(value)


def _number(value: float, number_format: str) -> str:
    """Percentages, currencies, units, decimals and thousands as in the sheet; any other format gives the value."""
    plain = f"{value:.15g}"
    form = _DIGITS.fullmatch(_CURRENCY.sub(r"\1", _PADDING.sub("", number_format.partition(";")[0])))
    if not form or not form["whole"] or abs(value) > 1e15:
        return plain
    size = abs(Decimal(plain)) * (100 if "%" in form["after"] and '"%' not in number_format else 1)
    rounded = size.quantize(Decimal(1).scaleb(-min(len(form["decimals"] or ""), 10)), ROUND_HALF_UP)
    digits = f"{rounded:,f}" if "," in form["whole"] else f"{rounded:f}".zfill(form["whole"].count("0"))
    return f"{'-' if value < 0 else ''}{form['before']}{digits}{form['after']}"
