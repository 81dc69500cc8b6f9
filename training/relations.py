"""Trains the shipped relation model.

    python -m training.relations --data DATA

It learns from every other document of Re-DocRED's development set, starting with the first, so that the rest are free
to score it; and from model-written sentences about everyday relations, filled in with those documents' names.
"""

import argparse
import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from askwell.knowledge.extraction.distant_supervision import SHIPPED, taught
from askwell.knowledge.extraction.pairs import Pairs, read_pairs
from askwell.knowledge.extraction.relation_model import Network
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import SHORTENED
from askwell.language.parse.aliases import known_place
from askwell.language.parse.coreference import find_mentions
from askwell.language.parse.parses import Parse, parse_sentences
from askwell.language.parse.tree import Tree
from askwell.language.text.names import name_key
from askwell.language.text.sentences import split_sentences
from askwell.language.wordnet import wordnet
from askwell.learning.npz import pack
from training.questions_data import records

SENTENCES = Path(__file__).with_name("knowledge_sentences.tsv")
FILLINGS, SENTENCES_A_TEXT, PASSES = 12, 3, 24

Triple = tuple[str, str, str]
Example = tuple[str, list[Triple]]


def read_redocred(data: Path) -> list[dict]:
    return records(data / "relations" / "redocred-dev.jsonl")


def names_of(document: dict, entity: int) -> list[str]:
    return [document["text"][m["start"] : m["end"]] for m in document["entities"][entity]["mentions"]]


def facts_of(document: dict) -> list[Triple]:
    return [
        (names_of(document, f["head"])[0], f["relation"], names_of(document, f["tail"])[0]) for f in document["facts"]
    ]


def tree_of(text: str) -> Tree:
    return Tree(text, Parse.joined(parse_sentences([(span.start, span.of(text)) for span in split_sentences(text)])))


def pairs_of(tree: Tree) -> Pairs:
    return read_pairs(tree, find_mentions(tree))


def trained(
    documents: Iterable[Pairs], facts: Iterable[Triple], passes: int = PASSES, shorten: bool = False
) -> Network:
    entities: dict[str, int] = {}
    known = defaultdict(dict)
    for head, relation, tail in facts:
        ends = tuple(entities.setdefault(name_key(name), len(entities)) for name in (head, tail))
        known[ends][SHORTENED.get(relation, relation) if shorten else relation] = Origin.IMPORTED
    return taught(Network.untrained(), documents, known, entities, passes)


def written_examples(documents: Sequence[dict]) -> list[Example]:
    names = defaultdict(set)
    for document in documents:
        works = {f["tail"] for f in document["facts"] if f["relation"] == "notable work"}
        for place, entity in enumerate(document["entities"]):
            name = names_of(document, place)[0]
            if re.fullmatch(r"[A-Z][a-z]+( \w+){0,3}", name):
                names["W" if place in works else _slot(name, entity["type"])].add(name)
    pools = {slot: sorted(found) for slot, found in names.items()} | {"Y": list(map(str, range(1800, 2025)))}
    with SENTENCES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t")) * FILLINGS
    chance = random.Random(0)
    chance.shuffle(rows)
    examples = []
    for first in range(0, len(rows), SENTENCES_A_TEXT):
        sentences, facts = [], []
        for row in rows[first : first + SENTENCES_A_TEXT]:
            slots = {slot: chance.choice(pools[slot[0]]) for slot in re.findall(r"[A-Z]\d", row["sentence"])}
            sentences.append(re.sub(r"[A-Z]\d", lambda slot, slots=slots: slots[slot[0]], row["sentence"]))
            stated = (fact.split() for fact in row["facts"].split(";") if fact)
            facts += [(slots[head], relation.replace("_", " "), slots[tail]) for head, relation, tail in stated]
        examples.append((" ".join(sentences), facts))
    return examples


def _slot(name: str, type: str) -> str:
    if type == "ORG":
        return "U" if re.search("University|College", name) else "O"
    if type == "LOC":
        above = wordnet().ancestors(sense) if (sense := known_place(name)) else {}
        return (
            "N" if "country.n.02" in above else "C" if "city.n.01" in above or (not above and " " not in name) else ""
        )
    return "P" if type == "PER" and " " in name else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    documents = read_redocred(parser.parse_args().data)[::2]
    examples = [(document["text"], facts_of(document)) for document in documents] + written_examples(documents)
    facts = [fact for _, stated in examples for fact in stated]
    network = trained((pairs_of(tree_of(text)) for text, _ in examples), facts, shorten=True)
    SHIPPED.parent.mkdir(exist_ok=True)
    SHIPPED.write_bytes(pack(network.arrays))
    print(f"{len(network.relations)} relations, {SHIPPED.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
