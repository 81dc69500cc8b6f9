"""Gathers the commands, runs one, and turns failures into one message and an exit status."""

import io
import os
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path

import click
from click.shell_completion import shell_complete

from askwell.cli import (
    COMPLETION_VARIABLE,
    asking,
    documents,
    findings,
    knowledge,
    labels,
    maintenance,
    queries,
    questions,
    search,
    sheets,
    tables,
)
from askwell.cli.arguments import as_unicode, option
from askwell.cli.commands import Group
from askwell.cli.output import warn
from askwell.errors import AskwellError


def program(*more: Group) -> Group:
    """The whole tree of commands. `more` are the sections that the desktop adds."""
    top = Group(
        "askwell",
        help="Answers questions from your own documents. With no command, or with FILE.askwell, opens the window.",
    )
    top.context_settings["max_content_width"] = 120
    option("-p", "--project", type=Path, help="the project (default: one in your data folder)")(top)
    click.version_option(package_name="askwell", message="askwell %(version)s", help="show the version")(top)
    jobs = asking, sheets, documents, tables, queries, maintenance, questions, search, findings, labels, knowledge
    top.include(*(job.commands for job in jobs))
    top.include(*more)
    return top


def main(argv: Sequence[str] | None = None, *more: Group) -> int:
    """Run one command, and give its exit status."""
    top = program(*more)
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        return shell_complete(top, {}, "askwell", COMPLETION_VARIABLE, instruction)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:  # Click's own `main` would give Ctrl+C and a closed pipe the status of a failure.
        with top.make_context("askwell", list(sys.argv[1:] if argv is None else argv)) as context:
            top.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        error.show(message := io.StringIO())
        warn(message.getvalue().rstrip())  # It may quote a file's name, escapes and all.
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (AskwellError, OSError, sqlite3.DatabaseError) as error:
        warn(f"askwell: {error}")
        return 1
    except UnicodeEncodeError as error:  # A file's name keeps its bytes, which neither SQLite nor UTF-8 text can hold.
        if (readable := as_unicode(error.object)) == error.object:
            raise
        warn(f"askwell: the name in “{readable[:300]}” is not UTF-8. Rename the file, then try again.")
        return 1
    except KeyboardInterrupt:
        warn("askwell: stopped; what was finished is kept.")
        return 130
    return 0
