"""Li and Roth's answer types: 50 fine ones in 6 coarse classes."""

from dataclasses import dataclass

from askwell_resources import FOLDER


@dataclass(frozen=True)
class AnswerType:
    code: str
    """Such as `LOC:city`."""
    name: str
    definition: str
    example: str
    senses: tuple[str, ...] = ()
    """WordNet senses that stand for the type: its informers, and often its answers, lie below them."""


_TABLE = (FOLDER / "questions" / "types.tsv").read_text("utf-8")

TYPES = {
    code: AnswerType(code, name, definition, example, tuple(senses.split()))
    for code, name, definition, example, senses in (line.split("\t") for line in _TABLE.splitlines())
}


def coarse(code: str) -> str:
    """The class of a type: `LOC` for `LOC:city`. A user's type without a colon is its own class."""
    return code.partition(":")[0]


def plain_name(code: str) -> str:
    """What to call a type in a sentence, be it one of the 50 or a user's own."""
    return TYPES[code].name if code in TYPES else code.rpartition(":")[2]
