"""What Word works out from styles: which paragraphs are headings, and the numbers in front of them."""

import re
from collections.abc import Iterator, Sequence

from askwell.documents.readers.formatting import numeral
from askwell.documents.readers.office.packages import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LEVELS = 9
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def value_of(element: Element, path: str) -> str:
    found = element.find(W + path)
    return "" if found is None else found.get(W + "val", "")


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(W + "val") not in ("0", "false", "off")


def _by_id(trees: Sequence[Element], tag: str, attribute: str) -> dict[str, Element]:
    return {element.get(W + attribute): element for tree in trees for element in tree.iterfind(W + tag)}


class Styles:
    def __init__(self, styles: Sequence[Element], numbering: Sequence[Element]) -> None:
        self._styles = _by_id(styles, "style", "styleId")
        self._lists = _by_id(numbering, "num", "numId")
        self._schemes = _by_id(numbering, "abstractNum", "abstractNumId")
        self._counters: dict[str, dict[int, int]] = {}
        self._started: set[str] = set()

    def heading_level(self, paragraph: Element) -> int:
        """1 for the title, 2 for Heading 1 and so on; 0 for any other paragraph."""
        for holder in self._inheritance(paragraph):
            name = value_of(holder, "name").lower()
            if name == "title":
                return 1
            if level := value_of(holder, f"pPr/{W}outlineLvl"):
                return int(level) + 2 if int(level) < LEVELS else 0
            if re.fullmatch(r"heading \d", name):
                return int(name[-1]) + 1
        return 0

    def number(self, paragraph: Element) -> str:
        """Count a paragraph of a numbered list, and return its label, such as `2.1 `."""
        holders = (holder.find(f"{W}pPr/{W}numPr") for holder in self._inheritance(paragraph))
        stated = [holder for holder in holders if holder is not None]
        list_id, level = (next(filter(None, (value_of(s, name) for s in stated)), "0") for name in ("numId", "ilvl"))
        scheme_id = value_of(self._lists[list_id], "abstractNumId") if list_id in self._lists else ""
        if scheme_id not in self._schemes:
            return ""
        levels = _by_id([self._schemes[scheme_id]], "lvl", "ilvl")
        if level not in levels or value_of(levels[level], "numFmt") == "bullet":
            return ""
        counters = self._count(list_id, scheme_id, int(level), int(value_of(levels[level], "start") or 0))

        def spelled(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = value_of(levels.get(str(at), levels[level]), "numFmt")
            return numeral(counters.get(at, 1), _NUMERALS.get(style, "1"))

        return re.sub(r"%(\d)", spelled, value_of(levels[level], "lvlText")) + " "

    def _count(self, list_id: str, scheme_id: str, level: int, start: int) -> dict[int, int]:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        counters = {at: number for at, number in self._counters.get(scheme_id, {}).items() if at <= level}
        restart = value_of(self._lists[list_id], f"lvlOverride[@{W}ilvl='{level}']/{W}startOverride")
        counters[level] = (
            int(restart) if restart and list_id not in self._started else counters.get(level, start - 1) + 1
        )
        self._started.add(list_id)
        self._counters[scheme_id] = counters
        return counters

    def _inheritance(self, paragraph: Element) -> Iterator[Element]:
        """A paragraph, its style, and the styles that one is based on."""
        if paragraph.find(W + "pPr") is None:
            return
        yield paragraph
        style = self._styles.get(value_of(paragraph, f"pPr/{W}pStyle"))
        for _ in range(LEVELS):
            if style is None:
                return
            yield style
            style = self._styles.get(value_of(style, "basedOn"))
