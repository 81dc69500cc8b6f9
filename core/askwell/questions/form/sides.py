"""The things that a comparison compares, found by the words that frame them."""

import re
from collections.abc import Sequence

from askwell.questions.analysis import Token
from askwell.questions.syntax.asking import past_lead_in
from askwell.questions.syntax.parsing import span_of
from askwell.spans import Span

_AUXILIARY = r"(?:is|are|was|were|'s|do|does|did|would|will|has|have)"
_BEFORE_SUBJECT = rf"(?:{_AUXILIARY}|makes|how(?! {_AUXILIARY} | much))"
_COMPARES = r"(?:compares?|compared|differs?|different|differently|similar|stacks? up)"
_MORE = r"(?:COMPARATIVE|more|less)"
_FRAMES = tuple(
    re.compile(frame)
    for frame in (
        r"(?:.* )?between (.+)",
        rf".*?\b{_BEFORE_SUBJECT} (.+?) {_COMPARES} (?:with|to|from|than|against) (.+)",
        rf"(?:how|in what ways?) {_AUXILIARY} (.+?) (?:{_MORE}(?: \S+)?) than (.+)",
        rf"(?:how|what|in what ways?) {_AUXILIARY} (.+?) (?:{_COMPARES}|have in common)\b.*",
        r"(?:compare and contrast|compare|contrast|what distinguishes) (.+?) (?:with|to|against|from) (.+)",
        r"(?:compare and contrast|compare|contrast|.*?comparison of) (.+)",
        r".*? changed from (.+?) to (.+)",
        r".* : (.+ or .+)",
        rf".*?\b{_MORE}\b.*? [,-] (.+ or .+)",
        rf"{_AUXILIARY} it {_MORE}(?: \S+)?? (to .+ or .+)",
        rf"{_AUXILIARY} (.+ or .+?) (?:{_MORE}|VERB)\b.*",
        r"(?:.*\b(?:of|differences? (?:in|for)) |.* [,:] )?(.+?) (?:vs\.?|versus|compared (?:to|with)) (?:\. )?(.+)",
        r".*?\bdifferen\w+ (?:in|for|of|about) (.+)",
        r".* [,-] (.+ or .+)",
    )
)
"""Over a question's words. One group holds all the sides, or each of two holds one."""
_JOINERS = frozenset({"and", "or", "&", ",", "vs", "vs.", "versus"})
_ASPECTS = frozenset({"on", "in", "regarding", "when", "for", ","})


def sides_of(tokens: Sequence[Token]) -> tuple[Span, ...]:
    """Two or more, or none if the question does not name them, as in "How do the two plans compare?"."""
    tokens = tokens[past_lead_in([token.form.lower() for token in tokens]) :]
    words = [_framing_word(tokens, place) for place in range(len(tokens))]
    text = " ".join(words)
    for match in filter(None, (frame.fullmatch(text) for frame in _FRAMES)):
        groups = [range(*(text.count(" ", 0, at) + end for end, at in enumerate(span))) for span in match.regs[1:]]
        sides = groups if len(groups) > 1 else _conjuncts(words, groups[0])
        if len(sides) > 1:
            return tuple(span_of(tokens, side) for side in [*sides[:-1], _without_aspect(words, sides)])
    return ()


def _framing_word(tokens: Sequence[Token], place: int) -> str:
    token = tokens[place]
    if token.tag in ("JJR", "RBR"):
        return "COMPARATIVE"
    follows_choice = tokens[0].lemma == "do" and any(other.lemma == "or" for other in tokens[:place])
    return "VERB" if token.tag in ("VB", "VBP") and follows_choice else token.form.lower()


def _conjuncts(words: Sequence[str], places: range) -> list[range]:
    """In "pop and rock and roll" only the first "and" parts the sides; in "A, B and C" the commas do too."""
    joints = [place for place in places if words[place] in _JOINERS]
    last = next((place for place in joints if words[place] in ("or", "vs", "vs.", "versus")), None)
    last = last or next((place for place in joints if words[place] != ","), None)
    if last is None:
        return []
    cuts = [place for place in joints if place == last or (place < last and words[place] == ",")]
    bounds = zip([places.start, *(cut + 1 for cut in cuts)], [*cuts, places.stop], strict=True)
    return [side for start, stop in bounds if (side := range(start, stop))]


def _without_aspect(words: Sequence[str], sides: Sequence[range]) -> range:
    """The last side of "How does Leeds compare with York on price?" ends before "on", which the first side lacks."""
    first, last = {words[place] for place in sides[0]}, sides[-1]
    stop = next((place for place in last[1:] if words[place] in _ASPECTS - first), last.stop)
    return range(last.start, stop)
