"""What the readers of marked-up formats share: list numbers, superscripts, struck-out words and links."""

import os
import re
from urllib.parse import unquote, urlsplit

from askwell.documents.readers.source import Source

SPAN_LIMIT = 1000
STRIKE_ON, STRIKE_OFF = "\ufdd0", "\ufdd1"
"""Unicode keeps these for a program's own use. They never reach the stored text."""
_NUMBER = re.compile(r"[-−+]?\d")
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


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
