"""One question's answer in each document, as a table for a spreadsheet."""

from collections.abc import Iterable
from pathlib import Path

from askwell.answers.model import Answer
from askwell.spreadsheet import write_csv

HEADER = ("document", "answer", "confidence", "quotation", "title", "page", "date", "path")


def write_table(rows: Iterable[tuple[str, Answer | None]], path: Path) -> None:
    write_csv(path, HEADER, ([name, *_cells(answer)] for name, answer in rows))


def _cells(answer: Answer | None) -> list[object]:
    if answer is None:
        return [""] * (len(HEADER) - 1)
    first = answer.evidence[0]
    return [answer.text, round(answer.confidence, 3), first.quotation, first.title, first.page, first.date, first.path]
