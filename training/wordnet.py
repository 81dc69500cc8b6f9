"""Build the shipped WordNet table from WordNet 3.0's database files (Debian: wordnet-base).

python -m training.wordnet [--source /usr/share/wordnet]
"""

import argparse
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from askwell.language.wordnet import TABLES
from askwell.learning.npz import pack

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
LEXICOGRAPHER_FILES = 45


class DebianWordNet(WordNetCorpusReader):
    """nltk's reader, without the two things that it expects of its own download."""

    def open(self, file: str) -> Any:
        if file == "lexnames":  # The table wants only their numbers.
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        """No other version or language is mapped to this one."""


def records(path: Path) -> list[str]:
    """A file's lines without the licence, whose lines are indented."""
    return [line for line in path.read_text("ascii").splitlines() if not line.startswith(" ")]


def read_counts(source: Path) -> Counter[str]:
    """nltk counts by sense key, and so misses the lines whose keys are of an older WordNet."""
    counts: Counter[str] = Counter()
    for key, _, count in map(str.split, records(source / "cntlist.rev")):
        lemma, _, code = key.partition("%")
        counts[f"{lemma}.{'nvara'[int(code[0]) - 1]}"] += int(count)
    return counts


def read_irregular(source: Path) -> dict[str, str]:
    lines = ((pos, line.partition(" ")) for pos, name in FILES.items() for line in records(source / f"{name}.exc"))
    return dict(sorted((f"{form}.{pos}", bases) for pos, (form, _, bases) in lines))


def pos_of(sense: Synset) -> str:
    """Satellites count as adjectives."""
    return sense.pos().replace("s", "a")


def entries_of(sense: Synset) -> list[str]:
    return list(dict.fromkeys(f"{name.lower()}.{pos_of(sense)}" for name in sense.lemma_names()))


def related(sense: Synset) -> list[Synset]:
    derived = (other for lemma in sense.lemmas() for other in lemma.derivationally_related_forms() + lemma.pertainyms())
    return [*sense.attributes(), *(lemma.synset() for lemma in derived)]


def in_file_order(senses: Iterable[Synset], symbols: str, record: str) -> list[Synset]:
    """nltk keeps a sense's pointers in sets, but the shipped weights were fitted on the first few as listed."""
    pointers = re.findall(r" (\S+) (\d{8}) ([nvar])", record)
    listed = [(int(offset), pos) for symbol, offset, pos in pointers if symbol in symbols.split()]
    return sorted(dict.fromkeys(senses), key=lambda sense: listed.index((sense.offset(), pos_of(sense))))


def lists(name: str, rows: Iterable[Sequence[int]], dtype: type = np.int32) -> dict[str, np.ndarray]:
    rows = list(rows)
    items = np.array([item for row in rows for item in row], dtype)
    return {name: items, f"{name}_sizes": np.array([len(row) for row in rows], np.uint16)}


def texts(name: str, rows: Iterable[str]) -> dict[str, np.ndarray]:
    return lists(name, (row.encode("ascii") for row in rows), np.uint8)


def build(source: Path) -> None:
    nltk.data.path.append(str(source))
    warnings.filterwarnings("ignore", "The multilingual functions")
    reader = DebianWordNet(str(source), None)
    senses = {
        sense: record
        for pos, name in FILES.items()
        for sense, record in zip(reader.all_synsets(pos), records(source / f"data.{name}"), strict=True)
    }
    entries = {
        f"{name}.{pos}": list(dict.fromkeys(lemma.synset() for lemma in reader.lemmas(name, pos)))
        for pos in FILES
        for name in reader.all_lemma_names(pos)
    }
    entries = dict(sorted(entries.items()))
    counts, irregular = read_counts(source), read_irregular(source)
    sense_numbers = {sense: number for number, sense in enumerate(senses)}
    entry_numbers = {entry: number for number, entry in enumerate(entries)}

    def numbered(groups: Iterable[list[Synset]]) -> list[list[int]]:
        return [[sense_numbers[sense] for sense in group] for group in groups]

    def hypernyms(sense: Synset) -> list[Synset]:
        # WordNet 3.0 has one loop: the verbs "restrain" and "inhibit" are each above the other.
        parents = sense.hypernyms() + sense.instance_hypernyms()
        return [one for one in parents if sense not in one.hypernyms() or one.offset() < sense.offset()]

    table = {
        **texts("entries", entries),
        **lists("senses", numbered(entries.values())),
        **lists("synonyms", ([entry_numbers[entry] for entry in entries_of(sense)] for sense in senses)),
        **lists("hypernyms", numbered(in_file_order(hypernyms(one), "@ @i", record) for one, record in senses.items())),
        **lists("related", numbered(in_file_order(related(one), "+ = \\", record) for one, record in senses.items())),
        **texts("irregular", irregular),
        **texts("bases", irregular.values()),
        "ranks": np.array([entries[entries_of(sense)[0]].index(sense) + 1 for sense in senses], np.uint8),
        "categories": np.array([int(sense.lexname()) for sense in senses], np.uint8),
        "instances": np.array([bool(sense.instance_hypernyms()) for sense in senses], np.uint8),
        "counts": np.array([counts[entry] for entry in entries], np.int32),
    }
    # nltk's definitions keep the authors of the examples that it takes out.
    glosses = (record.partition("|")[2].partition('; "')[0].strip(" ;") for record in senses.values())
    (TABLES / "senses.npz").write_bytes(pack(table))
    (TABLES / "glosses.npz").write_bytes(pack(texts("glosses", glosses)))
    licence = [line for line in (source / "data.noun").read_text("ascii").splitlines() if line.startswith(" ")]
    (TABLES / "LICENSE").write_text("".join(line.strip().partition(" ")[2] + "\n" for line in licence))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, default=Path("/usr/share/wordnet"))
    build(parser.parse_args().source)
