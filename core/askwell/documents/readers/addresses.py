"""Paths and URLs that wrap, which they do with no hyphen to show it."""

import re
from functools import cached_property

_ADDRESS = re.compile(r"(?<![\w/.>])(?:(?P<url>(?:https?|ftps?|file):|[a-z]+://|www\.)|(?:~|\.\.?)?/(?=[\w.<]))\S*")
_CLOSING = ".,;:!?)]\"'”’"
_LIKE_A_PART = re.compile(r"[\w<~%#?][^\s/._=]*(?:/|[._=]\w)|<\w")
_PROSE = re.compile(
    r"(?:e\.g|i\.e|and/or|an?|the|and|or|but|if|is|are|was|were|has|have|can|may|must|should|will|as|at|by|for|from|in|"
    r"of|on|to|with|that|which|when|where|\d{1,3})",
    re.IGNORECASE,
)
_LAST_OF_HOST = re.compile(r"com|org|net|edu|gov|io|html?|pdf")
FEWEST_FOR_A_HABIT = 10


class Addresses:
    """Goes by the look of what follows, and then by how the rest of the document writes its addresses."""

    def __init__(self, document_text: str) -> None:
        self._document_text = document_text

    def joined(self, text: str) -> str:
        """Without the line ends that lie within an address."""
        lines = text.split("\n")
        parts, last = lines[:1], lines[0].rpartition(" ")[2]
        is_alone = " " not in text  # As in a cell.
        for line in lines[1:]:
            address = _ADDRESS.search(last) if last.endswith(tuple("/:._=?&#-")) else None
            goes_on = address and self._goes_on(address, line.partition(" ")[0].rstrip(_CLOSING), is_alone)
            parts.append(line if goes_on else "\n" + line)
            last = (address[0] + line if address and goes_on else line).rpartition(" ")[2][-500:]
        return "".join(parts)

    def _goes_on(self, address: re.Match[str], tail: str, is_alone: bool) -> bool:
        head = address[0]
        if head.endswith((":", ":/")):
            return head.rstrip("/") == address["url"] and (head + tail).startswith(f"{address['url']}//")
        if not tail or (_ADDRESS.match(tail) and not head.endswith("://")):
            return False
        if head.endswith(("://", "_", "=", "&", "#", "www.")) or head + tail in self._written:
            return True
        if head.endswith("-"):
            return bool(address["url"])  # Typesetters add no hyphen to a URL, as they may to a path.
        if _PROSE.fullmatch(tail):
            return False
        if not head.endswith("/"):  # It may end a sentence.
            return tail[0].islower() and bool(_LIKE_A_PART.match(tail) or _LAST_OF_HOST.fullmatch(tail))
        if _LIKE_A_PART.match(tail):
            return True
        return tail[0].islower() and (is_alone or (not address["url"] and self._omits_last_slash))

    @cached_property
    def _written(self) -> frozenset[str]:
        return frozenset(found[0].rstrip(_CLOSING) for found in _ADDRESS.finditer(self._document_text))

    @cached_property
    def _omits_last_slash(self) -> bool:
        """Whether paths within a line hardly ever end in a slash, so that one at a line's end is unfinished."""
        text = self._document_text
        paths = [it[0] for it in _ADDRESS.finditer(text) if not it["url"] and text.startswith(" ", it.end())]
        slashed = sum(path.rstrip(_CLOSING).endswith("/") for path in paths)
        return len(paths) >= FEWEST_FOR_A_HABIT and 10 * slashed < len(paths)
