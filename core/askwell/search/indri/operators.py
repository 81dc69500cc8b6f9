"""What each operator makes of its operands."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

from askwell.language.text.dates import parse_date
from askwell.language.text.spelling import NAMES, correction
from askwell.language.text.words import normal_words
from askwell.search.indri.tree import (
    Belief,
    Combination,
    Elements,
    Fields,
    FilteredBelief,
    Leaf,
    Node,
    PassageGrid,
    Path,
    Pattern,
    Prefix,
    Prior,
    Proximity,
    QueryError,
    Synonyms,
    Within,
    Word,
)
from askwell.spans import Span

OPERATORS = {
    "combine": "#combine(dog cat)",
    "weight": "#weight(2 dog 1 cat)",
    "wand": "#wand(2 dog 1 cat)",
    "wsum": "#wsum(2 dog 1 cat)",
    "sum": "#sum(dog cat)",
    "and": "#and(dog cat)",
    "or": "#or(dog cat)",
    "max": "#max(dog cat)",
    "not": "#not(cat)",
    "od": "#od2(big dog)",
    "uw": "#uw8(dog cat)",
    "band": "#band(dog cat)",
    "phrase": "#phrase(big dog)",
    "syntax": "#syntax:np(big dog)",
    "syn": "#syn(dog hound)",
    "wsyn": "#wsyn(1 dog 0.5 hound)",
    "wildcard": "#wildcard(do)",
    "any": "#any:person",
    "filreq": "#filreq(dog #combine(food))",
    "filrej": "#filrej(cat #combine(food))",
    "scoreif": "#scoreif(dog #combine(food))",
    "scoreifnot": "#scoreifnot(cat #combine(food))",
    "prior": "#prior(pagerank)",
    "less": "#less(pages 10)",
    "greater": "#greater(pages 10)",
    "equals": "#equals(pages 10)",
    "between": "#between(pages 10 20)",
    "datebefore": "#datebefore(12/31/2000)",
    "dateafter": "#dateafter(31 december 2000)",
    "dateequals": "#dateequals(31-dec-2000)",
    "datebetween": "#datebetween(1991 2000)",
}
"""Each with an example of its use."""
WIDEST = 1 << 30

Operand: TypeAlias = "Node | str | list[Operand]"
"""A node, bare words as typed, or what stood in plain parentheses."""

_POOLS = {"weight": "combine", "wand": "combine", "and": "combine", "sum": "wsum"}
_POOLS |= {name: name for name in ("combine", "wsum", "or", "max", "not")}
_OPENING = re.compile(r"#(\w*?)(\d*)(?:\s*:\s*(\w+))?\s*(?:\[(.*)\]\s*)?\(", re.DOTALL)
_NAME = r"[^\W\d]\w*"
_LOOSE_WORDS = re.compile(r"[a-z0-9 ]+", re.IGNORECASE)


def apply(opening: str, operands: Sequence[Operand], at: Span) -> Node:
    """`opening` runs from the # to the parenthesis, and stands `at` these characters."""
    name, size, kind, scope = _read_opening(opening)
    if name not in OPERATORS or (size and name not in ("od", "uw")) or bool(kind) != (name == "syntax"):
        close = correction(name, OPERATORS, likeness=NAMES)
        raise QueryError("there is no such operator." + (f" Try {OPERATORS[close]}." if close else ""), at)
    if scope is not None and name not in _POOLS:
        raise QueryError(f"#{name} takes no scope; put it inside #combine[{scope}]( ... ).", at)
    operands = flattened(operands)
    if name in _POOLS:
        return pool(name, operands, at, None if scope is None else read_place(scope, at))
    if name in ("od", "uw", "band", "phrase", "syntax"):
        patterns = tuple([as_pattern(operand, at) for operand in _some(operands, at)])
        if name == "syntax":
            return Within(_window("od", None, patterns), (kind,))
        if name == "band":
            return Proximity("band", None, patterns)
        limit = len(patterns) if name == "phrase" else min(int(size[:12]), WIDEST) if size else None
        return _window("uw" if name == "uw" else "od", limit, patterns)
    if name in ("syn", "wsyn"):
        weights, operands = _weighed(name, operands, at) if name == "wsyn" else (None, _some(operands, at))
        if weights and not sum(weights):
            raise QueryError("the weights of #wsyn must not add up to 0.", at)
        return Synonyms(tuple(as_pattern(operand, at) for operand in operands), weights)
    if name in ("filreq", "scoreif", "filrej", "scoreifnot") and len(operands) == 2:
        return FilteredBelief(as_pattern(operands[0], at), _as_belief(operands[1], at), name in ("filreq", "scoreif"))
    words = [str(operand) for operand in operands if isinstance(operand, str)]
    if len(words) == len(operands) and (node := _with_settings(name, words, at)):
        return node
    raise _misuse(name, at)


def pool(name: str, operands: list[Operand], at: Span, scope: Fields | Path | PassageGrid | None = None) -> Combination:
    if name in ("weight", "wand", "wsum"):
        weights, operands = _weighed(name, operands, at)
        return Combination(_POOLS[name], tuple([_as_belief(operand, at) for operand in operands]), weights, scope)
    if name == "not":
        if len(operands) != 1:
            raise _misuse(name, at)
        return Combination(name, (_as_belief(operands[0], at),), None, scope)
    beliefs: list[Belief] = []
    for operand in _some(operands, at):
        beliefs += _leaves(str(operand)) if isinstance(operand, str) else [_as_belief(operand, at)]
    return Combination(_POOLS[name], tuple(beliefs), None, scope)


