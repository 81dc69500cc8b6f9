"""What may follow the part of a query typed so far: operators and fields."""

import re
from collections.abc import Sequence

from askwell.search.indri.operators import OPERATORS

_OPERATOR = re.compile(r"(?<!\w)#([a-z]*)\Z", re.IGNORECASE)
_FIELD = re.compile(
    r"(?:#any:|\[(?:[\w, ]*, ?|\.[\w/\\]*[/\\])?"
    r"|(?<![\d\s])\.\(?(?:[\w,]*,)?|#(?:less|greater|equals|between)\()(\w*)\Z"
)
_PLAIN_FIELD = re.compile(r"(?<!\S)-?(\w{3,})\Z")
_ENDINGS = {"any": ":", "syntax": ":np(", "od": "2(", "uw": "8("}


def completions(typed: str, fields: Sequence[str]) -> tuple[int, dict[str, str]]:
    """How many of the last characters to replace, and each replacement with an example of its use."""
    if found := _OPERATOR.search(typed):
        names = (name for name in OPERATORS if name.startswith(found[1].lower()))
        return len(found[0]), {f"#{name}{_ENDINGS.get(name, '(')}": OPERATORS[name] for name in names}
    if "#" in typed and (found := _FIELD.search(typed)):
        return len(found[1]), {name: name for name in fields if name.startswith(found[1]) and name != found[1]}
    if "#" not in typed and (found := _PLAIN_FIELD.search(typed)):
        names = (name for name in fields if name.lower().startswith(found[1].lower()) and not name.isupper())
        return len(found[1]), {f"{name}:": f"{name}:word" for name in names}
    return 0, {}
