"""The looks that an OpenDocument file's styles give its elements."""

from functools import cache

from askwell.documents.readers.office.opendocument.lists import LEVELS, STYLE, TEXT
from askwell.documents.readers.office.packages import Element

TABLE, DRAW, OFFICE, FORM, PRESENTATION, SVG, FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "drawing", "office", "form", "presentation", "svg-compatible", "xsl-fo-compatible")
)
_STYLE_NAMES = {TEXT + "style-name", TABLE + "style-name", PRESENTATION + "style-name", DRAW + "style-name"}

Look = dict[str, str]
"""Properties by their attributes' names."""


class Styles:
    def __init__(self, *trees: Element) -> None:
        """Where two have a style of one name, the later one's holds."""
        self._styles = {one.get(STYLE + "name"): one for tree in trees for one in tree.iter(STYLE + "style")}
        self.lineage = cache(self._lineage)
        self.named = cache(self._named)

    def look(self, element: Element, outer: Look) -> Look:
        """An element's, inside one that has the `outer` look."""
        for attribute, name in element.items():
            if attribute in _STYLE_NAMES:
                outer = outer | self.named(name)
        return outer

    def _lineage(self, name: str) -> list[str]:
        """A style's name, and those of the styles that it is based on."""
        names = [name]
        while names[-1] in self._styles and len(names) < LEVELS:
            names.append(self._styles[names[-1]].get(STYLE + "parent-style-name", ""))
        return names

    def _named(self, name: str) -> Look:
        styles = (self._styles[one] for one in reversed(self.lineage(name)) if one in self._styles)
        return {key: value for style in styles for properties in style for key, value in properties.items()}


def is_bold(look: Look) -> bool:
    return look.get(FO + "font-weight") in ("bold", "600", "700", "800", "900")


def is_struck(look: Look) -> bool:
    return look.get(STYLE + "text-line-through-style", "none") != "none"


def is_raised(look: Look) -> bool:
    return not look.get(STYLE + "text-position", "0").startswith(("sub", "-", "0"))
