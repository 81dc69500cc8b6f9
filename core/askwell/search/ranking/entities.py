"""Entity retrieval: rank names by the text around them. Each relevant document votes for the names in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askwell.language.text.names import COURTESY_TITLES, PersonName, person_name
from askwell.language.text.words import normal_words
from askwell.search.index.arrays import LOW
from askwell.search.index.extents import Extents
from askwell.search.index.snapshot import Snapshot
from askwell.search.indri.matching import Matcher
from askwell.search.indri.tree import Pattern, Word
from askwell.search.model import ScorePart
from askwell.search.results.results import Ranking
from askwell.wording import counted

DOCUMENTS, WORDS = 300, 150_000
"""The best documents vote, up to so many, or so many words in all."""
SHARPNESS = 12
"""How much more a better document's vote counts."""
REACH = 30
"""The words on each side of a name that are about it."""
_MENTIONS_READ = 60
_EVIDENCE_SHOWN = 8
_TRIMMED = re.compile(r"\A[Tt]he |['’]s\Z")
_TITLE_BEFORE = re.compile(rf"\b(?:{'|'.join(map(str.title, COURTESY_TITLES))})\.? \Z")


class _Vote(NamedTuple):
    worth: float
    name: str
    place: int
    """Of its best mention, among all the mentions."""


def rank(
    terms: Sequence[Pattern], fields: tuple[str, ...], matcher: Matcher, documents: np.ndarray, scores: np.ndarray
) -> Ranking:
    """Rank the names in some fields of `documents`, which had `scores` for the topic, best first."""
    snapshot, trust = matcher.snapshot, np.zeros(len(matcher.snapshot))
    trust[documents] = np.exp(SHARPNESS * (scores - scores[:1]) / np.maximum(abs(scores[:1]), 1e-9))
    mentions = matcher.collection.filled_elements(fields)
    documents = documents[snapshot.flags(mentions.documents)[documents]]
    lengths = snapshot.lengths[documents]
    documents = documents[lengths.cumsum() - lengths < WORDS]
    mentions = mentions[snapshot.flags(documents)[mentions.documents]]
    aboutness = _aboutness(terms, matcher, mentions)
    topic = {snapshot.stem(term.text) for term in terms if isinstance(term, Word)}

    votes: defaultdict[tuple[str, ...], list[_Vote]] = defaultdict(list)
    for document in documents.tolist():
        for key, vote in _votes(snapshot, document, mentions, aboutness, fields == ("person",)).items():
            if topic != set(map(snapshot.stem, key)):  # The topic itself is no answer.
                votes[key].append(vote._replace(worth=vote.worth * trust[document]))
    ballots = [sorted(own, key=lambda vote: -vote.worth) for own in votes.values()]
    totals = np.array([sum(vote.worth for vote in own) for own in ballots], np.float64)

    def explain(place: int) -> ScorePart:
        evidence = []
        for vote in ballots[place][:_EVIDENCE_SHOWN]:
            source = snapshot.document(int(mentions.documents[vote.place]))
            evidence.append(ScorePart(source.title or source.name, float(vote.worth), f"as {vote.name}"))
        detail = f"the sum of its votes from {counted(len(ballots[place]), 'document')}"
        return ScorePart(ballots[place][0].name, float(totals[place]), detail, tuple(evidence))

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
    snapshot: Snapshot, document: int, mentions: Extents, aboutness: np.ndarray, are_people: bool
) -> dict[tuple[str, ...], _Vote]:
    """A name's best mention counts in full, its second a half, and so on. One in the metadata is about everything."""
    first, last = mentions.documents.searchsorted([document, document + 1]).tolist()
    layout = snapshot.layout(document)
    starts = layout.starts[mentions.begins[first:last] & LOW]
    ends = layout.ends[(mentions.ends[first:last] & LOW) - 1]
    names = [
        _TRIMMED.sub("", " ".join(layout.text[start:end].split()))
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    if are_people:
        titles = (_TITLE_BEFORE.search(layout.text, max(start - 6, 0), start) for start in starts.tolist())
        names = _in_full(names, [title[0] if title else "" for title in titles])
    worths = np.where(starts < len(layout.document.text), aboutness[first:last], 1)
    found: defaultdict[tuple[str, ...], list[_Vote]] = defaultdict(list)
    for place in np.argsort(-worths, kind="stable")[: min(_MENTIONS_READ, np.count_nonzero(worths))].tolist():
        name = names[place]
        found[tuple(normal_words(name))].append(_Vote(float(worths[place]), name, first + place))
    return {key: own[0]._replace(worth=sum(v.worth / n for n, v in enumerate(own, 1))) for key, own in found.items()}


def _in_full(names: list[str], titles: list[str]) -> list[str]:
    """A surname stands for the document's first full name that fits it and the title before it."""
    people = [person_name(title + name) for title, name in zip(titles, names, strict=True)]
    families: defaultdict[str, dict[PersonName, str]] = defaultdict(dict)
    for person, title, name in zip(people, titles, names, strict=True):
        families[person.surname].setdefault(person, name if person.given else title + name)

    def fullest(person: PersonName) -> str:
        family = families[person.surname]
        fitting = filter(person.matches, family)
        return family[max(fitting, key=lambda one: (bool(one.given), bool(one.title)), default=person)]

    meant = {person: fullest(person) for person in set(people) if not person.given}
    return [meant.get(person, name) for person, name in zip(people, names, strict=True)]
