"""How long work reports on itself and is stopped."""

import math
import time
from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (what is being done, units done, units in all or 0). It raises `Cancelled` to stop the work.

It must not block, since the work may hold a lock. To pause, stop the work, and later make the same call again.
"""

SECONDS_BEFORE_ESTIMATE = 2


def silent(activity: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""


class Pace:
    """A progress callback that keeps the last report, and tells from the pace so far how long the rest will take."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.state = ("", 0, 0)
        self._clock = clock
        self._first_step: tuple[float, int] | None = None

    def __call__(self, activity: str, done: int, total: int) -> None:
        if (activity, total) != (self.state[0], self.state[2]):
            self._first_step = None
        elif self._first_step is None and done > self.state[1]:  # Until then, workers were starting.
            self._first_step = self._clock(), done
        self.state = activity, done, total

    @property
    def seconds_left(self) -> float | None:
        (_, done, total), (since, done_before) = self.state, self._first_step or (self._clock(), 0)
        elapsed = self._clock() - since
        if not total or done <= done_before or elapsed < SECONDS_BEFORE_ESTIMATE:
            return None
        return (total - done) * elapsed / (done - done_before)

    def __str__(self) -> str:
        """Such as `Annotating · 40% · 3 min left`."""
        (activity, done, total), seconds = self.state, self.seconds_left
        parts = [activity, *([f"{100 * done // total}%"] if total else [])]
        if seconds:
            parts.append(
                f"{math.ceil(seconds / 5) * 5} s left" if seconds < 55 else f"{math.ceil(seconds / 60)} min left"
            )
        return " · ".join(parts)
