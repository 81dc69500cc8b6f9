"""Which lines of a table's body make one row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from askwell.documents.readers.pdf.page.geometry import centre
from askwell.documents.readers.pdf.page.lines import MARKER, Piece, by_baseline, is_figure, is_left_hanging
from askwell.documents.readers.pdf.tables.columns import Columns
from askwell.documents.readers.pdf.tables.region import Region, TextLine, middle

ROW_SPACING = 1.08
_RUNS_ON = re.compile(r"[(\[]|[a-z](?![A-Z.)])|& ")


class _Line:
    def __init__(self, phrases: TextLine, columns: Columns) -> None:
        self.phrases, self.y, self.size = phrases, middle(phrases), max(phrase.size for phrase in phrases)
        self.cells: dict[int, Piece] = {}
        for phrase, (column, _) in zip(phrases, columns.reaches(phrases), strict=True):
            self.cells[column] = self.cells[column].followed_by(phrase) if column in self.cells else phrase
        self.figures = {column for column, cell in self.cells.items() if is_figure(cell.text)}


def rows_of(lines: Sequence[TextLine], region: Region, columns: Columns) -> list[list[TextLine]]:
    """A rule always ends a row. Between two rules there may be one row that wraps, or several."""
    bands = [[_Line(line, columns) for line in band] for band in _bands(lines, region, columns)]
    splitter = _Splitter(bands, columns)
    is_ruled = len(bands) > 2 or (region.is_lattice and len(bands) > 1)
    rows = []
    for band in bands:
        parts = splitter.split(band)
        is_whole = _is_one_row(parts, region.is_lattice) if is_ruled or region.is_lattice else False
        if is_whole and 3 * len(band) > 2 * len(lines) and sum(map(_is_full, parts)) > 2:
            is_whole = is_ruled and len(bands) > 2
        rows += [[line.phrases for line in row] for row in ([band] if is_whole else parts)]
    return rows


def _bands(lines: Sequence[TextLine], region: Region, columns: Columns) -> Iterator[list[TextLine]]:
    phrases = sorted((phrase for line in lines for phrase in line), key=lambda phrase: phrase.middle)
    band = phrases[:1]
    for above, below in pairwise(phrases):
        if any(map(columns.under, region.rules_between(above.middle, below.middle))):
            yield by_baseline(band)
            band = []
        band.append(below)
    if band:
        yield by_baseline(band)


def _is_full(row: Sequence[_Line]) -> bool:
    return len({column for line in row for column in line.cells}) > 1


def _is_one_row(parts: Sequence[Sequence[_Line]], is_lattice: bool) -> bool:
    """Whether lines between two rules, which could be these rows, are rather one."""
    full = [part for part in parts if _is_full(part)]
    if len(full) < 2:
        is_section = len(parts) > 1 and len(parts[0]) == 1 and _opens_section(parts[0][0], parts[1][0])
        return is_lattice or not is_section
    filled = Counter(column for part in full for column in {column for line in part for column in line.cells})
    figures = Counter(column for part in full for column in {column for line in part for column in line.figures})
    stacked = [column for column, count in figures.items() if count > 1]
    labelled = any(count > 1 and column not in stacked for column, count in filled.items()) or filled[0] > 1
    if stacked and (labelled or len(full) > 2) and 2 * len(stacked) >= len(filled) - 1:
        return False
    is_even = len(full) > 2 and len(filled) > 2 and min(filled.values()) == len(full)
    return not (is_even or (not is_lattice and filled[0] > 1 and bool(stacked)))


def _opens_section(line: _Line, following: _Line) -> bool:
    if set(line.cells) != {0} or 0 not in following.cells:
        return False
    label, below = line.cells[0], following.cells[0]
    return label.text.endswith(":") or label.bold != below.bold or below.left > label.left + 0.5 * label.size


def _has_new_figure(cells: dict[int, Piece], line: _Line) -> bool:
    """One cell does not hold two, though it may hold a share or an error in brackets under its figure."""
    return any(
        is_figure(above := cells[column].text) and not (len(above) > 1 and is_left_hanging(above))
        for column in line.figures & cells.keys()
        if 0 in line.cells or line.cells[column].text[0] not in "([" or cells[column].text[0] in "(["
    )


def _may_wrap(line: _Line, width: int) -> bool:
    return len(line.cells) < width or any(_RUNS_ON.match(cell.text) for cell in line.cells.values())


class _Splitter:
    def __init__(self, bands: Sequence[Sequence[_Line]], columns: Columns) -> None:
        self._columns = columns
        steps = [(a, b) for band in bands for a, b in pairwise(band) if b.y - a.y > 0.85 * b.size]
        self._leading = min((b.y - a.y for a, b in steps), default=0.0)
        tight = [(a, b) for a, b in steps if b.y - a.y < ROW_SPACING * self._leading]
        loose = [b.y - a.y for a, b in steps if b.y - a.y >= ROW_SPACING * self._leading]
        new = sum(_has_new_figure(a.cells, b) or not _may_wrap(b, len(columns)) for a, b in tight)
        self._is_spaced = 5 * len(loose) > len(steps) and 4 * new < len(tight)
        """Whether rows stand further apart than the lines within them."""
        before_records = [b.y - a.y for a, b in steps if self._is_record(b)]
        self._hangs = 5 * sum(step < ROW_SPACING * self._leading for step in before_records) < len(before_records)
        """Whether rows start with their labels, so that a cell may have paragraphs without starting another."""
        stubs = [line.cells[0].text for band in bands for line in band if self._is_record(line)]
        self._is_lower_case = 2 * sum(text[0].islower() for text in stubs) > len(stubs)

    def split(self, band: Sequence[_Line]) -> list[list[_Line]]:
        rows = [[band[0]]]
        cells = dict(band[0].cells)
        for line in band[1:]:
            if self._starts_row(line, rows[-1][-1], cells):
                rows.append([])
                cells = {}
            rows[-1].append(line)
            cells |= line.cells
        return rows

    @staticmethod
    def _is_record(line: _Line) -> bool:
        return 0 in line.cells and len(line.cells) > 1

    def _starts_row(self, line: _Line, last: _Line, cells: dict[int, Piece]) -> bool:
        """`cells` has the last line so far of each of the row's cells."""
        shared = [(column, cells[column], cell) for column, cell in line.cells.items() if column in cells]
        if _has_new_figure(cells, line):
            return True
        if not shared:
            is_below_label = 0 not in line.cells and len(cells) == 1 and not self._is_spaced
            return line.y - last.y > (
                1.3 * self._leading
                if is_below_label
                else ROW_SPACING * self._leading
                if self._is_spaced
                else 0.85 * line.size
            )
        if self._hangs and len(line.cells) == 1 and 0 not in line.cells and not line.figures:
            return False
        step = min(below.baseline - above.baseline for _, above, below in shared)
        if step > 1.9 * line.size or step > 1.25 * self._leading + 1:
            return True
        if all(above.bold != below.bold for _, above, below in shared) and 0 in line.cells:
            return True
        if self._is_spaced:
            return step >= ROW_SPACING * self._leading
        if 0 not in line.cells:
            is_whole = len(shared) == len(cells.keys() - {0}) > 1 or bool(line.figures)
            return is_whole and not any(self._wraps(*cell) for cell in shared)
        if 0 not in cells:
            return True
        above, below = cells[0], line.cells[0]
        runs_on = is_left_hanging(above.text) or (bool(_RUNS_ON.match(below.text)) and not self._is_lower_case)
        if len(cells) == 1:
            is_indented = below.left > above.left + 0.3 * above.size
            return above.text.endswith(":") or not (runs_on or (self._is_filled(0, above, below) and not is_indented))
        if len(line.cells) == 1:
            return not (runs_on or (self._is_filled(0, above, below) and below.left > above.left + 0.3 * above.size))
        return not (runs_on and all(self._wraps(*cell) for cell in shared))

    def _wraps(self, column: int, above: Piece, below: Piece) -> bool:
        if is_figure(below.text) or MARKER.fullmatch(below.text.partition(" ")[0]):
            return not is_figure(below.text)
        runs_on = bool(_RUNS_ON.match(below.text)) and " " in above.text
        return runs_on or is_left_hanging(above.text) or self._is_filled(column, above, below)

    def _is_filled(self, column: int, above: Piece, below: Piece) -> bool:
        """Whether the next word would not have fitted on the line."""
        left, right = self._columns.extents[column]
        word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 1) / len(below.text)
        is_inside = self._columns.at(centre(above)) == column and above.right < right + 1
        return is_inside and above.text.count(" ") > 1 and above.right - min(above.left, left) + word > right - left
