"""What people put on a page: filled-in fields, ticks, comments and strike-outs."""

import re
from collections.abc import Iterable, Sequence
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass, field, replace

import pypdfium2
from pypdfium2 import raw

from askwell.documents.readers.pdf.page.geometry import Box, centre
from askwell.documents.readers.pdf.page.graphics import Drawing
from askwell.documents.readers.pdf.page.lines import Line, Piece
from askwell.documents.readers.pdf.page.text import PageText
from askwell.documents.structure.blocks import TICKED, UNTICKED

MOST_FIELDS = 1000
"""On one page. Any more are kept as remarks, without a search for their places."""
LABEL_REACH = 3.0
"""How far an option's words may stand from its box, in units of their size."""
_TICKS = frozenset("Xx✓✔✗✘×")
_BLANK = re.compile(r"_{2,}|\.{4,}")

Field = tuple[Box, str]


@dataclass
class Annotations:
    fields: list[Field] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)


def annotations_of(page: pypdfium2.PdfPage) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT):
            found.remarks.append(_string(annotation, b"Contents"))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += _marked_boxes(annotation)
        elif kind == raw.FPDF_ANNOT_WIDGET and (value := _value(page, annotation)):
            if len(found.fields) < MOST_FIELDS:
                found.fields.append((_bounds(annotation), value))
            else:
                found.remarks.append(value)
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _value(page: pypdfium2.PdfPage, widget: raw.FPDF_ANNOTATION) -> str:
    if raw.FPDFAnnot_GetFlags(widget) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    form = page.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON) or _string(widget, b"AS"):
        return UNTICKED if (_string(widget, b"AS") or _string(widget, b"V")) in ("", "Off") else TICKED
    if kind < 0:
        return " ".join(_string(widget, b"V").split())
    # The value may belong to a parent field, which only the form knows.
    buffer = create_string_buffer(raw.FPDFAnnot_GetFormFieldValue(form, widget, None, 0))
    raw.FPDFAnnot_GetFormFieldValue(form, widget, cast(buffer, POINTER(c_ushort)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    buffer = create_string_buffer(raw.FPDFAnnot_GetStringValue(annotation, key, None, 0))
    raw.FPDFAnnot_GetStringValue(annotation, key, cast(buffer, POINTER(c_ushort)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _bounds(annotation: raw.FPDF_ANNOTATION) -> Box:
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    return Box.from_pdf(box.left, box.bottom, box.right, box.top)


def _marked_boxes(annotation: raw.FPDF_ANNOTATION) -> list[Box]:
    boxes = []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(Box.from_pdf(min(xs), min(ys), max(xs), max(ys)))
    return boxes or [_bounds(annotation)]


class Form:
    """The printed lines of a page that run one way, as fields and ticks are written into them."""

    def __init__(self, lines: Sequence[Line], text: PageText, turn: int) -> None:
        self._lines, self._text, self._turn = list(lines), text, turn

    def filled(self, fields: Iterable[Field], drawing: Drawing) -> list[Line]:
        placed = [(box.turned(self._turn), value) for box, value in fields]
        placed += self._drawn_boxes(drawing, [box for box, _ in placed])
        for box, value in placed:
            if value in (TICKED, UNTICKED):
                self._tick(box, value)
            else:
                self._fill(box, value)
        return [line for line in self._lines if line.pieces]

    def _drawn_boxes(self, drawing: Drawing, widgets: list[Box]) -> list[Field]:
        """The squares of a flattened form. Unless one is ticked, they are bullets or a chart's legend."""
        squares = [box for box in drawing.frames if 5 < box.width < 18 and abs(box.width - box.height) < 1.5]
        if not squares or len(squares) * (len(self._lines) + len(drawing.curves)) > MOST_FIELDS**2:
            return []
        squares = [box.turned(self._turn) for box in dict.fromkeys(squares)]
        squares = [box for box in squares if not any(widget.holds(box) for widget in widgets)]
        strokes = [box.turned(self._turn) for box in drawing.curves if 3 < box.width < 20 > box.height]
        ticked = [any(map(box.holds, strokes)) or self._take_tick(box) for box in squares]
        return [(box, TICKED if tick else UNTICKED) for box, tick in zip(squares, ticked, strict=True) if any(ticked)]

    def _take_tick(self, box: Box) -> bool:
        for index in self._beside(box):
            pieces = self._cut(self._lines[index], box)
            if ticks := [piece for piece in pieces if piece.text in _TICKS and box.holds(piece)]:
                self._lines[index] = replace(self._lines[index], pieces=tuple(p for p in pieces if p not in ticks))
                return True
        return False

    def _tick(self, box: Box, mark: str) -> None:
        """The mark goes before the option's words, on whichever side of the box they are printed."""
        options = []
        for index in self._beside(box):
            pieces = [p for p in self._cut(self._lines[index], box) if not (len(p.text) == 1 and box.holds(p))]
            self._lines[index] = replace(self._lines[index], pieces=tuple(pieces))
            for at, piece in enumerate(pieces):
                is_after = piece.left > centre(box)
                gap = (piece.left - box.right if is_after else box.left - piece.right) / piece.size
                is_taken = piece.text in (TICKED, UNTICKED) or (at and pieces[at - 1].text in (TICKED, UNTICKED))
                if gap < LABEL_REACH and not is_taken and (is_after or not piece.text.endswith((":", "?"))):
                    options.append((gap + 0.5 * (not is_after), index, piece))
        if options:
            _, index, label = min(options)
            self._insert(index, Piece(mark, label.left - 0.9 * label.size, label.left - 0.2 * label.size, *label[3:5]))
        else:
            self._fill(box, mark)

    def _fill(self, box: Box, value: str) -> None:
        def distance(index: int) -> float:
            line = self._lines[index]
            return line.left - box.right + 1000 if line.left > centre(box) else max(0, box.left - line.right)

        beside = [index for index in self._beside(box) if self._lines[index].pieces]
        index = min(beside, key=distance, default=None)
        size = min(10.0, max(4.0, box.height)) if index is None else self._lines[index].size
        right = min(box.right, box.left + 1 + 0.5 * size * len(value))
        if index is None:
            piece = Piece(value, box.left + 1, right, box.top + min(box.height / 2, size) + 0.3 * size, size)
            above = [at for at, line in enumerate(self._lines) if line.baseline <= piece.baseline]
            after = max(above, key=lambda at: (self._lines[at].baseline, at), default=-1)
            self._lines.insert(after + 1, Line((piece,), piece.baseline, size, False, self._turn))
            return
        for at in beside:
            kept = (p for p in self._cut(self._lines[at], box) if not (_BLANK.fullmatch(p.text) and box.holds(p)))
            self._lines[at] = replace(self._lines[at], pieces=tuple(kept))
        self._insert(index, Piece(value, box.left + 1, right, self._lines[index].baseline, size))

    def _beside(self, box: Box) -> list[int]:
        top, bottom = box.top - 1, min(box.bottom, box.top + 24) + 1
        return [at for at, line in enumerate(self._lines) if top < line.baseline - 0.3 * line.size < bottom]

    def _cut(self, line: Line, box: Box) -> list[Piece]:
        """The line's pieces, parted at the sides of a box."""
        pieces: list[Piece] = []
        for piece in line.pieces:
            sides = []
            for word in (
                self._text.words(piece, self._turn) if piece.left < box.right and box.left < piece.right else [piece]
            ):
                sides.append((centre(word) > box.left) + (centre(word) > box.right))
                if len(sides) > 1 and sides[-1] == sides[-2]:
                    pieces[-1] = pieces[-1].followed_by(word)
                else:
                    pieces.append(word)
        return pieces

    def _insert(self, index: int, piece: Piece) -> None:
        line = self._lines[index]
        self._lines[index] = replace(
            line, pieces=tuple(sorted([*line.pieces, piece], key=lambda piece: piece.left)), bold=False
        )
