"""Cutting what a reader found into tables, and the titles, notes and labelled values around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from askwell.documents.tables.headers import DEEPEST, ROWS_SAMPLED, Headers
from askwell.documents.tables.raw import RawTable
from askwell.documents.tables.values import CURRENCY, is_unit, shape_of

MOST_NOTES = 12
"""Rows of them, above a sheet's table or below it."""
_OPENING_SIGN = re.compile(rf"{CURRENCY}? ?\(?")
_CLOSING_SIGN = re.compile(r"\)? ?%? ?\)?")
_NOTE = re.compile(r"(?:sources?|notes?)\b|[*†(^]|.{60}", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """A row that is no part of a table."""

    cells: list[str]
    row: int
    is_note: bool = False
    """Known to be no title."""


@dataclass(frozen=True)
class Segment:
    table: RawTable
    headers: Headers
    rows: Sequence[int]
    """Each row's number in what the reader found."""


def segments(found: RawTable) -> Iterator[Line | Segment]:
    """In reading order. Nothing is left out but a header that is printed again."""
    for rows in _stacked(found):
        for columns in _side_by_side(found, rows):
            numbers = [row for row in rows if any(found.rows[row][columns.start : columns.stop])]
            yield from _segments(_tidied(found, numbers, columns), numbers)


def _stacked(found: RawTable) -> Iterator[list[int]]:
    """The filled rows of each table."""
    filled = [row for row, cells in enumerate(found.rows) if any(cells)]
    wide = [place for place, row in enumerate(filled) if len(found.rows[row]) - found.rows[row].count("") > 1]
    marked = {row for row, column in found.bold | found.headers if column}
    cuts, first = [0], 0
    for number, (above, place) in enumerate(pairwise(wide), 1):
        gaps = [at for at in range(above + 1, place + 1) if filled[at] > filled[at - 1] + 1]
        if gaps or (filled[place] in marked and not found.boxes):  # On a page, the rules have shown its ends.
            before = [filled[at] for at in wide[first : min(number, first + DEEPEST)]]
            after = [filled[at] for at in wide[number : number + DEEPEST]]
            # A long table prints its header again, but with no title of its own.
            is_repeat = any(found.rows[after[0]] == found.rows[row] for row in before)
            is_titled = bool(gaps) and gaps[0] < place
            if (is_titled or not is_repeat) and _opens_table(found, filled[above], after, is_apart=bool(gaps)):
                cuts.append(gaps[0] if gaps else above + 1)
                first = number
    return (filled[start:end] for start, end in pairwise([*cuts, len(filled)]) if start < end)


def _opens_table(found: RawTable, last: int, after: list[int], *, is_apart: bool) -> bool:
    """Whether the rows `after` have a header of their own, and the `last` row before them is of a body."""
    cells = found.rows[after[0]]
    if len(after) < 2 or "amount" in map(shape_of, cells):
        return False
    has_amounts = "amount" in map(shape_of, found.rows[last])
    if found.stands_out(last, found.filled(last)) and not has_amounts:
        return False
    if not is_apart and not (has_amounts and found.stands_out(after[0], found.filled(after[0]))):
        return False
    opening = _tidied(found, after, range(max(len(found.rows[row]) for row in after)))
    opening.is_sheet = False  # That a sheet opens with a header says nothing of its middle.
    return bool(Headers(opening).rows) and (is_apart or any("amount" in map(shape_of, row) for row in opening.rows))


def _side_by_side(found: RawTable, rows: Sequence[int]) -> Iterator[range]:
    """An empty column parts two tables if the second names its own rows. Otherwise it is only a spacer."""
    width, start = max(len(found.rows[row]) for row in rows), 0
    if found.is_sheet:
        used = _used_columns(found, rows, range(width))
        runs = [[column for _, column in run] for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])]
        for left, right in pairwise(runs):
            if len(left) > 1 and len(right) > 1 and _stand_apart(found, rows, left, right):
                yield range(start, right[0])
                start = right[0]
    yield range(start, width)


def _stand_apart(found: RawTable, rows: Sequence[int], left: list[int], right: list[int]) -> bool:
    def shapes(column: int) -> list[str]:
        return [shape_of("".join(found.rows[row][column : column + 1])) for row in rows[:ROWS_SAMPLED]]

    names = [shape for shape in shapes(right[0]) if shape]
    ends_in_figures = all("amount" in shapes(side[-1]) for side in (left, right))
    heights = {max(row for row in rows if any(found.rows[row][side[0] : side[-1] + 1])) for side in (left, right)}
    return set(names) == {"words"} and len(names) > 1 and (ends_in_figures or len(heights) > 1)


def _used_columns(found: RawTable, rows: Sequence[int], columns: range) -> list[int]:
    cells = [found.rows[row] for row in rows]
    return [column for column in columns if any(column < len(row) and row[column] for row in cells)]


def _tidied(found: RawTable, rows: Sequence[int], columns: range) -> RawTable:
    """With no empty column, and none that holds only a `$`, a `)` or the start of merged cells."""
    table = found.part(rows, [[column] for column in _used_columns(found, rows, columns)])
    groups: list[list[int]] = []
    for column in range(table.width):
        if groups and _belongs_with(table, groups[-1], column):
            groups[-1].append(column)
        else:
            groups.append([column])
    return table if len(groups) == table.width else table.part(range(len(rows)), groups)


