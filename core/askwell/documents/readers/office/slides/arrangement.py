"""The order in which a slide's boxes are read, and which of them head the others."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from askwell.documents.readers.formatting import is_page_number
from askwell.documents.readers.outline import Outline, single_line
from askwell.documents.readers.source import Source

LEVEL = 0.025
"""Boxes whose tops differ by less than this share of the slide's height stand side by side."""
MARGIN = 0.88
SUBHEADING_WORDS = 8
MOST_BOXES = 300
"""More make a map or a plan, in which nothing heads anything."""


@dataclass(frozen=True, eq=False)
class Box:
    left: float
    top: float
    """In fractions of the slide's width and height."""
    right: float
    lines: Sequence[str]
    """None for a table or a chart."""
    write: Callable[[], None]
    is_bold: bool = False
    size: float = 0
    is_listed: bool = False

    @property
    def text(self) -> str:
        return single_line(" ".join(self.lines))

    @property
    def is_label(self) -> bool:
        """Whether its words could be a subheading's."""
        text = self.text
        is_short = len(self.lines) == 1 and len(text.split()) <= SUBHEADING_WORDS and not text.endswith((".", ","))
        return is_short and not self.is_listed and ": " not in text and any(map(str.isalpha, text.lstrip("$€£")[:9]))

    def shares_column(self, other: "Box") -> bool:
        shared = min(self.right, other.right) - max(self.left, other.left)
        return shared > 0 and 2 * shared >= min(self.right - self.left, other.right - other.left)


@dataclass
class Slide:
    title: str = ""
    boxes: list[Box] = field(default_factory=list)
    notes: list[Box] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)


def write_slides(outline: Outline, source: Source, slides: Sequence[Slide]) -> None:
    """A slide is a page: its title, its boxes, then the speaker's notes. A footer is written where it first stands."""
    low = Counter(text for slide in slides for text in {box.text for box in slide.boxes if box.top > MARGIN})
    repeated = {text for text, times in low.items() if text and times > 1 and 2 * times > len(slides)}
    written: set[str] = set()
    for number, slide in enumerate(slides, 1):
        outline.close_sections()
        outline.new_page()
        with source.part(f"slide {number}"):
            footers = [box for box in slide.boxes if box.top > MARGIN and box.text in repeated]
            outline.heading(slide.title, 1)
            _write_boxes(outline, [box for box in slide.boxes if box not in footers])
            for box in slide.notes:
                box.write()
            outline.close_sections()
            for footer in [*slide.footers, *(box.text for box in footers)]:
                if footer not in written and not is_page_number(footer):
                    written.add(footer)
                    outline.furniture(footer)


def _write_boxes(outline: Outline, boxes: Sequence[Box]) -> None:
    boxes = _in_rows(boxes)
    headings = _subheadings(boxes) if len(boxes) <= MOST_BOXES else []
    owners = {box: _heading_over(box, headings) for box in boxes if box not in headings}
    for box in boxes:
        if owners.get(box):
            continue
        if members := [other for other, owner in owners.items() if owner is box]:
            outline.heading(box.text, 2)
            for member in members:
                member.write()
            outline.close_sections(2)
        else:
            box.write()


def _in_rows(boxes: Iterable[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if not rows or box.top - rows[-1][0].top > LEVEL:
            rows.append([])
        rows[-1].append(box)
    ordered = (sorted(row, key=lambda box: (round(box.left, 2), box.top)) for row in rows)
    return [box for row in ordered for box in row]


def _subheadings(boxes: Sequence[Box]) -> list[Box]:
    """A short line is one if it stands out from the box beneath it, or if it tops one of several columns."""
    beneath = {
        box: next((other for other in boxes if other.top > box.top + LEVEL and other.shares_column(box)), None)
        for box in boxes
    }
    labels = {box: below for box, below in beneath.items() if below and box.is_label}

    def tops_column(box: Box) -> bool:
        above = [other for other in labels if labels[other] is box and other.right - other.left < 0.6]
        return not above and (labels[box].is_bold, labels[box].size) <= (box.is_bold, box.size or labels[box].size)

    def stands_out(box: Box, below: Box) -> bool:
        return (box.is_bold and not below.is_bold) or (box.size > below.size > 0 and box.is_bold >= below.is_bold)

    def is_row_label(box: Box) -> bool:
        """Of a list of labels with their values beside them."""
        return box.text.endswith(":") and labels[box].text.endswith(":")

    columns = [box for box in labels if tops_column(box) and not is_row_label(box)]
    return [
        box
        for box, below in labels.items()
        if stands_out(box, below)
        or (box in columns and any(abs(peer.top - box.top) <= LEVEL and peer is not box for peer in columns))
    ]


def _heading_over(box: Box, headings: Sequence[Box]) -> Box | None:
    """None for a box that spans the columns of several."""
    above = [heading for heading in headings if heading.top < box.top - LEVEL and heading.shares_column(box)]
    is_wide = len(above) > 1 and not above[-1].shares_column(above[-2])
    return above[-1] if above and not is_wide else None
