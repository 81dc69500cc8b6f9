"""`askwell labels ...`: bringing labels in and out. The other `labels_*` modules add their commands here."""

import argparse
import re
from dataclasses import asdict
from pathlib import Path

from askwell.cli import labels_editing, labels_models, labels_team, labels_types
from askwell.cli.arguments import add_full_paths
from askwell.cli.labels_editing import add_filter, filter_of
from askwell.cli.output import Arguments, Commands, add_command, progress, show, warn
from askwell.documents.decoding import read_standard_input
from askwell.documents.tables.rows import STANDARD_INPUT
from askwell.errors import AskwellError
from askwell.labels.exchange.format_detection import READABLE, NoQuestionColumn
from askwell.labels.exchange.format_writers import FORMATS
from askwell.project import Project

PROBLEMS_SHOWN = 20


def register(commands: Commands) -> None:
    help = "import, make and export labels; types, teams and model versions"
    group = commands.add_parser("labels", help=help, description=help).add_subparsers(metavar="COMMAND", required=True)

    parser = add_command(
        group, "import", _import, "add questions and labels from a file of any format", missing="create"
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, help="a file, a brat folder, another project, or - for stdin")
    source.add_argument("--asked", action="store_true", help="take the questions from the Ask history")
    parser.add_argument("--format", choices=READABLE, default="", help="if it is not recognised by itself")
    parser.add_argument("--column", default="", help="the column that holds the questions")
    parser.add_argument("--as", dest="person", default="", metavar="PERSON", help="keep the labels under this name")
    parser.add_argument("--test", action="store_true", help="put the questions in the frozen test set")

    parser = add_command(group, "export", _export, "write the labels to a file")
    parser.add_argument("file", type=Path)
    parser.add_argument("--format", choices=FORMATS, default="", help="default: jsonl, or as .csv and the like imply")
    parser.add_argument("--unlabelled", action="store_true", help="include the questions that have no label")
    parser.add_argument("--predictions", action="store_true", help="include them with predictions, marked as such")
    parser.add_argument("--split", type=_shares, default=(), metavar="80/10/10", help="write train, dev and test files")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    add_full_paths(parser)
    add_filter(parser)

    for module in (labels_editing, labels_types, labels_team):
        module.register(group)
    labels_models.register(commands, group)


def _import(project: Project, arguments: Arguments) -> None:
    options = {name: getattr(arguments, name) for name in ("format", "column", "person", "test")}
    if arguments.asked:
        report = project.exchange.import_history(progress)
    elif arguments.file == STANDARD_INPUT:
        report = project.exchange.import_text(read_standard_input(), **options, progress=progress)
    else:
        try:
            report = project.exchange.import_file(arguments.file, **options, progress=progress)
        except NoQuestionColumn as error:
            raise AskwellError(f"{error} Name the one that holds the questions with --column.") from error
    for problem in report.problems[:PROBLEMS_SHOWN]:
        warn(problem)
    if len(report.problems) > PROBLEMS_SHOWN and not arguments.json:
        warn(f"... and {len(report.problems) - PROBLEMS_SHOWN:,} more; --json lists them all.")
    show(arguments, asdict(report), str(report))


def _export(project: Project, arguments: Arguments) -> None:
    report = project.exchange.export(
        arguments.file,
        arguments.format,
        filter_of(project, arguments),
        unlabelled=arguments.unlabelled,
        predictions=arguments.predictions,
        split=arguments.split,
        seed=arguments.seed,
        full_paths=arguments.full_paths,
        progress=progress,
    )
    files = {str(path): count for path, count in report.rows.items()}
    values = {"rows": sum(files.values()), "files": files, "unlabelled": report.unlabelled, "unfit": report.unfit}
    show(arguments, values, str(report))


def _shares(text: str) -> tuple[float, ...]:
    if not re.fullmatch(r"\d*\.?\d+([/,:]\d*\.?\d+){2}", text):
        raise argparse.ArgumentTypeError("give three shares, such as 80/10/10")
    return tuple(map(float, re.split("[/,:]", text)))
