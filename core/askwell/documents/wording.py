"""Wording that the messages about files share."""

from collections.abc import Sequence

EXAMPLES_NAMED = 5


def some_of(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - EXAMPLES_NAMED
    return separator.join(items[:EXAMPLES_NAMED]) + (f"{separator}and {more:,} more" if more > 0 else "")
