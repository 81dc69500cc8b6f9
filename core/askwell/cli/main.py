"""Parses the command line, opens the project, and turns failures into one message."""

import argparse
import io
import os
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from askwell.cli.output import Arguments, Commands, warn
from askwell.errors import AskwellError
from askwell.project import Project, default_path

COMMAND_MODULES = (
    "documents",
    "asking",
    "search",
    "questions",
    "labels",
    "knowledge",
    "upkeep",
    "downloads",
)


def parser(*more: Callable[[Commands], None]) -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="askwell", description="Answers questions from your own documents. With no command, opens the window."
    )
    top.add_argument(
        "-p", "--project", type=Path, metavar="FILE", help="the project (default: one in your data folder)"
    )
    top.add_argument("--version", action="version", version=f"askwell {version('askwell')}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMAND_MODULES:
        import_module(f"askwell.cli.{name}").register(commands)
    for register in more:
        register(commands)
    return top


def main(argv: Sequence[str] | None = None, *more: Callable[[Commands], None]) -> int:
    """`more` register the commands that the desktop adds."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = parser(*more).parse_args(argv)
    try:
        _run(arguments)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (AskwellError, OSError, sqlite3.DatabaseError) as error:
        warn(f"askwell: {error}")
        return 1
    except KeyboardInterrupt:
        warn("askwell: stopped; what was finished is kept.")
        return 130
    return 0


def _run(arguments: Arguments) -> None:
    path = arguments.project or default_path()
    with ExitStack() as stack:
        if not path.exists() and arguments.missing != "create":
            if arguments.project and arguments.missing == "fail":
                raise AskwellError(f"There is no project at {path}. `add` or `init` creates one.")
            path = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))) / path.name
        arguments.handler(stack.enter_context(Project(path)), arguments)
