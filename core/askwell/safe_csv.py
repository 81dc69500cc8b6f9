"""CSV that a spreadsheet opens rightly: in any alphabet, and with no cell run as a formula."""

import csv
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# A leading apostrophe keeps a spreadsheet from running a cell; a word joiner keeps spaces at its end from being cut.
_RUNS = re.compile(r"(?!-[\d.]+\Z)'*[=+\-@\s]")
_JOINER = "\u2060"


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        writer.writerows([inert(cell_text(value)) for value in row] for row in rows)


def cell_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def inert(text: str) -> str:
    """A cell that a spreadsheet shows as text."""
    return "'" * bool(_RUNS.match(text)) + text + _JOINER * (text[-1:].isspace() or text.endswith(_JOINER))


def restored(cell: str) -> str:
    """The text that `inert` made a cell of."""
    return (cell[1:] if cell.startswith("'") and _RUNS.match(cell[1:]) else cell).removesuffix(_JOINER)