def _belongs_with(table: RawTable, group: list[int], column: int) -> bool:
    has_sign, is_covered = False, True
    for row, cells in enumerate(table.rows):
        left, right = "".join(cells[group[0] : column]), cells[column]
        is_sign = bool(left and right) and bool(_OPENING_SIGN.fullmatch(left) or _CLOSING_SIGN.fullmatch(right))
        if left and right and not (is_sign and re.search(r"[\d—–-]", left + right)):
            return False
        has_sign |= is_sign
        is_covered &= not left or any(at + table.merges.get((row, at), (1, 1))[1] > column for at in group)
    # A title that is merged over the whole table covers every column, and joins none.
    return has_sign or (is_covered and any(row[column] for row in table.rows[1:]))


def _segments(table: RawTable, numbers: list[int]) -> Iterator[Line | Segment]:
    start, end = 0, len(numbers)
    while start < end and _is_title(table, start, numbers):
        start += 1
    titles = start
    if table.is_sheet:
        start = _past_notes(table, start)
        end = _before_notes(table, start)
    notes = range(titles, start)
    while start < end and len(table.filled(end - 1)) == 1 and _is_note(table, end - 1, numbers):
        end -= 1
    if end - start < 2 or _is_form(table, range(start, end)):
        start = end = len(numbers)
    yield from (Line(list(filter(None, table.rows[row])), numbers[row], row in notes) for row in range(start))
    if start < end:
        body, kept = _without_repeats(table, range(start, end))
        yield Segment(body, Headers(body), [numbers[row] for row in kept])
    yield from (Line(list(filter(None, table.rows[row])), numbers[row]) for row in range(end, len(numbers)))


def _past_notes(table: RawTable, start: int) -> int:
    """Where the header begins, if remarks are strewn over the cells above it."""
    rows = table.rows
    full = next((row for row in range(start, min(start + MOST_NOTES, len(rows) - 1)) if all(rows[row])), start)
    if full == start or len(rows[full]) < 3 or "amount" in map(shape_of, rows[full]):
        return start
    above = [text for cells in rows[start:full] for text in cells if text]
    is_prose = 2 * sum(text[0].islower() for text in above) > len(above) and not any(map(is_unit, above))
    is_named = all(text[0].isupper() for text in rows[full]) and "amount" in map(shape_of, rows[full + 1])
    is_declared = all((full, column) in table.headers for column in range(len(rows[full])))
    if not (is_declared or (is_prose and is_named)) or "amount" in map(shape_of, above):
        return start
    # Names for groups of columns stand out, or leave the corner empty.
    while full > start and (not rows[full - 1][0] or table.stands_out(full - 1, table.filled(full - 1))):
        full -= 1
    return full


def _before_notes(table: RawTable, start: int) -> int:
    """Where the records end, if stray words follow them: with no name for their row, and under figures."""
    rows, end = table.rows, len(table.rows)

    def is_stray(cells: list[str]) -> bool:
        shapes = [shape_of(text) for text in cells if text]
        return set(shapes) == {"words"} and 2 * len(shapes) <= len(cells) and (len(shapes) == 1 or not cells[0])

    while end > max(start, len(rows) - MOST_NOTES) and is_stray(rows[end - 1]):
        end -= 1
    records = rows[max(start + 1, end - ROWS_SAMPLED) : end]
    if end == len(rows) or len(records) < 2 or not all(cells[0] for cells in records):
        return len(rows)
    under = {column for row in range(end, len(rows)) for column in table.filled(row) if column}
    is_misplaced = any({shape_of(cells[at]) for cells in records} - {""} in ({"amount"}, {"time"}) for at in under)
    return end if is_misplaced else len(rows)


def _is_title(table: RawTable, row: int, numbers: list[int]) -> bool:
    filled, width = table.filled(row), len(table.rows[row])
    is_apart = row + 1 < len(numbers) and numbers[row + 1] > numbers[row] + 1
    if len(filled) == 1:
        down, across = table.merges.get((row, filled[0]), (1, 1))
        return (filled == [0] and down == 1) or (is_apart and across == 1)
    if (row, filled[-1]) in table.merges or table.stands_out(row, filled[1:]):
        return False
    is_labelled = filled == [0, 1] and (table.rows[row][0].endswith(":") or width > 3)
    fullest = max(len(table.filled(other)) for other in range(row, min(row + ROWS_SAMPLED, len(numbers))))
    return len(filled) < fullest and (is_labelled or (is_apart and filled[0] == 0 and 2 * len(filled) <= fullest))


def _is_note(table: RawTable, row: int, numbers: list[int]) -> bool:
    text, is_apart = table.rows[row][0], numbers[row] > numbers[row - 1] + 1
    follows_line = len(table.filled(row - 1)) == 1 and row > 1 and _NOTE.match(table.rows[row - 1][0])
    return bool(text and (is_apart or _NOTE.match(text) or (row, 0) in table.merges or follows_line))


def _is_form(table: RawTable, rows: range) -> bool:
    """Whether labels that end in a colon stand beside their values, several to a row."""
    sample = [list(filter(None, table.rows[row])) for row in rows[:ROWS_SAMPLED]]
    is_labelled = all(text.endswith(":") for cells in sample if len(cells) > 1 for text in cells[::2])
    return is_labelled and max(map(len, sample)) > 3


def _without_repeats(table: RawTable, rows: range) -> tuple[RawTable, Sequence[int]]:
    def cut(kept: Sequence[int]) -> RawTable:
        return table if len(kept) == len(table.rows) else _tidied(table, kept, range(len(table.rows[0])))

    body = cut(rows)
    depth = Headers(body).rows
    header, kept, place = body.rows[:depth], list(rows[:depth]), depth
    while place < len(rows):
        if depth and body.rows[place : place + depth] == header:
            place += depth
        else:
            kept.append(rows[place])
            place += 1
    return (body if len(kept) == len(rows) else cut(kept)), kept
