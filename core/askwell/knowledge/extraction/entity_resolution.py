"""Which names, across documents and imported facts, are one entity."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.knowledge.graph.graph import Graph
from askwell.language.parse.aliases import known_place
from askwell.language.text.names import LEGAL_FORMS, acronyms, is_acronym, person_name
from askwell.language.wordnet import wordnet

_USUAL_SHARE = 0.8
_WELL_KNOWN = 5
"""A surname on its own joins a person only if so many mentions elsewhere show who is meant by it."""


@dataclass(frozen=True, slots=True)
class _Name:
    id: int
    key: str
    text: str
    kind: str
    mentions: int


Links = Iterator[tuple[int, int]]


def resolve(project: Path) -> list[tuple[int, int, int]]:
    return changes(Graph.open(project))


def changes(graph: Graph) -> list[tuple[int, int, int]]:
    """The entity, the count of mentions and the id of each name for which the first two have changed."""
    uses = graph.mentions.usage()
    counts: Counter[int] = Counter()
    for _, name, count in uses:
        counts[name] += count
    rows = graph.names.grouping()
    names = [_Name(id, key, text, kind, counts[id]) for id, key, text, kind, *_ in rows]
    leaders = {id: entity for id, _, _, _, entity, placed, _ in rows if placed}

    def leader(id: int) -> int:
        while leaders.get(id, id) != id:
            id = leaders[id]
        return id

    def join(links: Links) -> None:
        for one, other in links:
            if one not in leaders and leader(other) != one:
                leaders[one] = other

    for links in (_same_places(names), _same_people(names), _same_organisations(names)):
        join(links)
    join(_short_forms({name.id: name for name in names}, [(written, leader(name), n) for written, name, n in uses]))
    totals: Counter[int] = Counter()
    for id, count in counts.items():
        totals[leader(id)] += count
    now = ((leader(row[0]), totals[leader(row[0])], row) for row in rows)
    return [(entity, total, row[0]) for entity, total, row in now if (entity, total) != (row[4], row[6])]


def _same_places(names: Sequence[_Name]) -> Links:
    groups = defaultdict(list)
    for name in names:
        if name.kind in ("place", "") and name.text[0].isupper() and (sense := known_place(name.text)):
            groups[sense].append(name)
    for group in groups.values():
        first = max(group, key=lambda name: (not is_acronym(name.text), name.mentions))
        yield from ((name.id, first.id) for name in group if name is not first)


def _same_people(names: Sequence[_Name]) -> Links:
    """ "John F. Kennedy" and "John Kennedy" are "John Fitzgerald Kennedy", if no other name fits them."""
    groups = defaultdict(list)
    for name in names:
        if name.kind in ("person", "") and " " in name.key and name.text[0].isupper():
            person = person_name(name.text)
            if person.given and not person.surname[0].isdigit():
                groups[person.given[0][0], person.surname].append((name, person))
    for group in groups.values():
        for name, person in group[:100]:
            fuller = [(other, more) for other, more in group[:100] if person.abridges(more)]
            fullest = [other for other, more in fuller if not any(more.abridges(most) for _, most in fuller)]
            if len(fullest) == 1 and "person" in (name.kind, fullest[0].kind):
                yield name.id, fullest[0].id


def _same_organisations(names: Sequence[_Name]) -> Links:
    """ "Acme Inc." is "Acme", and an acronym is the one organisation that has its letters."""
    bodies = {name.key: name for name in names if name.kind in ("organisation", "")}
    spelled_out = defaultdict(list)
    for key, name in bodies.items():
        plain, _, form = key.rpartition(" ")
        if form in LEGAL_FORMS and plain in bodies and "organisation" in (name.kind, bodies[plain].kind):
            yield name.id, bodies[plain].id
        elif plain:
            for letters in acronyms(name.text):
                spelled_out[letters].append(name)
    for key, name in bodies.items():
        if len(key) > 2 and is_acronym(name.text) and len(spelled_out[key]) == 1:
            full, senses = spelled_out[key][0], wordnet().senses(key)
            if "organisation" in (name.kind, full.kind) and (
                not senses or set(senses) & set(wordnet().senses(full.key))
            ):
                yield name.id, full.id


def _is_word(name: str) -> bool:
    """What one text means by "Directory" or "Navy" says nothing of the next, nor of the common noun."""
    return not is_acronym(name) and wordnet().count(name) > 0 and not wordnet().is_instance(wordnet().senses(name)[0])


def _short_forms(names: Mapping[int, _Name], uses: Sequence[tuple[int | None, int, int]]) -> Links:
    """A name that documents nearly always use for one fuller name is its alias."""
    meanings: dict[int, Counter[int]] = defaultdict(Counter)
    for written, entity, count in uses:
        if written is not None and not _is_word(names[written].text):
            meanings[written][entity] += count
    for written, counts in meanings.items():
        alone = counts.pop(written, 0)
        for entity, count in counts.most_common(1):
            if is_acronym(names[written].text):
                alone = 0
            if count >= _USUAL_SHARE * (counts.total() + alone) and (not alone or count >= _WELL_KNOWN):
                yield written, entity
