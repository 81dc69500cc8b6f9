"""The looks of a workbook's cells, and its strings."""

import re

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from askwell.documents.readers.formatting import raised, struck
from askwell.documents.readers.markup.cells import shade
from askwell.documents.readers.office.ooxml import TRUE
from askwell.documents.readers.office.packages import Element
from askwell.documents.readers.office.sheets.sheet import Look

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# The East Asian dates and times have numbers but no codes, and openpyxl's 44 lacks its semicolons.
BUILT_IN = (
    dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")
    | dict.fromkeys(range(32, 36), "h:mm:ss")
    | BUILTIN_FORMATS
    | {44: r'"$"#,##0.00;"$"\(#,##0.00\);"$""-"', 47: "mm:ss.0"}
)
_WHITE = re.compile(r"theme 0|indexed (?:1|9|64|65)|rgb \w\wffffff", re.IGNORECASE)


class RichText(str):
    """A string whose runs have fonts of their own."""

    in_struck_cell: str
    """Only the runs that have none take the cell's."""


def looks_of(styles: Element) -> list[Look]:
    codes = BUILT_IN | {int(one.get("numFmtId")): one.get("formatCode") for one in styles.iterfind(f"{S}numFmts/*")}
    fonts = dict(enumerate(styles.iterfind(f"{S}fonts/*")))
    fills = dict(enumerate(map(_shade_of, styles.iterfind(f"{S}fills/*"))))
    looks = []
    for style in styles.iterfind(f"{S}cellXfs/{S}xf"):
        code, font, fill = (int(style.get(name, 0)) for name in ("numFmtId", "fontId", "fillId"))
        is_bold, is_struck = (_is_on(fonts.get(font), name) for name in ("b", "strike"))
        looks.append(Look(codes.get(code, ""), is_bold, is_struck, fills.get(fill, "")))
    return looks


def string_of(item: Element) -> str:
    """Without the reading aids of Japanese."""
    runs = item.findall(S + "r")
    if not runs:
        return _unescaped(item.findtext(S + "t", ""))
    plain, inherited = [], []
    for run in runs:
        text, font = _unescaped(run.findtext(S + "t", "")), run.find(S + "rPr")
        text = raised(text) if run.find(f"{S}rPr/{S}vertAlign[@val='superscript']") is not None else text
        plain.append(struck(text) if _is_on(font, "strike") else text)
        inherited.append(struck(text) if font is None else plain[-1])
    rich = RichText("".join(plain))
    rich.in_struck_cell = "".join(inherited)
    return rich


def _unescaped(text: str) -> str:
    return unescape(text) if "_x" in text else text


def _is_on(font: Element | None, name: str) -> bool:
    return font is not None and any(one.get("val", "1") in TRUE for one in font.iterfind(S + name))


def _shade_of(fill: Element) -> str:
    colour = fill.find(f"{S}patternFill[@patternType='solid']/{S}fgColor")
    name = "" if colour is None else " ".join(f"{key} {value}" for key, value in colour.items())
    return "" if _WHITE.fullmatch(name) else shade(name)
