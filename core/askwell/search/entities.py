"""Entity retrieval: rank names by the text around them. Each relevant document votes for the names in it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askwell.language.words import normal_words
from askwell.search.arrays import LOW
from askwell.search.extents import Extents
from askwell.search.indri.matching import Matcher
from askwell.search.indri.tree import Pattern
from askwell.search.model import Reason
from askwell.search.results import Ranking
from askwell.wording import counted

DOCUMENTS = 100
SHARPNESS = 6
"""How much more a better document's vote counts."""
REACH = 30
"""The words on each side of a name that are about it."""
_MENTIONS_READ = 40
_EVIDENCE_SHOWN = 8


@dataclass(frozen=True)
class _Vote:
    worth: float
    name: str
    place: int
    """Among the mentions."""


def rank(
    terms: Sequence[Pattern], fields: tuple[str, ...], matcher: Matcher, documents: np.ndarray, scores: np.ndarray
) -> Ranking:
    """Rank the names in some fields of `documents`, which had `scores` for the topic, best first."""
    snapshot, trust = matcher.snapshot, np.zeros(len(matcher.snapshot))
    trust[documents] = np.exp(SHARPNESS * (scores - scores[:1]) / np.maximum(abs(scores[:1]), 1e-9))
    mentions = matcher.collection.filled_elements(fields)
    mentions = mentions[trust[mentions.documents] > 0]
    aboutness = _aboutness(terms, matcher, mentions)
    topic = {snapshot.stem(str(term)) for term in terms}

    votes: defaultdict[tuple[str, ...], list[_Vote]] = defaultdict(list)
    for document in documents.tolist():
        for key, vote in _votes(matcher, document, mentions, aboutness, fields == ("person",)).items():
            if not topic.issuperset(map(snapshot.stem, key)):  # The topic itself is no answer.
                votes[key].append(_Vote(vote.worth * trust[document], vote.name, vote.place))
    ballots = [sorted(own, key=lambda vote: -vote.worth) for own in votes.values()]
    totals = np.array([sum(vote.worth for vote in own) for own in ballots], np.float64)

    def explain(place: int) -> Reason:
        evidence = []
        for vote in ballots[place][:_EVIDENCE_SHOWN]:
            source = snapshot.document(int(mentions.documents[vote.place]))
            evidence.append(Reason(source.title or source.name, float(vote.worth), f"as {vote.name}"))
        detail = f"the sum of its votes from {counted(len(ballots[place]), 'document')}"
        return Reason(ballots[place][0].name, float(totals[place]), detail, tuple(evidence))

    spans = mentions[np.array([own[0].place for own in ballots], np.int64)]
    return Ranking(spans, totals, lambda: terms, explain, entities=[own[0].name for own in ballots])


def _aboutness(terms: Sequence[Pattern], matcher: Matcher, mentions: Extents) -> np.ndarray:
    """For each mention, how much of the topic stands near it, from 0 to 1. Rarer words are more of it."""
    around = Extents(mentions.begins - REACH, mentions.ends + REACH)
    near, whole = np.zeros(len(mentions)), 1e-9
    for matches in filter(len, map(matcher.matches, dict.fromkeys(terms))):
        rarity = np.log1p(matcher.snapshot.word_count / len(matches))
        near, whole = near + rarity * matches.found_in(around), whole + rarity
    return (near / whole) ** 2


def _votes(
    matcher: Matcher, document: int, mentions: Extents, aboutness: np.ndarray, joins_surnames: bool
) -> dict[tuple[str, ...], _Vote]:
    """A document's best mention of each name. One in its metadata, such as an author, stands for all of it."""
    first, last = mentions.documents.searchsorted([document, document + 1])
    if first == last:
        return {}
    layout = matcher.snapshot.layout(document)
    starts, ends = layout.bounds
    bounds = zip((mentions.begins[first:last] & LOW).tolist(), (mentions.ends[first:last] & LOW).tolist(), strict=True)
    found = [
        _Vote(
            aboutness[place] if starts[begin] < len(layout.document.text) else 1,
            layout.text[starts[begin] : ends[end - 1]],
            place,
        )
        for place, (begin, end) in enumerate(bounds, first)
    ]
    full_names = {vote.name.split()[-1]: vote.name for vote in reversed(found) if " " in vote.name and joins_surnames}
    votes: dict[tuple[str, ...], _Vote] = {}
    for vote in sorted(found, key=lambda vote: -vote.worth)[:_MENTIONS_READ]:
        name = " ".join(full_names.get(vote.name, vote.name).split()).removesuffix("'s").removesuffix("’s")
        if vote.worth:
            votes.setdefault(
                tuple(normal_words(name.removeprefix("the ").removeprefix("The "))), _Vote(vote.worth, name, vote.place)
            )
    return votes
