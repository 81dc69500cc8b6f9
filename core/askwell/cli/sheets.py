"""extract, and sheets: showing, correcting, changing and asking the saved ones."""

import re
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from askwell.cli.arguments import Place, flag, full_paths_flag, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.answers import Cell, Column, FilledSheet, Sheet

CELL_WIDTH = 40

commands = Group("Extracting")
no_reader_flag = flag("--no-reader", help="faster and rougher: no reranker and no reader")
within_option = option(
    "--within", type=Place, multiple=True, metavar="NAME", help="only this document, file or folder; may repeat"
)
column_option = option("--column", multiple=True, metavar="NAME=QUESTION", help="a column; may repeat")
type_option = option("--type", multiple=True, metavar="NAME=TYPE", help="a column's answer type, such as NUM:date")


@commands.add("extract", "Fill a sheet: a row for each document, and a column for each question. It is saved.")
@column_option
@type_option
@within_option
@option("--sheet", default="", metavar="NAME", help="save it under this name, or go on with the sheet that has it")
@option("--output", type=Path, help="write it as .csv or .xlsx")
@no_reader_flag
@full_paths_flag
def extract(
    cli: Invocation,
    *,
    column: tuple[str, ...],
    type: tuple[str, ...],
    within: tuple[str, ...],
    sheet: str,
    output: Path | None,
    no_reader: bool,
    full_paths: bool,
) -> None:
    from askwell.answers import Sheet

    sheets = cli.project.sheets
    if not (column or sheet):
        raise click.UsageError('Give a column, as in --column "Total=What is the total?", or the name of a --sheet.')
    if output:
        sheets.check_export(output)
    before = (sheets.find(sheet) or Sheet(sheet, ())) if column else sheets.get(sheet)
    saved = sheets.save(_changed(before, column, type, within))
    sheets.fill(saved.name, reader=not no_reader, progress=cli.progress)
    if not output:
        _show_sheet(cli, sheets.filled(saved.name))
        return
    rows = sheets.export(saved.name, output, full_paths=full_paths, progress=cli.progress)
    told = f"Wrote {counted(rows, 'row')} to {output}. The sheet is saved as “{saved.name}”."
    cli.show({"sheet": saved.name, "rows": rows, "output": str(output)}, told)


sheets = commands.add_group("sheets", "List the saved sheets.")


@sheets.handled_by
def list_sheets(cli: Invocation) -> None:
    for sheet in (saved := cli.project.sheets.all()):
        _describe(cli, sheet)
    if not saved:
        cli.show(None, "There is no sheet yet. `extract` makes one.")


@sheets.add("show", "Show a sheet, after reading its new and changed documents.")
@option("--sort", metavar="COLUMN", help="by this column's values")
@option("--least-sure", type=int, help="only so many cells to check, each with its quotation")
@no_reader_flag
def show(cli: Invocation, sheet: str, *, sort: str | None, least_sure: int | None, no_reader: bool) -> None:
    cli.project.sheets.fill(sheet, reader=not no_reader, progress=cli.progress)
    filled = cli.project.sheets.filled(sheet)
    if least_sure is not None:
        for cell in filled.least_sure()[:least_sure]:
            _show_cell(cli, cell)
    elif sort:
        place = filled.sheet.columns.index(filled.sheet.column(sort))
        _show_sheet(cli, replace(filled, rows=tuple(sorted(filled.rows, key=lambda row: row.cells[place].order))))
    else:
        _show_sheet(cli, filled)


@sheets.add("ask", "Answer a question by a query over a sheet's cells.")
def ask(cli: Invocation, sheet: str, question: str) -> None:
    cli.project.sheets.fill(sheet, reader=None, progress=cli.progress)
    found = cli.project.sheets.ask(sheet, question, cli.progress)
    cli.show({"answered": bool(found.text)} | asdict(found), str(found))


@sheets.add("confirm", "Keep a document's cells as they are: those of some COLUMNS, or all.")
def confirm(cli: Invocation, sheet: str, document: Place, columns: tuple[str, ...] = ()) -> None:
    cli.project.sheets.confirm(_cells(cli, sheet, document, columns))
    for cell in _cells(cli, sheet, document, columns):
        _show_cell(cli, cell)


@sheets.add("correct", "Give a cell its right value. The column learns from it.", one_of=("value", "at", "empty"))
@option("--at", metavar="START:END", help="the value's place in the document's text")
@flag("--empty", help="the document has no such value")
def correct(
    cli: Invocation, sheet: str, document: Place, column: str, value: str = "", *, at: str | None, empty: bool
) -> None:
    if at is not None and not re.fullmatch(r"\d{1,10}:\d{1,10}", at):
        raise click.UsageError("--at takes two offsets, as in 120:135.")
    (cell,) = _cells(cli, sheet, document, [column])
    cli.project.sheets.correct(cell, Span(*map(int, at.split(":"))) if at else None if empty else value)
    _show_cell(cli, *_cells(cli, sheet, document, [column]))


@sheets.add("unconfirm", "Leave a document's cells to be filled again: those of some COLUMNS, or all.")
def unconfirm(cli: Invocation, sheet: str, document: Place, columns: tuple[str, ...] = ()) -> None:
    cli.project.sheets.withdraw(_cells(cli, sheet, document, columns))
    for cell in _cells(cli, sheet, document, columns):
        _show_cell(cli, cell)


