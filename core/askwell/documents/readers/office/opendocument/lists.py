"""The numbers that an OpenDocument program puts in front of list items and headings."""

from askwell.documents.readers.formatting import numeral
from askwell.documents.readers.office.packages import Element

TEXT, STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style"))
LIST, ITEM = TEXT + "list", TEXT + "list-item"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
LEVELS = 10

Levels = dict[int, Element]
"""A list style's settings for each level, from 1."""
Counters = dict[int, int]


def _levels(style: Element) -> Levels:
    return {int(level): one for one in style if (level := one.get(TEXT + "level", "")).isdecimal()}


class Numbering:
    def __init__(self, *trees: Element) -> None:
        self._styles = {
            one.get(STYLE + "name"): _levels(one) for tree in trees for one in tree.iter(TEXT + "list-style")
        }
        self._outline = next((_levels(one) for tree in trees for one in tree.iter(TEXT + "outline-style")), {})
        self._heading_counters: Counters = {}
        self._counters: dict[Element | str, Counters] = {}
        """By the outermost list, and by the id and the style name that a later list may continue."""

    def number(self, paragraph: Element) -> str:
        """Count a paragraph, and return its label, such as `2.1 `, if it has one."""
        item = paragraph.getparent()
        if item.tag == ITEM and paragraph.getprevious() is None:
            lists = list(item.iterancestors(LIST))
            name = next(filter(None, (one.get(TEXT + "style-name") for one in lists)), "")
            levels = self._styles.get(name, self._outline if paragraph.tag == TEXT + "h" else {})
            return _label(levels, self._counters_of(lists[-1], name), len(lists), item) if lists else ""
        if paragraph.tag == TEXT + "h" and paragraph.get(TEXT + "is-list-header") != "true":
            level = paragraph.get(TEXT + "outline-level", "1")
            return _label(self._outline, self._heading_counters, int(level) if level.isdecimal() else 1, paragraph)
        return ""

    def _counters_of(self, outermost: Element, style: str) -> Counters:
        if outermost not in self._counters:
            goes_on = outermost.get(TEXT + "continue-numbering") == "true"
            counters = self._counters.get(outermost.get(TEXT + "continue-list") or (f"style {style}" * goes_on), {})
            self._counters |= dict.fromkeys([outermost, outermost.get(XML_ID, outermost), f"style {style}"], counters)
        return self._counters[outermost]


def _label(levels: Levels, counters: Counters, level: int, holder: Element) -> str:
    for deeper in range(level + 1, LEVELS + 1):
        counters.pop(deeper, None)
    style = levels.get(level)
    if style is None or not style.get(STYLE + "num-format"):
        return ""
    counted_on = counters[level] + 1 if level in counters else _stated(style, "start-value", 1)
    counters[level] = _stated(holder, "start-value", counted_on)
    shown = range(max(1, level + 1 - _stated(style, "display-levels", 1)), level + 1)
    numbers = (numeral(counters.get(at, 1), levels.get(at, style).get(STYLE + "num-format", "1")) for at in shown)
    return f"{style.get(STYLE + 'num-prefix', '')}{'.'.join(numbers)}{style.get(STYLE + 'num-suffix', '')} "


def _stated(element: Element, attribute: str, default: int) -> int:
    value = element.get(TEXT + attribute, "")
    return int(value) if value.isdecimal() else default
