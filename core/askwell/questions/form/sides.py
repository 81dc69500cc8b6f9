"""The things that a comparison compares, found by the words that join them."""

from collections.abc import Sequence

from askwell.questions.analysis import Token
from askwell.questions.syntax.parsing import span_of
from askwell.spans import Span


def sides_of(tokens: Sequence[Token]) -> tuple[Span, ...]:
    words = [token.form.lower() for token in tokens]
    joins = [place for place, word in enumerate(words) if word in ("and", "or", "vs", "vs.", "versus", "with", "from")]
    if not joins:
        return ()
    opens = (place for place in range(joins[-1])[::-1] if words[place] in ("between", ",", "compare", "does", "is"))
    sides = range(next(opens, -1) + 1, joins[-1]), range(joins[-1] + 1, len(words))
    return tuple(span_of(tokens, side) for side in sides) if all(sides) else ()
