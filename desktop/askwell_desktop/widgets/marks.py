"""What to point out in a document."""

from dataclasses import dataclass
from typing import Literal

from askwell.spans import Span


@dataclass(frozen=True)
class Mark:
    span: Span
    kind: Literal["context", "match", "answer"] = "match"
    """A `context` is tinted, a `match` is underlined, an `answer` is bold on yellow. Later marks lie on top."""
