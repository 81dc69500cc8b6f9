"""What Word works out from styles: headings, lists and their numbers, and the look of runs and tables."""

import re
from collections.abc import Iterator, Sequence

from askwell.documents.readers.formatting import numeral
from askwell.documents.readers.markup.cells import shade
from askwell.documents.readers.office.packages import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LEVELS = 9
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def value_of(element: Element, path: str) -> str:
    found = element.find(W + path)
    return "" if found is None else found.get(W + "val", "")


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(W + "val") not in ("0", "false", "off")


def fill_of(shading: Element | None) -> str:
    return "" if shading is None else shade(shading.get(W + "fill"))


def _by_id(trees: Sequence[Element], tag: str, attribute: str) -> dict[str, Element]:
    return {element.get(W + attribute): element for tree in trees for element in tree.iterfind(W + tag)}


class Styles:
    def __init__(self, styles: Sequence[Element], numbering: Sequence[Element]) -> None:
        self._styles = _by_id(styles, "style", "styleId")
        self._lists = _by_id(numbering, "num", "numId")
        self._schemes = _by_id(numbering, "abstractNum", "abstractNumId")
        self._counters: dict[str, dict[int, int]] = {}
        self._started: set[str] = set()
        self._run_looks: dict[str, dict[str, Element]] = {}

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

    def name(self, paragraph: Element) -> str:
        style = self._styles.get(value_of(paragraph, f"pPr/{W}pStyle"))
        return "" if style is None else value_of(style, "name").lower()

    def run_look(self, run: Element, paragraph_style: str) -> dict[str, Element]:
        """Each of a run's properties, by its name: its own, or else its style's, or else its paragraph's style's."""
        look, own = self._look_of(paragraph_style), run.find(W + "rPr")
        if own is None:
            return look
        return look | self._look_of(value_of(own, "rStyle")) | {one.tag.removeprefix(W): one for one in own}

    def sets_apart(self, table: Element, part: str) -> bool:
        """Whether a table's style makes its `firstRow` or its `firstCol` bold or shaded."""
        return any(
            is_on(look.find(f"{W}rPr/{W}b")) or fill_of(look.find(f"{W}tcPr/{W}shd"))
            for style in self._lineage(value_of(table, f"tblPr/{W}tblStyle"))
            for look in style.iterfind(f"{W}tblStylePr[@{W}type='{part}']")
        )

    def list_level(self, paragraph: Element) -> int | None:
        """None outside a list. Each of the styles "List Bullet 2" and so on is a list of its own, of one level."""
        list_id, level = self._list_of(paragraph)
        if list_id == "0":
            return None
        named = re.fullmatch(r"list \w+ (\d)", self.name(paragraph))
        return int(level) or (int(named[1]) - 1 if named else 0)

    def number(self, paragraph: Element) -> str:
        """Count a paragraph of a numbered list, and return its label, such as `2.1 `."""
        list_id, level = self._list_of(paragraph)
        scheme_id = value_of(self._lists[list_id], "abstractNumId") if list_id in self._lists else ""
        if scheme_id not in self._schemes:
            return ""
        levels = _by_id([self._schemes[scheme_id], *self._lists[list_id].iterfind(W + "lvlOverride")], "lvl", "ilvl")
        if level not in levels or value_of(levels[level], "numFmt") in ("bullet", "none"):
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

    def _list_of(self, paragraph: Element) -> tuple[str, str]:
        holders = (holder.find(f"{W}pPr/{W}numPr") for holder in self._inheritance(paragraph))
        stated = [holder for holder in holders if holder is not None]
        list_id, level = (next(filter(None, (value_of(s, name) for s in stated)), "0") for name in ("numId", "ilvl"))
        return list_id, level

    def _look_of(self, style_id: str) -> dict[str, Element]:
        if style_id not in self._run_looks:
            styles = reversed(list(self._lineage(style_id)))
            settings = (one for style in styles for one in style.iterfind(f"{W}rPr/*"))
            self._run_looks[style_id] = {one.tag.removeprefix(W): one for one in settings}
        return self._run_looks[style_id]

    def _inheritance(self, paragraph: Element) -> Iterator[Element]:
        if paragraph.find(W + "pPr") is not None:
            yield paragraph
            yield from self._lineage(value_of(paragraph, f"pPr/{W}pStyle"))

    def _lineage(self, style_id: str) -> Iterator[Element]:
        """A style, and those that it is based on."""
        for _ in range(LEVELS):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value_of(style, "basedOn")
