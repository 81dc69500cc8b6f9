"""How long work reports on itself and is stopped."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (what is being done, units done, units in all or 0). It raises `Cancelled` to stop the work."""


def silent(activity: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""
