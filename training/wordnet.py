"""Build the shipped WordNet table from WordNet 3.0's database files (Debian: wordnet-base).

python -m training.wordnet [--source /usr/share/wordnet]
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell.language.wordnet import TABLES
from askwell.learning.npz import pack

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
Address = tuple[str, str]
"""A sense's part of speech and its offset in that data file."""


@dataclass(frozen=True)
class Sense:
    category: int
    entries: list[str]
    pointers: list[tuple[str, Address]]
    gloss: str


def records(path: Path) -> list[str]:
    """A file's lines without the licence, whose lines are indented."""
    return [line for line in path.read_text("ascii").splitlines() if not line.startswith(" ")]


def read_senses(source: Path) -> dict[Address, Sense]:
    senses = {}
    for pos, name in FILES.items():
        for line in records(source / f"data.{name}"):
            head, _, gloss = line.partition("|")
            offset, category, _, word_count, *rest = head.split()
            end = 2 * int(word_count, 16)
            entries = [f"{word.partition('(')[0].lower()}.{pos}" for word in rest[:end:2]]
            places = range(end + 1, end + 1 + 4 * int(rest[end]), 4)
            pointers = [(rest[at], (rest[at + 2].replace("s", "a"), rest[at + 1])) for at in places]
            definition = gloss.partition('; "')[0].strip(" ;")
            senses[pos, offset] = Sense(int(category), list(dict.fromkeys(entries)), pointers, definition)
    return senses


def read_entries(source: Path) -> dict[str, list[Address]]:
    entries = {}
    for pos, name in FILES.items():
        for fields in map(str.split, records(source / f"index.{name}")):
            entries[f"{fields[0]}.{pos}"] = [(pos, offset) for offset in fields[-int(fields[2]) :]]
    return dict(sorted(entries.items()))


def read_counts(source: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for key, _, count in map(str.split, records(source / "cntlist.rev")):
        lemma, _, code = key.partition("%")
        counts[f"{lemma}.{'nvara'[int(code[0]) - 1]}"] += int(count)
    return counts


def read_irregular(source: Path) -> dict[str, str]:
    lines = ((pos, line.partition(" ")) for pos, name in FILES.items() for line in records(source / f"{name}.exc"))
    return dict(sorted((f"{form}.{pos}", bases) for pos, (form, _, bases) in lines))


def lists(name: str, rows: Iterable[Sequence[int]], dtype: type = np.int32) -> dict[str, np.ndarray]:
    rows = list(rows)
    items = np.array([item for row in rows for item in row], dtype)
    return {name: items, f"{name}_sizes": np.array([len(row) for row in rows], np.uint16)}


def texts(name: str, rows: Iterable[str]) -> dict[str, np.ndarray]:
    return lists(name, (row.encode("ascii") for row in rows), np.uint8)


def build(source: Path) -> None:
    senses, entries = read_senses(source), read_entries(source)
    counts, irregular = read_counts(source), read_irregular(source)
    sense_numbers = {address: number for number, address in enumerate(senses)}
    entry_numbers = {entry: number for number, entry in enumerate(entries)}

    def pointed(*symbols: str) -> list[list[int]]:
        found = ([to for symbol, to in sense.pointers if symbol in symbols] for sense in senses.values())
        return [[sense_numbers[address] for address in dict.fromkeys(addresses)] for addresses in found]

    hypernyms = pointed("@", "@i")
    for number, parents in enumerate(hypernyms):
        # WordNet 3.0 has one loop: the verbs "restrain" and "inhibit" are each above the other.
        parents[:] = [parent for parent in parents if number not in hypernyms[parent]]
    table = {
        **texts("entries", entries),
        **lists("senses", ([sense_numbers[address] for address in addresses] for addresses in entries.values())),
        **lists("synonyms", ([entry_numbers[entry] for entry in sense.entries] for sense in senses.values())),
        **lists("hypernyms", hypernyms),
        **lists("related", pointed("+", "=", "\\")),
        **texts("irregular", irregular),
        **texts("bases", irregular.values()),
        "ranks": np.array([entries[sense.entries[0]].index(at) + 1 for at, sense in senses.items()], np.uint8),
        "categories": np.array([sense.category for sense in senses.values()], np.uint8),
        "instances": np.array([bool(parents) for parents in pointed("@i")], np.uint8),
        "counts": np.array([counts[entry] for entry in entries], np.int32),
    }
    (TABLES / "senses.npz").write_bytes(pack(table))
    (TABLES / "glosses.npz").write_bytes(pack(texts("glosses", (sense.gloss for sense in senses.values()))))
    licence = [line for line in (source / "data.noun").read_text("ascii").splitlines() if line.startswith(" ")]
    (TABLES / "LICENSE").write_text("".join(line.strip().partition(" ")[2] + "\n" for line in licence))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, default=Path("/usr/share/wordnet"))
    build(parser.parse_args().source)
