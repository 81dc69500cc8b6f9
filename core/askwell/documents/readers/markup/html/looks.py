"""How an element is shown, by its tag, its own style and the style sheet's plainest rules."""

import re

from askwell.documents.readers.markup.cells import shade
from askwell.documents.readers.office.packages import Element

UNSEEN = frozenset(
    """script style template title noscript iframe datalist desc metadata rp annotation
    annotation-xml""".split()  # noqa: SIM905
)
_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|[{}]|$)")
_CLASS_SELECTOR = re.compile(r"\w*\.([\w-]+)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--", re.DOTALL)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_BACKGROUND = re.compile(r"background(?:-color)?\s*:\s*([^;!]+)", re.IGNORECASE)


def is_hidden(element: Element) -> bool:
    """What a style sheet hides is read all the same, since it is as a rule a tab or a fold that a click opens."""
    style = element.get("style")
    return element.tag in UNSEEN or "hidden" in element.attrib or bool(style and _HIDING.search(style))


class Looks:
    def __init__(self, root: Element) -> None:
        self._classes: dict[str, str] = {}
        for sheet in root.iter("style"):
            for selectors, declarations in _RULE.findall(_COMMENT.sub("", sheet.text or "")):
                for selector in selectors.split(","):
                    if found := _CLASS_SELECTOR.fullmatch(selector.strip()):
                        self._classes[found[1]] = f"{self._classes.get(found[1], '')};{declarations}"

    def is_struck(self, element: Element) -> bool:
        return element.tag in ("s", "del", "strike") or "line-through" in self._style(element)

    def is_bold(self, cell: Element) -> bool:
        """Whether all of its words are."""
        if cell.tag in ("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6") or self.has_bold_style(cell):
            return True
        if (cell.text or "").strip() or any((child.tail or "").strip() for child in cell):
            return False
        worded = [child for child in cell if child.tag != "sup" and "".join(child.itertext()).strip()]
        return bool(worded) and all(map(self.is_bold, worded))

    def has_bold_style(self, element: Element) -> bool:
        return bool(_BOLD.search(self._style(element)))

    def background(self, element: Element) -> str:
        stated = _BACKGROUND.findall(self._style(element))
        return shade(stated[-1] if stated else element.get("bgcolor"))

    def _style(self, element: Element) -> str:
        own = element.get("style", "")
        if self._classes and (names := element.get("class")):
            return ";".join([*(self._classes.get(name, "") for name in names.split()), own])
        return own
