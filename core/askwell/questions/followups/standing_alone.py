"""Whether a pronoun leaves its question unable to stand alone. Any doubt counts for the question."""

from collections.abc import Sequence

from askwell.questions.analysis import Token, dependencies_of
from askwell.questions.followups.noun_phrases import NounPhrase, mentions
from askwell.questions.syntax.parsing import tokenize

_RAISING = frozenset({"be", "take", "cost", "mean", "matter", "seem", "make", "help", "feel", "look", "go"})
_SAYING = frozenset({"say", "mention", "state"})
_CLAUSE_OPENERS = frozenset({"to", "if", "that", "whether", "when", "for"})


def dangles(question: str, place: int, pronoun: str) -> bool:
    """Whether a pronoun must stand for something, and nothing before it in the question could be that."""
    tokens = tokenize(question)
    if _may_be_expletive(tokens, place):
        return False
    earlier = (mention for mention in mentions(question) if mention.places.stop <= place)
    return not any(_may_bind(tokens, mention, place, pronoun) for mention in earlier)


def _may_be_expletive(tokens: Sequence[Token], place: int) -> bool:
    """As in "Does it matter if I am late?", "What does it say about pets?" and "How many were there?"."""
    token, later = tokens[place], [other.form.lower() for other in tokens[place + 1 :]]
    if token.form == "there":
        return tokens[place - 1].lemma == "be"
    if token.form == "it" and tokens[place - 1].lemma == "make" and later[:1] in (["to"], ["into"], ["on"]):
        return True
    if token.form.lower() != "it" or token.dependency in ("dobj", "pobj"):
        return False
    verbs = {tokens[token.head].lemma, *later[:1]}
    has_clause = any(other.tag[0] in "VM" for other in tokens[max(place, token.head) + 1 :])
    return bool(verbs & _SAYING or (verbs & _RAISING and has_clause and _CLAUSE_OPENERS.intersection(later)))


def _may_bind(tokens: Sequence[Token], mention: NounPhrase, place: int, pronoun: str) -> bool:
    head, token = mention.places[-1], tokens[place]
    if pronoun == "there":
        return mention.is_name
    between = tokens[mention.places.stop : place]
    if any(other.tag in ("CC", "WRB", ",", ".") or other.dependency == "mark" for other in between):
        return True
    if head in dependencies_of(tokens).upward(place) and not any(other.tag[0] == "V" for other in between):
        return False  # "The first sign of it" is not its own sign.
    asked = any(other.tag[0] == "W" for other in tokens[max(mention.places.start - 2, 0) : mention.places.start])
    inverted = bool(between) and between[-1].dependency in ("aux", "auxpass", "ROOT") and len(between) == 1
    if asked and inverted and token.tag == "PRP" and between[0].lemma in ("be", "do", "have", "can", "will"):
        return False  # Nor is it the year, in "What year was it built?".
    if token.dependency == "dobj" and tokens[head].head == token.head:
        return False  # "Did Lennon like him?"
    return mention.is_name or pronoun == "they" or mention.agreement(pronoun) > 0
