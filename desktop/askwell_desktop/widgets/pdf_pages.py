"""Renders a page of a PDF and finds marked text on it. PDFium is not thread-safe: call this from one thread only."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from askwell.documents import Document
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell_desktop.widgets.marks import Mark

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfPosConv

CONTEXT_LENGTHS = (60, 24, 8, 0)
"""Letters on each side that must match too, from the most to the least that tells repeats of a word apart."""
MAX_PIXELS = 12_000_000
FINE_GRID = 100_000
INK = 200
"""A pixel darker than this is not paper."""
WIDEST_MARGIN = 0.2


@dataclass(frozen=True)
class RenderedPage:
    number: int
    image: QImage
    boxes: tuple[tuple[Mark, QRectF], ...]
    """In fractions of the page's width and height."""
    inked: tuple[float, float]
    """Where the left margin ends and the right one starts, in fractions of the width."""


def page_spans(document: Document) -> list[Span]:
    return [Span(start, end) for field, start, end in document.extents if field == "page"]


def render(document: Document, number: int, marks: Sequence[Mark], width: int) -> RenderedPage:
    import pypdfium2

    stored = page_spans(document)[number - 1]
    try:
        with pypdfium2.PdfDocument(document.path) as file:
            page = file[number - 1]
            text = page.get_textpage()
            printed = [chr(pypdfium2.raw.FPDFText_GetUnicode(text, index)) for index in range(text.count_chars())]
            locator = Locator(stored.of(document.text), printed)
            grid = pypdfium2.PdfPosConv(page, (0, 0, FINE_GRID, FINE_GRID, 0))
            boxes = []
            for mark in marks:
                if found := locator.find(mark.span.shifted(-stored.start)):
                    inked = (index for index in range(found.start, found.end) if not printed[index].isspace())
                    letters = (_on_page(text.get_charbox(index, loose=True), grid) for index in inked)
                    boxes += [(mark, line) for line in _lines(letters)]
            picture = _picture(page, width)
            return RenderedPage(number, picture, tuple(boxes), _inked(picture))
    except (OSError, pypdfium2.PdfiumError) as error:
        raise AskwellError("the PDF has been moved, changed or locked") from error


def _picture(page: PdfPage, width: int) -> QImage:
    page_width, page_height = page.get_size()
    scale = min(width / page_width, (MAX_PIXELS / (page_width * page_height)) ** 0.5)
    bitmap = page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)
    pixels = bytes(bitmap.buffer)
    image = QImage(pixels, bitmap.width, bitmap.height, bitmap.stride, QImage.Format.Format_RGBX8888).copy()
    bitmap.close()  # Now, on this thread, rather than whenever the collector comes by.
    return image


def _inked(image: QImage) -> tuple[float, float]:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    (columns,) = np.nonzero(pixels[:, :, 1].min(axis=0) < INK)
    left, right = (columns[0] / image.width(), columns[-1] / image.width()) if len(columns) else (0, 1)
    return min(float(left), WIDEST_MARGIN), max(float(right), 1 - WIDEST_MARGIN)


def _on_page(box: tuple[float, float, float, float], grid: PdfPosConv) -> QRectF:
    """From the PDF's own coordinates, which may be rotated or cropped."""
    left, bottom, right, top = box
    first, second = (QPointF(*grid.to_bitmap(x, y)) / FINE_GRID for x, y in [(left, top), (right, bottom)])
    return QRectF(first, second).normalized()


def _lines(letters: Iterable[QRectF]) -> list[QRectF]:
    lines: list[QRectF] = []
    for letter in letters:
        if lines and lines[-1].top() < letter.center().y() < lines[-1].bottom():
            lines[-1] = lines[-1].united(letter)
        else:
            lines.append(letter)
    return lines


class Locator:
    """Stored text has had its hyphens, ligatures and reading order mended, so only letters and digits are compared."""

    def __init__(self, stored: Sequence[str], printed: Sequence[str]) -> None:
        self._stored, self._stored_places = _letters(stored)
        self._printed, self._printed_places = _letters(printed)

    def find(self, span: Span) -> Span | None:
        """The printed characters that a stretch of the stored ones came from."""
        inside = [index for index, place in enumerate(self._stored_places) if span.start <= place < span.end]
        if not inside:
            return None
        start, end = inside[0], inside[-1] + 1
        for length in CONTEXT_LENGTHS:
            for before, after in dict.fromkeys([(length, length), (length, 0), (0, length)]):
                first = max(start - before, 0)
                wanted = self._stored[first : end + after]
                if self._printed.count(wanted) == self._stored.count(wanted):
                    found = -1
                    for _ in range(self._stored.count(wanted, 0, first) + 1):
                        found = self._printed.find(wanted, found + 1)
                    found += start - first
                    return Span(self._printed_places[found], self._printed_places[found + end - start - 1] + 1)
        return None


def _letters(characters: Sequence[str]) -> tuple[str, list[int]]:
    kept = [
        (letter, place)
        for place, character in enumerate(characters)
        for letter in unicodedata.normalize("NFKD", character)
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in kept), [place for _, place in kept]
