"""Which rows and columns of a table are its headers. In doubt, none are."""

import re
from collections import Counter
from functools import cached_property

from askwell.documents.tables.raw import RawTable
from askwell.documents.tables.values import is_unit, shape_of

DEEPEST = 5
ROWS_SAMPLED = 60
LONGEST_LABEL = 120
_COLUMN_WORDS = frozenset(
    """action address amount answer area assignment author category city class code comment comments company contact
    cost count country customer date day deadline default definition department description details due email event
    example field function group id item key kind label language level location manager meaning method model month name
    no note notes number office option owner parameter part percent period phone place position price priority product
    project purpose qty quantity question rate reading readings reason reference region remarks result role room score
    section setting size source state status step subject supplier task team term time title topic topics total type
    unit value version week weight year""".split()  # noqa: SIM905
)
_NOT_A_HEADING = re.compile(r"n/?a|n\.a\.|none|nil|tb[acd]|yes|no|unknown|.*@.*|https?:.*", re.IGNORECASE)


class Headers:
    def __init__(self, table: RawTable) -> None:
        """The table is a rectangle, with no empty row or column."""
        self._table, self._width = table, len(table.rows[0])
        self._shapes = [list(map(shape_of, row)) for row in table.rows[:ROWS_SAMPLED]]
        for row in range(2, len(self._shapes)):
            if table.rows[row] == table.rows[0] and "amount" not in self._shapes[row]:  # The header, printed again.
                self._shapes[row] = [""] * self._width

    @cached_property
    def rows(self) -> int:
        if len(self._table.rows) < 2 or not self._opens_with_header():
            return 0
        depth = 1
        while depth < min(DEEPEST, len(self._shapes) - 1) and self._continues(depth):
            depth += 1
        return depth

    @cached_property
    def columns(self) -> int:
        """The first column, if it names the rows, and each further one that its groups are divided into."""
        count = 0
        while count < self._width - 1 and self._names_rows(count) and (not count or self._groups_rows(count - 1)):
            count += 1
        return count

    def sections(self) -> list[int]:
        """The rows that hold only a name for those below."""
        table, body = self._table, range(self.rows, len(self._table.rows) - 1)
        alone = [row for row in body if table.rows[row][0] and not any(table.rows[row][1:])]
        usual = [self._usual(column, self.rows) for column in range(1, self._width)]
        holds_amounts = self.rows and self.columns and 2 * usual.count("amount") >= len(usual)
        return [
            row
            for row in alone
            if table.merges.get((row, 0), (1, 1))[1] > 1
            or (table.stands_out(row, [0]) and not self._column_stands_out(0))
            # In a list of records, a row with nothing but a name lacks its figures.
            or (holds_amounts and (not table.rows[0][0] or table.rows[row][0].endswith(":") or row == self.rows))
            or (holds_amounts and alone[0] == self.rows)
        ]

    def _opens_with_header(self) -> bool:
        table, first = self._table, self._shapes[0]
        named = [column for column in table.filled(0) if column] or [0]
        if self._width == 2 and table.rows[0][0].endswith(":") and not table.rows[0][1].endswith(":"):
            return False  # A label and its value.
        if self._stands_out(0) or self._is_nested():
            return True
        if self._contrasts(0):
            return True
        if (0, 0) in table.headers or self._is_repeated_below(0):
            return False
        if not first[0] and self._is_corner_empty():
            return True
        allowed = ("words", "time") if self._width > 2 and _is_column_word(table.rows[0][0]) else ("words",)
        if any(first[column] not in allowed for column in named) or self._column_stands_out(0):
            return False
        if any(len(text) > LONGEST_LABEL or _NOT_A_HEADING.fullmatch(text) for text in table.rows[0][1:]):
            return False
        known = [column for column in table.filled(0) if _is_column_word(table.rows[0][column])]
        if self._width == 2:
            return 1 in known
        is_like_body = "amount" in first or self._rows_are_alike()
        return 2 * len(known) >= self._width or (table.is_sheet and bool(known) and not is_like_body)

    def _continues(self, row: int) -> bool:
        table = self._table
        if not any(table.rows[row][1:]):
            return False
        if all(map(is_unit, filter(None, table.rows[row][1:]))):
            return True
        merges = [(top, size) for (top, _), size in table.merges.items() if top < row]
        if any(top + down > row for top, (down, _) in merges) or (
            self._stands_out(row) and all((row, column) in table.headers for column in table.filled(row))
        ):
            return True
        if "amount" in self._shapes[row][1:] or self._is_repeated_below(row):
            return False
        is_grouped = any(top == row - 1 and across > 1 for top, (_, across) in merges)
        has_gaps = not all(table.rows[row - 1][1:]) and (not table.rows[row - 1][0] or self._contrasts(row))
        has_names = any(shapes[0] for shapes in self._shapes[row + 1 : row + 3])
        is_under_corner = has_names and table.rows[row][0] in ("", table.rows[row - 1][0])
        is_set_apart = self._contrasts(row) or self._stands_out(row)
        return is_set_apart and (is_grouped or has_gaps or is_under_corner)

    def _is_nested(self) -> bool:
        """Whether the first row has a cell merged down beside one merged across, as only a header does."""
        sizes = [size for (row, _), size in self._table.merges.items() if not row]
        return any(down > 1 for down, _ in sizes) and any(down == 1 for down, _ in sizes)

    def _stands_out(self, row: int) -> bool:
        """Beyond its first cell, and unlike the rows further down."""
        table = self._table

        def is_marked(number: int) -> bool:
            columns = [column for column in table.filled(number) if column]
            return bool(columns) and table.stands_out(number, columns)

        return is_marked(row) and not all(map(is_marked, range(row + 1, len(self._shapes))))

    def _column_stands_out(self, column: int) -> bool:
        rows = [row for row in range(len(self._shapes)) if self._table.rows[row][column]]
        return len(rows) > 1 and all(self._table.stands_out(row, [column]) for row in rows[1:])

    def _usual(self, column: int, start: int) -> str:
        """The shape of three quarters of a column's cells, if they have one."""
        counts = Counter(shapes[column] for shapes in self._shapes[start:] if shapes[column])
        return next((shape for shape, count in counts.items() if 4 * count >= 3 * counts.total()), "")

    def _contrasts(self, row: int) -> bool:
        """Whether a row has words or years over the columns of figures."""
        votes = []
        for column, shape in enumerate(self._shapes[row]):
            below = self._usual(column, self._first_figures(row + 1))
            if shape and below in ("amount", "time"):
                is_unlike = shape not in (below, "amount") and not _NOT_A_HEADING.fullmatch(
                    self._table.rows[row][column]
                )
                votes.append(is_unlike or self._table.rows[row][column].lower() == "no")
        return 2 * sum(votes) > len(votes)

    def _first_figures(self, start: int) -> int:
        """Where the amounts begin, if only the rest of a header lies before them."""
        for row in range(start, min(DEEPEST + 1, len(self._shapes))):
            if "amount" in self._shapes[row][1:]:
                return row
            if self._shapes[row][0] and self._shapes[row - 1][0] and all(self._shapes[row - 1]):
                break
        return start

    def _is_corner_empty(self) -> bool:
        """Over a column of names, and beside headings that are all figures or none."""
        below, beside = [shapes[0] for shapes in self._shapes[1:]], self._shapes[0][1:]
        is_even = "amount" not in beside or (set(beside) == {"amount"} and len(beside) > 1)
        return is_even and 2 * below.count("amount") < len(below) < 2 * sum(map(bool, below))

    def _is_repeated_below(self, row: int) -> bool:
        """A heading is not one of its column's values, though a long table may print its whole header again."""
        rows = self._table.rows
        others = [cells for cells in rows[row + 2 : ROWS_SAMPLED] if cells[:2] != rows[row][:2]]
        words = [column for column, shape in enumerate(self._shapes[row]) if shape == "words" and column]
        return any(cells[column] == rows[row][column] for column in words for cells in others)

    def _rows_are_alike(self) -> bool:
        """Whether the fields run down the side: some row is all figures, and no column is."""
        has_row = any(set(shapes[1:]) <= {"amount", "time"} for shapes in self._shapes[1:])
        return has_row and all(self._usual(column, 1) in ("", "words") for column in range(self._width))

    def _names_rows(self, column: int) -> bool:
        texts = [cells[column] for cells in self._table.rows[self.rows : ROWS_SAMPLED] if cells[column]]
        if self._column_stands_out(column):
            return True
        usual = self._usual(column, self.rows)
        others = [self._usual(other, self.rows) for other in range(column + 1, self._width)]
        is_key = usual == "words" or (usual in ("time", "") and "words" not in others)
        return bool(texts) and is_key and sum(map(len, texts)) <= LONGEST_LABEL * len(texts)

    def _groups_rows(self, column: int) -> bool:
        """Whether a column's names each stand for several rows."""
        table = self._table
        if any(at == column and top >= self.rows and down > 1 for (top, at), (down, _) in table.merges.items()):
            return True
        body = table.rows[self.rows : ROWS_SAMPLED]
        return bool(body[0][column]) and 3 * sum(not cells[column] and bool(cells[column + 1]) for cells in body) > len(
            body
        )


def _is_column_word(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r"\(.*", "", text).lower())
    return 0 < len(words) <= 4 and not _COLUMN_WORDS.isdisjoint((words[0], words[-1]))