@sheets.add("change", "Change a sheet's name, its columns or its documents.")
@option("--name", help="its new name")
@column_option
@type_option
@option("--rename", multiple=True, metavar="OLD=NEW", help="a column's new name")
@option("--remove", multiple=True, metavar="COLUMN", help="take out this column")
@within_option
@flag("--all-documents", help="give every document a row")
def change(
    cli: Invocation,
    sheet: str,
    *,
    name: str | None,
    column: tuple[str, ...],
    type: tuple[str, ...],
    rename: tuple[str, ...],
    remove: tuple[str, ...],
    within: tuple[str, ...],
    all_documents: bool,
) -> None:
    before = cli.project.sheets.get(sheet)
    names, removed = {before.column(old): new for old, new in map(_pair, rename)}, set(map(before.column, remove))
    columns = tuple(replace(one, name=names.get(one, one.name)) for one in before.columns if one not in removed)
    kept = replace(before, name=name or before.name, columns=columns, within=() if all_documents else before.within)
    _describe(cli, cli.project.sheets.save(_changed(kept, column, type, within)))


@sheets.add("delete", "Delete a sheet with its corrections. `undo` brings it back.")
def delete(cli: Invocation, sheet: str) -> None:
    cli.project.sheets.delete(sheet)
    cli.show({"deleted": sheet}, f"Deleted the sheet “{sheet}”.")


def _pair(given: str) -> tuple[str, str]:
    name, sign, rest = given.partition("=")
    if not sign:
        raise click.UsageError(f'“{given}” lacks an = after the column\'s name, as in "Total=What is the total?".')
    return name.strip(), rest.strip()


def _changed(sheet: "Sheet", columns: tuple[str, ...], types: tuple[str, ...], within: tuple[str, ...]) -> "Sheet":
    """A column whose name the sheet has keeps its place and its confirmed cells."""
    from askwell.answers import Column

    asked, own = list(sheet.columns), {one.name.casefold(): place for place, one in enumerate(sheet.columns)}
    for name, question in map(_pair, columns):
        if (place := own.pop(name.casefold(), None)) is None:
            asked.append(Column(name, question))
        elif asked[place].question != question:
            asked[place] = replace(asked[place], question=question, answer_type=None)
    sheet = replace(sheet, columns=tuple(asked), within=within or sheet.within)
    chosen = {sheet.column(name): code for name, code in map(_pair, types)}
    return replace(sheet, columns=tuple(replace(one, answer_type=chosen.get(one, one.answer_type)) for one in asked))


def _cells(cli: Invocation, sheet: str, document: str, columns: "tuple[str, ...] | list[str]") -> list["Cell"]:
    name, sheets = cli.project.name_of(document), cli.project.sheets
    sheets.fill(sheet, reader=None, progress=cli.progress)
    filled = sheets.filled(sheet)
    wanted: list[Column] = list(map(filled.sheet.column, columns)) or list(filled.sheet.columns)
    if not (cells := [cell for cell in filled.cells if cell.document.name == name and cell.column in wanted]):
        raise AskwellError(f"{name} is not a row of the sheet “{filled.sheet.name}”.")
    return cells


def _describe(cli: Invocation, sheet: "Sheet") -> None:
    columns = [{"name": one.name, "question": one.question, "type": one.answer_type} for one in sheet.columns]
    lines = [f"{one.name}: {one.question} ({one.answer_type or 'any type'})" for one in sheet.columns]
    title = f"{sheet.name}, of {', '.join(sheet.within) or 'all the documents'}"
    cli.show({"sheet": sheet.name, "within": sheet.within, "columns": columns}, "\n  ".join([title, *lines]))


def _show_sheet(cli: Invocation, filled: "FilledSheet") -> None:
    lines = [["Document", *(column.name for column in filled.sheet.columns)]]
    lines += [
        [_cut(row.title), *(f"{_cut(cell.text) or '–'} {cell.mark}" for cell in row.cells)] for row in filled.rows
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    head, *body = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    cli.show(None, head)
    for row, line in zip(filled.rows, body, strict=True):
        cells = {cell.column.name: _cell_json(cli, cell) for cell in row.cells} if cli.json else {}
        cli.show({"sheet": filled.sheet.name, "document": row.document.name, "cells": cells}, line)
    for cell in filled.cells:
        if cell.warning and not cli.json:
            cli.warn(f"{cell.document.name}, {cell.column.name}: {cell.warning}")


def _cut(text: str) -> str:
    return text if len(text) <= CELL_WIDTH else f"{text[: CELL_WIDTH - 1]}…"


def _show_cell(cli: Invocation, cell: "Cell") -> None:
    found = _cell_json(cli, cell)
    state = "confirmed" if cell.is_confirmed else f"{cell.confidence or 0:.0%}"
    lines = [f"{cell.document.name}, {cell.column.name}: {cell.text or 'empty'} ({state})", cell.warning]
    lines += [f"“{' '.join(found['quotation'].split())}”" if found["quotation"] else ""]
    lines += [" · ".join(f"or {one.text}" for one in cell.alternatives if one.confidence >= 0.05)]
    cli.show({"document": cell.document.name, "column": cell.column.name} | found, "\n  ".join(filter(None, lines)))


def _cell_json(cli: Invocation, cell: "Cell") -> Json:
    evidence, value = cli.project.sheets.evidence(cell), cell.value
    amount = value and (value.amount.isoformat() if isinstance(value.amount, date) else value.amount * value.scale)
    return {
        "text": cell.text,
        "value": amount,
        "unit": (value and value.unit) or None,
        "confidence": cell.confidence and round(cell.confidence, 4),
        "confirmed": cell.is_confirmed,
        "warning": cell.warning or None,
    } | {key: evidence and getattr(evidence, key) for key in ("start", "end", "page", "quotation")}
