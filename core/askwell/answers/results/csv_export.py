"""One question's answer in each document, as a table for a spreadsheet."""

from collections.abc import Callable, Iterable
from pathlib import Path

from askwell.answers.model import Answer
from askwell.safe_csv import write_csv

HEADER = ("document", "answer", "confidence", "quotation", "title", "page", "date", "path")


def write_table(rows: Iterable[tuple[str, Answer | None]], path: Path, named: Callable[[str], str]) -> None:
    """`named` gives the name to write for a document or a file."""
    write_csv(path, HEADER, ([named(name), *_cells(answer, named)] for name, answer in rows))


def _cells(answer: Answer | None, named: Callable[[str], str]) -> list[object]:
    if answer is None:
        return [""] * (len(HEADER) - 1)
    if not answer.evidence:  # It was typed into a sheet.
        return [answer.text, round(answer.confidence, 3), *[""] * (len(HEADER) - 3)]
    first = answer.evidence[0]
    source = first.title, first.page, first.date, named(first.path)
    return [answer.text, round(answer.confidence, 3), first.quotation, *source]
