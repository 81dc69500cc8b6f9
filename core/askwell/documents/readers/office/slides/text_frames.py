"""The paragraphs of a PowerPoint shape, whose bullets and fonts come mostly from its layout and its master."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from askwell.documents.readers.formatting import count, numeral
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.office.drawings import DRAWING, drawn_text
from askwell.documents.readers.office.ooxml import TRUE
from askwell.documents.readers.office.packages import Element

USUAL_SIZE = 1800
"""In hundredths of a point."""
_BULLETS = tuple(DRAWING + name for name in ("buNone", "buChar", "buBlip", "buAutoNum"))
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BRACKETS = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}


def placeholder_of(shape: Any) -> Element | None:
    return shape.element.find("*/{*}nvPr/{*}ph")


class TextFrame:
    def __init__(self, shape: Any) -> None:
        self._paragraphs = [
            (one, text) for one in shape.element.iter(DRAWING + "p") if (text := drawn_text(one)).strip()
        ]
        self._list_styles = list(_list_styles(shape))

    def pieces(self) -> Iterator[Piece]:
        counters: dict[int, int] = {}
        for paragraph, text in self._paragraphs:
            level = _level(paragraph)
            bullet = next((one for look in self._looks(paragraph) for one in look if one.tag in _BULLETS), None)
            is_numbered = bullet is not None and bullet.tag == DRAWING + "buAutoNum"
            counters = {at: number for at, number in counters.items() if at < level + is_numbered}
            if bullet is None or bullet.tag == DRAWING + "buNone":
                yield Piece("paragraph", text)
                continue
            if is_numbered:
                counters[level] = counters.get(level, count(bullet.get("startAt")) - 1) + 1
                text = _label(counters[level], bullet.get("type", "")) + text
            yield Piece("item", text, level)

    @property
    def is_bold(self) -> bool:
        return bool(self._paragraphs) and all(value in TRUE for value in self._of_runs("b"))

    @property
    def size(self) -> int:
        return max((int(value or USUAL_SIZE) for value in self._of_runs("sz")), default=0)

    def _of_runs(self, attribute: str) -> Iterator[str | None]:
        for paragraph, _ in self._paragraphs:
            defaults = [one for look in self._looks(paragraph) for one in look.iterfind(DRAWING + "defRPr")]
            for run in paragraph.iterfind(DRAWING + "r"):
                if run.findtext(DRAWING + "t", "").strip():
                    yield next(
                        filter(None, (one.get(attribute) for one in [*run.iter(DRAWING + "rPr"), *defaults])), None
                    )

    def _looks(self, paragraph: Element) -> Sequence[Element]:
        """The paragraph's own settings, then those that it inherits."""
        name = f"{DRAWING}lvl{_level(paragraph) + 1}pPr"
        return [*paragraph.iterfind(DRAWING + "pPr"), *(one for s in self._list_styles for one in s.iterfind(name))]


def _level(paragraph: Element) -> int:
    return next((int(own.get("lvl", 0)) for own in paragraph.iterfind(DRAWING + "pPr")), 0)


def _label(number: int, scheme: str) -> str:
    form = next((form for ending, form in _BRACKETS.items() if scheme.endswith(ending)), "{}. ")
    return form.format(numeral(number, _NUMERALS.get(scheme[:7], "1")))


def _list_styles(shape: Any) -> Iterator[Element]:
    yield from shape.element.iterfind(f"{{*}}txBody/{DRAWING}lstStyle")
    if (placeholder := placeholder_of(shape)) is None:
        return
    with suppress(AttributeError, KeyError, ValueError):  # The layout may be damaged, and notes have none.
        layout = shape.part.slide_layout
        if (model := layout.placeholders.get(idx=int(placeholder.get("idx", 0)))) is not None:
            yield from model.element.iterfind(f"{{*}}txBody/{DRAWING}lstStyle")
        if placeholder.get("type", "obj") in ("body", "obj"):
            yield from layout.slide_master.element.iterfind("{*}txStyles/{*}bodyStyle")
