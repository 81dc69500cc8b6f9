"""Candidates that their own sentence rules out, or that plainly are not what is asked for."""

import re

from askwell.answers import features as F
from askwell.answers.constraints.other_values import is_in_another_column, is_of_something_else
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.retrieval.candidates import Candidate
from askwell.language.parse.tree import BE, NEGATIONS
from askwell.language.text.dates import DATE_MENTION
from askwell.language.text.words import stem

SURE_OF_TYPE = 0.7
_CHANGES = frozenset(
    map(
        stem,
        """amend bring brought change cut decrease drop extend go gone increase lower move postpone push raise reduce
        reschedule revise rise rose shift shorten switch update""".split(),  # noqa: SIM905
    )
)
_LIMITS = frozenset({"until", "till", "before", "than", "unless", "without", "except", "only", "beyond", "because"})
""""Not until May" says when."""
_FORMERLY = re.compile(
    r"(?:, not|instead of|rather than|in place of|previously|formerly|used to be)(?: (?:the|an?|on|at|in))* ?\W?$"
)
_LOOKS_BACK = re.compile(r"\b(?:from|original(?:ly)?|previous(?:ly)?|former(?:ly)?|before|old|used to|instead|first)\b")
_COUNT = r"(?:[\d.,]+|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)(?:-\w+)?)"
_NO_DATE = re.compile(rf"\d\d?|[$€£].*|.*%|{_COUNT}(?: \(\d+\))? (?:\w+ )?(?:day|week|month|year)s?", re.IGNORECASE)
_NO_AMOUNT = re.compile(
    r"(?:\d\d?(?:st|nd|rd|th)? )?[A-Z][a-z]{2,8}\.?(?: \d\d?,?)? \d{4}|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d+"
)
_DURATION = re.compile(rf"{_COUNT} ?(?:min|minute|hour|hr|day|week|month|year)s?", re.IGNORECASE)
_OF_MONEY = re.compile(
    r"[$€£¥₹]|\b(?:usd|eur|gbp|dollar|pound|euro|cent|price|cost|fee|charge|amount|pa(?:y|id)|sal[ae]|wage|budget|total"
    r"|rate|value|spen[dt]|free|thousand|million|billion)",
    re.IGNORECASE,
)
NEARBY = 3000
"""Characters on each side of a passage in which a currency may be named for all its numbers."""
_OF_A_PERIOD = frozenset({"under", "during", "after", "before", "since", "until", "of", "on", "at", "by"})
_NO_NAME = re.compile(r"[\W\d]+")
_MISFITS = {"NUM:date": _NO_DATE, "NUM:money": _NO_AMOUNT, "NUM:count": _NO_AMOUNT, "HUM:ind": _NO_NAME}


def objections(query: Query, candidate: Candidate) -> Features:
    found: Features = {}
    if _is_denied(query, candidate) or _is_replaced(query, candidate):
        found[F.NO_LONGER_SO] = 1
    if _is_misfit(query, candidate):
        found[F.OTHER_TYPE] = 1
    if is_in_another_column(query, candidate):
        found[F.OTHER_COLUMN] = 1
    if is_of_something_else(query, candidate):
        found[F.OTHER_SUBJECT] = 1
    return found


def _is_denied(query: Query, candidate: Candidate) -> bool:
    """Whether it belongs to a verb that the question asks about and the sentence denies."""
    tokens = candidate.tokens
    if NEGATIONS.isdisjoint(tokens.lower) or query.is_negative or query.analysis.form == "passage":
        return False
    for place in tokens.upward(candidate.head):
        if tokens.lower[place] in _LIMITS:
            return False
        if tokens.tags[place].startswith("VB") and place not in candidate.places:
            between = tokens.lower[max(place - 2, 0) : max(candidate.places.start, place + 3)]
            is_denied = tokens.is_denied(place) or "no longer" in " ".join(between[:6])
            is_asked = stem(tokens.words[place]) in query.term_of or (tokens.lower[place] in BE and query.is_copular)
            is_subject = candidate.head < place and not _LIMITS.isdisjoint(tokens.lower[place:])
            return is_denied and is_asked and not is_subject and _LIMITS.isdisjoint(between)
    return False


def _is_replaced(query: Query, candidate: Candidate) -> bool:
    """Whether the sentence gives it as what held before a change, and the question asks what holds now."""
    if query.is_past or _LOOKS_BACK.search(query.text.lower()):
        return False
    tokens, first = candidate.tokens, candidate.places.start
    before = [word for word in tokens.lower[max(first - 4, 0) : first] if word not in ("the", "$", "£", "€")]
    if "from" in (*before[-1:], tokens.lower[first]) and "to" in tokens.lower[first:]:
        return not _CHANGES.isdisjoint(map(stem, tokens.lower[:first]))
    return bool(_FORMERLY.search(" ".join(before)))


def _is_misfit(query: Query, candidate: Candidate) -> bool:
    wants_name = sum(chance for code, chance in query.analysis.type_probabilities if code.startswith(("HUM", "LOC")))
    tokens, places = candidate.tokens, candidate.places
    if wants_name >= SURE_OF_TYPE and all(tokens.entity_at[place] in ("DATE", "TIME", "MONEY") for place in places):
        return bool(DATE_MENTION.search(candidate.text)) or tokens.entity_at[candidate.head] == "MONEY"
    code, chance = query.analysis.type_probabilities[0] if query.analysis.type_probabilities else ("", 0)
    if code == "NUM:date" and chance >= SURE_OF_TYPE and _is_only_a_name(candidate):
        return True
    if code == "NUM:money" and chance >= SURE_OF_TYPE and _is_no_money(query, candidate):
        return True
    if code not in _MISFITS or chance < SURE_OF_TYPE or not _MISFITS[code].fullmatch(candidate.text.rstrip(".")):
        return False
    if code != "NUM:date":
        return True
    # "When is it due?" may have "30 days" from "within 30 days", and "What time?" may have "9" from "at 9".
    around = {*tokens.lower[max(places.start - 2, 0) : places.start], *tokens.lower[places.stop : places.stop + 1]}
    relative = {"within", "after", "before", "every", "at", "in", "ago", "later", "prior", "week", "age", "by"}
    return query.informer_stem in ("date", "year") or relative.isdisjoint(around)


def _is_only_a_name(candidate: Candidate) -> bool:
    """Of a person or a place, with no word before it that makes a time of it, as in "under Augustus"."""
    tokens, places = candidate.tokens, candidate.places
    kinds = {tokens.entity_at[place] for place in places if tokens.words[place].isalnum()}
    is_period = tokens.lower[max(places.start - 1, 0)] in _OF_A_PERIOD
    return kinds <= {"PERSON", "GPE"} and not is_period and not DATE_MENTION.search(candidate.text)


def _is_no_money(query: Query, candidate: Candidate) -> bool:
    """A length of time, or a bare number for a "price" where nothing speaks of money."""
    if _DURATION.fullmatch(candidate.text):
        return True
    excerpt = candidate.sentence.excerpt
    around = excerpt.document.text[max(excerpt.span.start - NEARBY, 0) : excerpt.span.end + NEARBY]
    said = f"{excerpt.context} {candidate.sentence.text} {around}".lower()
    is_bare = candidate.text.isdigit() and query.informer_stem is not None and query.informer_stem not in said
    return is_bare and not _OF_MONEY.search(said)
