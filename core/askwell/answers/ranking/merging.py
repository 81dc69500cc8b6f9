"""Mentions of one answer, however it is spelled, pool their evidence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from askwell.answers import features as F
from askwell.answers.retrieval.candidates import Candidate
from askwell.knowledge.knowledge import Knowledge
from askwell.language.text.dates import parse_date
from askwell.language.text.names import person_name
from askwell.language.text.numbers import NUMBER_WORDS
from askwell.language.text.words import normal_words

MENTIONS_MERGED = 24
_ARTICLES = frozenset({"a", "an", "the"})


@dataclass(eq=False)
class Merged:
    """Mentions with their probabilities. Those spelled as the answer is come first, likeliest first."""

    mentions: list[tuple[Candidate, float]]
    spelled: float
    """The probability of the first spelling alone."""

    @property
    def best(self) -> Candidate:
        return self.mentions[0][0]

    @property
    def probability(self) -> float:
        return sum(probability for _, probability in self.mentions)


@lru_cache(1 << 12)
def spelling(text: str) -> str:
    """Without case, a leading article and punctuation. Signs and decimal points count."""
    signs = re.findall(r"[$€£¥%#+]|(?<=\d)\.(?=\d)|(?<!\w)[-−](?=\d)", text)
    words = normal_words(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    return " ".join(words[1:] if words[1:] and words[0] in _ARTICLES else words) + "".join(signs)


def merge(mentions: Sequence[tuple[Candidate, float]], knowledge: Knowledge | None = None) -> list[Merged]:
    """The answers among mentions that come likeliest first."""
    by_spelling = defaultdict(list)
    for candidate, probability in mentions[:MENTIONS_MERGED]:
        by_spelling[spelling(candidate.text)].append((candidate, probability))
    spellings = [Merged(group, sum(probability for _, probability in group)) for group in by_spelling.values()]
    entities = {one: knowledge.same_entity(one.best.text) for one in spellings if knowledge and one.best.is_name}
    answers: list[Merged] = []
    for one in sorted(spellings, key=lambda merged: -merged.spelled):
        aliases = [other for other, entity in entities.items() if entity and entity == entities.get(one)]
        same = [answer for answer in answers if answer in aliases or _is_variant(one.best, answer)]
        if same:
            same[0].mentions += one.mentions
        else:
            answers.append(one)
    return sorted(answers, key=lambda answer: -(answer.spelled + answer.probability))


def _is_variant(one: Candidate, answer: Merged) -> bool:
    other = answer.best
    if one.sentence is other.sentence and (one.span.contains(other.span) or other.span.contains(one.span)):
        is_fragment = min(one, other, key=lambda each: len(each.places)).features[F.CUTS_A_NAME]
        are_read = all(F.READERS_SPAN in each.features for each in (one, other))
        return one.head == other.head or are_read or bool(is_fragment)
    if one.tokens.entity_at[one.head] == other.tokens.entity_at[other.head] == "PERSON":
        name = person_name(one.text)
        # "Bush" can take in either president, but not both.
        joined = (person_name(mention.text) for mention, _ in answer.mentions)
        return name.matches(person_name(other.text)) and not any(map(name.conflicts_with, joined))
    return value_of(one.text) == value_of(other.text)


@lru_cache(1 << 12)
def value_of(text: str) -> object:
    """Equal for two ways to write one date or one small number."""
    period = None if text.isdigit() else parse_date(text)
    return period or " ".join(str(NUMBER_WORDS.get(word, word)) for word in spelling(text).split())
