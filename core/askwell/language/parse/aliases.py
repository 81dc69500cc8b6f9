"""Which of a document's names stand for one thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from askwell.language.parse.named_entities import Name, is_institution, title_before
from askwell.language.parse.tree import LOCATION, Tree
from askwell.language.text.names import (
    GENDERED_TITLES,
    LEGAL_FORMS,
    TITLES,
    acronyms,
    is_acronym,
    name_key,
    person_name,
)
from askwell.language.text.words import STOPWORDS
from askwell.language.wordnet import wordnet

_ALSO_CALLED = re.compile(
    r"""["”]?[\s,;(]*(?:(?:is|was|and)\s)?(?:\w+ly\s|also\s|better\s|best\s|often\s|sometimes\s|more\s\w+\s)*"""
    r"""(?:(?:known|referred to|abbreviated)(?:\s\w+ly)?(?:\sas|\s(?:by|under) \w+ (?:\w+ )?name)?"""
    r"""|a\.?k\.?a\.?|or simply|née|formerly|(?<=\()(?:now|then|born)|renamed|nicknamed|spelled|(?<=o )called)"""
    r"""\s(?:the\s)?["“]?"""
)
_TRANSLATED = re.compile(r"""["”]?\s*\((?:\w+(?: \w+)?:\s*|English:?\s*|lit\.\s*)["“]?""")
_STATE = re.compile(r"(?:\w+ )?(?:kingdom|republic|state|city) of (?:the )?(.+)")
_HABITUAL = 8
"""A short name that is used this often is more likely a name in its own right than short for a rare one."""


def group_names(tree: Tree, names: Sequence[Name], apart: Collection[str] = ()) -> dict[str, Name]:
    """For each name's key, the fullest name of the same thing. A key that is `apart` joins no other."""
    keys = [name_key(name.text) for name in names]
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    firsts: dict[str, Name] = {}
    for key, name in zip(keys, names, strict=True):
        kinds[key][name.kind] += 1
        firsts.setdefault(key, name)
    spelled = {key: Name(n.first, n.last, n.text, kinds[key].most_common(1)[0][0]) for key, n in firsts.items()}
    counts = Counter(keys)
    titles = {key: title for key, name in zip(keys, names, strict=True) if (title := title_before(tree, name))}
    free = {key: name for key, name in spelled.items() if name.kind != "date" and key not in apart}
    holders: dict[str, list[str]] = defaultdict(list)
    for key, name in free.items():
        for clue in {*key.split(), *acronyms(name.text), known_place(name.text)} - {""}:
            holders[clue].append(key)

    fuller: dict[str, str] = {}
    for key, name in free.items():
        clues = (key.split()[-1], key.split()[0], known_place(name.text))
        others = dict.fromkeys(other for clue in clues for other in holders.get(clue, ())[:50] if len(other) > len(key))
        fitting = [other for other in others if _shortens(name, free[other])]
        fitting = [other for other in fitting if not _are_relatives(name, free[other], titles)]
        if counts[key] >= _HABITUAL:
            fitting = [other for other in fitting if _is_introduction(free[other], name, counts[other] / counts[key])]
        if fitting:
            # A surname means the person whom the text is about, who is most often the first to be named.
            fuller[key] = min(fitting, key=lambda other: (free[other].first > name.first, free[other].first))
        elif f"{key}s" in free and free[f"{key}s"].kind == name.kind and not known_place(name.text):
            fuller[key] = f"{key}s"
    for index in range(1, len(names)):
        before, after = keys[index - 1], keys[index]
        if before != after and before in free and after in free and _renames(tree, names[index - 1], names[index]):
            short, long = sorted((before, after), key=lambda key: (len(key), key))
            fuller[short] = long

    groups: dict[str, list[str]] = defaultdict(list)
    for key in spelled:
        top = key
        while top in fuller:
            top = fuller[top]
        groups[top].append(key)
    leaders = {top: _leader([(spelled[key], counts[key]) for key in group]) for top, group in groups.items()}
    return {key: leaders[top] for top, group in groups.items() for key in group}


@lru_cache(1 << 16)
def known_place(name: str) -> str:
    """WordNet's sense for a place, which "U.S." and "United States" share; or empty."""
    senses = wordnet().senses(name)
    named = [sense for sense in senses if wordnet().is_instance(sense) and wordnet().category(sense) == LOCATION]
    return named[0] if named and name.lower() in wordnet().synonyms(named[0]) else ""


