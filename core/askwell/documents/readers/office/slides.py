"""PPTX. A slide is a page: its title, then its shapes from the top down, then the speaker's notes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from askwell.documents.readers.formatting import count
from askwell.documents.readers.office.ooxml import DRAWING, GRAPHICS, drawn_paragraphs, properties, write_graphic
from askwell.documents.readers.office.packages import Element
from askwell.documents.readers.office.salvage import is_stand_in, salvaged
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source
from askwell.documents.tables.raw import RawCell, RawTable


def read(source: Source) -> Findings:
    file = salvaged(source)
    title, fields = properties(file)
    outline = Outline()
    slides = Presentation(file).slides
    for index in range(len(slides)):
        outline.close_sections()
        outline.new_page()
        with source.part(f"slide {index + 1}"):
            _write_slide(outline, source, slides[index])
    return [outline.document(source, title, fields)]


def _write_slide(outline: Outline, source: Source, slide: Any) -> None:
    if is_stand_in(slide.element):
        return
    heading = slide.shapes.title
    if heading is not None:
        outline.heading(" ".join(drawn_paragraphs(heading.element)), 1)
    _write_shapes(outline, source, (shape for shape in slide.shapes if shape != heading))
    if slide.has_notes_slide and not is_stand_in(slide.notes_slide.element):
        _write_shapes(outline, source, slide.notes_slide.shapes)


def _place(shape: Any) -> tuple[int, int]:
    with suppress(AttributeError, KeyError, ValueError):  # It may be taken from a layout that is damaged.
        return shape.top or 0, shape.left or 0
    return 0, 0


def _write_shapes(outline: Outline, source: Source, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=_place):
        if isinstance(shape, GroupShape):
            _write_shapes(outline, source, shape.shapes)
        elif (table := shape.element.find(f".//{DRAWING}tbl")) is not None:
            _write_table(outline, table)
        else:
            for paragraph in drawn_paragraphs(shape.element):
                outline.paragraph(paragraph)
            for reference in shape.element.iter(*GRAPHICS):
                write_graphic(outline, source, reference, shape.part)


def _write_table(outline: Outline, table: Element) -> None:
    grid = RawTable.spread(
        [
            RawCell(" ".join(drawn_paragraphs(cell)), count(cell.get("gridSpan")), count(cell.get("rowSpan")))
            for cell in row.iterfind(f"{DRAWING}tc")
            if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(("1", "true"))
        ]
        for row in table.iterfind(f"{DRAWING}tr")
    )
    outline.table(grid)
