"""PPTX: the shapes of each slide, and where they lie."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.shapes.group import GroupShape

from askwell.documents.readers.formatting import count
from askwell.documents.readers.markup.cells import ShadedCell, shade, shaded_table
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.office.drawings import DRAWING, GRAPHICS, drawn_paragraphs, write_graphic
from askwell.documents.readers.office.ooxml import TRUE, choose_content, properties
from askwell.documents.readers.office.packages import Element
from askwell.documents.readers.office.salvage import is_stand_in, salvaged
from askwell.documents.readers.office.slides.arrangement import Box, Slide, write_slides
from askwell.documents.readers.office.slides.text_frames import TextFrame, placeholder_of
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.documents.tables.raw import RawCell, RawTable

USUAL_WIDTH, USUAL_HEIGHT = 9144000, 6858000
_FURNITURE = ("ftr", "hdr", "dt", "sldNum")


class _Axis(NamedTuple):
    """From a shape's coordinates, which in a group are the group's own, to fractions of the slide."""

    origin: float
    scale: float

    def at(self, position: float) -> float:
        return self.origin + position * self.scale

    def inside(self, group: Element, offset: str, extent: str) -> "_Axis":
        places = (("off", offset), ("ext", extent), ("chOff", offset), ("chExt", extent))
        found = [group.find(f"{{*}}grpSpPr/{DRAWING}xfrm/{DRAWING}{tag}[@{name}]") for tag, name in places]
        if any(one is None for one in found):
            return self
        start, size, own_start, own_size = (int(one.get(name)) for one, (_, name) in zip(found, places, strict=True))
        scale = size / own_size if own_size else 1
        return _Axis(self.at(start - own_start * scale), self.scale * scale)


def read(source: Source) -> ReaderOutput:
    file = salvaged(source)
    title, fields = properties(file)
    deck, outline = Presentation(file), Outline()
    across, down = _Axis(0, 1 / (deck.slide_width or USUAL_WIDTH)), _Axis(0, 1 / (deck.slide_height or USUAL_HEIGHT))
    slides = [Slide() for _ in range(len(deck.slides))]
    for index, slide in enumerate(slides):
        with source.part(f"slide {index + 1}"):
            if is_stand_in((page := deck.slides[index]).element):
                continue
            shapes = _Shapes(outline, source, slide)
            choose_content(page.element)
            slide.boxes += shapes.boxes(page.shapes, across, down)
            if page.has_notes_slide and not is_stand_in(page.notes_slide.element):
                choose_content(page.notes_slide.element)
                slide.notes += shapes.boxes(page.notes_slide.shapes, across, down)
    write_slides(outline, source, slides)
    return [outline.document(source, title, fields)]


class _Shapes:
    def __init__(self, outline: Outline, source: Source, slide: Slide) -> None:
        self._outline, self._source, self._slide = outline, source, slide

    def boxes(self, shapes: Iterable[Any], across: _Axis, down: _Axis) -> Iterator[Box]:
        """The title and the footers go to the slide instead."""
        for shape in shapes:
            element, placeholder = shape.element, placeholder_of(shape)
            role = "" if placeholder is None else placeholder.get("type")
            if isinstance(shape, GroupShape):
                yield from self.boxes(shape.shapes, across.inside(element, "x", "cx"), down.inside(element, "y", "cy"))
            elif role in ("title", "ctrTitle") and not self._slide.title:
                self._slide.title = " ".join(drawn_paragraphs(element))
            elif role in _FURNITURE:
                if element.find(f".//{DRAWING}fld") is None or role == "ftr":  # Not a date that keeps itself today's.
                    self._slide.footers.append(" ".join(drawn_paragraphs(element)))
            else:
                left, top, width = _place(shape)
                yield from self._box(shape, across.at(left), down.at(top), across.at(left + width))

    def _box(self, shape: Any, left: float, top: float, right: float) -> Iterator[Box]:
        if (table := shape.element.find(f".//{DRAWING}tbl")) is not None:
            yield Box(left, top, right, (), partial(self._outline.table, _grid(table)))
        elif pieces := list((frame := TextFrame(shape)).pieces()):
            lines, is_listed = [piece.text for piece in pieces], pieces[0].kind == "item"
            yield Box(left, top, right, lines, partial(self._write, pieces), frame.is_bold, frame.size, is_listed)
        for reference in shape.element.iter(*GRAPHICS):
            yield Box(left, top, right, (), partial(write_graphic, self._outline, self._source, reference, shape.part))

    def _write(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            piece.write(self._outline)


def _place(shape: Any) -> tuple[int, int, int]:
    with suppress(AttributeError, KeyError, ValueError):  # It may be taken from a layout that is damaged.
        return shape.left or 0, shape.top or 0, shape.width or 0
    return 0, 0, 0


def _grid(table: Element) -> RawTable:
    first_row, first_column = (
        any(look.get(part) in TRUE for look in table.iterfind(f"{DRAWING}tblPr")) for part in ("firstRow", "firstCol")
    )
    return shaded_table(
        [
            [
                _cell(cell, is_header=first_row and not number, is_set_apart=first_column and not column)
                for column, cell in enumerate(row.iterfind(f"{DRAWING}tc"))
                if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(TRUE)
            ]
            for number, row in enumerate(table.iterfind(f"{DRAWING}tr"))
        ]
    )


def _cell(cell: Element, *, is_header: bool, is_set_apart: bool) -> ShadedCell:
    runs = [run for run in cell.iter(f"{DRAWING}r") if run.findtext(f"{DRAWING}t", "").strip()]
    is_bold = bool(runs) and all(any(look.get("b") in TRUE for look in run) for run in runs)
    fill = cell.find(f"{DRAWING}tcPr/{DRAWING}solidFill/*")
    colour = "" if fill is None or (fill.get("val") == "bg1" and not len(fill)) else shade(fill.get("val"))
    text, columns, rows = " ".join(drawn_paragraphs(cell)), count(cell.get("gridSpan")), count(cell.get("rowSpan"))
    return RawCell(text, columns, rows, is_header, is_bold or is_set_apart), colour
