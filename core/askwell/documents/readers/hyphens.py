"""Joining lines of print: `trans-` and `port` make transport, but `well-` and `known` keep their hyphen."""

import re
from functools import cached_property

from askwell.documents.readers.addresses import Addresses
from askwell.documents.readers.formatting import STRIKE_OFF, STRIKE_ON
from askwell.documents.readers.outline import single_line

_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]\n([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_HYPHEN_AT_END = re.compile(r"(?<=\w[-‐])\n")
# The dictionary has only nouns, verbs, adjectives and adverbs.
_CLOSED_WORDS = frozenset(
    """another anyone anything because cannot everyone everything herself himself itself myself onto someone something
    themselves therefore toward towards upon whatever whenever whereas wherever whichever within without""".split()  # noqa: SIM905
)
_SMALL_WORDS = ("of", "the", "to", "for")


class LineJoiner:
    """Goes by how the rest of the document spells a word, and then by WordNet."""

    def __init__(self, document_text: str) -> None:
        self._document_text = document_text
        self._addresses = Addresses(document_text)

    def join(self, lines: str) -> str:
        lines = self._addresses.joined(lines.replace(f"{STRIKE_OFF}\n{STRIKE_ON}", "\n"))
        return _HYPHEN_AT_END.sub("", _BROKEN.sub(self._mend, lines)).replace("\n", " ")

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(_WORD.findall(single_line(" ".join(set(self._document_text.lower().split())))))

    def _mend(self, broken: re.Match[str]) -> str:
        head, tail = single_line(broken[1]), single_line(broken[2])
        if tail in ("and", "or") and not _is_word(head + tail):  # pre- and post-war
            return f"{head}- {tail}"
        return f"{head}-{tail}" if self._keeps_hyphen(head, tail) else head + tail

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        if tail[0].isupper() and not head.isupper():
            return True
        head, tail = head.lower(), tail.lower()
        if head + tail in self._spellings:
            return False
        if f"{head}-{tail}" in self._spellings:
            return True
        halves_are_words = all(half in _SMALL_WORDS or (len(half) > 2 and _is_word(half)) for half in (head, tail))
        return not _is_word(head + tail) and (halves_are_words or _is_word(f"{head}-{tail}"))


def _is_word(text: str) -> bool:
    from askwell.language.wordnet import wordnet

    return text in _CLOSED_WORDS or any(wordnet().lemmas(text, part) for part in "nvar")
