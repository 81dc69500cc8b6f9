"""One question or query from the command line, or a `--batch` file of them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from askwell.cli.arguments import option
from askwell.cli.output import Json, Printer
from askwell.documents import numbered_rows
from askwell.errors import AskwellError, ModelUnavailable
from askwell.questions import Turn

Respond = Callable[[Json], tuple[Json, str]]


def batch_option(key: str) -> Callable[[Any], Any]:
    return option("--batch", type=Path, help=f'JSON Lines of "id" and "{key}"; - for stdin')


def run_lines(cli: Printer, key: str, text: str | None, batch: Path | None, respond: Respond) -> None:
    """Give `respond` the one text, or each batch line, and print its JSON or its text. Batches always print JSON."""
    if batch is None:
        cli.show(*_timed(respond, {key: text}))
        return
    for row in numbered_rows(batch, ("id", key)):
        try:
            if row.problem:
                raise AskwellError(f"Line {row.line} {row.problem}.")
            if not isinstance(row.values.get(key), str):
                raise AskwellError(f'Line {row.line} has no "{key}" text.')
            values, _ = _timed(respond, row.values)
        except ModelUnavailable:
            raise
        except AskwellError as error:
            values = {"id": row.values.get("id"), "error": str(error)}
        cli.show(values)


def conversation(line: Json, target: str | None) -> tuple[str | None, list[Turn]]:
    """A batch line's own target, or else the one given, and its history."""
    target, history = line.get("target", target), line.get("history") or []
    if not isinstance(target, str | None):
        raise AskwellError('"target" must be a text.')
    if not isinstance(history, list) or not all(map(_is_turn, history)):
        raise AskwellError('"history" must be a list of {"question", "answer"} texts.')
    return target, [Turn(turn["question"], turn.get("answer")) for turn in history]


def _is_turn(turn: Any) -> bool:
    return (
        isinstance(turn, dict) and isinstance(turn.get("question"), str) and isinstance(turn.get("answer"), str | None)
    )


def _timed(respond: Respond, line: Json) -> tuple[Json, str]:
    began = time.perf_counter()
    values, text = respond(line)
    elapsed = round((time.perf_counter() - began) * 1000, 3)
    return {"id": line.get("id"), **values, "elapsed_ms": elapsed}, text
