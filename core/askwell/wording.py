"""Small pieces of the sentences that Askwell says."""

from collections.abc import Sequence

EXAMPLES_NAMED = 5


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - EXAMPLES_NAMED
    return separator.join(items[:EXAMPLES_NAMED]) + (f"{separator}and {more:,} more" if more > 0 else "")


def one_line(text: str) -> str:
    """With bars between the cells of a table's row."""
    lines = (" | ".join(filter(str.strip, line.split("\t"))) for line in text.split("\n"))
    return " ".join((" / " if "\t" in text.strip() else " ").join(filter(str.strip, lines)).split())
