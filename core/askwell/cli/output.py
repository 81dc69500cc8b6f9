"""What every command shares: declaring it, printing, progress and batches."""

import argparse
import json
import re
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from askwell.documents.tables.rows import numbered_rows
from askwell.errors import AskwellError, ModelUnavailable
from askwell.progress import Pace
from askwell.project import Project
from askwell.questions.analysis import Turn

Arguments = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Handler = Callable[[Project, Arguments], None]
Json = dict[str, Any]
Missing = Literal["create", "fail", "empty"]

# A document's text must not steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_command(
    commands: Commands, name: str, handler: Handler, help: str, *, missing: Missing = "fail"
) -> argparse.ArgumentParser:
    """`missing` says what to do if the project is not there: create it, fail, or run on an empty one."""
    parser = commands.add_parser(name, help=help, description=help)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")
    parser.set_defaults(handler=handler, missing=missing)
    return parser


def add_input(parser: argparse.ArgumentParser, name: str, help: str) -> argparse._MutuallyExclusiveGroup:
    """One text on the command line, or else a `--batch` file of them."""
    group = parser.add_mutually_exclusive_group(required=True)
    group.add_argument(name, nargs="?", help=help)
    group.add_argument("--batch", type=Path, metavar="FILE", help=f'JSON Lines of "id" and "{name}"; - for stdin')
    return group


def show(arguments: Arguments, values: Json, text: str) -> None:
    """Print one result: as JSON if that was asked for, else as text."""
    progress.clear()
    print(json.dumps(values) if arguments.json else _CONTROLS.sub(" ", text), flush=True)


def warn(message: str) -> None:
    progress.clear()
    print(_CONTROLS.sub(" ", message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def run_lines(arguments: Arguments, name: str, answer: Callable[[Json], tuple[Json, str]]) -> None:
    """Give `answer` the one input, or each batch line, and print its JSON or its text. Batches always print JSON."""
    if arguments.batch is None:
        show(arguments, *_timed(answer, {name: getattr(arguments, name)}))
        return
    for row in numbered_rows(arguments.batch, ("id", name)):
        try:
            if row.problem:
                raise AskwellError(f"Line {row.line} {row.problem}.")
            if not isinstance(row.values.get(name), str):
                raise AskwellError(f'Line {row.line} has no "{name}" text.')
            values, _ = _timed(answer, row.values)
        except ModelUnavailable:
            raise
        except AskwellError as error:
            values = {"id": row.values.get("id"), "error": str(error)}
        print(json.dumps(values), flush=True)


def conversation(line: Mapping[str, Any]) -> tuple[str | None, list[Turn]]:
    """The `target` and `history` of a batch line."""
    target, history = line.get("target"), line.get("history") or []
    if not isinstance(target, str | None):
        raise AskwellError('"target" must be a text.')
    if not isinstance(history, list) or not all(map(_is_turn, history)):
        raise AskwellError('"history" must be a list of {"question", "answer"} texts.')
    return target, [Turn(turn["question"], turn.get("answer")) for turn in history]


def _is_turn(turn: Any) -> bool:
    return (
        isinstance(turn, dict) and isinstance(turn.get("question"), str) and isinstance(turn.get("answer"), str | None)
    )


def _timed(answer: Callable[[Json], tuple[Json, str]], line: Json) -> tuple[Json, str]:
    began = time.perf_counter()
    values, text = answer(line)
    elapsed = round((time.perf_counter() - began) * 1000, 3)
    return {"id": line.get("id"), **values, "elapsed_ms": elapsed}, text


class _Progress:
    """One line of standard error, redrawn on a terminal; elsewhere a new line every few seconds."""

    def __init__(self) -> None:
        self._shown_at = time.monotonic()
        self._width = 0
        self._pace = Pace()

    def __call__(self, activity: str, done: int, total: int) -> None:
        self._pace(activity, done, total)
        live = sys.stderr.isatty()
        if time.monotonic() - self._shown_at < (0.2 if live else 5):
            return
        self._shown_at = time.monotonic()
        line = _CONTROLS.sub(" ", str(self._pace))
        print(f"\r{line:{self._width}}" if live else line, end="" if live else "\n", file=sys.stderr, flush=True)
        self._width = len(line) if live else 0

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


progress = _Progress()
