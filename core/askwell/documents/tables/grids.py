"""Tables as sentences, so that every cell stands beside its row's and its column's headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from askwell.documents import limits
from askwell.documents.decoding import Unreadable
from askwell.documents.tables.rows import ROWS_SAMPLED, header_index

CAPTION_LENGTH = 80
CELLS_IN_A_SENTENCE = 8
HEADER_ROWS = 3
_QUANTITY = re.compile(r"[^\w]{0,3}\d[\d.,\s]*\W{0,2}\w{0,2}")
_METADATA = re.compile(r"^#|\d[-/.]\d\d?[-/.]\d")
_YEAR = re.compile(r"(1[5-9]|20)\d\d")

Grid = list[list[str]]


def check_cell_count(cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        raise Unreadable(f"it holds a table past the limit of {limits.TABLE_CELLS:,} cells")


def table_paragraphs(rows: Grid, headed: bool, caption: str) -> Iterator[str]:
    """A paragraph for each row, after any titles above the header. A sheet may hold one table below another."""
    tables: list[Grid] = [[]]
    has_values = False
    for filled, group in groupby(rows, any):
        if filled:
            block = list(group)
            if has_values and _opens_table(block):
                tables.append([])
            tables[-1] += block
            has_values = any(map(_is_quantity, block[-1][1:]))
    for table in tables:
        yield from _paragraphs(_trimmed(table), headed, caption)


def with_header_of(above: Grid, rest: Grid) -> Grid:
    """The part of a table that a page break cut from its header; any other table as it is."""
    is_cut = len(above[0]) == len(rest[0]) and any(map(_is_quantity, rest[0])) and _looks_headed(above)
    return [above[0], *rest] if is_cut else rest


def _opens_table(block: Grid) -> bool:
    """Whether rows that follow an empty one start with a header of their own."""
    wide = [row for row in block[:HEADER_ROWS] if sum(map(bool, _unmerged(row))) > 1]
    return len(wide) > 1 and not any(map(_is_quantity, wide[0])) and any(map(_is_quantity, wide[1]))


def _paragraphs(rows: Grid, headed: bool, caption: str) -> Iterator[str]:
    if len(rows) < 2 or len(rows[0]) < 2:
        yield from (cell for row in rows for cell in row)
        return
    start = header_index([_unmerged(row) for row in rows])
    if not (headed or _looks_headed(rows[start:])):
        yield from (_row_paragraph(_unmerged(row), [""] * len(row), "") for row in rows)
        return
    if start and _spans_columns(rows[start - 1]):
        start -= 1
    titles = [" ".join(filter(None, _unmerged(row))) for row in rows[:start]]
    yield from titles
    # A row such as `Exported: 2022-08-28` is no title.
    named = [text for text in titles if len(text) <= CAPTION_LENGTH and not _METADATA.search(text)]
    caption = named[0] if named else caption[:CAPTION_LENGTH]
    table = _trimmed(rows[start:])
    headers, body = _split_header(table)
    body = [row for row in body if row != table[0]]  # A long table repeats its header.
    # A header with no cell under it is still visible text.
    if unused := [header for column, header in enumerate(headers) if not any(row[column] for row in body)]:
        yield ", ".join(unused)
    subject = _subject_column(body)
    for row in body:
        yield _row_paragraph(_fronted(_unmerged(row), subject), _fronted(headers, subject), caption.rstrip(".:"))


def _subject_column(body: Grid) -> int:
    """The column that names the rows: the first that does not hold quantities."""
    columns = enumerate(zip(*body[:ROWS_SAMPLED], strict=True))
    return next((index for index, cells in columns if 2 * sum(map(_is_quantity, cells)) <= len(cells)), 0)


def _fronted(row: list[str], column: int) -> list[str]:
    return [row[column], *row[:column], *row[column + 1 :]]


def _trimmed(rows: Grid) -> Grid:
    """A rectangle with no empty column."""
    check_cell_count(len(rows) * max(map(len, rows), default=0))
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    return [list(row) for row in zip(*columns, strict=True)]


def _unmerged(row: Sequence[str]) -> list[str]:
    """Readers repeat a merged cell in each column it covers; one that covers all is a title, and counts once."""
    return [row[0]] + [""] * (len(row) - 1) if len(row) > 2 and len(set(row)) == 1 else list(row)


def _is_quantity(cell: str) -> bool:
    return bool(_QUANTITY.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def _looks_headed(rows: Grid) -> bool:
    """Whether a first row that nothing marks names the columns. Two columns of words are labels and their values."""
    first, rest = rows[0], rows[1:]
    if 2 * sum(map(_is_quantity, first[1:])) >= len(first):
        return False
    return len(first) > 2 or 2 * sum(_is_quantity(row[1]) for row in rest) > len(rest)


def _spans_columns(row: Sequence[str]) -> bool:
    """Whether a row above the header groups its columns, as `Revenue` does over `2021` and `2022`."""
    return any(row[1:]) and (not row[0] or sum(map(bool, _unmerged(row))) > 2)


def _split_header(rows: Grid) -> tuple[list[str], Grid]:
    """One name for each column, from a header of one row or several, and the rows below."""
    depth = 1
    while depth < min(HEADER_ROWS, len(rows) - 1) and _continues_header(rows[depth - 1], rows[depth]):
        depth += 1
    levels = [*map(_filled_rightwards, rows[: depth - 1]), rows[depth - 1]]
    names = ([name for name in column if name.strip("-–—")] for column in zip(*levels, strict=True))
    return [" ".join(dict.fromkeys(column)) for column in names], rows[depth:]


def _continues_header(above: Sequence[str], row: Sequence[str]) -> bool:
    has_gaps = not above[0] and not all(above[1:])
    return (has_gaps or row[0] in ("", above[0])) and not any(map(_is_quantity, row))


def _filled_rightwards(row: Sequence[str]) -> list[str]:
    filled = list(row)
    for column in range(2, len(filled)):
        filled[column] = filled[column] or filled[column - 1]
    return filled


def _row_paragraph(row: Sequence[str], headers: Sequence[str], caption: str) -> str:
    """`Sales for Region Europe: in 2022, 4.6; Staff is 30.` A wide row names itself again in each sentence.

    The wording is chosen for the neural reader, which mixes up neighbouring rows that open with their bare names.
    """
    cells = [_cell_phrase(header, cell) for header, cell in zip(headers[1:], row[1:], strict=True) if cell]
    if not cells:
        return row[0]
    name = f"{headers[0]} {row[0].rstrip(':')}".strip() if row[0] else ""
    subject = " for ".join(filter(None, [caption, name]))
    groups = (cells[start : start + CELLS_IN_A_SENTENCE] for start in range(0, len(cells), CELLS_IN_A_SENTENCE))
    sentences = (": ".join(filter(None, [subject, "; ".join(group)])) for group in groups)
    return " ".join(sentence if sentence.endswith((".", "?", "!")) else sentence + "." for sentence in sentences)


def _cell_phrase(header: str, cell: str) -> str:
    if _YEAR.fullmatch(header):
        return f"in {header}, {cell}"
    return f"{header} is {cell}" if header else cell
