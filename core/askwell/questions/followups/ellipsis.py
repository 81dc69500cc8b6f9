"""Follow-ups that ask the last question again, with one part changed: "What about Spain?", "And in 1990?", "Why?"."""

import re

from askwell.language.text.dates import YEAR
from askwell.language.text.words import PRONOUNS
from askwell.questions.followups.noun_phrases import mentions, whole
from askwell.questions.followups.references import rewritten, with_ending
from askwell.questions.syntax.head_word import AUXILIARIES, head_word
from askwell.questions.syntax.parsing import span_of, tokenize

_BARE = re.compile(r"\s*(?:(?:and|but)\s+)?(when|where|why|how)", re.I)
_WHAT_ABOUT = re.compile(r"\s*(?:(?:and\s+)?(?:what|how)\s+about|and)\s+(?:(?:in|for|of|at|on)\s+)?(\w.*)", re.I)


def asked_again(question: str, previous: str, answer: str) -> str | None:
    body = question.rstrip("?.! \n")
    if match := _BARE.fullmatch(body):
        return _with_question_word(match[1].capitalize(), previous, answer)
    match = _WHAT_ABOUT.fullmatch(body)
    return _with_phrase(question, match.start(1), match[1], previous) if match else None


def _with_question_word(word: str, previous: str, answer: str) -> str | None:
    tokens = tokenize(previous)
    if len(tokens) < 3:
        return None
    asks, verb = tokens[0].form.lower(), tokens[1]
    if asks in ("when", "where", "why", "how") and verb.form.lower() in AUXILIARIES:
        return rewritten(previous, {tokens[0].span: word})
    if asks in ("who", "what") and answer and verb.tag == "VBD" and verb.form.lower() not in AUXILIARIES:
        return rewritten(previous, {span_of(tokens, range(2)): f"{word} did {answer} {verb.lemma}"})
    return None


def _with_phrase(question: str, start: int, new: str, previous: str) -> str | None:
    tokens = tokenize(previous)
    own = (token for token in tokenize(question) if token.span.start >= start)
    if any(token.tag[0] in "VW" or token.text.lower() in PRONOUNS for token in own):
        return None
    if YEAR.fullmatch(new):
        return YEAR.sub(new, previous, count=1) if YEAR.search(previous) else with_ending(previous, f"in {new}")
    other, asked = whole(new), head_word(tokens)
    # "What about the population?" asks for something else; "What about Spain?" asks about something else.
    renames_type = new.lower().startswith("the ") and not other.is_name
    alike = [one for one in mentions(previous) if (asked in one.places) == renames_type or one.head == other.head]
    best = max(
        reversed(alike),
        key=lambda one: (one.head == other.head, one.is_name == other.is_name, one.entity == other.entity),
        default=None,
    )
    return rewritten(previous, {span_of(tokens, best.places): new}) if best else None
