"""Results on standard output; warnings and progress on standard error."""

import json
import re
import shutil
import sys
import time
from dataclasses import dataclass
from typing import Any

from askwell.progress import Pace

Json = dict[str, Any]
BAR_WIDTH = 24

# A document's text must not steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def warn(message: str) -> None:
    print(_CONTROLS.sub(" ", message), file=sys.stderr)


class ProgressLine:
    """A bar with the time left, redrawn on a terminal; elsewhere a plain line every few seconds."""

    def __init__(self) -> None:
        self._pace, self._shown_at, self._width = Pace(), time.monotonic(), 0

    def __call__(self, activity: str, done: int, total: int) -> None:
        self._pace(activity, done, total)
        live = sys.stderr.isatty()
        if time.monotonic() - self._shown_at < (0.2 if live else 5):
            return
        self._shown_at = time.monotonic()
        line = _CONTROLS.sub(" ", str(self._pace))
        if live:
            bar = f"[{'#' * (BAR_WIDTH * min(done, total) // total):-<{BAR_WIDTH}}] " if total else ""
            line = (bar + line)[: shutil.get_terminal_size().columns - 1]  # A line that wraps cannot be redrawn.
        print(f"\r{line:{self._width}}" if live else line, end="" if live else "\n", file=sys.stderr, flush=True)
        self._width = len(line) if live else 0

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


@dataclass
class Printer:
    json: bool
    progress: ProgressLine

    def show(self, values: Json | None, text: str | None = None) -> None:
        """Print one result: as JSON if that was asked for or there is no text. Text without values is left out then."""
        self.progress.clear()
        if text is not None and not self.json:
            print(_CONTROLS.sub(" ", text), flush=True)
        elif values is not None:
            print(json.dumps(values), flush=True)

    def warn(self, message: str) -> None:
        self.progress.clear()
        warn(message)
