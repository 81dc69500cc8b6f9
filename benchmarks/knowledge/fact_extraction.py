"""Distant supervision on Re-DocRED, through the command line, and what each kind of feature adds.

    python -m benchmarks.knowledge_facts --shared DATA/.. --work FOLDER [--ablate]

The facts of every other document are imported, and `tools/score_facts.py` judges new facts about the rest.
`--ablate` trains each row from nothing, without the shipped model, and leaves out inference.
"""

import argparse
import json
import runpy
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.knowledge.extraction.extractor import proposals
from askwell.knowledge.extraction.pair_features import GENERAL, LEXICAL, SYNTACTIC
from askwell.knowledge.extraction.pairs import GROUPS, HASH_BITS, Pairs, read_pairs
from askwell.language.parse.coreference import Mention
from askwell.language.parse.named_entities import find_names
from askwell.language.parse.tree import Tree
from benchmarks.knowledge_commands import askwell
from training.relations import facts_of, pairs_of, read_redocred, trained

PROJECT = "redocred.askwell"
PASSES = 14


def kept(pairs: Pairs, groups: str, *, across: bool = False, encoder: bool = False) -> Pairs:
    """With only some groups of features, and perhaps without the pairs across sentences or the encoder's vectors."""

    def filtered(features: np.ndarray, sizes: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owners = np.arange(len(sizes)).repeat(sizes)
        wanted = np.isin(features >> HASH_BITS, list(map(GROUPS.index, groups))) & rows[owners]
        return features[wanted], np.bincount(owners[wanted], minlength=len(sizes))[rows]

    rows = ~pairs.is_apart | across
    things = filtered(pairs.thing_features, pairs.thing_sizes, np.ones(len(pairs.names), bool))
    vectors = pairs.vectors if encoder else np.full_like(pairs.vectors, 10)  # Zeros would leave every unit dead.
    ends = pairs.ends[rows], pairs.spans[rows], pairs.is_apart[rows]
    return Pairs(
        pairs.names, pairs.passages, vectors, *things, *ends, *filtered(pairs.pair_features, pairs.pair_sizes, rows)
    )


def bare_names(tree: Tree) -> list[Mention]:
    return [Mention(n.first, n.last, tree.top(n.first, n.last), "name", n.text, n.kind) for n in find_names(tree)]


def ablations(trees: list[Tree]) -> Iterator[tuple[str, list[Pairs]]]:
    plain, linked = [read_pairs(tree, bare_names(tree)) for tree in trees], list(map(pairs_of, trees))
    every = GENERAL + LEXICAL + SYNTACTIC
    yield "lexical", [kept(pairs, GENERAL + LEXICAL) for pairs in plain]
    yield "syntactic", [kept(pairs, GENERAL + SYNTACTIC) for pairs in plain]
    yield "both", [kept(pairs, every) for pairs in plain]
    yield "and coreference", [kept(pairs, every) for pairs in linked]
    yield "and pairs across sentences", [kept(pairs, every, across=True) for pairs in linked]
    yield "and the encoder", linked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the project, which is kept")
    parser.add_argument("--ablate", action="store_true")
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.shared / "tools" / "score_facts.py"))
    documents, work = read_redocred(arguments.shared / "data"), arguments.work
    scorer["split"](documents, work)
    askwell(work / PROJECT, "add", work / "documents.jsonl")
    for command in (("import", work / "known.tsv"), ("mine",), ("export", work / "facts.jsonl")):
        print(f"{command[0]}: {askwell(work / PROJECT, 'facts', *command)}", flush=True)
    print(json.dumps(scorer["score"](documents, scorer["read_lines"](work / "facts.jsonl"))), flush=True)
    if not arguments.ablate:
        return
    with Project(work / PROJECT) as project:
        trees = [Tree(d["text"], project.annotations.of_document(project.library.id_of(d["id"]))) for d in documents]
    known = [fact for document in documents[::2] for fact in facts_of(document)]
    for name, pairs in ablations(trees):
        network = trained(pairs[::2], known, PASSES)
        found = [
            {"head": s.head.text, "relation": s.relation, "tail": s.tail.text, "confidence": s.confidence, "source": ""}
            for document in pairs[1::2]
            for s in proposals(network, document, least=0.02)
        ]
        print(name, json.dumps(scorer["score"](documents, found)), flush=True)


if __name__ == "__main__":
    main()
