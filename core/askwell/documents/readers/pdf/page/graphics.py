"""The rules, shading and other shapes that a page draws."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from askwell.documents.readers.pdf.page.geometry import Box, clusters

THICKEST_RULE = 3.2
SNAP = 2.5
"""Ends and edges this close are taken to meet."""
MOST_STEPS = 60_000
"""Of objects and their segments. A page with more is a map or a drawing, and the rest of it is not looked at."""
MOST_RULES = 1500
MOST_NESTING = 8
Point = tuple[float, float]


class Rule(NamedTuple):
    """A horizontal or a vertical line."""

    at: float
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start <= place <= self.end


class Shade(NamedTuple):
    box: Box
    colour: tuple[int, ...]


@dataclass
class Drawing:
    """The shapes of a page as they are drawn, each by its bounds."""

    strokes: list[Box] = field(default_factory=list)
    """Horizontal or vertical."""
    white_strokes: list[Box] = field(default_factory=list)
    """They show only on shading."""
    shades: list[Shade] = field(default_factory=list)
    frames: list[Box] = field(default_factory=list)
    """Rectangles drawn in outline. Their sides are among the strokes."""
    curves: list[Box] = field(default_factory=list)
    """Or slanting lines: the stuff of charts and ticks."""


class Ruling:
    """A drawing as the reader of text at some angle sees it, with strokes joined into rules."""

    def __init__(self, drawing: Drawing, turn: int) -> None:
        drawing = Drawing() if turn % 90 else drawing
        strokes = [box.turned(turn) for box in (*drawing.strokes, *_showing(drawing))]
        self.horizontal = joined(Rule((b.top + b.bottom) / 2, b.left, b.right) for b in strokes if b.width > b.height)
        self.vertical = joined(Rule((b.left + b.right) / 2, b.top, b.bottom) for b in strokes if b.width < b.height)
        self.shades = _outermost([Shade(box.turned(turn), colour) for box, colour in drawing.shades])
        self.curves = [box.turned(turn) for box in drawing.curves]


def joined(rules: Iterable[Rule]) -> list[Rule]:
    """With those that go on from one another as one, in order. Too many to be a table's are none."""
    whole: list[Rule] = []
    for group in clusters(rules, lambda rule: rule.at, 1.6):
        group.sort(key=lambda rule: rule.start)
        whole.append(group[0])
        for rule in group[1:]:
            if rule.start > whole[-1].end + SNAP:
                whole.append(rule)
            elif rule.end > whole[-1].end:
                whole[-1] = Rule(whole[-1].at, whole[-1].start, rule.end)
    whole = [rule for rule in whole if rule.end - rule.start > THICKEST_RULE]
    return sorted(whole) if len(whole) <= MOST_RULES else []


def _showing(drawing: Drawing) -> list[Box]:
    if not 0 < len(drawing.white_strokes) * len(drawing.shades) < MOST_STEPS:
        return []
    shaded = [shade.box.grown(1) for shade in drawing.shades]
    return [stroke for stroke in drawing.white_strokes if any(box.meets(stroke) for box in shaded)]


def _outermost(shades: list[Shade]) -> list[Box]:
    """Word shades a cell, and then each of its lines again."""
    kept: dict[tuple[int, ...], list[Box]] = defaultdict(list)
    for box, colour in shades:
        boxes = kept[colour]
        if not any(_encloses(other, box) for other in boxes[-12:]):
            boxes[-12:] = [*(other for other in boxes[-12:] if not _encloses(box, other)), box]
    return [box for boxes in kept.values() for box in boxes]


def _encloses(outer: Box, inner: Box) -> bool:
    across = outer.left - 1 < inner.left and inner.right < outer.right + 1
    return across and outer.top - 1 < inner.top and inner.bottom < outer.bottom + 1


def drawing_of(page: pypdfium2.PdfPage) -> Drawing:
    return _Tracer(page).drawing


