"""Typed spans over a document's text. Headings and paragraphs are extents, since queries name them."""

from dataclasses import dataclass
from typing import Literal

from askwell.spans import Span

TICKED, UNTICKED = "☒", "☐"
"""How readers write a form's boxes."""

Kind = Literal["list", "item", "pair", "question", "code", "message", "quoted", "furniture", "struck", "unticked"]
VOID = ("struck", "unticked")
"""The words are there, but the document does not say that they hold."""


@dataclass(frozen=True, slots=True)
class Block:
    """
    | Kind        | `span`                                 | `lead`             |
    |-------------|----------------------------------------|--------------------|
    | `list`      | its items                              | the lead-in        |
    | `item`      | one of them, `level` lists deep        | a term it defines  |
    | `pair`      | the value                              | the label          |
    | `question`  | the answer                             | the question       |
    | `code`      | a listing                              |                    |
    | `message`   | what is new in a mail                  | the sender's name  |
    | `quoted`    | an earlier mail, `level` replies back  | its writer's name  |
    | `furniture` | a running head or a footer             |                    |
    | `struck`    | words that are struck out              |                    |
    | `unticked`  | an option whose box is empty           |                    |
    """

    kind: Kind
    span: Span
    lead: Span | None = None
    level: int = 0

    @property
    def is_led(self) -> bool:
        """Whether it makes sense only after its lead."""
        return self.kind in ("list", "pair", "question")
