"""The names and dates in a text: spaCy's entities with their edges mended, and those that it missed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from askwell.language.parse.tree import ARTIFACT, GROUP, LOCATION, NATURAL_OBJECT, Tree, categories
from askwell.language.text.dates import DATE_MENTION, MONTHS
from askwell.language.text.names import COURTESY_TITLES, GENDERED_TITLES, GENERATIONS, TITLES, PersonName, person_name
from askwell.language.text.words import STOPWORDS
from askwell.language.wordnet import wordnet

KINDS = {
    "PERSON": "person",
    "ORG": "organisation",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "NORP": "nationality",
    "LANGUAGE": "nationality",
    "EVENT": "event",
    "WORK_OF_ART": "work",
    "PRODUCT": "thing",
    "LAW": "thing",
}
_POSTS = frozenset(["officer", "president", "chairman", "director", "ceo", "mayor", "governor", "fellow", "professor"])
_CALENDAR = re.compile(rf"{MONTHS}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_QUOTED = re.compile(r"""(?<!\w)["“]([A-Z][^"“”\n]{1,60}?)[,.]?["”](?!\w)""")
_LINKS = frozenset(["of", "de", "del", "da", "di", "du", "la", "van", "von", "der", "&", "-"])
_OPENERS = STOPWORDS - {"may", "will", "a", "more"} | {"although", "despite", "since", "later", "following", "born"}
_MOST_TOKENS, _MOST_CHARACTERS = 12, 100
_COMMON_NOUN = 10
"""So many of WordNet's tagged uses make a noun an everyday one."""


@dataclass(frozen=True, slots=True)
class Name:
    first: int
    last: int
    """The token after it."""
    text: str
    kind: str
    """One of `KINDS`, or `date`."""


def find_names(tree: Tree) -> list[Name]:
    """In order, and never overlapping. Each finder gets only the tokens that those before it left."""
    free, names = [True] * len(tree), []
    for finder in (_quoted, _recognised, _dates, _capitalised):
        for first, last, kind in finder(tree, free):
            text = tree.phrase(first, last) if 0 < last - first <= _MOST_TOKENS else ""
            if 1 < len(text) <= _MOST_CHARACTERS and all(free[first:last]):
                free[first:last] = [False] * (last - first)
                if kind == "date" or (any(map(str.isalpha, text)) and not is_capitalised_noun(tree, first, last)):
                    names.append(
                        Name(first, last, text, "thing" if kind == "person" and is_institution(text) else kind)
                    )
    return _with_needed_titles(tree, sorted(names, key=lambda name: name.first))


def title_before(tree: Tree, name: Name) -> str:
    """The "mr", "queen" or the like that was left off a person's name, or empty."""
    word = tree.lower[name.first - 1].rstrip(".") if name.kind == "person" and name.first else ""
    return word if word in GENDERED_TITLES and tree.words[name.first - 1].istitle() else ""


def _with_needed_titles(tree: Tree, names: list[Name]) -> list[Name]:
    """Keep a title without which a name could be a relative's: "Mrs Smith", unless the text shows who she is."""
    titled = {name: person_name(f"{title} {name.text}") for name in names if (title := title_before(tree, name))}
    families = defaultdict(set)
    for name in names if titled else ():
        if name.kind == "person":
            person = titled.get(name) or person_name(name.text)
            families[person.surname].add(person)

    def needs_title(one: PersonName) -> bool:
        family = families[one.surname]
        if one.title in COURTESY_TITLES and not any(other.given and one.matches(other) for other in family):
            return True
        return any(other.title and one.conflicts_with(other) and one.given in ((), other.given) for other in family)

    for place, name in enumerate(names):
        is_title_free = not place or names[place - 1].last < name.first
        if name in titled and is_title_free and needs_title(titled[name]):
            names[place] = Name(name.first - 1, name.last, tree.phrase(name.first - 1, name.last), name.kind)
    return names


def is_institution(name: str) -> bool:
    """Whether a name ends as no person's does: "Albert Museum", or "University" in "University of Chicago"."""
    opening, _, noun = name.split(" of ")[0].rpartition(" ")
    if not (opening or " of " in name) or len(noun) < 6 or any(map(wordnet().is_instance, wordnet().senses(noun))):
        return False
    return wordnet().count(noun) > 0 and categories(noun)[0] in (ARTIFACT, GROUP, LOCATION, NATURAL_OBJECT)


def is_capitalised_noun(tree: Tree, first: int, last: int) -> bool:
    """As "the Council": it stands for a different council in each text."""
    word = tree.words[first]
    if last - first > 1 or not first or tree.lower[first - 1] != "the" or not word.istitle() or word.endswith("s"):
        return False
    senses = wordnet().senses(word)
    return wordnet().count(word) >= _COMMON_NOUN and not any(map(wordnet().is_instance, senses[:2]))


Found = Iterator[tuple[int, int, str]]


def _tokens(tree: Tree, start: int, end: int) -> tuple[int, int]:
    return bisect_left(tree.starts, start), bisect_left(tree.starts, end)