class _Tracer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.drawing, self._steps = Drawing(), 0
        self._numbers = [c_float() for _ in range(4)]
        self._channels = [c_uint() for _ in range(4)]
        self._filled, self._stroked, self._matrix = c_int(), c_int(), raw.FS_MATRIX()
        handle = page.raw
        self._trace((raw.FPDFPage_GetObject(handle, at) for at in range(raw.FPDFPage_CountObjects(handle))), None, 0)

    def _trace(self, objects: Iterator[raw.FPDF_PAGEOBJECT], outer: PdfMatrix | None, depth: int) -> None:
        for item in objects:
            self._steps += 1
            if self._steps > MOST_STEPS:
                return
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(item, outer)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:  # Some programs draw a rule as a picture.
                if _is_thin(box := self._bounds(item, outer)):
                    self.drawing.strokes.append(box)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MOST_NESTING:
                inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
                self._trace(inner, self._matrix_of(item, outer), depth + 1)

    def _path(self, path: raw.FPDF_PAGEOBJECT, outer: PdfMatrix | None) -> None:
        bounds = self._bounds(path, outer)
        if max(bounds.width, bounds.height) < 1.2:
            return
        raw.FPDFPath_GetDrawMode(path, self._filled, self._stroked)
        fill = self._filled.value and self._colour(path, stroke=False)
        stroke = self._stroked.value and self._colour(path, stroke=True)
        if not (fill or stroke):
            self.drawing.white_strokes += [bounds] * _is_thin(bounds)
            return
        if _is_thin(bounds):
            self.drawing.strokes.append(bounds)
            return
        for points, is_curved in self._subpaths(path, self._matrix_of(path, outer)):
            xs, ys = zip(*points, strict=True)
            box = Box(min(xs), min(ys), max(xs), max(ys))
            sides = [(a, b) for a, b in pairwise(points) if min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.8]
            length = sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in sides)
            is_square = len(sides) == len(points) - 1 and not is_curved
            if _is_thin(box):
                self.drawing.strokes.append(box)
            elif not is_square and length < 1.6 * (box.width + box.height):  # Rounded corners make no curve.
                self.drawing.curves.append(box)
            else:
                if stroke:
                    self.drawing.strokes += [Box(*map(min, a, b), *map(max, a, b)) for a, b in sides]
                    self.drawing.frames += [box] * (len(sides) > 3)
                if fill:
                    self.drawing.shades.append(Shade(box, fill))

    def _subpaths(self, path: raw.FPDF_PAGEOBJECT, matrix: PdfMatrix) -> Iterator[tuple[list[Point], bool]]:
        x, y = self._numbers[:2]
        points: list[Point] = []
        is_curved = False
        for at in islice(range(raw.FPDFPath_CountSegments(path)), max(0, MOST_STEPS - self._steps)):
            self._steps += 1
            segment = raw.FPDFPath_GetPathSegment(path, at)
            kind = raw.FPDFPathSegment_GetType(segment)
            if kind == raw.FPDF_SEGMENT_MOVETO and points:
                yield points, is_curved
                points, is_curved = [], False
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            across, up = matrix.on_point(x.value, y.value)
            points.append((across, -up))
            is_curved |= kind == raw.FPDF_SEGMENT_BEZIERTO
        if points:
            yield points, is_curved

    def _bounds(self, item: raw.FPDF_PAGEOBJECT, outer: PdfMatrix | None) -> Box:
        raw.FPDFPageObj_GetBounds(item, *self._numbers)
        sides = [number.value for number in self._numbers]
        return Box.from_pdf(*(outer.on_rect(*sides) if outer else sides))

    def _matrix_of(self, item: raw.FPDF_PAGEOBJECT, outer: PdfMatrix | None) -> PdfMatrix:
        raw.FPDFPageObj_GetMatrix(item, self._matrix)
        matrix = PdfMatrix.from_raw(self._matrix)
        return matrix.multiply(outer) if outer else matrix

    def _colour(self, path: raw.FPDF_PAGEOBJECT, *, stroke: bool) -> tuple[int, ...]:
        """Empty if it would not show on white paper."""
        if not (raw.FPDFPageObj_GetStrokeColor if stroke else raw.FPDFPageObj_GetFillColor)(path, *self._channels):
            return (0, 0, 0)
        *colour, opacity = (channel.value for channel in self._channels)
        return tuple(colour) if opacity and min(colour) < 252 else ()


def _is_thin(box: Box) -> bool:
    return min(box.width, box.height) <= THICKEST_RULE
