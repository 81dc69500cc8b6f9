"""A document's pairs of things as arrays, which any relation model can score without reading the text again."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, combinations, groupby
from typing import Self

import numpy as np

from askwell.knowledge.extraction.mention_vectors import WIDTH, mention_vectors
from askwell.knowledge.extraction.pair_features import GENERAL, LEXICAL, SYNTACTIC, Features
from askwell.language.parse.coreference import Mention
from askwell.language.parse.tree import Tree

GROUPS = (LEXICAL, SYNTACTIC, GENERAL)
HASH_BITS = 20
"""A feature's number is its hash of this many bits, after two for its group."""

_MOST_THINGS = 36
_SHORT_PASSAGE, _LONG_PASSAGE = 300, 2400
_VECTOR_STEP = 0.02


@dataclass(frozen=True)
class Pairs:
    """A *thing* is an entity in one passage. Each ordered pair of things in a passage is a candidate for a fact."""

    names: np.ndarray
    """Each thing's fullest name, then a line for each other name that it has in the passage."""
    passages: np.ndarray
    """The passage of each thing, numbered in order."""
    vectors: np.ndarray
    """The encoder's mean vector over each thing's mentions, in bytes. It reads only sentences that bring up a thing."""
    thing_features: np.ndarray
    thing_sizes: np.ndarray
    ends: np.ndarray
    """The head and the tail of each pair, as places in `names`."""
    spans: np.ndarray
    """The start and end of the head's mention, then the tail's, where the two stand closest."""
    is_apart: np.ndarray
    """Whether no sentence has both."""
    pair_features: np.ndarray
    pair_sizes: np.ndarray

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def spellings(self) -> list[list[str]]:
        return [names.split("\n") for names in self.names.tolist()]

    def by_passage(self) -> Iterator[Self]:
        things = np.flatnonzero(np.diff(self.passages, prepend=-1, append=-1))
        pairs = np.searchsorted(self.passages[self.ends[:, 0]], [*self.passages[things[:-1]], 1 << 30])
        thing_bounds, pair_bounds = (np.append(0, sizes.cumsum()) for sizes in (self.thing_sizes, self.pair_sizes))
        for a, b, c, d in zip(things, things[1:], pairs, pairs[1:], strict=False):
            yield type(self)(
                self.names[a:b],
                self.passages[a:b],
                self.vectors[a:b],
                self.thing_features[thing_bounds[a] : thing_bounds[b]],
                self.thing_sizes[a:b],
                self.ends[c:d] - a,
                self.spans[c:d],
                self.is_apart[c:d],
                self.pair_features[pair_bounds[c] : pair_bounds[d]],
                self.pair_sizes[c:d],
            )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = {field.name: np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)}
        firsts = np.cumsum([0, *(len(part.names) for part in parts)])[:-1]
        arrays["ends"] += np.repeat(firsts, [len(part.ends) for part in parts])[:, None]
        return cls(**arrays)


def read_pairs(tree: Tree, mentions: Sequence[Mention]) -> Pairs:
    features = Features(tree, mentions)
    things: list[list[Mention]] = []
    passages, vectors, of_things, ends, spans, is_apart, of_pairs = [], [], [], [], [], [], []
    for number, passage in enumerate(_passages(tree, mentions)):
        by_name: dict[str, list[Mention]] = defaultdict(list)
        for mention in passage:
            by_name[mention.name].append(mention)
        here = list(by_name.values())
        for head, tail, head_mention, tail_mention, found in _pairs(features, here):
            ends.append((len(things) + head, len(things) + tail))
            spans.append([offset for m in (head_mention, tail_mention) for offset in _offsets(tree, m)])
            is_apart.append(tree.sentence_of[head_mention.top] != tree.sentence_of[tail_mention.top])
            of_pairs.append(found)
        of_things += [features.of_thing(thing, rank) for rank, thing in enumerate(here)]
        opening = {tree.sentence_of[thing[0].top] for thing in here}
        encoded = mention_vectors(tree, [mention for mention in passage if tree.sentence_of[mention.top] in opening])
        vectors += [np.mean([encoded[mention] for mention in thing if mention in encoded], axis=0) for thing in here]
        passages += [number] * len(here)
        things += here
    return Pairs(
        np.array([_spellings(tree, thing) for thing in things], str),
        np.array(passages, np.int32),
        np.clip(np.rint(np.reshape(vectors, (-1, WIDTH)) / _VECTOR_STEP), -127, 127).astype(np.int8),
        *_hashed(of_things),
        np.array(ends, np.int32).reshape(-1, 2),
        np.array(spans, np.int32).reshape(-1, 4),
        np.array(is_apart, bool),
        *_hashed(of_pairs),
    )


