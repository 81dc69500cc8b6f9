"""The binary workbooks of Excel before 2007."""

import io
import re
import struct
from contextlib import suppress
from itertools import pairwise
from typing import Any

import olefile
import xlrd

from askwell.documents.decoding import WESTERN, Unreadable
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.external_converters import find_program
from askwell.documents.readers.formatting import raised, struck
from askwell.documents.readers.office import libreoffice
from askwell.documents.readers.office.packages import COMPOUND_FILE, unlocked
from askwell.documents.readers.office.sheets.number_formats import shown
from askwell.documents.readers.office.sheets.sheet import Look, Sheet, without_values
from askwell.documents.readers.office.sheets.styles import BUILT_IN
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.documents.tables.raw import Place

SOLID, SUPERSCRIPT = 1, 1
SHEET_RECORD, FORMULA_RECORD, CALCULATE_ON_LOAD = 0x85, 0x06, 0x02
_EMPTY_RESULT = b"\x03\0\0\0\0\0\xff\xff"
_BARE_WORKBOOK = re.compile(rb"\x09[\x00\x02\x04\x08]")


def read(source: Source) -> ReaderOutput:
    source = unlocked(source)
    if not (source.data.startswith(COMPOUND_FILE) or _BARE_WORKBOOK.match(source.data)):
        return _misnamed(source)
    try:
        book = xlrd.open_workbook(
            file_contents=source.data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
    except Exception:
        if find_program("soffice"):  # It forgives more.
            return libreoffice.read(source)
        raise
    outline, looks = Outline(), [_look(book, style) for style in book.xf_list]
    unvalued = _unvalued(book.mem[book.base : book.base + book.stream_len])
    for number, name in enumerate(book.sheet_names()):
        with source.part(f"sheet {name}"):
            if not (sheet := book.sheet_by_index(number)).visibility:
                _write_sheet(outline, book, sheet, looks, set(lost := unvalued.get(number, [])))
                if lost:
                    source.lose(without_values(name, lost))
            book.unload_sheet(number)
    title, fields = _properties(source)
    return [outline.document(source, title or source.plain_title, fields)]


def _misnamed(source: Source) -> ReaderOutput:
    """Many programs export a web page or delimited text under this ending, since Excel opens those too."""
    if source.data.startswith(b"PK"):
        return BY_SUFFIX[".xlsx"].read(source)
    opening = source.text()[:5000].lower()
    if "urn:schemas-microsoft-com:office:spreadsheet" in opening and "<html" not in opening:
        return libreoffice.read(source)
    if opening.startswith("mime-version"):
        raise Unreadable("it is a web archive; save it as .xlsx")
    return BY_SUFFIX[".html" if opening.lstrip().startswith("<") else ".csv"].read(source)


def _unvalued(stream: bytes) -> dict[int, list[Place]]:
    """Each sheet's formulas, if none in the book has a value: scripts save them all as empty, or as a 0 to be redone.

    xlrd does not tell a formula's cell from any other, so this walks the records (MS-XLS, 2.4.28 and 2.4.127).
    """
    starts: dict[int, int] = {}
    found: dict[int, list[Place]] = {}
    at = sheet = 0
    with suppress(struct.error):
        while at < len(stream):
            kind, length = struct.unpack_from("<HH", stream, at)
            sheet = starts.get(at, sheet)
            if kind == SHEET_RECORD:
                start, _, sheet_type = struct.unpack_from("<IBB", stream, at + 4)
                starts |= {} if sheet_type else {start: len(starts)}
            elif kind == FORMULA_RECORD:
                row, column, _, result, options = struct.unpack_from("<3H8sH", stream, at + 4)
                if result != _EMPTY_RESULT and (any(result) or not options & CALCULATE_ON_LOAD):
                    return {}
                found.setdefault(sheet, []).append((row, column))
            at += 4 + length
    return found


def _look(book: Any, style: Any) -> Look:
    stated = book.format_map.get(style.format_key)
    code = (stated and stated.format_str) or BUILT_IN.get(style.format_key, "")
    font = book.font_list[style.font_index if style.font_index < len(book.font_list) else 0]
    colour = book.colour_map.get(style.background.pattern_colour_index)
    is_shaded = style.background.fill_pattern == SOLID and colour not in (None, (255, 255, 255))
    return Look(code, font.weight >= 600, bool(font.struck_out), str(colour) if is_shaded else "")


def _write_sheet(outline: Outline, book: Any, sheet: Any, looks: list[Look], unvalued: set[Place]) -> None:
    cells = Sheet()
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value == "" or (row, column) in unvalued:
                continue
            look, text = looks[cell.xf_index], cell.value
            if runs := sheet.rich_text_runlist_map.get((row, column)):
                text = _rich_text(book, text, [(0, book.xf_list[cell.xf_index].font_index), *runs])
                look = look._replace(is_struck=False)
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                text = "TRUE" if cell.value else "FALSE"
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code.get(cell.value, "")
            elif cell.ctype != xlrd.XL_CELL_TEXT:
                text = shown(cell.value, look.number_format, bool(book.datemode))
            cells.put(row, column, text, look)
    for top, bottom, left, right in sheet.merged_cells:
        cells.merge(range(top, bottom), range(left, right))
    if sheet.panes_are_frozen:
        cells.freeze(sheet.horz_split_pos)
    for name in book.name_map.get("_filterdatabase", ()):
        with suppress(xlrd.XLRDError):
            if name.scope == sheet.number:
                _, top, _, left, right = name.area2d()
                cells.head(top, range(left, right))
    if (table := cells.table()).rows:
        outline.sheet(sheet.name, table)
    for _, note in sorted(sheet.cell_note_map.items()):
        outline.paragraph(note.text)


def _rich_text(book: Any, text: str, runs: list[tuple[int, int]]) -> str:
    """Each run is where it starts and its font."""
    parts = []
    for (start, number), (end, _) in pairwise([*runs, (len(text), 0)]):
        font = book.font_list[number]
        words = raised(text[start:end]) if font.escapement == SUPERSCRIPT else text[start:end]
        parts.append(struck(words) if font.struck_out else words)
    return "".join(parts)


def _properties(source: Source) -> tuple[str, dict[str, str]]:
    with suppress(Exception), olefile.OleFileIO(io.BytesIO(source.data)) as file:  # The cells can do without them.
        stated = file.get_metadata()
        codec = f"cp{stated.codepage % 65536}" if stated.codepage else WESTERN
        title, author = (
            value.decode(codec) if isinstance(value, bytes) else "" for value in (stated.title, stated.author)
        )
        saved = stated.last_saved_time
        return title, {"author": author, "saved": saved.date().isoformat() if saved and saved.year > 1980 else ""}
    return "", {"saved": ""}
