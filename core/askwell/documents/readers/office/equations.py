"""An Office equation on one line, with the signs that its layout stands for: one half is 1/2, and not 12."""

import re
import unicodedata

from askwell.documents.readers.office.packages import Element

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
EQUATION = MATH + "oMath"
_SIGNS_BEFORE = {MATH + "den": "/", MATH + "sup": "^", MATH + "sub": "_", MATH + "lim": "_"}
_SLANTED = re.compile("[\U0001d400-\U0001d7ff\u210e]+")


def equation_text(element: Element) -> str:
    tag = element.tag
    if tag == MATH + "t":
        return _SLANTED.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), element.text or "")
    parts = [equation_text(child) for child in element if not child.tag.endswith(("Pr", "}del"))]
    text = "".join(parts)
    if tag in _SIGNS_BEFORE or tag == MATH + "num":
        return text and _SIGNS_BEFORE.get(tag, "") + _grouped(text)
    if tag == MATH + "d":
        return _sign(element, "begChr", "(") + _sign(element, "sepChr", "|").join(parts) + _sign(element, "endChr", ")")
    if tag == MATH + "rad" and parts:
        return f"{''.join(parts[:-1])}√{_grouped(parts[-1])}"
    if tag == MATH + "nary" and parts:
        return f"{_sign(element, 'chr', '∫')}{''.join(parts[:-1])} {parts[-1]}"
    return " ".join(parts) if tag in (MATH + "func", MATH + "eqArr", MATH + "m", MATH + "mr") else text


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*|\([^()]*\)", text) else f"({text})"


def _sign(element: Element, name: str, usual: str) -> str:
    stated = element.find(f"*/{MATH}{name}")
    return usual if stated is None else stated.get(MATH + "val", "")
