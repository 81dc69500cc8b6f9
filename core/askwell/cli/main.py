"""Parses the command line, opens the project, and turns failures into one message."""

import argparse
import io
import os
import signal
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from askwell.cli.arguments import Parser, as_unicode
from askwell.cli.output import Arguments, Commands, warn
from askwell.errors import AskwellError
from askwell.project import Project, default_path
from askwell.workers import cores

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
    top: argparse.ArgumentParser = Parser(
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
        cores()  # A wrong setting is refused before any work.
        with _interruptible():
            _run(arguments)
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


@contextmanager
def _interruptible() -> Iterator[None]:
    """The `askwell` program lets Ctrl+C end it outright, but for this block, which has work to put away."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_DFL:  # Another program called `main`.
        yield
        return
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception as error:
        if interrupted:  # A compiled library that was being imported makes an error of its own out of it.
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _run(arguments: Arguments) -> None:
    path = arguments.project or default_path()
    with ExitStack() as stack:
        if not path.exists() and arguments.missing != "create":
            if arguments.project and arguments.missing == "fail":
                raise AskwellError(f"There is no project at {path}. `add` or `init` creates one.")
            path = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))) / path.name
        arguments.handler(stack.enter_context(Project(path)), arguments)
