"""What the text says about each thing in a passage, and about each pair of them (Mintz et al., 2009)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from askwell.language.parse.aliases import known_place
from askwell.language.parse.coreference import Mention, descriptions
from askwell.language.parse.tree import Tree
from askwell.language.text.words import STOPWORDS, stem
from askwell.language.wordnet import wordnet

LEXICAL, SYNTACTIC, GENERAL = "L", "S", "G"
"""Each feature's first letter says to which of these groups it belongs."""

_LONGEST_PATH = 7
_LONGEST_GAP = 45
_MENTIONS_USED = 4


class Features:
    def __init__(self, tree: Tree, mentions: Sequence[Mention]) -> None:
        self.tree = tree
        self.stems = [stem(word) for word in tree.lower]
        self.place_of = {mention: place for place, mention in enumerate(mentions)}
        self.masked = self.stems.copy()
        """The stems, with each name cut down to one token that gives its kind."""
        for mention in mentions:
            if mention.form == "name":
                self.masked[mention.first : mention.last] = [""] * (mention.last - mention.first)
                self.masked[mention.top] = f"<{mention.kind}>"

    def of_thing(self, mentions: Sequence[Mention], rank: int) -> set[str]:
        """`rank` is its place in the order in which the passage brings things up."""
        tree, first = self.tree, mentions[0]
        found = {f"Gkind {first.kind}", f"Grank {min(rank, 3)}", f"Gcount {min(len(mentions), 6)}"}
        found.update(_of_name(first.name, first.kind))
        for mention in mentions[:_MENTIONS_USED]:
            before, after = self._words(mention.first - 3, mention.first), self._words(mention.last, mention.last + 3)
            found.update(f"Lbefore {' '.join(before[-n:])}" for n in (1, 2))
            found.update(f"Lafter {' '.join(after[:n])}" for n in (1, 2))
            line = tree.upward(mention.top)
            found.add(f"Srole {tree.roles[mention.top]}")
            found.update(f"Sunder {' '.join(self.masked[token] for token in line[1:n])}" for n in (2, 3))
            for noun in descriptions(tree, mention.top):
                found.add(f"Sis {self.stems[noun]}")
                found.update(f"Sis a {sense}" for sense in _classes(tree.lower[noun]))
            if mention.form != "name":
                found.add(f"Gcalled {tree.lower[mention.top]}")
        return found

    def of_sentence_pair(self, left: Mention, right: Mention) -> tuple[list[str], list[str]]:
        """The features of two mentions in one sentence: with the left one as the head, then with the right one."""
        if right.first - left.last > _LONGEST_GAP:
            return ["Gfar"], ["Gfar"]
        shared = [*self._lexical(left, right), *self._syntactic(left, right)]
        shared.append(f"Gnames between {min(self.place_of[right] - self.place_of[left], 6)}")
        shared.append(f"Gforms {left.form} {right.form}")
        return [feature + ">" for feature in shared], [feature + "<" for feature in shared]

    def _words(self, first: int, last: int) -> list[str]:
        return list(filter(None, self.masked[max(first, 0) : last]))

    def _lexical(self, left: Mention, right: Mention) -> Iterator[str]:
        between = self._words(left.last, right.first)
        yield f"Lgap {len(between).bit_length()}"
        if len(between) <= 5:
            yield f"Lbetween {' '.join(between)}"
            yield f"Ltyped {left.kind} {' '.join(between)} {right.kind}"
            yield f"Ltags {' '.join(self.tree.tags[left.last : right.first])}"
        yield f"Lopens {' '.join(between[:2])}"
        yield f"Lcloses {' '.join(between[-2:])}"
        if len(between) <= 12:
            yield from (f"Lword {word}" for word in between)
        yield from (f"Lnear {word}" for word in between[-4:] if word not in STOPWORDS)

    def _syntactic(self, left: Mention, right: Mention) -> Iterator[str]:
        tree = self.tree
        rising, falling = dependency_path(tree, left.top, right.top)
        length = len(rising) + len(falling) - 1
        yield f"Slength {min(length, 9)}"
        if not rising or length > _LONGEST_PATH:
            return
        arcs = [f"{tree.roles[token]}^" for token in rising[:-1]] + [tree.roles[token] for token in falling]
        words = [self.masked[token] for token in [*rising, *falling][1:-1]]
        plain = [arc for arc in arcs if not arc.startswith(("conj", "appos"))]
        yield f"Sarcs {' '.join(plain)}"
        yield f"Swords {' '.join(word for word in words if word[:1] != '<')}"
        yield f"Sends {arcs[0]} {arcs[-1]}"
        if length <= 4:
            yield f"Spath {' '.join(arcs)} {' '.join(words)}"
        yield from (f"Sword {word}" for word in words)
        yield from (f"Ssteps {one} {other}" for one, other in pairwise(words))
        if any(map(tree.is_denied, rising[1:] + falling[:-1])):
            yield "Sdenied"


def dependency_path(tree: Tree, one: int, other: int) -> tuple[list[int], list[int]]:
    """The tokens from `one` up to the lowest that governs both, then those down to `other`; empty if none does."""
    rising, falling = tree.upward(one), tree.upward(other)
    if rising[-1] != falling[-1]:
        return [], []
    while len(rising) > 1 and len(falling) > 1 and rising[-2] == falling[-2]:
        rising.pop()
        falling.pop()
    return rising, falling[-2::-1]


@lru_cache(1 << 16)
def _of_name(name: str, kind: str) -> tuple[str, ...]:
    words = name.lower().split()
    found = [f"Gwords {kind} {min(len(words), 4)}"]
    if kind == "date":
        return tuple(found)
    found += [f"Glast {words[-1]}", f"Gfirst {words[0]}", f"Gending {words[-1][-3:]}"]
    found += [f"Gis {sense}" for sense in _classes(name, known_place(name))]
    if len(words) > 1 and kind != "person":
        found += [f"Gnamed {sense}" for sense in _classes(name.split(" of ")[0].split()[-1])]
    return tuple(found)


@lru_cache(1 << 16)
def _classes(word: str, sense: str = "") -> tuple[str, ...]:
    """What WordNet has above a word's first sense, without the few classes that hold nearly everything."""
    senses = [sense] if sense else wordnet().senses(word)
    return tuple(wordnet().ancestors(senses[0]))[1:-3][:6] if senses else ()
