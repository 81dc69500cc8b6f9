"""The text of a query becomes a tree. The grammar gives the shape; `operators.py` checks each operator's operands."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from askwell.language.text.words import normal_words, unaccented
from askwell.search.indri.operators import OPERATORS, Operand, apply, as_pattern, flattened, phrase, pool, read_place
from askwell.search.indri.tree import (
    Belief,
    Combination,
    Elements,
    Fields,
    Leaf,
    Path,
    QueryError,
    Within,
    Word,
    children,
)
from askwell.spans import Span

if TYPE_CHECKING:
    from lark import Lark, Token

LONGEST_QUERY = 20_000
DEEPEST_QUERY = 50

GRAMMAR = r"""
query: _operand*
_operand: WORDS | atom | narrowed
narrowed: atom (RESTRICTION | CONTEXT | RESTRICTION (CONTEXT | SHORT_CONTEXT))
?atom: WORD | NUMBER
     | WILDCARD                  -> wildcard
     | QUOTED                    -> quoted
     | ANY                       -> any_element
     | OPERATOR _operand* _CLOSE -> operator
     | OPEN _operand* _CLOSE     -> parentheses
     | BRACE _operand* "}"       -> synonyms
     | ANGLE _operand* ">"       -> synonyms

// Words that nothing narrows come as one token, which makes long queries several times quicker to read.
WORDS.6: /[a-z0-9]+( [a-z0-9]+)*(?= ?[)#]| [a-z0-9]|$)/i
WILDCARD.5: LETTERS /\s*\*/
NUMBER.4: /[-+]?(\d*\.)?\d+([eE][-+]?\d+)?(?![\w'’\/:-]|[.,]\d|\s+-\s)/
WORD.3: /([^\W\d]\.){2,}(?!\w)/ | LETTERS (JOINER LETTERS)*
JOINER: /(['’\/:&]|(?<=\d)[.,](?=\d)|-\s*|\s+-(?![\d.])\s*)/
LETTERS: /(\w|[^\s\x00-\x7f’])+/
QUOTED: /"[^"]*"/
ANY.2: /#any\s*:\s*\w+/i
OPERATOR: /#\w+(\s*:\s*\w+)?\s*(\[[^\[\]]*\]\s*)?\(/
RESTRICTION.2: /\.\s*/ NAMES
CONTEXT.2: /\.\s*\([^()]*\)/
SHORT_CONTEXT.2: /(?<=\w)\(\s*/ NAMES /\s*\)/
NAMES: /[^\W\d]\w*(\s*,\s*[^\W\d]\w*)*/
OPEN: "("
_CLOSE: ")"
BRACE: "{"
ANGLE: "<"
PUNCTUATION.-1: /[^\w#(){}<>\[\]"]/
%ignore PUNCTUATION
"""

_NAMES = "|".join(OPERATORS)
_OPERATOR = re.compile(
    rf"(?i)#any\s*:\s*\w|#(?:{_NAMES})\d*(?:\s*:\s*\w+)?\s*[(\[]|(?<!\w)#[\w:]+[(\[]|\A\s*#\d+\s*\([^()]*\)"
)
_BRACKETS = re.compile(r'"[^"]*"|[(){}<>]')
_CLOSERS = {"(": ")", "{": "}", "<": ">"}
_STRAIGHT_QUOTES = str.maketrans("“”", '""')


def has_operator(query: str) -> bool:
    """Whether a query is in Indri's language. `C#`, `#hashtag` and `the #1 (so far)` are plain words."""
    return "#" in query and bool(_OPERATOR.search(query))


def check_length(query: str) -> None:
    if len(query) > LONGEST_QUERY:
        raise QueryError(f"a query may have at most {LONGEST_QUERY:,} characters.", Span(LONGEST_QUERY, len(query)))


def parse(query: str) -> Belief:
    from lark import UnexpectedInput

    check_length(query)
    query = query if query.isascii() else query.translate(_STRAIGHT_QUOTES)
    if sum(map(query.count, _CLOSERS)) > DEEPEST_QUERY:
        _check_brackets(query)
    try:
        belief = parser().parse(query)
    except UnexpectedInput as error:
        _check_brackets(query)
        raise _unexpected(query, max(error.pos_in_stream or 0, 0)) from None
    assert isinstance(belief, Belief)
    if "/" in query or "\\" in query:
        _check_paths(belief)
    return belief


@cache
def parser() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, start="query", parser="lalr", transformer=_TreeBuilder())


def _span(token: "Token") -> Span:
    return Span(token.start_pos or 0, (token.start_pos or 0) + len(token))


class _TreeBuilder:
    """Lark calls the method named by each rule. Bare words stay text until their operator says what they are."""

    def query(self, operands: Sequence[Operand]) -> Belief:
        whole = pool("combine", flattened(operands), Span(0, 1))
        return whole.operands[0] if len(whole.operands) == 1 else whole

    def narrowed(self, parts: list) -> Operand:
        atom, *suffixes = parts
        pattern = as_pattern(atom, _span(suffixes[0]))
        if suffixes[0].type == "RESTRICTION":
            pattern = Within(pattern, tuple(re.findall(r"\w+", suffixes.pop(0))))
        if not suffixes:
            return pattern
        context = read_place(suffixes[0].partition("(")[2][:-1], _span(suffixes[0]))
        if not isinstance(context, Fields | Path):
            raise QueryError("a context is made of fields or a path, not of passages.", _span(suffixes[0]))
        return Leaf(pattern, context)

    def wildcard(self, tokens: list) -> Operand:
        return apply("#wildcard(", [tokens[0].rstrip("*")], _span(tokens[0]))

    def quoted(self, tokens: list) -> Operand:
        text = tokens[0][1:-1].strip()
        words = normal_words(text)
        if not words:
            raise QueryError("there is no word between these quotes.", _span(tokens[0]))
        if len(words) == 1 and words[0] == unaccented(text).lower():
            return Word(unaccented(text), exact=True)  # As in Indri, a lone quoted word is not lower-cased.
        return phrase([Word(word, exact=True) for word in words])

    def any_element(self, tokens: list) -> Operand:
        return Elements(tokens[0].partition(":")[2].strip())

    def operator(self, parts: list) -> Operand:
        return apply(parts[0], parts[1:], _span(parts[0]))

    def parentheses(self, parts: list) -> Operand:
        return flattened(parts[1:])

    def synonyms(self, parts: list) -> Operand:
        return apply("#syn(", parts[1:], _span(parts[0]))


def _check_brackets(query: str) -> None:
    opened: list[re.Match[str]] = []
    for mark in _BRACKETS.finditer(query):
        if mark[0] in _CLOSERS:
            opened.append(mark)
            if len(opened) > DEEPEST_QUERY:
                raise QueryError(f"a query may nest at most {DEEPEST_QUERY} levels deep.", Span(*mark.span()))
        elif len(mark[0]) == 1 and (not opened or _CLOSERS[opened.pop()[0]] != mark[0]):
            raise QueryError(f"this {mark[0]} closes nothing.", Span(*mark.span()))
    if opened:
        mark = opened[-1]
        raise QueryError(f"this {mark[0]} is never closed; add {_CLOSERS[mark[0]]}.", Span(*mark.span()))


def _unexpected(query: str, at: int) -> QueryError:
    text = found[0] if (found := re.match(r"#\w*|\.?\w+|.", query[at:], re.DOTALL)) else ""
    hints = {
        '"': "this quote is never closed.",
        "#": "an operator is written #name( ... ) or #name[field]( ... ).",
        "[": "a scope stands between an operator's name and its parenthesis.",
        ".": "write a word's fields once, as word.field1,field2 or word.(field).",
    }
    return QueryError(hints.get(text[:1], f"{text} cannot stand here."), Span(at, at + len(text)))


def _check_paths(belief: Belief) -> None:
    place = belief.scope if isinstance(belief, Combination) else belief.context if isinstance(belief, Leaf) else None
    if isinstance(place, Path):
        raise QueryError("a path needs a field scope around it, such as #combine[section]( ... ).", place.span)
    if not isinstance(place, Fields):
        for child in children(belief):
            if isinstance(child, Belief):
                _check_paths(child)
