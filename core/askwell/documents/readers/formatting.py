"""What the readers of marked-up formats share: list numbers, superscripts, struck-out words, forms and links."""

import os
import re
from urllib.parse import unquote, urlsplit

from askwell.documents.readers.source import Source
from askwell.documents.structure.blocks import TICKED, UNTICKED

SPAN_LIMIT = 1000
STRIKE_ON, STRIKE_OFF = "\ufdd0", "\ufdd1"
"""Unicode keeps these for a program's own use. They never reach the stored text."""
ENTRY_ON, ENTRY_OFF = "\ufdd2", "\ufdd3"
_NUMBER = re.compile(rf"{STRIKE_ON}?[-−+]?\d")
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_FORM_FIELD = re.compile(rf"([^{ENTRY_ON}{ENTRY_OFF}]{{1,150}}){ENTRY_ON}([^{ENTRY_ON}{ENTRY_OFF}]*){ENTRY_OFF}")
_LABEL = re.compile(r"(?=.*\w)(?:.*[:?\t][\s*]*|\s*(?:\S+\s+){0,2}\S+\s*)", re.DOTALL)
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|slide)\W*)?(?:\d{1,4}\W*)?(?:(?:of\W*)?\d{0,4}\W*)?", re.IGNORECASE)
_SYMBOL_FONTS = {
    "wingdings": dict.fromkeys("xýþ", TICKED) | dict.fromkeys("opqr¨", UNTICKED) | {"ü": "✓", "û": "✗", "à": "→"},
    "wingdings 2": dict.fromkeys("QRST", TICKED) | dict.fromkeys("£*", UNTICKED) | {"P": "✓", "O": "✗"},
    "symbol": dict(
        zip(
            "abcdefghiklmnopqrstuwxyzDFGLPQSWXY£³¹»´¸¥®¬Ö·-",
            "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤≥≠≈×÷∞→←√•−",
            strict=True,
        )
    ),
}


def count(attribute: str | None) -> int:
    """A span or a repeat as a file states it."""
    digits = (attribute or "").strip()[:9]
    return min(max(int(digits), 1), SPAN_LIMIT) if digits.isdecimal() else 1


def numeral(number: int, first: str) -> str:
    """A list item's number, in the style whose `first` is 1, a, A, i or I."""
    if not (0 < number < 400 and first.lower() in ("a", "i")):
        return str(number)
    if first.lower() == "a":
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if first.isupper() else text


def raised(text: str) -> str:
    """A superscript, marked where it would otherwise turn 10² into 102."""
    return f"^{text}" if _NUMBER.match(text) else text


def struck(text: str) -> str:
    """Struck-out words, as part of any text that is given to an `Outline`."""
    return f"{STRIKE_ON}{text}{STRIKE_OFF}" if text.strip() else text


def is_page_number(line: str) -> bool:
    return len(words := " ".join(line.split())) <= 30 and bool(_PAGE_NUMBER.fullmatch(words))


def box(is_ticked: bool) -> str:
    return f" {TICKED if is_ticked else UNTICKED} "


def in_font(text: str, font: str) -> str:
    """What a symbol font draws for some letters, which files also store 0xF000 higher. Mere ornaments are left out."""
    if (signs := _SYMBOL_FONTS.get(font := font.lower())) is None:
        return text
    letters = (chr(code - 0xF000 if code >> 8 == 0xF0 else code) for code in map(ord, text))
    return "".join(signs.get(one, one if font == "symbol" or one.isspace() or one > "ÿ" else "") for one in letters)


def entered(text: str) -> str:
    """What is filled in a form's field. A line that may hold one goes through `form_fields` or `without_entries`."""
    return f"{ENTRY_ON}{without_entries(text)}{ENTRY_OFF}"


def without_entries(line: str) -> str:
    return line.replace(ENTRY_ON, "").replace(ENTRY_OFF, "")


def form_fields(line: str) -> list[tuple[str, str]]:
    """The labels and entries of a line that has nothing else. A sentence with gaps in it has none."""
    fields, position = [], 0
    while ENTRY_ON in line and (field := _FORM_FIELD.match(line, position)) and _LABEL.fullmatch(field[1]):
        fields.append((field[1], field[2]))
        position = field.end()
    return [] if line[position:].strip() else fields


def link_target(source: Source, address: str) -> str:
    """The name that a linked document would have in the project; empty for a link within this one."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    if parts.scheme in ("http", "https"):
        return parts._replace(fragment="").geturl()
    if parts.scheme not in ("", "file") or parts.netloc or not parts.path:
        return ""
    return os.path.normpath(source.path.parent / unquote(parts.path))
