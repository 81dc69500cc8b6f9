"""Follow-ups that ask the last question again of something else: "What about Spain?", "And in 1990?"."""

import re

from askwell.questions.mentions import PRONOUNS, mentions, whole
from askwell.questions.parsing import span_of, tokenize
from askwell.questions.references import rewritten, with_ending
from askwell.questions.rules import head_word

YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_WHAT_ABOUT = re.compile(r"\s*(?:(?:and\s+)?(?:what|how)\s+about|and)\s+(?:(?:in|for|of|at|on)\s+)?(\w.*)", re.I)


def asked_again(question: str, previous: str) -> str | None:
    match = _WHAT_ABOUT.fullmatch(question.rstrip("?.! \n"))
    if not match:
        return None
    new, tokens = match[1], tokenize(previous)
    own = (token for token in tokenize(question) if token.span.start >= match.start(1))
    if any(token.tag[0] in "VW" or token.text.lower() in PRONOUNS for token in own):
        return None
    if YEAR.fullmatch(new):
        return YEAR.sub(new, previous, count=1) if YEAR.search(previous) else with_ending(previous, f"in {new}")
    other, asked = whole(new), head_word(tokens)
    # "What about the population?" asks for something else; "What about Spain?" asks about something else.
    renames_type = new.lower().startswith("the ") and not other.is_name
    alike = [mention for mention in mentions(previous) if (asked in mention.places) == renames_type]
    best = max(
        reversed(alike), key=lambda one: (one.is_name == other.is_name, one.entity == other.entity), default=None
    )
    return rewritten(previous, {span_of(tokens, best.places): new}) if best else None