def _shortens(short: Name, long: Name) -> bool:
    few, many = name_key(short.text).split(), name_key(long.text).split()
    if is_acronym(short.text) and few[0] in acronyms(long.text):
        return long.kind != "person" or len(few[0]) > 2
    if (state := _STATE.fullmatch(" ".join(many))) and state[1].split() == few:
        return short.kind == "place"
    if short.kind == "nationality" and wordnet().senses(few[-1].removesuffix("s"), "a"):
        return False
    if short.kind == "place" and known_place(short.text) and long.kind != "person":
        return long.kind == "place" and known_place(short.text) == known_place(long.text)
    if short.kind == long.kind == "person" and few[0] in GENDERED_TITLES:
        few = few[1:] or few
    remaining = iter(many)
    if not all(any(word in (one, one[0]) for one in remaining) for word in few) or few[-1] in TITLES | STOPWORDS:
        return False
    if "of" in many and few[0] in many[many.index("of") + 1 :]:  # "Anne of Cleves" is not Cleves.
        return False
    has_surname = few[-1] in (person_name(long.text).surname, many[-1])
    if long.kind == "person":
        if short.kind == "place" and known_place(short.text) and short.first < long.first:
            return False
        is_opening = few in (many[: len(few)], many[-2:-1])  # A Spanish name has two surnames, and goes by the first.
        return has_surname or (is_opening and long.first < short.first)
    if few == many[: len(few)] and set(many[len(few) :]) <= LEGAL_FORMS:
        return True
    if long.first > short.first or any(map(str.isdigit, many)):
        return False
    if short.kind == "person":  # The long name is then likely a person's too.
        return has_surname or (few[0] == many[0] and long.kind != "place" and not is_institution(long.text))
    if few == many[-len(few) :]:  # "the Vikings"
        return short.kind != "place" or len(few) > 1
    if few != many[: len(few)] or short.kind == "place":
        return False
    # "Toyota Avalon" is not Toyota, but "Supreme Court of Pakistan" is the Supreme Court.
    return many[len(few)] == "of" if len(few) > 1 and "of" in many else is_institution(long.text) and long.first < 4


def _are_relatives(short: Name, long: Name, titles: Mapping[str, str]) -> bool:
    """Whether a name that could be short for another is rather a second person's. `titles` are by key."""
    if "person" not in (short.kind, long.kind):
        return False
    one, other = (person_name(f"{titles.get(name_key(name.text), '')} {name.text}") for name in (short, long))
    # "John Smith" is "John Smith Jr." only once he has been introduced so.
    is_father = bool(one.given and other.generation) and not one.generation and short.first < long.first
    # A title stays in a name only to tell relatives apart, so the other must bear it too.
    is_in_doubt = bool(person_name(short.text).title) and one.title != other.title
    return one.conflicts_with(other) or is_father or is_in_doubt


def _is_introduction(long: Name, short: Name, share: float) -> bool:
    """Whether a long name, used a `share` as often as the short one, is given to say what that stands for."""
    if share > 0.2 or is_acronym(short.text) or name_key(long.text).split()[-1] in LEGAL_FORMS:
        return share > 0.2 or name_key(short.text) not in name_key(long.text).split()[:-2]
    return long.first < short.first and (short.kind == "person" or long.first < 4)


def _renames(tree: Tree, before: Name, after: Name) -> bool:
    between = tree.text[tree.ends[before.last - 1] : tree.starts[after.first]]
    if between.strip() == "(" and tree.words[after.last : after.last + 1] in ([")"], [";"], [","]):
        is_abbreviation = is_acronym(after.text) and after.text[0] in before.text and after.kind != "place"
        return is_abbreviation or (before.first < 2 and after.kind != "place" and before.kind != "person")
    is_opening_pair = before.first < 2 and between.strip(", ") in ("or", "or the")
    return is_opening_pair or (len(between) < 60 and any(p.fullmatch(between) for p in (_ALSO_CALLED, _TRANSLATED)))


def _leader(group: list[tuple[Name, int]]) -> Name:
    """The first name of several words speaks for the group, which is of the kind that most of its names are."""
    name = min((name for name, _ in group), key=lambda name: (" " not in name.text, is_acronym(name.text), name.first))
    if known_place(name.text) or _STATE.fullmatch(name_key(name.text)):  # But Poland goes by its everyday name.
        name, _ = max(group, key=lambda member: (not is_acronym(member[0].text), member[1]))
    votes: Counter[str] = Counter()
    for member, count in group:
        votes[member.kind] += count**0.5 * (3 if member is name else 1) * (0.3 if member.kind == "thing" else 1)
    return Name(name.first, name.last, name.text, votes.most_common(1)[0][0])
