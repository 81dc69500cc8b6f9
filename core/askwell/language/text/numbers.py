"""Numbers: found loosely in running text, and strictly in a cell, where a code or a version must stay as it is."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL)}
SCALES = {"": 1, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_IN_TEXT = re.compile(
    r"(?P<sign>(?<!\w)[-−])?[$€£¥]?(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+(?:e[-+]?\d+)?)"
    r"\s*(?P<scale>thousand|million|billion|trillion)?",
    re.IGNORECASE,
)


def _cell_form(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}}){{1,4}}"
    return re.compile(rf"(?P<whole>-?(?:{whole}))(?:[{point}](?P<part>[0-9]{{1,15}}))?(?P<power>[eE][-+][0-9]{{1,2}})?")


_WITH_POINT, _WITH_COMMA = _cell_form(".", ", '"), _cell_form(",", ". '")
_TELLS_OF_COMMA = re.compile(r"-?[\d. ']+,(\d\d?|\d{4,})|-?[\d]+[. '][\d. ']+,\d+")


def find_number(text: str) -> float:
    """The first number in a text such as `$1.5 million`, or NaN."""
    found = _IN_TEXT.search(text)
    if not found:
        return math.nan
    value = float(found["digits"].replace(",", "")) * SCALES.get((found["scale"] or "").lower(), 1)
    return -value if found["sign"] else value


def has_decimal_commas(column: Iterable[str]) -> bool:
    """Whether a column's values show that they are written like 1.234,5."""
    cells = list(map(_plain, column))
    with_comma = any(_TELLS_OF_COMMA.fullmatch(cell) and _WITH_COMMA.fullmatch(cell) for cell in cells)
    return with_comma and not any(_WITH_POINT.fullmatch(cell) and not _WITH_COMMA.fullmatch(cell) for cell in cells)


def cell_value(cell: str, decimal_commas: bool) -> str | int | float:
    """The number in a cell, or else the cell. A version like 1.10, a code like 007 and a telephone number stay."""
    found = (_WITH_COMMA if decimal_commas else _WITH_POINT).fullmatch(_plain(cell))
    if not found:
        return cell
    whole, part, power = re.sub(r"[^-\d]", "", found["whole"]), found["part"] or "", found["power"] or ""
    is_version = whole == found["whole"] and len(part) > 1 and part.endswith("0") and not (power or decimal_commas)
    is_spaced = " " in cell and not (part or decimal_commas)
    return cell if is_version or is_spaced else json.loads(whole + (part and f".{part}") + power)


def cell_number(cell: str, decimal_commas: bool) -> float | None:
    """For a cell that is known to be meant as a number, so that 1.10 is one."""
    found = (_WITH_COMMA if decimal_commas else _WITH_POINT).fullmatch(_plain(f"0{cell}" if cell[0] == "." else cell))
    if not found:
        return None
    return float(re.sub(r"[^-\d]", "", found["whole"]) + f".{found['part'] or 0}{found['power'] or ''}")


def _plain(cell: str) -> str:
    """Full-width digits and no-break spaces as ordinary ones, but not 10² as 102."""
    if cell.isascii() or any(unicodedata.category(character) == "No" for character in cell):
        return cell
    return unicodedata.normalize("NFKC", cell).replace("−", "-")
