"""PPTX. A slide is a page: its title, then its shapes from the top down, then the speaker's notes."""

import io
from collections.abc import Iterable
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from askwell.documents.readers.markup import Cell, count, spread
from askwell.documents.readers.ooxml import DRAWING, GRAPHICS, drawn_paragraphs, properties, write_graphic
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.packages import Element, open_package, unlocked
from askwell.documents.readers.source import Findings, Source


def read(source: Source) -> Findings:
    source = unlocked(source)
    title, fields = properties(open_package(source))
    outline = Outline()
    for slide in Presentation(io.BytesIO(source.data)).slides:
        outline.close_sections()
        outline.new_page()
        heading = slide.shapes.title
        if heading is not None:
            outline.heading(" ".join(drawn_paragraphs(heading.element)), 1)
        _write_shapes(outline, (shape for shape in slide.shapes if shape != heading))
        if slide.has_notes_slide:
            _write_shapes(outline, slide.notes_slide.shapes)
    return [outline.document(source, title, fields)]


def _write_shapes(outline: Outline, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            _write_shapes(outline, shape.shapes)
        elif (table := shape.element.find(f".//{DRAWING}tbl")) is not None:
            _write_table(outline, table)
        else:
            for paragraph in drawn_paragraphs(shape.element):
                outline.paragraph(paragraph)
            for reference in shape.element.iter(*GRAPHICS):
                write_graphic(outline, reference, shape.part)


def _write_table(outline: Outline, table: Element) -> None:
    grid = spread(
        [
            Cell(" ".join(drawn_paragraphs(cell)), count(cell.get("gridSpan")), count(cell.get("rowSpan")))
            for cell in row.iterfind(f"{DRAWING}tc")
            if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(("1", "true"))
        ]
        for row in table.iterfind(f"{DRAWING}tr")
    )
    outline.table(grid, headed=table.find(f"{DRAWING}tblPr[@firstRow='1']") is not None)
