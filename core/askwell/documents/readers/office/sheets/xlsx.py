"""XLSX: each visible sheet under its name, with values as its cells show them.

The sheets are streamed here, since openpyxl has to hold a whole workbook to tell its merged cells, and to read it
twice to tell which formulas have no value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.formatting import is_page_number
from askwell.documents.readers.office.drawings import drawn_paragraphs
from askwell.documents.readers.office.ooxml import RELATION, TRUE, choose_content, properties, related
from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.office.salvage import is_stand_in, salvaged
from askwell.documents.readers.office.sheets.number_formats import shown
from askwell.documents.readers.office.sheets.sheet import Look, Sheet, without_values
from askwell.documents.readers.office.sheets.styles import RichText, S, looks_of, string_of
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.documents.tables.raw import Place

ROW, VALUE, FORMULA, INLINE = (S + name for name in ("row", "v", "f", "is"))
_AROUND_CELLS = tuple(S + name for name in ("pane", "mergeCell", "autoFilter", "oddHeader", "oddFooter"))
_PRINT_CODE = re.compile(r'&("[^"]*"|K[\w+-]{6}|\d+|.)')
_PRINTED = {"&": "&", "L": "\n", "C": "\n", "R": "\n"}
_column_number = cache(column_index_from_string)


@dataclass
class _Worksheet:
    name: str
    part: str
    cells: Sheet = field(default_factory=Sheet)
    unvalued: dict[Place, Look] = field(default_factory=dict)
    """The formulas that were saved without their values."""
    settings: list[Element] = field(default_factory=list)


def read(source: Source) -> ReaderOutput:
    file = salvaged(source)
    title, fields = properties(file)
    book, outline, sheets = _Workbook(source, package := ZipFile(file)), Outline(), []
    for sheet in book.visible_sheets():
        with source.part(f"sheet {sheet.name}"):
            book.read_cells(sheet)
            sheets.append(sheet)
    values = {}
    wanted = {sheet.name: list(sheet.unvalued) for sheet in sheets if sheet.unvalued}
    if wanted and not book.since_1904:  # IronCalc counts days from 1900 only.
        from askwell.documents.readers.office.sheets.formulas import computed

        values = computed(package, wanted)
    for sheet in sheets:
        with source.part(f"sheet {sheet.name}"):
            for place, look in sheet.unvalued.items():
                sheet.cells.put(*place, book.text_of(values.get((sheet.name, place), ""), look), look)
            if lost := [place for place in sheet.unvalued if (sheet.name, place) not in values]:
                source.lose(without_values(sheet.name, lost))
            book.write(outline, sheet)
    outline.close_sections()
    margins = (one.text or "" for sheet in sheets for one in sheet.settings if one.tag.startswith(S + "odd"))
    printed = _PRINT_CODE.sub(lambda code: _PRINTED.get(code[1], ""), "\n".join(margins))
    for line in dict.fromkeys(printed.splitlines()):
        if not is_page_number(line):
            outline.furniture(line)
    return [outline.document(source, title or source.plain_title, fields)]


def _ranges(reference: str) -> tuple[range, range]:
    left, top, right, bottom = range_boundaries(reference)
    return range((top or 1) - 1, bottom or 1), range((left or 1) - 1, right or 0)


class _Workbook:
    def __init__(self, source: Source, package: ZipFile) -> None:
        self._source, self._package = source, package
        self._part = next(iter(related(package, "", "officeDocument").values()), "xl/workbook.xml")
        self._root = parse_xml(package.read(self._part))
        if self._root.tag != S + "workbook":
            raise Unreadable("its list of sheets is damaged" if is_stand_in(self._root) else "it is not a workbook")
        self.since_1904 = any(one.get("date1904") in TRUE for one in self._root.iterfind(S + "workbookPr"))
        # XlsxWriter saves 0 for every formula, and asks for them all to be worked out on opening.
        self._doubts_zeros = any(one.get("fullCalcOnLoad") in TRUE for one in self._root.iterfind(S + "calcPr"))
        self._looks: dict[str | None, Look] = {}
        with source.part("its styles"):
            for styles in self._trees(self._part, "styles"):
                self._looks = {str(number): look for number, look in enumerate(looks_of(styles))}
        parts = related(package, self._part, "sharedStrings").values()
        self._strings = [string_of(item) for part in parts for item in self._stream(part, S + "si")]

    def visible_sheets(self) -> Iterator[_Worksheet]:
        parts = related(self._package, self._part, "worksheet")
        for sheet in self._root.iterfind(f"{S}sheets/{S}sheet"):
            if sheet.get("state", "visible") == "visible" and sheet.get(RELATION + "id") in parts:
                yield _Worksheet(sheet.get("name", ""), parts[sheet.get(RELATION + "id")])

    def read_cells(self, sheet: _Worksheet) -> None:
        row, plain = -1, self._looks.get("0", Look())
        arrays: list[tuple[range, range]] = []
        for element in self._stream(sheet.part, ROW, *_AROUND_CELLS):
            if element.tag != ROW:
                sheet.settings.append(element)
                continue
            row, column = int(float(element.get("r", row + 2))) - 1, -1
            arrays = [array for array in arrays if row in array[0]]
            for cell in element:
                address = cell.get("r")
                column = _column_number(address.rstrip("0123456789")) - 1 if address else column + 1
                if not len(cell):
                    continue
                kind, look, parts = cell.get("t"), self._looks.get(cell.get("s"), plain), {one.tag: one for one in cell}
                saved = parts[VALUE].text if VALUE in parts else None
                is_formula = FORMULA in parts or (arrays and any(column in columns for _, columns in arrays))
                if is_formula and ((saved == "0" and self._doubts_zeros) or (not saved and kind != "str")):
                    sheet.unvalued[row, column] = look
                    if FORMULA in parts and parts[FORMULA].get("t") == "array":
                        arrays.append(_ranges(parts[FORMULA].get("ref")))
                elif saved or INLINE in parts:
                    value = string_of(parts[INLINE]) if INLINE in parts else self._value(saved or "", kind)
                    if look.is_struck and isinstance(value, RichText):
                        value, look = value.in_struck_cell, look._replace(is_struck=False)
                    sheet.cells.put(row, column, self.text_of(value, look), look)

    def text_of(self, value: str | float | bool, look: Look) -> str:
        if isinstance(value, str):
            return str(value)
        return str(value).upper() if isinstance(value, bool) else shown(value, look.number_format, self.since_1904)

    def write(self, outline: Outline, sheet: _Worksheet) -> None:
        """Its comments and text boxes follow its cells."""
        cells = sheet.cells
        for setting in [*sheet.settings, *self._trees(sheet.part, "table")]:
            if setting.tag == S + "mergeCell":
                cells.merge(*_ranges(setting.get("ref")))
            elif setting.get("ref") and setting.get("headerRowCount") != "0":  # A filter, or a table.
                rows, columns = _ranges(setting.get("ref"))
                cells.head(rows.start, columns)
        for pane in sheet.settings:
            if pane.get("state", "").startswith("frozen"):
                cells.freeze(int(float(pane.get("ySplit", 0))))
        if (table := cells.table()).rows:
            outline.sheet(sheet.name, table)
        # A threaded comment is also saved as an old one, behind a paragraph of apology.
        threaded = [one for tree in self._trees(sheet.part, "threadedComment") for one in tree]
        places = {comment.get("ref") for comment in threaded}
        notes = (one for tree in self._trees(sheet.part, "comments") for one in tree.iter(S + "comment"))
        texts = [string_of(text) for note in notes if note.get("ref") not in places for text in note.iter(S + "text")]
        texts += [comment.findtext("{*}text", "") for comment in threaded]
        for drawing in self._trees(sheet.part, "drawing"):
            choose_content(drawing)
            texts += drawn_paragraphs(drawing)
        for text in texts:
            outline.paragraph(text)

    def _value(self, saved: str, kind: str | None) -> str | float | bool:
        if kind is None or kind == "n":
            return float(saved)
        if kind == "s":
            return self._strings[int(saved)]
        if kind == "d":  # Strict Open XML writes its dates out.
            return to_excel(from_ISO8601(saved), MAC_EPOCH if self.since_1904 else WINDOWS_EPOCH)
        return saved in TRUE if kind == "b" else saved

    def _trees(self, part: str, kind: str) -> list[Element]:
        return [parse_xml(self._package.read(name)) for name in related(self._package, part, kind).values()]

    def _stream(self, part: str, *tags: str) -> Iterator[Element]:
        """Rows and strings are dropped once read, since a large sheet's tree would take many times its size."""
        with self._package.open(part) as file:
            for _, element in etree.iterparse(file, tag=tags, resolve_entities=False, huge_tree=True):
                yield element
                if element.tag == tags[0]:
                    element.clear()
                    if element.getprevious() is not None:
                        del element.getparent()[0]