def _passages(tree: Tree, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    """The mentions of each paragraph that has a pair, or of each part of one that is long or crowded."""
    passage: list[Mention] = []
    names: set[str] = set()
    for _, group in groupby(mentions, lambda mention: tree.sentence_of[mention.top]):
        sentence = list(group)[:_MOST_THINGS]
        new = {mention.name for mention in sentence}
        if passage:
            length = tree.starts[sentence[0].first] - tree.starts[passage[0].first]
            gap = tree.text[tree.sentences[tree.sentence_of[passage[-1].top]].end : tree.starts[sentence[0].first]]
            is_break = "\n\n" in gap.replace("\r", "") and length > _SHORT_PASSAGE
            if is_break or length > _LONG_PASSAGE or len(names | new) > _MOST_THINGS:
                if _has_pair(passage):
                    yield passage
                passage, names = [], set()
        passage += sentence
        names |= new
    if _has_pair(passage):
        yield passage


def _has_pair(passage: Sequence[Mention]) -> bool:
    return len({mention.name for mention in passage}) > 1 and any(mention.kind != "date" for mention in passage)


def _pairs(
    features: Features, things: Sequence[list[Mention]]
) -> Iterator[tuple[int, int, Mention, Mention, set[str]]]:
    sentence_of = features.tree.sentence_of
    words = [set(thing[0].name.lower().split()) - {"of", "the"} for thing in things]
    for a, b in combinations(range(len(things)), 2):
        kinds = things[a][0].kind, things[b][0].kind
        if kinds == ("date", "date"):
            continue
        meetings = sorted(
            (abs(sentence_of[one.top] - sentence_of[other.top]), abs(one.top - other.top), i, j)
            for i, one in enumerate(things[a][:12])
            for j, other in enumerate(things[b][:12])
        )
        distance, _, i, j = meetings[0]
        one, other = things[a][i], things[b][j]
        shared = [f"Gkinds {kinds} {distance > 0}", f"Gapart {min(distance, 5)} {min(a, 1)} {one.top < other.top}"]
        if common := words[a] & words[b]:
            shared.append(f"Gshare {common == words[a]} {common == words[b]} {kinds[0] == kinds[1]}")
        forward, backward = {feature + ">" for feature in shared}, {feature + "<" for feature in shared}
        for apart, _, i, j in meetings[:3]:
            if apart:
                break
            left, right = things[a][i], things[b][j]
            if left.top < right.top:
                ahead, behind = features.of_sentence_pair(left, right)
            else:
                behind, ahead = features.of_sentence_pair(right, left)
            forward.update(ahead)
            backward.update(behind)
        if kinds[0] != "date":
            yield a, b, one, other, forward
        if kinds[1] != "date":
            yield b, a, other, one, backward


def _spellings(tree: Tree, thing: Sequence[Mention]) -> str:
    written = (tree.phrase(mention.first, mention.last) for mention in thing if mention.form == "name")
    return "\n".join(list(dict.fromkeys([thing[0].name, *written]))[:4])


def _offsets(tree: Tree, mention: Mention) -> tuple[int, int]:
    return tree.starts[mention.first], tree.ends[mention.last - 1]


def _hashed(rows: Sequence[Collection[str]]) -> tuple[np.ndarray, np.ndarray]:
    numbers = map(_number, chain.from_iterable(map(sorted, rows)))
    return np.fromiter(numbers, np.int32), np.array(list(map(len, rows)), np.int32)


@lru_cache(1 << 16)
def _number(feature: str) -> int:
    return GROUPS.index(feature[0]) << HASH_BITS | zlib.crc32(feature.encode(errors="replace")) % (1 << HASH_BITS)
