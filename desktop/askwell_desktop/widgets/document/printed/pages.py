"""Renders a PDF's page and finds the stored text on it. PDFium is not thread-safe: call this from one thread only."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from askwell.documents import Document
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell_desktop.widgets.document.printed.alignment import aligned
from askwell_desktop.widgets.marks import CellMark

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

MAX_PIXELS = 24_000_000
FINE_GRID = 1_000_000
INK = 200
"""A pixel darker than this is not paper."""
WIDEST_MARGIN = 0.2
LINE_BIAS = 4
"""A point belongs to a letter on its own line sooner than to one as near on another."""


@dataclass(frozen=True)
class PrintedPage:
    """Places on it are in fractions of its width and height."""

    number: int
    span: Span
    image: QImage
    inked: tuple[float, float]
    """Where the left margin ends and the right one starts."""
    positions: np.ndarray
    """The stored characters that were found on it, in order."""
    letters: np.ndarray
    """The left, top, right and bottom of each."""

    def boxes(self, span: Span) -> list[QRectF]:
        """One for each run of a span's letters along a line."""
        lines: list[list[float]] = []
        first, end = self.positions.searchsorted([span.start, span.end])
        for left, top, right, bottom in self.letters[first:end].tolist():
            last = lines[-1] if lines else None
            if last and last[1] < (top + bottom) / 2 < last[3] and last[0] <= right and left - last[2] < bottom - top:
                lines[-1] = [min(last[0], left), min(last[1], top), max(last[2], right), max(last[3], bottom)]
            else:
                lines.append([left, top, right, bottom])
        return [_rectangle(*line) for line in lines]

    def box_at(self, position: int) -> QRectF | None:
        """Of the first letter from a character on."""
        return next((_rectangle(*box) for box in self.letters[self.positions.searchsorted(position) :][:1]), None)

    def cell_box(self, mark: CellMark) -> QRectF | None:
        """As the table was read, or else around the cell's letters."""
        if not self.span.contains(mark.cell.span):
            return None
        if box := mark.table.box(mark.cell):
            return _rectangle(*box)
        around = QRectF()
        for line in self.boxes(mark.cell.span):
            around = around.united(line.adjusted(-0.003, -0.001, 0.003, 0.001))
        return None if around.isNull() else around

    def position_at(self, point: QPointF) -> int:
        """The side of the nearest letter that a point lies on."""
        if not len(self.positions):
            return self.span.start
        left, top, right, bottom = self.letters.T
        across = np.maximum(np.maximum(left - point.x(), point.x() - right), 0)
        down = np.maximum(np.maximum(top - point.y(), point.y() - bottom), 0)
        off_centre = np.abs(top + bottom - 2 * point.y()) + np.abs(left + right - 2 * point.x()) / LINE_BIAS
        nearest = int((across + LINE_BIAS * down + off_centre / 1000).argmin())  # Letters' boxes may overlap.
        if point.x() < (left[nearest] + right[nearest]) / 2:
            return int(self.positions[nearest])
        while nearest + 1 < len(self.letters) and (self.letters[nearest + 1] == self.letters[nearest]).all():
            nearest += 1  # A ligature.
        return int(self.positions[nearest]) + 1


def read_page(document: Document, number: int, span: Span, width: int) -> PrintedPage:
    """`span` is its stored text, and `width` the pixels to draw it at."""
    import pypdfium2

    with _opened(document.path, number) as page:
        text = page.get_textpage()
        count = text.count_chars()
        codes = [pypdfium2.raw.FPDFText_GetUnicode(text, index) for index in range(count)]
        boxes = _on_page(page, np.array([text.get_charbox(index, loose=True) for index in range(count)]))
        # Each half of a spread may hold the text of both, with the other's beyond its edge.
        seen = np.all((boxes[:, 2:] > 0) & (boxes[:, :2] < 1), axis=1).tolist()
        printed = [
            chr(code) if is_seen and code <= sys.maxunicode else " " for code, is_seen in zip(codes, seen, strict=True)
        ]
        found = sorted(aligned(span.of(document.text), printed, _cells(document, span, boxes)).items())
        stored, shown = np.array(found, int).reshape(-1, 2).T
        image = _picture(page, width)
        return PrintedPage(number, span, image, _inked(image), stored + span.start, boxes[shown])


def render(path: str, number: int, width: int) -> QImage:
    with _opened(path, number) as page:
        return _picture(page, width)


@contextmanager
def _opened(path: str, number: int) -> Iterator[PdfPage]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as file:
            yield file[number - 1]
    except (OSError, pypdfium2.PdfiumError) as error:
        raise AskwellError("the PDF has been moved, changed or locked") from error


def _cells(document: Document, page: Span, boxes: np.ndarray) -> Iterator[tuple[Span, set[int]]]:
    """Each cell that has a place on the page, with the printed characters there."""
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    for table in (table for table in document.tables if table.grid.boxes and table.span.overlaps(page)):
        for row in range(table.row_at(page.start), table.row_at(page.end) + 1):
            for cell in table.cells(row):
                if cell.text and cell.row == row and page.contains(cell.span) and (box := table.box(cell)):
                    inside = (box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])
                    yield cell.span.shifted(-page.start), set(np.flatnonzero(inside).tolist())


def _picture(page: PdfPage, width: int) -> QImage:
    page_width, page_height = page.get_size()
    scale = min((width - 0.01) / page_width, (MAX_PIXELS / (page_width * page_height)) ** 0.5)  # It rounds up.
    bitmap = page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)
    image = QImage(bitmap.buffer, bitmap.width, bitmap.height, bitmap.stride, QImage.Format.Format_RGBX8888).copy()
    bitmap.close()  # Now, on this thread, rather than whenever the collector comes by.
    return image


def _inked(image: QImage) -> tuple[float, float]:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    (columns,) = np.nonzero(pixels[:, :, 1].min(axis=0) < INK)
    left, right = (columns[0] / image.width(), columns[-1] / image.width()) if len(columns) else (0, 1)
    return min(float(left), WIDEST_MARGIN), max(float(right), 1 - WIDEST_MARGIN)


def _on_page(page: PdfPage, boxes: np.ndarray) -> np.ndarray:
    """From the PDF's own coordinates, which may be rotated or cropped."""
    import pypdfium2

    grid, unit = pypdfium2.PdfPosConv(page, (0, 0, FINE_GRID, FINE_GRID, 0)), page.get_width()
    origin, *axes = np.array([grid.to_bitmap(x, y) for x, y in [(0, 0), (unit, 0), (0, unit)]]) / FINE_GRID
    corners = origin + boxes.reshape(-1, 2, 2) @ ((np.array(axes) - origin) / unit)
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def _rectangle(left: float, top: float, right: float, bottom: float) -> QRectF:
    return QRectF(left, top, right - left, bottom - top)