def flattened(operands: Sequence[Operand]) -> list[Operand]:
    """One operand for each word, without plain parentheses or marks that hold no word."""
    flat: list[Operand] = []
    for operand in operands:
        if isinstance(operand, list):
            flat += operand
        elif not isinstance(operand, str):
            flat.append(operand)
        elif _LOOSE_WORDS.fullmatch(operand):
            flat += operand.split()
        elif normal_words(operand):
            flat.append(operand)
    return flat


def as_pattern(operand: Operand, at: Span) -> Pattern:
    if isinstance(operand, str) and (pattern := _typed(str(operand))):
        return pattern
    if isinstance(operand, Pattern):
        return operand
    raise QueryError("only words, windows, synonyms and #any can stand here, not a score or a context.", at)


def phrase(words: Sequence[Pattern]) -> Pattern:
    return _window("od", 1, tuple(words))


def read_place(text: str, at: Span) -> Fields | Path | PassageGrid:
    """What stands in a scope's brackets or a context's parentheses."""
    text = "".join(text.split()) if not re.search(r"[^\W\d]\s+[^\W\d]", text) else text
    if size := re.fullmatch(r"passage(\d{1,9}):(\d{1,9})", text):
        if not (int(size[1]) and int(size[2])):
            raise QueryError("a passage's width and step must be at least 1.", at)
        return PassageGrid(int(size[1]), int(size[2]))
    if re.fullmatch(rf"\.(?:(?://?|\\){_NAME})+", text):
        return Path(tuple(re.findall(rf"(//?|\\)({_NAME})", text)), at)
    if re.fullmatch(rf"{_NAME}(?:,{_NAME})*", text):
        return Fields(tuple(dict.fromkeys(text.split(","))))
    raise QueryError("write fields (title,section), a path (./title) or passages (passage50:25) here.", at)


def _read_opening(opening: str) -> tuple[str, str, str, str | None]:
    found = _OPENING.fullmatch(opening)
    assert found
    name, kind = found[1].lower() or "od", (found[3] or "").lower()
    return (name + kind, found[2], "", found[4]) if name == "date" else (name, found[2], kind, found[4])


@lru_cache(1 << 12)
def _typed(text: str) -> Pattern | None:
    words = [Word(word) for word in normal_words(text)]
    return phrase(words) if words else None


@lru_cache(1 << 12)
def _leaves(text: str) -> tuple[Leaf, ...]:
    """In a plain list, only a hyphen holds words together."""
    pattern = _typed(text)
    if isinstance(pattern, Proximity) and "-" not in text[1:]:
        return tuple(map(Leaf, pattern.operands))
    return (Leaf(pattern),) if pattern else ()


def _as_belief(operand: Operand, at: Span) -> Belief:
    return operand if isinstance(operand, Belief) else Leaf(as_pattern(operand, at))


def _window(kind: Literal["od", "uw"], limit: int | None, operands: tuple[Pattern, ...]) -> Pattern:
    return operands[0] if len(operands) == 1 else Proximity(kind, limit, operands)


def _some(operands: list[Operand], at: Span) -> list[Operand]:
    if not operands:
        raise QueryError("there is no word to search for here.", at)
    return operands


def _weighed(name: str, operands: list[Operand], at: Span) -> tuple[tuple[float, ...], list[Operand]]:
    weights = tuple(map(_number, operands[::2]))
    if not operands or len(operands) % 2 or not all(abs(weight) < 1e100 for weight in weights):
        raise QueryError(f"#{name} needs a number before each operand, as in {OPERATORS[name]}.", at)
    return weights, operands[1::2]


def _number(operand: Operand) -> float:
    try:
        return float(operand.replace(",", "")) if isinstance(operand, str) else math.nan
    except ValueError:
        return math.nan


def _with_settings(name: str, words: list[str], at: Span) -> Node | None:
    """An operator whose operands are names, numbers or dates."""
    written = f"#{name}({' '.join(words)})"
    if name == "any" and len(words) == 1:
        return Elements(words[0])
    if name == "prior" and len(words) == 1:
        return Prior(words[0], at)
    if name == "wildcard" and len(words) == 1 and len(start := normal_words(words[0])) == 1:
        return Prefix(start[0], at)
    if name.startswith("date"):
        cuts = range(1, len(words)) if name == "datebetween" and len(words) <= 8 else [0]
        for cut in cuts:
            ends = words[:cut] or words, words[cut:]
            since, until = (parse_date(" ".join(end), day_first=False) for end in ends)  # Indri puts the month first.
            if since and until and (cut or name != "datebetween"):
                return Elements("date", _bounds(name.removeprefix("date"), since.first, until.last), written)
    if name in ("less", "greater", "equals", "between") and len(words) == 2 + (name == "between"):
        low, high = _number(words[1]), _number(words[-1])
        if math.isfinite(low + high):
            return Elements(words[0], _bounds(name, low, high), written)
    return None


def _bounds(comparison: str, low: float, high: float) -> tuple[float, float]:
    if comparison in ("less", "before"):
        return -math.inf, math.nextafter(low, -math.inf)
    if comparison in ("greater", "after"):
        return math.nextafter(high, math.inf), math.inf
    return low, high


def _misuse(name: str, at: Span) -> QueryError:
    return QueryError(f"#{name} is written as in {OPERATORS[name]}.", at)
