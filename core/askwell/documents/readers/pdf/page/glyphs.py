"""What characters and fonts mean: accents drawn apart, the boxes of dingbat fonts, bold and monospaced type."""

import re
import unicodedata
from functools import lru_cache

from askwell.documents.structure.blocks import TICKED, UNTICKED

_COMBINING = dict(
    zip(
        "´`¨ˆ^˜~¯˘˙˚˝ˇ¸˛",
        "\u0301\u0300\u0308\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}\u0300-\u030c\u0327\u0328]")
_DOTTED = {"ı": "i", "ȷ": "j"}
_WINGDINGS = (
    dict.fromkeys("xýþ", TICKED) | dict.fromkeys("o¨", UNTICKED) | dict(zip("üq§Øvlnàè", "✓❑▪➢❖●■→→", strict=True))
)
_WINGDINGS_2 = dict.fromkeys("QRST", TICKED) | dict.fromkeys("£*", UNTICKED) | {"P": "✓"}
_CODES = "".join(_WINGDINGS | _WINGDINGS_2)
DINGBAT = re.compile(rf"[`☑🗹🗷⊠{''.join(chr(0xF000 + ord(code)) for code in _CODES)}]|[{_CODES}](?<!\S.)(?![a-z])")
"""What may be a box or a bullet, depending on its font."""


def accented(letter: str, accent: str) -> str:
    """Empty if the accent goes on no such letter."""
    whole = unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + _COMBINING.get(accent, accent))
    return whole if len(whole) == 1 and letter.isalpha() else ""


def dingbat(character: str, font: str) -> str:
    if character in "☑🗹🗷⊠":
        return TICKED
    if character == "`":  # Fonts for the rupee sign put it on this key.
        return "₹" if "rupee" in font.lower() else character
    name = re.sub(r"[\W_]", "", font).lower()
    codes = _WINGDINGS_2 if "wingdings2" in name else _WINGDINGS if re.search("wingdings(?!3)", name) else {}
    return codes.get(chr(ord(character) & 0xFF), character)


@lru_cache(1000)
def style_of(font: bytes) -> tuple[bool, bool]:
    """Whether it is bold, and whether monospaced. A font's own flags are too often wrong."""
    bold = re.search(rb"(?i)bold|black|heavy|demi|-medi\b|-bd|cmbx|sfbx", font)
    monospaced = re.search(
        rb"(?i)courier|mono(?!type)|consol|menlo|monaco|typewriter|code|cmtt|sftt|txtt|nimbusmon", font
    )
    return bool(bold), bool(monospaced) and b"nicode" not in font
