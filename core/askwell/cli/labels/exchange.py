"""`askwell labels ...`: bringing labels in and out."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from askwell.cli.arguments import LazyChoice, NumberType, flag, full_paths_flag, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.labels.filters import filter_options
from askwell.documents import STANDARD_INPUT, read_standard_input
from askwell.errors import AskwellError

if TYPE_CHECKING:
    from askwell.labels import LabelFilter

PROBLEMS_SHOWN = 20
READABLE = LazyChoice("labels:READABLE")
WRITABLE = LazyChoice("labels:FORMATS")
_FILE = "FILE may be a brat folder, another project, or - for stdin."

commands = Group("Import and export")


@commands.add("import", f"Add questions and labels in any format. {_FILE}", missing="create", one_of=("file", "asked"))
@flag("--asked", help="take the questions from the Ask history")
@option("--format", type=READABLE, help="if it is not recognised by itself")
@option("--column", default="", help="the column that holds the questions")
@option("--as", "person", default="", metavar="PERSON", help="keep the labels under this name")
@flag("--test", help="put the questions in the frozen test set")
def import_labels(
    cli: Invocation, file: Path | None = None, *, asked: bool, format: str | None, **options: Any
) -> None:
    from askwell.labels import NoQuestionColumn

    exchange = cli.project.exchange
    options |= {"format": format or "", "progress": cli.progress}
    if asked or file is None:
        report = exchange.import_history(cli.progress)
    elif file == STANDARD_INPUT:
        report = exchange.import_text(read_standard_input(), **options)
    else:
        try:
            report = exchange.import_file(file, **options)
        except NoQuestionColumn as error:
            raise AskwellError(f"{error} Name the one that holds the questions with --column.") from error
    for problem in report.problems[:PROBLEMS_SHOWN]:
        cli.warn(problem)
    if len(report.problems) > PROBLEMS_SHOWN and not cli.json:
        cli.warn(f"... and {len(report.problems) - PROBLEMS_SHOWN:,} more; --json lists them all.")
    cli.show(asdict(report), str(report))


def _shares(text: str) -> tuple[float, ...]:
    if not re.fullmatch(r"\d*\.?\d+([/,:]\d*\.?\d+){2}", text):
        raise click.BadParameter("give three shares, such as 80/10/10")
    return tuple(map(NumberType(float), re.split("[/,:]", text)))


@commands.add("export", "Write the labels to a file.")
@option("--format", type=WRITABLE, help="default: jsonl, or as .csv and the like imply")
@flag("--unlabelled", help="include the questions that have no label")
@flag("--predictions", help="include them with predictions, marked as such")
@option("--split", type=_shares, metavar="80/10/10", help="write train, dev and test files")
@option("--seed", type=click.INT, default=0, help="of the split")
@full_paths_flag
@filter_options
def export_labels(
    cli: Invocation,
    file: Path,
    *,
    format: str | None,
    split: tuple[float, ...] | None,
    filter: "LabelFilter",
    **options: Any,
) -> None:
    report = cli.project.exchange.export(
        file, format or "", filter, split=split or (), progress=cli.progress, **options
    )
    files = {str(path): count for path, count in report.rows.items()}
    values = {"rows": sum(files.values()), "files": files, "unlabelled": report.unlabelled, "unfit": report.unfit}
    cli.show(values, str(report))