def _quoted(tree: Tree, free: list[bool]) -> Found:
    for match in _QUOTED.finditer(tree.text):
        first, last = _tokens(tree, *match.span(1))
        if not 0 < first < last < len(tree) - 1:
            continue
        if _is_proper(tree, first - 2) and _is_proper(tree, last + 1) and last - first == 1:  # John "Jack" Smith
            first, last = _widened(tree, free, first - 2, last + 2)
            yield _without_titles(tree, first, last), last, "person"
        elif all(word[0].isupper() or word in STOPWORDS or not word.isalpha() for word in tree.words[first:last]):
            yield first, last, "work"


def _recognised(tree: Tree, free: list[bool]) -> Found:
    entities = [entity for entity in tree.parse.entity_tokens() if entity[0] in KINDS]
    unclaimed = free.copy()
    for _, first, last in entities:
        unclaimed[first:last] = [False] * (last - first)
    for label, first, last in entities:
        while first < last and (_is_edge(tree, first) or _only_opens(tree, first)):
            first += 1
        while first < last and _is_edge(tree, last - 1):
            last -= 1
        if first == last:
            continue
        kind, (wider_first, wider_last) = KINDS[label], _widened(tree, unclaimed, first, last)
        if kind == "person":
            first, last = _without_titles(tree, wider_first, wider_last), wider_last
        elif kind not in ("place", "nationality"):
            first, last = wider_first, wider_last
        elif wider_last > last and tree.lower[wider_last - 1] not in TITLES and tree.lower[last] not in TITLES:
            last, kind = wider_last, "place" if kind == "place" else "thing"
        if kind in ("event", "thing", "organisation") and first and _is_year_of(tree, first):
            first -= 1
        if (
            "of" in tree.lower[first + 1 : last - 1]
            and tree.lower[(of := tree.lower.index("of", first + 1)) - 1] in _POSTS
        ):
            first = of + 1 + (tree.lower[of + 1] == "the")
        unclaimed[first:last] = [False] * (last - first)
        yield first, last, kind


def _dates(tree: Tree, free: list[bool]) -> Found:
    for match in DATE_MENTION.finditer(tree.text):
        first, last = _tokens(tree, *match.span())
        if first < last and tree.ends[last - 1] == match.end():
            yield first, last, "date"


def _capitalised(tree: Tree, free: list[bool]) -> Found:
    first = 0
    while first < len(tree):
        last = first + 1
        if free[first] and _is_proper(tree, first):
            _, last = _widened(tree, free, first, last)
            if not all(word.rstrip(".") in TITLES for word in tree.lower[first:last]):
                yield first, last, "thing"
        first = last


def _widened(tree: Tree, free: list[bool], first: int, last: int) -> tuple[int, int]:
    """Take in the proper nouns on either side, and those linked to the end as in "Bank of Norway"."""

    def joins(token: int) -> bool:
        return _is_proper(tree, token) and free[token] and tree.sentence_of[token] == tree.sentence_of[first]

    while joins(first - 1):
        first -= 1
    if last < len(tree) - 1 and tree.words[last].isdigit() and len(tree.words[last]) < 4 and free[last]:  # "Apollo 11"
        last += tree.heads[last] in range(first, last) and not _CALENDAR.fullmatch(tree.words[last + 1])
    while joins(last) or (joins(last + 1) and free[last] and tree.words[last] in _LINKS):
        last += 1 if joins(last) else 2
    return first, last


def _without_titles(tree: Tree, first: int, last: int) -> int:
    last -= tree.lower[last - 1].rstrip(".") in GENERATIONS  # The King of "Martin Luther King Jr." is no title.
    titles = (token + 1 for token in reversed(range(first, last - 1)) if tree.lower[token].rstrip(".") in TITLES)
    return next(titles, first)


def _is_proper(tree: Tree, token: int) -> bool:
    if not (0 <= token < len(tree) and tree.words[token][0].isupper()) or _CALENDAR.fullmatch(tree.words[token]):
        return False
    inside = token > 0 and tree.sentence_of[token - 1] == tree.sentence_of[token]
    if inside:
        return tree.tags[token].startswith("NNP") or tree.lower[token] not in STOPWORDS
    return tree.tags[token].startswith("NNP") and not (
        _only_opens(tree, token) or wordnet().count(tree.lower[token], "v")
    )


def _is_edge(tree: Tree, token: int) -> bool:
    word = tree.words[token]
    return tree.tags[token] == "POS" or word.islower() or not any(map(str.isalnum, word))


def _only_opens(tree: Tree, token: int) -> bool:
    """Whether a word has a capital only because it begins a sentence."""
    if token and tree.sentence_of[token - 1] == tree.sentence_of[token]:
        return False
    return tree.words[token].istitle() and (tree.lower[token] in _OPENERS or tree.tags[token] in ("IN", "VBG", "VBN"))


def _is_year_of(tree: Tree, first: int) -> bool:
    """As in "the 2006 Winter Olympics"."""
    return first > 1 and tree.lower[first - 2] == "the" and bool(re.fullmatch(r"\d{4}", tree.words[first - 1]))
