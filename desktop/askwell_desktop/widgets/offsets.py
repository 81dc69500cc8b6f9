"""The one conversion between Python's characters and the positions in a Qt text document."""

import re
from bisect import bisect_right

_UNEVEN = re.compile("\r\n|[\U00010000-\U0010ffff]")


class Offsets:
    """Qt counts a character beyond the basic plane as two positions, and CRLF as one."""

    def __init__(self, text: str) -> None:
        # The places just after each uneven stretch; from there on both count alike.
        self._python, self._qt = [0], [0]
        for found in _UNEVEN.finditer(text):
            self._qt.append(self.to_qt(found.start()) + (1 if found[0] == "\r\n" else 2))
            self._python.append(found.end())

    def to_qt(self, offset: int) -> int:
        last = bisect_right(self._python, offset) - 1
        return self._qt[last] + offset - self._python[last]

    def to_python(self, position: int) -> int:
        last = bisect_right(self._qt, position) - 1
        return self._python[last] + position - self._qt[last]
